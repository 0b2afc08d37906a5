//! The most typical posts of each topic and sentiment, without near copies.

use serde::Serialize;
use tm_corpus::{Cleaner, Post, Scratch, TermKind, Terms, decode_entities};
use tm_models::Sentiment;

use super::Verdict;
use crate::Period;
use crate::period::TIMES;

/// A post that is typical of its topic.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Example {
    /// Its id.
    pub id: String,
    /// Its author.
    pub author: Option<String>,
    /// Its day in UTC, as `2024-03-11`.
    pub date: Option<String>,
    /// Its text, with entities such as `&amp;` decoded.
    pub text: String,
    /// Its sentiment, if the model has any.
    pub sentiment: Option<Sentiment>,
    /// From 0 to 1: its cosine with the topic's distinctive tokens, times the probabilities of its topic and its
    /// sentiment.
    pub typicality: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Examples {
    wanted: usize,
    /// By topic and sentiment, the most typical first.
    kept: Vec<[Vec<Kept>; 3]>,
    scratch: Scratch,
}

#[derive(Clone, Debug)]
struct Kept {
    example: Example,
    terms: Vec<String>,
}

impl Examples {
    pub(super) fn new(topics: usize, wanted: usize) -> Self {
        Self { wanted, kept: (0..topics).map(|_| Default::default()).collect(), scratch: Scratch::default() }
    }

    pub(super) fn offer(&mut self, post: Post, verdict: Verdict, cleaner: &Cleaner) {
        let Verdict { topic, sentiment, typicality } = verdict;
        let kept = &mut self.kept[topic][sentiment.map_or(0, |sentiment| sentiment as usize)];
        let place = kept.partition_point(|other| other.example.typicality >= typicality);
        if place >= self.wanted || typicality <= 0.0 {
            return;
        }
        let terms = distinct_terms(cleaner.clean(&post.text, &mut self.scratch));
        if kept[..place].iter().any(|better| better.resembles(&terms)) {
            return;
        }
        kept.retain(|worse| !worse.resembles(&terms));
        let date = post.time.filter(|time| TIMES.contains(time)).map(|time| Period::Day.name(time));
        let text = decode_entities(&post.text).into_owned();
        let example = Example { id: post.id, author: post.author, date, text, sentiment, typicality };
        kept.insert(place, Kept { example, terms: terms.into_iter().map(String::from).collect() });
        kept.truncate(self.wanted);
    }

    /// A topic's examples, the most typical first.
    pub fn of(&self, topic: usize) -> Vec<&Example> {
        let mut examples: Vec<_> = self.kept[topic].iter().flatten().map(|kept| &kept.example).collect();
        examples.sort_by(|a, b| b.typicality.total_cmp(&a.typicality));
        examples
    }
}

impl Kept {
    /// Whether the two posts share more than half of the terms that either has.
    fn resembles(&self, terms: &[&str]) -> bool {
        let shared = self.terms.iter().filter(|term| terms.binary_search(&term.as_str()).is_ok()).count();
        2 * shared > self.terms.len() + terms.len() - shared
    }
}

/// A post's words and hashtags, sorted, each once.
pub(super) fn distinct_terms(terms: Terms<'_>) -> Vec<&str> {
    let mut distinct = Vec::with_capacity(terms.len());
    distinct.extend(terms.filter(|term| term.kind != TermKind::Stop).map(|term| term.text));
    distinct.sort_unstable();
    distinct.dedup();
    distinct
}
