//! The data sets, and their tokens as the peers get them.

use std::fmt;

use anyhow::Result;
use clap::ValueEnum;
use tm_benches::data;
use tm_corpus::{Corpus, Post, PostView, ReadError, ReadOptions, Reader, TokenKind};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Source {
    Congress,
    General,
    Bots,
    Reviews,
}

impl Source {
    pub fn posts(self) -> Result<impl Iterator<Item = Result<Post, ReadError>>> {
        let file = match self {
            Self::Congress => "tweets/congress.csv.gz",
            Self::General => "tweets/general.tsv.gz",
            Self::Bots => "tweets/bots.tsv.gz",
            Self::Reviews => "sentiment/movie-reviews.csv.gz",
        };
        Ok(Reader::open(data(file)?, &ReadOptions { ignore_time: true, ..ReadOptions::default() })?)
    }

    /// Its first `posts` posts, with the default cleanup.
    pub fn corpus(self, posts: usize) -> Result<Corpus> {
        Ok(Corpus::builder().try_build(self.posts()?.take(posts))?)
    }

    pub fn describe(self, corpus: &Corpus) -> String {
        format!("{self}, {} posts, {} tokens", corpus.len(), corpus.token_count())
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| f.pad(value.get_name()))
    }
}

/// Each post that has any tokens, as ids in one vocabulary of words and then hashtags.
pub fn documents(corpus: &Corpus) -> Vec<Vec<u32>> {
    let ids = |post: PostView<'_>| -> Vec<u32> {
        let ids = post.tokens().filter_map(|token| match token.kind {
            TokenKind::Word => Some(token.id),
            TokenKind::Hashtag => Some(corpus.words().len() as u32 + token.id),
            TokenKind::Rare | TokenKind::Stop => None,
        });
        ids.collect()
    };
    corpus.posts().map(ids).filter(|ids| !ids.is_empty()).collect()
}
