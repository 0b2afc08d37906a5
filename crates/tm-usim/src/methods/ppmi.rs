//! Counts which words stand near which, and weighs the counts by mutual information.

use prefetch_index::prefetch_index;
use rayon::prelude::*;

use crate::algebra::Sparse;

/// The posts' words, as ids, end to end.
#[derive(Default)]
pub(super) struct Words(Vec<u32>);

/// Stands after each post.
const BREAK: u32 = u32::MAX;
/// Keeps the place of a word that is outside the vocabulary.
const UNKNOWN: u32 = u32::MAX - 1;
/// A place in [`Words`] has 32 bits.
const MAX_PLACES: usize = u32::MAX as usize;
/// The rows that are counted before they join the matrix.
const ROWS_AT_ONCE: usize = 512;

impl Words {
    /// Words past the first four billion are left out.
    pub(super) fn push_post(&mut self, ids: impl IntoIterator<Item = Option<u32>>) {
        let room = MAX_PLACES - self.0.len();
        self.0.extend(ids.into_iter().map(|id| id.unwrap_or(UNKNOWN)).chain([BREAK]).take(room));
    }

    /// Positive pointwise mutual information between each two of `size` words.
    ///
    /// Two words of a post that are `d` apart count `weights[d - 1]` times. The columns' frequencies are
    /// raised to the power `smoothing`: under 1, it curbs the measure's liking for rare words.
    pub(super) fn ppmi(self, size: usize, weights: &[u64], smoothing: f64) -> Sparse {
        let mut matrix = self.counts(size, weights);
        let total = |word| matrix.row(word).iter().map(|&(_, count)| f64::from(count)).sum();
        let totals: Vec<f64> = (0..size).map(total).collect();
        let smoothed: Vec<f64> = totals.iter().map(|total| total.powf(smoothing)).collect();
        let sum: f64 = smoothed.iter().sum();
        matrix.filter_map(|i, j, count| {
            let ratio = f64::from(count) * sum / (totals[i] * smoothed[j]);
            (ratio > 1.0).then(|| ratio.ln() as f32)
        });
        matrix
    }

    /// Counts a row at a time, so that the sums stay in the cache and no pair is ever hashed.
    fn counts(self, size: usize, weights: &[u64]) -> Sparse {
        let words = self.0.as_slice();
        let count_row = |sums: &mut Vec<u64>, places: &Vec<u32>| {
            let mut met = Vec::new();
            for (i, at) in places.iter().map(|&at| at as usize).enumerate() {
                if let Some(ahead) = places.get(i + 8).map(|&ahead| ahead as usize) {
                    prefetch_index(words, ahead.saturating_sub(weights.len()));
                    prefetch_index(words, (ahead + weights.len()).min(words.len() - 1));
                }
                add(words[..at].iter().rev().zip(weights), sums, &mut met);
                add(words[at + 1..].iter().zip(weights), sums, &mut met);
            }
            met.sort_unstable();
            Vec::from_iter(met.into_iter().map(|id| (id, std::mem::take(&mut sums[id as usize]) as f32)))
        };
        let count_rows =
            |places: &[Vec<u32>]| places.par_iter().map_init(|| vec![0; size], count_row).collect::<Vec<_>>();
        self.places(size).chunks(ROWS_AT_ONCE).flat_map(count_rows).collect()
    }

    /// Where each word stands.
    fn places(&self, size: usize) -> Vec<Vec<u32>> {
        let known = || self.0.iter().enumerate().filter(|(_, id)| **id < UNKNOWN);
        let mut uses = vec![0; size];
        known().for_each(|(_, &id)| uses[id as usize] += 1);
        let mut places: Vec<_> = uses.into_iter().map(Vec::with_capacity).collect();
        known().for_each(|(at, &id)| places[id as usize].push(at as u32));
        places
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
        let mut words = Words::default();
        words.push_post([Some(0), None, Some(1), Some(2)]);
        words.push_post([Some(2), Some(3)]);
        // The counts are 0-1: 1, 1-2: 2 and 2-3: 2, so the words' totals are 1, 3, 4 and 2, of 10.
        let ppmi = words.ppmi(4, &[2, 1], 1.0);
        let pmi = |both: f64, a: f64, b: f64| (both * 10.0 / (a * b)).ln() as f32;
        assert_eq!(ppmi.row(0), [(1, pmi(1.0, 1.0, 3.0))]);
        assert_eq!(ppmi.row(2), [(1, pmi(2.0, 4.0, 3.0)), (3, pmi(2.0, 4.0, 2.0))]);
    }
}
