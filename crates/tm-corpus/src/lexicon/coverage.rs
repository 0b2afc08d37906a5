use std::fmt;

use super::Lexicon;
use crate::{Corpus, TokenKind};

/// How much of a corpus a [`Lexicon`] has scores for. Stop words are not counted.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Coverage {
    /// The share of tokens with a score, from 0 to 1.
    pub tokens: f64,
    /// The share of posts with at least one such token, from 0 to 1.
    pub posts: f64,
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1}% of tokens and {:.1}% of posts", 100.0 * self.tokens, 100.0 * self.posts)
    }
}

impl Lexicon {
    /// How much of `corpus` this lexicon covers, once [`cleaned`](Self::cleaned) as the corpus was.
    ///
    /// ```
    /// use tm_corpus::{Corpus, Lexicon};
    ///
    /// let corpus = Corpus::from_texts(["a lovely walk", "the meeting room"])?;
    /// assert_eq!(Lexicon::vader().coverage(&corpus).to_string(), "25.0% of tokens and 50.0% of posts");
    /// # Ok::<(), tm_corpus::CorpusError>(())
    /// ```
    pub fn coverage(&self, corpus: &Corpus) -> Coverage {
        let lexicon = self.cleaned(corpus.cleaner());
        let is_scored = [TokenKind::Word, TokenKind::Hashtag, TokenKind::Rare].map(|kind| {
            corpus.vocabulary(kind).iter().map(|term| lexicon.score(term).is_some()).collect::<Vec<_>>()
        });
        let (mut tokens, mut scored_tokens, mut scored_posts) = (0, 0, 0);
        for post in corpus.posts() {
            let before = scored_tokens;
            for token in post.tokens().filter(|token| token.kind != TokenKind::Stop) {
                tokens += 1;
                scored_tokens += usize::from(is_scored[token.kind as usize][token.id as usize]);
            }
            scored_posts += usize::from(scored_tokens > before);
        }
        let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
        Coverage { tokens: share(scored_tokens, tokens), posts: share(scored_posts, corpus.len()) }
    }
}
