//! NPMI and UMass: how often a topic's top words share a document.

use std::borrow::Borrow;
use std::hash::Hash;

use tm_corpus::{Corpus, PostView, TokenKind};

use crate::error::{Error, at_least, at_most};
use crate::top_words::TopWords;

/// Stands in for the probability of two words that never meet. The value is gensim's.
const NEVER: f64 = 1e-12;

/// The coherence of a set of topics. Higher is better.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Coherence {
    /// The mean of the topics' NPMI.
    pub npmi: f64,
    /// The mean of the topics' UMass.
    pub umass: f64,
    /// Each topic's scores, in the order given.
    pub topics: Vec<TopicCoherence>,
}

/// The coherence of one topic: means over all pairs of its top words.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TopicCoherence {
    /// Normalised pointwise mutual information, from -1 through 0 (chance) to 1 (always together).
    pub npmi: f64,
    /// The log-probability of a word given a higher-ranked one, from ln(10⁻¹²) = -27.6 to 0.
    pub umass: f64,
    /// The top words that no reference document has. Their pairs take the lowest score.
    pub missing_words: usize,
}

/// Scores topics, each a list of its top words from the most probable down, against reference documents.
///
/// Words are token ids, strings or anything else that hashes. Two words meet when one document has both.
/// The documents are read once, and a topic's scores do not depend on the other topics.
///
/// Scores are always finite. Words that occur but never meet are given a joint probability of 10⁻¹², as in
/// gensim, and an NPMI of at most 0; a pair with a word that never occurs takes the lowest score.
///
/// # Errors
///
/// There is no topic or no document, or a topic repeats a word or has fewer than 2 or more than 1,000.
///
/// ```
/// let documents = [vec![0, 1, 2], vec![0, 1], vec![2], vec![3]];
/// let scores = tm_eval::coherence(&[[0, 1], [0, 99]], &documents)?;
/// assert_eq!(scores.topics[0].npmi, 1.0);
/// assert_eq!((scores.topics[1].npmi, scores.topics[1].missing_words), (-1.0, 1));
/// # Ok::<(), tm_eval::Error>(())
/// ```
pub fn coherence<W: Hash + Eq>(
    topics: &[impl AsRef<[W]>],
    documents: impl IntoIterator<Item: IntoIterator<Item: Borrow<W>>>,
) -> Result<Coherence, Error> {
    let top_words = TopWords::new(topics, 2)?;
    let numbers = &top_words.numbers;
    let documents = documents
        .into_iter()
        .map(|tokens| tokens.into_iter().filter_map(|token| numbers.get(token.borrow()).copied()));
    Ok(Index::new(numbers.len(), documents)?.score_all(&top_words.topics))
}

/// [`coherence`] against the posts of a corpus, with top words and hashtags by name.
///
/// Names are matched as the corpus spells them, so clean it as the model's training posts were cleaned. A word
/// counts even if this corpus holds it as rare or as a stop word. Posts that the corpus sets aside, as
/// duplicates or for their language, do not count.
///
/// # Errors
///
/// As for [`coherence`].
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

/// Where the top words occur.
struct Index {
    documents: usize,
    /// For each word, the documents that have it, ascending.
    postings: Vec<Vec<u32>>,
}

impl Index {
    /// Each document gives the numbers of the top words in it, which are below `words`.
    fn new(words: usize, documents: impl Iterator<Item: Iterator<Item = usize>>) -> Result<Self, Error> {
        let mut index = Self { documents: 0, postings: vec![Vec::new(); words] };
        for words in documents {
            let document = index.documents as u32;
            index.documents += 1;
            at_most(u32::MAX as usize, "reference documents", index.documents)?;
            for word in words {
                if index.postings[word].last() != Some(&document) {
                    index.postings[word].push(document);
                }
            }
        }
        at_least(1, "reference documents", index.documents)?;
        Ok(index)
    }

    fn score_all(&self, topics: &[Vec<usize>]) -> Coherence {
        let mut marked = vec![false; self.documents];
        let topics: Vec<_> = topics.iter().map(|words| self.score(words, &mut marked)).collect();
        let mean =
            |score: fn(&TopicCoherence) -> f64| topics.iter().map(score).sum::<f64>() / topics.len() as f64;
        Coherence { npmi: mean(|topic| topic.npmi), umass: mean(|topic| topic.umass), topics }
    }

    /// `marked` is scratch with a flag for each document, all clear before and after.
    fn score(&self, words: &[usize], marked: &mut [bool]) -> TopicCoherence {
        let postings = |rank: usize| self.postings[words[rank]].as_slice();
        let share = |documents: usize| documents as f64 / self.documents as f64;

        // Marking the commoner word of a pair and looking up the rarer one costs the least.
        let mut rarest_first: Vec<usize> = (0..words.len()).collect();
        rarest_first.sort_by_key(|&rank| postings(rank).len());

        let (mut npmi_sum, mut umass_sum) = (0.0, 0.0);
        for (position, &common) in rarest_first.iter().enumerate().skip(1) {
            postings(common).iter().for_each(|&document| marked[document as usize] = true);
            for &rare in &rarest_first[..position] {
                let both = postings(rare).iter().filter(|&&document| marked[document as usize]).count();
                let pair = Pair {
                    higher: share(postings(common.min(rare)).len()),
                    lower: share(postings(common.max(rare)).len()),
                    both: share(both),
                };
                npmi_sum += pair.npmi();
                umass_sum += pair.umass();
            }
            postings(common).iter().for_each(|&document| marked[document as usize] = false);
        }

        let pairs = (words.len() * (words.len() - 1) / 2) as f64;
        let missing_words = (0..words.len()).filter(|&rank| postings(rank).is_empty()).count();
        TopicCoherence { npmi: npmi_sum / pairs, umass: umass_sum / pairs, missing_words }
    }
}

/// The shares of documents that have a pair's higher-ranked word, its lower-ranked word, and both.
struct Pair {
    higher: f64,
    lower: f64,
    both: f64,
}

impl Pair {
    fn has_missing_word(&self) -> bool {
        self.higher == 0.0 || self.lower == 0.0
    }

    fn npmi(&self) -> f64 {
        let given_joint = |joint: f64| (joint / (self.higher * self.lower)).ln() / -joint.ln();
        if self.has_missing_word() {
            -1.0
        } else if self.both == 0.0 {
            // Among millions of documents, chance can be rarer still than the stand-in.
            given_joint(NEVER).min(0.0)
        } else if self.both == self.higher && self.both == self.lower {
            // The formula says so too, but is 0/0 for words that are in every document.
            1.0
        } else {
            given_joint(self.both)
        }
    }

    fn umass(&self) -> f64 {
        if self.has_missing_word() { NEVER.ln() } else { (self.both.max(NEVER) / self.higher).ln() }
    }
}
