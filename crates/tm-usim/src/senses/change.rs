//! How much the mix of a word's senses differs between slices, and whether chance could explain it.

use std::collections::BTreeMap;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::Serialize;

use super::{SenseFinder, Senses, Slices, Use};

const PERMUTATIONS: usize = 999;
/// With fewer authors than this, a test of authors would have no power, and posts are shuffled one by one.
const FEWEST_AUTHORS: usize = 20;

/// How a word's senses differ between periods or groups.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The Jensen-Shannon divergence between the slices' shares, each slice weighted by its uses, less its mean under
    /// chance. It is 0 for one mix throughout, and 1 for two equal slices with no sense in common.
    #[serde(rename = "change")]
    pub bits: f64,
    /// How often shuffling the slices gives as much. An author's posts in one slice are shuffled as one, since they
    /// are not independent.
    pub p_value: f64,
    /// Those in which the word is used, in the order of their names.
    pub slices: Vec<Slice>,
}

/// A word's senses in one period or group.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Slice {
    /// As [`Slices`] names it.
    pub name: String,
    /// How many of its posts use the word.
    pub uses: usize,
    /// Each sense's share of those.
    pub shares: Vec<f64>,
}

impl SenseFinder<'_> {
    /// The shares of a word's senses in each slice, how much they differ, and a test with 999 permutations. Repeats
    /// count in the shares, and not in the measure or the test.
    pub fn change(&self, senses: &Senses, slices: &Slices) -> Change {
        self.change_of(&senses.uses, slices, PERMUTATIONS)
    }

    pub(super) fn change_of(&self, uses: &[Use], slices: &Slices, permutations: usize) -> Change {
        let senses = uses.iter().map(|it| it.sense + 1).max().unwrap_or(1);
        let mut counts = BTreeMap::new();
        for (slice, sense) in uses.iter().filter_map(|it| Some((slices.of(it.post)?, it.sense))) {
            counts.entry(slice).or_insert_with(|| vec![0; senses])[sense] += 1;
        }
        // Slices without uses get no row in the test's table, so its cost does not follow their number.
        let used: Vec<usize> = counts.keys().copied().collect();
        let row = |post| used.binary_search(&slices.of(post)?).ok();
        let (bits, p_value) = match senses > 1 && used.len() > 1 {
            true => self.blocks(uses, senses, row).test(used.len(), permutations, self.seed),
            false => (0.0, 1.0),
        };
        let slice = |(slice, counts): (usize, Vec<usize>)| {
            let uses = counts.iter().sum();
            let shares = counts.iter().map(|&count| count as f64 / uses as f64).collect();
            Slice { name: slices.names()[slice].clone(), uses, shares }
        };
        Change { bits, p_value, slices: counts.into_iter().map(slice).collect() }
    }

    fn blocks(&self, uses: &[Use], senses: usize, row: impl Fn(usize) -> Option<usize>) -> Blocks {
        let corpus = self.corpus;
        let author =
            |post| Some(corpus.get(post)?.author()).filter(|&id| !corpus.authors().name(id).is_empty());
        let distinct = uses.iter().filter(|it| !corpus.repeats().contains(it.post));
        let mut cells: Vec<_> =
            distinct.filter_map(|it| Some((author(it.post), row(it.post)?, it.sense))).collect();
        cells.sort_unstable();
        let has_authors = cells.chunk_by(|a, b| a.0 == b.0).count() >= FEWEST_AUTHORS;

        let mut blocks = Blocks { senses, rows: Vec::new(), counts: Vec::new() };
        for block in cells.chunk_by(|a, b| has_authors && a.0.is_some() && (a.0, a.1) == (b.0, b.1)) {
            blocks.rows.push(block[0].1);
            blocks
                .counts
                .extend((0..senses).map(|sense| block.iter().filter(|cell| cell.2 == sense).count()));
        }
        blocks
    }
}

/// Uses, in the sets that are shuffled as one.
struct Blocks {
    senses: usize,
    /// Each block's row in the table of slices by senses.
    rows: Vec<usize>,
    /// Each block's uses of each sense.
    counts: Vec<usize>,
}

impl Blocks {
    /// The mutual information of slice and sense, less its mean under permutations, and its p-value.
    fn test(mut self, slices: usize, permutations: usize, seed: u64) -> (f64, f64) {
        let total: usize = self.counts.iter().sum();
        let n_log_n: Vec<f64> = (0..=total).map(|n| n as f64 * (n.max(1) as f64).log2()).collect();
        // The entropy of the sense, given the slice. The sense's own entropy is the same under any permutation.
        let entropy = |rows: &[usize]| {
            let mut table = vec![0; slices * self.senses];
            for (row, counts) in rows.iter().zip(self.counts.chunks(self.senses)) {
                table[row * self.senses..].iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
            }
            let of_row = |row: &[usize]| {
                n_log_n[row.iter().sum::<usize>()] - row.iter().map(|&n| n_log_n[n]).sum::<f64>()
            };
            table.chunks(self.senses).map(of_row).sum::<f64>() / total.max(1) as f64
        };
        let (observed, mut rng) = (entropy(&self.rows), Xoshiro256PlusPlus::seed_from_u64(seed));
        let (mut sum, mut as_extreme) = (0.0, 0);
        for _ in 0..permutations {
            self.rows.shuffle(&mut rng);
            let by_chance = entropy(&self.rows);
            sum += by_chance;
            // Tables that tie may differ by rounding.
            as_extreme += usize::from(by_chance <= observed + 1e-12);
        }
        ((sum / permutations as f64 - observed).max(0.0), (as_extreme + 1) as f64 / (permutations + 1) as f64)
    }
}
