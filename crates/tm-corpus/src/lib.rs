//! Microblog posts, from files to token ids.

mod post;
mod read;
mod term;

pub use post::Post;
pub use read::{Column, ReadError, ReadOptions, ReadSummary, Reader};
pub use term::{Term, TermKind};
