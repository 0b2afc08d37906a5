//! Counts as plain data: what is saved, summed and faded.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use crate::matrix::{Matrix, Part};
use crate::{Error, Spec, random};

/// The counts that a sampler has gathered, summed over one or more of its states.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

    /// One state's worth of these counts, times `keep`, for a model whose vocabularies have grown from those
    /// of `old` to those of `new`. Counts stay whole by rounding at random, which keeps their expectation.
    pub(crate) fn carried_over(&self, old: &Spec, new: &Spec, keep: f64, seed: u64) -> Self {
        let scale = keep / f64::from(self.samples);
        let rounder = |table: u64, row: usize| {
            let mut rng = random::stream(seed, random::FADING, table << 32 | row as u64);
            move |count: u32| (f64::from(count) * scale + rng.random::<f64>()) as u32
        };
        let fade = |table: u64, matrix: &Matrix, row: usize, part: &mut Part| {
            let mut round = rounder(table, row);
            matrix.row(row).for_each(|(column, count)| part.push(column, round(count)));
        };
        let (old_rows, new_rows) = (old.first_rows(), new.first_rows());
        let tokens = Matrix::build(new_rows[new.kinds.len()], |row, part| {
            let kind = new_rows.partition_point(|&first| first <= row) - 1;
            let old_row = old_rows[kind] + (row - new_rows[kind]);
            if old_row < old_rows[kind + 1] {
                fade(0, &self.tokens, old_row, part);
            }
        });
        let groups = Matrix::build(self.groups.rows(), |row, part| fade(1, &self.groups, row, part));
        Self { samples: 1, tokens, groups, sizes: self.sizes.iter().copied().map(rounder(2, 0)).collect() }
    }

    /// A bound on every count and every sum of counts.
    pub(crate) fn mass(&self) -> u64 {
        let sizes = self.sizes.iter().copied().map(u64::from).sum::<u64>();
        self.tokens.total().max(self.groups.total()).max(sizes).max(self.samples.into())
    }
}
