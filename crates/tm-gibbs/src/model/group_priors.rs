//! Priors on topics that differ between groups.

use serde::{Deserialize, Serialize};

use crate::model::spec::{check_prior, ensure};
use crate::{Error, Spec};

/// An alpha for some groups, in place of the [shared one](crate::Mixing::alpha). Groups can share a row, so the
/// size need not be groups times topics. The default gives no group its own.
///
/// ```
/// use tm_gibbs::GroupPriors;
///
/// // Groups 0 and 2 expect the first of two topics. Group 1, and any after 2, have the shared alpha.
/// let priors = GroupPriors { alphas: vec![vec![5.0, 0.1]], rows: vec![Some(0), None, Some(0)] };
/// assert_eq!(priors.alpha(2), Some(&[5.0, 0.1][..]));
/// assert_eq!(priors.alpha(3), None);
/// ```
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct GroupPriors {
    /// The distinct priors, each as long as the shared alpha.
    pub alphas: Vec<Vec<f64>>,
    /// Each group's row of `alphas`. A group with `None`, or past the end, has the shared alpha.
    pub rows: Vec<Option<u32>>,
}

impl GroupPriors {
    /// The group's own alpha, if it has one.
    pub fn alpha(&self, group: usize) -> Option<&[f64]> {
        self.alphas.get(self.row(group)?).map(Vec::as_slice)
    }

    /// Checks that these fit `spec`, and that every prior is in range.
    ///
    /// # Errors
    /// With the first thing that is wrong.
    pub fn validate(&self, spec: &Spec) -> Result<(), Error> {
        for alpha in &self.alphas {
            ensure(
                alpha.len() == spec.mixing.alpha().len(),
                "a group's alpha must be as long as the shared one",
            )?;
            check_prior("alpha of a group", alpha)?;
        }
        let exists = |&row: &u32| (row as usize) < self.alphas.len();
        ensure(self.rows.iter().flatten().all(exists), "a group's row is past the last alpha")
    }

    #[inline]
    pub(crate) fn row(&self, group: usize) -> Option<usize> {
        self.rows.get(group)?.map(|row| row as usize)
    }
}
