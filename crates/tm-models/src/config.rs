//! What a model's parameters come to, in the form that is saved with it.

use serde::{Deserialize, Serialize};
use tm_gibbs::{Learning, Schedule};

use crate::{Definition, Error, Sentiment, Site};

/// What has its own proportions of topics.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Document {
    /// Each post. In sentence-LDA and ASUM, each of its sentences then takes a topic.
    #[serde(alias = "Post")]
    Post,
    /// Each author. In sentence-LDA and ASUM, each post then counts as one sentence.
    #[serde(alias = "Author")]
    Author,
    /// Each hashtag. A post goes with its most frequent one, and is a document by itself if it has none.
    #[serde(alias = "Hashtag")]
    Hashtag,
    /// The whole corpus.
    #[serde(alias = "Corpus")]
    Corpus,
}

/// A Dirichlet prior: one number for all its outcomes, or one for each.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Prior(Vec<f64>);

/// A list, or in a layout that people write, also a bare number.
impl<'de> Deserialize<'de> for Prior {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "a prior is a number or a list of numbers")]
        enum Written {
            One(f64),
            Each(Vec<f64>),
        }
        if !deserializer.is_human_readable() {
            return Vec::deserialize(deserializer).map(Self);
        }
        Ok(match Written::deserialize(deserializer)? {
            Written::One(value) => value.into(),
            Written::Each(values) => values.into(),
        })
    }
}

impl From<f64> for Prior {
    fn from(value: f64) -> Self {
        Self(vec![value])
    }
}

impl From<Vec<f64>> for Prior {
    fn from(values: Vec<f64>) -> Self {
        Self(values)
    }
}

impl<const N: usize> From<[f64; N]> for Prior {
    fn from(values: [f64; N]) -> Self {
        Self(values.into())
    }
}

impl Prior {
    pub(crate) fn values(&self, name: &str, len: usize, of: &str) -> Result<Vec<f64>, Error> {
        match self.0[..] {
            [value] => Ok(vec![value; len]),
            _ if self.0.len() == len => Ok(self.0.clone()),
            _ => Err(Error::Parameter(format!("{name} has {} values for {len} {of}", self.0.len()))),
        }
    }

    pub(crate) fn is_symmetric(&self) -> bool {
        self.0.iter().all(|&value| value == self.0[0])
    }

    pub(crate) fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }
}

/// Which priors are learned during training, and when.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PriorLearning {
    /// What is learned of each.
    pub learning: Learning,
    /// The sweep after which they are first fitted.
    pub after: u64,
    /// The sweeps between fits.
    pub every: u64,
}

/// What a model's labels are tied to. A saved model names it by its place in this list: add to the end.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum SentimentPrior {
    /// Nothing: the model has no sentiment.
    None,
    /// The published way: a lexicon word's prior is multiplied by `own` under its label and `other` elsewhere.
    Lexicon { own: f64, other: f64 },
    /// Each label's weight is multiplied by its probability under the evidence, to the power `strength`.
    Evidence { strength: f32 },
    /// Topics are found and inferred without labels, and each post then takes the label of its evidence.
    AfterTopics,
}

/// What a model is. It cannot change once there are counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ModelConfig {
    #[serde(rename = "family", with = "crate::format1::definition")]
    pub definition: Definition,
    pub topics: usize,
    pub labels: usize,
    /// Whether it began from the published parameters, and so trains on repeats and lists its topics as the papers do.
    pub published: bool,
    pub document: Document,
    #[serde(alias = "guidance")]
    pub sentiment: SentimentPrior,
    /// The Beta prior on how often a word comes from the background, if there is one.
    pub background: Option<f64>,
}

impl ModelConfig {
    /// What takes one topic, given what the document is.
    pub fn site(&self) -> Site {
        match self.definition.site {
            Site::Sentence if self.document != Document::Post => Site::Post,
            site => site,
        }
    }

    pub fn has_sentiment(&self) -> bool {
        self.definition.sentiment.is_some()
    }

    /// The first label is negative and the last positive. Any others are neutral, as is a single one.
    pub fn sentiment_of(&self, label: usize) -> Sentiment {
        match (label == 0, label + 1 == self.labels) {
            (true, false) => Sentiment::Negative,
            (false, true) => Sentiment::Positive,
            _ => Sentiment::Neutral,
        }
    }

    /// The first label with this sentiment.
    pub fn label_of(&self, sentiment: Sentiment) -> Option<usize> {
        (0..self.labels).find(|&label| self.sentiment_of(label) == sentiment)
    }

    /// The sum for each sentiment of `values`, which are by label.
    pub fn by_sentiment(&self, values: impl IntoIterator<Item = f64>) -> [f64; 3] {
        let mut sums = [0.0; 3];
        values
            .into_iter()
            .enumerate()
            .for_each(|(label, value)| sums[self.sentiment_of(label) as usize] += value);
        sums
    }
}

/// How a model is trained.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TrainingConfig {
    pub seed: u64,
    /// Without it, training stops when it has converged.
    pub sweeps: Option<u64>,
    /// How many of the last states the estimates average over.
    pub samples: u64,
    /// Whether a long enough run starts with too many topics, and merges them.
    pub explores: bool,
    pub schedule: Schedule,
    pub priors: Option<PriorLearning>,
    /// With fewer tokens than this, no prior is learned.
    pub least_tokens_to_learn: u64,
    /// HDP's gamma: how readily it uses more topics.
    pub concentration: f64,
}

/// The priors that training starts from. Where alpha or gamma is missing, JST's rule gives it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Priors {
    pub alpha: Option<Prior>,
    pub beta: Prior,
    /// Without it, hashtags have the words' mean prior.
    pub epsilon: Option<Prior>,
    pub kinds: Prior,
    pub labels: Option<Prior>,
    pub seed_words: Vec<(usize, String)>,
}
