use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Dense, kernel};

/// Rows of `(column, value)` entries.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Sparse {
    ends: Vec<usize>,
    entries: Vec<(u32, f32)>,
}

impl Sparse {
    pub(crate) fn rows(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(crate) fn row(&self, i: usize) -> &[(u32, f32)] {
        &self.entries[i.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[i]]
    }

    /// Every `(row, column, value)`.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (usize, usize, f32)> {
        (0..self.rows()).flat_map(|i| self.row(i).iter().map(move |&(j, value)| (i, j as usize, value)))
    }

    /// Whether a matrix from a file is sound and square, of the given size.
    pub(crate) fn is_square(&self, size: usize) -> bool {
        self.rows() == size
            && self.ends.is_sorted()
            && self.ends.last().is_none_or(|&end| end == self.entries.len())
            && self.entries.iter().all(|&(j, value)| (j as usize) < size && value.abs() <= 1e9)
    }

    pub(crate) fn transposed(&self, columns: usize) -> Self {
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

    pub(crate) fn times(&self, dense: &Dense) -> Dense {
        let mut product = Dense::zeros(self.rows(), dense.columns());
        product.par_rows_mut().enumerate().for_each(|(i, sum)| {
            dispatch!(Level::new(), simd => {
                for &(j, value) in self.row(i) {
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
