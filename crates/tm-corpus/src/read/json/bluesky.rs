//! Bluesky: Jetstream events, and the post views of its API.

use super::value::Object;
use super::{Event, user_name};
use crate::read::Skipped;

const POSTS: &str = "app.bsky.feed.post";

/// What `object` is, if it is Bluesky's.
pub(super) fn event<'a>(object: &Object<'a>) -> Option<Event<'a>> {
    if let (Some(did), Some(_)) = (object.text("did"), object.get("time_us").or(object.get("commit"))) {
        return Some(jetstream_event(&did, object.object("commit").unwrap_or_default()));
    }
    let record = object.object("record").filter(|record| record.is("$type", POSTS))?;
    let author = object.object("author").and_then(|author| user_name(&author));
    Some(post(record, author.map(Into::into), object.text("uri").map(Into::into)))
}

fn jetstream_event<'a>(did: &str, commit: Object<'a>) -> Event<'a> {
    let creates = |collection| commit.is("operation", "create") && commit.is("collection", collection);
    if creates(POSTS) {
        let uri = commit.text("rkey").map(|key| format!("at://{did}/{POSTS}/{key}"));
        post(commit.object("record").unwrap_or_default(), Some(did.to_owned()), uri)
    } else {
        Event::Skipped(if creates("app.bsky.feed.repost") { Skipped::Repost } else { Skipped::NotAPost })
    }
}

fn post(record: Object<'_>, author: Option<String>, uri: Option<String>) -> Event<'_> {
    let text = record.text("text").unwrap_or_default();
    let fields = [Some(text), author.map(Into::into), uri.map(Into::into), record.text("createdAt")];
    Event::Post { fields, text_key: "text", inner: record }
}
