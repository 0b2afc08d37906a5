//! When things happen in a run.

use serde::{Deserialize, Serialize};

use crate::config::TrainingConfig;

/// The phases of a run, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Phase {
    /// Sampling with too many topics, which are then merged. Not every run does.
    Exploring,
    /// Sampling until the likelihood has levelled off, or a fixed number of sweeps is nearly used up.
    Searching,
    /// The last sweeps, over which the estimates are averaged.
    Averaging,
}

/// What a sweep did.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Progress {
    /// Its number, from 1.
    pub sweep: u64,
    /// The share of posts, sentences or tokens that changed topic or sentiment.
    pub moved: f64,
    /// The joint log-likelihood per token. It costs a good part of a sweep, so most sweeps go without.
    pub log_likelihood: Option<f64>,
}

/// Sweeps between looks at the likelihood: when the run watches it, and when only people do.
const CHECK_EVERY: u64 = 10;
const REPORT_EVERY: u64 = 50;
/// The search ends when the mean of the last `WINDOW` checks is within `LEVEL` a token of that of the ones before.
const WINDOW: usize = 3;
const LEVEL: f64 = 0.003;
const LONGEST_SEARCH: u64 = 1_000;
/// Sweeps between the states that are averaged.
const SPACING: u64 = 3;

/// Exploring takes so many sweeps, and is left out of a run too short for them to be a small part of its cost.
pub(super) const EXPLORING_SWEEPS: u64 = 15;
const SHORTEST_TO_EXPLORE: u64 = 200;
/// Merging takes time that grows with the square of the topics, so there is no exploring with more than this.
const MOST_EXPLORED: usize = 400;

impl TrainingConfig {
    /// How many topics a new run starts with.
    pub(super) fn first_topics(&self, topics: usize) -> usize {
        let explores =
            self.explores && topics > 1 && self.sweeps.is_none_or(|sweeps| sweeps >= SHORTEST_TO_EXPLORE);
        if explores { (4 * topics).min(MOST_EXPLORED).max(topics) } else { topics }
    }

    /// How many sweeps the run averages over: at most a third of a fixed number.
    pub(super) fn averaging_sweeps(&self) -> u64 {
        let wanted = if self.samples > 1 { self.samples * SPACING } else { 0 };
        self.sweeps.map_or(wanted, |sweeps| wanted.min(sweeps / 3))
    }

    pub(super) fn search_is_over(&self, trace: &[Progress]) -> bool {
        let made = trace.len() as u64;
        if let Some(sweeps) = self.sweeps {
            return made + self.averaging_sweeps() >= sweeps;
        }
        let checks: Vec<_> =
            trace.iter().rev().filter_map(|sweep| sweep.log_likelihood).take(2 * WINDOW).collect();
        let gain =
            |(later, earlier): (&[f64], &[f64])| later.iter().sum::<f64>() - earlier.iter().sum::<f64>();
        let learning_has_begun = self
            .priors
            .is_none_or(|priors| made >= priors.every.saturating_mul(5).saturating_add(priors.after));
        let level = checks.len() == 2 * WINDOW && gain(checks.split_at(WINDOW)).abs() < LEVEL * WINDOW as f64;
        level && learning_has_begun || made >= LONGEST_SEARCH
    }

    pub(super) fn checks_at(&self, sweep: u64) -> bool {
        sweep.is_multiple_of(if self.sweeps.is_some() { REPORT_EVERY } else { CHECK_EVERY })
    }

    pub(super) fn fits_priors_at(&self, sweep: u64) -> bool {
        self.priors.is_some_and(|priors| {
            sweep >= priors.after && (sweep - priors.after).is_multiple_of(priors.every)
        })
    }

    /// Whether the state is averaged when `left` sweeps are still to come.
    pub(super) fn averages_with(&self, left: u64) -> bool {
        self.samples > 1 && left.is_multiple_of(SPACING)
    }
}
