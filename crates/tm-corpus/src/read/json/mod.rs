//! JSON: plain objects, and the exports of each network.

mod bluesky;
mod mastodon;
mod stream;
mod twitter;
mod value;

use std::borrow::Cow;
use std::collections::VecDeque;

use self::stream::Stream;
pub(super) use self::stream::starts;
use self::twitter::Includes;
use self::value::{Object, Value};
use super::error::excerpt;
use super::limits::MAX_PAGE;
use super::names::{Role, SHORT_TEXT, USER_NAMES, VISIBILITY, is_private, usual_columns};
use super::text::Text;
use super::{Column, ReadError, ReadOptions, ReadSummary, Record, Records, Skipped};
use crate::Post;

/// The keys under which an object that has no text of its own holds a post or a page of posts.
const WRAPPERS: [&str; 10] =
    ["data", "tweet", "post", "tweets", "posts", "statuses", "feed", "results", "items", "orderedItems"];
/// Those of them that can only mean a list of posts.
const LISTS: [&str; 4] = ["tweets", "posts", "statuses", "orderedItems"];
/// How many wrappers may lie around a post.
const MAX_WRAPPERS: usize = 3;
/// The most bytes in an author's name that is copied from a wrapper to each of its posts.
const MAX_SHARED_NAME: usize = 256;

/// A post's text, author, id and time, in the order of [`Role::ALL`].
type Fields<'a> = [Option<Cow<'a, str>>; 4];

/// What an object of one network's own format turns out to be.
enum Event<'a> {
    Post {
        fields: Fields<'a>,
        /// The key from which the text was made.
        text_key: &'static str,
        /// Where to look first for the user's columns.
        inner: Object<'a>,
    },
    Skipped(Skipped),
}

pub(super) struct Json<'a> {
    stream: Stream<'a>,
    finder: Finder,
}

impl<'a> Json<'a> {
    pub fn new(text: Text<'a>, options: &ReadOptions) -> Self {
        let finder = Finder { options: options.clone(), is_first: true, ..Finder::default() };
        Self { stream: Stream::new(text), finder }
    }
}

impl Records for Json<'_> {
    fn next(&mut self, summary: &mut ReadSummary) -> Result<Option<Record>, ReadError> {
        while self.finder.found.is_empty() {
            let Some((value, line)) = self.stream.next(summary)? else { break };
            self.finder.line = line;
            self.finder.visit(value, &Includes::default(), 0, summary);
        }
        self.finder.found.pop_front().transpose()
    }
}

/// Finds the posts in values.
#[derive(Default)]
struct Finder {
    options: ReadOptions,
    /// What the last value held: one post as a rule, but many in a page.
    found: VecDeque<Result<Record, ReadError>>,
    line: u64,
    /// The first post must have the columns asked for. Later ones may leave out those that are empty.
    is_first: bool,
    /// The keys of the last object and where the usual names are among them. The next mostly has the same.
    last_keys: Vec<String>,
    last_positions: [Option<usize>; 4],
}

impl Finder {
    fn visit(
        &mut self,
        value: Value<'_>,
        includes: &Includes<'_>,
        wrappers: usize,
        summary: &mut ReadSummary,
    ) {
        let Some(object) = value.object() else {
            let record = match value.is_null() || value.0.starts_with('"') {
                true => self.record([Some(value.text()), None, None, None], "", &[]),
                false => Err(self.bad_row(value, "is not an object or a string")),
            };
            return self.found.push_back(record);
        };
        match bluesky::event(&object).or_else(|| mastodon::event(&object, self.options.include_private)) {
            Some(Event::Skipped(cause)) => summary.skip(cause, 1),
            Some(Event::Post { fields, text_key, inner }) => {
                let record = self.record(fields, text_key, &[&inner, &object]);
                self.found.push_back(record);
            }
            None => self.visit_plain(&object, includes, wrappers, summary),
        }
    }

    /// Visits an object that is a tweet, a post with usual or chosen keys, or a wrapper around such posts.
    fn visit_plain<'a>(
        &mut self,
        object: &Object<'a>,
        includes: &Includes<'a>,
        wrappers: usize,
        summary: &mut ReadSummary,
    ) {
        if !object.keys().eq(&self.last_keys) {
            self.last_keys = object.keys().map(str::to_owned).collect();
            self.last_positions = usual_columns(object.keys(), |position| object.0[position].1.is_number());
        }
        let positions = self.last_positions;
        let usual_text = positions[Role::Text as usize].map(|position| &object.0[position]);
        let text_key = usual_text.map_or("", |(key, _)| key);
        let text = self
            .options
            .text
            .as_ref()
            .map_or(usual_text.map(|&(_, text)| text), |column| object.column(column));
        // An API's response often has a `message` of its own beside its data.
        let is_response =
            text_key == "message" && self.options.text.is_none() && positions.iter().flatten().count() == 1;
        if text.is_none_or(Value::is_nested) || is_response {
            let inner = WRAPPERS.iter().find_map(|key| object.get(key).filter(|inner| holds_posts(*inner)));
            if let Some(inner) = inner.filter(|_| wrappers < MAX_WRAPPERS) {
                let (items, includes) = (inner.items(), Includes::of(object));
                if self.found.len() + items.len() > MAX_PAGE {
                    self.found.truncate(MAX_PAGE);
                    return self.found.push_front(Err(ReadError::TooManyPosts { line: self.line }));
                }
                let first = self.found.len();
                items.into_iter().for_each(|item| self.visit(item, &includes, wrappers + 1, summary));
                let author = positions[Role::Author as usize].and_then(|at| author_name(object.0[at].1));
                return self.credit(first, author);
            } else if twitter::is_notice(object) {
                return summary.skip(Skipped::NotAPost, 1);
            }
        }
        let is_list = |value: &Value<'_>| {
            value.0.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'))
        };
        if self.options.text.is_none()
            && text.is_some()
            && let Some(list) = LISTS.iter().find_map(|key| object.get(key).filter(is_list))
        {
            let fault =
                "is a list of posts inside a post: name the key of the text that you want with --text-column";
            return self.found.push_back(Err(self.bad_row(list, fault)));
        }
        if self.is_first {
            summary.columns = self.describe(object, positions);
        }
        let record = match text.filter(|text| text.is_nested()) {
            Some(text) => Err(self
                .bad_row(text, "stands where the text should be; from pandas, save with orient=\"records\"")),
            None => self.record(usual_fields(object, positions, includes), text_key, &[object]),
        };
        self.found.push_back(record);
    }

    /// Gives the `author` that a wrapper names to the posts in it that have none. They are found from `first` on.
    fn credit(&mut self, first: usize, author: Option<Cow<'_, str>>) {
        let Some(author) = author.filter(|name| (1..=MAX_SHARED_NAME).contains(&name.len())) else { return };
        for record in self.found.iter_mut().skip(first).flatten() {
            record.post.author.get_or_insert_with(|| author.to_string());
        }
    }

    /// The record of `fields`, with the columns that the user chose taken from the first of `objects` that has them.
    /// To choose `text_key`, from which the text was made, changes nothing.
    fn record<'a>(
        &mut self,
        mut fields: Fields<'a>,
        text_key: &str,
        objects: &[&Object<'a>],
    ) -> Result<Record, ReadError> {
        let keys = || objects.iter().flat_map(|object| object.keys()).map(str::to_owned).collect();
        let find = |column: &Column| objects.iter().find_map(|object| object.column(column));
        let require = |column: &Column| match find(column) {
            None if self.is_first => Err(ReadError::NoColumn { column: column.clone(), found: keys() }),
            value => Ok(value),
        };
        for (role, field) in Role::ALL.into_iter().zip(&mut fields) {
            match (role, role.chosen(&self.options)) {
                (_, None) => {}
                (Role::Text, Some(Column::Name(name))) if name == text_key => {}
                (Role::Author, Some(column)) => *field = require(column)?.and_then(author_name),
                (_, Some(column)) => *field = require(column)?.map(Value::text),
            }
            field.take_if(|_| !role.is_wanted(&self.options));
        }
        if self.is_first && fields[Role::Text as usize].is_none() {
            return Err(ReadError::NoTextColumn { found: keys() });
        }
        let optional = self.options.optional.iter().map(|column| Ok(find(column)));
        let extra = self.options.extra.iter().map(require).chain(optional);
        let extra = extra.map(|value| Ok(value?.map(Value::text).unwrap_or_default().into_owned()));
        let extra = extra.collect::<Result<_, ReadError>>()?;
        self.is_first = false;

        let [text, author, id, time] = fields.map(|field| field.unwrap_or_default().into_owned());
        let author = Some(author).filter(|author| !author.is_empty());
        let is_private = !self.options.include_private
            && objects.iter().filter_map(|object| object.text(VISIBILITY)).any(|cell| is_private(&cell));
        Ok(Record { post: Post { id, author, text, time: None, extra }, time, line: self.line, is_private })
    }

    fn describe(&self, object: &Object<'_>, positions: [Option<usize>; 4]) -> Vec<(&'static str, Column)> {
        let wanted = Role::ALL.into_iter().zip(positions).filter(|(role, _)| role.is_wanted(&self.options));
        let described = wanted.filter_map(|(role, position)| {
            let usual = position.map(|position| Column::Name(object.0[position].0.to_string()));
            Some((role.name(), role.chosen(&self.options).cloned().or(usual)?))
        });
        described.collect()
    }

    fn bad_row(&self, value: Value<'_>, fault: &str) -> ReadError {
        ReadError::BadRow { line: self.line, cause: format!("{} {fault}", excerpt(value.0)) }
    }
}

/// Whether `value` is an object, or an array that does not start with a number or another array.
fn holds_posts(value: Value<'_>) -> bool {
    value.0.starts_with('{')
        || value.0.strip_prefix('[').is_some_and(|items| items.trim_start().starts_with(['{', '"', ']']))
}

/// The fields of an object whose keys have usual names at `positions`. Tweets are such objects.
fn usual_fields<'a>(
    object: &Object<'a>,
    positions: [Option<usize>; 4],
    includes: &Includes<'a>,
) -> Fields<'a> {
    let [text, author, id, time] = positions.map(|position| Some(object.0[position?].1));
    let text = text.map(|text| if text.is_empty() { object.get(SHORT_TEXT).unwrap_or(text) } else { text });
    let scalar = |value: Option<Value<'a>>| value.filter(|value| !value.is_nested()).map(Value::text);
    let author = includes.user_name(object).or_else(|| author_name(author?));
    [scalar(text).map(|text| twitter::full_text(object, text, includes)), author, scalar(id), scalar(time)]
}

/// An author may be a name, or an object that stands for a user.
fn author_name(author: Value<'_>) -> Option<Cow<'_, str>> {
    author.object().map_or_else(|| Some(author.text()), |user| user_name(&user))
}

/// The name in an object that stands for a user, on any network.
fn user_name<'a>(user: &Object<'a>) -> Option<Cow<'a, str>> {
    USER_NAMES.iter().find_map(|key| user.text(key))
}
