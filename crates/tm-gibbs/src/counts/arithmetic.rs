//! Fading, adding and subtracting counts, as learning on top of earlier data needs.
//!
//! Counts stay whole by rounding at random, which keeps their expectation.

use rand::RngExt;

use super::Counts;
use crate::counts::matrix::Matrix;
use crate::{Error, random};

impl Counts {
    /// The mean of these counts' states, as one state that a sampler can [carry](crate::Options::carried).
    #[must_use]
    pub fn one_state(&self, seed: u64) -> Self {
        self.scaled(1, |_| 1.0, 1.0, seed)
    }

    /// These counts, with the tokens in each column of the token table times `keep(column)`, and all else times
    /// `keep_others`. Each factor is taken to be from 0 to 1.
    #[must_use]
    pub fn faded(&self, keep: impl Fn(usize) -> f64 + Sync, keep_others: f64, seed: u64) -> Self {
        self.scaled(self.samples, |column| keep(column).clamp(0.0, 1.0), keep_others.clamp(0.0, 1.0), seed)
    }

    /// The counts of the data of both. They sum as many states as the finer of the two, if 32 bits hold that.
    ///
    /// # Errors
    /// If they are of different models, or even one state of both is too much to count.
    pub fn plus(&self, other: &Self, seed: u64) -> Result<Self, Error> {
        let state = |counts: &Self| counts.mass().div_ceil(counts.samples.into());
        // Rounding may add a little.
        let room = u64::from(u32::MAX) / (state(self) + state(other)).saturating_mul(2);
        let samples = u64::from(self.samples.max(other.samples)).min(room) as u32;
        if samples == 0 {
            return Err(Error::TooManyTokens);
        }
        let [a, b] = [self, other].map(|counts| counts.scaled(samples, |_| 1.0, 1.0, seed));
        a.combined(&b, |a, b| a + b)
    }

    /// What a sampler's own units add to the one state that it `carried`.
    ///
    /// # Errors
    /// If they are of different models.
    pub fn less(&self, carried: &Self) -> Result<Self, Error> {
        self.combined(carried, |sum, carried| sum.saturating_sub(carried.saturating_mul(self.samples)))
    }

    /// These counts as a sum of so many `samples`, and faded.
    pub(crate) fn scaled(
        &self,
        samples: u32,
        keep: impl Fn(usize) -> f64 + Sync,
        keep_others: f64,
        seed: u64,
    ) -> Self {
        let rounder = |table: u64, row: usize| {
            let mut rng = random::stream(seed, random::FADING, table << 32 | row as u64);
            move |count: u32, keep: f64| {
                let scale = keep * f64::from(samples) / f64::from(self.samples);
                (f64::from(count) * scale + rng.random::<f64>()) as u32
            }
        };
        let scale = |table: u64, matrix: &Matrix, keep: &(dyn Fn(usize) -> f64 + Sync)| {
            Matrix::build(matrix.rows(), |row, chunk| {
                let mut round = rounder(table, row);
                matrix.row(row).for_each(|(column, count)| chunk.push(column, round(count, keep(column))));
            })
        };
        let mut round = rounder(2, 0);
        Self {
            samples,
            tokens: scale(0, &self.tokens, &keep),
            groups: scale(1, &self.groups, &|_| keep_others),
            sizes: self.sizes.iter().map(|&size| round(size, keep_others)).collect(),
        }
    }

    fn combined(&self, other: &Self, combine: impl Fn(u32, u32) -> u32 + Sync) -> Result<Self, Error> {
        if (self.tokens.rows(), self.sizes.len()) != (other.tokens.rows(), other.sizes.len()) {
            return Err(Error::Counts("they are of different models"));
        }
        let matrix = |a: &Matrix, b: &Matrix| {
            Matrix::build(a.rows().max(b.rows()), |row, chunk| {
                chunk.push_both(a.row(row), b.row(row), &combine)
            })
        };
        Ok(Self {
            samples: self.samples,
            tokens: matrix(&self.tokens, &other.tokens),
            groups: matrix(&self.groups, &other.groups),
            sizes: self.sizes.iter().zip(&other.sizes).map(|(&a, &b)| combine(a, b)).collect(),
        })
    }
}
