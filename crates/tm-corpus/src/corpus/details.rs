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

/// One post's entry in [`Details`].
pub(super) struct Row<'a, Extras> {
    pub(super) id: &'a str,
    pub(super) author: &'a str,
    pub(super) time: Option<i64>,
    pub(super) extras: Extras,
}

impl Details {
    pub(super) fn push<'a>(&mut self, row: Row<'a, impl Iterator<Item = &'a str>>) {
        let post = self.authors.len();
        self.ids.push_at(post, row.id);
        self.authors.push(self.author_names.intern(row.author));
        if let Some(time) = row.time {
            self.times.resize(post, NO_TIME);
            self.times.push(time);
        }
        for (column, value) in row.extras.enumerate() {
            if column == self.extras.len() {
                self.extras.push(Strings::default());
            }
            self.extras[column].push_at(post, value);
        }
    }

    pub(super) fn row(&self, post: usize) -> Row<'_, impl Iterator<Item = &str>> {
        Row {
            id: self.ids.get(post),
            author: self.author_names.name(self.authors[post]),
            time: self.time(post),
            extras: self.extras.iter().map(move |column| column.get(post)),
        }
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
