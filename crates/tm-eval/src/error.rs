/// Why a metric has no value for its input. Positions count from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Two lists that pair up item by item differ in length.
    #[error("the two lists must pair up, but one has {first} items and the other {second}")]
    LengthMismatch {
        /// The length of the first list.
        first: usize,
        /// The length of the second list.
        second: usize,
    },
    /// There is too little to measure.
    #[error("too few {what}: found {found}, need at least {needed}")]
    TooFew {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        found: usize,
        /// The fewest that give a value.
        needed: usize,
    },
    /// The input is past a stated limit.
    #[error("too many {what}: use at most {limit}")]
    TooMany {
        /// What was counted.
        what: &'static str,
        /// The most allowed.
        limit: usize,
    },
    /// A single number is NaN, infinite or out of range.
    #[error("{what} is {value}, but must be {expected}")]
    OutOfRange {
        /// What the number stands for.
        what: &'static str,
        /// The number found.
        value: f64,
        /// The numbers allowed.
        expected: &'static str,
    },
    /// A number in a list is NaN, infinite or out of range.
    #[error("{what} has {value} at position {index}, but must hold {expected}")]
    InvalidValue {
        /// The list.
        what: &'static str,
        /// The position in it.
        index: usize,
        /// The number found.
        value: f64,
        /// The numbers allowed.
        expected: &'static str,
    },
    /// A list holds one value throughout, so nothing can correlate with it.
    #[error("every value of {what} is the same, so the correlation is undefined")]
    Constant {
        /// The list.
        what: &'static str,
    },
    /// Both labellings put all items together, or both put each apart, so chance would do as well.
    #[error("classes and clusters both hold all items in one group, or each in its own: nothing to compare")]
    TrivialPartitions,
    /// A topic lists one word twice.
    #[error("the word at position {index} is a repeat")]
    RepeatedWord {
        /// The position of the second occurrence.
        index: usize,
    },
    /// One topic of many is at fault.
    #[error("topic {topic}: {cause}")]
    Topic {
        /// The topic's position.
        topic: usize,
        /// What is wrong with it.
        cause: Box<Error>,
    },
}

impl Error {
    pub(crate) fn in_topic(self, topic: usize) -> Self {
        Self::Topic { topic, cause: Box::new(self) }
    }
}

pub(crate) fn same_length(first: usize, second: usize) -> Result<(), Error> {
    if first == second { Ok(()) } else { Err(Error::LengthMismatch { first, second }) }
}

pub(crate) fn at_least(needed: usize, what: &'static str, found: usize) -> Result<(), Error> {
    if found >= needed { Ok(()) } else { Err(Error::TooFew { what, found, needed }) }
}

pub(crate) fn at_most(limit: usize, what: &'static str, found: usize) -> Result<(), Error> {
    if found <= limit { Ok(()) } else { Err(Error::TooMany { what, limit }) }
}

pub(crate) fn check_non_negative(what: &'static str, values: &[f64]) -> Result<(), Error> {
    check_values(what, values, "finite numbers from 0 up", |value| value.is_finite() && value >= 0.0)
}

/// Refuses the first of `values` that is not `valid`.
pub(crate) fn check_values(
    what: &'static str,
    values: &[f64],
    expected: &'static str,
    valid: impl Fn(f64) -> bool,
) -> Result<(), Error> {
    match values.iter().position(|&value| !valid(value)) {
        Some(index) => Err(Error::InvalidValue { what, index, value: values[index], expected }),
        None => Ok(()),
    }
}
