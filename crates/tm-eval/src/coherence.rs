//! NPMI and UMass: how often a topic's top words share a document.

use std::borrow::Borrow;
use std::hash::Hash;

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
    let index = Index::new(&top_words, documents)?;
    let mut marked = vec![false; index.documents];
    let topics: Vec<_> = top_words.topics.iter().map(|words| index.score(words, &mut marked)).collect();
    let mean =
        |score: fn(&TopicCoherence) -> f64| topics.iter().map(score).sum::<f64>() / topics.len() as f64;
    Ok(Coherence { npmi: mean(|topic| topic.npmi), umass: mean(|topic| topic.umass), topics })
}

/// Where the top words occur.
struct Index {
    documents: usize,
    /// For each word, the documents that have it, ascending.
    postings: Vec<Vec<u32>>,
}

impl Index {
    fn new<W: Hash + Eq>(
        top_words: &TopWords<W>,
        documents: impl IntoIterator<Item: IntoIterator<Item: Borrow<W>>>,
    ) -> Result<Self, Error> {
        let mut index = Self { documents: 0, postings: vec![Vec::new(); top_words.numbers.len()] };
        for tokens in documents {
            let document = index.documents as u32;
            index.documents += 1;
            at_most(u32::MAX as usize, "reference documents", index.documents)?;
            tokens.into_iter().for_each(|token| {
                if let Some(&word) = top_words.numbers.get(token.borrow())
                    && index.postings[word].last() != Some(&document)
                {
                    index.postings[word].push(document);
                }
            });
        }
        at_least(1, "reference documents", index.documents)?;
        Ok(index)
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
