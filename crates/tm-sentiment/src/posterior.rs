//! The weights that labels have taught, each with its uncertainty.

use serde::{Deserialize, Serialize};

/// The prior variances of a term's own weight, of the weight that all terms share, and of the gain.
pub(crate) const TERM_VARIANCE: f32 = 2.0;
const OFFSET_VARIANCE: f32 = 0.05;
const GAIN_VARIANCE: f32 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Gaussian {
    pub(crate) mean: f32,
    pub(crate) variance: f32,
}

/// The posteriors of a weight on polarity and one on subjectivity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct WeightPosterior(pub(crate) [Gaussian; 2]);

impl WeightPosterior {
    pub(crate) fn new(variance: f32) -> Self {
        Self([Gaussian { mean: 0.0, variance }; 2])
    }

    fn means(&self) -> [f32; 2] {
        self.0.map(|belief| belief.mean)
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.0
            .iter()
            .all(|belief| belief.mean.abs() < 1e9 && (0.0..=TERM_VARIANCE).contains(&belief.variance))
    }
}

/// The weights that belong to no one term.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shared {
    /// Added to every term's weight. It stands in for an intercept, which would give an empty post a sentiment.
    pub(crate) offset: WeightPosterior,
    /// Added to the factor on the unlabelled evidence.
    pub(crate) gain: WeightPosterior,
}

impl Default for Shared {
    fn default() -> Self {
        Self { offset: WeightPosterior::new(OFFSET_VARIANCE), gain: WeightPosterior::new(GAIN_VARIANCE) }
    }
}

impl Shared {
    pub(crate) fn gains(&self) -> [f32; 2] {
        self.gain.means()
    }

    /// A term's taught weights.
    pub(crate) fn taught(&self, own: Option<&WeightPosterior>) -> [f32; 2] {
        let (offset, own) = (self.offset.means(), own.map_or([0.0; 2], WeightPosterior::means));
        [offset[0] + own[0], offset[1] + own[1]]
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.offset.is_sound() && self.gain.is_sound()
    }
}
