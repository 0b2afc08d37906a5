//! Times as people and programs spell them. One with no zone is taken as UTC.

use jiff::Timestamp;
use jiff::civil::{self, DateTime};
use jiff::tz::Offset;

use super::DateOrder;
use super::names::is_missing;

const DAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
/// The zones of RFC 2822, and those whose names mean one thing the world over, with their hours east of UTC.
#[rustfmt::skip]
const ZONES: [(&str, i32); 15] = [
    ("z ut utc gmt wet", 0), ("cet west", 1), ("cest eet", 2), ("eest msk", 3), ("wib", 7), ("hkt sgt", 8),
    ("jst kst", 9), ("aest", 10), ("aedt", 11), ("nzst", 12), ("edt", -4), ("est cdt", -5), ("cst mdt", -6),
    ("mst pdt", -7), ("pst", -8),
];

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
        // Go and .NET write the year 1 for no time.
        if is_missing(cell) || cell.starts_with("0001-01-01") {
            Self::Missing
        } else if let Ok(number) = cell.parse() {
            from_number(number).map_or(Self::Unreadable, Self::At)
        } else if let Ok(iso) = cell.parse::<Timestamp>() {
            Self::At(iso.as_second())
        } else if let Ok(twitter) = Timestamp::strptime("%a %b %d %T %z %Y", cell) {
            Self::At(twitter.as_second())
        } else {
            let iso = cell.parse().ok().and_then(|time| seconds(time, 0)).map(Self::At);
            iso.or_else(|| from_words(cell)).unwrap_or(Self::Unreadable)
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

/// The sizes of these spellings do not overlap for any time since 1977.
fn from_number(number: f64) -> Option<i64> {
    /// The Unix epoch in a spreadsheet's count of days.
    const EPOCH_DAY: f64 = 25_569.0;
    let whole = number as i64;
    match whole {
        1900..=2100 => from_digits(whole * 10_000 + 101, "%Y%m%d"),
        20_000..80_000 => Some(((number - EPOCH_DAY) * 86_400.0).round() as i64),
        19_000_101..=21_001_231 => from_digits(whole, "%Y%m%d"),
        190_001_010_000..=210_012_312_359 => from_digits(whole, "%Y%m%d%H%M"),
        19_000_101_000_000..=21_001_231_235_959 => from_digits(whole, "%Y%m%d%H%M%S"),
        // Seconds, or else milliseconds, microseconds or nanoseconds.
        100_000_000..9_000_000_000_000_000_000 => [1, 1_000, 1_000_000, 1_000_000_000]
            .map(|unit| whole / unit)
            .into_iter()
            .find(|&s| s < 10_000_000_000),
        _ => None,
    }
}

/// A time that is all digits, from its year on.
fn from_digits(digits: i64, format: &str) -> Option<i64> {
    seconds(DateTime::strptime(format, digits.to_string()).ok()?, 0)
}

fn seconds(time: DateTime, offset: i32) -> Option<i64> {
    Some(Offset::from_seconds(offset).ok()?.to_timestamp(time).ok()?.as_second())
}

/// Sorts the words of a time, which come in many orders, into a date, a clock and a zone for jiff to read.
fn from_words(cell: &str) -> Option<Time> {
    let (mut date, mut clock, mut offset, mut zone) = (String::new(), String::new(), None, 0);
    // JavaScript names the zone in brackets after its offset.
    let cell = cell.split(" (").next()?.to_ascii_lowercase();
    let mut rest = &*cell;
    while let Some(first) = rest.chars().next() {
        let run = |belongs: fn(char) -> bool| &rest[..rest.find(|c| !belongs(c)).unwrap_or(rest.len())];
        let (letters, digits) = (run(|c| c.is_ascii_alphabetic()), run(|c| c.is_ascii_digit()));
        let mut word = &rest[..first.len_utf8().max(letters.len()).max(digits.len())];
        match word {
            "t" | "at" | "st" | "nd" | "rd" | "th" | "," | "·" => {}
            "am" | "pm" => clock += word,
            "+" | "-" if !clock.is_empty() && !date.is_empty() => {
                word = run(|c| c.is_ascii_digit() || "+-:".contains(c));
                let number: i32 = word.replace(':', "").parse().ok()?;
                let (hours, minutes) =
                    if word.len() <= 3 { (number, 0) } else { (number / 100, number % 100) };
                offset = Some(hours.checked_mul(60)?.checked_add(minutes)?);
            }
            _ if !digits.is_empty() && rest[digits.len()..].starts_with(':') => {
                word = run(|c| c.is_ascii_digit() || ":.".contains(c));
                clock += word.split('.').next()?;
            }
            _ if first.is_whitespace() || "-/.年月日".contains(first) => {}
            _ if word.len() >= 3 && DAYS.split(' ').any(|day| day.starts_with(word)) => {}
            _ if let Some((_, hours)) =
                ZONES.iter().find(|(names, _)| names.split(' ').any(|name| name == word)) =>
            {
                zone = hours * 60;
            }
            // An offset says what any name of a zone after it means.
            _ if offset.is_some() && !letters.is_empty() => {}
            "sept" => date += "sep ",
            _ => date = date + word + " ",
        }
        rest = &rest[word.len()..];
    }
    let clocks = ["%H:%M:%S", "%H:%M", "%I:%M:%S%p", "%I:%M%p", "%H:%M:%S%p", "%H:%M%p"];
    let clock = match &*clock {
        "" => civil::Time::midnight(),
        _ => clocks.iter().find_map(|format| civil::Time::strptime(format, &clock).ok())?,
    };
    // `%Y` would take 24 for the year 24, and `%y` turns over as in POSIX.
    let year = if date.split(' ').any(|word| word.len() == 4 && word < "a") { "%Y" } else { "%y" };
    let on = |format: &str| {
        let day = civil::Date::strptime(format.replace("%Y", year), date.trim_end()).ok()?;
        seconds(day.to_datetime(clock), offset.unwrap_or(zone).checked_mul(60)?)
    };
    if date.contains(char::is_alphabetic) {
        ["%b %d %Y", "%d %b %Y", "%B %d %Y", "%d %B %Y", "%Y %b %d", "%Y %B %d"]
            .into_iter()
            .find_map(on)
            .map(Time::At)
    } else if date.find(' ') == Some(4) {
        on("%Y %m %d").map(Time::At)
    } else if cell.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with('.') {
        // Dates with dots are day first wherever they are used.
        on("%d %m %Y").map(Time::At)
    } else {
        let (day_first, month_first) = (on("%d %m %Y"), on("%m %d %Y"));
        day_first.or(month_first).map(|_| Time::ByOrder { day_first, month_first })
    }
}
