use fearless_simd::{Level, dispatch};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Systems;
use super::kernel::{self, LANES, PANEL, TILE};

/// Rows that one task takes. Fixed, so that sums do not depend on the thread count.
const TASK_ROWS: usize = 16 * PANEL;

/// A row-major matrix, padded with zeros to whole tiles, whose rows start on cache lines.
#[derive(Debug, Serialize, Deserialize)]
#[serde(into = "Saved", try_from = "Saved")]
pub struct Dense {
    rows: usize,
    columns: usize,
    buffer: Vec<f32>,
    start: usize,
}

impl Dense {
    /// All zeros, with at least one column.
    pub fn zeros(rows: usize, columns: usize) -> Self {
        debug_assert!(columns > 0);
        let buffer = vec![0.0; rows.next_multiple_of(TILE) * columns.next_multiple_of(LANES) + LANES];
        let start = aligned_start(&buffer);
        Self { rows, columns, buffer, start }
    }

    /// Values drawn evenly from `-scale..scale`.
    pub fn random(rows: usize, columns: usize, scale: f32, seed: u64) -> Self {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut matrix = Self::zeros(rows, columns);
        for i in 0..rows {
            matrix.row_mut(i)[..columns].fill_with(|| scale * (2.0 * rng.random::<f32>() - 1.0));
        }
        matrix
    }

    /// Each row has at most `columns` values, padding aside.
    pub fn from_rows(columns: usize, rows: impl ExactSizeIterator<Item: AsRef<[f32]>>) -> Self {
        let mut matrix = Self::zeros(rows.len(), columns);
        for (i, row) in rows.enumerate() {
            matrix.row_mut(i)[..row.as_ref().len()].copy_from_slice(row.as_ref());
        }
        matrix
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The length of a row with its padding.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.columns.next_multiple_of(LANES)
    }

    /// A row with its padding.
    #[inline(always)]
    pub fn row(&self, i: usize) -> &[f32] {
        &self.buffer[self.start + i * self.stride()..][..self.stride()]
    }

    /// The same, to change.
    #[inline(always)]
    pub fn row_mut(&mut self, i: usize) -> &mut [f32] {
        let stride = self.stride();
        &mut self.buffer[self.start + i * stride..][..stride]
    }

    /// Asks for the rows at these entries' columns to be brought into the cache.
    #[inline(always)]
    pub fn prefetch<'a>(&self, entries: impl IntoIterator<Item = &'a (u32, f32)>) {
        for row in entries.into_iter().map(|&(j, _)| self.row(j as usize)) {
            (0..row.len()).step_by(LANES).for_each(|at| prefetch_index::prefetch_index(row, at));
        }
    }

    /// Every row, with the padding of rows and columns.
    #[inline(always)]
    pub fn values(&self) -> &[f32] {
        &self.buffer[self.start..][..self.buffer.len() - LANES]
    }

    /// The same, to change.
    #[inline(always)]
    pub fn values_mut(&mut self) -> &mut [f32] {
        let length = self.buffer.len() - LANES;
        &mut self.buffer[self.start..][..length]
    }

    /// Every row with its padding, on threads.
    pub fn par_rows_mut(&mut self) -> impl IndexedParallelIterator<Item = &mut [f32]> {
        let (rows, stride) = (self.rows, self.stride());
        self.values_mut().par_chunks_exact_mut(stride).take(rows)
    }

    /// `A'A`. Only its lower triangle is meaningful.
    pub fn gram(&self) -> Self {
        let (size, stride) = (self.columns, self.stride());
        let of_task = |rows: &[f32]| {
            let mut gram = Self::zeros(size, size);
            for panel in rows.chunks(PANEL * stride) {
                dispatch!(Level::new(), simd => kernel::add_gram(simd, gram.values_mut(), size, panel));
            }
            gram
        };
        let parts: Vec<Self> = self.values().par_chunks(TASK_ROWS * stride).map(of_task).collect();
        let mut sum = Self::zeros(size, size);
        parts.iter().for_each(|part| super::add_scaled(sum.values_mut(), 1.0, part.values()));
        sum
    }

    /// For the Gram matrix `G`, the lower triangular `T` with `T'T = (weight G + ridge I)^-1`.
    pub fn inverse_root(&self, weight: f32, ridge: f32) -> Self {
        let (size, mut systems) = (self.columns, Systems::default());
        systems.reset(size);
        for i in 0..size {
            let row: Vec<f32> = self.row(i).iter().map(|value| value * weight).collect();
            (0..LANES).for_each(|lane| systems.set_row(lane, i, 0, &row));
        }
        dispatch!(Level::new(), simd => systems.factor(simd, ridge));
        // Each lane solves for one column of the identity.
        let mut root = Self::zeros(size, size);
        for left in (0..size).step_by(LANES) {
            for lane in 0..LANES {
                systems.vector(lane).enumerate().for_each(|(i, b)| *b = f32::from(i == left + lane));
            }
            dispatch!(Level::new(), simd => systems.forward(simd));
            for lane in 0..LANES {
                systems.vector(lane).enumerate().for_each(|(i, x)| root.row_mut(i)[left + lane] = *x);
            }
        }
        root
    }

    /// Becomes a copy of `other`, in the memory that it has if that is enough.
    pub fn copy_from(&mut self, other: &Self) {
        self.buffer.resize(other.buffer.len(), 0.0);
        (self.rows, self.columns, self.start) = (other.rows, other.columns, aligned_start(&self.buffer));
        self.values_mut().copy_from_slice(other.values());
    }

    /// `A'`.
    pub fn transposed(&self) -> Self {
        let column = |j| (0..self.rows).map(|i| self.row(i)[j]).collect::<Vec<_>>();
        Self::from_rows(self.rows, (0..self.columns).map(column))
    }

    /// Replaces `A` by `A square`.
    pub fn multiply(&mut self, square: &Self) {
        // Half of a triangular matrix need not be read.
        let span = |left: usize| {
            let mut used = (0..square.rows).filter(|&k| square.row(k)[left..left + LANES] != [0.0; LANES]);
            used.next().map_or(0..0, |first| first..used.next_back().unwrap_or(first) + 1)
        };
        let spans: Vec<_> = (0..self.stride()).step_by(LANES).map(span).collect();
        let tile = TILE * self.stride();
        self.values_mut().par_chunks_mut(PANEL * tile).for_each(|task| {
            let mut copy = vec![0.0; tile];
            for rows in task.chunks_exact_mut(tile) {
                dispatch!(Level::new(), simd => kernel::multiply_tile(simd, rows, square.values(), &spans, &mut copy));
            }
        });
    }

    /// The dot product of every row with a vector.
    pub fn dots(&self, vector: &[f32]) -> Vec<f32> {
        let padded = Self::from_rows(self.columns, [vector].into_iter());
        let mut dots = vec![0.0; self.rows];
        dispatch!(Level::new(), simd => {
            for (dot, row) in dots.iter_mut().zip(self.values().chunks_exact(self.stride())) {
                *dot = kernel::dot(simd, row, padded.row(0));
            }
        });
        dots
    }
}

impl Clone for Dense {
    fn clone(&self) -> Self {
        let mut copy = Self::zeros(self.rows, self.columns);
        copy.values_mut().copy_from_slice(self.values());
        copy
    }
}

fn aligned_start(buffer: &[f32]) -> usize {
    buffer.as_ptr().align_offset(LANES * size_of::<f32>()).min(LANES)
}

/// A matrix in a model file: no padding.
#[derive(Serialize, Deserialize)]
struct Saved {
    columns: u16,
    values: Vec<f32>,
}

impl From<Dense> for Saved {
    fn from(matrix: Dense) -> Self {
        let values = (0..matrix.rows).flat_map(|i| &matrix.row(i)[..matrix.columns]).copied().collect();
        Self { columns: matrix.columns as u16, values }
    }
}

impl TryFrom<Saved> for Dense {
    type Error = &'static str;

    fn try_from(Saved { columns, values }: Saved) -> Result<Self, Self::Error> {
        let columns = usize::from(columns);
        if !(1..=crate::MAX_DIMENSIONS).contains(&columns) || values.len() % columns != 0 {
            return Err("a matrix has an impossible shape");
        }
        if !values.iter().all(|value| value.abs() <= 1e9) {
            return Err("a matrix holds a value that is huge or not a number");
        }
        Ok(Self::from_rows(columns, values.chunks_exact(columns)))
    }
}
