//! Which languages of a corpus the lexicon and the labels can read.

use serde::{Deserialize, Serialize};
use tm_corpus::{Corpus, Lexicon, TokenKind};

use crate::score::Tally;
use crate::{Reading, Sentiment};

/// So many labels teach a language that the lexicon lacks, as do labels on half of its posts.
const LEAST_LABELS: usize = 50;
/// The caller's lexicon is of a language if it has words in this share of its posts, against the language that it
/// fits best. It has a few of any other's by chance.
const LEAST_RELATIVE_COVERAGE: f64 = 0.5;

/// How much of a language's posts can be read. Saved files name it by its place in this list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Reach {
    /// Only a post with a term of the lexicon, such as an emoji. Any other may be full of feeling.
    Scored,
    /// Every post's sign, since labels have taught that, but nothing has taught which posts are neutral.
    Polarity,
    /// Every post, so that one with no sign of feeling is neutral.
    All,
}

impl Reach {
    #[inline]
    pub(crate) fn reading(self, tally: &Tally, gains: [f32; 2]) -> Reading {
        /// Makes a post neutral with a probability of 5%.
        const POLAR: f32 = 3.0;
        let reading = tally.reading(gains);
        match self {
            Self::Scored if !tally.has_scored_term() => Reading::UNREADABLE,
            Self::Polarity if reading.polarity == 0.0 => Reading::UNREADABLE,
            Self::Polarity => Reading { subjectivity: reading.subjectivity.max(POLAR), ..reading },
            _ => reading,
        }
    }

    /// What the `labels` of one language's posts teach.
    pub(crate) fn of_labels(labels: impl Iterator<Item = Option<Sentiment>>) -> Self {
        let (mut counts, mut posts) = ([0; 3], 0);
        for label in labels {
            label.into_iter().for_each(|label| counts[label as usize] += 1);
            posts += 1;
        }
        let are_enough = counts.iter().sum::<usize>() >= LEAST_LABELS.min(posts / 2);
        match counts.map(|count| count > 0) {
            [true, false, true] if are_enough => Self::Polarity,
            [true, true, true] if are_enough => Self::All,
            _ => Self::Scored,
        }
    }

    /// What the caller's cleaned `lexicon` reads of each of so many `languages`. `of_posts` has each post's.
    pub(crate) fn of_lexicon(
        lexicon: &Lexicon,
        corpus: &Corpus,
        of_posts: &[u8],
        languages: usize,
    ) -> Vec<Self> {
        let is_scored = [TokenKind::Word, TokenKind::Hashtag, TokenKind::Rare].map(|kind| {
            let is_scored =
                |term: &str| term.starts_with(char::is_alphabetic) && lexicon.score(term).is_some();
            corpus.vocabulary(kind).iter().map(is_scored).collect::<Vec<_>>()
        });
        let mut counts = vec![[0.0; 2]; languages];
        for (post, &language) in corpus.posts().zip(of_posts) {
            let mut tokens = post.tokens().filter(|token| token.kind != TokenKind::Stop);
            let is_covered = tokens.any(|token| is_scored[token.kind as usize][token.id as usize]);
            counts[usize::from(language)][usize::from(is_covered)] += 1.0;
        }
        // The prior posts keep a language with a handful from being the best.
        let coverages = counts.iter().map(|[bare, covered]| covered / (bare + covered + 10.0));
        let least = LEAST_RELATIVE_COVERAGE * coverages.clone().fold(0.0, f64::max);
        coverages.map(|coverage| if coverage >= least { Self::All } else { Self::Scored }).collect()
    }
}
