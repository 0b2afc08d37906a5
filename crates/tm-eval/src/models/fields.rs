//! How scores serialise: flat, under the names that `docs/evaluation.md` lists.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use tm_models::Sentiment;

use super::{Candidate, Comparison, Evaluation, LabelScores, Run};
use crate::{Bootstrap, Clustering, Confusion, Interval};

impl Serialize for Evaluation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let quality = self.quality.as_ref();
        let (mut sentiments, mut classes) = (None, None);
        match &self.labels {
            Some(LabelScores::Sentiments { posts, others, confusion, polar }) => {
                let (accuracy, polar) = (confusion.into(), polar.as_ref().map(Accuracy::from));
                sentiments =
                    Some(Sentiments { labelled_posts: *posts, other_labels: *others, accuracy, polar });
            }
            &Some(LabelScores::Classes { posts, clustering }) => {
                classes = Some(Classes { labelled_posts: posts, clustering });
            }
            None => {}
        }
        let scores = Scores {
            perplexity: self.perplexity,
            estimator: self.estimator.to_string(),
            tokens: self.tokens,
            unknown_tokens: self.unknown_tokens,
            posts: self.posts,
            known_author_posts: self.known_author_posts,
            coherence: self.coherence(),
            umass: quality.map(|quality| quality.coherence.umass),
            diversity: self.diversity(),
            scored_topics: quality.map_or(0, |quality| quality.topics.len()),
            missing_top_words: quality.map_or(0, |quality| quality.missing_words()),
            sentiments,
            classes,
        };
        scores.serialize(serializer)
    }
}

#[derive(Serialize)]
struct Scores {
    perplexity: f64,
    estimator: String,
    tokens: usize,
    unknown_tokens: usize,
    posts: usize,
    known_author_posts: Option<usize>,
    coherence: Option<f64>,
    umass: Option<f64>,
    diversity: Option<f64>,
    scored_topics: usize,
    missing_top_words: usize,
    #[serde(flatten)]
    sentiments: Option<Sentiments>,
    #[serde(flatten)]
    classes: Option<Classes>,
}

#[derive(Serialize)]
struct Sentiments {
    labelled_posts: usize,
    other_labels: usize,
    #[serde(flatten)]
    accuracy: Accuracy,
    polar: Option<Accuracy>,
}

#[derive(Serialize)]
struct Classes {
    labelled_posts: usize,
    #[serde(flatten)]
    clustering: Clustering,
}

#[derive(Serialize)]
struct Accuracy {
    accuracy: f64,
    balanced_accuracy: f64,
    macro_f1: f64,
    /// At 95%, unless there is only one post.
    intervals: Option<BTreeMap<&'static str, [f64; 2]>>,
    /// By true and then by predicted label.
    confusion: BTreeMap<Sentiment, BTreeMap<Sentiment, u64>>,
}

impl From<&Confusion<Sentiment>> for Accuracy {
    fn from(confusion: &Confusion<Sentiment>) -> Self {
        let ends = |Interval { low, high }| [low, high];
        let intervals = confusion.intervals(&Bootstrap::default()).ok().map(|of| {
            BTreeMap::from([
                ("accuracy", ends(of.accuracy)),
                ("balanced_accuracy", ends(of.balanced_accuracy)),
                ("macro_f1", ends(of.macro_f1)),
            ])
        });
        let labels = confusion.labels();
        let row = |truth| labels.iter().map(|guess| (*guess, confusion.count(truth, guess))).collect();
        Self {
            accuracy: confusion.accuracy(),
            balanced_accuracy: confusion.balanced_accuracy(),
            macro_f1: confusion.macro_f1(),
            intervals,
            confusion: labels.iter().map(|truth| (*truth, row(truth))).collect(),
        }
    }
}

impl Serialize for Candidate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Row<'a> {
            model: &'a str,
            topics: usize,
            perplexity: f64,
            perplexity_deviation: Option<f64>,
            agreement: Option<f64>,
            runs: &'a [Run],
        }
        let row = Row {
            model: &self.name,
            topics: self.topics,
            perplexity: self.perplexity.mean,
            perplexity_deviation: self.perplexity.deviation,
            agreement: self.agreement,
            runs: &self.runs,
        };
        row.serialize(serializer)
    }
}

impl Serialize for Comparison<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Results<'a> {
            training_posts: usize,
            results: &'a [Candidate],
            /// The number of topics for each model.
            recommended: BTreeMap<&'a str, usize>,
        }
        let best = self.candidates().iter().filter_map(|candidate| self.recommended(&candidate.name));
        let recommended = best.map(|best| (best.name.as_str(), best.topics)).collect();
        Results { training_posts: self.train.len(), results: self.candidates(), recommended }
            .serialize(serializer)
    }
}
