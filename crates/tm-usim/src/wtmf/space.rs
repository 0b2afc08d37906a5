//! The words' vectors, from which a text's follows.

use serde::{Deserialize, Serialize, Serializer};
use tm_corpus::Vocabulary;

use super::solver::Solver;
use crate::Error;
use crate::error::require;
use tm_algebra::{Dense, Sparse};

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Parts")]
pub(crate) struct Space {
    parts: Parts,
    solver: Solver,
}

/// What is saved.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Parts {
    pub words: Vocabulary,
    pub idf: Vec<f32>,
    pub vectors: Dense,
    pub weights: Weights,
}

/// The objective's two constants.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Weights {
    pub missing: f32,
    pub regularisation: f32,
}

impl Weights {
    pub fn check(self) -> Result<(), Error> {
        let Self { missing, regularisation: lambda } = self;
        require((1e-5..=0.99).contains(&missing), "the missing weight", "from 0.00001 to 0.99", missing)?;
        require((0.01..=1e6).contains(&lambda), "the regularisation", "from 0.01 to 1,000,000", lambda)
    }
}

impl Space {
    pub(super) fn new(parts: Parts) -> Self {
        Self { solver: Solver::new(&parts.vectors, parts.weights), parts }
    }

    /// The vector that fits a text of these terms best.
    pub fn vector<'t>(&self, terms: impl Iterator<Item = &'t str>) -> Vec<f32> {
        let Parts { words, idf, vectors, .. } = &self.parts;
        let ids = terms.filter_map(|term| words.id(term)).collect();
        let row: Sparse = [tf_idf(ids, idf)].into_iter().collect();
        let mut solved = Dense::zeros(1, vectors.columns());
        self.solver.solve(&row, &mut solved);
        solved.row(0)[..vectors.columns()].to_vec()
    }
}

impl Serialize for Space {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.parts.serialize(serializer)
    }
}

impl TryFrom<Parts> for Space {
    type Error = &'static str;

    fn try_from(parts: Parts) -> Result<Self, Self::Error> {
        let is_sound = parts.weights.check().is_ok()
            && [parts.idf.len(), parts.vectors.rows()] == [parts.words.len(); 2]
            && parts.idf.iter().all(|idf| (0.0..100.0).contains(idf));
        if is_sound { Ok(Self::new(parts)) } else { Err("WTMF's tables do not fit together") }
    }
}

/// A text's entries in the matrix.
pub(super) fn tf_idf(mut ids: Vec<u32>, idf: &[f32]) -> Vec<(u32, f32)> {
    ids.sort_unstable();
    ids.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as f32 * idf[run[0] as usize])).collect()
}
