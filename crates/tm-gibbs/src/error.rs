use crate::{MAX_COMPONENTS, MAX_PRIOR, MAX_TOKENS, MAX_UNIT_TOKENS, MIN_PRIOR};

/// Why the engine refused a model or its data.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There are no components, or too many.
    #[error("topics times labels must be from 1 to {MAX_COMPONENTS}, not {0}")]
    Components(usize),
    /// A prior is out of range or not a number.
    #[error("the prior {name} must be from {MIN_PRIOR:e} to {MAX_PRIOR:e}, not {value:?}")]
    Prior {
        /// Which prior.
        name: &'static str,
        /// The offending value.
        value: f64,
    },
    /// The parts of a [`Spec`](crate::Spec) do not fit together.
    #[error("invalid model: {0}")]
    Spec(&'static str),
    /// A unit does not fit the model.
    #[error("unit {index}: {problem}")]
    Unit {
        /// The unit's place in the input, from 0.
        index: usize,
        /// What is wrong with it.
        problem: &'static str,
    },
    /// A unit is longer than [`MAX_UNIT_TOKENS`].
    #[error("a post or sentence has {0} tokens, and the limit is {MAX_UNIT_TOKENS}: split it")]
    UnitTooLong(usize),
    /// There are more than [`MAX_TOKENS`] tokens or units.
    #[error("more than {MAX_TOKENS} tokens or posts: train on a part, or let old counts fade")]
    TooManyTokens,
    /// A count table would pass 8 GiB.
    #[error("a count table would pass 8 GiB: use fewer topics or a smaller vocabulary")]
    TableTooLarge,
    /// Counts or assignments do not belong to this model and these units.
    #[error("invalid counts: {0}")]
    Counts(&'static str),
}
