//! When things happen in a run.

use serde::{Deserialize, Serialize};

use crate::PriorLearning;
use crate::config::TrainingConfig;

/// The phases of a run, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Phase {
    /// Sampling with too many topics, which are then merged. Only a single chain does, and not every one.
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
/// A chain's search ends when the mean of its last three checks is within 0.003 a token of that of the three before.
const CHAIN_LEVEL: Level = Level { window: 3, change: 0.003 };
const LONGEST_SEARCH: u64 = 1_000;
/// Sweeps between the states that are averaged.
const SPACING: u64 = 3;

/// Sweeps between the checks of a refinement, which also fit the priors.
const REFINING_STEP: u64 = 2;
/// That of a large corpus ends once the likelihood rises slowly, and that of a small one after so many sweeps.
const REFINING_LEVEL: Level = Level { window: 1, change: 0.003 };
const REFINING_SWEEPS: u64 = 6;

/// Exploring takes so many sweeps, and is left out of a run too short for them to be a small part of its cost.
pub(super) const EXPLORING_SWEEPS: u64 = 15;
const SHORTEST_TO_EXPLORE: u64 = 200;
/// Merging takes time that grows with the square of the topics, so there is no exploring with more than this.
const MOST_EXPLORED: usize = 400;

/// How many topics are explored, to be merged into `topics`.
pub(super) fn explored_topics(topics: usize) -> usize {
    (4 * topics).min(MOST_EXPLORED).max(topics)
}

/// The most sweeps that a run has averaged over.
pub(crate) fn most_averaging(training: &TrainingConfig, is_consensus: bool) -> u64 {
    if is_consensus { Plan::of_refinement(training, false, false) } else { Plan::of_chain(training) }
        .averaging
}

struct Level {
    window: usize,
    change: f64,
}

/// The sweeps of a run's own sampler.
pub(super) struct Plan {
    /// Without it, the run searches until the likelihood is level.
    pub sweeps: Option<u64>,
    /// How many of the last sweeps are averaged over, and every how many of them a state is taken.
    pub averaging: u64,
    spacing: Option<u64>,
    explores: bool,
    /// The first sweep after which the likelihood is measured, and the sweeps to each next one.
    checks: (u64, u64),
    level: Level,
    /// The search goes on until the priors have been fitted so many times more than once.
    refits: u64,
    priors: Option<PriorLearning>,
}

impl Plan {
    /// One chain from its start. It averages over at most a third of a fixed number of sweeps.
    pub fn of_chain(training: &TrainingConfig) -> Self {
        let &TrainingConfig { sweeps, samples, explores, priors, .. } = training;
        let spacing = (samples > 1).then_some(SPACING);
        let wanted = samples * spacing.unwrap_or(0);
        Self {
            sweeps,
            averaging: sweeps.map_or(wanted, |sweeps| wanted.min(sweeps / 3)),
            spacing,
            explores: explores && sweeps.is_none_or(|sweeps| sweeps >= SHORTEST_TO_EXPLORE),
            checks: if sweeps.is_some() { (0, REPORT_EVERY) } else { (0, CHECK_EVERY) },
            level: CHAIN_LEVEL,
            refits: 5,
            priors,
        }
    }

    /// The refining of a consensus, whose topics have settled already. Where the caller has said when priors are
    /// learned, it takes as long as a chain would.
    pub fn of_refinement(training: &TrainingConfig, asks_to_learn: bool, is_large: bool) -> Self {
        let chain = Self { explores: false, ..Self::of_chain(training) };
        if asks_to_learn {
            return chain;
        }
        // The estimates of a large corpus have less noise for averaging to take out.
        let spacing = chain.spacing.and(Some(if is_large { 1 } else { 2 }));
        let averaging = training.samples * spacing.unwrap_or(0);
        Self {
            sweeps: (!is_large).then_some(REFINING_SWEEPS + averaging),
            averaging,
            spacing,
            explores: false,
            checks: (1, REFINING_STEP),
            level: REFINING_LEVEL,
            refits: 0,
            priors: training.priors.map(|priors| PriorLearning { after: 1, every: REFINING_STEP, ..priors }),
        }
    }

    /// How many topics a new run starts with.
    pub fn first_topics(&self, topics: usize) -> usize {
        if self.explores && topics > 1 { explored_topics(topics) } else { topics }
    }

    pub fn search_is_over(&self, trace: &[Progress]) -> bool {
        let made = trace.len() as u64;
        if let Some(sweeps) = self.sweeps {
            return made + self.averaging >= sweeps;
        }
        let Level { window, change } = self.level;
        let checks: Vec<_> =
            trace.iter().rev().filter_map(|sweep| sweep.log_likelihood).take(2 * window).collect();
        let gain =
            |(later, earlier): (&[f64], &[f64])| later.iter().sum::<f64>() - earlier.iter().sum::<f64>();
        let learning_has_begun = self.priors.is_none_or(|priors| {
            made >= priors.every.saturating_mul(self.refits).saturating_add(priors.after)
        });
        let level =
            checks.len() == 2 * window && gain(checks.split_at(window)).abs() < change * window as f64;
        level && learning_has_begun || made >= LONGEST_SEARCH
    }

    pub fn checks_at(&self, sweep: u64) -> bool {
        is_due(sweep, self.checks)
    }

    pub fn fits_priors_at(&self, sweep: u64) -> bool {
        self.priors.is_some_and(|priors| is_due(sweep, (priors.after, priors.every)))
    }

    /// Whether the state is averaged when `left` sweeps are still to come.
    pub fn averages_with(&self, left: u64) -> bool {
        self.spacing.is_some_and(|spacing| left.is_multiple_of(spacing))
    }
}

fn is_due(sweep: u64, (first, every): (u64, u64)) -> bool {
    sweep.checked_sub(first).is_some_and(|since| since.is_multiple_of(every))
}
