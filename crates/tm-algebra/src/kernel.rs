//! Vector kernels. They take rows padded with zeros to a multiple of [`LANES`], and are inlined into a
//! caller that has chosen the instruction set with `dispatch!`.

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*};

use crate::Dense;

/// The width of a vector, on every CPU.
pub const LANES: usize = 16;
/// Rows of a product that are computed together, to keep the adders busy.
pub const TILE: usize = 4;
/// Rows of a Gram matrix's input that stay in the first-level cache together.
pub const PANEL: usize = 64;

#[inline(always)]
fn load<S: Simd>(simd: S, row: &[f32], at: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &row[at..at + LANES])
}

/// The dot product.
#[inline(always)]
pub fn dot<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let mut sum = f32x16::splat(simd, 0.0);
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        sum += f32x16::load_array_ref(simd, a) * f32x16::load_array_ref(simd, b);
    }
    sum.reduce_sum()
}

/// Adds `weight` times `row` to `sum`.
#[inline(always)]
pub fn add_scaled<S: Simd>(simd: S, sum: &mut [f32], weight: f32, row: &[f32]) {
    for (sum, row) in sum.as_chunks_mut::<LANES>().0.iter_mut().zip(row.as_chunks::<LANES>().0) {
        (f32x16::load_array_ref(simd, sum) + f32x16::load_array_ref(simd, row) * weight).store_array(sum);
    }
}

/// The dot product of each of `firsts` with each of `seconds`, in rows.
#[inline(always)]
pub fn dot_tile<S: Simd>(simd: S, firsts: [&[f32]; TILE], seconds: [&[f32]; TILE]) -> [f32; LANES] {
    let mut sums = [[f32x16::splat(simd, 0.0); TILE]; TILE];
    let length = firsts[0].len() / LANES;
    let (firsts, seconds) = (blocks(firsts, length), blocks(seconds, length));
    for k in 0..length {
        for (sums, first) in sums.iter_mut().zip(firsts) {
            for (sum, second) in sums.iter_mut().zip(seconds) {
                *sum += f32x16::load_array_ref(simd, &first[k]) * f32x16::load_array_ref(simd, &second[k]);
            }
        }
    }
    let [a, b, c, d] = sums;
    fold_four([fold_four(a), fold_four(b), fold_four(c), fold_four(d)]).to_array()
}

/// The rows as `length` vectors each, which spares the loop its bounds checks.
#[inline(always)]
fn blocks(rows: [&[f32]; TILE], length: usize) -> [&[[f32; LANES]]; TILE] {
    rows.map(|row| &row.as_chunks().0[..length])
}

/// Adds each run of four lanes, and puts the four vectors' results end to end.
#[inline(always)]
fn fold_four<S: Simd>([a, b, c, d]: [f32x16<S>; 4]) -> f32x16<S> {
    let ((a, b), (c, d)) = (a.deinterleave(b), c.deinterleave(d));
    let (even, odd) = (a + b).deinterleave(c + d);
    even + odd
}

/// Adds `R'R` to the lower triangle of the `size` by `size` matrix `gram`, where `R` is `rows`.
#[inline(always)]
pub fn add_gram<S: Simd>(simd: S, gram: &mut [f32], size: usize, rows: &[f32]) {
    let stride = size.next_multiple_of(LANES);
    for top in (0..size).step_by(TILE) {
        for left in (0..=top).step_by(LANES) {
            let mut sums = [f32x16::splat(simd, 0.0); TILE];
            for row in rows.chunks_exact(stride) {
                let lanes = load(simd, row, left);
                for (sum, &weight) in sums.iter_mut().zip(&row[top..top + TILE]) {
                    *sum += lanes * weight;
                }
            }
            for (i, sum) in sums.into_iter().enumerate() {
                let at = (top + i) * stride + left;
                (load(simd, gram, at) + sum).store_slice(&mut gram[at..at + LANES]);
            }
        }
    }
}

/// Replaces [`TILE`] rows by their product with a square matrix. For each [`LANES`] of its columns, `spans`
/// gives the rows that are not all zero. `copy` is scratch as large as `rows`.
#[inline(always)]
pub fn multiply_tile<S: Simd>(
    simd: S,
    rows: &mut [f32],
    square: &[f32],
    spans: &[Range<usize>],
    copy: &mut [f32],
) {
    let stride = rows.len() / TILE;
    copy.copy_from_slice(rows);
    let [a, b, c, d] = std::array::from_fn(|i| &copy[i * stride..][..stride]);
    for (left, span) in (0..stride).step_by(LANES).zip(spans) {
        let mut sums = [f32x16::splat(simd, 0.0); TILE];
        for (k, row) in
            (span.start..span.end.min(stride)).zip(square[span.start * stride..].chunks_exact(stride))
        {
            let lanes = load(simd, row, left);
            for (sum, weight) in sums.iter_mut().zip([a[k], b[k], c[k], d[k]]) {
                *sum += lanes * weight;
            }
        }
        for (i, sum) in sums.into_iter().enumerate() {
            sum.store_slice(&mut rows[i * stride + left..][..LANES]);
        }
    }
}

/// Writes `finish` of `vector` times `matrix`, as far as `out` goes.
#[inline(always)]
pub fn times_matrix<S: Simd>(
    simd: S,
    vector: &[f32],
    matrix: &Dense,
    out: &mut [f32],
    finish: impl Fn(f32x16<S>) -> f32x16<S>,
) {
    for (out, left) in out.chunks_mut(LANES).zip((0..).step_by(LANES)) {
        // Rows come in whole tiles, and a sum for each row of a tile keeps the adders busy.
        let mut sums = [f32x16::splat(simd, 0.0); TILE];
        let tiles = matrix.values().chunks_exact(TILE * matrix.stride());
        for (tile, weights) in tiles.zip(vector.as_chunks::<TILE>().0) {
            for (row, (sum, &weight)) in sums.iter_mut().zip(weights).enumerate() {
                *sum += load(simd, tile, row * matrix.stride() + left) * weight;
            }
        }
        let values = finish((sums[0] + sums[1]) + (sums[2] + sums[3])).to_array();
        match out.as_mut_array() {
            Some(whole) => *whole = values,
            None => out.iter_mut().zip(values).for_each(|(out, value)| *out = value),
        }
    }
}

/// The place of the first of the largest `values`, which need no padding.
#[inline(always)]
pub fn argmax<S: Simd>(simd: S, values: &[f32]) -> usize {
    let (whole, rest) = values.as_chunks::<LANES>();
    let mut tops = f32x16::splat(simd, f32::MIN);
    for lanes in whole {
        tops = tops.max(f32x16::load_array_ref(simd, lanes));
    }
    let top = tops
        .to_array()
        .iter()
        .chain(rest)
        .fold(f32::MIN, |top, &value| if value > top { value } else { top });
    values.iter().position(|&value| value == top).unwrap_or(0)
}
