#![doc = include_str!("../README.md")]

mod dictionary;
mod disk;
mod error;
mod family;
pub mod file;
mod model;
mod params;
mod settings;
mod train;

pub use error::Error;
pub use family::{Asum, Dmm, Family, Hdp, Jst, Lda, Mstm, Mtm, SentenceLda, TwitterLda};
pub use model::{
    Entry, Inference, Inferencer, Likelihood, Listing, Model, Placement, Polarity, PostSentiment, Ranking,
    Topic, TopicChange, TopicModel, TopicSentiment, Wording,
};
pub use params::Params;
pub use settings::{Document, Prior, PriorLearning};
pub use tm_gibbs::{Learn, Learning, Schedule, SimdLevel};
pub use tm_sentiment::Sentiment;
pub use train::{Checkpoint, Progress, Trainer};
