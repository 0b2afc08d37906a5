//! Counts as plain data: what is saved, summed and faded.

mod arithmetic;
pub(crate) mod matrix;
mod merge;
mod shape;
mod split;

use serde::{Deserialize, Serialize};

use self::matrix::Matrix;
pub use self::merge::Dendrogram;
pub use self::split::Counted;
use crate::{Error, Spec};

/// The counts that a sampler has gathered, summed over one or more of its states.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// How many states were summed.
    pub(crate) samples: u32,
    /// Tokens of all kinds by columns of the token table.
    pub(crate) tokens: Matrix,
    /// Groups by the columns in which they count; no rows if they were left out.
    pub(crate) groups: Matrix,
    /// Bags or tokens in each component.
    pub(crate) sizes: Vec<u32>,
}

impl Counts {
    /// Forgets what each group chose.
    pub fn forget_groups(&mut self) {
        self.groups = Matrix::default();
    }

    /// Checks that these could be the counts of `spec`.
    ///
    /// # Errors
    /// If they have another shape, or more than 32 bits can count.
    pub fn validate(&self, spec: &Spec) -> Result<(), Error> {
        let fits = self.samples > 0
            && self.mass() <= u32::MAX.into()
            && self.tokens.width() <= spec.columns()
            && self.groups.width() <= spec.mixing.alpha().len()
            && spec.first_rows().last() == Some(&self.tokens.rows())
            && self.sizes.len() == spec.mixing.components();
        if fits { Ok(()) } else { Err(Error::Counts("they do not fit the model")) }
    }

    /// A bound on every count and every sum of counts.
    pub(crate) fn mass(&self) -> u64 {
        let sizes = self.sizes.iter().copied().map(u64::from).sum::<u64>();
        self.tokens.total().max(self.groups.total()).max(sizes).max(self.samples.into())
    }
}
