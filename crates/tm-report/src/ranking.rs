//! The highest of many scores.

use serde::Serialize;
use tm_models::Model;

/// A topic's part of an author's posts, or of a hashtag's uses.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TopicShare {
    /// Its number.
    pub topic: usize,
    /// Its share.
    pub share: f64,
}

impl TopicShare {
    /// The topics that have any of `weights` and are not hidden, largest first.
    pub(crate) fn rank(weights: &[f64], model: &Model) -> Vec<Self> {
        let sum: f64 = weights.iter().sum();
        let ranked = highest(weights.iter().copied(), usize::MAX);
        ranked
            .into_iter()
            .filter(|(topic, _)| !model.is_hidden(*topic))
            .map(|(topic, weight)| Self { topic, share: weight / sum })
            .collect()
    }
}

/// The places and values of the `n` highest scores above 0, highest first. Of equals, the first leads.
pub(crate) fn highest(scores: impl IntoIterator<Item = f64>, n: usize) -> Vec<(usize, f64)> {
    let order = |a: &(usize, f64), b: &(usize, f64)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    let mut scored: Vec<_> = scores.into_iter().enumerate().filter(|&(_, score)| score > 0.0).collect();
    if n < scored.len() {
        scored.select_nth_unstable_by(n, order);
        scored.truncate(n);
    }
    scored.sort_unstable_by(order);
    scored
}
