//! The data that a model is trained on.

use crate::{Error, Spec, WEAKEST_TILT};

/// A post or a sentence.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unit {
    /// The author or document whose proportions it draws on. Number groups from 0, without large gaps.
    pub group: u32,
    /// Token ids, one list for each kind.
    pub tokens: Vec<Vec<u32>>,
    /// Outside evidence: what each label's weight is multiplied by; 0 rules it out. Empty for none.
    pub tilt: Vec<f32>,
    /// The topic to start in, instead of a random one.
    pub start_topic: Option<usize>,
    /// The label to start in, instead of a random one.
    pub start_label: Option<usize>,
}

impl Unit {
    /// A unit with no tilt and a random start.
    pub fn new(group: u32, tokens: impl Into<Vec<Vec<u32>>>) -> Self {
        Self { group, tokens: tokens.into(), ..Self::default() }
    }

    /// The number of tokens of all kinds.
    pub fn token_count(&self) -> usize {
        self.tokens.iter().map(Vec::len).sum()
    }

    #[inline]
    pub(crate) fn validate(&self, index: usize, spec: &Spec) -> Result<(), Error> {
        let (topics, labels) = (spec.mixing.topics(), spec.mixing.labels());
        let known = |(ids, kind): (&Vec<u32>, &crate::Kind)| {
            ids.iter().copied().max().is_none_or(|id| (id as usize) < kind.prior.len())
        };
        let problem = if self.tokens.len() != spec.kinds.len() {
            "it needs one list of tokens for each kind"
        } else if !self.tokens.iter().zip(&spec.kinds).all(known) {
            "a token is outside its vocabulary"
        } else if !self.tilt.is_empty() && self.tilt.len() != labels {
            "its tilt needs one value for each label"
        } else if !self.tilt.iter().all(|tilt| tilt.is_finite() && *tilt >= 0.0) {
            "its tilt is negative or not finite"
        } else if self.start_topic >= Some(topics) || self.start_label >= Some(labels) {
            "it starts in a topic or label that the model lacks"
        } else {
            return Ok(());
        };
        Err(Error::Unit { index, problem })
    }

    /// The tilt of `label` against the strongest label.
    pub(crate) fn relative_tilt(&self, label: usize) -> f32 {
        let strongest = self.tilt.iter().copied().fold(0.0, f32::max);
        let tilt = if strongest > 0.0 { self.tilt[label] / strongest } else { 1.0 };
        if tilt < WEAKEST_TILT { 0.0 } else { tilt }
    }
}

/// A source of units that can be gone through more than once.
///
/// Slices and vectors of [`Unit`] are sources. Implement it for your own corpus, refilling one `Unit`, to
/// train without a second copy of the data.
pub trait Units {
    /// Calls `visit` with each unit in order, and stops at its first error.
    ///
    /// # Errors
    /// Whatever `visit` returns.
    fn visit(&self, visit: &mut dyn FnMut(&Unit) -> Result<(), Error>) -> Result<(), Error>;

    /// About how many units and tokens there are, so that their memory can be asked for at once.
    fn size_hint(&self) -> (usize, usize) {
        (0, 0)
    }
}

impl<T: AsRef<[Unit]> + ?Sized> Units for T {
    fn visit(&self, visit: &mut dyn FnMut(&Unit) -> Result<(), Error>) -> Result<(), Error> {
        self.as_ref().iter().try_for_each(visit)
    }

    fn size_hint(&self) -> (usize, usize) {
        (self.as_ref().len(), self.as_ref().iter().map(Unit::token_count).sum())
    }
}
