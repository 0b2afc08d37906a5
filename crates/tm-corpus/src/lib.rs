//! Microblog posts, from files to token ids.

mod lexicon;
mod post;
mod read;
pub mod sample;
mod term;

pub use lexicon::{Lexicon, LexiconError};
pub use post::Post;
pub use read::{Column, ReadError, ReadOptions, ReadSummary, Reader};
pub use term::{Term, TermKind};
