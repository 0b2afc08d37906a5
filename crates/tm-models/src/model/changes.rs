//! What an update has done to each topic.

use serde::Serialize;

use super::{Listing, Model, Topic};

/// Topics are compared by so many of their leading words, and shown by the first few.
const COMPARED_WORDS: usize = 30;
const SHOWN_WORDS: usize = 5;

/// A topic of an updated model, beside what it was.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TopicChange<'a> {
    /// Its number.
    pub topic: usize,
    /// Whether the earlier model lacked it.
    pub is_new: bool,
    /// How far its 30 leading words have changed: 0 for the same ones in the same proportions, 1 for none in common.
    /// It is their total variation distance.
    pub change: f64,
    /// Its share of the earlier model's corpus.
    pub share_before: f64,
    /// Its share now.
    pub share: f64,
    /// Its five leading words then.
    pub words_before: Vec<&'a str>,
    /// Its five leading words now.
    pub words: Vec<&'a str>,
}

impl Model {
    /// Every topic beside that of the same number in `earlier`, the model that this is an update of. The new topics
    /// come first, and then the others, the most changed first.
    pub fn changes_since<'a>(&'a self, earlier: &'a Self) -> Vec<TopicChange<'a>> {
        let listing = Listing { tokens: COMPARED_WORDS, ..self.listing() };
        let before = earlier.list_topics(listing);
        let shown = |topic: &Topic<'a>| topic.words.iter().take(SHOWN_WORDS).map(|word| word.token).collect();
        let change = |now: &Topic<'a>| {
            let then = before.get(now.topic);
            TopicChange {
                topic: now.topic,
                is_new: then.is_none(),
                change: then.map_or(1.0, |then| distance(then, now)),
                share_before: then.map_or(0.0, |then| then.share),
                share: now.share,
                words_before: then.map(shown).unwrap_or_default(),
                words: shown(now),
            }
        };
        let mut changes: Vec<_> = self.list_topics(listing).iter().map(change).collect();
        changes.sort_by(|a, b| b.is_new.cmp(&a.is_new).then(b.change.total_cmp(&a.change)));
        changes
    }
}

fn distance(a: &Topic<'_>, b: &Topic<'_>) -> f64 {
    let [mass_a, mass_b] = [a, b].map(|topic| topic.words.iter().map(|word| word.probability).sum::<f64>());
    let in_both = |word: &super::Entry<'_>| {
        let other = b.words.iter().find(|other| other.token == word.token)?;
        Some((word.probability / mass_a).min(other.probability / mass_b))
    };
    let shared: f64 = a.words.iter().filter_map(in_both).sum();
    if a.words.is_empty() && b.words.is_empty() { 0.0 } else { (1.0 - shared).max(0.0) }
}
