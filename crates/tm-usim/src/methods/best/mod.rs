//! The default method: weighted word vectors, smoothed over the target's other uses and calibrated by how
//! alike those are. `docs/usage-similarity.md` says how the constants were chosen.

mod words;

use std::collections::HashSet;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tm_corpus::Corpus;
use words::WordVectors;

use super::{Embedding, Uses};
use crate::Error;
use crate::context::Context;
use tm_algebra::{Dense, add_scaled, dot, set_length};

/// How many of a target's uses are kept. Fitting takes time in the square of this.
const MAX_USES: usize = 2000;
/// How many of its nearest background uses a use is smoothed over.
const NEAREST: usize = 20;
/// A word's weight is multiplied by `exp(AFFINITY cos(word, target))`, for a target that is not too common.
const AFFINITY: f32 = 3.0;

// What each part of a vector counts for in the cosine.
const TOPIC_WEIGHT: f32 = 1.0;
const SMOOTHED_WEIGHT: f32 = 1.0;
const ADJACENT_WEIGHT: f32 = 0.5;
const FORM_WEIGHT: f32 = 0.1;

/// If two uses' topics have this mean cosine, the floor under the target's similarities is one half.
const HALF_FLOOR_COHERENCE: f64 = 0.15;
/// A typical word's mean cosine, and how many uses that guess is worth.
const PRIOR_COHERENCE: (f64, f64) = (0.08, 10.0);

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
    /// The share of every vector that all uses have in common. It is high for a word with one meaning.
    floor: f32,
}

impl Best {
    pub(crate) fn fit(corpus: &Corpus, targets: &[Uses<'_>], seed: u64) -> Result<Self, Error> {
        let words = WordVectors::fit(corpus, seed)?;
        let profiles = targets.par_iter().map(|uses| Profile::fit(&words, uses)).collect();
        Ok(Self { words, profiles })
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
        let coherence = coherence(&topics);
        let floor = (coherence / (coherence + HALF_FLOOR_COHERENCE)) as f32;
        Self { topics, smoothed, floor }
    }
}

impl Embedding for Best {
    fn vector(&self, target: usize, context: &Context) -> Vec<f32> {
        let (words, profile) = (&self.words, &self.profiles[target]);
        let size = words.dimensions();
        // With nothing to go by, the best guess is a typical use.
        let topic = topic(words, context).unwrap_or_else(|| sum_of_rows(&profile.topics));
        let smoothed = smooth(&topic, &profile.topics, &profile.smoothed);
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
        set_length(&mut vector, (1.0 - profile.floor).sqrt());
        vector.push(profile.floor.sqrt());
        vector
    }

    fn is_sound(&self, targets: usize) -> bool {
        let is_sound = |Profile { topics, smoothed, floor }: &Profile| {
            [topics.columns(), smoothed.columns()] == [self.words.dimensions(); 2]
                && topics.rows() == smoothed.rows()
                && (0.0..=1.0).contains(floor)
        };
        self.words.is_sound() && self.profiles.len() == targets && self.profiles.iter().all(is_sound)
    }
}

/// The direction of a context's words. Rare words, near words and words akin to the target count most.
fn topic(words: &WordVectors, context: &Context) -> Option<Vec<f32>> {
    // A target that stands in most posts, as in a background gathered for it, is akin only to `the`.
    let (target_rarity, target) = context.target.forms().find_map(|form| words.get(form)).unwrap_or_default();
    let mut sum = vec![0.0; words.dimensions()];
    for neighbour in
        context.neighbours.iter().filter(|neighbour| neighbour.word.starts_with(char::is_alphanumeric))
    {
        if let Some((rarity, vector)) = words.get(neighbour.word) {
            let affinity = (AFFINITY * target_rarity * dot(vector, target).min(1.0) as f32).exp();
            add_scaled(&mut sum, rarity * affinity / (neighbour.offset.abs().max(1) as f32).sqrt(), vector);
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

/// The mean cosine of two different uses, drawn towards a typical word's if there are few.
fn coherence(topics: &Dense) -> f64 {
    let (sum, uses) = (sum_of_rows(topics), topics.rows() as f64);
    let mean = (dot(&sum, &sum) - uses) / (uses * (uses - 1.0)).max(1.0);
    let (prior, worth) = PRIOR_COHERENCE;
    (mean.max(0.0) * uses + prior * worth) / (uses + worth)
}
