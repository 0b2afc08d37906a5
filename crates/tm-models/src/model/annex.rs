//! What a model knows besides its counts.

use serde::{Deserialize, Serialize};
use tm_corpus::{Filter, Lexicon};
use tm_sentiment::Evidence;

use super::Readability;
use super::consensus::Consensus;
use super::edits::Edits;
use super::repeats::RepeatCounts;
use crate::train::Unlearned;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Annex {
    pub sentiment_source: SentimentSource,
    /// The settings of its corpus, which hold for updates too.
    pub filter: Filter,
    pub unlearned: Unlearned,
    pub repeats: RepeatCounts,
    pub readability: Readability,
    pub edits: Edits,
    /// What the run's weighting was last fitted to.
    pub weighting: Vec<f64>,
    /// Unless its topics are those of a single chain.
    pub consensus: Option<Consensus>,
}

/// What a model knows of the sentiment of words.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) enum SentimentSource {
    #[default]
    None,
    Lexicon {
        lexicon: Lexicon,
        matched: bool,
    },
    Evidence(Box<Evidence>),
}
