//! The exact least-squares step of WTMF.
//!
//! With one side's vectors fixed as the rows of `F`, a vector of the other side is
//! `(A + c S'S)^-1 S'x`, where `A = w F'F + lambda I`, `c = 1 - w`, and `S` holds the rows of `F` at the
//! entries `x` that are not missing. `A` is the same for all, so it is taken out once: with `T'T = A^-1`
//! and `G = S T'`, the vector is `T'y` for `y = (I + c G'G)^-1 G'x`. By the Woodbury identity `y` is also
//! `G'(I + c G G')^-1 x`, a system only as large as the post is long.

use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;

use super::space::Weights;
use tm_algebra::kernel::{self, LANES, PANEL, TILE};
use tm_algebra::{Dense, Sparse, Systems};

/// How many entries before its turn a row is asked for from memory.
const AHEAD: usize = 16;

/// Solves for vectors of one side while the other is fixed.
#[derive(Clone, Debug)]
pub(super) struct Solver {
    weights: Weights,
    /// `F T'`.
    whitened: Dense,
    /// `T`.
    root: Dense,
}

/// A row of the matrix, and the place for its vector.
type Job<'a> = (&'a [(u32, f32)], &'a mut [f32]);

impl Solver {
    pub(super) fn new(fixed: &Dense, weights: Weights) -> Self {
        let mut solver = Self { weights, whitened: Dense::zeros(0, 1), root: Dense::zeros(0, 1) };
        solver.fix(fixed);
        solver
    }

    /// Takes other vectors as the fixed side.
    pub(super) fn fix(&mut self, fixed: &Dense) {
        self.root = fixed.gram().inverse_root(self.weights.missing, self.weights.regularisation);
        self.whitened.copy_from(fixed);
        self.whitened.multiply(&self.root.transposed());
    }

    /// Finds the best vector for each row of `matrix`.
    pub(super) fn solve(&self, matrix: &Sparse, vectors: &mut Dense) {
        let mut jobs: Vec<Job> =
            vectors.par_rows_mut().enumerate().map(|(i, y)| (matrix.row(i), y)).collect();
        // Rows of one length share a batch of systems.
        jobs.sort_by_key(|(entries, _)| entries.len());
        let short = jobs.partition_point(|(entries, _)| entries.len() * 4 <= self.root.columns() * 3);
        let (short, long) = jobs.split_at_mut(short);
        short.par_chunks_mut(LANES).for_each_init(Systems::default, |systems, jobs| {
            dispatch!(Level::new(), simd => self.solve_short(simd, jobs, systems));
        });
        long.par_chunks_mut(LANES).for_each_init(Systems::default, |systems, jobs| {
            dispatch!(Level::new(), simd => self.solve_long(simd, jobs, systems));
        });
        vectors.multiply(&self.root);
    }

    /// `y = G'(I + c G G')^-1 x`.
    #[inline(always)]
    fn solve_short<S: Simd>(&self, simd: S, jobs: &mut [Job], systems: &mut Systems) {
        systems.reset(jobs.last().map_or(0, |(entries, _)| entries.len()));
        let mut rows = Vec::new();
        for (lane, (entries, _)) in jobs.iter().enumerate() {
            self.whitened.prefetch(jobs.get(lane + 1).map_or(&[][..], |next| next.0));
            rows.clear();
            rows.extend(entries.iter().map(|&(j, _)| self.whitened.row(j as usize)));
            // Any row fills up the last tile: its results are left out.
            rows.resize(entries.len().next_multiple_of(TILE), self.root.row(0));
            let tiles = rows.as_chunks::<TILE>().0;
            for (top, &firsts) in tiles.iter().enumerate() {
                for (left, &seconds) in tiles[..=top].iter().enumerate() {
                    let dots = kernel::dot_tile(simd, firsts, seconds);
                    for (i, dots) in (top * TILE..entries.len()).zip(dots.as_chunks::<TILE>().0) {
                        systems.set_row(lane, i, left * TILE, dots);
                    }
                }
            }
            systems.vector(lane).zip(*entries).for_each(|(b, &(_, value))| *b = value * self.ridge());
        }
        self.solve_systems(simd, systems);
        for (lane, (entries, y)) in jobs.iter_mut().enumerate() {
            y.fill(0.0);
            for (&mut weight, &(j, _)) in systems.vector(lane).zip(*entries) {
                kernel::add_scaled(simd, y, weight, self.whitened.row(j as usize));
            }
        }
    }

    /// `y = (I + c G'G)^-1 G'x`.
    #[inline(always)]
    fn solve_long<S: Simd>(&self, simd: S, jobs: &mut [Job], systems: &mut Systems) {
        let size = self.root.columns();
        let (mut gram, mut panel) = (Dense::zeros(size, size), Dense::zeros(PANEL, size));
        systems.reset(size);
        for (lane, (entries, y)) in jobs.iter_mut().enumerate() {
            gram.values_mut().fill(0.0);
            y.fill(0.0);
            let mut ahead = entries.iter().skip(AHEAD);
            for entries in entries.chunks(PANEL) {
                for (i, &(j, value)) in entries.iter().enumerate() {
                    self.whitened.prefetch(ahead.next());
                    let row = self.whitened.row(j as usize);
                    panel.row_mut(i).copy_from_slice(row);
                    kernel::add_scaled(simd, y, value * self.ridge(), row);
                }
                kernel::add_gram(simd, gram.values_mut(), size, &panel.values()[..entries.len() * y.len()]);
            }
            (0..size).for_each(|i| systems.set_row(lane, i, 0, gram.row(i)));
            systems.vector(lane).zip(&**y).for_each(|(b, &value)| *b = value);
        }
        self.solve_systems(simd, systems);
        for (lane, (_, y)) in jobs.iter_mut().enumerate() {
            y.iter_mut().zip(systems.vector(lane)).for_each(|(y, x)| *y = *x);
        }
    }

    #[inline(always)]
    fn solve_systems<S: Simd>(&self, simd: S, systems: &mut Systems) {
        systems.factor(simd, self.ridge());
        systems.forward(simd);
        systems.backward(simd);
    }

    /// `1 / c`. Each system is divided by `c`, which makes this its ridge.
    #[inline(always)]
    fn ridge(&self) -> f32 {
        (1.0 - self.weights.missing).recip()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tm_algebra::dot;

    /// The objective is convex in the vector, so a gradient of zero proves the solution exact.
    #[test]
    fn the_gradient_vanishes_at_every_length() {
        for (size, missing, lambda) in [(1, 0.5, 1.0), (7, 0.05, 0.1), (32, 0.01, 20.0), (100, 0.0005, 20.0)]
        {
            let fixed = Dense::random(150, size, 1.0, 3);
            let row = |length| (0..length).map(|j| (j, 1.0 + (j % 5) as f32));
            let matrix: Sparse = (0..=150).map(row).collect();
            let mut vectors = Dense::random(151, size, 1.0, 4);
            Solver::new(&fixed, Weights { missing, regularisation: lambda }).solve(&matrix, &mut vectors);
            for length in 0..=150 {
                let vector = vectors.row(length);
                let mut gradient: Vec<f64> = vector.iter().map(|&v| f64::from(lambda * v)).collect();
                for j in 0..150 {
                    let (weight, x) = matrix.row(length).get(j).map_or((missing, 0.0), |&(_, x)| (1.0, x));
                    let error = f64::from(weight) * (dot(fixed.row(j), vector) - f64::from(x));
                    gradient.iter_mut().zip(fixed.row(j)).for_each(|(g, &f)| *g += error * f64::from(f));
                }
                assert!(gradient.iter().all(|g| g.abs() < 1e-3), "size {size}, length {length}");
            }
        }
    }
}
