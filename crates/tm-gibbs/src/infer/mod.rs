//! New documents under fixed estimates.
//!
//! A document is a list of *sites*, each of which takes one component: its bags, or its tokens. With one site
//! everything is exact. With more, the distribution comes from a fixed-point iteration, and the likelihood
//! from particles.

mod estimates;
mod likelihood;
mod shares;

use std::f64::consts::LN_2;

use fearless_simd::{dispatch, f32x16, prelude::*};
use rand::RngExt;

use crate::model::weights::check_and_scale;
use crate::simd::{
    Aligned, LANES, draw, fill, filled, load, multiply, running_products, sum, vectors, vectors_mut,
};
use crate::{Error, Grain, MAX_INFERRED_TOKENS, SimdLevel, Unit, random};
pub use estimates::{Context, Estimates};
use likelihood::Likelihood;
use shares::DocumentShares;

const ITERATIONS: usize = 30;
/// The iteration ends when the sites' distributions have changed by less than this on average.
const TOLERANCE: f32 = 0.005;
/// The sites of a long document are iterated over so many floats at a time, which bounds memory.
const WINDOW_FLOATS: usize = 1 << 21;

/// A unit, and which of its tokens in a model of tokens.
type Site = (usize, Option<usize>);

/// Reads new documents. Results are a pure function of the estimates and the arguments.
#[derive(Clone)]
pub struct Inferencer<'a> {
    pub(crate) estimates: &'a Estimates,
    simd: SimdLevel,
    likelihood: Likelihood,
    shares: DocumentShares,
    sites: Vec<Site>,
    /// The document's own sites in each component.
    counts: Aligned<f32>,
    /// Its weights from outside, if it has any.
    weights: Aligned<f32>,
    out: Aligned<f32>,
    /// Working rows: by site in CVB0, and by particle in the filter.
    rows: [Aligned<f32>; 3],
    /// The context of the last document, which the next often shares, and the weights that it gives a first site.
    context: Option<Context>,
    first: Aligned<f32>,
}

impl<'a> Inferencer<'a> {
    pub(crate) fn new(estimates: &'a Estimates) -> Self {
        let row = filled(0.0, estimates.emission.table.stride());
        Self {
            estimates,
            simd: SimdLevel::default(),
            likelihood: Likelihood::new(estimates),
            shares: DocumentShares::new(estimates),
            sites: Vec::new(),
            counts: row.clone(),
            weights: row.clone(),
            context: None,
            first: row.clone(),
            out: row,
            rows: [(); 3].map(|()| filled(0.0, 0)),
        }
    }

    /// The probability of each component for a site of `document`, averaged over its sites; the context's
    /// shares if it has none. The units' groups are not read, and their tilts are.
    ///
    /// # Errors
    /// If a unit does not fit the model, or is too long.
    pub fn distribution(&mut self, context: Context, document: &[Unit]) -> Result<&[f32], Error> {
        self.check(document)?;
        Ok(self.infer(context, document, None))
    }

    /// The same, with each site's probabilities multiplied by `weights`: one for each component, under the rules of
    /// [`Weights`](crate::Weights). They multiply the shares of a document without sites too.
    ///
    /// # Errors
    /// As [`distribution`](Self::distribution), or if the weights are invalid, which is an error in unit 0.
    pub fn distribution_with(
        &mut self,
        context: Context,
        document: &[Unit],
        weights: &[f32],
    ) -> Result<&[f32], Error> {
        self.check(document)?;
        self.set_weights(document, weights)?;
        Ok(self.infer(context, document, Some(weights)))
    }

    /// The posterior mean of the proportions of `document`'s group, once it has been read.
    ///
    /// # Errors
    /// If a unit does not fit the model, or is too long.
    pub fn proportions(&mut self, context: Context, document: &[Unit]) -> Result<&[f32], Error> {
        self.distribution(context, document)?;
        Ok(self.next_site(false))
    }

    /// The same once the document has been read under `weights`, and multiplied by them: the probability of each
    /// component for one more site. With weights of 0 and 1, that is the proportions among the components allowed.
    ///
    /// # Errors
    /// As [`distribution_with`](Self::distribution_with).
    pub fn proportions_with(
        &mut self,
        context: Context,
        document: &[Unit],
        weights: &[f32],
    ) -> Result<&[f32], Error> {
        self.distribution_with(context, document, weights)?;
        Ok(self.next_site(true))
    }

    /// The probability of each component for a site after those of the document just read.
    fn next_site(&mut self, weighted: bool) -> &[f32] {
        dispatch!(self.simd.0, simd => {
            self.shares.write(simd, self.estimates, &self.counts, &mut self.out);
            if weighted {
                multiply(simd, &mut self.out, &self.weights);
            }
            normalise(simd, &mut self.out);
        });
        &self.out[..self.estimates.spec().mixing.components()]
    }

    /// Checks `weights`, alone and under each unit's tilt, and leaves them rescaled in `self.weights`.
    fn set_weights(&mut self, document: &[Unit], weights: &[f32]) -> Result<(), Error> {
        let spec = self.estimates.spec();
        if weights.len() != spec.mixing.components() {
            return Err(Error::Unit { index: 0, problem: "it needs one weight for each component" });
        }
        let mut check = |index: usize, unit: &Unit| {
            let row = &mut self.weights[..weights.len()];
            row.copy_from_slice(weights);
            check_and_scale(spec, |label| unit.relative_tilt(label), row)
                .map_err(|problem| Error::Unit { index, problem })
        };
        document.iter().enumerate().try_for_each(|(index, unit)| check(index, unit))?;
        check(0, &Unit::default())
    }

    /// The log of the probability of `document`'s tokens, without its tilts.
    ///
    /// It is exact for one site. For more it goes left to right with `particles`, from 1 to 4,096, resampled by
    /// weight at each site, which estimates the probability without bias.
    ///
    /// # Errors
    /// If a unit does not fit the model, or is too long.
    pub fn log_likelihood(
        &mut self,
        context: Context,
        document: &[Unit],
        particles: usize,
        seed: u64,
    ) -> Result<f64, Error> {
        self.check(document)?;
        self.begin(context, document);
        Ok(dispatch!(self.simd.0, simd => match self.sites[..] {
            [site] => self.sum_over_components(simd, document, site),
            _ => self.particle_filter(simd, document, particles.clamp(1, 1 << 12), seed),
        }))
    }

    pub(crate) fn infer(&mut self, context: Context, document: &[Unit], weights: Option<&[f32]>) -> &[f32] {
        self.begin(context, document);
        dispatch!(self.simd.0, simd => self.cvb0(simd, document, weights));
        &self.out[..self.estimates.spec().mixing.components()]
    }

    fn check(&self, document: &[Unit]) -> Result<(), Error> {
        document.iter().enumerate().try_for_each(|(index, unit)| match unit.token_count() {
            ..=MAX_INFERRED_TOKENS => unit.validate(index, self.estimates.spec()),
            _ => Err(Error::Unit { index, problem: "it has more than 2^23 tokens: split it" }),
        })
    }

    fn begin(&mut self, context: Context, document: &[Unit]) {
        let estimates = self.estimates;
        self.sites.clear();
        for (index, unit) in document.iter().enumerate() {
            for (kind, tokens) in unit.tokens.iter().enumerate() {
                tokens
                    .iter()
                    .for_each(|&token| estimates.emission.table.prefetch(estimates.handle(kind, token)));
            }
            match estimates.spec().grain {
                Grain::Bag => self.sites.push((index, None)),
                Grain::Token => self.sites.extend((0..unit.token_count()).map(|token| (index, Some(token)))),
            }
        }
        if self.context.replace(context) != Some(context) {
            dispatch!(self.simd.0, simd => {
                fill(simd, &mut self.counts, 0.0);
                self.shares.begin(simd, estimates, context);
                self.shares.write(simd, estimates, &self.counts, &mut self.first);
            });
        }
    }

    /// CVB0, zero-order collapsed variational Bayes: each site's distribution in turn, given the others' expected
    /// counts. Leaves their sum in `self.counts` and their mean in `self.out`.
    #[inline(always)]
    fn cvb0<S: Simd>(&mut self, simd: S, document: &[Unit], weights: Option<&[f32]>) {
        let Self {
            estimates,
            likelihood,
            shares,
            sites,
            counts,
            out,
            first,
            rows: [likelihoods, posteriors, _],
            ..
        } = self;
        if let [(unit, token)] = sites[..] {
            likelihood.write_weighted(simd, estimates, &document[unit], token, weights, out);
            multiply(simd, out, first);
            normalise(simd, out);
            return counts.copy_from_slice(out);
        }
        fill(simd, counts, 0.0);
        let stride = out.len();
        for window in sites.chunks(WINDOW_FLOATS / stride) {
            likelihoods.resize(window.len() * stride, 0.0);
            posteriors.resize(window.len() * stride, 0.0);
            posteriors.fill(0.0);
            for (&(unit, token), row) in window.iter().zip(likelihoods.chunks_exact_mut(stride)) {
                likelihood.write_weighted(simd, estimates, &document[unit], token, weights, row);
            }
            for iteration in 0..ITERATIONS {
                let mut change = f32x16::splat(simd, 0.0);
                for (likelihood, posterior) in
                    likelihoods.chunks_exact(stride).zip(posteriors.chunks_exact_mut(stride))
                {
                    for (counts, posterior) in vectors_mut(counts).iter_mut().zip(vectors(posterior)) {
                        (load(simd, counts) - load(simd, posterior)).max(0.0).store_array(counts);
                    }
                    shares.write(simd, estimates, counts, out);
                    let scale = multiply(simd, out, likelihood).max(f32::MIN_POSITIVE).recip();
                    change += replace_posterior(simd, out, scale, posterior, counts);
                }
                if iteration > 0 && change.reduce_sum() < TOLERANCE * window.len() as f32 {
                    break;
                }
            }
        }
        out.copy_from_slice(if sites.is_empty() { first } else { counts });
        if sites.is_empty() && weights.is_some() {
            multiply(simd, out, &self.weights);
        }
        normalise(simd, out);
    }

    /// What [`particle_filter`](Self::particle_filter) gives for one site, without its bookkeeping.
    #[inline(always)]
    fn sum_over_components<S: Simd>(&mut self, simd: S, document: &[Unit], (unit, token): Site) -> f64 {
        let exponent = self.likelihood.write(simd, self.estimates, &document[unit], token, &mut self.out);
        let sum = f64::from(multiply(simd, &mut self.out, &self.first)).max(f64::MIN_POSITIVE);
        libm::log(sum / self.shares.total()) + f64::from(exponent) * LN_2
    }

    #[inline(always)]
    fn particle_filter<S: Simd>(&mut self, simd: S, document: &[Unit], particles: usize, seed: u64) -> f64 {
        let Self {
            estimates,
            likelihood,
            shares,
            sites,
            counts: row,
            out,
            rows: [parents, children, running],
            ..
        } = self;
        let (stride, components) = (out.len(), estimates.spec().mixing.components());
        // Before the first draw all particles are alike, so one stands for them.
        let mut weights = vec![0.0];
        parents.clear();
        parents.resize(stride, 0.0);
        let mut rng = None;
        let mut log_likelihood = 0.0;
        for (seen, &(unit, token)) in sites.iter().enumerate() {
            let exponent = likelihood.write(simd, estimates, &document[unit], token, row);
            running.resize(parents.len(), 0.0);
            let states = parents.chunks_exact(stride).zip(running.chunks_exact_mut(stride));
            for (weight, (counts, running)) in weights.iter_mut().zip(states) {
                shares.write(simd, estimates, counts, out);
                *weight = f64::from(running_products(simd, out, row, running)).max(f64::MIN_POSITIVE);
            }
            let total: f64 = weights.iter().sum();
            let mean = total / weights.len() as f64 / (shares.total() + seen as f64);
            log_likelihood += libm::log(mean) + f64::from(exponent) * LN_2;
            if seen + 1 == sites.len() {
                break;
            }

            // Systematic resampling: evenly spaced marks along the particles' weights.
            let rng = rng.get_or_insert_with(|| random::stream(seed, random::PARTICLES, 0));
            let (offset, mut parent, mut passed) = (rng.random::<f64>(), 0, weights[0]);
            children.resize(particles * stride, 0.0);
            for (batch, children) in children.chunks_mut(LANES * stride).enumerate() {
                let mut starts = [0; LANES];
                for (mark, start) in (batch * LANES..particles).zip(&mut starts) {
                    while passed < (mark as f64 + offset) / particles as f64 * total
                        && parent + 1 < weights.len()
                    {
                        parent += 1;
                        passed += weights[parent];
                    }
                    *start = parent * stride;
                }
                let drawn = draw(
                    simd,
                    starts.iter().map(|&start| vectors(&running[start..][..stride])),
                    components,
                    rng,
                );
                for ((child, start), component) in children.chunks_exact_mut(stride).zip(starts).zip(drawn) {
                    child.copy_from_slice(&parents[start..][..stride]);
                    child[component as usize] += 1.0;
                }
            }
            std::mem::swap(parents, children);
            weights.resize(particles, 0.0);
        }
        log_likelihood
    }
}

#[inline(always)]
fn normalise<S: Simd>(simd: S, row: &mut [f32]) {
    let scale = sum(simd, row).max(f32::MIN_POSITIVE).recip();
    for vector in vectors_mut(row) {
        (load(simd, vector) * scale).store_array(vector);
    }
}

/// Makes `weights` times `scale` a site's distribution and adds it to `counts`; returns how far it is from the old one.
#[inline(always)]
fn replace_posterior<S: Simd>(
    simd: S,
    weights: &[f32],
    scale: f32,
    posterior: &mut [f32],
    counts: &mut [f32],
) -> f32x16<S> {
    let mut change = f32x16::splat(simd, 0.0);
    for ((weights, posterior), counts) in
        vectors(weights).iter().zip(vectors_mut(posterior)).zip(vectors_mut(counts))
    {
        let new = load(simd, weights) * scale;
        change += (new - load(simd, posterior)).abs();
        new.store_array(posterior);
        (load(simd, counts) + new).store_array(counts);
    }
    change
}
