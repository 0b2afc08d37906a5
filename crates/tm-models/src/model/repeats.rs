//! Where the posts lie that a model counts, and did not learn from.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Model;

/// Some repeats, counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RepeatTally {
    /// The posts, or their sentences or tokens where those take topics.
    pub sites: f64,
    /// Their words.
    pub words: f64,
    /// Their hashtags.
    pub hashtags: f64,
}

impl RepeatTally {
    pub(crate) fn add(&mut self, other: Self) {
        self.values()
            .into_iter()
            .zip([other.sites, other.words, other.hashtags])
            .for_each(|(sum, more)| *sum += more);
    }

    fn values(&mut self) -> [&mut f64; 3] {
        [&mut self.sites, &mut self.words, &mut self.hashtags]
    }
}

/// They add to the model's shares. Inference leaves them out, so that no post's topic depends on another's retweets.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RepeatCounts {
    /// By label and topic.
    pub by_label: BTreeMap<u32, BTreeMap<u16, RepeatTally>>,
    /// By author and topic.
    pub by_author: BTreeMap<u32, BTreeMap<u16, RepeatTally>>,
}

impl RepeatCounts {
    pub fn faded(mut self, keep: f64) -> Self {
        const NEGLIGIBLE: f64 = 0.01;
        for rows in [&mut self.by_label, &mut self.by_author] {
            let tallies = rows.values_mut().flat_map(BTreeMap::values_mut);
            tallies.flat_map(RepeatTally::values).for_each(|count| *count *= keep);
            rows.retain(|_, row| row.values().any(|tally| tally.sites > NEGLIGIBLE));
        }
        self
    }

    /// Moves a `share` of the repeats in `topic` to a `new` one.
    pub fn split(&mut self, topic: u16, new: u16, share: f64) {
        for row in self.by_label.values_mut().chain(self.by_author.values_mut()) {
            let Some(&whole) = row.get(&topic) else { continue };
            for (half, share) in [(topic, 1.0 - share), (new, share)] {
                let mut part = whole;
                part.values().into_iter().for_each(|count| *count *= share);
                row.insert(half, part);
            }
        }
    }

    pub fn fit(&self, topics: usize, labels: usize) -> bool {
        let is_sound = |(&topic, &tally): (&u16, &RepeatTally)| {
            usize::from(topic) < topics && { tally }.values().iter().all(|count| (0.0..1e30).contains(*count))
        };
        self.by_label.keys().all(|&label| (label as usize) < labels)
            && self.by_label.values().chain(self.by_author.values()).flatten().all(is_sound)
    }
}

/// Repeats count in a model's shares, and did not teach it. One with the published parameters has none.
impl Model {
    /// The repeats in a topic.
    pub fn topic_repeats(&self, topic: usize) -> RepeatTally {
        let (mut sum, rows) = (RepeatTally::default(), self.annex().repeats.by_label.values());
        let tallies =
            rows.flat_map(|row| self.parts_of(topic).filter_map(|part| row.get(&part.try_into().ok()?)));
        tallies.for_each(|&tally| sum.add(tally));
        sum
    }

    /// The repeats that one of the [`authors`](Self::authors) has posted, by topic. A merged topic may come more than once.
    pub fn author_repeats(&self, id: u32) -> impl Iterator<Item = (usize, RepeatTally)> {
        let row = self.annex().repeats.by_author.get(&id).into_iter().flatten();
        row.map(|(&topic, &tally)| (self.topic_of(topic.into()), tally))
    }
}
