//! A caller's own step, and how a saved cleaner remembers it.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Cleaner, Cleanup};

/// A caller's own change to each word, such as a stemmer.
///
/// It sees words after spelling and replacements, but no stop word, tag, emoticon or emoji. A word that it
/// empties is dropped. Results are cached, so one word must always give one result.
///
/// Code cannot be saved, so a saved cleaner holds the step's name, and opens only when it is given a step of
/// that name: see [`SavedCleaner`].
///
/// ```
/// use tm_corpus::{Cleaner, Scratch, Step};
///
/// let singular = Step::new("singular 1", |word| word.truncate(word.trim_end_matches('s').len()));
/// let cleaner = Cleaner::default().with_step(singular);
/// assert_eq!(cleaner.clean("Cats", &mut Scratch::default()).next().unwrap().text, "cat");
/// ```
#[derive(Clone)]
pub struct Step {
    name: String,
    change: Arc<dyn Fn(&mut String) + Send + Sync>,
}

impl Step {
    /// Names a change. Give it another name when its results change.
    pub fn new(name: impl Into<String>, change: impl Fn(&mut String) + Send + Sync + 'static) -> Self {
        Self { name: name.into(), change: Arc::new(change) }
    }

    /// The name that is saved.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn apply(&self, word: &mut String) {
        (self.change)(word);
    }
}

impl fmt::Debug for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Step").field(&self.name).finish()
    }
}

/// A [`Cleaner`] as it is saved: its options, and the name of its [`Step`].
///
/// The two types have one serialised form. Reading a `Cleaner` fails if it had a step; read this type instead,
/// and [`restore`](Self::restore) it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedCleaner {
    options: Cleanup,
    step: Option<String>,
}

impl SavedCleaner {
    /// The cleaner that was saved.
    ///
    /// # Errors
    /// If `step` is not the step that it was saved with.
    pub fn restore(self, step: Option<Step>) -> Result<Cleaner, StepError> {
        match (self.step, step) {
            (None, None) => Ok(Cleaner::new(self.options)),
            (Some(saved), Some(step)) if saved == step.name => Ok(Cleaner::new(self.options).with_step(step)),
            (Some(saved), _) => Err(StepError::Missing(saved)),
            (None, Some(step)) => Err(StepError::Unexpected(step.name)),
        }
    }
}

impl From<&Cleaner> for SavedCleaner {
    fn from(cleaner: &Cleaner) -> Self {
        Self { options: cleaner.options().clone(), step: cleaner.step().map(|step| step.name.clone()) }
    }
}

/// A saved cleaner was given another [`Step`] than the one that it was saved with.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StepError {
    /// It needs the step of this name.
    #[error("the text was cleaned with a program's own step, {0:?}: load it with a step of that name")]
    Missing(String),
    /// It had none, and was given the step of this name.
    #[error("the text was cleaned without the step {0:?}: load it with no step")]
    Unexpected(String),
}

impl Serialize for Cleaner {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        SavedCleaner::from(self).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Cleaner {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SavedCleaner::deserialize(deserializer)?.restore(None).map_err(de::Error::custom)
    }
}
