//! The nine built-in models. Each has a file with its equation, its published settings and its defaults.

mod asum;
mod dmm;
mod hdp;
mod jst;
mod lda;
mod mstm;
mod mtm;
mod sentence_lda;
mod twitter_lda;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Definition, Error, Params, Site};
pub use {asum::Asum, dmm::Dmm, hdp::Hdp, jst::Jst, lda::Lda, mstm::Mstm, mtm::Mtm};
pub use {sentence_lda::SentenceLda, twitter_lda::TwitterLda};

macro_rules! families {
    ($($family:ident = $name:literal $alias:literal,)*) => {
        /// Which model, as a value. Each also has a type of the same name, for `Mstm::params(50)`, with its equation.
        ///
        /// In the equations, counts leave out what is being drawn. With the rising factorial
        /// x⁽ⁿ⁾ = x (x+1) … (x+n−1), a bag that has c_w of each token w, and N in all, has under counts n and a prior b
        ///
        /// ```text
        /// DM(c | n, b) = Π_w (n_w + b_w)^(c_w) / (Σ n_w + Σ b_w)^(N)
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Family {
            $(#[doc = concat!("[`", $alias, "`]")] #[serde(rename = $name, alias = $alias)] $family,)*
            /// A model with a [`Definition`] of its own. Ask the model for that: the methods here know only that it
            /// has topics.
            #[serde(rename = "custom")]
            Custom,
        }

        impl Family {
            /// Every built-in model.
            pub const ALL: &[Self] = &[$(Self::$family),*];

            /// Its name on the command line.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$family => $name,)*
                    Self::Custom => "custom",
                }
            }

            /// Its structure.
            pub fn definition(self) -> Definition {
                match self {
                    $(Self::$family => $family::definition(),)*
                    Self::Custom => Definition::new(self.name(), Site::Token),
                }
            }

            /// The default parameters: see [`Params::with_defaults`].
            pub fn params(self, topics: usize) -> Params {
                match self {
                    $(Self::$family => $family::params(topics),)*
                    Self::Custom => self.definition().params(topics),
                }
            }

            /// The parameters that the model's authors published, or released with their program.
            pub fn paper(self, topics: usize) -> Params {
                match self {
                    $(Self::$family => $family::paper(topics),)*
                    Self::Custom => self.definition().paper(topics),
                }
            }
        }
    };
}

// Each has its name on the command line, and the one that format 1 gave it in a self-describing layout.
families! {
    Mtm = "mtm" "Mtm",
    Mstm = "mstm" "Mstm",
    Lda = "lda" "Lda",
    SentenceLda = "slda" "SentenceLda",
    Jst = "jst" "Jst",
    Asum = "asum" "Asum",
    Dmm = "dmm" "Dmm",
    TwitterLda = "twitter-lda" "TwitterLda",
    Hdp = "hdp" "Hdp",
}

impl Family {
    /// The family that has this definition.
    pub fn of(definition: &Definition) -> Self {
        Self::ALL.iter().copied().find(|family| family.definition() == *definition).unwrap_or(Self::Custom)
    }

    /// Whether it gives posts and topics a sentiment.
    pub fn has_sentiment(self) -> bool {
        self.definition().sentiment.is_some()
    }

    /// Whether hashtags have a vocabulary of their own. In the other models they are words.
    pub fn keeps_hashtags_apart(self) -> bool {
        self.definition().hashtags_apart
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Parses a [`name`](Family::name), in any letter case.
impl FromStr for Family {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.iter().copied().find(|family| family.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|family| family.name()).collect();
            Error::Parameter(format!("there is no model {name:?}: choose from {}", names.join(", ")))
        })
    }
}
