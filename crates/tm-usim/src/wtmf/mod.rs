//! Weighted textual matrix factorisation (Guo and Diab 2012).

mod solver;
mod trainer;

use std::path::Path;

use serde::{Deserialize, Serialize};
use solver::Solver;
use tm_corpus::{Cleaner, Scratch, Vocabulary};
use tm_models::file::Format;
pub use trainer::{WtmfParams, WtmfTrainer};

use crate::algebra::{Dense, Sparse};
use crate::error::require;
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
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(into = "Parts", try_from = "Parts")]
pub struct Wtmf {
    parts: Parts,
    solver: Solver,
}

/// What is saved.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Parts {
    cleaner: Cleaner,
    words: Vocabulary,
    idf: Vec<f32>,
    vectors: Dense,
    weights: Weights,
}

/// The objective's two constants.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Weights {
    missing: f32,
    regularisation: f32,
}

impl Weights {
    fn check(self) -> Result<(), Error> {
        let Self { missing, regularisation: lambda } = self;
        require((1e-5..=0.99).contains(&missing), "the missing weight", "from 0.00001 to 0.99", missing)?;
        require((0.01..=1e6).contains(&lambda), "the regularisation", "from 0.01 to 1,000,000", lambda)
    }
}

impl Wtmf {
    /// The published settings.
    pub fn params() -> WtmfParams {
        WtmfParams::default()
    }

    fn new(parts: Parts) -> Self {
        Self { solver: Solver::new(&parts.vectors, parts.weights), parts }
    }

    /// The vector that fits `text` best. It is zero if the model knows none of the words.
    pub fn vector(&self, text: &str) -> Vec<f32> {
        let Parts { cleaner, words, idf, vectors, .. } = &self.parts;
        let mut scratch = Scratch::default();
        let ids = cleaner.clean(text, &mut scratch).filter_map(|term| words.id(term.text));
        let row: Sparse = [tf_idf(ids.collect(), idf)].into_iter().collect();
        let mut solved = Dense::zeros(1, vectors.columns());
        self.solver.solve(&row, &mut solved);
        solved.row(0)[..vectors.columns()].to_vec()
    }

    /// How alike two texts are.
    pub fn compare(&self, text1: &str, text2: &str) -> Similarity {
        Similarity::between(&self.vector(text1), &self.vector(text2))
    }

    /// Writes the model to a file. If that fails, a file that was there stays whole.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(FORMAT.save(&self.parts, path.as_ref())?)
    }

    /// Reads a model from a file.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, is no such model, comes from a later release, or needs a
    /// cleanup [`Step`](tm_corpus::Step).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(FORMAT.load(path.as_ref())?)
    }
}

impl From<Wtmf> for Parts {
    fn from(model: Wtmf) -> Self {
        model.parts
    }
}

impl TryFrom<Parts> for Wtmf {
    type Error = Error;

    fn try_from(parts: Parts) -> Result<Self, Self::Error> {
        parts.weights.check()?;
        let size = parts.words.len();
        let is_sound = parts.idf.len() == size
            && parts.vectors.rows() == size
            && parts.idf.iter().all(|idf| (0.0..100.0).contains(idf));
        require(is_sound, "WTMF's tables", "sound and of one size", "as found")?;
        Ok(Self::new(parts))
    }
}

/// A text's entries in the matrix.
fn tf_idf(mut ids: Vec<u32>, idf: &[f32]) -> Vec<(u32, f32)> {
    ids.sort_unstable();
    ids.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as f32 * idf[run[0] as usize])).collect()
}
