//! Each token's count plus its prior, in every component.

use fearless_simd::prelude::*;

use crate::Spec;
use crate::lanes::{Aligned, fill, load, padded, row_of, vectors, vectors_mut};
use crate::spec::factor;
use crate::table::{Row, Table};

#[derive(Clone, Copy, Debug)]
struct Prior {
    weight: f32,
    leaning: u32,
}

const NO_LEANING: u32 = u32::MAX;

/// The table of tokens, with its priors in the form that the kernels read.
#[derive(Clone, Debug)]
pub(crate) struct Emission {
    pub table: Table,
    priors: Vec<Prior>,
    leanings: Vec<Aligned<f32>>,
    /// The prior summed over each kind's vocabulary, by column; 1 in the padding.
    pub prior_sums: Vec<Aligned<f32>>,
    /// The smallest and the largest prior.
    pub prior_range: (f64, f64),
}

impl Emission {
    /// `scale` is what the counts were multiplied by, and so what the priors must be.
    pub fn new(table: Table, spec: &Spec, scale: f64) -> Self {
        let (priors, leanings, prior_sums) = Default::default();
        let mut emission = Self { table, priors, leanings, prior_sums, prior_range: (1.0, 1.0) };
        emission.set_priors(spec, scale);
        emission
    }

    pub fn set_priors(&mut self, spec: &Spec, scale: f64) {
        let stride = padded(spec.columns());
        (self.priors, self.leanings, self.prior_sums) = Default::default();
        let (mut least, mut most) = (1.0f64, 1.0f64);
        for kind in &spec.kinds {
            let first = self.priors.len();
            for prior in kind.prior.iter().map(|prior| prior * scale) {
                (least, most) = (least.min(prior), most.max(prior));
                self.priors.push(Prior { weight: prior as f32, leaning: NO_LEANING });
            }
            for leaning in &kind.leanings {
                let lowest = leaning.factors.iter().copied().fold(1.0, f64::min);
                let highest = leaning.factors.iter().copied().fold(1.0, f64::max);
                for &token in &leaning.tokens {
                    let prior = &mut self.priors[first + token as usize];
                    prior.leaning = self.leanings.len() as u32;
                    (least, most) = (
                        least.min(f64::from(prior.weight) * lowest),
                        most.max(f64::from(prior.weight) * highest),
                    );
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

    /// The counts and the prior of a token of the commonest sort: a narrow row, and no leaning.
    #[inline(always)]
    pub fn plain(&self, token: usize) -> Option<(&[u16], f32)> {
        match (self.table.row(token), self.priors[token]) {
            (Row::Narrow(counts), Prior { weight, leaning: NO_LEANING }) => Some((counts, weight)),
            _ => None,
        }
    }

    /// Writes any token's counts plus its prior plus `extra`.
    #[inline(always)]
    pub fn expand<S: Simd>(&self, simd: S, token: usize, extra: f32, out: &mut [f32]) {
        let Prior { weight, leaning } = self.priors[token];
        if let Some(factors) = self.leanings.get(leaning as usize) {
            for (out, factors) in vectors_mut(out).iter_mut().zip(vectors(factors)) {
                (load(simd, factors) * weight + extra).store_array(out);
            }
        } else {
            fill(simd, out, weight + extra);
        }
        self.table.row(token).add_to(simd, out);
    }

    #[inline(always)]
    pub fn prior(&self, token: usize, column: usize) -> f32 {
        let Prior { weight, leaning } = self.priors[token];
        self.leanings.get(leaning as usize).map_or(weight, |factors| factors[column] * weight)
    }
}
