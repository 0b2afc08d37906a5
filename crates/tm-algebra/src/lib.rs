#![doc = include_str!("../README.md")]

mod clustering;
mod dense;
pub mod kernel;
mod ppmi;
mod ridge;
mod sparse;
mod subspace;
mod systems;

pub use clustering::{Centroids, bisect};
pub use dense::Dense;
pub use ppmi::Meetings;
pub use ridge::ridge;
pub use sparse::Sparse;
pub use subspace::{embed_rows, principal_axes};
pub use systems::Systems;

/// Adds `weight` times `row` to `sum`.
#[inline(always)]
pub fn add_scaled(sum: &mut [f32], weight: f32, row: &[f32]) {
    sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += weight * value);
}

/// The dot product, in double precision.
pub fn dot(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(&a, &b)| f64::from(a) * f64::from(b)).sum()
}

/// Scales a vector to the given length. A zero vector stays zero.
pub fn set_length(vector: &mut [f32], length: f32) {
    let old = dot(vector, vector).sqrt();
    if old > 0.0 {
        let factor = f64::from(length) / old;
        vector.iter_mut().for_each(|value| *value = (f64::from(*value) * factor) as f32);
    }
}

/// The most columns that a saved matrix may have.
pub const MAX_DIMENSIONS: usize = 1000;
