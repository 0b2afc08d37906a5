//! Random streams that depend on a seed and a place in the run, and on nothing else.

use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

pub(crate) type Stream = Xoshiro256PlusPlus;

/// Stages that are not sweeps, numbered from the far end.
pub(crate) const START: u64 = u64::MAX;
pub(crate) const FADING: u64 = u64::MAX - 1;
pub(crate) const PARTICLES: u64 = u64::MAX - 2;
pub(crate) const TESTS: u64 = u64::MAX - 3;

/// The stream for one task of one sweep or other stage.
pub(crate) fn stream(seed: u64, stage: u64, task: u64) -> Stream {
    let mix = |state: u64, more: u64| SplitMix64::seed_from_u64(state).next_u64() ^ more;
    Stream::seed_from_u64(mix(mix(seed, stage), task))
}
