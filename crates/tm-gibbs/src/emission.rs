//! Each token's count plus its prior, in every component.

use fearless_simd::prelude::*;
use prefetch_index::prefetch_index;

use crate::counts::Matrix;
use crate::lanes::{Aligned, fill, load, load_counts, row_of, vectors, vectors_mut};
use crate::spec::factor;
use crate::table::{Row, Table};
use crate::wide::Wide;
use crate::{Error, Spec};

/// The table of tokens, with its priors in the form that the kernels read. A token with a leaning is never plain.
#[derive(Clone, Debug)]
pub(crate) struct Emission {
    pub table: Table,
    /// By handle.
    priors: Vec<f32>,
    /// For each handle past the plain ones, its place in `leanings`; or nothing, if there are none.
    leaning_of: Vec<u32>,
    leanings: Vec<Aligned<f32>>,
    /// The prior summed over each kind's vocabulary, by column.
    pub prior_sums: Vec<Aligned<f32>>,
    /// The smallest and the largest prior, and the smallest with its leaning.
    pub prior_range: (f64, f64),
    pub least_leaning_prior: f64,
}

impl Emission {
    /// `scale` is what the counts were multiplied by, and so what the priors must be.
    pub fn new(spec: &Spec, fixed: &Matrix, movable: &[u32], scale: f64) -> Result<Self, Error> {
        let table = Table::new(spec.columns(), fixed, movable, &spec.leans())?;
        let (priors, leaning_of, leanings, prior_sums) = Default::default();
        let mut emission = Self {
            table,
            priors,
            leaning_of,
            leanings,
            prior_sums,
            prior_range: (1.0, 1.0),
            least_leaning_prior: 1.0,
        };
        emission.set_priors(spec, scale);
        Ok(emission)
    }

    pub fn set_priors(&mut self, spec: &Spec, scale: f64) {
        let (stride, (plain, all)) = (self.table.stride(), self.table.handles());
        (self.leanings, self.prior_sums) = Default::default();
        self.priors.resize(all, 1.0);
        let (mut least, mut most, mut leaning_least) = (1.0f64, 1.0f64, 1.0f64);
        for (kind, first) in spec.kinds.iter().zip(spec.first_rows()) {
            for (row, prior) in (first..).zip(kind.prior.iter().map(|prior| prior * scale)) {
                (least, most) = (least.min(prior), most.max(prior));
                self.priors[self.table.handle(row) as usize] = prior as f32;
            }
            for leaning in &kind.leanings {
                let lowest = leaning.factors.iter().copied().fold(1.0, f64::min);

                self.leaning_of.resize(all - plain, u32::MAX);
                for token in leaning.tokens.iter().map(|&token| token as usize) {
                    self.leaning_of[self.table.handle(first + token) as usize - plain] =
                        self.leanings.len() as u32;
                    leaning_least = leaning_least.min(kind.prior[token] * scale * lowest);
                }
                self.leanings
                    .push(row_of((0..stride).map(|column| factor(Some(&leaning.factors), column)), stride));
            }
            // An empty vocabulary has no prior to sum, and its sum is never used.
            let sums =
                kind.prior_sums(stride).into_iter().map(|sum| if sum > 0.0 { sum * scale } else { 1.0 });
            self.prior_sums.push(row_of(sums, stride));
        }
        (self.prior_range, self.least_leaning_prior) = ((least, most), leaning_least.min(least));
    }

    /// The plain rows' counts, and their priors.
    #[inline(always)]
    pub fn plain(&self) -> (&[u16], &[f32]) {
        (self.table.plain(), &self.priors[..self.table.handles().0])
    }

    /// Asks for a token's prior, and for what says where its row lies.
    #[inline(always)]
    pub fn prefetch_entry(&self, handle: u32) {
        prefetch_index(&self.priors, handle as usize);
        self.table.prefetch_slot(handle);
    }

    /// Writes any token's counts plus its prior.
    #[inline(always)]
    pub fn expand<S: Simd>(&self, simd: S, handle: u32, out: &mut [f32]) {
        self.write_prior(simd, handle, 0.0, out);
        self.table.at(handle).add_to(simd, out);
    }

    /// Multiplies `weights` by any token's counts plus its prior plus `extra`.
    #[inline(always)]
    pub fn multiply<S: Simd>(
        &self,
        simd: S,
        handle: u32,
        extra: f32,
        weights: &mut [Wide],
        scratch: &mut [f32],
    ) {
        let prior = self.priors[handle as usize];
        match (self.table.at(handle), self.leaning(handle)) {
            (Row::Narrow(counts), None) => {
                for (weight, counts) in weights.iter_mut().zip(vectors(counts)) {
                    *weight = weight.times(simd, load_counts(simd, counts) + (prior + extra), 0);
                }
            }
            (Row::Narrow(counts), Some(factors)) => {
                for ((weight, counts), factors) in
                    weights.iter_mut().zip(vectors(counts)).zip(vectors(factors))
                {
                    *weight = weight.times(
                        simd,
                        load_counts(simd, counts) + (load(simd, factors) * prior + extra),
                        0,
                    );
                }
            }
            (row, _) => {
                self.write_prior(simd, handle, extra, scratch);
                row.add_to(simd, scratch);
                for (weight, factors) in weights.iter_mut().zip(vectors(scratch)) {
                    *weight = weight.times(simd, load(simd, factors), 0);
                }
            }
        }
    }

    #[inline(always)]
    fn write_prior<S: Simd>(&self, simd: S, handle: u32, extra: f32, out: &mut [f32]) {
        let prior = self.priors[handle as usize];
        if let Some(factors) = self.leaning(handle) {
            for (out, factors) in vectors_mut(out).iter_mut().zip(vectors(factors)) {
                (load(simd, factors) * prior + extra).store_array(out);
            }
        } else {
            fill(simd, out, prior + extra);
        }
    }

    /// A token's count in one column, less `without`, plus its prior.
    #[inline(always)]
    pub fn weight(&self, handle: u32, column: usize, without: i32) -> f32 {
        (i64::from(self.table.at(handle).get(column)) - i64::from(without)) as f32
            + self.prior(handle, column)
    }

    #[inline(always)]
    pub fn prior(&self, handle: u32, column: usize) -> f32 {
        self.leaning(handle).map_or(1.0, |factors| factors[column]) * self.priors[handle as usize]
    }

    #[inline(always)]
    fn leaning(&self, handle: u32) -> Option<&[f32]> {
        let leaning = self.leaning_of.get((handle as usize).wrapping_sub(self.table.handles().0))?;
        self.leanings.get(*leaning as usize).map(|factors| &factors[..])
    }
}
