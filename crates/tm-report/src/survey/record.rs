//! What is kept of every post. Intervals need each author's posts in each period, group and topic, and those counts
//! would be about as many as the posts.

use tm_models::Sentiment;

use crate::period::TIMES;

/// The author of a post that counts as its own cluster.
pub(super) const ALONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Record {
    pub(super) time: i64,
    pub(super) author: u32,
    pub(super) topic: Option<u16>,
    pub group: Option<u16>,
    pub sentiment: Option<Sentiment>,
    /// Whether the model gives its sentiment odds of two to one.
    pub is_confident: bool,
    /// The sentiment that a person gave it.
    pub checked: Option<Sentiment>,
}

impl Record {
    pub fn time(&self) -> Option<i64> {
        TIMES.contains(&self.time).then_some(self.time)
    }

    pub fn topic(&self) -> Option<usize> {
        self.topic.map(usize::from)
    }

    pub fn author(&self) -> Option<usize> {
        (self.author != ALONE).then_some(self.author as usize)
    }
}

/// Each author's part of `posts`, which are in the order of their authors.
pub(crate) fn by_author<'a, 'r>(posts: &'a [&'r Record]) -> impl Iterator<Item = &'a [&'r Record]> {
    posts.chunk_by(|a, b| a.author == b.author && a.author != ALONE)
}
