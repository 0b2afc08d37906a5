//! One row of a table of counts.
//!
//! Most rows belong to rare words, so a row takes one of four forms, by how much it can ever hold.

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::simd::{LANES, load, load_counts, load_split, set_bits, vectors, vectors_mut};

/// A column, and a count in it.
pub(crate) type Cell = [u16; 2];

#[derive(Clone, Copy)]
pub(crate) enum CountRow<'a> {
    /// Cells in rising order of their columns. A row in this form never changes.
    Sparse(&'a [Cell]),
    /// The column of each thing counted, in any order.
    Listed(&'a [u16]),
    /// A count for each column.
    Narrow(&'a [u16]),
    /// The low and the high half of a count for each column.
    Split(&'a [u16], &'a [u16]),
}

impl CountRow<'_> {
    #[inline(always)]
    pub fn get(self, column: usize) -> u32 {
        match self {
            Self::Narrow(counts) => counts[column].into(),
            Self::Split(low, high) => u32::from(high[column]) << 16 | u32::from(low[column]),
            Self::Listed(list) => list.iter().map(|&listed| u32::from(listed == column as u16)).sum(),
            Self::Sparse(_) => self.sum(column..column + 1),
        }
    }

    #[inline(always)]
    pub fn sum(self, columns: Range<usize>) -> u32 {
        let sum = |counts: &[u16]| counts[columns.clone()].iter().copied().map(u32::from).sum::<u32>();
        match self {
            Self::Listed(list) => {
                list.iter().filter(|&&column| columns.contains(&column.into())).count() as u32
            }
            Self::Sparse(cells) => {
                let within = cells.iter().filter(|&&[column, _]| columns.contains(&column.into()));
                within.map(|&[_, count]| u32::from(count)).sum()
            }
            Self::Narrow(counts) => sum(counts),
            Self::Split(low, high) => sum(low) + (sum(high) << 16),
        }
    }

    /// Adds the counts to `out`.
    #[inline(always)]
    pub fn add_to<S: Simd>(self, simd: S, out: &mut [f32]) {
        match self {
            Self::Listed(list) => list.iter().for_each(|&column| out[usize::from(column)] += 1.0),
            Self::Sparse(cells) => {
                cells.iter().for_each(|&[column, count]| out[usize::from(column)] += f32::from(count));
            }
            Self::Narrow(counts) => {
                for (out, counts) in vectors_mut(out).iter_mut().zip(vectors(counts)) {
                    (load(simd, out) + load_counts(simd, counts)).store_array(out);
                }
            }
            Self::Split(low, high) => {
                for ((out, low), high) in vectors_mut(out).iter_mut().zip(vectors(low)).zip(vectors(high)) {
                    (load(simd, out) + load_split(simd, low, high)).store_array(out);
                }
            }
        }
    }

    /// Visits the columns that are not zero, in rising order, with their counts.
    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(usize, u32)) {
        match self {
            Self::Sparse(cells) => counts(cells).for_each(|(column, count)| visit(column, count)),
            Self::Listed(list) => {
                // Most lists are too short to be worth an allocation.
                let (mut short, mut long) = ([0; 2 * LANES], Vec::new());
                let sorted = short.get_mut(..list.len()).unwrap_or_else(|| {
                    long.resize(list.len(), 0);
                    &mut long
                });
                sorted.copy_from_slice(list);
                sorted.sort_unstable();
                sorted.chunk_by(|a, b| a == b).for_each(|run| visit(run[0].into(), run.len() as u32));
            }
            Self::Narrow(counts) => {
                for (vector, counts) in vectors(counts).iter().enumerate() {
                    // A mask costs one mispredicted branch a vector, where a test would cost one a count.
                    let lanes =
                        (0..LANES).fold(0u16, |mask, lane| mask | u16::from(counts[lane] > 0) << lane);
                    set_bits(lanes.into()).for_each(|lane| visit(vector * LANES + lane, counts[lane].into()));
                }
            }
            Self::Split(low, _) => {
                let cells = (0..low.len()).map(|column| (column, self.get(column)));
                cells.filter(|cell| cell.1 > 0).for_each(|(column, count)| visit(column, count));
            }
        }
    }
}

/// The columns of `cells`, each once, with their counts.
#[inline]
pub(crate) fn counts(cells: &[Cell]) -> impl Iterator<Item = (usize, u32)> {
    cells.chunk_by(|a, b| a[0] == b[0]).map(|run| (run[0][0].into(), total(run)))
}

#[inline]
pub(crate) fn total(cells: &[Cell]) -> u32 {
    cells.iter().map(|&[_, count]| u32::from(count)).sum()
}
