//! How do topics and their sentiment move over time?

use serde::Serialize;

use crate::tally::ByTopic;
use crate::{Error, Period, Report, Tally};

/// The posts of each period.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Trends {
    /// The step.
    pub period: Period,
    /// The periods that have posts, in order.
    pub moments: Vec<Moment>,
}

/// One period that has posts.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Moment {
    /// Its name, as its [`Period`] gives it.
    pub name: String,
    /// How many periods without posts come just before it.
    pub gap: u64,
    /// All its posts.
    pub total: Tally,
    topics: ByTopic,
}

impl Moment {
    /// Its posts in one topic.
    pub fn topic(&self, topic: usize) -> Tally {
        self.topics.get(topic)
    }
}

impl Report<'_> {
    /// The posts of each topic and sentiment in each period. Posts without a time are left out.
    ///
    /// # Errors
    ///
    /// No post has a time.
    pub fn trends(&self) -> Result<Trends, Error> {
        let (period, bins) = self.survey.timeline.periods();
        let mut next = *bins.keys().next().ok_or(Error::NoTimes)?;
        let moments = bins.into_iter().map(|(number, (time, topics))| {
            let gap = number.abs_diff(std::mem::replace(&mut next, number + 1));
            Moment { name: period.name(time), gap, total: topics.total(), topics }
        });
        Ok(Trends { period, moments: moments.collect() })
    }
}
