//! The account of what was read and what was not.

use std::collections::BTreeMap;
use std::fmt;

use super::{ReadError, lines};

/// Why a row gave no post.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Skipped {
    /// A title, a comment, or a line that is drawn around a table.
    Title,
    /// A row with nothing in it.
    Blank,
    /// The header again, as where files were joined.
    RepeatedHeader,
    /// A boost or repost, which has no text of its own.
    Repost,
    /// An event that is not a new post, such as a like or a deletion.
    NotAPost,
    /// A post that was not public.
    Private,
    /// A row that [`ReadOptions::skip_bad_rows`](crate::ReadOptions::skip_bad_rows) left out.
    Bad,
    /// A post that a later event of the file deletes.
    Deleted,
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Title => "title or comment",
            Self::Blank => "blank",
            Self::RepeatedHeader => "repeated header",
            Self::Repost => "repost with no text",
            Self::NotAPost => "not a new post",
            Self::Private => "not public, see `ReadOptions::include_private`",
            Self::Bad => "bad row",
            Self::Deleted => "deleted later",
        })
    }
}

/// What a [`Reader`](crate::Reader) has done so far. It displays as one line for the user.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadSummary {
    /// What the file was taken for, such as `CSV` or `plain text`.
    pub format: &'static str,
    /// The files that were read, if it is a folder or an archive.
    pub parts: u64,
    /// The columns in use: what for (`title`, `text`, `author`, `id` or `time`), and which.
    pub columns: Vec<(&'static str, crate::Column)>,
    /// The posts returned, empty ones included.
    pub posts: u64,
    /// The posts returned that have no text.
    pub empty: u64,
    /// The rows of delimited text that took several lines, because a quoted cell held a line break.
    pub multiline: u64,
    /// The posts returned with no time because theirs could not be read.
    pub unreadable_times: u64,
    /// The rows that gave no post, counted by cause.
    pub skipped: BTreeMap<Skipped, u64>,
}

impl ReadSummary {
    /// The rows that have been given a number: the posts, and the bad or private ones that were skipped.
    pub fn rows(&self) -> u64 {
        let skipped = |cause| self.skipped.get(&cause).unwrap_or(&0);
        self.posts + skipped(Skipped::Bad) + skipped(Skipped::Private)
    }

    /// Refuses a whole file that gave no posts, or mostly empty ones. Plain text has no column to mistake.
    pub(super) fn check(&self, accepts_empty: bool) -> Result<(), ReadError> {
        let is_plain = self.format == lines::FORMAT;
        let is_mostly_empty = self.empty == self.posts || self.empty > 2.max(self.posts / 2);
        match self.posts {
            0 if !is_plain => Err(ReadError::NoPosts { summary: self.clone().into() }),
            _ if is_plain || accepts_empty || !is_mostly_empty => Ok(()),
            _ => Err(ReadError::MostlyEmpty { summary: self.clone().into() }),
        }
    }

    pub(super) fn skip(&mut self, cause: Skipped, rows: u64) {
        if rows > 0 {
            *self.skipped.entry(cause).or_default() += rows;
        }
    }
}

impl fmt::Display for ReadSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} post{} from {}", self.posts, if self.posts == 1 { "" } else { "s" }, self.format)?;
        if self.parts > 1 {
            write!(f, " in {} files", self.parts)?;
        }
        if !self.columns.is_empty() {
            let columns: Vec<_> =
                self.columns.iter().map(|(role, column)| format!("{role}: {column}")).collect();
            write!(f, " ({})", columns.join(", "))?;
        }
        let counts = [self.empty, self.multiline, self.unreadable_times];
        let traits = ["no text", "a line break in quotes", "an unreadable time"];
        for (count, what) in counts.into_iter().zip(traits).filter(|&(count, _)| count > 0) {
            write!(f, "; {count} with {what}")?;
        }
        if !self.skipped.is_empty() {
            let causes: Vec<_> =
                self.skipped.iter().map(|(cause, rows)| format!("{rows} ({cause})")).collect();
            write!(f, "; skipped {}", causes.join(", "))?;
        }
        Ok(())
    }
}
