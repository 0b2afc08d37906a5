//! Weights from outside the engine, for each unit and component.

use crate::{Grain, Spec};

/// A factor on the probability that a unit takes each component: the likelihood of something that the engine does
/// not model, such as a time stamp, or a constraint, such as a document's labels.
///
/// Weights are asked for as they are needed, from any thread and in any order, and are never stored. Any
/// `Fn(usize, &mut [f32])` is a source of them.
///
/// - Only the ratios within a unit matter. A positive weight counts as at least `1e-38` of the unit's largest, or
///   `1e-24` in a model of tokens.
/// - A weight of 0 rules the component out. It is an error to rule out all that the unit's tilt allows, or to give
///   a weight that is negative or not finite.
/// - In a model of tokens, every token has its unit's weights. A unit without tokens is not asked about.
///
/// ```
/// use tm_gibbs::{Kind, Mixing, Options, Sampler, Spec, Unit};
///
/// // Labeled LDA: a document uses only the topics that it is labelled with.
/// let labels = [vec![0], vec![1, 2]];
/// let allowed = |unit: usize, weights: &mut [f32]| {
///     weights.fill(0.0);
///     labels[unit].iter().for_each(|&topic| weights[topic] = 1.0);
/// };
/// let units = [Unit::new(0, [vec![0, 1]]), Unit::new(1, [vec![1, 2, 3]])];
/// let spec = Spec::tokens(Mixing::symmetric(3, 0.1), Kind::symmetric(4, 0.01));
/// let mut sampler = Sampler::new_with(spec, &units, Options::default(), &allowed)?;
/// sampler.sweep_with(&allowed)?;
/// let topics = sampler.assignment().components;
/// assert!(topics[..2] == [0, 0] && !topics[2..].contains(&0));
/// # Ok::<(), tm_gibbs::Error>(())
/// ```
pub trait Weights: Send + Sync {
    /// Sets the weights of the unit at index `unit` of the input. There is one for each component, and they
    /// arrive as 1.
    fn write(&self, unit: usize, weights: &mut [f32]);
}

impl<F: Fn(usize, &mut [f32]) + Send + Sync> Weights for F {
    fn write(&self, unit: usize, weights: &mut [f32]) {
        self(unit, weights);
    }
}

/// Weights that are all 1, for a call that takes weights in a model that has none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unweighted;

impl Weights for Unweighted {
    fn write(&self, _: usize, _: &mut [f32]) {}
}

/// Checks one unit's weights, zeroes the labels that its `tilt` rules out, and scales the rest so that the largest
/// is 1. Returns what is wrong with them otherwise.
#[inline(always)]
pub(crate) fn check_and_scale(
    spec: &Spec,
    tilt: impl Fn(usize) -> f32,
    weights: &mut [f32],
) -> Result<(), &'static str> {
    // These loops have no early exit, so that they are vectorised.
    if !weights.iter().fold(true, |valid, &weight| valid & (0.0..=f32::MAX).contains(&weight)) {
        return Err("a weight is negative or not finite");
    }
    for (label, weights) in weights.chunks_mut(spec.mixing.topics()).enumerate() {
        if tilt(label) == 0.0 {
            weights.fill(0.0);
        }
    }
    let largest = f32::from_bits(weights.iter().fold(0, |bits, weight| weight.abs().to_bits().max(bits)));
    if largest == 0.0 {
        return Err("its weights rule out every component");
    }
    // A token's weights are plain floats, whose products are slow once they are denormal.
    let floor = if spec.grain == Grain::Bag { f32::MIN_POSITIVE } else { 1e-24 };
    for weight in weights {
        *weight = if *weight > 0.0 { (*weight / largest).max(floor) } else { 0.0 };
    }
    Ok(())
}
