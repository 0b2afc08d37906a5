#![doc = include_str!("../README.md")]

mod cleanup;
mod corpus;
mod ends;
mod language;
#[cfg(feature = "lexicon")]
mod lexicon;
pub mod pipeline;
mod post;
#[cfg(feature = "read")]
mod read;
pub mod sample;
mod strings;
mod term;
mod tokenizer;
mod vocabulary;

pub use cleanup::{Cleaner, Cleanup, Normalization, SavedCleaner, Scratch, Step, StepError, Terms};
pub use corpus::{
    Corpus, CorpusBuilder, CorpusError, Filter, Phrases, PostView, Posts, Repeats, Token, TokenKind, Tokens,
};
pub use language::{Language, Languages};
#[cfg(feature = "lexicon")]
pub use lexicon::{Coverage, Lexicon, LexiconError};
pub use post::Post;
#[cfg(feature = "read")]
pub use read::{
    Column, DateOrder, Files, ReadError, ReadOptions, ReadSummary, Reader, Row, Skipped, is_missing,
};
pub use term::{Term, TermKind, is_hashtag};
pub use tokenizer::{RawKind, RawToken, RawTokens, decode_entities, tokenize};
pub use vocabulary::Vocabulary;
