//! What makes LDA a hierarchical Dirichlet process, in its weak limit: alpha is drawn again between sweeps.

use rand::SeedableRng;
use rand_distr::{Distribution, Gamma};
use rand_xoshiro::Xoshiro256PlusPlus;
use tm_gibbs::{MAX_PRIOR, MIN_PRIOR, Spec, Statistics};

/// Sweeps between draws.
pub(super) const EVERY: u64 = 5;

/// Draws the corpus's topic weights given the tables that serve each topic, and keeps alpha's sum.
pub(super) fn redraw_alpha(
    spec: &mut Spec,
    statistics: &Statistics<'_>,
    concentration: f64,
    seed: u64,
    sweep: u64,
) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed ^ sweep.rotate_left(32));
    let alpha = spec.mixing.alpha_mut();
    let base = concentration / alpha.len() as f64;
    let tables = statistics.draw_tables(&mut rng);
    let mut draw =
        |tables: u64| Gamma::new(tables as f64 + base, 1.0).map_or(0.0, |gamma| gamma.sample(&mut rng));
    let weights: Vec<_> = tables.into_iter().map(&mut draw).collect();
    let scale = alpha.iter().sum::<f64>() / weights.iter().sum::<f64>();
    alpha
        .iter_mut()
        .zip(weights)
        .for_each(|(alpha, weight)| *alpha = (weight * scale).clamp(MIN_PRIOR, MAX_PRIOR));
}
