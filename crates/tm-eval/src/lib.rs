#![doc = include_str!("../README.md")]

mod abnormal;
mod agreement;
mod bootstrap;
mod classification;
mod clustering;
mod coherence;
mod contingency;
mod correlation;
mod distinctness;
mod error;
#[cfg(feature = "models")]
mod models;
mod perplexity;
mod quantile;
mod top_words;
mod windows;

pub use abnormal::{AbnormalTopics, abnormal_topics};
pub use agreement::{Agreement, TopicMatch, agreement};
pub use bootstrap::{Bootstrap, Interval};
pub use classification::{Confusion, ScoreIntervals};
pub use clustering::{Clustering, clustering};
pub use coherence::{Coherence, TopicCoherence, coherence};
pub use correlation::{Correlation, pearson, spearman};
pub use distinctness::{diversity, exclusivity};
pub use error::Error;
#[cfg(feature = "models")]
pub use models::{
    Candidate, Comparison, Evaluation, EvaluationError, Evaluator, LabelScores, Labels, Run, Spread,
    TopicAuthor, TopicQuality, corpus_coherence, corpus_window_coherence, topic_authors,
};
pub use perplexity::{Estimator, Perplexity};
pub use windows::{TopicWindowCoherence, WindowCoherence, Windows, window_coherence};
