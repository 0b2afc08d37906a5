//! Whether two runs found the same topics.

use std::fmt;
use std::hash::Hash;

use serde::{Deserialize, Serialize};

use crate::error::{Error, at_most};
use crate::top_words::TopWords;

/// Matching holds a similarity for every pair of topics: 200 to 400 MB at this limit.
const MAX_TOPICS: usize = 5_000;

/// The best one-to-one matching between the topics of two runs.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Agreement {
    /// The mean similarity, from 0 to 1. Where one run has more topics, those left over count as 0.
    pub mean: f64,
    /// One match for each topic of the run with fewer, in the order of the first run.
    pub matches: Vec<TopicMatch>,
}

impl fmt::Debug for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agreement").field("mean", &self.mean).field("matches", &self.matches.len()).finish()
    }
}

/// A topic and its counterpart in another run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TopicMatch {
    /// The topic's position in the first run.
    pub first: usize,
    /// Its counterpart's position in the second run.
    pub second: usize,
    /// Jaccard's index of their top words: those in both over those in either. Two empty topics have 1.
    pub similarity: f64,
}

/// Pairs the topics of two runs, each a list of top words, so that their total similarity is greatest.
///
/// # Errors
///
/// A run has no topic or more than 5,000, or a topic repeats a word or has more than 1,000.
///
/// ```
/// let one_seed = [["rain", "wind", "cold"], ["goal", "match", "win"]];
/// let another = [["goal", "match", "team"], ["wind", "rain", "cold"]];
/// let agreement = tm_eval::agreement(&one_seed, &another)?;
/// assert_eq!(agreement.matches[0].second, 1);
/// assert_eq!(agreement.mean, (1.0 + 0.5) / 2.0);
/// # Ok::<(), tm_eval::Error>(())
/// ```
pub fn agreement<W: Hash + Eq>(
    first: &[impl AsRef<[W]>],
    second: &[impl AsRef<[W]>],
) -> Result<Agreement, Error> {
    let size = first.len().max(second.len());
    at_most(MAX_TOPICS, "topics to match", size)?;
    let costs = costs(&TopWords::new(first)?, &TopWords::new(second)?);
    let (rows, columns) =
        lsap::solve(first.len(), second.len(), &costs, false).expect("finite costs have a best assignment");
    let similarity = |row: usize, column: usize| -costs[row * second.len() + column];
    let matches: Vec<_> = (rows.into_iter().zip(columns))
        .map(|(first, second)| TopicMatch { first, second, similarity: similarity(first, second) })
        .collect();
    Ok(Agreement { mean: matches.iter().map(|pair| pair.similarity).sum::<f64>() / size as f64, matches })
}

/// Minus the similarity of every pair of topics, row by row.
fn costs<W: Hash + Eq>(rows: &TopWords<W>, columns: &TopWords<W>) -> Vec<f64> {
    let mut columns_with = vec![Vec::new(); columns.numbers.len()];
    for (column, words) in columns.topics.iter().enumerate() {
        words.iter().for_each(|&word| columns_with[word].push(column));
    }
    // The two runs number their words differently.
    let mut columns_with_row_word = vec![[].as_slice(); rows.numbers.len()];
    for (word, &number) in &rows.numbers {
        if let Some(&column_number) = columns.numbers.get(word) {
            columns_with_row_word[number] = &columns_with[column_number];
        }
    }

    let mut table = vec![0.0; rows.topics.len() * columns.topics.len()];
    for (row, words) in table.chunks_mut(columns.topics.len()).zip(&rows.topics) {
        words.iter().flat_map(|&word| columns_with_row_word[word]).for_each(|&column| row[column] += 1.0);
        for (cell, others) in row.iter_mut().zip(&columns.topics) {
            let (both, either) = (*cell, (words.len() + others.len()) as f64 - *cell);
            *cell = if either > 0.0 { -both / either } else { -1.0 };
        }
    }
    table
}
