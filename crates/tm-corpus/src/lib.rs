//! Microblog posts, from files to token ids.

mod post;
mod term;

pub use post::Post;
pub use term::{Term, TermKind};
