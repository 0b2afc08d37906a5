//! Word vectors from the whole background: a truncated SVD of the PPMI matrix.

use std::cmp::Reverse;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tm_corpus::{Corpus, PostView, Vocabulary};

use crate::Error;
use crate::context::as_word;
use crate::token_table::TokenTable;
use tm_algebra::Meetings;
use tm_algebra::{Dense, add_scaled, dot, embed_rows, principal_axes, set_length};

const DIMENSIONS: usize = 128;
const MAX_WORDS: usize = 100_000;
/// How much two words count as neighbours, by their distance.
const WINDOW: [u64; 10] = [10, 9, 8, 7, 6, 5, 4, 3, 2, 1];
const SMOOTHING: f64 = 0.75;
const ROUNDS: usize = 3;
/// A word with this share of all tokens has half the weight of a rare one.
const HALF_WEIGHT_SHARE: f64 = 0.002;
/// A word's weight is multiplied by `exp(AFFINITY cos(word, target))`, for a target that is not too common.
const AFFINITY: f32 = 3.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct WordVectors {
    words: Vocabulary,
    /// Near 1 for a rare word, near 0 for `the`.
    weights: Vec<f32>,
    /// Of length 1.
    vectors: Dense,
}

impl WordVectors {
    pub(crate) fn fit(corpus: &Corpus, seed: u64) -> Result<Self, Error> {
        let (words, shares) = frequent_words(corpus);
        let dimensions = DIMENSIONS.min(words.len() / 4);
        if dimensions < 2 {
            return Err(Error::TooFewWords);
        }
        let ids = TokenTable::new(corpus, |name, _| words.id(as_word(name)));
        let mut meetings = Meetings::new(words.len(), &WINDOW);
        for post in corpus.posts().filter(PostView::is_trained) {
            meetings.push_post(post.tokens().map(|token| *ids.get(token)));
        }
        let mut vectors =
            embed_rows(meetings.ppmi(SMOOTHING), Dense::random(words.len(), dimensions, 1.0, seed), ROUNDS);

        let weights: Vec<f32> =
            shares.iter().map(|share| (HALF_WEIGHT_SHARE / (HALF_WEIGHT_SHARE + share)) as f32).collect();
        let masses: Vec<f32> =
            shares.iter().zip(&weights).map(|(&share, weight)| share as f32 * weight).collect();
        // In a small or narrow background the leading directions are the very topics that tell uses apart.
        let common_directions = (words.len() / 8000).min(3);
        remove_what_is_common(&mut vectors, &masses, common_directions, seed);
        Ok(Self { words, weights, vectors })
    }

    pub(crate) fn dimensions(&self) -> usize {
        self.vectors.columns()
    }

    pub(crate) fn len(&self) -> usize {
        self.words.len()
    }

    pub(crate) fn id(&self, word: &str) -> Option<u32> {
        self.words.id(word)
    }

    /// A word's weight, and its vector with the padding that the kernels need.
    #[inline(always)]
    pub(crate) fn row(&self, id: u32) -> (f32, &[f32]) {
        (self.weights[id as usize], self.vectors.row(id as usize))
    }

    /// A word's weight and vector.
    pub(crate) fn get(&self, word: &str) -> Option<(f32, &[f32])> {
        let (weight, vector) = self.row(self.id(word)?);
        Some((weight, &vector[..self.dimensions()]))
    }

    /// Takes this share of a direction of length 1 out of every vector.
    pub(crate) fn fade(&mut self, direction: &[f32], share: f32) {
        self.vectors.par_rows_mut().for_each(|row| {
            add_scaled(row, -share * dot(row, direction) as f32, direction);
            set_length(row, 1.0);
        });
    }

    pub(crate) fn is_sound(&self) -> bool {
        [self.weights.len(), self.vectors.rows()] == [self.words.len(); 2]
            && self.weights.iter().all(|weight| (0.0..=1.0).contains(weight))
    }
}

/// What a word counts for in the topic of a use: most if it is rare, near the target and akin to it in meaning.
///
/// A target that stands in most posts, as in a background gathered for it, is akin only to `the`: so its own
/// rarity counts too.
#[inline(always)]
pub(crate) fn salience(rarity: f32, offset: isize, target_rarity: f32, cosine: f32) -> f32 {
    rarity * (AFFINITY * target_rarity * cosine.min(1.0)).exp() / (offset.abs().max(1) as f32).sqrt()
}

/// The words that get vectors, stop words included, and each one's share of all tokens.
fn frequent_words(corpus: &Corpus) -> (Vocabulary, Vec<f64>) {
    let (mut names, mut counts) = (Vocabulary::new(), Vec::new());
    TokenTable::new(corpus, |name, count| {
        let id = names.intern(as_word(name)) as usize;
        counts.resize(names.len(), 0);
        counts[id] += count;
    });
    let total: u64 = counts.iter().sum();
    let min_count = if total < 1_000_000 { 2 } else { 5 };
    let mut kept: Vec<_> = names.iter().zip(counts).filter(|&(_, count)| count >= min_count).collect();
    kept.sort_by_key(|&(_, count)| Reverse(count));
    kept.truncate(MAX_WORDS);
    (kept.iter().map(|word| word.0).collect(), kept.iter().map(|word| word.1 as f64 / total as f64).collect())
}

/// Takes out the mean and the leading directions of running text, which tell of style and not of meaning.
/// A word counts by its mass.
fn remove_what_is_common(vectors: &mut Dense, masses: &[f32], directions: usize, seed: u64) {
    let (mut mean, total) = (vec![0.0; vectors.stride()], masses.iter().sum::<f32>());
    vectors.par_rows_mut().for_each(|row| set_length(row, 1.0));
    masses.iter().enumerate().for_each(|(i, mass)| add_scaled(&mut mean, mass / total, vectors.row(i)));
    vectors.par_rows_mut().for_each(|row| {
        add_scaled(row, -1.0, &mean);
        set_length(row, 1.0);
    });
    if directions == 0 {
        return;
    }
    let mut weighted = vectors.clone();
    weighted.par_rows_mut().zip(masses).for_each(|(row, mass)| set_length(row, mass.sqrt()));
    let common = principal_axes(&weighted, directions, seed);
    vectors.par_rows_mut().for_each(|row| {
        for axis in (0..directions).map(|i| common.row(i)) {
            add_scaled(row, -dot(row, axis) as f32, axis);
        }
        set_length(row, 1.0);
    });
}
