//! The counts that an update keeps.

use tm_gibbs::{Counts, Spec};

use crate::model::{Readability, RepeatCounts};
use crate::{Error, Model};

/// A topic keeps so many times the mass of its prior. With fewer tokens it looks like every other topic, and takes any
/// subject under its old number.
const LEAST_PRIOR_MASSES: f64 = 4.0;
/// Shares are kept to so many posts a topic, since fewer would be noise.
const LEAST_MEAN_SIZE: f64 = 25.0;

#[derive(Debug)]
pub(in crate::train) struct Inheritance {
    /// As fine as the model had them. A sampler carries them rounded to one state, and a model made of that would
    /// differ from the old one in every topic, whatever the new posts were.
    pub counts: Counts,
    pub repeats: RepeatCounts,
    pub readability: Readability,
}

impl Inheritance {
    /// The counts of `model` times `keep`, for its `grown` self, without those of the `replaced` tokens.
    /// Unless `keep` is 0, nothing fades below the floors above.
    pub fn of(
        model: &Model,
        keep: f64,
        grown: &Spec,
        replaced: &[(usize, u32)],
        seed: u64,
    ) -> Result<Self, Error> {
        let (estimates, topics) = (model.estimates(), model.topic_count());
        let (spec, components) = (estimates.spec(), estimates.spec().mixing.components());
        let keep_of =
            |size: f64, least: f64| if keep > 0.0 { (least / size.max(1.0)).clamp(keep, 1.0) } else { 0.0 };
        let prior_mass: f64 = spec.kinds.iter().flat_map(|kind| &kind.prior).sum();
        let tokens =
            |component| (0..spec.kinds.len()).map(|kind| estimates.token_count(kind, component)).sum::<f64>();
        let topic_tokens = |topic| (topic..components).step_by(topics).map(tokens).sum();
        let keeps: Vec<_> =
            (0..topics).map(|topic| keep_of(topic_tokens(topic), LEAST_PRIOR_MASSES * prior_mass)).collect();
        // Shares must all fade alike to stay true.
        let overall =
            keep_of((0..components).map(|at| estimates.size(at)).sum(), LEAST_MEAN_SIZE * topics as f64);
        // The background fades with the topics that it is set against.
        let kept = (0..topics).map(|topic| keeps[topic] * topic_tokens(topic)).sum::<f64>();
        let background = kept / (0..components).map(tokens).sum::<f64>().max(1.0);
        let keep_column =
            |column: usize| if column < components { keeps[column % topics] } else { background };
        let mut counts = estimates.counts().faded(keep_column, overall, seed);
        counts.forget_tokens(spec, replaced);
        Ok(Self {
            counts: counts.reshaped(spec, grown)?,
            repeats: model.annex().repeats.clone().faded(overall),
            readability: model.annex().readability.clone().faded(overall),
        })
    }
}
