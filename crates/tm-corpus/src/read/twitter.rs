//! The long posts of a Twitter archive, which `tweets.js` cuts short and `note-tweet.js` has whole.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use super::time::Time;
use super::{ReadError, ReadSummary, Record, Records};
use crate::decode_entities;

/// How many seconds may lie between a note and its tweet. The two share no id.
const SLACK: i64 = 5;
/// How many notes of one moment are tried. A thread is sent at once.
const MAX_NEAR: usize = 100;

/// The letters and the text of each note that has not met its tweet, by its time and its place. All parts share it.
#[derive(Clone, Default)]
pub(super) struct Notes(Arc<Mutex<BTreeMap<(i64, usize), Note>>>);

type Note = (String, String);

impl Notes {
    pub fn add(&self, note: Record) {
        if let (Time::At(time), Ok(mut notes)) = (Time::parse(&note.time), self.0.lock()) {
            let place = notes.len();
            notes.insert((time, place), (letters(&note.post.text), note.post.text));
        }
    }

    /// The text of the note of this tweet's time that starts as the tweet does.
    fn take(&self, tweet: &Record) -> Option<String> {
        let Time::At(time) = Time::parse(&tweet.time) else { return None };
        let (start, mut notes) = (letters(&tweet.post.text), self.0.lock().ok()?);
        let mut near = notes.range((time - SLACK, 0)..(time + SLACK + 1, 0)).take(MAX_NEAR);
        let (&key, _) = near.find(|(_, (whole, _))| !start.is_empty() && whole.starts_with(&start))?;
        Some(notes.remove(&key)?.1)
    }
}

/// Tweets, each with the text of its note if it has one.
pub(super) struct WithNotes(pub Box<dyn Records>, pub Notes);

impl Records for WithNotes {
    fn next(&mut self, summary: &mut ReadSummary) -> Result<Option<Record>, ReadError> {
        Ok(self.0.next(summary)?.map(|mut tweet| {
            tweet.post.text = self.1.take(&tweet).unwrap_or(tweet.post.text);
            tweet
        }))
    }
}

/// What the two have in common: only the tweet has the names that it answers, and a link to the rest.
fn letters(text: &str) -> String {
    let text = decode_entities(text);
    let words = text.split_whitespace().filter(|word| !word.starts_with('@'));
    words
        .flat_map(|word| word.split("http").next())
        .flat_map(str::chars)
        .filter(|c| c.is_alphanumeric())
        .collect()
}
