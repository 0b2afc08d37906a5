#![doc = include_str!("../README.md")]

// How a post is read: `grammar` marks each term's use, `score` adds the uses up to a `reading`.
mod grammar;
mod reading;
mod score;
// Where the terms' weights come from: a lexicon, the `company` that they keep in a corpus, and `labels`.
mod company;
mod labels;
mod learn;
mod table;

mod error;
mod evidence;

pub use error::Error;
pub use evidence::{Contribution, Evidence};
pub use grammar::Settings;
pub use reading::{Reading, Sentiment};
