//! An object as a row, whose names are paths such as `user.screen_name`.

use std::borrow::Cow;
use std::collections::HashMap;

use super::value::{Object, Value};
use crate::read::columns::Kind;
use crate::read::names::{ACCOUNT_IDS, ACCOUNT_NAMES, ENVELOPES, PERSONS};

/// The objects at longer paths are not looked into, since each of their fields would repeat the path.
const MAX_PATH: usize = 100;
/// The objects that stand for another post, and what matters in them or in a user besides the account.
const RELATIVES: [&str; 3] = ["retweetedstatus", "reblog", "reason"];
const OF_RELATIVES: [&str; 7] = ["text", "fulltext", "extendedtweet", "notetweet", "content", "type", "name"];

/// The users and tweets that a page of Twitter's version 2 gives beside its own tweets, by list and id.
pub(super) type Includes<'a> = HashMap<(&'a str, Cow<'a, str>), Value<'a>>;

pub(super) fn includes<'a>(page: &Object<'a>) -> Option<Includes<'a>> {
    let lists = page.get("includes")?.object()?;
    let items = ["users", "tweets"].into_iter().filter_map(|list| Some((list, lists.get(list)?.items())));
    let items = items.flat_map(|(list, items)| items.into_iter().map(move |item| (list, item)));
    Some(items.filter_map(|(list, item)| Some(((list, item.object()?.get("id")?.text()), item))).collect())
}

#[derive(Default)]
pub(super) struct Row<'a> {
    /// Each value's name and then its kind. Rows of one shape have the same columns.
    pub shape: String,
    /// The object's own come first, and then those of the objects in it. Each has where its name starts and ends.
    values: Vec<(usize, usize, Value<'a>)>,
    /// The bytes of the objects that were looked into.
    pub work: usize,
}

impl<'a> Row<'a> {
    /// Looks into the objects that can hold a part of a post, and those under keys for which `is_wanted` holds.
    /// Most of a tweet is in others.
    pub fn new(object: &Object<'a>, includes: &Includes<'a>, is_wanted: impl Fn(&str) -> bool) -> Self {
        let (shape, values) =
            (String::with_capacity(64 + 24 * object.0.len()), Vec::with_capacity(8 + object.0.len()));
        let (mut row, mut next) = (Self { shape, values, work: 0 }, 0);
        row.add("", object, includes);
        while let Some(&(start, end, value)) = row.values.get(next) {
            next += 1;
            let path = &row.shape[start..end];
            if !value.0.starts_with('{') || path.len() > MAX_PATH {
                continue;
            }
            let key = path.rsplit('.').next().unwrap_or(path);
            let is_whole = is_among(key, &[&ENVELOPES]) || is_wanted(key);
            if is_whole || is_among(key, &[&PERSONS, &RELATIVES]) {
                let (outer, mut object) = ([path, "."].concat(), value.object().unwrap_or_default());
                // The many optional fields of a user or of another post would make every row a shape of its own.
                object.0.retain(|(key, _)| {
                    is_whole || is_among(key, &[&ACCOUNT_NAMES, &ACCOUNT_IDS, &OF_RELATIVES])
                });
                // Most events of Jetstream are likes and follows, whose records say nothing.
                if object.get("collection").is_some_and(|name| !name.0.ends_with(".post\"")) {
                    object.0.retain(|(key, _)| key != "record");
                }
                row.work += value.0.len();
                row.add(&outer, &object, includes);
            }
        }
        row
    }

    fn add(&mut self, outer: &str, object: &Object<'a>, includes: &Includes<'a>) {
        object.0.iter().for_each(|(key, value)| self.push(outer, key, *value));
        // Version 2 refers to what version 1.1 holds, unless twarc has copied it in.
        let included = |list, id: Option<Value<'a>>| includes.get(&(list, id?.text())).copied();
        if !outer.is_empty() && !outer.ends_with("data.") {
            return;
        } else if let Some(user) = included("users", object.get("author_id")) {
            self.push(outer, "author", user);
        }
        let is_original =
            |tweet: &Object<'_>| tweet.get("type").is_some_and(|kind| kind.0 == "\"retweeted\"");
        let references = object.get("referenced_tweets").map(Value::items).unwrap_or_default();
        let mut references = references.into_iter().filter_map(|tweet| Some((tweet, tweet.object()?)));
        if let Some((source, original)) = references.find(|(_, tweet)| is_original(tweet)) {
            self.push(outer, "retweeted_status", included("tweets", original.get("id")).unwrap_or(source));
        }
    }

    fn push(&mut self, outer: &str, key: &str, value: Value<'a>) {
        let start = self.shape.len();
        self.shape.extend([outer, key]);
        self.values.push((start, self.shape.len(), value));
        self.shape.push((value.kind() as u8).into());
    }

    pub fn fields(&self) -> impl Iterator<Item = (&str, Value<'a>)> + Clone {
        self.values.iter().map(|&(start, end, value)| (&self.shape[start..end], value))
    }

    pub fn header(&self) -> (Vec<String>, Vec<Kind>) {
        self.fields().map(|(name, value)| (name.to_owned(), value.kind())).unzip()
    }

    pub fn cell(&self, position: usize) -> Cow<'a, str> {
        self.values.get(position).map(|(_, _, value)| value.text()).unwrap_or_default()
    }
}

/// Whether `key`, once folded, is one of `names`. This runs for most keys, so it allocates nothing.
fn is_among(key: &str, names: &[&[&str]]) -> bool {
    let (mut folded, mut length) = ([0; 16], 0);
    for (slot, byte) in folded.iter_mut().zip(key.bytes().filter(u8::is_ascii_alphanumeric)) {
        (*slot, length) = (byte.to_ascii_lowercase(), length + 1);
    }
    names.iter().copied().flatten().any(|name| *name.as_bytes() == folded[..length])
}
