use std::collections::HashMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Error, Pair, target};
use tm_algebra::dot;

/// Pairs whose vectors are held at one time.
const PAIRS_AT_ONCE: usize = 2048;

/// One use of a word in a post.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Usage<'a> {
    /// The word's dictionary form.
    pub lemma: &'a str,
    /// The post, as it was written.
    pub text: &'a str,
    /// Which occurrence is meant, counting every form of the word from 0.
    pub occurrence: usize,
}

impl<'a> Usage<'a> {
    /// The first use of `lemma` in `text`.
    pub const fn new(lemma: &'a str, text: &'a str) -> Self {
        Self { lemma, text, occurrence: 0 }
    }

    /// Another occurrence in the same post: 1 is the second.
    #[must_use]
    pub fn nth(self, occurrence: usize) -> Self {
        Self { occurrence, ..self }
    }
}

/// How alike two vectors are.
///
/// ```
/// let similarity = tm_usim::Similarity::between(&[3.0, 4.0], &[1.0, 0.0]);
/// assert_eq!((similarity.cosine, similarity.rating()), (0.6, 3.4));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Similarity {
    /// From -1 to 1.
    pub cosine: f64,
    /// False if a vector was zero, as it is for a post with no word that the model knows. The cosine is
    /// then 0, and says nothing.
    pub is_informed: bool,
    #[serde(default)]
    pub(crate) scale: Scale,
}

/// The cosines that are rated 1 and 5.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scale {
    pub unrelated: f64,
    pub identical: f64,
}

impl Default for Scale {
    fn default() -> Self {
        Self { unrelated: 0.0, identical: 1.0 }
    }
}

impl Similarity {
    /// The cosine of two vectors. One that is not finite counts as zero.
    pub fn between(a: &[f32], b: &[f32]) -> Self {
        let cosine = dot(a, b) / (dot(a, a) * dot(b, b)).sqrt();
        let is_informed = cosine.is_finite();
        let cosine = if is_informed { cosine.clamp(-1.0, 1.0) } else { 0.0 };
        Self { cosine, is_informed, scale: Scale::default() }
    }

    /// From 1 (completely different) to 5 (identical). With [`Method::Best`](crate::Method::Best) it is calibrated
    /// to people's ratings. Otherwise it is `1 + 4 max(cosine, 0)`.
    pub fn rating(self) -> f64 {
        let Scale { unrelated, identical } = self.scale;
        1.0 + 4.0 * ((self.cosine - unrelated) / (identical - unrelated)).clamp(0.0, 1.0)
    }
}

/// Gives each use of a word a vector; uses are compared by cosine.
///
/// [`Usim`](crate::Usim) implements it for every [`Method`](crate::Method). Implement it to put a method of
/// your own through [`Pairs::evaluate`](crate::Pairs::evaluate).
pub trait UsageModel: Sync {
    /// The vector of a use. Only vectors of one lemma can be compared.
    ///
    /// # Errors
    /// If the model cannot speak of the lemma, or the post does not have that occurrence of it.
    fn vector(&self, usage: Usage) -> Result<Vec<f32>, Error>;

    /// How alike two of this model's vectors are, on its own scale of ratings.
    fn similarity(&self, a: &[f32], b: &[f32]) -> Similarity {
        Similarity::between(a, b)
    }

    /// How alike two uses of one lemma are.
    ///
    /// # Errors
    /// If the lemmas differ, or as [`vector`](Self::vector).
    fn compare_usages(&self, a: Usage, b: Usage) -> Result<Similarity, Error> {
        let is_same = target::key(a.lemma) == target::key(b.lemma);
        crate::error::require(is_same, "the second use's lemma", "that of the first", b.lemma)?;
        Ok(self.similarity(&self.vector(a)?, &self.vector(b)?))
    }

    /// How alike the first uses of `lemma` in two posts are.
    ///
    /// # Errors
    /// As [`vector`](Self::vector).
    fn compare(&self, lemma: &str, text1: &str, text2: &str) -> Result<Similarity, Error> {
        self.compare_usages(Usage::new(lemma, text1), Usage::new(lemma, text2))
    }

    /// [`compare`](Self::compare) for each pair, in parallel. Nearby pairs share their posts' vectors.
    fn compare_pairs(&self, pairs: &[Pair]) -> Vec<Result<Similarity, Error>> {
        let mut results = Vec::with_capacity(pairs.len());
        for pairs in pairs.chunks(PAIRS_AT_ONCE) {
            let mut vectors: HashMap<_, _> = pairs.iter().flat_map(Pair::usages).map(|u| (u, None)).collect();
            vectors.par_iter_mut().for_each(|(&usage, vector)| *vector = self.vector(usage).ok());
            results.par_extend(pairs.par_iter().map(|pair| match pair.usages().map(|u| &vectors[&u]) {
                [Some(a), Some(b)] => Ok(self.similarity(a, b)),
                // Errors cannot be cloned, so each pair asks for its own.
                _ => self.compare(&pair.lemma, &pair.text1, &pair.text2),
            }));
        }
        results
    }
}
