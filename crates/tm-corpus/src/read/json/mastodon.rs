//! Mastodon: the ActivityPub activities of an outbox, and the statuses of its API.

use std::borrow::Cow;

use super::value::{Object, Value};
use super::{Event, Fields};
use crate::read::Skipped;

/// The three ways to address everyone (ActivityPub, section 5.6).
const PUBLIC: [&str; 3] = ["https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public"];

/// What `object` is, if it is Mastodon's.
pub(super) fn event<'a>(object: &Object<'a>, include_private: bool) -> Option<Event<'a>> {
    let (event, is_public) =
        if object.get("actor").is_some() && object.get("object").is_some() && object.get("type").is_some() {
            activity(object)
        } else if object.get("attributedTo").is_some() && object.get("content").is_some() {
            (post(note_fields(object), Object::default()), is_to_everyone(object))
        } else if object.get("visibility").is_some() && object.get("content").is_some() {
            (status(object, &object.object("account")?), object.is("visibility", "public"))
        } else {
            return None;
        };
    Some(match event {
        Event::Post { .. } if !is_public && !include_private => Event::Skipped(Skipped::Private),
        event => event,
    })
}

/// The activity's event, and whether it was public.
fn activity<'a>(activity: &Object<'a>) -> (Event<'a>, bool) {
    match activity.object("object") {
        Some(note) if activity.is("type", "Create") => {
            let is_public = is_to_everyone(if activity.get("to").is_some() { activity } else { &note })
                && (note.get("to").is_none() || is_to_everyone(&note));
            let [text, author, id, time] = note_fields(&note);
            let (author, time) = (author.or(activity.text("actor")), time.or(activity.text("published")));
            (post([text, author, id, time], note), is_public)
        }
        _ if activity.is("type", "Announce") => (Event::Skipped(Skipped::Repost), true),
        _ => (Event::Skipped(Skipped::NotAPost), true),
    }
}

/// An unlisted post has everyone in `cc` only: its author chose to keep it out of public timelines.
fn is_to_everyone(object: &Object<'_>) -> bool {
    object.get("to").into_iter().flat_map(Value::items).any(|to| PUBLIC.contains(&&*to.text()))
}

fn post<'a>(fields: Fields<'a>, inner: Object<'a>) -> Event<'a> {
    Event::Post { fields, text_key: "content", inner }
}

fn note_fields<'a>(note: &Object<'a>) -> Fields<'a> {
    [Some(content(note)), note.text("attributedTo"), note.text("id"), note.text("published")]
}

fn status<'a>(status: &Object<'a>, account: &Object<'a>) -> Event<'a> {
    if status.get("reblog").is_some() {
        return Event::Skipped(Skipped::Repost);
    }
    let fields = [Some(content(status)), account.text("acct"), status.text("id"), status.text("created_at")];
    post(fields, Object::default())
}

/// The text of a post's HTML. Inline tags leave nothing, since Mastodon puts them inside hashtags, mentions and links.
fn content(post: &Object<'_>) -> Cow<'static, str> {
    const BLOCKS: [&str; 14] =
        ["p", "br", "li", "ul", "ol", "div", "pre", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"];
    let html = post.text("content").unwrap_or_default();
    let (mut text, mut rest) = (String::new(), &*html);
    while let Some((before, tag)) = rest.split_once('<')
        && let Some((tag, after)) = tag.split_once('>')
    {
        text.push_str(before);
        let name = tag.trim_start_matches('/').split([' ', '/']).next().unwrap_or_default();
        if BLOCKS.iter().any(|block| block.eq_ignore_ascii_case(name)) && !text.ends_with('\n') {
            text.push('\n');
        }
        rest = after;
    }
    text.push_str(rest);
    html_escape::decode_html_entities(text.trim()).into_owned().into()
}
