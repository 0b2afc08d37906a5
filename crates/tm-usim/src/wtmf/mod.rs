//! Weighted textual matrix factorisation (Guo and Diab 2012).

mod solver;
mod space;
mod trainer;

use std::fmt;
use std::io::{Read, Write};
use std::path::Path;

pub(crate) use space::Space;
use tm_corpus::{Cleaner, SavedCleaner, Scratch, Step};
use tm_models::file::Format;
pub use trainer::{WtmfParams, WtmfTrainer};

use crate::{Error, Similarity};

const FORMAT: Format = Format { name: "WTMF model", tag: *b"wtmf", version: 1 };

/// Vectors for short texts, learned from the words that they have and, faintly, from those that they lack.
///
/// ```
/// use tm_corpus::Corpus;
/// use tm_usim::Wtmf;
///
/// let posts = ["rain wind storm", "storm cloud rain", "goal striker league", "league referee goal"];
/// let corpus = Corpus::from_texts(posts.repeat(50))?;
/// let model = Wtmf::params().dimensions(2).missing_weight(0.5).regularisation(1.0).fit(&corpus)?;
/// // No word is shared, and `wind` and `cloud` never met.
/// assert!(model.compare("wind", "cloud").cosine > 0.9);
/// assert!(model.compare("wind", "referee").cosine < 0.1);
/// # Ok::<(), tm_usim::Error>(())
/// ```
#[derive(Clone)]
pub struct Wtmf {
    cleaner: Cleaner,
    space: Space,
}

impl fmt::Debug for Wtmf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Wtmf").field("cleaner", &self.cleaner).finish_non_exhaustive()
    }
}

impl Wtmf {
    /// The published settings.
    pub fn params() -> WtmfParams {
        WtmfParams::default()
    }

    /// The vector that fits `text` best. It is zero if the model knows none of the words.
    pub fn vector(&self, text: &str) -> Vec<f32> {
        self.space.vector(self.cleaner.clean(text, &mut Scratch::default()).map(|term| term.text))
    }

    /// How alike two texts are.
    pub fn compare(&self, text1: &str, text2: &str) -> Similarity {
        Similarity::between(&self.vector(text1), &self.vector(text2))
    }

    /// Writes the model to a file. If that fails, a file that was there stays whole.
    ///
    /// # Errors
    /// If the file cannot be written, or holds something that is no such model.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(FORMAT.save(&(&self.cleaner, &self.space), path.as_ref())?)
    }

    /// Reads a model from a file.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, is no such model, or comes from a later release.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::restore(FORMAT.load(path.as_ref())?, None)
    }

    /// Writes what [`save`](Self::save) does.
    ///
    /// # Errors
    /// If the writer fails.
    pub fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        Ok(FORMAT.write(&(&self.cleaner, &self.space), writer)?)
    }

    /// Reads a model from any source.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn read_from(reader: impl Read) -> Result<Self, Error> {
        Self::restore(FORMAT.read(reader)?, None)
    }

    /// Reads a model whose corpus was cleaned with a [`Step`] of your own.
    ///
    /// # Errors
    /// If the step is another, or as [`load`](Self::load).
    pub fn read_with_step(reader: impl Read, step: Step) -> Result<Self, Error> {
        Self::restore(FORMAT.read(reader)?, Some(step))
    }

    fn restore((cleaner, space): (SavedCleaner, Space), step: Option<Step>) -> Result<Self, Error> {
        Ok(Self { cleaner: cleaner.restore(step)?, space })
    }

    pub(crate) fn into_space(self) -> Space {
        self.space
    }
}
