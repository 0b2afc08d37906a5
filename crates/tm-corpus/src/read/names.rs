//! The usual names of columns, and the usual values that mean more than their text.

use super::{Column, ReadOptions};

/// Where an author that is an object has its name, the best first.
pub(super) const USER_NAMES: [&str; 8] =
    ["screen_name", "username", "userName", "handle", "id_str", "id", "did", "name"];

/// Tweets that need no column for their full text leave it empty, and have all of it in this one.
pub(super) const SHORT_TEXT: &str = "text";
/// The column in which Mastodon and Misskey say who may see a post.
pub(super) const VISIBILITY: &str = "visibility";

/// Whether a cell of [`VISIBILITY`] keeps its post out of public timelines.
pub(super) fn is_private(visibility: &str) -> bool {
    const PRIVATE: [&str; 6] = ["unlisted", "private", "direct", "home", "followers", "specified"];
    PRIVATE.iter().any(|private| private.eq_ignore_ascii_case(visibility))
}

/// Whether a cell is empty, or what R, pandas or a spreadsheet writes for no value.
pub fn is_missing(cell: &str) -> bool {
    const MISSING: [&str; 8] = ["", "NA", "N/A", "#N/A", "NaN", "NaT", "null", "None"];
    MISSING.iter().any(|missing| missing.eq_ignore_ascii_case(cell))
}

/// What a column is used for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Text,
    Author,
    Id,
    Time,
}

impl Role {
    pub const ALL: [Self; 4] = [Self::Text, Self::Author, Self::Id, Self::Time];

    pub fn name(self) -> &'static str {
        ["text", "author", "id", "time"][self as usize]
    }

    /// The column that the user chose.
    pub fn chosen(self, options: &ReadOptions) -> Option<&Column> {
        [&options.text, &options.author, &options.id, &options.time][self as usize].as_ref()
    }

    /// Whether the column is to be read at all.
    pub fn is_wanted(self, options: &ReadOptions) -> bool {
        self != Self::Time || !options.ignore_time
    }

    /// The usual names as [`fold`] leaves them, the most telling first.
    #[rustfmt::skip]
    fn usual_names(self) -> &'static [&'static str] {
        match self {
            Self::Text => &[
                "extendedtweetfulltext", "notetweettext",
                "fulltext", "text", "tweettext", "posttext", "statustext", "sentimenttext", "rawcontent",
                "tweetcontent", "postcontent", "content", "originaltweet", "tweet", "body", "message", "post",
                "texts", "tweets", "posts", "comment", "caption", "review", "sentence", "document",
            ],
            Self::Author => &[
                "author", "screenname", "username", "userscreenname", "authorusername", "authorhandle", "handle",
                "user", "fromuser", "acct", "account", "authorid", "userid", "authorname",
            ],
            Self::Id => &["idstr", "tweetid", "postid", "statusid", "id", "uri"],
            Self::Time => &[
                "createdat", "tweetcreatedat", "tweetcreated", "createdutc", "postedat", "publishedat", "published",
                "timestamp", "datetime", "date", "created", "tweettime", "time",
            ],
        }
    }
}

/// The letters and digits of a name in lower case, so that `Created At` equals `created_at`.
fn fold(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}

/// For each role, in the order of [`Role::ALL`], the position of the best of the usual names among `names`.
pub(super) fn usual_positions<'a>(names: impl Iterator<Item = &'a str>) -> [Option<usize>; 4] {
    usual_columns(names, |_| false)
}

/// As [`usual_positions`], but a column of numbers named `tweet`, `post` or the like is an id or a count, and no text.
pub(super) fn usual_columns<'a>(
    names: impl Iterator<Item = &'a str>,
    is_numeric: impl Fn(usize) -> bool,
) -> [Option<usize>; 4] {
    let mut best = [None; 4];
    let mut folded = String::new();
    for (position, name) in names.enumerate() {
        folded.clear();
        folded.extend(fold(name).take(32));
        for (role, best) in Role::ALL.into_iter().zip(&mut best) {
            if let Some(rank) = role.usual_names().iter().position(|usual| *usual == folded)
                && !(role == Role::Text && !folded.ends_with("text") && is_numeric(position))
            {
                // A database's own `_id` gives way to the post's `id`.
                let found = (rank, name.starts_with('_'), position);
                *best = Some(found.min(best.unwrap_or(found)));
            }
        }
    }
    best.map(|best| best.map(|(_, _, position)| position))
}

/// The position of `wanted` among `names`: spelt exactly so, or else in any case and punctuation.
pub(super) fn position_of<'a>(
    wanted: &str,
    mut names: impl Iterator<Item = &'a str> + Clone,
) -> Option<usize> {
    let exact = names.clone().position(|name| name == wanted);
    exact.or_else(|| fold(wanted).next().and_then(|_| names.position(|name| fold(name).eq(fold(wanted)))))
}
