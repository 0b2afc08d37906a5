#![doc = include_str!("../README.md")]

mod counts;
mod debug;
mod error;
mod infer;
mod kernel;
mod model;
mod random;
pub mod reference;
mod sampler;
mod simd;
mod state;
mod statistics;
mod table;
pub mod testkit;

pub use counts::{Counted, Counts, Dendrogram};
pub use error::Error;
pub use infer::{Context, Estimates, Inferencer};
pub use model::group_priors::GroupPriors;
pub use model::spec::{Grain, Kind, Leaning, Mixing, Spec};
pub use model::unit::{Unit, Units};
pub use model::weights::{Unweighted, Weights};
pub use sampler::{Assignment, Options, Sampler};
pub use simd::SimdLevel;
pub use state::layout::Schedule;
pub use statistics::{Learn, Learning, Statistics};

/// The most components, which is topics times labels, that a model can have.
pub const MAX_COMPONENTS: usize = 16_384;
/// The most tokens, units or groups that a sampler takes, counts carried over included.
pub const MAX_TOKENS: usize = 2_000_000_000;
/// The most tokens in one unit that is trained on.
pub const MAX_UNIT_TOKENS: usize = 1 << 20;
/// The most tokens in one unit at inference, where a longer one could overflow the exponent of its probability.
pub const MAX_INFERRED_TOKENS: usize = 1 << 23;
/// The smallest value of any prior.
pub const MIN_PRIOR: f64 = 1e-9;
/// The largest value of any prior.
pub const MAX_PRIOR: f64 = 1e9;
/// A label whose tilt is less than this share of the strongest label's is ruled out.
pub const WEAKEST_TILT: f32 = 1e-12;
