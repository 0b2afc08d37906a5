use serde::{Deserialize, Serialize};

/// Which posts and terms of a corpus models learn from: the settings of a
/// [`CorpusBuilder`](super::CorpusBuilder) that a model keeps for its updates. `None` is a limit that was not set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Filter {
    /// As [`CorpusBuilder::min_count`](super::CorpusBuilder::min_count).
    pub min_count: Option<u64>,
    /// As [`CorpusBuilder::max_post_share`](super::CorpusBuilder::max_post_share).
    pub max_post_share: Option<f64>,
    /// As [`CorpusBuilder::max_vocabulary`](super::CorpusBuilder::max_vocabulary).
    pub max_vocabulary: Option<usize>,
    /// As [`CorpusBuilder::deduplicate`](super::CorpusBuilder::deduplicate).
    pub deduplicate: bool,
    /// The codes of the languages to keep, or none for all.
    pub languages: Vec<String>,
}

impl Filter {
    /// This filter, with the settings of `other` where it has none.
    #[must_use]
    pub fn or(&self, other: &Self) -> Self {
        Self {
            min_count: self.min_count.or(other.min_count),
            max_post_share: self.max_post_share.or(other.max_post_share),
            max_vocabulary: self.max_vocabulary.or(other.max_vocabulary),
            deduplicate: self.deduplicate || other.deduplicate,
            languages: if self.languages.is_empty() { &other.languages } else { &self.languages }.clone(),
        }
    }

    /// The least count, the greatest share of the posts and the size of a vocabulary, with their defaults.
    pub fn limits(&self) -> (u64, f64, usize) {
        let min_count = self.min_count.unwrap_or(2).max(1);
        (min_count, self.max_post_share.unwrap_or(1.0), self.max_vocabulary.unwrap_or(usize::MAX))
    }
}
