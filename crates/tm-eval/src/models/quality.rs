//! How a model's topics read.

use tm_corpus::{Corpus, PostView, TokenKind};
use tm_models::TopicModel;

use crate::coherence::Index;
use crate::error::at_least;
use crate::top_words::TopWords;
use crate::{Coherence, Error, diversity};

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
    let names: Vec<Vec<&str>> =
        topics.iter().map(|words| words.as_ref().iter().map(W::as_ref).collect()).collect();
    let top_words = TopWords::new(&names, 2)?;

    // For each kind of token, the number of the top word that each id stands for.
    let mut numbers: [Vec<Option<usize>>; 4] = Default::default();
    for kind in [TokenKind::Word, TokenKind::Hashtag, TokenKind::Rare, TokenKind::Stop] {
        let vocabulary = corpus.vocabulary(kind);
        numbers[kind as usize] = vec![None; vocabulary.len()];
        for (name, &number) in &top_words.numbers {
            if let Some(id) = vocabulary.id(name) {
                numbers[kind as usize][id as usize] = Some(number);
            }
        }
    }
    let documents = corpus
        .posts()
        .filter(PostView::is_trained)
        .map(|post| post.tokens().filter_map(|token| numbers[token.kind as usize][token.id as usize]));
    Ok(Index::new(top_words.numbers.len(), documents)?.score_all(&top_words.topics))
}
