//! What a corpus knows of each post besides its tokens.

use crate::strings::Strings;
use crate::{Post, Vocabulary};

/// Stands for a missing time.
const NO_TIME: i64 = i64::MIN;

/// One column a field. A column ends at the last post that has a value, so an unused one takes no memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Details {
    pub(super) ids: Strings,
    pub(super) authors: Labels,
    times: Vec<i64>,
    pub(super) extras: Vec<Labels>,
    /// Whether the language filter turned each post away.
    pub(super) foreign: Vec<bool>,
    /// The first post with the same tokens as each post. Empty without de-duplication.
    pub(super) originals: Vec<u32>,
}

/// A column whose values recur, and so are kept once.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Labels {
    pub(super) names: Vocabulary,
    /// The id in `names` of each post's value.
    pub(super) ids: Vec<u32>,
}

impl Labels {
    /// The value of a post, which is empty if it had none.
    pub(super) fn get(&self, post: usize) -> &str {
        self.ids.get(post).map_or("", |&id| self.names.name(id))
    }

    /// Sets the value of a post that is at or past the end.
    fn push_at(&mut self, post: usize, value: &str) {
        if self.ids.len() < post {
            self.ids.resize(post, self.names.intern(""));
        }
        self.ids.push(self.names.intern(value));
    }

    /// The values of some `posts`, numbered afresh.
    fn select(&self, posts: &[usize]) -> Self {
        let mut names = Vocabulary::new();
        let mut known = vec![None; self.names.len()];
        let new_id = |&post: &usize| match self.ids.get(post) {
            Some(&old) => *known[old as usize].get_or_insert_with(|| names.intern(self.names.name(old))),
            None => names.intern(""),
        };
        Self { ids: posts.iter().map(new_id).collect(), names }
    }
}

impl Details {
    pub(super) fn len(&self) -> usize {
        self.authors.ids.len()
    }

    /// Adds the next post.
    pub(super) fn push(&mut self, post: &Post) {
        let index = self.len();
        self.push_id_and_time(index, &post.id, post.time);
        self.authors.push_at(index, post.author.as_deref().unwrap_or_default());
        self.extras.resize_with(self.extras.len().max(post.extra.len()), Labels::default);
        self.extras.iter_mut().zip(&post.extra).for_each(|(column, value)| column.push_at(index, value));
    }

    fn push_id_and_time(&mut self, post: usize, id: &str, time: Option<i64>) {
        self.ids.push_at(post, id);
        if let Some(time) = time {
            self.times.resize(post, NO_TIME);
            self.times.push(time);
        }
    }

    /// The details of some `posts`, but for their originals.
    pub(super) fn select(&self, posts: &[usize]) -> Self {
        let mut chosen = Self {
            authors: self.authors.select(posts),
            extras: self.extras.iter().map(|column| column.select(posts)).collect(),
            foreign: posts.iter().filter_map(|&post| self.foreign.get(post).copied()).collect(),
            ..Self::default()
        };
        for (index, &post) in posts.iter().enumerate() {
            chosen.push_id_and_time(index, self.ids.get(post), self.time(post));
        }
        chosen
    }

    #[inline]
    pub(super) fn time(&self, post: usize) -> Option<i64> {
        self.times.get(post).copied().filter(|&time| time != NO_TIME)
    }

    #[inline]
    pub(super) fn is_foreign(&self, post: usize) -> bool {
        self.foreign.get(post) == Some(&true)
    }

    #[inline]
    pub(super) fn duplicate_of(&self, post: usize) -> Option<usize> {
        self.originals.get(post).map(|&first| first as usize).filter(|&first| first != post)
    }

    #[inline]
    pub(super) fn is_trained(&self, post: usize) -> bool {
        self.duplicate_of(post).is_none() && !self.is_foreign(post)
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.ids.shrink_to_fit();
        self.times.shrink_to_fit();
        self.extras.iter_mut().chain([&mut self.authors]).for_each(|column| column.ids.shrink_to_fit());
        self.foreign.shrink_to_fit();
    }
}
