//! From the topics of a sample to those of the corpus.
//!
//! A sweep over a sample moves the topics about as far as one over the corpus. So most sweeps are made on few posts,
//! and each larger sample starts where the last one's topics put it.

use tm_gibbs::{Counts, Estimates, Learning, Options, Sampler, Spec};

use super::guide;
use super::sample::Sample;
use super::spread;
use crate::Error;
use crate::train::data::Data;

/// Each sample is so many times the last.
const GROWTH: f64 = 4.0;
/// The sweeps over each sample, those between fits of the priors, and those between the states that are averaged.
const SWEEPS: usize = 12;
const FIT_EVERY: usize = 4;
const SPACING: usize = 2;

/// The estimates of the first sample, after sampling from these `topics` by words and vectors.
pub(super) fn refine(
    sample: &Sample,
    spec: Spec,
    topics: Vec<u16>,
    learning: Option<Learning>,
    options: &Options,
) -> Result<Estimates, Error> {
    sample_from(sample.sampler(spec, topics, options)?, learning, |sampler| {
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
        estimates = sample_from(sampler, learning, |sampler| guide.sweep(sampler))?;
    }
    Ok(estimates)
}

fn sample_from(
    mut sampler: Sampler,

    learning: Option<Learning>,
    sweep: impl Fn(&mut Sampler) -> Result<f64, Error>,
) -> Result<Estimates, Error> {
    let mut sum: Option<Counts> = None;
    for made in 0..SWEEPS {
        if let Some(learning) = learning.filter(|_| made % FIT_EVERY == 0) {
            sampler.set_priors(sampler.statistics().fitted(learning))?;
        }
        sweep(&mut sampler)?;
        if made >= FIT_EVERY && (made + 1) % SPACING == 0 {
            match &mut sum {
                Some(sum) => _ = sampler.add_counts_to(sum)?,
                None => sum = Some(sampler.counts()),
            }
        }
    }
    Ok(Estimates::new(sampler.spec().clone(), sum.unwrap_or_else(|| sampler.counts()))?)
}
