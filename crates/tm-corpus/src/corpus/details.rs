//! What a corpus knows of each post besides its tokens.

use crate::Vocabulary;
use crate::strings::Strings;

/// Stands for a missing time.
const NO_TIME: i64 = i64::MIN;

/// One column a field. A column ends at the last post that has a value, so an unused one takes no memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Details {
    pub(super) ids: Strings,
    pub(super) author_names: Vocabulary,
    pub(super) authors: Vec<u32>,
    times: Vec<i64>,
    pub(super) extras: Vec<Strings>,
    /// Whether the language filter turned each post away.
    pub(super) foreign: Vec<bool>,
}

impl Details {
    /// Adds the next post.
    pub(super) fn push<'a>(
        &mut self,
        id: &str,
        author: u32,
        time: Option<i64>,
        extras: impl Iterator<Item = &'a str>,
    ) {
        let post = self.authors.len();
        self.ids.push_at(post, id);
        self.authors.push(author);
        if let Some(time) = time {
            self.times.resize(post, NO_TIME);
            self.times.push(time);
        }
        for (column, value) in extras.enumerate() {
            if column == self.extras.len() {
                self.extras.push(Strings::default());
            }
            self.extras[column].push_at(post, value);
        }
    }

    /// The details of some `posts`, with their authors numbered afresh.
    pub(super) fn select(&self, posts: &[usize]) -> Self {
        let mut chosen = Self::default();
        let mut known = vec![None; self.author_names.len()];
        for &post in posts {
            let old = self.authors[post];
            let new = || chosen.author_names.intern(self.author_names.name(old));
            let author = *known[old as usize].get_or_insert_with(new);
            let extras = self.extras.iter().map(|column| column.get(post));
            chosen.push(self.ids.get(post), author, self.time(post), extras);
            chosen.foreign.extend(self.foreign.get(post));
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

    pub(super) fn shrink_to_fit(&mut self) {
        self.ids.shrink_to_fit();
        self.authors.shrink_to_fit();
        self.times.shrink_to_fit();
        self.extras.iter_mut().for_each(Strings::shrink_to_fit);
        self.foreign.shrink_to_fit();
    }
}
