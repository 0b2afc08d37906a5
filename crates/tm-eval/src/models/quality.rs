//! How a model's topics read.

use tm_corpus::Corpus;
use tm_models::TopicModel;

use crate::error::at_least;
use crate::{Coherence, Error, corpus_coherence, diversity};

/// The coherence and diversity of a model's topics. Those with fewer than two words, such as empty ones, have no
/// pair of words to score and are left out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TopicQuality {
    /// The numbers of the topics that were scored.
    pub topics: Vec<usize>,
    /// Their top words.
    pub top_words: Vec<Vec<String>>,
    /// Their coherence, in the same order.
    pub coherence: Coherence,
    /// The [`diversity`] of their top words.
    pub diversity: f64,
}

impl TopicQuality {
    /// Scores the `n` top words of each topic of any model, yours too, against the `reference` posts. It is `None`
    /// if no topic has two words.
    ///
    /// # Errors
    ///
    /// `n` is under 2, or as for [`corpus_coherence`].
    pub fn of(model: &dyn TopicModel, reference: &Corpus, n: usize) -> Result<Option<Self>, Error> {
        at_least(2, "top words", n)?;
        let (topics, lists): (Vec<_>, Vec<_>) =
            model.top_words(n).into_iter().enumerate().filter(|(_, words)| words.len() >= 2).unzip();
        if topics.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self {
            topics,
            coherence: corpus_coherence(&lists, reference)?,
            diversity: diversity(&lists)?,
            top_words: lists.iter().map(|words| words.iter().map(|&word| word.into()).collect()).collect(),
        }))
    }

    /// How many top words the reference posts lack. Each pulls coherence down.
    pub fn missing_words(&self) -> usize {
        self.coherence.topics.iter().map(|topic| topic.missing_words).sum()
    }
}
