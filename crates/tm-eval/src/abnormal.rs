//! Topics with so many hashtags that they are likely to be spam.

use serde::{Deserialize, Serialize};

use crate::error::{Error, at_least, check_non_negative, same_length};
use crate::quantile::quantile;

/// A smaller topic's ratio is mostly noise or prior: an empty topic's is 1.
const MIN_TOKENS: u64 = 100;
/// The usual cut for outliers, 3.5 standard deviations, in median absolute deviations of a normal variable.
const DEVIATIONS: f64 = 3.5 * 1.4826;
/// Where the topics are nearly alike, many deviations can still be a trifle.
const TIMES_MEDIAN: f64 = 2.0;
/// Where hashtags are rare, many times the median can still be ordinary use.
const MIN_RATIO: f64 = 0.1;

/// The topics that stand out by their ratio of hashtags to words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AbnormalTopics {
    /// The topics above the threshold, highest ratio first.
    pub topics: Vec<usize>,
    /// The ratio of a typical topic.
    pub median: f64,
    /// The ratio above which a topic is abnormal.
    pub threshold: f64,
}

/// Finds the topics with abnormally many hashtags, given each topic's hashtags per word and its number of tokens.
///
/// A ratio is abnormal when it is more than 3.5 robust standard deviations above the median, more than twice the
/// median, and more than 0.1. Topics of fewer than 100 tokens take no part.
///
/// # Errors
///
/// The lists differ in length, a ratio is negative or not finite, or fewer than three topics take part.
///
/// ```
/// let ratios = [0.24, 0.78, 0.25, 0.31, 0.22, 1.0];
/// let tokens = [9_000, 4_000, 7_500, 8_000, 6_000, 0];
/// assert_eq!(tm_eval::abnormal_topics(&ratios, &tokens)?.topics, [1]);
/// # Ok::<(), tm_eval::Error>(())
/// ```
pub fn abnormal_topics(hashtag_ratios: &[f64], tokens: &[u64]) -> Result<AbnormalTopics, Error> {
    same_length(hashtag_ratios.len(), tokens.len())?;
    check_non_negative("the list of hashtag ratios", hashtag_ratios)?;
    let mut topics: Vec<usize> = (0..tokens.len()).filter(|&topic| tokens[topic] >= MIN_TOKENS).collect();
    at_least(3, "topics of 100 tokens or more", topics.len())?;

    let mut ratios: Vec<f64> = topics.iter().map(|&topic| hashtag_ratios[topic]).collect();
    let median = quantile(&mut ratios, 0.5);
    let mut deviations: Vec<f64> = ratios.iter().map(|ratio| (ratio - median).abs()).collect();
    let outlying = median + DEVIATIONS * quantile(&mut deviations, 0.5);
    let threshold = outlying.max(TIMES_MEDIAN * median).clamp(MIN_RATIO, f64::MAX);

    topics.retain(|&topic| hashtag_ratios[topic] > threshold);
    topics.sort_by(|&a, &b| hashtag_ratios[b].total_cmp(&hashtag_ratios[a]));
    Ok(AbnormalTopics { topics, median, threshold })
}
