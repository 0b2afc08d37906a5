//! Rows of numbers in vectors of 16 lanes.
//!
//! The width is the same on every CPU and nothing is fused, so every SIMD level gives the same bits.

use aligned_vec::{AVec, ConstAlign};
use fearless_simd::{Level, f32x16, i32x16, prelude::*, u16x16};

pub(crate) const LANES: usize = 16;

/// A vector that starts on a cache line.
pub(crate) type Aligned<T> = AVec<T, ConstAlign<64>>;

/// `len` rounded up to whole vectors.
pub(crate) fn padded(len: usize) -> usize {
    len.next_multiple_of(LANES)
}

pub(crate) fn filled<T: Clone>(value: T, len: usize) -> Aligned<T> {
    Aligned::from_iter(64, std::iter::repeat_n(value, len))
}

/// `values`, then zeros up to `len`.
pub(crate) fn row_of(values: impl IntoIterator<Item = f64>, len: usize) -> Aligned<f32> {
    let mut row = filled(0.0, len);
    row.iter_mut().zip(values).for_each(|(cell, value)| *cell = value as f32);
    row
}

#[inline(always)]
pub(crate) fn vectors<T>(row: &[T]) -> &[[T; LANES]] {
    row.as_chunks().0
}

#[inline(always)]
pub(crate) fn vectors_mut<T>(row: &mut [T]) -> &mut [[T; LANES]] {
    row.as_chunks_mut().0
}

#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, values: &[f32; LANES]) -> f32x16<S> {
    f32x16::load_array_ref(simd, values)
}

#[inline(always)]
pub(crate) fn load_counts<S: Simd>(simd: S, counts: &[u16; LANES]) -> f32x16<S> {
    let (low, high) = u16x16::load_array_ref(simd, counts).widen();
    low.combine(high).bitcast::<i32x16<S>>().to_float()
}

#[inline(always)]
pub(crate) fn fill<S: Simd>(simd: S, row: &mut [f32], value: f32) {
    for vector in vectors_mut(row) {
        f32x16::splat(simd, value).store_array(vector);
    }
}

/// The sum of a row of any length.
#[inline(always)]
pub(crate) fn sum<S: Simd>(simd: S, row: &[f32]) -> f32 {
    let (whole, rest) = row.as_chunks();
    let mut sums = f32x16::splat(simd, 0.0);
    for vector in whole {
        sums += load(simd, vector);
    }
    rest.iter().fold(sums.reduce_sum(), |sum, value| sum + value)
}

/// Writes each lane's running sum of `a * b`, and returns the sum over the lanes.
#[inline(always)]
pub(crate) fn running_products<S: Simd>(simd: S, a: &[f32], b: &[f32], running: &mut [f32]) -> f32 {
    let mut sums = f32x16::splat(simd, 0.0);
    for ((running, a), b) in vectors_mut(running).iter_mut().zip(vectors(a)).zip(vectors(b)) {
        sums += load(simd, a) * load(simd, b);
        sums.store_array(running);
    }
    sums.reduce_sum()
}

/// Draws a column in proportion to its weight.
///
/// `running` holds each lane's running sum of the weights, from vector to vector. One half of `bits` picks
/// a lane by its total and the other a vector within the lane, with no branch to mispredict.
#[inline(always)]
pub(crate) fn draw<S: Simd>(simd: S, running: &[f32], columns: usize, bits: u64) -> usize {
    let running = vectors(running);
    draw_in_lane(running, draw_lane(simd, running, bits), columns, bits)
}

#[inline(always)]
pub(crate) fn draw_lane<S: Simd>(simd: S, running: &[[f32; LANES]], bits: u64) -> usize {
    let mut sums = load(simd, &running[running.len() - 1]);
    sums += sums.shift_elements_right::<1>(0.0);
    sums += sums.shift_elements_right::<2>(0.0);
    sums += sums.shift_elements_right::<4>(0.0);
    sums += sums.shift_elements_right::<8>(0.0);
    sums.simd_gt(sums[LANES - 1] * uniform(bits as u32)).to_bitmask().trailing_zeros() as usize % LANES
}

#[inline(always)]
pub(crate) fn draw_in_lane(running: &[[f32; LANES]], lane: usize, columns: usize, bits: u64) -> usize {
    let (last, rest) = running.split_last().expect("a row has a vector");
    // Positive floats are ordered as their bits are.
    let target = (last[lane] * uniform((bits >> 32) as u32)).to_bits();
    let vector = rest.partition_point(|sums| sums[lane].to_bits() <= target);
    // Rounding can leave a sliver of weight to the padding.
    (vector * LANES + lane).min(columns - 1)
}

/// A number in `[0, 1)`.
#[inline(always)]
pub(crate) fn uniform(bits: u32) -> f32 {
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// The probabilities with which [`draw`] picks each column.
pub(crate) fn probabilities(running: &[f32], columns: usize) -> Vec<f64> {
    let before = |column: usize| column.checked_sub(LANES).map_or(0.0, |above| running[above]);
    let total: f64 = running[running.len() - LANES..].iter().copied().map(f64::from).sum();
    (0..columns).map(|column| f64::from(running[column] - before(column)) / total).collect()
}

/// The SIMD instructions that the kernels use. Results do not depend on it.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel(pub(crate) Level);

impl Default for SimdLevel {
    /// The best that this CPU has.
    fn default() -> Self {
        Self(Level::new())
    }
}

impl SimdLevel {
    /// Every level that this CPU can run.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            best.as_avx512().map(Level::Avx512),
            best.as_avx2().map(Level::Avx2),
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_sse2().map(Level::Sse2),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let levels = [Some(best)];
        levels.into_iter().flatten().map(Self).collect()
    }
}
