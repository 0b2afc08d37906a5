//! Which cells of a row make the post, and whether the row is one.
//!
//! JSON and Parquet are flattened to names such as `user.screen_name`, as a table's header has them. So the rules
//! for text, authors and privacy stand here once, for every format and every network.

mod author;
mod bluesky;
mod header;
mod standing;
mod text;

use std::borrow::Cow;

use self::header::Header;
use self::standing::Standing;
use self::text::Text;
pub(super) use self::text::running_text;
use super::names::{IDS, TIMES, fold, is_missing, position_of};
use super::{Column, ReadError, ReadOptions, ReadSummary, Record, json};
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

/// A row, which gives the cell at a position.
trait Cells<'a>: Fn(usize) -> Cow<'a, str> {
    fn optional(&self, position: Option<usize>) -> Cow<'a, str> {
        position.map(self).unwrap_or_default()
    }

    /// The first of these cells that has a value.
    #[inline(always)]
    fn first(&self, positions: &[usize]) -> Option<Cow<'a, str>> {
        positions.iter().find_map(|&at| Some(self(at)).filter(|cell| !is_missing(cell)))
    }
}

impl<'a, F: Fn(usize) -> Cow<'a, str>> Cells<'a> for F {}

/// The positions, from 0, of the columns in use. Of several, the first that has a value in a row counts.
pub(super) struct Columns {
    /// The text's own column, if there is one.
    pub text: Option<usize>,
    texts: Text,
    authors: Vec<usize>,
    ids: Vec<usize>,
    times: Vec<usize>,
    extra: Vec<Option<usize>>,
    /// Every column with its name, if whole rows are wanted.
    whole: Option<Vec<(usize, String)>>,
    standing: Standing,
    /// Jetstream's `did`, `collection`, `rkey` and `operation`.
    commit: Option<[Option<usize>; 4]>,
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

        let text = match options.text.as_ref().map(&mut require) {
            Some(Some(at)) if kinds[at] == Kind::Object => text::usual(names, kinds, Some(&names[at])),
            Some(chosen) => chosen,
            None => text::usual(names, kinds, None),
        };
        let header = Header::new(names, kinds, text.map_or("", |at| &names[at]));
        let authors = match options.author.as_ref().map(&mut require) {
            Some(Some(at)) if kinds[at] == Kind::Object => author::columns(&header, Some(&fold(&names[at]))),
            Some(chosen) => Vec::from_iter(chosen),
            None => author::columns(&header, None),
        };
        let mut chosen_or = |chosen: &Option<Column>, usual| match chosen {
            Some(column) => Vec::from_iter(require(column)),
            None => header.around(usual),
        };
        let commit =
            ["did", "commitcollection", "commitrkey", "commitoperation"].map(|name| header.at("", name));
        let is_jetstream = commit[1].is_some() || text.is_none() && header.at("", "timeus").is_some();
        let named = |(at, name): (usize, &String)| match name.as_str() {
            "" if text == Some(at) => (at, "text".into()),
            "" => (at, format!("column_{}", at + 1)),
            name => (at, name.into()),
        };
        let leaves = names.iter().enumerate().filter(|&(at, _)| kinds[at] != Kind::Object);
        Self {
            text,
            whole: options.whole_rows.then(|| leaves.map(named).collect()),
            texts: Text::new(&header, text.map(|at| (at, kinds[at])), options.text.is_some()),
            authors,
            ids: chosen_or(&options.id, &IDS),
            times: if options.ignore_time { Vec::new() } else { chosen_or(&options.time, &TIMES) },
            extra: options.extra.iter().map(require).chain(options.optional.iter().map(find)).collect(),
            standing: Standing::new(&header, options.include_private),
            commit: is_jetstream.then_some(commit),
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
        let roles =
            [self.texts.title, Some(text), first(&self.authors), first(&self.ids), first(&self.times)];
        let column =
            |at: usize| if names[at].is_empty() { (at + 1).into() } else { Column::Name(names[at].clone()) };
        let described = ["title", "text", "author", "id", "time"].into_iter().zip(roles);
        summary.columns = described.filter_map(|(role, at)| Some((role, column(at?)))).collect();
        Ok(())
    }

    /// The positions of all columns in use.
    #[cfg(feature = "parquet")]
    pub fn in_use(&self) -> impl Iterator<Item = usize> {
        let named = self.extra.iter().chain(self.commit.iter().flatten()).flatten();
        let usual = [&self.authors, &self.ids, &self.times].into_iter().flatten();
        let whole = self.whole.iter().flatten().map(|(at, _)| at);
        self.texts.in_use().chain(self.standing.in_use()).chain(named).chain(usual).chain(whole).copied()
    }

    /// The record in the row whose cells `row` gives.
    #[inline(always)]
    pub fn record<'a>(&self, line: u64, row: impl Fn(usize) -> Cow<'a, str>) -> Record {
        let mut post = Post {
            id: row.first(&self.ids).unwrap_or_default().into_owned(),
            author: self.authors.iter().find_map(|&at| author::account(row(at))),
            text: self.texts.of(&row).into_owned(),
            time: None,
            extra: self.extra.iter().map(|&at| row.optional(at).into_owned()).collect(),
        };
        if let Some(whole) = &self.whole {
            post.extra.push(json::row::object(whole.iter().map(|(at, name)| (name.as_str(), row(*at)))));
        }
        let time = row.first(&self.times).unwrap_or_default().into_owned();
        let record = Record { post, time, line, skipped: self.standing.of(&row), ..Record::default() };
        match self.commit {
            Some(commit) => bluesky::event(record, commit.map(|at| row.optional(at))),
            None => record,
        }
    }
}
