#![doc = include_str!("../README.md")]

mod alphas;
mod counts;
mod deal;
mod emission;
mod error;
mod estimates;
mod group_priors;
mod infer;
mod kernel;
mod lanes;
mod layout;
mod matrix;
mod merge;
mod random;
mod row;
mod sampler;
mod spec;
mod start;
mod state;
mod statistics;
mod table;
pub mod testkit;
mod unit;
mod urns;
mod weights;
mod wide;

pub use counts::Counts;
pub use error::Error;
pub use estimates::{Context, Estimates};
pub use group_priors::GroupPriors;
pub use infer::Inferencer;
pub use lanes::SimdLevel;
pub use layout::Schedule;
pub use sampler::{Assignment, Options, Sampler};
pub use spec::{Grain, Kind, Leaning, Mixing, Spec};
pub use statistics::{Learning, Statistics};
pub use unit::{Unit, Units};
pub use urns::Learn;
pub use weights::{Unweighted, Weights};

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
