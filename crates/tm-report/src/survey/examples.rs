//! The most typical posts of each topic and sentiment, without near copies; and random posts of each topic.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::Serialize;
use tm_corpus::{Cleaner, Post, Scratch, TermKind, Terms, decode_entities};
use tm_models::Sentiment;

use super::Verdict;
use crate::Period;
use crate::period::TIMES;

/// A post that shows what its topic is.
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
    /// By topic: the posts seen so far, and a reservoir of them.
    random: Vec<(u64, Vec<Example>)>,
    rng: Xoshiro256PlusPlus,
    scratch: Scratch,
}

#[derive(Clone, Debug)]
struct Kept {
    example: Example,
    terms: Vec<String>,
}

impl Examples {
    pub(super) fn new(topics: usize, wanted: usize) -> Self {
        let (kept, random) = (vec![Default::default(); topics], vec![Default::default(); topics]);
        Self { wanted, kept, random, rng: Xoshiro256PlusPlus::seed_from_u64(0), scratch: Scratch::default() }
    }

    pub(super) fn offer(&mut self, post: &Post, verdict: Verdict, cleaner: &Cleaner) {
        self.draw(post, verdict);
        let Verdict { topic, sentiment, typicality, .. } = verdict;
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
        let example = Example::new(post, verdict);
        kept.insert(place, Kept { example, terms: terms.into_iter().map(String::from).collect() });
        kept.truncate(self.wanted);
    }

    /// Every post of a topic ends up among its random ones with the same probability, and in any place.
    fn draw(&mut self, post: &Post, verdict: Verdict) {
        let ((seen, drawn), room) = (&mut self.random[verdict.topic], 2 * self.wanted);
        *seen += 1;
        let place = self.rng.random_range(0..*seen) as usize;
        if place < room {
            drawn.insert(place, Example::new(post, verdict));
            drawn.truncate(room);
        }
    }

    pub fn random(&self, topic: usize) -> Vec<&Example> {
        self.random[topic].1.iter().collect()
    }

    /// A topic's examples, the most typical first.
    pub fn of(&self, topic: usize) -> Vec<&Example> {
        let mut examples: Vec<_> = self.kept[topic].iter().flatten().map(|kept| &kept.example).collect();
        examples.sort_by(|a, b| b.typicality.total_cmp(&a.typicality));
        examples
    }
}

impl Example {
    fn new(post: &Post, Verdict { sentiment, typicality, .. }: Verdict) -> Self {
        let date = post.time.filter(|time| TIMES.contains(time)).map(|time| Period::Day.name(time));
        let text = decode_entities(&post.text).into_owned();
        Self { id: post.id.clone(), author: post.author.clone(), date, text, sentiment, typicality }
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
