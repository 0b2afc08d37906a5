//! JSON: finds the objects that are posts, however they are wrapped.

mod flat;
pub(super) mod row;
mod stream;
mod value;

use std::collections::VecDeque;

use hashbrown::HashMap;

use self::flat::{Includes, Row};
use self::stream::Stream;
pub(super) use self::stream::starts;
use self::value::{Object, Value};
use super::columns::{Columns, Kind, running_text};
use super::error::excerpt;
use super::limits::{FREE_EXPANSION, MAX_PAGE, MAX_RECORD};
use super::names::fold;
use super::text::Text;
use super::{Column, ReadError, ReadOptions, ReadSummary, Record, Records, Skipped};

/// The keys under which an object with no text holds a list of posts. The first four can mean nothing else.
#[rustfmt::skip]
const LISTS: [&str; 13] = [
    "tweets", "posts", "statuses", "orderedItems",
    "data", "feed", "results", "items", "messages", "children", "comments", "records", "notifications",
];
/// The keys of a message of Twitter's stream, or of a page with no results.
#[rustfmt::skip]
const NOTICES: [&str; 11] = [
    "delete", "limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning", "info",
    "meta", "errors", "__twarc",
];
/// How many lists may lie around a post.
const MAX_LISTS: usize = 3;
/// The most bytes in an author's name that is copied from a page to each of its posts.
const MAX_SHARED_NAME: usize = 256;
/// How many objects with no text at the start of a file show where it is.
const SAMPLE_ROWS: usize = 100;
/// The most bytes of shapes whose columns are remembered.
const MAX_SHAPES: usize = 4 << 20;

pub(super) struct Json<'a> {
    stream: Stream<'a>,
    finder: Finder,
}

impl<'a> Json<'a> {
    pub fn new(text: Text<'a>, options: &ReadOptions) -> Self {
        Self { stream: Stream::new(text), finder: Finder { options: options.clone(), ..Finder::default() } }
    }
}

impl Records for Json<'_> {
    fn next(&mut self, summary: &mut ReadSummary) -> Result<Option<Record>, ReadError> {
        let finder = &mut self.finder;
        while finder.found.is_empty() {
            if !self.stream.advance(summary)? {
                finder.find_text(summary)?;
                break;
            } else if self.stream.is_private && !finder.options.include_private {
                return Ok(Some(Record { skipped: Some(Skipped::Private), ..Record::default() }));
            }
            let (value, line) = self.stream.value();
            (finder.line, finder.work) = (line, 0);
            finder.visit(value, &Includes::new(), 0, summary)?;
            if !finder.held.is_empty() && self.stream.is_drained() {
                finder.find_text(summary)?;
            }
        }
        finder.found.pop_front().transpose()
    }
}

/// Finds the posts in values.
#[derive(Default)]
struct Finder {
    options: ReadOptions,
    /// What the last value held: one post as a rule, but many in a page.
    found: VecDeque<Result<Record, ReadError>>,
    line: u64,
    /// The bytes looked into for the last value. Any number of a page's posts may refer to one large object.
    work: u64,
    /// The first post must have the columns asked for. Later ones may leave out those that are empty.
    has_begun: bool,
    /// The objects with no text before that, and their lines.
    held: Vec<(String, u64)>,
    /// The key of a list of posts that has no usual name.
    list: Option<String>,
    shapes: HashMap<String, Columns>,
    shape_bytes: usize,
}

impl Finder {
    fn visit<'a>(
        &mut self,
        value: Value<'a>,
        includes: &Includes<'a>,
        lists_around: usize,
        summary: &mut ReadSummary,
    ) -> Result<(), ReadError> {
        let object = match value.object() {
            Some(object) => object,
            None if value.0.starts_with(['"', 'n']) => Object(vec![("text".into(), value)]),
            None => return self.bad_row(value, "is not an object or a string"),
        };
        let own_includes = flat::includes(&object);
        let includes = own_includes.as_ref().unwrap_or(includes);
        let row = Row::new(&object, includes, |key| self.is_asked_for(key));
        self.work += row.work as u64;
        if self.work > FREE_EXPANSION {
            return Err(ReadError::TooManyPosts { line: self.line });
        }
        let line = self.line;
        let columns = self.columns(&row);
        let (text, mut record) = (columns.text, columns.record(line, |position| row.cell(position)));
        if self.options.whole_rows && value.0.starts_with('{') {
            // The columns have only the parts of an object that can hold a post.
            record.post.extra.pop();
            record.post.extra.push(value.0.to_owned());
        }

        // An API's response often has a `message` of its own beside its list.
        let may_be_page = text.is_none_or(|at| {
            row.fields().nth(at).is_some_and(|(name, _)| name.ends_with("message"))
                && record.post.id.is_empty()
        });
        let lists = if may_be_page && record.skipped.is_none() && lists_around < MAX_LISTS {
            self.lists(&row, value, text)
        } else {
            Vec::new()
        };
        if !lists.is_empty() {
            let first = self.found.len();
            let items: Vec<_> = lists.into_iter().flat_map(Value::items).collect();
            if first + self.held.len() + items.len() > MAX_PAGE {
                return Err(ReadError::TooManyPosts { line });
            }
            for item in items {
                self.visit(item, includes, lists_around + 1, summary)?;
            }
            let author = record.post.author.filter(|name| name.len() <= MAX_SHARED_NAME);
            for Record { post, .. } in self.found.iter_mut().skip(first).flatten() {
                post.author = post.author.take().or_else(|| author.clone());
            }
            return Ok(());
        }
        let is_posts = |(key, value): &&(_, Value<'_>)| {
            starts_list(*value, &['{']) && LISTS[..4].iter().any(|list| list == key)
        };
        if text.is_none() && !object.0.is_empty() && object.0.iter().all(|(key, _)| NOTICES.contains(&&**key))
        {
            record.skipped = Some(Skipped::NotAPost);
        } else if let Some((_, list)) = object.0.iter().find(is_posts).filter(|_| self.options.text.is_none())
        {
            let fault = "is a list of posts inside a post: name the text's key with `ReadOptions::text`";
            return self.bad_row(*list, fault);
        } else if !self.has_begun && text.is_some() {
            let (names, _) = row.header();
            self.columns(&row).report(&names, summary)?;
            self.begin(summary)?;
        } else if !self.has_begun && record.skipped.is_none() {
            self.held.push((value.0.to_owned(), line));
            let is_enough = self.held.len() == SAMPLE_ROWS || value.0.len() > MAX_RECORD / SAMPLE_ROWS;
            return if is_enough { self.find_text(summary) } else { Ok(()) };
        }
        self.found.push_back(Ok(record));
        Ok(())
    }

    /// Whether a column that the user named may lie in the object under `key`, or be that object.
    fn is_asked_for(&self, key: &str) -> bool {
        let mut columns = self.options.required().chain(&self.options.optional);
        columns.any(|column| matches!(column, Column::Name(name) if fold(name).contains(&fold(key))))
    }

    fn columns(&mut self, row: &Row<'_>) -> &Columns {
        if self.shape_bytes > MAX_SHAPES {
            (self.shapes, self.shape_bytes) = Default::default();
        }
        self.shapes.entry_ref(&row.shape).or_insert_with(|| {
            self.shape_bytes += row.shape.len() + size_of::<Columns>();
            let (names, kinds) = row.header();
            Columns::new(&names, &kinds, &self.options)
        })
    }

    /// The lists of posts in a page: those under the first usual key, or a list of objects that is most of it.
    fn lists<'a>(&mut self, row: &Row<'a>, page: Value<'a>, text: Option<usize>) -> Vec<Value<'a>> {
        let lists = row.fields().filter(|(_, value)| starts_list(*value, &['{', '"', ']']));
        let under = |key: &str| {
            let found =
                lists.clone().filter(|(path, _)| *path == key || path.strip_prefix("data.") == Some(key));
            Some(Vec::from_iter(found.map(|(_, list)| list))).filter(|found| !found.is_empty())
        };
        let usual = LISTS[..if text.is_some() { 8 } else { LISTS.len() }].iter().find_map(|key| under(key));
        if usual.is_none() && text.is_none() && !self.has_begun && self.held.is_empty() {
            let largest = lists
                .clone()
                .find(|(_, list)| starts_list(*list, &['{']) && 10 * list.0.len() > 8 * page.0.len());
            self.list = largest.map(|(path, _)| path.to_owned()).or(self.list.take());
        }
        usual.or_else(|| under(self.list.as_ref()?)).unwrap_or_default()
    }

    /// Takes the one path with running text in the objects that are held, none of which has a usual name for it.
    fn find_text(&mut self, summary: &mut ReadSummary) -> Result<(), ReadError> {
        let objects = self.held.iter().filter_map(|(source, _)| Value(source).object());
        let rows: Vec<_> = objects.map(|object| Row::new(&object, &Includes::new(), |_| true)).collect();
        let Some(fullest) = rows.iter().max_by_key(|row| row.shape.len()) else { return Ok(()) };
        let (names, kinds) = fullest.header();
        if names.iter().any(|name| name == "text.0") {
            let cause =
                "an object stands where the text should be; from pandas, save with orient=\"records\"";
            return Err(ReadError::Damaged {
                format: "JSON",
                cause: format!("line {}: {cause}", self.held[0].1),
            });
        } else if self.options.text.is_none() {
            let cells = |row: &Row<'_>| {
                let texts: HashMap<_, _> =
                    row.fields().filter(|(_, value)| value.kind() == Kind::Text).collect();
                names
                    .iter()
                    .map(|name| texts.get(&**name).map(|value| value.text().into()).unwrap_or_default())
                    .collect()
            };
            let text = running_text(&names, &Vec::from_iter(rows.iter().map(cells)))?;
            self.options.text = Some(Column::Name(names[text].clone()));
            self.shapes.clear();
        }
        Columns::new(&names, &kinds, &self.options).report(&names, summary)?;
        self.begin(summary)
    }

    /// Gives the records of the objects that were held.
    fn begin(&mut self, summary: &mut ReadSummary) -> Result<(), ReadError> {
        let line = self.line;
        self.has_begun = true;
        for (source, line) in std::mem::take(&mut self.held) {
            self.line = line;
            self.visit(Value(&source), &Includes::new(), MAX_LISTS, summary)?;
        }
        self.line = line;
        Ok(())
    }

    fn bad_row(&mut self, value: Value<'_>, fault: &str) -> Result<(), ReadError> {
        let cause = format!("{} {fault}", excerpt(value.0));
        self.found.push_back(Err(ReadError::BadRow { line: self.line, cause }));
        Ok(())
    }
}

/// Whether `value` is an array in which one of `marks` comes first.
fn starts_list(value: Value<'_>, marks: &[char]) -> bool {
    value.0.strip_prefix('[').is_some_and(|items| items.trim_start().starts_with(marks))
}
