//! Rows of numbers in vectors of 16 lanes.
//!
//! The width is the same on every CPU and nothing is fused, so every SIMD level gives the same bits.

mod scaled_float;

use aligned_vec::{AVec, ConstAlign};
use fearless_simd::{Level, f32x16, i32x16, prelude::*, u16x16, u32x16, u64x8};
use rand::Rng;

pub(crate) use scaled_float::{Product, Rescaling, ScaledFloat};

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

/// Counts that are kept as two halves.
#[inline(always)]
pub(crate) fn load_split<S: Simd>(simd: S, low: &[u16; LANES], high: &[u16; LANES]) -> f32x16<S> {
    load_counts(simd, high) * 65536.0 + load_counts(simd, low)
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

/// Multiplies `row` by `factors`, and returns its sum.
#[inline(always)]
pub(crate) fn multiply<S: Simd>(simd: S, row: &mut [f32], factors: &[f32]) -> f32 {
    let mut sums = f32x16::splat(simd, 0.0);
    for (row, factors) in vectors_mut(row).iter_mut().zip(vectors(factors)) {
        let product = load(simd, row) * load(simd, factors);
        product.store_array(row);
        sums += product;
    }
    sums.reduce_sum()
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

/// Draws a column of each of up to 16 rows, in proportion to its weight, with no branch to mispredict.
///
/// A row holds each lane's running sum of the weights, from vector to vector. The lanes' totals are
/// transposed, so that one pass picks every row's lane; then each row searches down its own.
#[inline(always)]
pub(crate) fn draw<'a, S: Simd>(
    simd: S,
    rows: impl Iterator<Item = &'a [[f32; LANES]]> + Clone,
    columns: usize,
    rng: &mut impl Rng,
) -> [u32; LANES] {
    let mut totals = [f32x16::splat(simd, 0.0); LANES];
    for (totals, row) in totals.iter_mut().zip(rows.clone()) {
        *totals = load(simd, &row[row.len() - 1]);
    }
    for _ in 0..LANES.ilog2() {
        let halves = totals;
        for at in 0..LANES / 2 {
            (totals[2 * at], totals[2 * at + 1]) = halves[at].interleave(halves[at + LANES / 2]);
        }
    }
    let mut ends = totals;
    for lane in 1..LANES {
        ends[lane] += ends[lane - 1];
    }
    let mut bits = [0; LANES / 2];
    bits.fill_with(|| rng.next_u64());
    let bits: u32x16<S> = u64x8::load_array(simd, bits).bitcast();
    // Never 0, which would pick the first column whatever its weight.
    let uniform: f32x16<S> = (bits >> 8 | 1).bitcast::<i32x16<S>>().to_float();
    let targets = ends[LANES - 1] * (uniform * UNIFORM_STEP);
    let (mut lanes, mut start, mut total) = (u32x16::splat(simd, 0), f32x16::splat(simd, 0.0), totals[0]);
    for lane in 1..LANES {
        let reached = ends[lane - 1].simd_le(targets);
        lanes = reached.select(u32x16::splat(simd, lane as u32), lanes);
        (start, total) = (reached.select(ends[lane - 1], start), reached.select(totals[lane], total));
    }
    // Positive floats are ordered as their bits are. Rounding must not carry a target past its lane's end.
    let targets = (targets - start).bitcast::<u32x16<S>>().min(total.bitcast::<u32x16<S>>() - 1);

    let mut drawn = [0; LANES];
    for (((drawn, row), &lane), &target) in
        drawn.iter_mut().zip(rows).zip(lanes.as_array()).zip(targets.as_array())
    {
        // Left to itself the compiler makes gathers of this loop, which are slower than plain loads.
        let lane = std::hint::black_box(lane);
        let (earlier, passed) =
            (&row[..row.len() - 1], |sums: &[f32; LANES]| sums[lane as usize % LANES].to_bits() <= target);
        let vector = if earlier.len() < 8 {
            earlier.iter().filter(|sums| passed(sums)).count()
        } else {
            earlier.partition_point(passed)
        };
        *drawn = ((vector * LANES) as u32 + lane).min(columns as u32 - 1);
    }
    drawn
}

const UNIFORM_STEP: f32 = 1.0 / (1 << 24) as f32;

/// A number in `[0, 1)`.
#[inline(always)]
pub(crate) fn uniform(bits: u32) -> f32 {
    (bits >> 8) as f32 * UNIFORM_STEP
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

/// The lanes of a mask, from the lowest.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
