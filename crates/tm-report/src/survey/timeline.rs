//! Tallies by time, whose step grows with the span of the posts, since a stream's span is not known beforehand.

use std::collections::BTreeMap;

use crate::period::TIMES;
use crate::tally::ByTopic;
use crate::{Period, Tally};

/// The most periods that an automatic step gives. With few posts it gives fewer, down to `FEWEST_PERIODS`, so that
/// each has about `POSTS_A_PERIOD`.
const MOST_PERIODS: u64 = 200;
const FEWEST_PERIODS: u64 = 14;
const POSTS_A_PERIOD: u64 = 40;
/// With so many minutes or hours in use, a longer step is taken at once, which bounds memory.
const MOST_BINS: usize = 2_000;

/// Periods by number: each has a time within it, and its tallies.
type Bins = BTreeMap<i64, (i64, ByTopic)>;

#[derive(Clone, Debug)]
pub(crate) struct Timeline {
    step: Period,
    is_chosen: bool,
    bins: Bins,
}

impl Timeline {
    pub(super) fn new(chosen: Option<Period>) -> Self {
        Self { step: chosen.unwrap_or(Period::Minute), is_chosen: chosen.is_some(), bins: Bins::new() }
    }

    pub(super) fn add(&mut self, time: i64, topic: usize, tally: Tally) {
        if !TIMES.contains(&time) {
            return;
        }
        self.bins.entry(self.step.number(time)).or_insert((time, ByTopic::default())).1.add(topic, tally);
        // Days are as far as it goes here, since weeks do not add up to months.
        if self.bins.len() > MOST_BINS && !self.is_chosen && self.step < Period::Day {
            self.step = Period::ALL[self.step as usize + 1];
            self.bins = self.by(self.step);
        }
    }

    /// The step, and the periods that have posts.
    pub fn periods(&self) -> (Period, Bins) {
        let period = if self.is_chosen { self.step } else { self.fitting_step() };
        (period, self.by(period))
    }

    fn by(&self, period: Period) -> Bins {
        let mut merged = Bins::new();
        for (time, tallies) in self.bins.values() {
            let (_, sums) = merged.entry(period.number(*time)).or_insert((*time, ByTopic::default()));
            tallies.iter().for_each(|(topic, tally)| sums.add(topic, tally));
        }
        merged
    }

    /// The first and the last hundredth of the posts may lie outside the span, so that a stray date does not
    /// stretch the step.
    fn fitting_step(&self) -> Period {
        let sizes = || self.bins.values().map(|(time, tallies)| (*time, tallies.total().posts));
        let posts: u64 = sizes().map(|(_, posts)| posts).sum();
        let time_of = |rank: u64| {
            let mut passed = 0;
            let found = sizes().find(|(_, posts)| {
                passed += posts;
                passed > rank
            });
            found.map_or(0, |(time, _)| time)
        };
        let (first, last) = (time_of(posts / 100), time_of(posts.saturating_sub(posts / 100 + 1)));
        let most = (posts / POSTS_A_PERIOD).clamp(FEWEST_PERIODS, MOST_PERIODS);
        let fits = |&period: &Period| {
            period.number(last).abs_diff(period.number(first)) < most
                && self.by(period).len() as u64 <= most + most / 4
        };
        Period::ALL[self.step as usize..].iter().copied().find(fits).unwrap_or(Period::Year)
    }
}
