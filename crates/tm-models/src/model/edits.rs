//! What a person has done to the topics: named, merged or hidden them.
//!
//! None of it touches the counts. Merged topics stay apart in the engine, and are added up wherever they are shown. So a
//! merged topic has the posts of all its parts, which one blurred distribution of words would lose to its neighbours.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Model;
use crate::Error;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Edits {
    names: BTreeMap<usize, String>,
    hidden: BTreeSet<usize>,
    /// The topic that each has been merged into, which is itself no key.
    merged: BTreeMap<usize, usize>,
    /// The topics that have lost a half, and so are no longer what the chains found.
    pub split: BTreeSet<usize>,
}

impl Edits {
    /// Whether these could be the edits of so many topics.
    pub fn fit(&self, topics: usize) -> bool {
        let numbers = self.names.keys().chain(&self.hidden).chain(&self.split).chain(self.merged.keys());
        numbers.chain(self.merged.values()).all(|&topic| topic < topics)
            && self.merged.values().all(|into| !self.merged.contains_key(into))
    }

    /// Moves the value of each topic that has been merged to the topic that it is part of.
    pub fn add_up<T: Copy + Default>(&self, by_topic: &mut [T], add: impl Fn(T, T) -> T) {
        for (&part, &into) in &self.merged {
            (by_topic[into], by_topic[part]) = (add(by_topic[into], by_topic[part]), T::default());
        }
    }

    /// Shares among the other topics whatever probability those that have been merged were given since [`Self::add_up`].
    pub fn rule_out_merged(&self, distribution: &mut [f32]) {
        let lost: f32 = self.merged.keys().map(|&part| std::mem::take(&mut distribution[part])).sum();
        if lost > 0.0 {
            distribution
                .iter_mut()
                .for_each(|probability| *probability = (*probability / (1.0 - lost)).min(1.0));
        }
    }

    /// Notes that `topic` has given a half to the topic `new`, which is hidden if it is.
    pub fn halve(&mut self, topic: usize, new: usize) {
        self.split.insert(topic);
        self.hidden.extend(self.hidden.contains(&topic).then_some(new));
    }

    /// Parts `topic` into those that it was made of.
    pub fn unmerge(&mut self, topic: usize) {
        self.merged.retain(|_, into| *into != topic);
    }
}

/// Topics keep their numbers through every edit, and [updates](Self::update) keep the edits.
///
/// ```
/// # use tm_corpus::{Corpus, sample};
/// # let model = tm_models::Mtm::params(9).fit(&Corpus::from_texts(sample::generate(2_000, 1))?)?;
/// let [flights, trains] = ["my flight from the airport", "my train from the station"];
/// let travel = [flights, trains].map(|text| model.infer(text).topic);
/// let model = model.merge_topics(&travel)?.name_topic(travel[0], "Travel")?;
/// assert_eq!(model.topic_name(model.infer(trains).topic), Some("Travel"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Model {
    /// This model with a name for `topic`. An empty one takes its name away.
    ///
    /// # Errors
    /// If there is no such topic.
    pub fn name_topic(self, topic: usize, name: &str) -> Result<Self, Error> {
        let topic = self.existing(topic)?;
        Ok(self.edited(|edits| match name.trim() {
            "" => _ = edits.names.remove(&topic),
            name => _ = edits.names.insert(topic, name.into()),
        }))
    }

    /// This model with `topics` as one, under the number of the first and the first name that any of them has. The
    /// others are left empty and hidden. It is itself hidden only if all of them were.
    ///
    /// # Errors
    /// If one of them does not exist, or they are not at least two.
    pub fn merge_topics(self, topics: &[usize]) -> Result<Self, Error> {
        let parts: Vec<_> = topics.iter().map(|&topic| self.existing(topic)).collect::<Result<_, _>>()?;
        Error::unless(parts.iter().any(|&part| part != parts[0]), || {
            format!("a merge needs two topics or more, and {topics:?} are one at most")
        })?;
        let (into, name) = (parts[0], parts.iter().find_map(|&part| self.topic_name(part)).map(String::from));
        Ok(self.edited(|edits| {
            edits.merged.values_mut().filter(|old| parts.contains(old)).for_each(|old| *old = into);
            edits.merged.extend(parts.iter().filter(|&&part| part != into).map(|&part| (part, into)));
            if parts.iter().any(|part| !edits.hidden.contains(part)) {
                edits.hidden.remove(&into);
            }
            edits.names.extend(name.map(|name| (into, name)));
        }))
    }

    /// This model with `topic` [hidden](Self::is_hidden).
    ///
    /// # Errors
    /// If there is no such topic.
    pub fn hide_topic(self, topic: usize) -> Result<Self, Error> {
        let topic = self.existing(topic)?;
        Ok(self.edited(|edits| _ = edits.hidden.insert(topic)))
    }

    /// This model with `topic` hidden no longer.
    ///
    /// # Errors
    /// If there is no such topic.
    pub fn show_topic(self, topic: usize) -> Result<Self, Error> {
        let topic = self.existing(topic)?;
        Ok(self.edited(|edits| _ = edits.hidden.remove(&topic)))
    }

    /// The name that a person gave a topic.
    pub fn topic_name(&self, topic: usize) -> Option<&str> {
        self.edits().names.get(&topic).map(String::as_str)
    }

    /// Whether a topic is to be left out of lists and reports, because it was hidden or merged into another. A topic
    /// that was hidden keeps its posts, so that no other share changes.
    pub fn is_hidden(&self, topic: usize) -> bool {
        self.edits().hidden.contains(&topic) || self.edits().merged.contains_key(&topic)
    }

    /// The numbers of the topics that are not [hidden](Self::is_hidden).
    pub fn shown_topics(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.topic_count()).filter(|&topic| !self.is_hidden(topic))
    }

    /// The topic that one of the [engine's](Self::estimates) components counts for. Given a topic's number, that is
    /// the topic itself, or the one that it was merged into.
    pub fn topic_of(&self, component: usize) -> usize {
        let topic = component % self.topic_count();
        self.edits().merged.get(&topic).copied().unwrap_or(topic)
    }

    /// The engine's topics that make up `topic`.
    pub(crate) fn parts_of(&self, topic: usize) -> impl Iterator<Item = usize> + Clone {
        let merged = &self.edits().merged;
        let others = merged.iter().filter(move |(_, into)| **into == topic).map(|(&part, _)| part);
        (!merged.contains_key(&topic)).then_some(topic).into_iter().chain(others)
    }

    /// The topic that a person means by a number.
    pub(super) fn existing(&self, topic: usize) -> Result<usize, Error> {
        let last = self.topic_count() - 1;
        Error::unless(topic <= last, || format!("there is no topic {topic}: the model's are 0 to {last}"))?;
        Ok(self.topic_of(topic))
    }

    pub(super) fn edits(&self) -> &Edits {
        &self.annex().edits
    }

    pub(super) fn edited(self, change: impl FnOnce(&mut Edits)) -> Self {
        self.with_metadata(|metadata| change(&mut metadata.annex.edits))
    }
}
