//! Which cells of a row make the post, and whether the row is one.
//!
//! JSON and Parquet are flattened to names such as `user.screen_name`, as a table's header has them. So the rules
//! for text, authors and privacy stand here once, for every format and every network.

use std::borrow::Cow;
use std::collections::HashMap;

use super::names::*;
use super::time::Time;
use super::{Column, ReadError, ReadOptions, ReadSummary, Record, Skipped, bluesky};
use crate::Post;

/// What a column holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Text,
    Number,
    List,
    /// Its fields may follow as columns of their own.
    Object,
}

/// The positions, from 0, of the columns in use. Of several, the first that has a value in a row counts.
#[derive(Default)]
pub(super) struct Columns {
    /// The text's own column, if there is one.
    pub text: Option<usize>,
    texts: Vec<usize>,
    /// The whole text of what a retweet cuts short.
    originals: Vec<usize>,
    title: Option<usize>,
    /// Whether the text is Telegram's list of pieces.
    is_in_pieces: bool,
    authors: Vec<usize>,
    ids: Vec<usize>,
    times: Vec<usize>,
    extra: Vec<Option<usize>>,
    /// They say who may see the post. `None` if nothing does, or if private posts are wanted too.
    audience: Option<Vec<usize>>,
    /// They say whether the row is a boost, a like or the like.
    activities: Vec<usize>,
    reblogs: Vec<usize>,
    /// Jetstream's `did`, `collection`, `rkey` and `operation`.
    commit: Option<[Option<usize>; 4]>,
    /// Bluesky's `facets` and `tags`.
    rich_text: Option<[Option<usize>; 2]>,
    /// The first column that was asked for and is not there.
    missing: Option<Column>,
}

impl Columns {
    pub fn new(names: &[String], kinds: &[Kind], options: &ReadOptions) -> Self {
        let mut missing = None;
        let find = |column: &Column| match column {
            Column::Name(name) => position_of(name, names),
            Column::Number(number) => number.checked_sub(1).filter(|&position| position < names.len()),
        };
        let mut require =
            |column: &Column| find(column).ok_or_else(|| missing.get_or_insert(column.clone())).ok();

        let is_telegram = names.iter().any(|name| name == "from_id" || name == "text_entities");
        let chosen_text = options.text.as_ref().map(|column| require(column).map(|at| (at, &names[at])));
        let candidates = names.iter().enumerate().filter(|&(at, name)| match chosen_text {
            Some(chosen) => chosen.is_some_and(|(_, outer)| name.starts_with(&format!("{outer}."))),
            // A column of numbers named `tweet` or `post` holds ids or counts.
            None if kinds[at] == Kind::Number => fold(name).ends_with("text"),
            None => kinds[at] == Kind::Text || is_telegram && name == "text",
        });
        let text = match chosen_text {
            Some(Some((at, _))) if kinds[at] != Kind::Object => Some(at),
            _ => candidates.filter_map(|(at, name)| Some((text_rank(name)?, at))).min().map(|(_, at)| at),
        };
        let header = Header::new(names, kinds, text.map_or("", |at| &names[at]));
        let beside = |name: &str| header.at(&header.scopes[0], name);
        let all = |names: &[&str]| names.iter().flat_map(|name| header.around(name)).collect::<Vec<_>>();
        let (is_found, leaf) = (options.text.is_none(), &*header.leaf);

        let (mut texts, mut originals) = (Vec::new(), Vec::new());
        if is_found || leaf == "text" || leaf == "fulltext" {
            texts.extend(LONG_TEXTS.into_iter().filter_map(beside));
            let wholes = LONG_TEXTS.into_iter().chain(["fulltext", "text"]);
            originals.extend(wholes.filter_map(|name| beside(&format!("retweetedstatus{name}"))));
        }
        texts.extend(text.into_iter().chain(beside("text").filter(|&at| is_found && Some(at) != text)));
        let is_reddit = leaf == "body" || leaf == "selftext" || beside("subreddit").is_some();

        let authors = match options.author.as_ref().map(&mut require) {
            Some(Some(at)) if kinds[at] == Kind::Object => header.authors(&[&fold(&names[at])]),
            Some(chosen) => Vec::from_iter(chosen),
            None => header.authors(&PERSONS),
        };
        let mut chosen_or = |chosen: &Option<Column>, usual| match chosen {
            Some(column) => Vec::from_iter(require(column)),
            None => all(usual),
        };
        let ids = chosen_or(&options.id, &IDS);
        let times = if options.ignore_time { Vec::new() } else { chosen_or(&options.time, &TIMES) };
        let extra = options.extra.iter().map(require).chain(options.optional.iter().map(find)).collect();

        // Elsewhere than in ActivityPub, `to` is whom a public reply answers.
        let has_content = !all(&["content", "objectcontent", "statuscontent"]).is_empty();
        let has_actor = !all(&["actor", "attributedto"]).is_empty();
        let addressees = if has_content || has_actor {
            [header.own("to"), header.own("to0")].concat()
        } else {
            Vec::new()
        };
        let is_activity = has_actor || !addressees.is_empty();
        let audience = [header.own("visibility"), addressees].concat();
        let is_addressed = !audience.is_empty() || has_actor && has_content;
        // Pleroma's statuses have a `text` that is null.
        texts.extend(beside("content").filter(|_| is_found && is_addressed));
        let commit =
            ["did", "commitcollection", "commitrkey", "commitoperation"].map(|name| header.at("", name));
        let is_bluesky =
            header.scopes[0].ends_with("record") || names.iter().any(|name| name.ends_with("$type"));
        Self {
            text,
            texts,
            originals,
            title: beside("title").filter(|_| is_found && is_reddit),
            is_in_pieces: text.is_some_and(|at| kinds[at] == Kind::List),
            authors,
            ids,
            times,
            extra,
            audience: (is_addressed && !options.include_private).then_some(audience),
            activities: all(if is_activity { &["type"] } else { &["reasontype"] }),
            reblogs: all(if is_addressed { &["reblog", "reblogid", "reblogcontent"] } else { &["reblogid"] }),
            commit: (commit[1].is_some() || text.is_none() && header.at("", "timeus").is_some())
                .then_some(commit),
            rich_text: (is_bluesky || beside("facets").is_some()).then(|| ["facets", "tags"].map(beside)),
            missing,
        }
    }

    /// The columns of a table, which `summary` is told. `sample` gives its first rows, should no name show the text.
    pub fn of_table(
        names: &[String],
        kinds: &[Kind],
        sample: impl FnOnce() -> Result<Vec<Vec<String>>, ReadError>,
        options: &ReadOptions,
        summary: &mut ReadSummary,
    ) -> Result<Self, ReadError> {
        let mut columns = Self::new(names, kinds, options);
        if columns.text.is_none() && options.text.is_none() {
            let text = if names.len() == 1 { 0 } else { running_text(names, &sample()?)? };
            columns =
                Self::new(names, kinds, &ReadOptions { text: Some((text + 1).into()), ..options.clone() });
        }
        columns.report(names, summary).map(|()| columns)
    }

    /// Tells `summary` the columns in use, or fails if one is missing.
    pub fn report(&self, names: &[String], summary: &mut ReadSummary) -> Result<(), ReadError> {
        if let Some(column) = self.missing.clone() {
            return Err(ReadError::NoColumn { column, found: names.to_vec() });
        }
        let text = self.text.ok_or_else(|| ReadError::NoTextColumn { found: names.to_vec() })?;
        let first = |positions: &[usize]| positions.first().copied();
        let roles = [self.title, Some(text), first(&self.authors), first(&self.ids), first(&self.times)];
        let column =
            |at: usize| if names[at].is_empty() { (at + 1).into() } else { Column::Name(names[at].clone()) };
        let described = ["title", "text", "author", "id", "time"].into_iter().zip(roles);
        summary.columns = described.filter_map(|(role, at)| Some((role, column(at?)))).collect();
        Ok(())
    }

    /// The positions of all columns in use.
    #[cfg(feature = "parquet")]
    pub fn in_use(&self) -> impl Iterator<Item = usize> {
        let lists = [
            &self.texts,
            &self.originals,
            &self.authors,
            &self.ids,
            &self.times,
            &self.activities,
            &self.reblogs,
        ];
        let singles =
            self.extra.iter().chain(self.commit.iter().flatten()).chain(self.rich_text.iter().flatten());
        lists
            .into_iter()
            .chain(&self.audience)
            .flatten()
            .chain(singles.chain([&self.title]).flatten())
            .copied()
    }

    /// The record in the row whose cells `cell` gives.
    pub fn record<'a>(&self, line: u64, cell: impl Fn(usize) -> Cow<'a, str>) -> Record {
        let optional = |at: Option<usize>| at.map(&cell).unwrap_or_default();
        let first = |positions: &[usize]| positions.iter().map(|&at| cell(at)).find(|cell| !is_missing(cell));
        let mut text = first(&self.texts).unwrap_or_else(|| optional(self.texts.last().copied()));
        if let Some(original) = first(&self.originals) {
            text = match text.split_once(": ") {
                Some((mark, _)) if mark.starts_with("RT @") => format!("{mark}: {original}").into(),
                _ => original,
            };
        } else if self.is_in_pieces {
            text = joined_pieces(&text).into();
        } else if let Some([facets, tags]) = self.rich_text {
            text = bluesky::marked_up(&text, &optional(facets), &optional(tags)).into();
        } else if let Some(title) = first(self.title.as_slice()).filter(|title| title != "Comment") {
            // Tables that mix Reddit's posts and comments give each comment that title.
            text = if is_missing(&text) { title } else { format!("{title}\n{text}").into() };
        }
        let post = Post {
            id: first(&self.ids).unwrap_or_default().into_owned(),
            author: self.authors.iter().find_map(|&at| account(cell(at))),
            text: text.into_owned(),
            time: None,
            extra: self.extra.iter().map(|&at| optional(at).into_owned()).collect(),
        };
        let is_private = self.audience.as_ref().is_some_and(|audience| {
            first(audience).is_none()
                || audience.iter().any(|&at| first(&[at]).is_some_and(|cell| !is_public(&cell)))
        });
        let is_reblog =
            first(&self.reblogs).is_some_and(|cell| !cell.eq_ignore_ascii_case("false") && cell != "0");
        let skipped = self.activities.iter().find_map(|&at| activity(&cell(at)));
        let skipped =
            skipped.or(is_reblog.then_some(Skipped::Repost)).or(is_private.then_some(Skipped::Private));
        let time = first(&self.times).unwrap_or_default().into_owned();
        let record = Record { post, time, line, skipped, is_event: false };
        match self.commit {
            Some(commit) => bluesky::event(record, commit.map(optional)),
            None => record,
        }
    }
}

/// A row's names, as seen from its text.
struct Header {
    positions: HashMap<String, usize>,
    /// The objects that the text lies in, innermost first: `objectcontent` has `object` and the empty name.
    scopes: Vec<String>,
    /// The text's name within the first of them.
    leaf: String,
}

impl Header {
    fn new(names: &[String], kinds: &[Kind], text: &str) -> Self {
        let mut positions = HashMap::with_capacity(names.len());
        for (at, name) in names.iter().enumerate().filter(|&(at, _)| kinds[at] != Kind::Object) {
            // `user.name` is for display, and `username` is the account.
            let key = name.strip_suffix(".name").filter(|outer| *outer != "screen");
            let first =
                positions.entry(key.map_or_else(|| fold(name), |outer| fold(outer) + ".name")).or_insert(at);
            // A database's own `_id` gives way to the post's `id`.
            if names[*first].starts_with('_') {
                *first = at;
            }
        }
        let outers = text.rmatch_indices(['.', '/']).take(8).map(|(end, _)| fold(&text[..end]));
        let leaf = fold(text.rsplit(['.', '/']).next().unwrap_or(text));
        Self { positions, scopes: outers.chain([String::new()]).collect(), leaf }
    }

    fn at(&self, scope: &str, name: &str) -> Option<usize> {
        self.positions.get(&[scope, name].concat()).copied()
    }

    /// The columns of this name beside the text, and beside each object that it lies in.
    fn around(&self, name: &str) -> Vec<usize> {
        self.scopes.iter().filter_map(|scope| self.at(scope, name)).collect()
    }

    /// The columns with an account's name or id. Only if there is none, those with a name for display.
    fn authors(&self, persons: &[&str]) -> Vec<usize> {
        let within = |outers: &[&str], names: &[&str]| -> Vec<_> {
            let paths = names.iter().flat_map(|name| outers.iter().map(move |outer| [*outer, name].concat()));
            paths.flat_map(|path| self.around(&path)).collect()
        };
        let is_usual = persons.len() > 1;
        let [bare, bare_ids]: [&[&str]; 2] = if is_usual { [&[""], &["did", "fromid"]] } else { [&[], &[]] };
        let names = within(&[persons, bare].concat(), &ACCOUNT_NAMES);
        let accounts =
            [names, within(persons, &[""]), within(persons, &ACCOUNT_IDS), within(bare, bare_ids)].concat();
        if accounts.is_empty() { within(persons, &["name", ".name"]) } else { accounts }
    }

    /// The columns of this name that are the post's own, however a table was flattened: `status_visibility` too.
    fn own(&self, leaf: &str) -> Vec<usize> {
        let text = [&*self.scopes[0], &self.leaf].concat();
        let is_own = |outer: &str| text.starts_with(outer) || ENVELOPES.contains(&outer);
        let own = self.positions.iter().filter(|(name, _)| name.strip_suffix(leaf).is_some_and(is_own));
        own.map(|(_, &at)| at).collect()
    }
}

/// The one column that holds running text: most of its cells have three words, and they differ.
pub(super) fn running_text(names: &[String], rows: &[Vec<String>]) -> Result<usize, ReadError> {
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

/// The account in an author's cell, which may be a whole profile as JSON or Python writes it.
fn account(cell: Cow<'_, str>) -> Option<String> {
    if cell.starts_with('{') {
        let entries = cell[1..].split(',').filter_map(|entry| entry.split_once(':'));
        let value = |key: &&str| Some(entries.clone().find(|(name, _)| fold(name) == *key)?.1);
        let values = ACCOUNT_NAMES.iter().chain(&ACCOUNT_IDS).filter_map(value);
        return values
            .map(|value| value.trim_matches([' ', '\'', '"', '{', '}']))
            .find_map(|name| account(name.into()));
    }
    let is_placeholder = is_missing(&cell) || matches!(&*cell, "[deleted]" | "handle.invalid");
    (!is_placeholder).then(|| cell.into_owned())
}

/// Whether a visibility is public, or a list of addressees has everyone in it (ActivityPub, section 5.6). An
/// unlisted post has everyone in `cc` only: its author chose to keep it out of public timelines.
fn is_public(cell: &str) -> bool {
    const EVERYONE: [&str; 3] = ["https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public"];
    let mut addressees = cell.split([',', ';', '|', ' ', '"', '\'', '[', ']']);
    addressees
        .any(|to| EVERYONE.iter().any(|everyone| everyone.eq_ignore_ascii_case(&to.replace("\\/", "/"))))
}

/// Why an ActivityPub activity, an item of a Bluesky feed or a Telegram message of this type is no post.
fn activity(kind: &str) -> Option<Skipped> {
    match kind {
        "Announce" | "app.bsky.feed.defs#reasonRepost" => Some(Skipped::Repost),
        "Accept" | "Add" | "Block" | "Delete" | "Flag" | "Follow" | "Like" | "Move" | "Reject" | "Remove"
        | "Undo" | "Update" | "service" => Some(Skipped::NotAPost),
        _ => None,
    }
}

/// The text of a list of strings and of objects such as `{"type": "bold", "text": "ripe"}`.
fn joined_pieces(list: &str) -> String {
    let pieces: Vec<serde_json::Value> = serde_json::from_str(list).unwrap_or_default();
    pieces.iter().filter_map(|piece| piece.get("text").unwrap_or(piece).as_str()).collect()
}
