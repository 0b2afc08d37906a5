//! What is particular to tweets: the full text often lies elsewhere than in `text`.

use std::borrow::Cow;
use std::collections::HashMap;

use super::user_name;
use super::value::Object;

/// The users and tweets that a version 2 page gives beside its own tweets, by id.
#[derive(Default)]
pub(super) struct Includes<'a> {
    users: HashMap<Cow<'a, str>, Object<'a>>,
    tweets: HashMap<Cow<'a, str>, Object<'a>>,
}

impl<'a> Includes<'a> {
    pub fn of(page: &Object<'a>) -> Self {
        let includes = page.object("includes").unwrap_or_default();
        let by_id =
            |key| includes.objects(key).filter_map(|object| Some((object.text("id")?, object))).collect();
        Self { users: by_id("users"), tweets: by_id("tweets") }
    }

    pub fn user_name(&self, tweet: &Object<'a>) -> Option<Cow<'a, str>> {
        user_name(self.users.get(&tweet.text("author_id")?)?)
    }
}

/// Whether `object` is a message of a stream, or a page with no results.
pub(super) fn is_notice(object: &Object<'_>) -> bool {
    #[rustfmt::skip]
    const NOTICES: [&str; 11] = [
        "delete", "limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning", "info",
        "meta", "errors", "__twarc",
    ];
    !object.0.is_empty() && object.keys().all(|key| NOTICES.contains(&key))
}

/// The whole text of a tweet whose own is `text`. A retweet gives `RT @name: ` and the whole original.
pub(super) fn full_text<'a>(tweet: &Object<'a>, text: Cow<'a, str>, includes: &Includes<'a>) -> Cow<'a, str> {
    let original = match tweet.object("retweeted_status") {
        Some(original) => own_text(&original),
        None => tweet.objects("referenced_tweets").find(|other| other.is("type", "retweeted")).and_then(
            |original| {
                // twarc's flattening copies the original in. A page only refers to it.
                own_text(&original).or_else(|| own_text(includes.tweets.get(&original.text("id")?)?))
            },
        ),
    };
    let Some(original) = original else { return long_text(tweet).unwrap_or(text) };
    match text.split_once(": ") {
        Some((mark, _)) if mark.starts_with("RT @") => format!("{mark}: {original}").into(),
        _ => original,
    }
}

fn own_text<'a>(tweet: &Object<'a>) -> Option<Cow<'a, str>> {
    long_text(tweet).or_else(|| tweet.text("full_text")).or_else(|| tweet.text("text"))
}

/// The text of a tweet of more than 140 characters in version 1.1, or of more than 280 in version 2.
fn long_text<'a>(tweet: &Object<'a>) -> Option<Cow<'a, str>> {
    let extended = tweet.object("extended_tweet").and_then(|extended| extended.text("full_text"));
    extended.or_else(|| tweet.object("note_tweet")?.text("text"))
}
