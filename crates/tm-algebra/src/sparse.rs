use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Dense, kernel};

/// How many entries before its turn a dense row is asked for from memory.
const AHEAD: usize = 8;

/// Rows of `(column, value)` entries.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sparse {
    ends: Vec<usize>,
    entries: Vec<(u32, f32)>,
}

impl Sparse {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.ends.len()
    }

    /// The number of entries.
    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    /// The entries of a row.
    #[inline]
    pub fn row(&self, i: usize) -> &[(u32, f32)] {
        &self.entries[i.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[i]]
    }

    /// Every `(row, column, value)`.
    pub fn entries(&self) -> impl Iterator<Item = (usize, usize, f32)> {
        (0..self.rows()).flat_map(|i| self.row(i).iter().map(move |&(j, value)| (i, j as usize, value)))
    }

    /// Whether a matrix from a file is sound and square, of the given size.
    pub fn is_square(&self, size: usize) -> bool {
        self.rows() == size
            && self.ends.is_sorted()
            && self.ends.last().is_none_or(|&end| end == self.entries.len())
            && self.entries.iter().all(|&(j, value)| (j as usize) < size && value.abs() <= 1e9)
    }

    /// Gives each entry, in place, what `change` makes of its row, column and value, and drops those with `None`.
    pub fn filter_map(&mut self, change: impl Fn(usize, usize, f32) -> Option<f32>) {
        let (mut start, mut kept) = (0, 0);
        for (i, end) in self.ends.iter_mut().enumerate() {
            for at in std::mem::replace(&mut start, *end)..*end {
                let (j, value) = self.entries[at];
                if let Some(value) = change(i, j as usize, value) {
                    self.entries[kept] = (j, value);
                    kept += 1;
                }
            }
            *end = kept;
        }
        self.entries.truncate(kept);
        self.entries.shrink_to_fit();
    }

    /// `A'`, where `A` has so many columns.
    pub fn transposed(&self, columns: usize) -> Self {
        let mut lengths = vec![0_usize; columns];
        self.entries.iter().for_each(|&(j, _)| lengths[j as usize] += 1);
        // Each row's cursor begins at its start and finishes at its end.
        let advance = |total: &mut usize, length: usize| Some(std::mem::replace(total, *total + length));
        let mut ends: Vec<usize> = lengths.into_iter().scan(0, advance).collect();
        let mut entries = vec![(0, 0.0); self.entries.len()];
        for (i, j, value) in self.entries() {
            entries[ends[j]] = (i as u32, value);
            ends[j] += 1;
        }
        Self { ends, entries }
    }

    /// `A dense`.
    pub fn times(&self, dense: &Dense) -> Dense {
        let mut product = Dense::zeros(self.rows(), dense.columns());
        product.par_rows_mut().enumerate().for_each(|(i, sum)| {
            dispatch!(Level::new(), simd => {
                let mut ahead = self.row(i).iter().skip(AHEAD);
                dense.prefetch(self.row(i).iter().take(AHEAD));
                for &(j, value) in self.row(i) {
                    dense.prefetch(ahead.next());
                    kernel::add_scaled(simd, sum, value, dense.row(j as usize));
                }
            });
        });
        product
    }
}

impl<R: IntoIterator<Item = (u32, f32)>> FromIterator<R> for Sparse {
    fn from_iter<I: IntoIterator<Item = R>>(rows: I) -> Self {
        let mut matrix = Self::default();
        for row in rows {
            matrix.entries.extend(row);
            matrix.ends.push(matrix.entries.len());
        }
        matrix
    }
}
