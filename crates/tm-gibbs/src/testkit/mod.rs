//! Checks of a sampler against the mathematics, for any [`Spec`].
//!
//! Each returns a distance for your test to bound. All are seeded.
//!
//! ```
//! use tm_gibbs::{Kind, Mixing, Options, Sampler, Spec, testkit};
//!
//! let spec = Spec::bags(Mixing::symmetric(2, 1.0), [Kind::symmetric(3, 0.5)]);
//! let (units, _) = testkit::generate(&spec, &[(0, 3), (0, 2), (1, 4)], 1)?;
//! let sampler = Sampler::new(spec.clone(), &units, Options::default())?;
//! assert!(testkit::conditional_error(&sampler, &units)? < 1e-5);
//! assert!(testkit::posterior_distance(&spec, &units, 5_000, 1)? < 0.05);
//! # Ok::<(), tm_gibbs::Error>(())
//! ```

mod story;

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use crate::reference::softmax;
use crate::{
    Assignment, Error, Grain, GroupPriors, Options, Sampler, Schedule, Spec, Unit, Unweighted, Weights,
};
use story::Story;

/// The log of the joint probability of `units` and `assignment`, tilts included, worked out one draw at a time.
///
/// # Errors
/// If they do not fit `spec`.
pub fn log_joint(spec: &Spec, units: &[Unit], assignment: &Assignment) -> Result<f64, Error> {
    log_joint_with(spec, units, assignment, &Unweighted, &GroupPriors::default())
}

/// [`log_joint`] for a model with group priors, plus the log of each site's weight as it is given.
///
/// # Errors
/// If the units, the assignment or the priors do not fit `spec`.
pub fn log_joint_with(
    spec: &Spec,
    units: &[Unit],
    assignment: &Assignment,
    weights: &dyn Weights,
    group_priors: &GroupPriors,
) -> Result<f64, Error> {
    Sampler::resume(spec.clone(), units, Options::default(), assignment)?;
    group_priors.validate(spec)?;
    Ok(retold(spec, Some(group_priors), units, assignment)
        + chosen(log_weights(spec, units, weights), assignment))
}

/// The log of the joint probability, without tilts and weights.
fn retold(spec: &Spec, group_priors: Option<&GroupPriors>, units: &[Unit], assignment: &Assignment) -> f64 {
    let mut story = Story::new(spec, 0);
    story.group_priors = group_priors;
    story.retell(units, assignment);
    story.log_probability
}

/// For each site, the log of its tilt times its weight in each component.
fn log_weights(spec: &Spec, units: &[Unit], weights: &dyn Weights) -> impl Iterator<Item = Rc<[f64]>> {
    units.iter().enumerate().flat_map(|(index, unit)| {
        let mut row = vec![1.0; spec.mixing.components()];
        weights.write(index, &mut row);
        let tilt = |component: usize| f64::from(unit.relative_tilt(component / spec.mixing.topics()));
        let logs =
            row.iter().enumerate().map(|(component, &weight)| (tilt(component) * f64::from(weight)).ln());
        std::iter::repeat_n(logs.collect(), if spec.grain == Grain::Bag { 1 } else { unit.token_count() })
    })
}

/// The sum over the sites of the value of the component that each is in.
fn chosen(sites: impl Iterator<Item = Rc<[f64]>>, assignment: &Assignment) -> f64 {
    sites.zip(&assignment.components).map(|(values, &component)| values[usize::from(component)]).sum()
}

/// Draws units from the model, one for each `(group, length)`, and says where they came from.
///
/// # Errors
/// If `spec` is invalid or has an empty vocabulary.
pub fn generate(spec: &Spec, shape: &[(u32, usize)], seed: u64) -> Result<(Vec<Unit>, Assignment), Error> {
    spec.validate()?;
    if spec.kinds.iter().any(|kind| kind.prior.is_empty()) {
        return Err(Error::Spec("nothing can be drawn from an empty vocabulary"));
    }
    Ok(Story::new(spec, seed).invent(shape, None))
}

/// The largest gap between a probability that the kernel draws from and the ratio of joint probabilities, over
/// every bag or token of the sampler's `units` and every component. Rounding keeps it near `1e-6`.
///
/// # Errors
/// If the units are not the sampler's.
pub fn conditional_error(sampler: &Sampler, units: &[Unit]) -> Result<f64, Error> {
    compare_conditionals(sampler, units, &Unweighted, |site| Ok(sampler.conditional(site)))
}

/// [`conditional_error`] for a model with weights. Both take group priors from the sampler.
///
/// # Errors
/// If the units are not the sampler's, or the weights are invalid.
pub fn conditional_error_with(
    sampler: &Sampler,
    units: &[Unit],
    weights: &dyn Weights,
) -> Result<f64, Error> {
    compare_conditionals(sampler, units, weights, |site| sampler.conditional_with(site, weights))
}

fn compare_conditionals(
    sampler: &Sampler,
    units: &[Unit],
    weights: &dyn Weights,
    conditional: impl Fn(usize) -> Result<Option<Vec<f64>>, Error>,
) -> Result<f64, Error> {
    let (spec, mut assignment) = (sampler.spec(), sampler.assignment());
    log_joint(spec, units, &assignment)?;
    let mut error = 0.0f64;
    // The other sites' weights cancel, and are left out since one of them may be 0.
    for (site, log_weights) in log_weights(spec, units, weights).enumerate() {
        let own = assignment.components[site];
        let joint = |(component, log_weight): (usize, &f64)| {
            assignment.components[site] = component as u16;
            retold(spec, Some(sampler.group_priors()), units, &assignment) + log_weight
        };
        let expected = softmax(log_weights.iter().enumerate().map(joint).collect());
        assignment.components[site] = own;
        for (found, expected) in conditional(site)?.into_iter().flatten().zip(expected) {
            // `max` would pass over a NaN.
            error = error.max(if found.is_nan() { 1.0 } else { (found - expected).abs() });
        }
    }
    Ok(error)
}

/// The total variation distance between the posterior, found by going through every assignment, and how often
/// the exact schedule visits each. For `n` assignments, chance alone gives about `0.4 * sqrt(n / sweeps)`.
///
/// # Errors
/// If the units do not fit `spec`, or have more than a million assignments.
pub fn posterior_distance(spec: &Spec, units: &[Unit], sweeps: usize, seed: u64) -> Result<f64, Error> {
    compare_visits(Sampler::new(spec.clone(), units, exact(seed))?, units, sweeps, None)
}

/// [`posterior_distance`] for a model with weights, group priors or both. For the one that it lacks, pass
/// [`Unweighted`] or the default [`GroupPriors`].
///
/// # Errors
/// As [`posterior_distance`], or if the weights or the priors are invalid.
pub fn posterior_distance_with(
    spec: &Spec,
    units: &[Unit],
    sweeps: usize,
    seed: u64,
    weights: &dyn Weights,
    group_priors: &GroupPriors,
) -> Result<f64, Error> {
    let mut sampler = Sampler::new_with(spec.clone(), units, exact(seed), weights)?;
    sampler.set_group_priors(group_priors.clone())?;
    compare_visits(sampler, units, sweeps, Some(weights))
}

fn compare_visits(
    mut sampler: Sampler,
    units: &[Unit],
    sweeps: usize,
    weights: Option<&dyn Weights>,
) -> Result<f64, Error> {
    let spec = sampler.spec();
    let states = all_assignments(spec, units, sampler.assignment())?;
    let log_weights: Vec<_> = log_weights(spec, units, weights.unwrap_or(&Unweighted)).collect();
    let joint = |state| {
        retold(spec, Some(sampler.group_priors()), units, state) + chosen(log_weights.iter().cloned(), state)
    };
    let posterior = softmax(states.iter().map(joint).collect());
    let mut visits = HashMap::new();
    for _ in 0..sweeps {
        match weights {
            Some(weights) => sampler.sweep_with(weights)?,
            None => sampler.sweep(),
        };
        *visits.entry(Assignment { sweeps: 0, ..sampler.assignment() }).or_insert(0.0) += 1.0 / sweeps as f64;
    }
    let overlap = states
        .iter()
        .zip(posterior)
        .map(|(state, expected)| expected.min(*visits.get(state).unwrap_or(&0.0)));
    Ok(1.0 - overlap.sum::<f64>())
}

/// Geweke's test. A chain that alternates a sweep with drawing the tokens afresh must keep to the model's joint
/// distribution. Returns the largest z-score between its means and those of independent draws; above 4 is a fault.
///
/// # Errors
/// As [`generate`], or with fewer than two rounds.
pub fn geweke(spec: &Spec, shape: &[(u32, usize)], rounds: usize, seed: u64) -> Result<f64, Error> {
    if rounds < 2 {
        return Err(Error::Spec("Geweke's test needs at least two rounds"));
    }
    let (mut units, mut assignment) = generate(spec, shape, seed)?;
    let (mut independent, mut chained) = (Vec::new(), Vec::new());
    for round in 1..=rounds as u64 {
        let seed = seed.wrapping_add(round << 32);
        let (fresh_units, fresh) = generate(spec, shape, !seed)?;
        independent.push(features(spec, &fresh_units, &fresh));

        let mut sampler = Sampler::resume(spec.clone(), &units, exact(seed), &assignment)?;
        sampler.sweep();
        assignment = sampler.assignment();
        chained.push(features(spec, &units, &assignment));
        (units, assignment) = Story::new(spec, seed).invent(shape, Some(&assignment.components));
    }
    let z = |feature| {
        let ((a, a_variance), (b, b_variance)) = (mean(&independent, feature), mean(&chained, feature));
        if a == b { 0.0 } else { (a - b).abs() / (a_variance + b_variance).sqrt() }
    };
    Ok((0..FEATURES).map(z).fold(0.0, f64::max))
}

/// The share of sites on which two assignments agree, when each component of one is read as the component of
/// the other that it overlaps most; the lower of the two ways round. It is 1 if only the numbering differs.
pub fn agreement(a: &[u16], b: &[u16]) -> f64 {
    let purity = |a: &[u16], b: &[u16]| {
        let mut overlaps = BTreeMap::<u16, BTreeMap<u16, usize>>::new();
        a.iter().zip(b).for_each(|(&a, &b)| *overlaps.entry(a).or_default().entry(b).or_default() += 1);
        overlaps.values().filter_map(|overlaps| overlaps.values().max()).sum::<usize>() as f64
            / a.len().max(1) as f64
    };
    purity(a, b).min(purity(b, a))
}

fn exact(seed: u64) -> Options {
    Options { seed, schedule: Schedule::Exact, ..Options::default() }
}

/// Every assignment of the same shape as `one`.
fn all_assignments(spec: &Spec, units: &[Unit], one: Assignment) -> Result<Vec<Assignment>, Error> {
    let components = spec.mixing.components();
    let first_kind =
        units.iter().flat_map(|unit| (0..unit.token_count()).map(|at| at < unit.tokens[0].len()));
    let choices: Vec<_> =
        (0..one.background.len()).zip(first_kind).filter(|token| token.1).map(|token| token.0).collect();
    let count = (components as f64).powf(one.components.len() as f64) * (choices.len() as f64).exp2();
    if count > 1e6 {
        return Err(Error::Spec("there are more than a million assignments to go through"));
    }
    let nth = |mut rest: usize| {
        let mut digit = |base: usize| {
            let digit = rest % base;
            rest /= base;
            digit
        };
        let mut state = one.clone();
        state.components.iter_mut().for_each(|component| *component = digit(components) as u16);
        choices.iter().for_each(|&token| state.background[token] = digit(2) == 1);
        state
    };
    Ok((0..count.round() as usize).map(nth).collect())
}

const FEATURES: usize = 4;

fn features(spec: &Spec, units: &[Unit], assignment: &Assignment) -> [f64; FEATURES] {
    let components = &assignment.components;
    [
        retold(spec, None, units, assignment),
        components.iter().copied().map(f64::from).sum(),
        components.windows(2).filter(|pair| pair[0] == pair[1]).count() as f64,
        assignment.background.iter().filter(|&&in_background| in_background).count() as f64,
    ]
}

/// A feature's mean and that mean's variance, from batches, since a chain's draws are not independent.
fn mean(draws: &[[f64; FEATURES]], feature: usize) -> (f64, f64) {
    let mean_of =
        |batch: &[[f64; FEATURES]]| batch.iter().map(|draw| draw[feature]).sum::<f64>() / batch.len() as f64;
    let batches: Vec<_> = draws.chunks_exact((draws.len() / 40).max(1)).map(mean_of).collect();
    let (n, mean) = (batches.len() as f64, mean_of(draws));
    (mean, batches.iter().map(|batch| (batch - mean).powi(2)).sum::<f64>() / (n * (n - 1.0)))
}
