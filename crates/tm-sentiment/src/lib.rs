#![doc = include_str!("../README.md")]

// How a post is read: its terms have a `cue` each, `phrases` joins some, `grammar` marks each one's use, and `score`
// adds the uses up to a `reading`.
mod constants;
mod cue;
mod grammar;
mod phrases;
mod reading;
mod score;
// Where the cues come from. The `table` starts from a lexicon, `settings` and `english`, and reads into a `hashtag`.
// It then `learn`s from the `votes` that terms get from the rest of their `posts`, and a `posterior` from `labels`.
// It can also `distil` the readings of an encoder, its `teacher`.
mod distil;
mod english;
mod hashtag;
mod labels;
mod learn;
mod posterior;
mod posts;
mod settings;
mod table;
mod teacher;
mod votes;

// The `evidence` has a `reader` with such a table for each language, which may `reach` only some of its posts.
mod error;
mod evidence;
mod reach;
mod reader;

pub use error::Error;
pub use evidence::{Contribution, Evidence};
pub use reading::{Reading, Sentiment};
pub use settings::Settings;
pub use teacher::Teacher;
