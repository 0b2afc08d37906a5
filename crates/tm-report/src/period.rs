//! The calendar, in UTC.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use serde::Serialize;

use crate::Error;

const DAY: i64 = 86_400;
/// The Unix epoch was a Thursday.
const MONDAY: i64 = -3 * DAY;
/// Times from the year 1 to the year 9998, whose periods the calendar can name.
pub(crate) const TIMES: std::ops::Range<i64> = -62_135_596_800..253_370_764_800;

/// The most periods that an automatic step gives. With few posts it gives fewer, down to `FEWEST_PERIODS`, so that
/// each has about `POSTS_A_PERIOD`.
const MOST_PERIODS: usize = 200;
const FEWEST_PERIODS: usize = 14;
const POSTS_A_PERIOD: usize = 40;

/// The step of a trend. Periods are those of UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Period {
    /// Named as `2024-03-11T09:30`.
    Minute,
    /// Named as `2024-03-11T09:00`.
    Hour,
    /// Named as `2024-03-11`.
    Day,
    /// From Monday to Sunday, and named by its Monday.
    Week,
    /// Named as `2024-03`.
    Month,
    /// Named as `2024`.
    Year,
}

impl Period {
    const ALL: [Self; 6] = [Self::Minute, Self::Hour, Self::Day, Self::Week, Self::Month, Self::Year];

    /// The step that suits sorted `times`. The first and the last hundredth of them may lie outside the span, so that
    /// a stray date does not stretch the step.
    pub(crate) fn fitting(times: &[i64]) -> Self {
        let time = |rank: usize| times.get(rank).copied().unwrap_or(0);
        let (first, last) =
            (time(times.len() / 100), time(times.len().saturating_sub(times.len() / 100 + 1)));
        let most = (times.len() / POSTS_A_PERIOD).clamp(FEWEST_PERIODS, MOST_PERIODS);
        let fits = |period: &Self| {
            period.number(last) - period.number(first) < most as i64
                && period.numbers(times).len() <= most + most / 4
        };
        Self::ALL.into_iter().find(fits).unwrap_or(Self::Year)
    }

    /// The numbers of the periods that hold sorted `times`, each once.
    pub(crate) fn numbers(self, mut times: &[i64]) -> Vec<i64> {
        let mut numbers = Vec::new();
        while let Some(number) = times.first().map(|&time| self.number(time)) {
            numbers.push(number);
            times = &times[times.partition_point(|&time| self.number(time) == number)..];
        }
        numbers
    }

    /// The number of the period that holds `time`. Periods that follow each other have numbers that do.
    pub(crate) fn number(self, time: i64) -> i64 {
        match self {
            Self::Minute => time.div_euclid(60),
            Self::Hour => time.div_euclid(3_600),
            Self::Day => time.div_euclid(DAY),
            Self::Week => (time - MONDAY).div_euclid(7 * DAY),
            Self::Month => 12 * i64::from(civil(time).year()) + i64::from(civil(time).month()),
            Self::Year => civil(time).year().into(),
        }
    }

    /// The name of the period that holds `time`, in seconds since the Unix epoch, if that is in the years 1 to 9998.
    /// Names sort as their periods do.
    pub fn name_of(self, time: i64) -> Option<String> {
        TIMES.contains(&time).then(|| self.name(time))
    }

    /// The name of the period that holds `time`.
    pub(crate) fn name(self, time: i64) -> String {
        let (time, format) = match self {
            Self::Minute => (time, "%Y-%m-%dT%H:%M"),
            Self::Hour => (time, "%Y-%m-%dT%H:00"),
            Self::Day => (time, "%Y-%m-%d"),
            Self::Week => (MONDAY + self.number(time) * 7 * DAY, "%Y-%m-%d"),
            Self::Month => (time, "%Y-%m"),
            Self::Year => (time, "%Y"),
        };
        civil(time).strftime(format).to_string()
    }
}

fn civil(time: i64) -> DateTime {
    Offset::UTC.to_datetime(Timestamp::from_second(time).unwrap_or_default())
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["minute", "hour", "day", "week", "month", "year"][*self as usize])
    }
}

impl FromStr for Period {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|period| period.to_string().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::UnknownPeriod(name.into()))
    }
}
