//! The long posts of a Twitter archive, which `tweets.js` cuts short and `note-tweet.js` has whole.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::time::Time;
use super::{ReadError, ReadSummary, Record, Records};
use crate::decode_entities;

/// How many seconds may lie between a note and its tweet. The two share no id.
const SLACK: i64 = 5;

/// The letters and the text of each note, by its time and its line.
pub(super) type Notes = BTreeMap<(i64, usize), (String, String)>;

pub(super) fn add_note(notes: &mut Notes, note: Record) {
    if let Time::At(time) = Time::parse(&note.time) {
        notes.insert((time, notes.len()), (letters(&note.post.text), note.post.text));
    }
}

/// Tweets, each with the text of the note of its time that starts as it does.
pub(super) struct WithNotes(pub Box<dyn Records>, pub Arc<Notes>);

impl Records for WithNotes {
    fn next(&mut self, summary: &mut ReadSummary) -> Result<Option<Record>, ReadError> {
        let Some(mut tweet) = self.0.next(summary)? else { return Ok(None) };
        if let Time::At(time) = Time::parse(&tweet.time) {
            let start = letters(&tweet.post.text);
            // A thread has at most 25 posts that are sent at once.
            let mut near = self.1.range((time - SLACK, 0)..(time + SLACK + 1, 0)).take(100);
            if let Some((_, (_, text))) =
                near.find(|(_, (whole, _))| !start.is_empty() && whole.starts_with(&start))
            {
                tweet.post.text.clone_from(text);
            }
        }
        Ok(Some(tweet))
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
