//! Where the posts lie that a model counts, and did not learn from.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// They add to the model's shares. Inference leaves them out, so that no post's topic depends on another's retweets.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RepeatCounts {
    /// By topic and label: the repeats, or their sentences or tokens where those take topics.
    #[serde(with = "pairs")]
    pub sizes: BTreeMap<(u16, u16), f64>,
    /// The same by author and topic.
    #[serde(with = "pairs")]
    pub by_author: BTreeMap<(u32, u16), f64>,
    /// By topic: their words and their hashtags, which is how spam shows.
    pub tokens: BTreeMap<u16, [f64; 2]>,
}

impl RepeatCounts {
    pub fn faded(mut self, keep: f64) -> Self {
        const NEGLIGIBLE: f64 = 0.01;
        let counts = self.sizes.values_mut().chain(self.by_author.values_mut());
        counts.chain(self.tokens.values_mut().flatten()).for_each(|count| *count *= keep);
        self.by_author.retain(|_, count| *count > NEGLIGIBLE);
        self
    }

    /// An author's topics and counts.
    pub fn of_author(&self, author: u32) -> impl Iterator<Item = (usize, f64)> {
        self.by_author.range((author, 0)..=(author, u16::MAX)).map(|(key, &count)| (key.1.into(), count))
    }

    pub fn fit(&self, topics: usize, labels: usize) -> bool {
        let is_topic = |topic: u16| usize::from(topic) < topics;
        let counts = self.sizes.values().chain(self.by_author.values());
        counts.chain(self.tokens.values().flatten()).all(|count| (0.0..1e30).contains(count))
            && self.sizes.keys().all(|&(topic, label)| is_topic(topic) && usize::from(label) < labels)
            && self.by_author.keys().map(|key| key.1).chain(self.tokens.keys().copied()).all(is_topic)
    }
}

/// Saves a map as a list, since JSON takes no pair as a key.
mod pairs {
    use super::*;

    pub fn serialize<K: Serialize, S: serde::Serializer>(
        map: &BTreeMap<K, f64>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        to.collect_seq(map)
    }

    pub fn deserialize<'de, K: Deserialize<'de> + Ord, D: serde::Deserializer<'de>>(
        from: D,
    ) -> Result<BTreeMap<K, f64>, D::Error> {
        Vec::deserialize(from).map(BTreeMap::from_iter)
    }
}
