//! Held-out perplexity, added up a post at a time.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::error::{Error, at_least};

/// How far from 0 rounding in single precision may put the log-probability of a certain token.
const ROUNDING: f64 = 1e-5;

/// How the likelihood of a post was found. It serialises as it displays.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
#[non_exhaustive]
pub enum Estimator {
    /// Summed over every component that the post could have.
    Exact,
    /// Estimated a unit at a time from left to right, with particles that are resampled by weight.
    LeftToRight {
        /// The number of particles.
        particles: usize,
    },
    /// Another method, by name.
    Other(String),
}

impl fmt::Display for Estimator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact => f.write_str("exact"),
            Self::LeftToRight { particles } => write!(f, "left to right, {particles} particles"),
            Self::Other(name) => f.write_str(name),
        }
    }
}

impl From<Estimator> for String {
    fn from(estimator: Estimator) -> Self {
        estimator.to_string()
    }
}

impl From<String> for Estimator {
    fn from(name: String) -> Self {
        let particles = || name.strip_prefix("left to right, ")?.strip_suffix(" particles")?.parse().ok();
        match particles() {
            Some(particles) => Self::LeftToRight { particles },
            None if name == "exact" => Self::Exact,
            None => Self::Other(name),
        }
    }
}

/// The perplexity of held-out posts, with what is needed to tell whether two figures compare.
///
/// ```
/// use tm_eval::{Estimator, Perplexity};
///
/// // A model with 20 equally likely words scores posts of 3 and 5 tokens; it knows all but one token.
/// let per_token = (1.0_f64 / 20.0).ln();
/// let mut perplexity = Perplexity::new(Estimator::Exact);
/// perplexity.add(3.0 * per_token, 3, 0)?;
/// perplexity.add(4.0 * per_token, 4, 1)?;
/// assert!((perplexity.value()? - 20.0).abs() < 1e-12);
/// assert_eq!((perplexity.tokens(), perplexity.unknown_tokens()), (7, 1));
/// # Ok::<(), tm_eval::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Fields", into = "Fields")]
pub struct Perplexity {
    estimator: Estimator,
    log_likelihood: f64,
    tokens: usize,
    unknown_tokens: usize,
}

impl Perplexity {
    /// Starts with no posts.
    pub fn new(estimator: Estimator) -> Self {
        Self { estimator, log_likelihood: 0.0, tokens: 0, unknown_tokens: 0 }
    }

    /// Adds a post or a batch: the natural logarithm of the probability of its `tokens` scored tokens, and
    /// the number of unknown ones that were left out.
    ///
    /// # Errors
    ///
    /// The log-likelihood is positive or not finite, or is not 0 for no tokens; or a total would overflow.
    /// Nothing is added then.
    pub fn add(&mut self, log_likelihood: f64, tokens: usize, unknown_tokens: usize) -> Result<(), Error> {
        let refuse =
            |expected| Err(Error::OutOfRange { what: "the log-likelihood", value: log_likelihood, expected });
        let total = self.log_likelihood + log_likelihood.min(0.0);
        if log_likelihood.is_nan() || !total.is_finite() || log_likelihood > ROUNDING * tokens.max(1) as f64 {
            return refuse("finite and at most 0");
        }
        if tokens == 0 && log_likelihood < -ROUNDING {
            return refuse("0 when no token is scored");
        }
        let sum = |a: usize, b| a.checked_add(b).ok_or(Error::TooMany { what: "tokens", limit: usize::MAX });
        (self.tokens, self.unknown_tokens) =
            (sum(self.tokens, tokens)?, sum(self.unknown_tokens, unknown_tokens)?);
        self.log_likelihood = total;
        Ok(())
    }

    /// The perplexity, exp(-log-likelihood / tokens). Lower is better.
    ///
    /// # Errors
    ///
    /// No token was scored, or the result is too large for an `f64`.
    pub fn value(&self) -> Result<f64, Error> {
        at_least(1, "held-out tokens that the model knows", self.tokens)?;
        let per_token = self.log_likelihood / self.tokens as f64;
        Some((-per_token).exp()).filter(|value| value.is_finite()).ok_or(Error::OutOfRange {
            what: "the log-likelihood per token",
            value: per_token,
            expected: "above -709 for a finite perplexity",
        })
    }

    /// The natural logarithm of the probability of all scored tokens.
    pub fn log_likelihood(&self) -> f64 {
        self.log_likelihood
    }

    /// The number of tokens scored.
    pub fn tokens(&self) -> usize {
        self.tokens
    }

    /// The number of tokens left out because the model does not know them.
    pub fn unknown_tokens(&self) -> usize {
        self.unknown_tokens
    }

    /// How the likelihoods were found.
    pub fn estimator(&self) -> &Estimator {
        &self.estimator
    }
}

/// The serialised form. Its `perplexity` follows from the rest.
#[derive(Serialize, Deserialize)]
struct Fields {
    perplexity: Option<f64>,
    estimator: Estimator,
    log_likelihood: f64,
    tokens: usize,
    unknown_tokens: usize,
}

impl From<Perplexity> for Fields {
    fn from(sums: Perplexity) -> Self {
        let perplexity = sums.value().ok();
        let Perplexity { estimator, log_likelihood, tokens, unknown_tokens } = sums;
        Self { perplexity, estimator, log_likelihood, tokens, unknown_tokens }
    }
}

impl TryFrom<Fields> for Perplexity {
    type Error = Error;

    fn try_from(fields: Fields) -> Result<Self, Error> {
        let mut sums = Self::new(fields.estimator);
        sums.add(fields.log_likelihood, fields.tokens, fields.unknown_tokens)?;
        Ok(sums)
    }
}
