//! What `eval` and `compare` share: the flags that say how models are scored, and the scores as JSON.

use std::collections::BTreeMap;

use anyhow::Result;
use clap::{Args, value_parser};
use serde::Serialize;
use tm_corpus::{Column, Corpus, ReadOptions};
use tm_eval::{Bootstrap, Confusion, Evaluation, Evaluator, Interval, LabelScores, Labels};
use tm_models::Sentiment;

use crate::input::InputArgs;
use crate::labels::LabelValues;

/// How models are scored.
#[derive(Args)]
#[command(next_help_heading = "Scoring")]
pub struct ScoringArgs {
    /// A column with labels to score against, never to learn from. Negative, neutral and positive are scored
    /// against a model's sentiment, and any other labels against its topics
    #[arg(long, value_name = "COLUMN")]
    label_column: Option<Column>,
    #[command(flatten)]
    values: LabelValues,
    /// The words of each topic that coherence and diversity take
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u16).range(2..=1000))]
    top_words: u16,
    /// The particles that estimate perplexity where it is not exact
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = value_parser!(u16).range(1..=4096))]
    particles: u16,
}

impl ScoringArgs {
    /// How to read `input` so that each post has its label as its first extra column.
    pub fn read_options(&self, input: &InputArgs) -> ReadOptions {
        ReadOptions { extra: self.label_column.iter().cloned().collect(), ..input.read.options() }
    }

    /// The evaluator of `posts`, which were read with [`read_options`](Self::read_options).
    pub fn evaluator<'a>(&self, posts: &'a Corpus) -> Result<Evaluator<'a>> {
        let evaluator =
            Evaluator::new(posts).top_words(self.top_words.into()).particles(self.particles.into());
        if self.label_column.is_none() {
            return Ok(evaluator);
        }
        let labels = Labels::from_column(posts, 0);
        let values = self.values.pairs()?;
        Ok(evaluator.labels(if values.is_empty() { labels } else { labels.sentiments(values) }))
    }
}

/// An [`Evaluation`] as one flat object.
#[derive(Serialize)]
pub struct Scores {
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
    labels: Option<Match>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Match {
    Sentiments {
        labelled_posts: usize,
        #[serde(flatten)]
        accuracy: Accuracy,
        polar: Option<Accuracy>,
    },
    Classes {
        labelled_posts: usize,
        nmi: f64,
        adjusted_rand: f64,
        purity: f64,
    },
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

impl From<&Evaluation> for Scores {
    fn from(evaluation: &Evaluation) -> Self {
        let quality = evaluation.quality.as_ref();
        Self {
            perplexity: evaluation.perplexity,
            estimator: evaluation.estimator.to_string(),
            tokens: evaluation.tokens,
            unknown_tokens: evaluation.unknown_tokens,
            posts: evaluation.posts,
            known_author_posts: evaluation.known_author_posts,
            coherence: quality.map(|quality| quality.coherence.npmi),
            umass: quality.map(|quality| quality.coherence.umass),
            diversity: quality.map(|quality| quality.diversity),
            scored_topics: quality.map_or(0, |quality| quality.topics.len()),
            missing_top_words: quality.map_or(0, |quality| quality.missing_words()),
            labels: evaluation.labels.as_ref().map(Match::from),
        }
    }
}

impl From<&LabelScores> for Match {
    fn from(scores: &LabelScores) -> Self {
        match scores {
            LabelScores::Sentiments { posts, confusion, polar, .. } => Self::Sentiments {
                labelled_posts: *posts,
                accuracy: confusion.into(),
                polar: polar.as_ref().map(Accuracy::from),
            },
            LabelScores::Classes { posts, clustering, .. } => Self::Classes {
                labelled_posts: *posts,
                nmi: clustering.nmi,
                adjusted_rand: clustering.adjusted_rand,
                purity: clustering.purity,
            },
        }
    }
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
