//! NPMI and UMass: how often a topic's top words share a document.

use std::borrow::Borrow;
use std::fmt;
use std::hash::Hash;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::error::{Error, at_least, at_most};
use crate::top_words::TopWords;

/// Stands in for the probability of two words that never meet. The value is gensim's.
pub(crate) const EPSILON: f64 = 1e-12;

/// The coherence of a set of topics. Higher is better.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Coherence {
    /// The mean NPMI of the topics that have a pair of words.
    pub npmi: f64,
    /// Their mean UMass.
    pub umass: f64,
    /// Each topic's scores, in the order given.
    pub topics: Vec<TopicCoherence>,
}

impl fmt::Debug for Coherence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Coherence")
            .field("npmi", &self.npmi)
            .field("umass", &self.umass)
            .field("topics", &self.topics.len())
            .finish()
    }
}

/// The coherence of one topic: means over all pairs of its top words.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TopicCoherence {
    /// Normalised pointwise mutual information, from -1 through 0 (chance) to 1 (always together).
    pub npmi: f64,
    /// The log-probability of a word given a higher-ranked one, from ln(10⁻¹²) = -27.6 to 0.
    pub umass: f64,
    /// The top words that no reference document has. Their pairs take the lowest score.
    pub missing_words: usize,
    /// Its pairs of words. A topic with none has scores of 0, and no part in the means.
    pub pairs: usize,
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
/// There is no document, no topic has two words, or one repeats a word or has more than 1,000.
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
    let top_words = TopWords::new(topics)?;
    let numbers = &top_words.numbers;
    let documents = documents
        .into_iter()
        .map(|tokens| tokens.into_iter().filter_map(|token| numbers.get(token.borrow()).copied()));
    Index::new(numbers.len(), documents)?.score_all(&top_words.topics)
}

/// The means of two scores over the topics that have any pairs.
pub(crate) fn mean_of_scored(topics: impl Iterator<Item = (usize, [f64; 2])>) -> Result<[f64; 2], Error> {
    let scored: Vec<_> = topics.filter_map(|(pairs, scores)| (pairs > 0).then_some(scores)).collect();
    at_least(1, "topics with two top words or more", scored.len())?;
    Ok([0, 1].map(|at| scored.iter().map(|scores| scores[at]).sum::<f64>() / scored.len() as f64))
}

/// Where the top words occur.
pub(crate) struct Index {
    documents: usize,
    /// For each word, the documents that have it, ascending.
    postings: Vec<Vec<u32>>,
}

impl Index {
    /// Each document gives the numbers of the top words in it, which are below `words`.
    pub fn new(words: usize, documents: impl Iterator<Item: Iterator<Item = usize>>) -> Result<Self, Error> {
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

    pub fn score_all(&self, topics: &[Vec<usize>]) -> Result<Coherence, Error> {
        // Topics share many words, so each word's documents are marked once for all the places where it stands.
        let mut places = vec![Vec::new(); self.postings.len()];
        for (topic, words) in topics.iter().enumerate() {
            words.iter().enumerate().for_each(|(rank, &word)| places[word].push((topic, rank)));
        }
        let mut sums: Vec<_> = topics.iter().map(|words| vec![[0.0; 2]; words.len()]).collect();
        let mut marked = Marked { bits: vec![0; self.documents.div_ceil(64)], shared: HashMap::new() };
        for (documents, places) in self.postings.iter().zip(places) {
            marked.toggle(documents);
            for (topic, rank) in places {
                sums[topic][rank] = self.sum_over_rarer(&topics[topic], rank, &mut marked);
            }
            marked.toggle(documents);
        }

        let score = |(words, sums): (&Vec<usize>, Vec<[f64; 2]>)| {
            let pairs = words.len() * words.len().saturating_sub(1) / 2;
            let [npmi, umass] =
                [0, 1].map(|score| sums.iter().fold(0.0, |all, sum| all + sum[score]) / pairs.max(1) as f64);
            let missing_words = words.iter().filter(|&&word| self.postings[word].is_empty()).count();
            TopicCoherence { npmi, umass, missing_words, pairs }
        };
        let topics: Vec<_> = topics.iter().zip(sums).map(score).collect();
        let [npmi, umass] = mean_of_scored(topics.iter().map(|it| (it.pairs, [it.npmi, it.umass])))?;
        Ok(Coherence { npmi, umass, topics })
    }

    /// The sums of NPMI and of UMass between the marked word, which has `rank`, and the topic's rarer words.
    /// Looking up the rarer word of a pair costs the least.
    fn sum_over_rarer(&self, words: &[usize], rank: usize, marked: &mut Marked) -> [f64; 2] {
        let size = |rank: usize| self.postings[words[rank]].len();
        let share = |documents: usize| documents as f64 / self.documents as f64;
        let rarer = (0..words.len()).filter(|&other| (size(other), other) < (size(rank), rank));
        rarer.fold([0.0; 2], |[npmi, umass], other| {
            let pair = Pair {
                higher: share(size(rank.min(other))),
                lower: share(size(rank.max(other))),
                both: share(marked.shared_with(words[other], &self.postings[words[other]])),
            };
            [npmi + pair.npmi(), umass + pair.umass()]
        })
    }
}

/// The documents of one word.
struct Marked {
    bits: Vec<u64>,
    /// How many of them each other word is in, as far as that has been asked.
    shared: HashMap<usize, usize>,
}

impl Marked {
    /// Marks a word's documents, or clears them again.
    fn toggle(&mut self, documents: &[u32]) {
        documents.iter().for_each(|&document| self.bits[document as usize / 64] ^= 1 << (document % 64));
        self.shared.clear();
    }

    fn shared_with(&mut self, word: usize, documents: &[u32]) -> usize {
        let is_marked = |&&document: &&u32| self.bits[document as usize / 64] >> (document % 64) & 1 == 1;
        *self.shared.entry(word).or_insert_with(|| documents.iter().filter(is_marked).count())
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
            given_joint(EPSILON).min(0.0)
        } else if self.both == self.higher && self.both == self.lower {
            // The formula says so too, but is 0/0 for words that are in every document.
            1.0
        } else {
            given_joint(self.both)
        }
    }

    fn umass(&self) -> f64 {
        if self.has_missing_word() { EPSILON.ln() } else { (self.both.max(EPSILON) / self.higher).ln() }
    }
}
