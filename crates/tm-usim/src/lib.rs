#![doc = include_str!("../README.md")]

mod background;
mod context;
mod error;
mod gold;
mod inflection;
mod methods;
mod model;
mod params;
mod senses;
mod similarity;
mod tagger;
mod target;
mod target_index;
mod token_table;
mod word_vectors;
mod wtmf;

pub use background::{Background, Expansion, PostFilter, Selection};
pub use error::Error;
pub use gold::{Evaluation, Pair, Pairs, Rating, Row, Score, Sweep};
pub use model::Usim;
pub use params::{Method, UsimParams};
pub use senses::{Change, Sense, SenseFinder, Senses, Shift, Slice, Slices, Use, WordChange};
pub use similarity::{Similarity, Usage, UsageModel};
pub use tagger::{PartOfSpeech, RuleTagger, Tagger};
pub use target::Target;
/// The type of [`Score::spearman`].
pub use tm_eval::Correlation;
pub use wtmf::{Wtmf, WtmfParams, WtmfTrainer};
