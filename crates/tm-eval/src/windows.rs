//! C_v and NPMI in a sliding window, as gensim computes them.

use std::borrow::Borrow;
use std::fmt;
use std::hash::Hash;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::coherence::{EPSILON, mean_of_scored};
use crate::error::{Error, at_least};
use crate::top_words::TopWords;

/// The sizes of the sliding windows, in tokens. The defaults are gensim's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Windows {
    /// For C_v: 110.
    pub c_v: usize,
    /// For NPMI: 10.
    pub c_npmi: usize,
}

impl Default for Windows {
    fn default() -> Self {
        Self { c_v: 110, c_npmi: 10 }
    }
}

/// The coherence of a set of topics in sliding windows. Higher is better.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WindowCoherence {
    /// The mean C_v of the topics that have a pair of words.
    pub c_v: f64,
    /// Their mean NPMI.
    pub c_npmi: f64,
    /// Each topic's scores, in the order given.
    pub topics: Vec<TopicWindowCoherence>,
}

impl fmt::Debug for WindowCoherence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WindowCoherence")
            .field("c_v", &self.c_v)
            .field("c_npmi", &self.c_npmi)
            .field("topics", &self.topics.len())
            .finish()
    }
}

/// The coherence of one topic in sliding windows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TopicWindowCoherence {
    /// The mean cosine between a word's vector of NPMI with the topic's words, and the sum of those vectors.
    pub c_v: f64,
    /// The mean NPMI of its pairs of words.
    pub c_npmi: f64,
    /// Its pairs of words. A topic with none has scores of 0, and no part in the means.
    pub pairs: usize,
}

/// gensim's `c_v` and `c_npmi` of topics, each a list of its top words, against reference documents.
///
/// Two words meet when one window has both. A window moves a token at a time, and a shorter document is one window.
/// A word that no document has, for which gensim has no finite score, gets an NPMI of -1 and a vector of zeros.
///
/// # Errors
///
/// A window is under 2 tokens, or as for [`coherence`](crate::coherence()).
///
/// ```
/// use tm_eval::{Windows, window_coherence};
///
/// let documents = [vec!["rain", "and", "then", "wind"], vec!["goal"]];
/// let npmi = |c_npmi| window_coherence(&[["rain", "wind"]], &documents, Windows { c_npmi, c_v: 110 });
/// assert!(npmi(4)?.c_npmi > 0.99 && npmi(3)?.c_npmi < -0.9);
/// # Ok::<(), tm_eval::Error>(())
/// ```
pub fn window_coherence<W: Hash + Eq>(
    topics: &[impl AsRef<[W]>],
    documents: impl IntoIterator<Item: IntoIterator<Item: Borrow<W>>>,
    windows: Windows,
) -> Result<WindowCoherence, Error> {
    let top_words = TopWords::new(topics)?;
    let numbers = &top_words.numbers;
    let documents = documents
        .into_iter()
        .map(|tokens| tokens.into_iter().map(|token| numbers.get(token.borrow()).copied()));
    windows.score(&top_words, documents)
}

impl Windows {
    pub(crate) fn check(self) -> Result<(), Error> {
        at_least(2, "tokens in a window", self.c_v.min(self.c_npmi))
    }

    /// Each document gives, for every token, its number among the top words if it has one.
    pub(crate) fn score<W>(
        self,
        top_words: &TopWords<W>,
        documents: impl Iterator<Item: Iterator<Item = Option<usize>>>,
    ) -> Result<WindowCoherence, Error> {
        self.check()?;
        let index = |size| WindowIndex { size, windows: 0, spans: vec![Vec::new(); top_words.numbers.len()] };
        let (mut for_c_v, mut for_npmi, mut tokens) = (index(self.c_v), index(self.c_npmi), Vec::new());
        for document in documents {
            tokens.clear();
            tokens.extend(document);
            for_c_v.add(&tokens);
            for_npmi.add(&tokens);
        }
        at_least(1, "reference documents", for_c_v.windows)?;

        let score = |words: &Vec<usize>| match words.len() {
            0 | 1 => TopicWindowCoherence::default(),
            n => TopicWindowCoherence {
                c_v: for_c_v.c_v(words),
                c_npmi: for_npmi.mean_npmi(words),
                pairs: n * (n - 1) / 2,
            },
        };
        let topics: Vec<_> = top_words.topics.iter().map(score).collect();
        let [c_v, c_npmi] = mean_of_scored(topics.iter().map(|it| (it.pairs, [it.c_v, it.c_npmi])))?;
        Ok(WindowCoherence { c_v, c_npmi, topics })
    }
}

/// The end of a span whose word is still in the window.
const OPEN: usize = usize::MAX;

/// Which windows of one size have each top word. Windows are numbered through all documents.
struct WindowIndex {
    size: usize,
    windows: usize,
    /// For each word, its runs of windows, ascending.
    spans: Vec<Vec<Range<usize>>>,
}

impl WindowIndex {
    fn add(&mut self, tokens: &[Option<usize>]) {
        for (at, &token) in tokens.iter().enumerate() {
            if let Some(first) = at.checked_sub(self.size) {
                self.windows += 1;
                // As in gensim, a word leaves with its first token, even if the window holds another.
                self.close(tokens[first]);
            }
            if let Some(spans) = token.map(|word| &mut self.spans[word])
                && spans.last().is_none_or(|span| span.end != OPEN)
            {
                spans.push(self.windows..OPEN);
            }
        }
        self.windows += 1;
        tokens.iter().rev().take(self.size).for_each(|&token| self.close(token));
    }

    fn close(&mut self, token: Option<usize>) {
        if let Some(span) = token.and_then(|word| self.spans[word].last_mut()) {
            span.end = span.end.min(self.windows);
        }
    }

    /// The share of windows that have both words.
    fn probability(&self, first: usize, second: usize) -> f64 {
        let (a, b) = (&self.spans[first], &self.spans[second]);
        let (mut i, mut j, mut both) = (0, 0, 0);
        while let (Some(a), Some(b)) = (a.get(i), b.get(j)) {
            both += a.end.min(b.end).saturating_sub(a.start.max(b.start));
            (i, j) = (i + usize::from(a.end <= b.end), j + usize::from(b.end <= a.end));
        }
        both as f64 / self.windows as f64
    }

    /// The NPMI of each word with each, itself included, or `missing` if no window has one of the two.
    fn npmi_matrix(&self, words: &[usize], missing: f64) -> Vec<Vec<f64>> {
        let alone: Vec<f64> = words.iter().map(|&word| self.probability(word, word)).collect();
        let mut matrix = vec![vec![missing; words.len()]; words.len()];
        for (i, j) in pairs_with_diagonal(words.len()).filter(|&(i, j)| alone[i] > 0.0 && alone[j] > 0.0) {
            let joint = self.probability(words[i], words[j]) + EPSILON;
            let npmi = (joint / (alone[i] * alone[j])).ln() / -joint.ln();
            (matrix[i][j], matrix[j][i]) = (npmi, npmi);
        }
        matrix
    }

    fn mean_npmi(&self, words: &[usize]) -> f64 {
        let (matrix, n) = (self.npmi_matrix(words, -1.0), words.len());
        (0..n).flat_map(|i| &matrix[i][..i]).sum::<f64>() / (n * (n - 1) / 2) as f64
    }

    fn c_v(&self, words: &[usize]) -> f64 {
        let vectors = self.npmi_matrix(words, 0.0);
        // The matrix is symmetric, so the sums of its rows are the sum of its vectors.
        let total: Vec<f64> = vectors.iter().map(|vector| vector.iter().sum()).collect();
        vectors.iter().map(|vector| cosine(vector, &total)).sum::<f64>() / words.len() as f64
    }
}

fn pairs_with_diagonal(n: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..n).flat_map(|i| (0..=i).map(move |j| (i, j)))
}

/// It is 0 for a vector of zeros.
fn cosine(a: &[f64], b: &[f64]) -> f64 {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let lengths = (dot(a, a) * dot(b, b)).sqrt();
    if lengths > 0.0 { dot(a, b) / lengths } else { 0.0 }
}
