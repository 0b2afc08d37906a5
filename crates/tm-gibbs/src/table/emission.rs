//! Each token's count plus its prior, in every component.

use fearless_simd::prelude::*;
use prefetch_index::prefetch_index;

use crate::Spec;
use crate::model::spec::factor;
use crate::simd::{Aligned, fill, load, row_of, vectors, vectors_mut};
use crate::table::Table;

/// The table of tokens, with its priors in the form that the kernels read.
#[derive(Clone)]
pub(crate) struct Emission {
    pub table: Table,
    /// By handle.
    priors: Vec<f32>,
    /// By handle, the place of its factors in `leanings`. Empty if there are none.
    leaning_of: Vec<u32>,
    leanings: Vec<Aligned<f32>>,
    /// The prior summed over each kind's vocabulary, by column.
    pub prior_sums: Vec<Aligned<f32>>,
    /// The smallest and the largest prior.
    pub prior_range: (f64, f64),
}

impl Emission {
    /// `scale` is what the counts were multiplied by, and so what the priors must be.
    pub fn new(spec: &Spec, table: Table, scale: f64) -> Self {
        let (priors, leaning_of, leanings, prior_sums) = Default::default();
        let mut emission = Self { table, priors, leaning_of, leanings, prior_sums, prior_range: (1.0, 1.0) };
        emission.set_priors(spec, scale);
        emission
    }

    pub fn set_priors(&mut self, spec: &Spec, scale: f64) {
        let (stride, (_, all)) = (self.table.stride(), self.table.handles());
        (self.leaning_of, self.leanings, self.prior_sums) = Default::default();
        self.priors.resize(all, 1.0);
        let (mut least, mut most) = (1.0f64, 1.0f64);
        for (kind, first) in spec.kinds.iter().zip(spec.first_rows()) {
            for (row, prior) in (first..).zip(kind.prior.iter().map(|prior| prior * scale)) {
                (least, most) = (least.min(prior), most.max(prior));
                self.priors[self.table.handle(row) as usize] = prior as f32;
            }
            for leaning in &kind.leanings {
                let lowest = leaning.factors.iter().copied().fold(1.0, f64::min);
                let highest = leaning.factors.iter().copied().fold(1.0, f64::max);
                self.leaning_of.resize(all, u32::MAX);
                for token in leaning.tokens.iter().map(|&token| token as usize) {
                    self.leaning_of[self.table.handle(first + token) as usize] = self.leanings.len() as u32;
                    let prior = kind.prior[token] * scale;
                    (least, most) = (least.min(prior * lowest), most.max(prior * highest));
                }
                self.leanings
                    .push(row_of((0..stride).map(|column| factor(Some(&leaning.factors), column)), stride));
            }
            // An empty vocabulary has no prior to sum, and its sum is never used.
            let sums =
                kind.prior_sums(stride).into_iter().map(|sum| if sum > 0.0 { sum * scale } else { 1.0 });
            self.prior_sums.push(row_of(sums, stride));
        }
        self.prior_range = (least, most);
    }

    /// The plain rows' counts, and their priors.
    #[inline(always)]
    pub fn plain(&self) -> (&[u16], &[f32]) {
        (self.table.plain(), &self.priors[..self.table.handles().0])
    }

    /// Prefetches a token's prior, and the slot of its row.
    #[inline(always)]
    pub fn prefetch_entry(&self, handle: u32) {
        prefetch_index(&self.priors, handle as usize);
        self.table.prefetch_slot(handle);
    }

    /// Writes any token's counts plus its prior plus `extra`.
    #[inline(always)]
    pub fn expand<S: Simd>(&self, simd: S, handle: u32, extra: f32, out: &mut [f32]) {
        let prior = self.priors[handle as usize];
        if let Some(factors) = self.leaning(handle) {
            for (out, factors) in vectors_mut(out).iter_mut().zip(vectors(factors)) {
                (load(simd, factors) * prior + extra).store_array(out);
            }
        } else {
            fill(simd, out, prior + extra);
        }
        self.table.at(handle).add_to(simd, out);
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

    /// Whether any token has a leaning.
    #[inline(always)]
    pub fn leans(&self) -> bool {
        !self.leanings.is_empty()
    }

    /// What a token's prior is multiplied by in each column, if it has a leaning.
    #[inline(always)]
    pub fn leaning(&self, handle: u32) -> Option<&[f32]> {
        self.leanings.get(*self.leaning_of.get(handle as usize)? as usize).map(|factors| &factors[..])
    }
}
