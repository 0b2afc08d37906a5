//! A cleaner as it is saved.

use std::fmt;

use serde::ser::SerializeTuple;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Cleaner, Cleanup, Step, StepError};
use crate::{Language, Languages};

/// A [`Cleaner`] as it is saved: its options, its languages, and the name of its [`Step`].
///
/// The two types have one serialised form. Reading a `Cleaner` fails if it had a step; read this type instead,
/// and [`restore`](Self::restore) it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SavedCleaner(Fields);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Fields {
    options: Cleanup,
    step: Option<String>,
    #[serde(default = "english")]
    languages: Option<Languages>,
    #[serde(default)]
    segments: bool,
}

/// Format 1 took every post for English.
fn english() -> Option<Languages> {
    Some(Languages::default())
}

impl SavedCleaner {
    /// The cleaner that was saved.
    ///
    /// # Errors
    /// If `step` is not the step that it was saved with, or its languages need the feature `language`.
    pub fn restore(self, step: Option<Step>) -> Result<Cleaner, StepError> {
        let Fields { options, step: saved, languages, segments } = self.0;
        let step = match (saved, step) {
            (None, None) => None,
            (Some(saved), Some(step)) if saved == step.name() => Some(step),
            (Some(saved), _) => return Err(StepError::Missing(saved)),
            (None, Some(step)) => return Err(StepError::Unexpected(step.name().into())),
        };
        let unspaced =
            languages.iter().flat_map(Languages::iter).find(|&language| Language::is_unspaced(language));
        match unspaced {
            Some(language) if segments && !cfg!(feature = "language") => {
                Err(StepError::NoSegmenter(language))
            }
            _ => Ok(Cleaner { step, languages, segments, ..Cleaner::new(options) }),
        }
    }
}

impl From<&Cleaner> for SavedCleaner {
    fn from(cleaner: &Cleaner) -> Self {
        Self(Fields {
            options: cleaner.options().clone(),
            step: cleaner.step().map(|step| step.name().into()),
            languages: cleaner.languages.clone(),
            segments: cleaner.segments,
        })
    }
}

/// Where fields have no names, format 1 ends with its step: a byte 0, or a byte 1 and a name. A 2 in that place says
/// that today's fields follow.
const TODAY: u8 = 2;
const PARTS: usize = 3;

impl Serialize for SavedCleaner {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            return self.0.serialize(serializer);
        }
        let Fields { options, step, languages, segments } = &self.0;
        let mut parts = serializer.serialize_tuple(PARTS)?;
        parts.serialize_element(options)?;
        parts.serialize_element(&TODAY)?;
        parts.serialize_element(&(step, languages, segments))?;
        parts.end()
    }
}

impl<'de> Deserialize<'de> for SavedCleaner {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let is_named = deserializer.is_human_readable();
        if is_named {
            Fields::deserialize(deserializer)
        } else {
            deserializer.deserialize_tuple(PARTS, Unnamed)
        }
        .map(Self)
    }
}

struct Unnamed;

impl<'de> de::Visitor<'de> for Unnamed {
    type Value = Fields;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a saved cleaner")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut parts: A) -> Result<Fields, A::Error> {
        let cut_short = || de::Error::custom("the saved cleaner is cut short");
        let options = parts.next_element()?.ok_or_else(cut_short)?;
        let (step, languages, segments) = match parts.next_element()?.ok_or_else(cut_short)? {
            0 => (None, english(), false),
            1 => (Some(parts.next_element()?.ok_or_else(cut_short)?), english(), false),
            TODAY => parts.next_element()?.ok_or_else(cut_short)?,
            other => return Err(de::Error::invalid_value(de::Unexpected::Unsigned(other.into()), &self)),
        };
        Ok(Fields { options, step, languages, segments })
    }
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
