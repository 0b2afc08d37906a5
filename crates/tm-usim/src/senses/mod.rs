//! Word sense induction, and how the mix of a word's senses changes.

mod change;
mod classifier;
mod contexts;
mod induction;
mod ranking;
mod slices;
mod telling;

use std::fmt;

pub use change::{Change, Slice};
use classifier::Classifier;
use contexts::Word;
pub use ranking::{Shift, WordChange};
use rayon::prelude::*;
pub use slices::Slices;
use tm_corpus::Corpus;

use crate::context::as_word;
use crate::target_index::TargetIndex;
use crate::token_table::TokenTable;
use crate::word_vectors::WordVectors;
use crate::{Error, Target};

/// The most uses that senses are found in.
const SAMPLE: usize = 3000;
/// How many typical posts a sense has.
const TYPICAL: usize = 5;
/// The uses that one task gives their senses.
const TASK_USES: usize = 1024;

/// Finds the senses that words have in a corpus, and the words whose senses change.
///
/// ```
/// use tm_usim::{SenseFinder, Slices, Target};
///
/// // A real corpus is some hundred thousand posts: `Corpus::from_path("tweets.csv")?`.
/// let posts = [["cold beer at the wine bar downtown"; 40], ["dark chocolate bar sweet with nuts"; 40]].concat();
/// let corpus = tm_corpus::Corpus::from_texts(posts)?;
/// let finder = SenseFinder::new(&corpus, 0)?;
/// let bar = finder.senses(&Target::new("bar"))?;
/// assert_eq!(bar.senses.len(), 2);
///
/// let slices = Slices::new(&corpus, |post| Some(if post.index() < 40 { "before" } else { "after" }))?;
/// assert!(finder.change(&bar, &slices).p_value < 0.01);
/// # Ok::<(), tm_usim::Error>(())
/// ```
pub struct SenseFinder<'a> {
    corpus: &'a Corpus,
    vectors: WordVectors,
    /// Each token's number among the `vectors`.
    ids: TokenTable<Option<u32>>,
    seed: u64,
}

impl fmt::Debug for SenseFinder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SenseFinder").field("posts", &self.corpus.len()).finish_non_exhaustive()
    }
}

/// The senses of one word.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Senses {
    /// One or more, the most frequent first.
    pub senses: Vec<Sense>,
    /// Every post that uses the word, in order.
    pub uses: Vec<Use>,
}

/// One sense of a word.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sense {
    /// How many posts use it.
    pub uses: usize,
    /// Its share of the posts that use the word.
    pub share: f64,
    /// Up to ten words and hashtags that set its posts apart, the most telling first.
    pub words: Vec<String>,
    /// Up to five posts, as indices into the corpus, the most typical first.
    pub typical: Vec<usize>,
}

/// A post's first use of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Use {
    /// The post's index in the corpus.
    pub post: usize,
    /// An index into [`Senses::senses`].
    pub sense: usize,
}

impl<'a> SenseFinder<'a> {
    /// Learns word vectors from the corpus, which is most of the work for one word. The seed decides all that is
    /// random.
    ///
    /// # Errors
    /// If the corpus has hardly any words.
    pub fn new(corpus: &'a Corpus, seed: u64) -> Result<Self, Error> {
        Self::with_background(corpus, corpus, seed)
    }

    /// Learns the word vectors from other posts, which should be cleaned in the same way. A corpus that is small, or
    /// was gathered by searching for the word, needs that.
    ///
    /// # Errors
    /// If the background has hardly any words.
    pub fn with_background(corpus: &'a Corpus, background: &Corpus, seed: u64) -> Result<Self, Error> {
        let vectors = WordVectors::fit(background, seed)?;
        let ids = TokenTable::new(corpus, |name, _| vectors.id(as_word(name)));
        Ok(Self { corpus, vectors, ids, seed })
    }

    /// Finds how many senses a word has, and gives one to each post that uses it. Posts that the corpus does not train
    /// on are left out.
    ///
    /// # Errors
    /// If no post uses the word.
    pub fn senses(&self, target: &Target) -> Result<Senses, Error> {
        let targets = [target.cleaned(self.corpus.cleaner())];
        let index = TargetIndex::new(self.corpus, &targets);
        let word = Word { finder: self, index: &index, number: 0, target: &targets[0] };
        let posts = word.posts();
        if posts.is_empty() {
            return Err(Error::Unused(target.lemma().into()));
        }
        let sample = word.contexts(&word.sample(SAMPLE));
        let found = induction::senses(&sample);

        // Uses of the sample keep the sense that they have, for the classifier has learned their words from them.
        let classifier = Classifier::fit(&sample, &found);
        let classify = |posts: &[usize]| classifier.predict(&word.contexts(posts));
        let guesses: Vec<usize> = posts.par_chunks(TASK_USES).flat_map_iter(classify).collect();
        let sense = |post, guess| sample.posts.binary_search(&post).map_or(guess, |at| found[at]);
        let mut all: Vec<_> = posts.iter().zip(guesses).map(|(&post, guess)| sense(post, guess)).collect();

        let (sizes, typical) = (induction::sizes(&all), classifier.typical(&sample, &found, TYPICAL));
        let described = word.telling_words(&sample.posts, &found).into_iter().zip(typical).zip(&sizes);
        let mut senses: Vec<_> = described
            .map(|((words, typical), &uses)| Sense {
                uses,
                share: uses as f64 / all.len() as f64,
                words,
                typical,
            })
            .collect();
        senses.sort_by_key(|sense| std::cmp::Reverse(sense.uses));
        induction::renumber(&mut all);
        Ok(Senses { senses, uses: uses(&posts, &all) })
    }
}

fn uses(posts: &[usize], senses: &[usize]) -> Vec<Use> {
    posts.iter().zip(senses).map(|(&post, &sense)| Use { post, sense }).collect()
}
