//! Sixteen linear systems solved at once, one in each lane. A small Cholesky factorisation spends most of its
//! time waiting for the last square root and division; this way sixteen wait together.

use fearless_simd::{f32x16, prelude::*};

use super::kernel::LANES;

/// One value for each of the systems.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Cell([f32; LANES]);

impl Cell {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }
}

/// Systems `(M + ridge I) x = b` of one size, each with a positive semi-definite `M`.
#[derive(Default)]
pub struct Systems {
    /// The lower triangle, row by row. Once factored it is `L`, with reciprocals on the diagonal.
    matrix: Vec<Cell>,
    /// `b`, and once solved `x`.
    vector: Vec<Cell>,
}

/// Where a row of a packed triangle starts.
#[inline(always)]
fn start(row: usize) -> usize {
    row * (row + 1) / 2
}

#[inline(always)]
fn dot<S: Simd>(simd: S, a: &[Cell], b: &[Cell]) -> f32x16<S> {
    let mut sum = f32x16::splat(simd, 0.0);
    for (a, b) in a.iter().zip(b) {
        sum += a.load(simd) * b.load(simd);
    }
    sum
}

impl Systems {
    /// Makes every `M` and `b` zero, at this size.
    pub fn reset(&mut self, size: usize) {
        for (cells, length) in [(&mut self.matrix, start(size)), (&mut self.vector, size)] {
            cells.clear();
            cells.resize(length, Cell::default());
        }
    }

    /// Sets part of a row of one system's `M`, from `column` up to the diagonal at most.
    #[inline(always)]
    pub fn set_row(&mut self, lane: usize, row: usize, column: usize, values: &[f32]) {
        let cells = &mut self.matrix[start(row) + column..start(row + 1)];
        cells.iter_mut().zip(values).for_each(|(cell, &value)| cell.0[lane] = value);
    }

    /// One system's `b`, or after solving its `x`.
    #[inline(always)]
    pub fn vector(&mut self, lane: usize) -> impl Iterator<Item = &mut f32> {
        self.vector.iter_mut().map(move |cell| &mut cell.0[lane])
    }

    /// Finds `L` with `LL' = M + ridge I`.
    #[inline(always)]
    pub fn factor<S: Simd>(&mut self, simd: S, ridge: f32) {
        for i in 0..self.vector.len() {
            let (done, rest) = self.matrix.split_at_mut(start(i));
            let (row, rest) = rest.split_at_mut(i);
            substitute(simd, done, row);
            // A ridge that is lost in the diagonal's rounding error would leave the matrix singular.
            let diagonal = rest[0].load(simd);
            let pivot = (diagonal - dot(simd, row, row)).max(0.0) + (diagonal * 1e-5).max(ridge);
            rest[0].0 = (f32x16::splat(simd, 1.0) / pivot.sqrt()).to_array();
        }
    }

    /// Solves `Lx = b`.
    #[inline(always)]
    pub fn forward<S: Simd>(&mut self, simd: S) {
        substitute(simd, &self.matrix, &mut self.vector);
    }

    /// Solves `L'x = b`.
    #[inline(always)]
    pub fn backward<S: Simd>(&mut self, simd: S) {
        for i in (0..self.vector.len()).rev() {
            let row = &self.matrix[start(i)..start(i + 1)];
            let x = self.vector[i].load(simd) * row[i].load(simd);
            self.vector[i].0 = x.to_array();
            for (b, cell) in self.vector[..i].iter_mut().zip(row) {
                b.0 = (b.load(simd) - cell.load(simd) * x).to_array();
            }
        }
    }
}

/// Solves `Lx = b` in place, with as many rows of `L` as `b` is long.
#[inline(always)]
fn substitute<S: Simd>(simd: S, factor: &[Cell], b: &mut [Cell]) {
    for i in 0..b.len() {
        let row = &factor[start(i)..start(i + 1)];
        b[i].0 = ((b[i].load(simd) - dot(simd, &row[..i], b)) * row[i].load(simd)).to_array();
    }
}
