//! Where a post's text is, and how it is put together.

use std::borrow::Cow;

use super::header::Header;
use super::{Cells, Kind, bluesky};
use crate::read::ReadError;
use crate::read::names::{LONG_TEXTS, PERSONS, fold, is_missing, text_rank};
use crate::read::time::Time;

/// The column with the best of the usual names for text: in the whole row, or in the object named `outer`.
pub(super) fn usual(names: &[String], kinds: &[Kind], outer: Option<&str>) -> Option<usize> {
    let is_telegram = names.iter().any(|name| name == "from_id" || name == "text_entities");
    let candidates = names.iter().zip(kinds).enumerate().filter(|(_, (name, kind))| match kind {
        _ if outer.is_some_and(|outer| !name.starts_with(outer)) => false,
        // A column of numbers named `tweet` or `post` holds ids or counts.
        Kind::Number => fold(name).ends_with("text"),
        kind => **kind == Kind::Text || is_telegram && *name == "text",
    });
    Some(candidates.filter_map(|(at, (name, _))| Some((text_rank(name)?, at))).min()?.1)
}

/// The one column that holds running text: most of its cells have three words, and they differ.
pub(in crate::read) fn running_text(names: &[String], rows: &[Vec<String>]) -> Result<usize, ReadError> {
    let is_prose = |cell: &str| {
        let words = cell.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).count();
        // Thai, Chinese and Japanese have no spaces between words.
        let unspaced = cell.chars().filter(|&c| c >= 'ก' && c.is_alphabetic()).count();
        (words >= 3 || unspaced >= 6)
            && !cell.starts_with(['{', '['])
            && Time::parse(cell) == Time::Unreadable
    };
    let holds_prose = |&at: &usize| {
        let mut cells: Vec<_> =
            rows.iter().filter_map(|row| row.get(at)).filter(|cell| !is_missing(cell)).collect();
        let filled = cells.len();
        cells.sort_unstable();
        cells.dedup();
        let is_profile =
            names[at].split_once(['.', '_']).is_some_and(|(outer, _)| PERSONS.contains(&&*fold(outer)));
        !is_profile
            && 2 * filled >= rows.len()
            && 2 * cells.iter().filter(|cell| is_prose(cell)).count() > filled
    };
    let name = |at: usize| match rows.first().and_then(|row| row.get(at)) {
        Some(cell) if names[at].is_empty() => format!("{}: {cell}", at + 1),
        _ => names[at].clone(),
    };
    match Vec::from_iter((0..names.len()).filter(holds_prose)) {
        found if found.len() == 1 => Ok(found[0]),
        found if found.is_empty() => {
            Err(ReadError::NoTextColumn { found: (0..names.len()).map(name).collect() })
        }
        found => Err(ReadError::WhichText { candidates: found.into_iter().map(name).collect() }),
    }
}

/// The columns that make the text.
pub(super) struct Text {
    own: Vec<usize>,
    /// The whole text of what a retweet cuts short.
    originals: Vec<usize>,
    pub title: Option<usize>,
    /// Whether it is Telegram's list of strings and of objects such as `{"type": "bold", "text": "ripe"}`.
    is_in_pieces: bool,
    /// Bluesky's `facets` and `tags`.
    markup: Option<[Option<usize>; 2]>,
}

impl Text {
    /// A column that the user chose is taken as it is, unless it is one that Twitter cuts short.
    pub fn new(header: &Header, text: Option<(usize, Kind)>, is_chosen: bool) -> Self {
        let (mut own, mut originals, leaf) = (Vec::new(), Vec::new(), &*header.leaf);
        let beside = |name: &str| header.beside(name);
        if !is_chosen || leaf == "text" || leaf == "fulltext" {
            own.extend(LONG_TEXTS.into_iter().filter_map(beside));
            let wholes = LONG_TEXTS.into_iter().chain(["fulltext", "text"]);
            originals.extend(wholes.filter_map(|name| beside(&format!("retweetedstatus{name}"))));
        }
        own.extend(text.map(|(at, _)| at));
        if !is_chosen {
            // Short tweets leave `full_text` empty, and Pleroma's statuses `text`.
            own.extend(beside("text").into_iter().chain(beside("visibility").and(beside("content"))));
        }
        let is_reddit = leaf == "body" || leaf == "selftext" || beside("subreddit").is_some();
        let is_bluesky =
            header.scopes[0].ends_with("record") || beside("facets").or(beside("langs")).is_some();
        Self {
            own,
            originals,
            title: beside("title").filter(|_| is_reddit && !is_chosen),
            is_in_pieces: text.is_some_and(|(_, kind)| kind == Kind::List),
            markup: is_bluesky.then(|| ["facets", "tags"].map(beside)),
        }
    }

    #[inline(always)]
    pub fn of<'a>(&self, row: &impl Cells<'a>) -> Cow<'a, str> {
        let text = row.first(&self.own).unwrap_or_else(|| row.optional(self.own.last().copied()));
        if let Some(original) = row.first(&self.originals) {
            match text.split_once(": ") {
                Some((mark, _)) if mark.starts_with("RT @") => format!("{mark}: {original}").into(),
                _ => original,
            }
        } else if self.is_in_pieces {
            let pieces: Vec<serde_json::Value> = serde_json::from_str(&text).unwrap_or_default();
            pieces.iter().filter_map(|piece| piece.get("text").unwrap_or(piece).as_str()).collect()
        } else if let Some([facets, tags]) = self.markup {
            bluesky::marked_up(&text, &row.optional(facets), &row.optional(tags)).into()
        } else {
            // Tables that mix Reddit's posts and comments give each comment that title.
            match row.first(self.title.as_slice()).filter(|title| title != "Comment") {
                Some(title) if is_missing(&text) => title,
                Some(title) => format!("{title}\n{text}").into(),
                None => text,
            }
        }
    }

    #[cfg(feature = "parquet")]
    pub fn in_use(&self) -> impl Iterator<Item = &usize> {
        self.own
            .iter()
            .chain(&self.originals)
            .chain(&self.title)
            .chain(self.markup.iter().flatten().flatten())
    }
}
