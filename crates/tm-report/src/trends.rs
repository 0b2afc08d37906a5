//! How do topics and their sentiment move over time?

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::survey::Record;
use crate::{Error, Period, Report, Shares, Tally};

/// The posts of each period.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Trends {
    /// The step.
    pub period: Period,
    /// The periods that have posts, in order.
    pub moments: Vec<Moment>,
    /// The posts of the earlier half of the report's periods, and those of the later half.
    pub halves: [Shares; 2],
}

/// One period that has posts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moment {
    /// Its name, as its [`Period`] gives it.
    pub name: String,
    /// How many periods without posts come just before it.
    pub gap: u64,
    /// All its posts.
    pub total: Tally,
    /// Each topic's share of them and its sentiment, with intervals.
    pub shares: Shares,
}

impl Moment {
    /// Its posts in one topic.
    pub fn topic(&self, topic: usize) -> Tally {
        self.shares.topic(topic).tally
    }

    /// The topics that it has posts in and that are not hidden, in the order of their numbers.
    pub fn topics(&self) -> impl Iterator<Item = (usize, Tally)> {
        self.shares.topics().iter().map(|part| (part.topic, part.tally))
    }
}

impl Serialize for Moment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut moment = serializer.serialize_struct("Moment", 5)?;
        moment.serialize_field("name", &self.name)?;
        moment.serialize_field("gap", &self.gap)?;
        moment.serialize_field("total", &self.total)?;
        moment.serialize_field("topics", &Vec::from_iter(self.topics()))?;
        moment.serialize_field("shares", &self.shares)?;
        moment.end()
    }
}

/// What all of a report's trends have in common: the step, and the number of the later half's first period.
type Calendar = (Period, i64);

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
        Ok(self.trends_of(self.survey.placed(), self.calendar()?))
    }

    /// The trends within each of the [`groups`](Self::groups), the largest first. All have the same step.
    ///
    /// # Errors
    ///
    /// No post has a time, or none has a group.
    pub fn group_trends(&self) -> Result<Vec<(&str, Trends)>, Error> {
        let (calendar, groups) = (self.calendar()?, self.members()?);
        Ok(groups.into_par_iter().map(|(name, posts)| (name, self.trends_of(posts, calendar))).collect())
    }

    fn calendar(&self) -> Result<Calendar, Error> {
        let mut times: Vec<_> = self.survey.placed().filter_map(Record::time).collect();
        times.par_sort_unstable();
        let period = self.survey.period.unwrap_or_else(|| Period::fitting(&times));
        let numbers = period.numbers(&times);
        Ok((period, *numbers.get(numbers.len() / 2).ok_or(Error::NoTimes)?))
    }

    fn trends_of<'r>(
        &self,
        posts: impl IntoIterator<Item = &'r Record>,
        (period, middle): Calendar,
    ) -> Trends {
        let (mut periods, mut halves) = (BTreeMap::new(), [Vec::new(), Vec::new()]);
        for (time, post) in posts.into_iter().filter_map(|post| Some((post.time()?, post))) {
            let number = period.number(time);
            periods.entry(number).or_insert((time, Vec::new())).1.push(post);
            halves[usize::from(number >= middle)].push(post);
        }
        let moment = |(&number, (time, posts)): (&i64, &(i64, Vec<_>))| {
            let gap = periods.range(..number).next_back().map_or(0, |(last, _)| number.abs_diff(last + 1));
            let shares = self.shares_of(posts);
            Moment { name: period.name(*time), gap, total: shares.total, shares }
        };
        let (moments, halves) = rayon::join(
            || periods.par_iter().map(moment).collect(),
            || halves.map(|posts| self.shares_of(&posts)),
        );
        Trends { period, moments, halves }
    }
}
