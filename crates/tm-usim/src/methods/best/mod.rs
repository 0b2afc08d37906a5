//! The default method: weighted word vectors, smoothed over the target's other uses.
//! `docs/usage-similarity.md` says how the constants were chosen.

mod floored;

use std::collections::HashSet;

pub(crate) use floored::Floored;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tm_corpus::Corpus;

use super::{Embedding, Uses};
use crate::Error;
use crate::context::Context;
use crate::similarity::Scale;
use crate::word_vectors::{WordVectors, salience};
use tm_algebra::{Dense, add_scaled, dot, set_length};

/// How many of a target's uses are kept. Fitting takes time in the square of this.
const MAX_USES: usize = 2000;
/// How many of its nearest background uses a use is smoothed over.
const NEAREST: usize = 20;

// What each part of a vector counts for in the cosine.
const TOPIC_WEIGHT: f32 = 1.0;
const SMOOTHED_WEIGHT: f32 = 1.0;
const ADJACENT_WEIGHT: f32 = 0.5;
const FORM_WEIGHT: f32 = 0.1;

/// Gives ratings the mean and the spread of people's.
const SCALE: Scale = Scale { unrelated: 0.15, identical: 0.55 };

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Best {
    words: WordVectors,
    profiles: Vec<Profile>,
}

/// What the background says about one target.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Profile {
    /// The topic of each use.
    topics: Dense,
    /// The same, each smoothed over its nearest.
    smoothed: Dense,
}

impl Best {
    pub(crate) fn fit(corpus: &Corpus, targets: &[Uses<'_>], seed: u64) -> Result<Self, Error> {
        let mut words = WordVectors::fit(corpus, seed)?;
        fade_genre(&mut words, targets);
        let profiles = targets.par_iter().map(|uses| Profile::fit(&words, uses)).collect();
        Ok(Self { words, profiles })
    }
}

impl Embedding for Best {
    fn vector(&self, target: usize, context: &Context) -> Vec<f32> {
        self.profiles[target].vector(&self.words, context, 1.0)
    }

    fn scale(&self) -> Scale {
        SCALE
    }

    fn is_sound(&self, targets: usize) -> bool {
        let Self { words, profiles } = self;
        words.is_sound() && profiles.len() == targets && profiles.iter().all(|profile| profile.fits(words))
    }
}

impl Profile {
    fn fit(words: &WordVectors, uses: &Uses<'_>) -> Self {
        let mut topics: Vec<_> =
            uses.contexts(MAX_USES).filter_map(|context| topic(words, &context)).collect();
        // Copies of one advert would be each other's nearest, and make the word look unambiguous.
        let mut seen = HashSet::new();
        topics.retain(|topic| seen.insert(topic.iter().map(|value| value.to_bits()).collect::<Vec<_>>()));
        let topics = Dense::from_rows(words.dimensions(), topics.iter());
        let smoothed: Vec<_> =
            (0..topics.rows()).into_par_iter().map(|i| smooth(topics.row(i), &topics, &topics)).collect();
        let smoothed = Dense::from_rows(words.dimensions(), smoothed.iter());
        Self { topics, smoothed }
    }

    /// The vector of a use, of the given length.
    fn vector(&self, words: &WordVectors, context: &Context, length: f32) -> Vec<f32> {
        let size = words.dimensions();
        // With nothing to go by, the best guess is a typical use.
        let topic = topic(words, context).unwrap_or_else(|| sum_of_rows(&self.topics));
        let smoothed = smooth(&topic, &self.topics, &self.smoothed);
        let mut adjacent = vec![0.0; 2 * size];
        for neighbour in context.neighbours.iter().filter(|neighbour| neighbour.offset.abs() == 1) {
            if let Some((_, vector)) = words.get(neighbour.word) {
                adjacent[usize::from(neighbour.offset > 0) * size..][..size].copy_from_slice(vector);
            }
        }
        let form = (0..context.target.forms().len()).map(|form| f32::from(form == context.form)).collect();

        let parts = [
            (topic, TOPIC_WEIGHT),
            (smoothed, SMOOTHED_WEIGHT),
            (adjacent, ADJACENT_WEIGHT),
            (form, FORM_WEIGHT),
        ];
        let mut vector = Vec::new();
        for (mut part, weight) in parts {
            set_length(&mut part, weight.sqrt());
            vector.append(&mut part);
        }
        set_length(&mut vector, length);
        vector
    }

    /// Whether one from a file can be used with these vectors.
    fn fits(&self, words: &WordVectors) -> bool {
        let Self { topics, smoothed } = self;
        [topics.columns(), smoothed.columns()] == [words.dimensions(); 2] && topics.rows() == smoothed.rows()
    }
}

/// What the uses of different targets have in common tells where they were gathered, as from novels or in a
/// pandemic, and would make any two uses look alike. It is faded as far as the targets agree on it.
fn fade_genre(words: &mut WordVectors, targets: &[Uses<'_>]) {
    let drift = |uses: &Uses<'_>| {
        let mut sum = vec![0.0; words.dimensions()];
        for neighbour in uses.contexts(MAX_USES).flat_map(|context| context.neighbours) {
            if let Some((rarity, vector)) = words.get(neighbour.word) {
                add_scaled(&mut sum, rarity, vector);
            }
        }
        set_length(&mut sum, 1.0);
        sum
    };
    let drifts: Vec<_> = targets.par_iter().map(drift).collect();
    let mut genre = sum_of_rows(&Dense::from_rows(words.dimensions(), drifts.iter()));
    // The mean cosine of any two drifts, in which a target's agreement with itself counts as none.
    let count = drifts.len() as f64;
    let agreement = (dot(&genre, &genre) - count) / (count * count).max(1.0);
    set_length(&mut genre, 1.0);
    words.fade(&genre, agreement.max(0.0) as f32);
}

/// The direction of a context's words.
fn topic(words: &WordVectors, context: &Context) -> Option<Vec<f32>> {
    let (target_rarity, target) = context.target.forms().find_map(|form| words.get(form)).unwrap_or_default();
    let mut sum = vec![0.0; words.dimensions()];
    for neighbour in
        context.neighbours.iter().filter(|neighbour| neighbour.word.starts_with(char::is_alphanumeric))
    {
        if let Some((rarity, vector)) = words.get(neighbour.word) {
            let cosine = dot(vector, target) as f32;
            add_scaled(&mut sum, salience(rarity, neighbour.offset, target_rarity, cosine), vector);
        }
    }
    set_length(&mut sum, 1.0);
    sum.iter().any(|&value| value != 0.0).then_some(sum)
}

/// The direction of the `values` of the uses whose `topics` are nearest to `topic`.
fn smooth(topic: &[f32], topics: &Dense, values: &Dense) -> Vec<f32> {
    // Among a few uses, smoothing over most of them would make all alike.
    let count = NEAREST.min(topics.rows().div_ceil(4));
    let mut nearest: Vec<(usize, f32)> = topics.dots(topic).into_iter().enumerate().collect();
    if count < nearest.len() {
        nearest.select_nth_unstable_by(count, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    }
    nearest[..count].sort_unstable_by_key(|&(i, _)| i);
    let mut sum = vec![0.0; values.columns()];
    nearest[..count].iter().for_each(|&(i, cosine)| add_scaled(&mut sum, cosine.max(0.0), values.row(i)));
    set_length(&mut sum, 1.0);
    sum
}

fn sum_of_rows(matrix: &Dense) -> Vec<f32> {
    let mut sum = vec![0.0; matrix.columns()];
    (0..matrix.rows()).for_each(|i| add_scaled(&mut sum, 1.0, matrix.row(i)));
    sum
}
