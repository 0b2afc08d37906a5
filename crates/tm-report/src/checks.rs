//! Sentiments that people have checked in a random sample of the posts.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use tm_corpus::Post;
use tm_eval::{EvaluationError, Labels};
use tm_models::Sentiment;

use crate::Error;
use crate::survey::Record;

/// Marks a post that is yet to be checked, in a column of [checked](crate::ReportBuilder::checked) sentiments.
pub const TO_CHECK: &str = "?";

/// A stratum's shares start from those of all checked posts, held as firmly as so many posts.
const STRATUM_PRIOR: f64 = 2.0;

/// Fewer labels than this would take the place of the model's reading, and say less than it does.
pub(crate) const FEWEST_CHECKS: usize = 20;

/// Draws `wanted` of so many `posts` at random, or all if they are fewer, and says of each whether it was drawn.
///
/// ```
/// let drawn = tm_report::draw_posts(1_000, 200, 0);
/// assert_eq!(drawn.iter().filter(|&&is_drawn| is_drawn).count(), 200);
/// ```
pub fn draw_posts(posts: usize, wanted: usize, seed: u64) -> Vec<bool> {
    let (mut drawn, mut rng) = (vec![false; posts], Xoshiro256PlusPlus::seed_from_u64(seed));
    rand::seq::index::sample(&mut rng, posts, wanted.min(posts)).into_iter().for_each(|at| drawn[at] = true);
    drawn
}

/// Where the checked sentiments are, and how they are written.
#[derive(Clone, Debug)]
pub(crate) struct CheckedColumn {
    pub extra: usize,
    /// Empty for the usual names.
    pub names: Vec<(String, Sentiment)>,
}

impl CheckedColumn {
    pub fn cell<'p>(&self, post: &'p Post) -> &'p str {
        post.extra.get(self.extra).map_or("", |cell| cell.trim())
    }

    pub fn read(&self, post: &Post) -> Result<Option<Sentiment>, Error> {
        let cell = self.cell(post);
        if cell.is_empty() || cell == TO_CHECK {
            return Ok(None);
        }
        let names = self.names.iter().map(|(name, sentiment)| (name, *sentiment));
        let labels = Labels::new([cell]);
        let labels = if self.names.is_empty() { Ok(labels) } else { labels.sentiments(names) };
        match labels.and_then(|labels| labels.known_sentiments()) {
            Ok(known) => Ok(known[0]),
            Err(EvaluationError::NoLabels) => Ok(None),
            Err(cause) => Err(Error::BadCheck { post: post.id.clone(), cause }),
        }
    }
}

/// Refuses checked posts that are too few, or cannot be a random sample of the posts.
pub(crate) fn check_sample(records: &[Record]) -> Result<(), Error> {
    let mut by_topic = BTreeMap::<_, [f64; 2]>::new();
    for record in records {
        let [posts, checked] = by_topic.entry(record.topic()).or_default();
        (*posts, *checked) = (*posts + 1.0, *checked + f64::from(record.checked.is_some()));
    }
    let checked: f64 = by_topic.values().map(|[_, checked]| checked).sum();
    if checked < FEWEST_CHECKS.min(records.len() / 2) as f64 {
        return Err(Error::TooFewChecks(checked as usize));
    }
    // The G-test, eight standard deviations out, so that no fair sample is ever refused.
    let rate = checked / records.len() as f64;
    let term = |&[posts, checked]: &[f64; 2]| 2.0 * checked * libm::log(checked.max(1.0) / (rate * posts));
    let (g, freedom) = (by_topic.values().map(term).sum::<f64>(), by_topic.len() as f64);
    if g > 20.0 + freedom + 8.0 * (2.0 * freedom).sqrt() { Err(Error::UnevenChecks) } else { Ok(()) }
}

/// What people said of the posts that the model reads in each way: post-stratification.
#[derive(Clone, Debug)]
pub(crate) struct Calibration {
    counts: [[f64; 3]; 7],
    overall: [f64; 3],
}

impl Calibration {
    /// There is none if no post was checked.
    pub fn fit(records: &[Record]) -> Option<Self> {
        let (mut counts, mut overall) = ([[0.0; 3]; 7], [1.0; 3]);
        for (record, truth) in records.iter().filter_map(|record| Some((record, record.checked? as usize))) {
            counts[stratum(record)][truth] += 1.0;
            overall[truth] += 1.0;
        }
        (overall != [1.0; 3]).then(|| Self { counts, overall: normalised(overall) })
    }

    /// The probability of each sentiment, by the labels of other posts than this: its own would flatter the model.
    pub fn predict(&self, record: &Record) -> [f64; 3] {
        let (counts, own) = (self.counts[stratum(record)], one_hot(record.checked));
        normalised([0, 1, 2].map(|at| counts[at] - own[at] + STRATUM_PRIOR * self.overall[at]))
    }
}

/// The model's sentiment and whether it is confident of it, or that it has none.
fn stratum(record: &Record) -> usize {
    record.sentiment.map_or(6, |sentiment| 2 * sentiment as usize + usize::from(record.is_confident))
}

pub(crate) fn one_hot(sentiment: Option<Sentiment>) -> [f64; 3] {
    Sentiment::ALL.map(|one| f64::from(sentiment == Some(one)))
}

pub(crate) fn normalised(weights: [f64; 3]) -> [f64; 3] {
    weights.map(|weight| weight / weights.iter().sum::<f64>())
}
