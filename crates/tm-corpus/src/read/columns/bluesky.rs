//! What is particular to Bluesky: Jetstream's events, and facets.

use std::borrow::Cow;

use serde_json::Value;

use crate::read::{Record, Skipped};
use crate::{RawKind, tokenize};

const POSTS: &str = "app.bsky.feed.post";

/// What a row of Jetstream is, by its `did`, `collection`, `rkey` and `operation`.
pub(super) fn event(mut record: Record, [did, collection, key, operation]: [Cow<'_, str>; 4]) -> Record {
    let skipped = match (&*collection, &*operation) {
        (POSTS, "create" | "") => record.skipped,
        (POSTS, "delete") => Some(Skipped::Deleted),
        ("app.bsky.feed.repost", "create") => Some(Skipped::Repost),
        _ => Some(Skipped::NotAPost),
    };
    if collection == POSTS && record.post.id.is_empty() && !key.is_empty() {
        record.post.id = format!("at://{did}/{POSTS}/{key}");
    }
    Record { skipped, is_event: !key.is_empty(), ..record }
}

/// The text with its links, mentions and hashtags spelt so that the tokenizer takes each whole. `facets` and `tags`
/// are JSON. A facet that covers several words, as a linked headline does, leaves them as they are.
pub(super) fn marked_up(text: &str, facets: &str, tags: &str) -> String {
    let facets: Vec<Value> = serde_json::from_str(facets).unwrap_or_default();
    let mut spans: Vec<_> = facets.iter().filter_map(span).collect();
    // A handle is a domain, with any ending, also where its post has no facets.
    for (start, _) in
        text.match_indices('@').filter(|&(at, _)| at == 0 || text[..at].ends_with([' ', '\n', '(']))
    {
        let rest =
            text[start + 1..].trim_start_matches(|c: char| c.is_ascii_alphanumeric() || ".-".contains(c));
        spans.push((
            start,
            text[..text.len() - rest.len()].trim_end_matches(['.', '-']).len(),
            RawKind::Mention,
            "",
        ));
    }
    spans.sort_by_key(|span| span.0);
    let (mut marked, mut done) = (String::new(), 0);
    for (start, end, kind, uri) in spans {
        let Some(typed) = text.get(start..end).filter(|typed| start >= done && typed.len() > 1) else {
            continue;
        };
        if !typed.contains(char::is_whitespace) && (kind != RawKind::Link || typed.contains('.')) {
            marked += &text[done..start];
            marked += if marked.ends_with(char::is_alphanumeric) { " " } else { "" };
            marked += &if kind == RawKind::Link { uri.to_owned() } else { tag(kind, typed) };
            marked += if text[end..].starts_with(char::is_alphanumeric) { " " } else { "" };
            done = end;
        }
    }
    marked += &text[done..];
    for name in serde_json::from_str::<Vec<String>>(tags).unwrap_or_default() {
        marked = marked + " " + &tag(RawKind::Hashtag, &name);
    }
    marked
}

/// Where a facet starts and ends in bytes, what it is, and its address.
fn span(facet: &Value) -> Option<(usize, usize, RawKind, &str)> {
    let offset = |key| usize::try_from(facet["index"][key].as_u64()?).ok();
    let feature = &facet["features"][0];
    let kinds = [("uri", RawKind::Link), ("did", RawKind::Mention), ("tag", RawKind::Hashtag)];
    let (kind, value) = kinds.into_iter().find_map(|(key, kind)| Some((kind, feature[key].as_str()?)))?;
    Some((offset("byteStart")?, offset("byteEnd")?, kind, value))
}

/// A mention or a hashtag that is one token: `#sci-fi` becomes `#sci_fi`.
fn tag(kind: RawKind, typed: &str) -> String {
    let (sign, name) =
        (if kind == RawKind::Mention { "@" } else { "#" }, typed.trim_start_matches(['@', '#', '＃']));
    let tag = [sign, name].concat();
    match tokenize(&tag).next().is_some_and(|token| token.text == tag) {
        true => tag,
        false => sign.to_owned() + &name.replace(|c: char| c.is_ascii_punctuation() || c == ' ', "_"),
    }
}
