//! Counts which words stand near which, and weighs the counts by mutual information.

use prefetch_index::prefetch_index;
use rayon::prelude::*;

use crate::Sparse;

/// Stands after each post.
const BREAK: u32 = u32::MAX;
/// Keeps the place of a word that is outside the vocabulary.
const UNKNOWN: u32 = u32::MAX - 1;
/// The fewest and the most words that wait to be counted. A word's place must fit in 32 bits.
const BATCH: (usize, usize) = (1 << 25, 1 << 31);
/// The rows that are counted before they join the matrix.
const ROWS_AT_ONCE: usize = 512;

/// How often each two words have met. Posts are counted in batches, so memory does not follow the text's length.
pub struct Meetings<'a> {
    /// Two words of a post that are `d` apart count `weights[d - 1]` times.
    weights: &'a [u64],
    counts: Sparse,
    /// The words of the posts that are not yet counted, as ids, end to end.
    waiting: Vec<u32>,
}

impl<'a> Meetings<'a> {
    /// Of words with ids below `size`.
    pub fn new(size: usize, weights: &'a [u64]) -> Self {
        Self { weights, counts: (0..size).map(|_| []).collect(), waiting: Vec::new() }
    }

    /// Adds a post's words in order, with `None` for one that only keeps its place.
    pub fn push_post(&mut self, ids: impl IntoIterator<Item = Option<u32>>) {
        self.waiting.extend(ids.into_iter().map(|id| id.unwrap_or(UNKNOWN)).chain([BREAK]));
        // Each batch rewrites the matrix, so it is as large as that.
        if self.waiting.len() >= self.counts.entry_count().clamp(BATCH.0, BATCH.1) {
            self.count_waiting();
        }
    }

    /// Positive pointwise mutual information between each two words.
    ///
    /// The columns' frequencies are raised to the power `smoothing`: under 1, it curbs the measure's liking for
    /// rare words.
    pub fn ppmi(mut self, smoothing: f64) -> Sparse {
        self.count_waiting();
        let mut matrix = self.counts;
        let total = |word| matrix.row(word).iter().map(|&(_, count)| f64::from(count)).sum();
        let totals: Vec<f64> = (0..matrix.rows()).map(total).collect();
        let smoothed: Vec<f64> = totals.iter().map(|total| libm::pow(*total, smoothing)).collect();
        let sum: f64 = smoothed.iter().sum();
        matrix.filter_map(|i, j, count| {
            let ratio = f64::from(count) * sum / (totals[i] * smoothed[j]);
            (ratio > 1.0).then(|| libm::logf(ratio as f32))
        });
        matrix
    }

    /// Counts a row at a time, so that the sums stay in the cache and no pair is ever hashed.
    fn count_waiting(&mut self) {
        let (size, places) = (self.counts.rows(), self.places());
        let count_rows = |first: usize| {
            let words = (first..size).into_par_iter().take(ROWS_AT_ONCE);
            words
                .map_init(|| vec![0; size], |sums, word| self.row(word, &places[word], sums))
                .collect::<Vec<_>>()
        };
        self.counts = (0..size).step_by(ROWS_AT_ONCE).flat_map(count_rows).collect();
        self.waiting.clear();
    }

    /// Where each word stands among those that wait.
    fn places(&self) -> Vec<Vec<u32>> {
        let known = || self.waiting.iter().enumerate().filter(|(_, id)| **id < UNKNOWN);
        let mut uses = vec![0; self.counts.rows()];
        known().for_each(|(_, &id)| uses[id as usize] += 1);
        let mut places: Vec<_> = uses.into_iter().map(Vec::with_capacity).collect();
        known().for_each(|(at, &id)| places[id as usize].push(at as u32));
        places
    }

    /// A word's counts so far, with its meetings at `places`. `sums` is scratch, all zero before and after.
    fn row(&self, word: usize, places: &[u32], sums: &mut [u64]) -> Vec<(u32, f32)> {
        let (Self { weights, waiting: words, .. }, before) = (self, self.counts.row(word));
        before.iter().for_each(|&(id, count)| sums[id as usize] = count as u64);
        let mut met = Vec::new();
        for (i, at) in places.iter().map(|&at| at as usize).enumerate() {
            if let Some(ahead) = places.get(i + 8).map(|&ahead| ahead as usize) {
                prefetch_index(words, ahead.saturating_sub(8));
                prefetch_index(words, (ahead + 8).min(words.len() - 1));
            }
            add(words[..at].iter().rev().zip(*weights), sums, &mut met);
            add(words[at + 1..].iter().zip(*weights), sums, &mut met);
        }
        // A stable sort merges two runs in one pass.
        met.sort_unstable();
        met.extend(before.iter().map(|&(id, _)| id));
        met.sort();
        met.into_iter().map(|id| (id, std::mem::take(&mut sums[id as usize]) as f32)).collect()
    }
}

/// Adds the weighted words up to the end of their post, and notes those that are new.
fn add<'a>(words: impl Iterator<Item = (&'a u32, &'a u64)>, sums: &mut [u64], met: &mut Vec<u32>) {
    for (&id, weight) in words.take_while(|(id, _)| **id != BREAK) {
        if let Some(sum) = sums.get_mut(id as usize) {
            if *sum == 0 {
                met.push(id);
            }
            *sum += weight;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weighs_by_distance_and_stops_at_the_end_of_a_post() {
        let mut words = Meetings::new(4, &[2, 1]);
        words.push_post([Some(0), None, Some(1), Some(2)]);
        words.push_post([Some(2), Some(3)]);
        // The counts are 0-1: 1, 1-2: 2 and 2-3: 2, so the words' totals are 1, 3, 4 and 2, of 10.
        let ppmi = words.ppmi(1.0);
        let pmi = |both: f64, a: f64, b: f64| libm::logf((both * 10.0 / (a * b)) as f32);
        assert_eq!(ppmi.row(0), [(1, pmi(1.0, 1.0, 3.0))]);
        assert_eq!(ppmi.row(2), [(1, pmi(2.0, 4.0, 3.0)), (3, pmi(2.0, 4.0, 2.0))]);
    }

    #[test]
    fn batches_add_up() {
        let [mut whole, mut batched] = [(); 2].map(|()| Meetings::new(5, &[2, 1]));
        for post in [[3, 4, 1], [0, 3, 2], [4, 3, 3]] {
            whole.push_post(post.map(Some));
            batched.push_post(post.map(Some));
            batched.count_waiting();
        }
        assert!(whole.ppmi(1.0).entries().eq(batched.ppmi(1.0).entries()));
    }
}
