//! `Debug` for the types that grow with the model or the data. It fits a screen at any size.

use std::fmt::{Debug, Formatter, Result};

use crate::{
    Assignment, Counts, Estimates, GroupPriors, Inferencer, Kind, Leaning, Mixing, Sampler, Spec, Statistics,
};

/// The start of a list, and its length if there is more. It stays on one line under `{:#?}`.
struct Brief<'a, T>(&'a [T]);

impl<T: Debug> Debug for Brief<'_, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        const SHOWN: usize = 3;
        f.write_str("[")?;
        for (at, item) in self.0.iter().take(SHOWN).enumerate() {
            write!(f, "{}{item:?}", if at > 0 { ", " } else { "" })?;
        }
        if self.0.len() > SHOWN {
            write!(f, ", .. {} in all", self.0.len())?;
        }
        f.write_str("]")
    }
}

impl Debug for Spec {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.debug_struct("Spec")
            .field("grain", &self.grain)
            .field("mixing", &self.mixing)
            .field("kinds", &Brief(&self.kinds))
            .field("kind_prior", &self.kind_prior.as_deref().map(Brief))
            .field("background", &self.background)
            .finish()
    }
}

impl Debug for Mixing {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let alpha = Brief(self.alpha());
        match self {
            Self::Topic { .. } => write!(f, "Topic {{ alpha: {alpha:?} }}"),
            Self::TopicThenLabel { lambda, .. } => {
                write!(f, "TopicThenLabel {{ alpha: {alpha:?}, lambda: {:?} }}", Brief(lambda))
            }
            Self::LabelThenTopic { gamma, .. } => {
                write!(f, "LabelThenTopic {{ gamma: {:?}, alpha: {alpha:?} }}", Brief(gamma))
            }
        }
    }
}

impl Debug for Kind {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "Kind {{ prior: {:?}, leanings: {} }}", Brief(&self.prior), self.leanings.len())
    }
}

impl Debug for Leaning {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "Leaning {{ tokens: {:?}, factors: {:?} }}", Brief(&self.tokens), Brief(&self.factors))
    }
}

impl Debug for GroupPriors {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "GroupPriors {{ alphas: {}, rows: {:?} }}", self.alphas.len(), Brief(&self.rows))
    }
}

impl Debug for Assignment {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.debug_struct("Assignment")
            .field("sweeps", &self.sweeps)
            .field("components", &Brief(&self.components))
            .field("background", &Brief(&self.background))
            .finish()
    }
}

impl Debug for Counts {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.debug_struct("Counts")
            .field("samples", &self.samples)
            .field("vocabulary", &self.tokens.rows())
            .field("groups", &self.groups.rows())
            .field("sizes", &Brief(&self.sizes))
            .finish_non_exhaustive()
    }
}

impl Debug for Sampler {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.debug_struct("Sampler")
            .field("spec", self.spec())
            .field("tokens", &self.token_count())
            .field("sweeps", &self.sweeps())
            .finish_non_exhaustive()
    }
}

impl Debug for Statistics<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.debug_struct("Statistics")
            .field("spec", self.spec)
            .field("tokens", &self.token_count())
            .finish_non_exhaustive()
    }
}

impl Debug for Estimates {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.debug_struct("Estimates")
            .field("spec", self.spec())
            .field("counts", self.counts())
            .finish_non_exhaustive()
    }
}

impl Debug for Inferencer<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        f.debug_struct("Inferencer").field("estimates", self.estimates).finish_non_exhaustive()
    }
}
