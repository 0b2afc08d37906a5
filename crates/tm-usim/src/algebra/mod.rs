//! The little linear algebra that WTMF and the word vectors need.
//!
//! Every sum runs in a fixed order over 16 lanes, without fused multiplication, so results depend
//! neither on the thread count nor on the CPU's vector width.

mod dense;
pub(crate) mod kernel;
mod sparse;
mod subspace;
mod systems;

pub(crate) use dense::Dense;
pub(crate) use sparse::Sparse;
pub(crate) use subspace::{embed_rows, principal_axes};
pub(crate) use systems::Systems;

/// Adds `weight` times `row` to `sum`.
#[inline(always)]
pub(crate) fn add_scaled(sum: &mut [f32], weight: f32, row: &[f32]) {
    sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += weight * value);
}

/// The dot product, in double precision.
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
}

/// Scales a vector to the given length. A zero vector stays zero.
pub(crate) fn set_length(vector: &mut [f32], length: f32) {
    let old = dot(vector, vector).sqrt();
    if old > 0.0 {
        let factor = f64::from(length) / old;
        vector.iter_mut().for_each(|value| *value = (f64::from(*value) * factor) as f32);
    }
}
