//! How a model's topics read.

use std::fmt;

use serde::Serialize;
use tm_corpus::{Corpus, PostView, TokenKind};
use tm_models::TopicModel;

use super::fields::QualityFields;
use crate::coherence::Index;
use crate::error::at_least;
use crate::top_words::TopWords;
use crate::{Coherence, Error, WindowCoherence, Windows, diversity};

/// The coherence and diversity of a model's topics. Those with fewer than two words, such as empty ones, have no
/// pair of words to score and are left out.
#[derive(Clone, PartialEq, Serialize)]
#[serde(into = "QualityFields")]
#[non_exhaustive]
pub struct TopicQuality {
    /// The numbers of the topics that were scored.
    pub topics: Vec<usize>,
    /// Their top words.
    pub top_words: Vec<Vec<String>>,
    /// Their coherence, in the same order.
    pub coherence: Coherence,
    /// Their coherence in sliding windows.
    pub window_coherence: WindowCoherence,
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
        Self::with_windows(model, reference, n, Windows::default())
    }

    /// As [`of`](Self::of), with other sliding windows than gensim's.
    ///
    /// # Errors
    ///
    /// `n` is under 2, or as for [`corpus_window_coherence`].
    pub fn with_windows(
        model: &dyn TopicModel,
        reference: &Corpus,
        n: usize,
        windows: Windows,
    ) -> Result<Option<Self>, Error> {
        at_least(2, "top words", n)?;
        let (topics, lists): (Vec<_>, Vec<_>) =
            model.top_words(n).into_iter().enumerate().filter(|(_, words)| words.len() >= 2).unzip();
        if topics.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self {
            topics,
            coherence: corpus_coherence(&lists, reference)?,
            window_coherence: corpus_window_coherence(&lists, reference, windows)?,
            diversity: diversity(&lists)?,
            top_words: lists.iter().map(|words| words.iter().map(|&word| word.into()).collect()).collect(),
        }))
    }

    /// How many top words the reference posts lack. Each pulls coherence down.
    pub fn missing_words(&self) -> usize {
        self.coherence.topics.iter().map(|topic| topic.missing_words).sum()
    }
}

impl fmt::Debug for TopicQuality {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TopicQuality")
            .field("topics", &self.topics.len())
            .field("npmi", &self.coherence.npmi)
            .field("c_v", &self.window_coherence.c_v)
            .field("diversity", &self.diversity)
            .finish_non_exhaustive()
    }
}

/// [`coherence`](crate::coherence()) against the posts of a corpus, with top words and hashtags by name.
///
/// Names are matched as the corpus spells them, so clean it as the model's training posts were cleaned. A word
/// counts even if this corpus holds it as rare or as a stop word. Posts that the corpus sets aside, as
/// duplicates or for their language, do not count.
///
/// # Errors
///
/// As for [`coherence`](crate::coherence()).
///
/// ```
/// let corpus = tm_corpus::Corpus::from_texts(["Rain again #weather", "More RAIN! #weather", "Great goal"])?;
/// let scores = tm_eval::corpus_coherence(&[["rain", "#weather"]], &corpus)?;
/// assert_eq!(scores.npmi, 1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn corpus_coherence<W: AsRef<str>>(
    topics: &[impl AsRef<[W]>],
    corpus: &Corpus,
) -> Result<Coherence, Error> {
    let names = names(topics);
    let top_words = TopWords::new(&names)?;
    let numbers = numbers_by_id(&top_words, corpus);
    let documents = corpus
        .posts()
        .filter(PostView::is_trained)
        .map(|post| post.tokens().filter_map(|token| numbers[token.kind as usize][token.id as usize]));
    Index::new(top_words.numbers.len(), documents)?.score_all(&top_words.topics)
}

/// [`window_coherence`](crate::window_coherence) against the posts of a corpus, taken as by [`corpus_coherence`].
/// A rare word takes a place in a window. A stop word takes none, unless it is a top word.
///
/// # Errors
///
/// As for [`window_coherence`](crate::window_coherence).
pub fn corpus_window_coherence<W: AsRef<str>>(
    topics: &[impl AsRef<[W]>],
    corpus: &Corpus,
    windows: Windows,
) -> Result<WindowCoherence, Error> {
    let names = names(topics);
    let top_words = TopWords::new(&names)?;
    let numbers = &numbers_by_id(&top_words, corpus);
    let documents = corpus.posts().filter(PostView::is_trained).map(|post| {
        post.tokens().filter_map(|token| {
            let number = numbers[token.kind as usize][token.id as usize];
            (number.is_some() || token.kind != TokenKind::Stop).then_some(number)
        })
    });
    windows.score(&top_words, documents)
}

fn names<'a, W: AsRef<str> + 'a>(topics: &'a [impl AsRef<[W]>]) -> Vec<Vec<&'a str>> {
    topics.iter().map(|words| words.as_ref().iter().map(W::as_ref).collect()).collect()
}

/// For each kind of token, the number of the top word that each id stands for.
fn numbers_by_id(top_words: &TopWords<&str>, corpus: &Corpus) -> [Vec<Option<usize>>; 4] {
    [TokenKind::Word, TokenKind::Hashtag, TokenKind::Rare, TokenKind::Stop].map(|kind| {
        corpus.vocabulary(kind).iter().map(|name| top_words.numbers.get(&name).copied()).collect()
    })
}
