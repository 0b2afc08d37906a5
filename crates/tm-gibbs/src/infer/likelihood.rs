//! The probability of a site's tokens in each component.
//!
//! The estimates are fixed, so this is a plain product. Under the rising factorial of training, a word repeated
//! many times would favour an empty topic.

use fearless_simd::prelude::*;

use crate::model::weights::check_and_scale;
use crate::simd::{Aligned, ScaledFloat, fill, filled, load, load_counts, multiply, vectors, vectors_mut};
use crate::{Estimates, Spec, Unit};

#[derive(Clone)]
pub(super) struct Likelihood {
    ones: Vec<ScaledFloat>,
    product: Vec<ScaledFloat>,
    expanded: Aligned<f32>,
    /// The current unit's tilt times its weights, by component.
    factors: Aligned<f32>,
}

impl Likelihood {
    pub fn new(estimates: &Estimates) -> Self {
        let stride = estimates.emission.table.stride();
        let ones = ScaledFloat::ones(estimates.spec().mixing.components(), stride);
        Self { product: ones.clone(), ones, expanded: filled(0.0, stride), factors: filled(0.0, stride) }
    }

    /// Writes the probability of `unit`, or of one `token` of it, over 2 to the power that is returned.
    #[inline(always)]
    pub fn write<S: Simd>(
        &mut self,
        simd: S,
        estimates: &Estimates,
        unit: &Unit,
        token: Option<usize>,
        out: &mut [f32],
    ) -> i32 {
        if let Some(token) = token {
            fill(simd, out, 1.0);
            self.multiply(simd, estimates, 0, unit.tokens[0][token], out);
            return 0;
        }
        self.multiply_bag(simd, estimates, unit, out);
        self.write_product(simd, out)
    }

    /// Writes the same times the unit's tilt and any valid `weights`, up to a constant. A unit's tokens must come
    /// in order.
    #[inline(always)]
    pub fn write_weighted<S: Simd>(
        &mut self,
        simd: S,
        estimates: &Estimates,
        unit: &Unit,
        token: Option<usize>,
        weights: Option<&[f32]>,
        out: &mut [f32],
    ) {
        let is_weighted = weights.is_some() || !unit.tilt.is_empty();
        if is_weighted && token.unwrap_or(0) == 0 {
            self.set_factors(estimates.spec(), unit, weights);
        }
        if token.is_some() || !is_weighted {
            self.write(simd, estimates, unit, token, out);
            if is_weighted {
                multiply(simd, out, &self.factors);
            }
            return;
        }
        // The factors go in first: beside a component that they rule out, the others could all round to nothing.
        self.multiply_bag(simd, estimates, unit, out);
        if weights.is_some() {
            ScaledFloat::apply_weights(simd, &mut self.product, &self.factors);
        } else {
            for (product, tilts) in self.product.iter_mut().zip(vectors(&self.factors)) {
                *product = product.times_or_zero(simd, load(simd, tilts));
            }
        }
        self.write_product(simd, out);
    }

    #[inline(always)]
    fn set_factors(&mut self, spec: &Spec, unit: &Unit, weights: Option<&[f32]>) {
        let factors = &mut self.factors[..spec.mixing.components()];
        if let Some(weights) = weights {
            factors.copy_from_slice(weights);
            _ = check_and_scale(spec, |label| unit.relative_tilt(label), factors);
        } else {
            factors.fill(1.0);
        }
        for (label, factors) in factors.chunks_mut(spec.mixing.topics()).enumerate() {
            let tilt = unit.relative_tilt(label);
            factors.iter_mut().for_each(|factor| *factor *= tilt);
        }
    }

    #[inline(always)]
    fn multiply_bag<S: Simd>(&mut self, simd: S, estimates: &Estimates, unit: &Unit, scratch: &mut [f32]) {
        let rescaling = estimates.rescaling;
        self.product.copy_from_slice(&self.ones);
        for (kind, tokens) in unit.tokens.iter().enumerate() {
            for tokens in tokens.chunks(rescaling.interval) {
                fill(simd, scratch, rescaling.start());
                for &token in tokens {
                    self.multiply(simd, estimates, kind, token, scratch);
                }
                for (product, factors) in self.product.iter_mut().zip(vectors(scratch)) {
                    *product = product.times(simd, load(simd, factors), rescaling.shift);
                }
            }
        }
    }

    #[inline(always)]
    fn write_product<S: Simd>(&self, simd: S, out: &mut [f32]) -> i32 {
        let top = ScaledFloat::top(simd, &self.product);
        for (out, product) in vectors_mut(out).iter_mut().zip(&self.product) {
            product.below(simd, top).store_array(out);
        }
        top
    }

    #[inline(always)]
    fn multiply<S: Simd>(
        &mut self,
        simd: S,
        estimates: &Estimates,
        kind: usize,
        token: u32,
        out: &mut [f32],
    ) {
        let (emission, row) = (&estimates.emission, estimates.handle(kind, token));
        let mut background = 0.0;
        if kind == 0 && estimates.background_scale > 0.0 {
            background =
                emission.weight(row, estimates.spec().mixing.components(), 0) * estimates.background_scale;
        }
        let terms = vectors_mut(out).iter_mut().zip(vectors(&estimates.scales[kind]));
        let (cells, priors) = emission.plain();
        if let Some(&prior) = priors.get(row as usize).filter(|_| emission.leaning(row).is_none()) {
            let counts = &cells[row as usize * self.expanded.len()..];
            for ((out, scales), counts) in terms.zip(vectors(counts)) {
                let probability = (load_counts(simd, counts) + prior) * load(simd, scales) + background;
                (load(simd, out) * probability).store_array(out);
            }
        } else {
            emission.expand(simd, row, 0.0, &mut self.expanded);
            for ((out, scales), weights) in terms.zip(vectors(&self.expanded)) {
                (load(simd, out) * (load(simd, weights) * load(simd, scales) + background)).store_array(out);
            }
        }
    }
}
