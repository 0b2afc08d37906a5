//! How much of some posts is negative, neutral and positive?

use serde::{Serialize, Serializer};

use crate::checks::{Calibration, normalised, one_hot};
use crate::estimate::{ALPHA, Sizes, Sums, correlation};
use crate::survey::{Record, by_author};
use crate::{Error, Estimate, Report};

/// As in the "plus four" interval, any set of posts counts as having four more that were checked, and were as
/// predicted. So a set with few checked posts or none has the prediction's shares, and a wide interval.
const PSEUDO_CHECKS: f64 = 4.0;

/// What is averaged over posts: the three sentiments, and net sentiment.
const SCORES: [[f64; 3]; 4] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [-1.0, 0.0, 1.0]];

/// The sentiment of some posts. Each share serialises as `{share, low, high}`.
///
/// Unless the report has [checked](crate::ReportBuilder::checked) posts, it is the model's reading, and its intervals
/// do not allow for the model's mistakes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Mood {
    /// The share that is negative.
    #[serde(serialize_with = "as_share")]
    pub negative: Estimate,
    /// The share that is neutral.
    #[serde(serialize_with = "as_share")]
    pub neutral: Estimate,
    /// The share that is positive.
    #[serde(serialize_with = "as_share")]
    pub positive: Estimate,
    /// The positive share less the negative one.
    pub net_sentiment: Estimate,
    /// The posts that these are shares of. One whose sentiment the model cannot read is among them only if the report
    /// has checked posts.
    pub posts: u64,
    /// How many of them people have checked.
    pub checked: u64,
}

fn as_share<S: Serializer>(share: &Estimate, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map([("share", share.value), ("low", share.low), ("high", share.high)])
}

impl Report<'_> {
    /// The sentiment of all the posts, those without a topic among them.
    ///
    /// # Errors
    ///
    /// Under a fifth of the posts have a sentiment, and none is checked.
    ///
    /// ```
    /// # use tm_corpus::{Corpus, Post, sample};
    /// # let model = tm_models::Mstm::params(9).fit(&Corpus::from_texts(sample::generate(1_000, 1))?)?;
    /// // People have checked every tenth post, and found sarcasm.
    /// let label = |at| if at % 10 == 0 { "negative" } else { "" };
    /// let posts = (0..1_000).map(|at| Post { extra: vec![label(at).into()], ..Post::from("I love this flight") });
    /// let mood = tm_report::Report::builder(&model).checked(0).read(posts)?.mood()?;
    /// assert!(mood.checked == 100 && mood.negative.low > 0.9);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn mood(&self) -> Result<Mood, Error> {
        self.mood_of(&Vec::from_iter(&self.survey.records)).ok_or(Error::NoSentiment)
    }

    /// The sentiment of `posts`, which are in the order of their authors.
    pub(crate) fn mood_of(&self, posts: &[&Record]) -> Option<Mood> {
        match &self.survey.calibration {
            Some(calibration) => corrected(posts, calibration),
            None => {
                let read: Vec<_> = posts.iter().copied().filter(|post| post.sentiment.is_some()).collect();
                // As for a model's topics: the few that are read by their emoji do not stand for the rest.
                let are_enough = 5 * read.len() >= posts.len();
                mean(&read, |post| one_hot(post.sentiment), [0.0; 4], read.len() as f64)
                    .filter(|_| are_enough)
            }
        }
    }
}

/// The difference estimator: the mean prediction, plus the mean error of the predictions for checked posts.
fn corrected(posts: &[&Record], calibration: &Calibration) -> Option<Mood> {
    let (all, checked) = (posts.len() as f64, checked(posts) as f64);
    // A checked post's error stands for its own, and for its part of the others'.
    let others = (all - checked) / (checked + PSEUDO_CHECKS);
    let value = |post: &Record| {
        let (predicted, truth) = (calibration.predict(post), one_hot(post.checked));
        let weight = if post.checked.is_some() { 1.0 + others } else { 0.0 };
        [0, 1, 2].map(|at| predicted[at] + weight * (truth[at] - predicted[at]))
    };
    // The pseudo-checks could have been as far from the predictions as those allow.
    let mut doubts = [0.0; 4];
    for predicted in posts.iter().map(|post| calibration.predict(post)) {
        for (doubt, score) in doubts.iter_mut().zip(SCORES) {
            let variance = dot(score.map(f64::abs), predicted) - dot(score, predicted).powi(2);
            *doubt += PSEUDO_CHECKS * (others / all).powi(2) * variance / all;
        }
    }
    mean(posts, value, doubts, checked + PSEUDO_CHECKS)
}

/// The mean `value` of `posts`. It rests on so many `labels`, and each score has its `doubts` as further variance.
fn mean(
    posts: &[&Record],
    value: impl Fn(&Record) -> [f64; 3],
    doubts: [f64; 4],
    labels: f64,
) -> Option<Mood> {
    posts.first()?;
    let (mut sizes, mut sums) = (Sizes::default(), [Sums::default(); 4]);
    for author in by_author(posts) {
        let add = |sum: [f64; 3], value: [f64; 3]| [0, 1, 2].map(|at| sum[at] + value[at]);
        let (total, size) = (author.iter().map(|post| value(post)).fold([0.0; 3], add), author.len() as f64);
        sizes.add(size, 1.0);
        sums.iter_mut().zip(SCORES).for_each(|(sums, score)| sums.add(dot(score, total), size, 1.0));
    }
    let sample = sizes.sample(ALPHA);
    // A correction may overshoot.
    let shares = normalised([0, 1, 2].map(|at| sums[at].y.max(0.0)));
    let variances = [0, 1, 2, 3].map(|at| sample.variance(sums[at]) + doubts[at]);
    let [negative, neutral, positive] = [0, 1, 2].map(|at| sample.around(shares[at], variances[at], labels));
    let [of_negative, _, of_positive, of_net] = variances;
    // A share that does not vary tells nothing of the correlation, and -1 gives the widest interval.
    let correlation = if of_negative.min(of_positive) > 0.0 {
        correlation((of_negative + of_positive - of_net) / 2.0, [of_negative, of_positive])
    } else {
        -1.0
    };
    let net_sentiment = positive.minus(negative, correlation);
    Some(Mood {
        negative,
        neutral,
        positive,
        net_sentiment,
        posts: posts.len() as u64,
        checked: checked(posts),
    })
}

fn checked(posts: &[&Record]) -> u64 {
    posts.iter().filter(|post| post.checked.is_some()).count() as u64
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
