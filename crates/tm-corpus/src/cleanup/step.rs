//! A caller's own step.

use std::fmt;
use std::sync::Arc;

use crate::Language;

/// A caller's own change to each word, such as a stemmer.
///
/// It sees words after spelling and replacements, but no stop word, tag, emoticon or emoji. A word that it
/// empties is dropped. Results are cached, so one word must always give one result.
///
/// Code cannot be saved, so a saved cleaner holds the step's name, and opens only when it is given a step of
/// that name: see [`SavedCleaner`](crate::SavedCleaner).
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

/// A saved cleaner was given another [`Step`] than the one that it was saved with, or lacks one of the library's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StepError {
    /// It needs the step of this name.
    #[error("the text was cleaned with a program's own step, {0:?}: load it with a step of that name")]
    Missing(String),
    /// It had none, and was given the step of this name.
    #[error("the text was cleaned without the step {0:?}: load it with no step")]
    Unexpected(String),
    /// It split the text of this language into words, which needs the feature `language`.
    #[error("the text was split into {0} words: build with the feature `language` to load it")]
    NoSegmenter(Language),
}
