#![doc = include_str!("../README.md")]

mod config;
mod definition;
mod dictionary;
mod disk;
mod error;
mod family;
pub mod file;
mod format1;
mod model;
mod params;
mod train;
mod vectors;
mod weighting;

pub use config::{Document, Prior, PriorLearning};
pub use definition::{Definition, SentimentOrder, Site};
pub use error::Error;
pub use family::{Asum, Dmm, Family, Hdp, Jst, Lda, Mstm, Mtm, SentenceLda, TwitterLda};
pub use model::{
    Entry, Inference, Inferencer, Likelihood, Listing, Model, Placement, Polarity, PostSentiment, Ranking,
    RepeatTally, TooFewPosts, Topic, TopicChange, TopicModel, TopicSentiment, Wording,
};
pub use params::Params;
pub use tm_gibbs::{Learn, Learning, Schedule, SimdLevel};
pub use tm_sentiment::Sentiment;
pub use train::{Checkpoint, Phase, Progress, Trainer};
pub use vectors::{TextSample, Vectors};
pub use weighting::{TopicAssignment, Weighting};
