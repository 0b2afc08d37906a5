//! Timed runs, ours and the peers'.

use anyhow::Result;
use serde::Deserialize;
use tm_benches::{on_threads, timed};
use tm_corpus::Corpus;
use tm_models::Params;

/// Where a run stood after a sweep.
#[derive(Clone, Copy, Default, Deserialize)]
pub struct Point {
    pub sweep: u64,
    /// Of sampling, since the run began.
    pub seconds: f64,
    /// The joint log-likelihood per token.
    pub log_likelihood: f64,
}

impl Point {
    /// Million tokens a second.
    pub fn rate(&self, corpus: &Corpus) -> f64 {
        (corpus.token_count() as u64 * self.sweep) as f64 / self.seconds / 1e6
    }
}

/// Every sweep of a run with fixed priors, up to the first that `is_enough`.
pub fn trace(
    params: Params,
    corpus: &Corpus,
    threads: usize,
    is_enough: impl Fn(&Point) -> bool + Sync,
) -> Result<Vec<Point>> {
    on_threads(threads, || {
        let mut trainer = params.fixed_priors().sweeps(u64::MAX).start(corpus)?;
        let (mut points, mut seconds) = (Vec::new(), 0.0);
        while !points.last().is_some_and(&is_enough) {
            let (step, took) = timed(|| trainer.step());
            step?;
            seconds += took;
            points.push(Point { sweep: trainer.sweeps(), seconds, log_likelihood: trainer.log_likelihood() });
        }
        Ok(points)
    })
}

/// Million tokens a second over the first `sweeps` of a run with fixed priors.
pub fn rate(params: Params, corpus: &Corpus, threads: usize, sweeps: u64) -> Result<f64> {
    on_threads(threads, || {
        let mut trainer = params.fixed_priors().sweeps(u64::MAX).start(corpus)?;
        let (steps, seconds) = timed(|| (0..sweeps).try_for_each(|_| trainer.step().map(drop)));
        steps?;
        Ok(Point { sweep: sweeps, seconds, ..Point::default() }.rate(corpus))
    })
}
