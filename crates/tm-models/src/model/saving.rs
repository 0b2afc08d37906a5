//! The model file.

use std::borrow::Cow;
use std::io::{Read, Write};
use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use tm_corpus::{SavedCleaner, Step};
use tm_gibbs::{Counts, Spec};

use super::{Metadata, Model, NOT_PLACED, SentimentSource};
use crate::Error;
use crate::config::SentimentPrior;
use crate::dictionary::Dictionary;
use crate::file::{FileError, Format, Reservation};

const FORMAT: Format = Format { name: "model", tag: *b"modl", version: 2 };

#[derive(Serialize, Deserialize)]
struct Saved<'a> {
    #[serde(alias = "parts")]
    metadata: Cow<'a, Metadata>,
    cleaner: SavedCleaner,
    spec: Cow<'a, Spec>,
    counts: Counts,
}

impl Saved<'_> {
    /// Checks what the engine does not: that the parts belong together.
    fn restore(self, step: Option<Step>) -> Result<Model, Error> {
        let (Metadata { config, dictionary, annex, placements, .. }, spec) = (&*self.metadata, &*self.spec);
        let is_tied = match (&annex.sentiment_source, config.sentiment) {
            (SentimentSource::None, SentimentPrior::None) => !config.has_sentiment(),
            (SentimentSource::Lexicon { .. }, SentimentPrior::Lexicon { .. }) => config.has_sentiment(),
            (SentimentSource::Evidence(_), SentimentPrior::Evidence { strength }) => {
                (1.0..=1e3).contains(&strength)
            }
            (SentimentSource::Evidence(_), SentimentPrior::AfterTopics) => config.has_sentiment(),
            _ => false,
        };
        let sound = is_tied
            && spec.mixing.label_prior().is_some() == config.has_sentiment()
            && annex.consensus.as_ref().is_none_or(super::Consensus::is_sound)
            && annex.edits.fit(config.topics)
            && annex.repeats.fit(config.topics, config.labels)
            && annex.readability.is_sound()
            && (spec.grain, spec.background) == (config.definition.grain(), config.background)
            && (spec.mixing.topics(), spec.mixing.labels()) == (config.topics, config.labels)
            && dictionary.0.len() == Dictionary::new(config).0.len()
            && spec
                .kinds
                .iter()
                .map(|kind| kind.prior.len())
                .eq(dictionary.0.iter().map(|names| names.len()))
            && placements.iter().all(|&at| at == NOT_PLACED || usize::from(at) < spec.mixing.components());
        if !sound {
            return Err(FileError::Damaged("its parts do not fit together".into()).into());
        }
        let cleaner = self.cleaner.restore(step)?;
        Model::new(self.metadata.into_owned(), cleaner, self.spec.into_owned(), self.counts)
            .map_err(|error| FileError::Damaged(error.to_string()).into())
    }
}

impl Model {
    /// Writes it to a file.
    ///
    /// # Errors
    /// If the file cannot be written, or holds something that is no model. An older one there then stays whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(FORMAT.save(self, path.as_ref())?)
    }

    /// Makes sure, before the work, that [`save`](Self::save) could write to `path`, and keeps others from reserving
    /// the file there.
    ///
    /// ```no_run
    /// # use tm_models::Model;
    /// let _reserved = Model::reserve("posts.model")?;
    /// let model = Model::load("posts.model")?;
    /// let corpus = model.corpus_builder().build(["a new post"])?;
    /// model.updating(1.0).fit(&corpus)?.save("posts.model")?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`save`](Self::save), or if the file is reserved already.
    pub fn reserve(path: impl AsRef<Path>) -> Result<Reservation, Error> {
        Ok(FORMAT.reserve(path.as_ref())?)
    }

    /// Reads it from a file.
    ///
    /// # Errors
    /// If the file cannot be read, is of another sort or a newer version, or is damaged.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        FORMAT.load::<Saved<'_>>(path.as_ref())?.restore(None).map_err(|error| match error {
            Error::File(error) => error.at(path.as_ref()).into(),
            other => other,
        })
    }

    /// Writes it anywhere.
    ///
    /// # Errors
    /// If the writer fails.
    pub fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        Ok(FORMAT.write(self, writer)?)
    }

    /// Reads it from anywhere.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn read_from(reader: impl Read) -> Result<Self, Error> {
        FORMAT.read::<Saved<'_>>(reader)?.restore(None)
    }

    /// Reads a model whose posts were cleaned with a program's own `step`, which a file cannot hold.
    ///
    /// # Errors
    /// As [`load`](Self::load), or if the model was saved with a step of another name.
    pub fn read_with_step(reader: impl Read, step: Step) -> Result<Self, Error> {
        FORMAT.read::<Saved<'_>>(reader)?.restore(Some(step))
    }
}

impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (metadata, spec) = (Cow::Borrowed(&self.0.metadata), Cow::Borrowed(self.estimates().spec()));
        Saved { metadata, cleaner: self.cleaner().into(), spec, counts: self.estimates().counts().clone() }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Model {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Saved::deserialize(deserializer)?.restore(None).map_err(de::Error::custom)
    }
}
