//! The posts whose sentiment cannot be read, which a model's shares of sentiment leave out.

use std::collections::BTreeMap;

use ndarray::Array2;
use serde::{Deserialize, Serialize};
use tm_corpus::{Language, Languages, Term};

use super::{Model, SentimentSource};

/// The readable and the unreadable posts of each label and topic. The sampler gives every post a label, so the
/// counts alone would have the unreadable ones neutral.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Readability(BTreeMap<u16, BTreeMap<u16, [f64; 2]>>);

impl Readability {
    pub fn add(&mut self, label: u16, topic: u16, is_readable: bool) {
        self.0.entry(label).or_default().entry(topic).or_default()[usize::from(!is_readable)] += 1.0;
    }

    pub fn faded(mut self, keep: f64) -> Self {
        self.0.values_mut().flat_map(BTreeMap::values_mut).flatten().for_each(|count| *count *= keep);
        self
    }

    pub fn is_sound(&self) -> bool {
        self.counts().flatten().all(|count| (0.0..1e30).contains(count))
    }

    fn counts(&self) -> impl Iterator<Item = &[f64; 2]> {
        self.0.values().flat_map(BTreeMap::values)
    }

    /// Moves a `share` of the posts in `topic` to a `new` one.
    pub fn split(&mut self, topic: u16, new: u16, share: f64) {
        for row in self.0.values_mut() {
            let Some(&whole) = row.get(&topic) else { continue };
            row.extend(
                [(topic, 1.0 - share), (new, share)]
                    .map(|(half, share)| (half, whole.map(|count| count * share))),
            );
        }
    }

    /// The share of a label that is readable in the topic with these `parts`. What has no posts is like the rest of
    /// its topic.
    fn share(&self, label: usize, parts: impl Iterator<Item = usize> + Clone) -> f64 {
        let add = |a: [f64; 2], b: [f64; 2]| [a[0] + b[0], a[1] + b[1]];
        let cell = |row: &BTreeMap<_, _>| {
            parts.clone().filter_map(|part| row.get(&(part as u16)).copied()).reduce(add)
        };
        let of_topic = || self.0.values().filter_map(cell).fold([0.0; 2], add);
        let [readable, unreadable] = self.0.get(&(label as u16)).and_then(cell).unwrap_or_else(of_topic);
        if unreadable > 0.0 { readable / (readable + unreadable) } else { 1.0 }
    }
}

impl SentimentSource {
    /// Whether it is the built-in lexicon of a published model, and the post is not English. Evidence says for itself.
    pub(crate) fn lacks_language<'t>(
        &self,
        languages: impl FnOnce() -> Languages,
        terms: impl Iterator<Item = Term<'t>> + Clone,
    ) -> bool {
        let is_foreign =
            |languages: Languages| !languages.is_english() && languages.of(terms) != Language::ENGLISH;
        matches!(self, Self::Lexicon { lexicon, .. } if lexicon.is_built_in() && is_foreign(languages()))
    }
}

impl Model {
    /// How many of the posts that it has learned from have no sentiment, because it cannot read their language. After
    /// an update the older ones count as far as they were kept.
    pub fn unreadable_posts(&self) -> u64 {
        self.annex().readability.counts().map(|[_, unreadable]| unreadable).sum::<f64>().round() as u64
    }

    /// Whether its lexicon, labels or an encoder have taught it the sentiment of posts in `language`.
    pub fn reads(&self, language: Language) -> bool {
        match self.sentiment_source() {
            SentimentSource::None => false,
            SentimentSource::Lexicon { lexicon, .. } => {
                !lexicon.is_built_in() || language == Language::ENGLISH
            }
            SentimentSource::Evidence(evidence) => evidence.reads(language),
        }
    }

    /// The part of each of the corpus's `shares`, which are labels by topics, whose sentiment can be read.
    pub(super) fn readable_part(&self, shares: &Array2<f64>) -> Array2<f64> {
        let share = |(label, topic)| {
            shares[(label, topic)] * self.annex().readability.share(label, self.parts_of(topic))
        };
        Array2::from_shape_fn(shares.dim(), share)
    }
}
