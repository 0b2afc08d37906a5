//! Times as people and programs spell them. One with no zone is taken as UTC.

use jiff::civil::DateTime;
use jiff::tz::Offset;

use super::DateOrder;
use super::names::is_missing;

/// What a cell says of the time, in seconds since the Unix epoch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Time {
    Missing,
    At(i64),
    /// A date such as `01/02/2024`, in each reading that is a real date.
    ByOrder {
        day_first: Option<i64>,
        month_first: Option<i64>,
    },
    Unreadable,
}

impl Time {
    pub fn parse(cell: &str) -> Self {
        if is_missing(cell) {
            Self::Missing
        } else if let Ok(number) = cell.parse() {
            from_number(number).map_or(Self::Unreadable, Self::At)
        } else if let Ok(iso) = cell.parse::<jiff::Timestamp>() {
            Self::At(iso.as_second())
        } else {
            Parts::of(cell).and_then(Parts::time).unwrap_or(Self::Unreadable)
        }
    }

    /// The order of day and month, if this date can be read in only one.
    pub fn order(self) -> Option<DateOrder> {
        match self {
            Self::ByOrder { day_first: Some(_), month_first: None } => Some(DateOrder::DayFirst),
            Self::ByOrder { day_first: None, month_first: Some(_) } => Some(DateOrder::MonthFirst),
            _ => None,
        }
    }

    /// Whether the two orders give two different times.
    pub fn is_ambiguous(self) -> bool {
        matches!(self, Self::ByOrder { day_first: Some(one), month_first: Some(other) } if one != other)
    }

    pub fn seconds(self, order: Option<DateOrder>) -> Option<i64> {
        match (self, order) {
            (Self::At(seconds), _) => Some(seconds),
            (Self::ByOrder { month_first, .. }, Some(DateOrder::MonthFirst)) => month_first,
            (Self::ByOrder { day_first, .. }, _) => day_first,
            _ => None,
        }
    }
}

/// The sizes of these spellings do not overlap for any time since 1974.
fn from_number(number: f64) -> Option<i64> {
    /// The Unix epoch in a spreadsheet's count of days.
    const EPOCH_DAY: f64 = 25_569.0;
    let whole = number as i64;
    let pairs = |digits: i64| [digits / 10_000, digits / 100 % 100, digits % 100];
    match whole {
        1900..=2100 => utc([whole, 1, 1], [0; 3]),
        20_000..80_000 => Some(((number - EPOCH_DAY) * 86_400.0).round() as i64),
        19_000_101..=21_001_231 => utc(pairs(whole), [0; 3]),
        19_000_101_000_000..=21_001_231_235_959 => utc(pairs(whole / 1_000_000), pairs(whole % 1_000_000)),
        // Seconds, or else milliseconds, microseconds or nanoseconds.
        100_000_000..9_000_000_000_000_000_000 => [1, 1_000, 1_000_000, 1_000_000_000]
            .map(|unit| whole / unit)
            .into_iter()
            .find(|&s| s < 10_000_000_000),
        _ => None,
    }
}

fn utc([year, month, day]: [i64; 3], [hour, minute, second]: [i64; 3]) -> Option<i64> {
    let small = |number| i8::try_from(number).ok();
    let year = year.try_into().ok()?;
    let time =
        DateTime::new(year, small(month)?, small(day)?, small(hour)?, small(minute)?, small(second)?, 0);
    Some(Offset::UTC.to_timestamp(time.ok()?).ok()?.as_second())
}

/// The pieces of a written time, which come in many orders.
#[derive(Default)]
struct Parts {
    /// The date's numbers, in the order written.
    numbers: Vec<i64>,
    named_month: Option<i64>,
    /// Dates with dots are day first wherever they are used.
    dotted: bool,
    clock: Option<[i64; 3]>,
    afternoon: Option<bool>,
    offset: i64,
}

impl Parts {
    fn of(cell: &str) -> Option<Self> {
        let mut parts = Self::default();
        // JavaScript names the zone in brackets after its offset.
        let mut rest = cell.split(" (").next()?;
        while let Some(first) = rest.chars().next() {
            let run = |belongs: fn(char) -> bool| rest.find(|c| !belongs(c)).unwrap_or(rest.len());
            let digits = run(|c| c.is_ascii_digit());
            let length = if first.is_ascii_alphabetic() {
                let length = run(|c| c.is_ascii_alphabetic());
                parts.add_word(&rest[..length].to_ascii_lowercase())?;
                length
            } else if digits > 0 && rest[digits..].starts_with(':') {
                let length = run(|c| c.is_ascii_digit() || c == ':' || c == '.');
                parts.add_clock(&rest[..length])?;
                length
            } else if digits > 0 && parts.numbers.len() < 3 {
                parts.numbers.push(rest[..digits].parse().ok()?);
                parts.dotted |= rest[digits..].starts_with('.');
                digits
            } else if matches!(first, '+' | '-') && parts.clock.is_some() && !parts.numbers.is_empty() {
                let length =
                    rest[1..].find(|c: char| !c.is_ascii_digit() && c != ':').unwrap_or(rest.len() - 1);
                parts.offset = offset(&rest[1..][..length])? * if first == '-' { -1 } else { 1 };
                length + 1
            } else if first.is_whitespace() || "-/.,·年月日".contains(first) {
                first.len_utf8()
            } else {
                return None;
            };
            rest = &rest[length..];
        }
        Some(parts)
    }

    fn add_word(&mut self, word: &str) -> Option<()> {
        const MONTHS: &str =
            "january february march april may june july august september october november december";
        const DAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
        let among = |names: &str| names.split(' ').position(|name| word.len() >= 3 && name.starts_with(word));
        match word {
            "t" | "z" | "utc" | "gmt" | "at" | "st" | "nd" | "rd" | "th" => {}
            "am" | "pm" => self.afternoon = Some(word == "pm"),
            // The zones that RFC 2822 names. Other abbreviations mean different things in different countries.
            "edt" => self.offset = -4 * 3600,
            "est" | "cdt" => self.offset = -5 * 3600,
            "cst" | "mdt" => self.offset = -6 * 3600,
            "mst" | "pdt" => self.offset = -7 * 3600,
            "pst" => self.offset = -8 * 3600,
            _ if among(DAYS).is_some() => {}
            _ => self.named_month = Some(among(MONTHS)? as i64 + 1),
        }
        Some(())
    }

    fn add_clock(&mut self, clock: &str) -> Option<()> {
        let mut numbers = clock.split('.').next()?.split(':').map(|number| number.parse().ok());
        let clock = [numbers.next()??, numbers.next()??, numbers.next().unwrap_or(Some(0))?];
        self.clock.replace(clock).is_none().then_some(())
    }

    fn time(self) -> Option<Time> {
        let mut clock = self.clock.unwrap_or_default();
        if let Some(afternoon) = self.afternoon {
            clock[0] = clock[0] % 12 + if afternoon { 12 } else { 0 };
        }
        let on = |year, month, day| {
            // Two-digit years turn over as in POSIX.
            let year = match year {
                0..69 => year + 2000,
                69..100 => year + 1900,
                _ => year,
            };
            Some(utc([year, month, day], clock)? - self.offset)
        };
        match (self.named_month, &self.numbers[..]) {
            (Some(month), &[year @ 1000..=9999, day] | &[day, year]) => on(year, month, day).map(Time::At),
            (None, &[year @ 1000..=9999, month, day]) => on(year, month, day).map(Time::At),
            (None, &[day, month, year]) if self.dotted => on(year, month, day).map(Time::At),
            (None, &[first, second, year]) => {
                let (day_first, month_first) = (on(year, second, first), on(year, first, second));
                day_first.or(month_first).map(|_| Time::ByOrder { day_first, month_first })
            }
            _ => None,
        }
    }
}

/// The seconds in an offset of `5`, `05`, `0530` or `05:30`.
fn offset(digits: &str) -> Option<i64> {
    let number: i64 = digits.replace(':', "").parse().ok()?;
    let (hours, minutes) = if digits.len() <= 2 { (number, 0) } else { (number / 100, number % 100) };
    (hours < 24 && minutes < 60).then(|| hours * 3600 + minutes * 60)
}
