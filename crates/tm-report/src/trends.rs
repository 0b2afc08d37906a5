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

    /// The topics that it has posts in, in the order of their numbers.
    pub fn topics(&self) -> impl Iterator<Item = (usize, Tally)> {
        self.topics.iter()
    }
}

impl Report<'_> {
    /// The posts of each topic and sentiment in each period. Posts without a time are left out.
    ///
    /// # Errors
    ///
    /// No post has a time.
    ///
    /// ```
    /// # use tm_corpus::{Corpus, sample};
    /// # let model = tm_models::Mtm::params(9).fit(&Corpus::from_texts(sample::generate(1_000, 1))?)?;
    /// use tm_report::{Period, Report};
    ///
    /// let trends = Report::builder(&model).period(Period::Month).read(sample::generate(1_000, 1))?.trends()?;
    /// let january = &trends.moments[0];
    /// let coffee = january.topic(model.infer("espresso").topic);
    /// assert!(january.name == "2024-01" && coffee.share_of(&january.total) > 0.05);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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
