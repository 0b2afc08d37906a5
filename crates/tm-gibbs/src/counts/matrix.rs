//! A sparse matrix of counts, as it is summed and saved.

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize, Serializer};

use crate::table::row::{Cell, counts, total};

/// A matrix is kept in chunks of rows, so that threads can rewrite it a chunk at a time with no second copy.
const CHUNK_ROWS: usize = 2048;

/// Clones share their cells until one of them is added to.
#[derive(Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Vec<RowChunk>")]
pub(crate) struct Matrix(Arc<[RowChunk]>);

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RowChunk {
    /// Where each row ends among the cells.
    ends: Vec<u32>,
    cells: Vec<Cell>,
}

impl Matrix {
    /// Builds the rows on threads. `fill` pushes a row's counts, with its columns in rising order.
    pub fn build(rows: usize, fill: impl Fn(usize, &mut RowChunk) + Sync) -> Self {
        let chunk = |scratch: &mut RowChunk, first: usize| {
            scratch.of_rows(first..rows.min(first + CHUNK_ROWS), |row, chunk| fill(row, chunk))
        };
        Self((0..rows).into_par_iter().step_by(CHUNK_ROWS).map_init(RowChunk::default, chunk).collect())
    }

    /// Adds to each row what `fill` pushes for it.
    pub fn add(&mut self, fill: impl Fn(usize, &mut RowChunk) + Sync) {
        let add = |(sum, more): &mut (RowChunk, RowChunk), (index, chunk): (usize, &mut RowChunk)| {
            *chunk = sum.of_rows(0..chunk.ends.len(), |row, sum| {
                more.cells.clear();
                fill(index * CHUNK_ROWS + row, more);
                sum.push_both(counts(chunk.cells(row)), counts(&more.cells), |a, b| a + b);
            });
        };
        Arc::make_mut(&mut self.0).par_iter_mut().enumerate().for_each_init(Default::default, add);
    }

    pub fn rows(&self) -> usize {
        self.0.last().map_or(0, |last| (self.0.len() - 1) * CHUNK_ROWS + last.ends.len())
    }

    /// The cells of a row. Rows past the end are empty.
    #[inline]
    pub fn cells(&self, row: usize) -> &[Cell] {
        self.0.get(row / CHUNK_ROWS).map_or(&[], |chunk| chunk.cells(row % CHUNK_ROWS))
    }

    /// The columns and counts of a row.
    #[inline]
    pub fn row(&self, row: usize) -> impl Iterator<Item = (usize, u32)> {
        counts(self.cells(row))
    }

    #[inline]
    pub fn row_total(&self, row: usize) -> u32 {
        total(self.cells(row))
    }

    /// The sums of `rows` in each of `columns`.
    pub fn column_sums(&self, rows: std::ops::Range<usize>, columns: usize) -> Vec<u32> {
        let mut sums = vec![0; columns];
        for &[column, count] in rows.flat_map(|row| self.cells(row)) {
            sums[usize::from(column)] += u32::from(count);
        }
        sums
    }

    pub fn total(&self) -> u64 {
        self.0.iter().map(|chunk| chunk.cells.iter().map(|&[_, count]| u64::from(count)).sum::<u64>()).sum()
    }

    /// How many columns it needs.
    pub fn width(&self) -> usize {
        let last =
            self.0.iter().filter_map(|chunk| chunk.cells.iter().map(|&[column, _]| column).max()).max();
        last.map_or(0, |last| usize::from(last) + 1)
    }
}

impl RowChunk {
    /// Adds a count to the row being written. One too large for a cell takes several.
    #[inline]
    pub fn push(&mut self, column: usize, mut count: u32) {
        while count > 0 {
            let some = count.min(u16::MAX.into());
            self.cells.push([column as u16, some as u16]);
            count -= some;
        }
    }

    /// Adds what `combine` makes of two rows' counts in each column.
    #[inline]
    pub fn push_both(
        &mut self,
        a: impl Iterator<Item = (usize, u32)>,
        b: impl Iterator<Item = (usize, u32)>,
        combine: impl Fn(u32, u32) -> u32,
    ) {
        let mut b = b.peekable();
        for (column, count) in a {
            while let Some((earlier, count)) = b.next_if(|cell| cell.0 < column) {
                self.push(earlier, combine(0, count));
            }
            self.push(column, combine(count, b.next_if(|cell| cell.0 == column).map_or(0, |cell| cell.1)));
        }
        b.for_each(|(column, count)| self.push(column, combine(0, count)));
    }

    /// Adds counts whose columns come in any order, and any number of times.
    pub fn push_unsorted(&mut self, cells: impl Iterator<Item = (usize, u32)>) {
        let mut cells: Vec<_> = cells.collect();
        cells.sort_by_key(|cell| cell.0);
        for same in cells.chunk_by(|a, b| a.0 == b.0) {
            self.push(same[0].0, same.iter().map(|cell| cell.1).sum());
        }
    }

    /// Writes `rows` here, and returns a copy that has no room to spare.
    fn of_rows(&mut self, rows: std::ops::Range<usize>, mut fill: impl FnMut(usize, &mut Self)) -> Self {
        self.ends.clear();
        self.cells.clear();
        for row in rows {
            fill(row, self);
            self.ends.push(self.cells.len() as u32);
        }
        self.clone()
    }

    #[inline]
    fn cells(&self, row: usize) -> &[Cell] {
        let start = self.ends.get(row.wrapping_sub(1)).map_or(0, |&end| end as usize);
        self.ends.get(row).map_or(&[], |&end| &self.cells[start..end as usize])
    }

    fn is_sound(&self) -> bool {
        self.ends.is_sorted()
            && self.ends.last().is_some_and(|&end| end as usize == self.cells.len())
            && self.cells.iter().all(|&[_, count]| count > 0)
            && (0..self.ends.len()).all(|row| self.cells(row).is_sorted_by_key(|&[column, _]| column))
    }
}

impl Serialize for Matrix {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter())
    }
}

impl TryFrom<Vec<RowChunk>> for Matrix {
    type Error = &'static str;

    fn try_from(chunks: Vec<RowChunk>) -> Result<Self, Self::Error> {
        let are_full = |(last, others): (&RowChunk, &[RowChunk])| {
            last.ends.len() <= CHUNK_ROWS && others.iter().all(|chunk| chunk.ends.len() == CHUNK_ROWS)
        };
        let matrix = Self(chunks.into());
        let sound = matrix.0.split_last().is_none_or(are_full)
            && matrix.0.par_iter().all(RowChunk::is_sound)
            && matrix.total() <= u32::MAX.into();
        if sound { Ok(matrix) } else { Err("a matrix of counts is malformed") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_are_right_across_chunks_and_past_sixteen_bits() {
        let rows = CHUNK_ROWS + 3;
        let mut matrix = Matrix::build(rows, |row, chunk| chunk.push(row % 3, 40_000));
        matrix.add(|row, chunk| [1, 4].into_iter().for_each(|column| chunk.push(column, 100 * row as u32)));
        for row in 0..rows {
            let mut expected = [0, 100 * row as u32, 0, 0, 100 * row as u32];
            expected[row % 3] += 40_000;
            assert!(matrix.row(row).eq(expected.into_iter().enumerate().filter(|cell| cell.1 > 0)), "{row}");
        }
        assert_eq!((matrix.rows(), matrix.width(), matrix.row(rows).count()), (rows, 5, 0));
    }
}
