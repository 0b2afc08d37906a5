//! Leading singular vectors, by subspace iteration from a random start.

use rayon::prelude::*;

use super::{Dense, Sparse};

/// `U sqrt(S)` of a square matrix's truncated SVD, more exactly with more rounds. It has the shape of the
/// random `start`.
pub fn embed_rows(matrix: Sparse, start: Dense, rounds: usize) -> Dense {
    let transposed = matrix.transposed(matrix.rows());
    let mut left = start;
    let mut stretches = Vec::new();
    for _ in 0..rounds {
        let mut right = transposed.times(&left);
        drop(left);
        orthonormalise(&mut right);
        left = matrix.times(&right);
        stretches = orthonormalise(&mut left);
    }
    left.par_rows_mut().for_each(|row| row.iter_mut().zip(&stretches).for_each(|(u, s)| *u *= s.sqrt()));
    left
}

/// The `count` directions along which the rows are longest, as orthonormal rows.
pub fn principal_axes(rows: &Dense, count: usize, seed: u64) -> Dense {
    const ROUNDS: usize = 100;
    let (gram, size) = (rows.gram(), rows.columns());
    let row = |i: usize| (0..size).map(|j| (j as u32, gram.row(i.max(j))[i.min(j)])).collect::<Vec<_>>();
    let symmetric: Sparse = (0..size).map(row).collect();
    let mut axes = Dense::random(size, count, 1.0, seed);
    for _ in 0..ROUNDS {
        axes = symmetric.times(&axes);
        orthonormalise(&mut axes);
    }
    axes.transposed()
}

/// Cholesky QR. Returns the diagonal of R, which tends to the singular values. A slight ridge lets a column
/// that depends on earlier ones fade instead of blowing up.
fn orthonormalise(basis: &mut Dense) -> Vec<f32> {
    let gram = basis.gram();
    let largest = (0..gram.rows()).map(|i| gram.row(i)[i]).fold(1e-20, f32::max);
    let root = gram.inverse_root(1.0, 1e-5 * largest);
    basis.multiply(&root.transposed());
    (0..root.rows()).map(|i| root.row(i)[i].recip()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dot;

    /// The singular value of row `i` of the test matrices.
    fn value(i: usize) -> f32 {
        if i % 10 == 3 { (i + 7) as f32 } else { 1.0 }
    }

    #[test]
    fn rows_get_the_roots_of_the_leading_singular_values() {
        let shifted: Sparse = (0..40).map(|i| [((i as u32 + 1) % 40, value(i))]).collect();
        let rows = embed_rows(shifted, Dense::random(40, 4, 1.0, 1), 30);
        for i in 0..40 {
            let expected = if value(i) > 1.0 { f64::from(value(i)) } else { 0.0 };
            assert!((dot(rows.row(i), rows.row(i)) - expected).abs() < 0.01, "row {i}");
        }
    }

    #[test]
    fn axes_come_longest_first() {
        let mut rows = Dense::zeros(40, 40);
        (0..40).for_each(|i| rows.row_mut(i)[i] = value(i));
        let axes = principal_axes(&rows, 2, 1);
        assert!(axes.row(0)[33].abs() > 0.999 && axes.row(1)[23].abs() > 0.999);
    }
}
