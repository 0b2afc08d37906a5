//! From the topics of a sample to those of the corpus.
//!
//! A sweep over a sample moves the topics about as far as one over the corpus. So most sweeps are made on few posts,
//! and each larger sample starts where the last one's topics put it.

use tm_gibbs::{Estimates, Learning, Options, Sampler, Spec};

use super::guide;
use super::sample::{Sample, spread};
use crate::Error;
use crate::train::data::Data;

/// Each sample is so many times the last.
const GROWTH: f64 = 4.0;
/// The sweeps over each sample, and between fits of the priors.
const SWEEPS: usize = 12;
const FIT_EVERY: usize = 4;

/// The estimates of the first sample, after sampling from these `topics` by words and vectors.
pub(super) fn refine(
    sample: &Sample,
    spec: Spec,
    topics: Vec<u16>,
    learning: Option<Learning>,
    options: &Options,
) -> Result<Estimates, Error> {
    sample_from(sample.sampler(spec, topics, options)?, SWEEPS, learning, |sampler| {
        guide::sweep(sampler, Some(&sample.vectors), 1.0, Some(&sample.bars))
    })
}

/// The estimates of the last sample that is at most half of the corpus, given those of the first.
pub(super) fn grow(
    data: &Data<'_>,
    sample: &Sample,
    mut estimates: Estimates,
    learning: Option<Learning>,
    options: &Options,
) -> Result<Estimates, Error> {
    let mut share = sample.units.len() as f64 / sample.corpus_posts as f64;
    while 2.0 * GROWTH * share <= 1.0 {
        share *= GROWTH;
        let posts = spread(data, 0.0, share);
        let starts = data.starts_under(&estimates, &posts)?;
        let sampler =
            Sampler::new(estimates.spec().clone(), &data.units_of(&posts, &starts), options.clone())?;
        let guide = sample.guide(data, &posts, false);
        estimates = sample_from(sampler, SWEEPS, learning, |sampler| guide.sweep(sampler))?;
    }
    Ok(estimates)
}

fn sample_from(
    mut sampler: Sampler,
    sweeps: usize,
    learning: Option<Learning>,
    sweep: impl Fn(&mut Sampler) -> Result<f64, Error>,
) -> Result<Estimates, Error> {
    for made in 0..sweeps {
        if let Some(learning) = learning.filter(|_| made % FIT_EVERY == 0) {
            sampler.set_priors(sampler.statistics().fitted(learning))?;
        }
        sweep(&mut sampler)?;
    }
    Ok(sampler.estimates()?)
}
