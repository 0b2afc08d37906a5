//! The results whose serialised form is flatter than their Rust form. `docs/evaluation.md` lists the names.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Candidate, Comparison, Spread, TopicQuality};
use crate::{Coherence, TopicCoherence, TopicWindowCoherence, WindowCoherence};

/// A [`TopicQuality`], or nulls where there is none.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct QualityFields {
    coherence: Option<f64>,
    umass: Option<f64>,
    c_v: Option<f64>,
    c_npmi: Option<f64>,
    diversity: Option<f64>,
    scored_topics: usize,
    missing_top_words: usize,
    topic_scores: Vec<TopicFields>,
}

#[derive(Serialize, Deserialize)]
struct TopicFields {
    topic: usize,
    words: Vec<String>,
    coherence: f64,
    umass: f64,
    c_v: f64,
    c_npmi: f64,
    missing_top_words: usize,
}

impl From<TopicQuality> for QualityFields {
    fn from(quality: TopicQuality) -> Self {
        let missing_top_words = quality.missing_words();
        let TopicQuality { topics, top_words, coherence, window_coherence, diversity } = quality;
        let scores = coherence.topics.into_iter().zip(window_coherence.topics);
        let topic_scores: Vec<_> = (topics.into_iter().zip(top_words).zip(scores))
            .map(|((topic, words), (whole, windowed))| TopicFields {
                topic,
                words,
                coherence: whole.npmi,
                umass: whole.umass,
                c_v: windowed.c_v,
                c_npmi: windowed.c_npmi,
                missing_top_words: whole.missing_words,
            })
            .collect();
        Self {
            coherence: Some(coherence.npmi),
            umass: Some(coherence.umass),
            c_v: Some(window_coherence.c_v),
            c_npmi: Some(window_coherence.c_npmi),
            diversity: Some(diversity),
            scored_topics: topic_scores.len(),
            missing_top_words,
            topic_scores,
        }
    }
}

impl QualityFields {
    fn into_quality(self) -> Option<TopicQuality> {
        let scores = self.topic_scores.iter().map(|topic| {
            let &TopicFields {
                coherence: npmi, umass, c_v, c_npmi, missing_top_words: missing_words, ..
            } = topic;
            let pairs = (0..topic.words.len()).sum();
            (
                TopicCoherence { npmi, umass, missing_words, pairs },
                TopicWindowCoherence { c_v, c_npmi, pairs },
            )
        });
        let (whole, windowed) = scores.unzip();
        let (topics, top_words) = self.topic_scores.into_iter().map(|it| (it.topic, it.words)).unzip();
        Some(TopicQuality {
            topics,
            top_words,
            coherence: Coherence { npmi: self.coherence?, umass: self.umass?, topics: whole },
            window_coherence: WindowCoherence { c_v: self.c_v?, c_npmi: self.c_npmi?, topics: windowed },
            diversity: self.diversity?,
        })
    }
}

impl<'de> Deserialize<'de> for TopicQuality {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        optional_quality::deserialize(deserializer)?
            .ok_or_else(|| de::Error::custom("a topic score is missing"))
    }
}

pub(super) mod optional_quality {
    use super::{Deserialize, Deserializer, QualityFields, Serialize, Serializer, TopicQuality};

    pub fn serialize<S: Serializer>(
        quality: &Option<TopicQuality>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        quality.clone().map(QualityFields::from).unwrap_or_default().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<TopicQuality>, D::Error> {
        QualityFields::deserialize(deserializer).map(QualityFields::into_quality)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Spread")]
pub(super) struct PerplexitySpread {
    #[serde(rename = "perplexity")]
    mean: f64,
    #[serde(rename = "perplexity_deviation")]
    deviation: Option<f64>,
}

impl Serialize for Comparison<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Results<'a> {
            training_posts: usize,
            results: &'a [Candidate],
            /// The number of topics for each model.
            recommended: BTreeMap<&'a str, usize>,
        }
        let best = self.candidates().iter().filter_map(|candidate| self.recommended(&candidate.name));
        let recommended = best.map(|best| (best.name.as_str(), best.topics)).collect();
        Results { training_posts: self.train.len(), results: self.candidates(), recommended }
            .serialize(serializer)
    }
}
