//! Shares and their intervals as the page's scripts read them. A page may have 100,000, so they are short arrays.

use crate::{Estimate, Mood, TopicEstimate};

/// A figure, and the ends of its interval.
pub(super) type Figure = [f64; 3];

pub(super) fn figure(Estimate { value, low, high }: Estimate) -> Figure {
    [value, low, high].map(rounded)
}

/// The negative, neutral and positive shares, and net sentiment.
pub(super) fn mood(mood: Mood) -> [Figure; 4] {
    [mood.negative, mood.neutral, mood.positive, mood.net_sentiment].map(figure)
}

/// A topic's part of a period or a group: its posts and the ends of its share's interval. If it has a mood, its negative
/// and positive shares follow, and the ends of net sentiment's interval. A part without posts is empty.
pub(super) fn part(TopicEstimate { tally, share, mood, .. }: TopicEstimate) -> Vec<serde_json::Number> {
    let mood =
        mood.map(|it| [it.negative.value, it.positive.value, it.net_sentiment.low, it.net_sentiment.high]);
    let ends = [share.low, share.high].map(|end| to_digits(end, 3));
    let figures = ends.into_iter().chain(mood.into_iter().flatten().map(|it| (1e3 * it).round() / 1e3));
    let numbers = std::iter::once(tally.posts.into()).chain(figures.filter_map(serde_json::Number::from_f64));
    numbers.take(if tally.posts > 0 { usize::MAX } else { 0 }).collect()
}

pub(super) fn rounded(value: f64) -> f64 {
    to_digits(value, 4)
}

fn to_digits(value: f64, significant: usize) -> f64 {
    format!("{value:.*e}", significant - 1).parse().unwrap_or(value)
}
