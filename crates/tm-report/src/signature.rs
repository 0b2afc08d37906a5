//! Each topic as a short vector of its distinctive tokens: what labels, neighbours and typical posts come from.

use hashbrown::HashMap;
use rayon::prelude::*;
use serde::Serialize;
use tm_models::{Listing, Model, Ranking, Topic};

use crate::ranking::highest;

/// The words, and the hashtags, that stand for a topic.
const TOKENS: usize = 200;
/// A post with fewer terms is scored as if it had so many, or a bare hashtag would be the most typical of all.
const SHORT_POST: usize = 10;

/// A topic that is like another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Neighbour {
    /// Its number.
    pub topic: usize,
    /// From 0, for no distinctive token in common, to 1, for the same ones at the same probabilities.
    pub similarity: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Signatures<'m> {
    /// The topics, with their tokens by distinctiveness.
    pub topics: Vec<Topic<'m>>,
    /// Each topic's vector.
    weights: Vec<HashMap<&'m str, f64>>,
}

impl<'m> Signatures<'m> {
    pub fn of(model: &'m Model) -> Self {
        let listing = Listing { tokens: TOKENS, ranking: Ranking::Distinctiveness, ..Listing::default() };
        let topics = model.list_topics(listing);
        let weights = topics.iter().map(|topic| vector(topic, model).collect()).collect();
        Self { topics, weights }
    }

    /// The cosine between a topic and a post that has each of `terms` once.
    pub fn fit(&self, topic: usize, terms: &[&str]) -> f64 {
        let shared: f64 = terms.iter().filter_map(|term| self.weights[topic].get(*term)).sum();
        shared / (terms.len().max(SHORT_POST) as f64).sqrt()
    }

    /// For each topic, the `n` with the highest cosines above 0.
    pub fn neighbours(&self, model: &'m Model, n: usize) -> Vec<Vec<Neighbour>> {
        let mut users: HashMap<&str, Vec<(usize, f64)>> = HashMap::new();
        for topic in self.topics.iter().filter(|topic| !topic.hidden) {
            for (token, weight) in vector(topic, model) {
                users.entry(token).or_default().push((topic.topic, weight));
            }
        }
        let nearest = |topic: &Topic<'m>| {
            let mut cosines = vec![0.0; self.topics.len()];
            for (token, weight) in vector(topic, model) {
                users
                    .get(token)
                    .into_iter()
                    .flatten()
                    .for_each(|&(other, its_weight)| cosines[other] += weight * its_weight);
            }
            cosines[topic.topic] = 0.0;
            let neighbour = |(topic, cosine): (usize, f64)| Neighbour { topic, similarity: cosine.min(1.0) };
            highest(cosines, n).into_iter().map(neighbour).collect()
        };
        self.topics.par_iter().map(nearest).collect()
    }
}

/// The square roots of a topic's probabilities, at unit length, so that a cosine is a Bhattacharyya coefficient.
fn vector<'m>(topic: &Topic<'m>, model: &Model) -> impl Iterator<Item = (&'m str, f64)> {
    // Where hashtags are a distribution of their own, they weigh as much as they are used.
    let per_word = if model.definition().hashtags_apart { topic.hashtag_ratio } else { 1.0 };
    let words = topic.words.iter().map(|word| (word.token, word.probability));
    let tokens = words.chain(topic.hashtags.iter().map(move |tag| (tag.token, per_word * tag.probability)));
    let sum = tokens.clone().map(|(_, mass)| mass).sum::<f64>().max(f64::MIN_POSITIVE);
    tokens.map(move |(token, mass)| (token, (mass / sum).sqrt()))
}
