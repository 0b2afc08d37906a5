//! From a post's posterior to the chance that another seed gives it the same topic.
//!
//! A posterior takes the topics as known and a post's words as independent, so it is nearly always close to 1.

use serde::{Deserialize, Serialize};

use super::infer::highest;

/// The weight, in posts, that draws a fit towards the posterior of two topics.
const RIDGE: f64 = 0.5;
const NEWTON_STEPS: usize = 25;

/// Platt scaling of a post's [`margin`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Calibration {
    intercept: f32,
    slope: f32,
}

/// By how many nats the likeliest `topic` leads the next, drawn in by asinh: past a few, more of them add little.
pub(crate) fn margin(distribution: &[f32], topic: usize) -> f32 {
    let next = highest(&distribution[..topic]).max(highest(&distribution[topic + 1..]));
    libm::asinhf(libm::logf(distribution[topic].max(1e-30) / next.max(1e-30)))
}

impl Calibration {
    /// A logistic regression of whether two runs agree on a post, on its margin in the first.
    pub fn fit(posts: &[(f32, bool)]) -> Self {
        let (mut intercept, mut slope) = (0.0, 1.0);
        for _ in 0..NEWTON_STEPS {
            let mut gradient = [-RIDGE * intercept, -RIDGE * (slope - 1.0)];
            let [mut aa, mut ab, mut bb] = [RIDGE, 0.0, RIDGE];
            for &(margin, agrees) in posts {
                let margin = f64::from(margin);
                let chance = 1.0 / (1.0 + libm::exp(-intercept - slope * margin));
                let (error, weight) = (f64::from(agrees) - chance, chance * (1.0 - chance));
                gradient = [gradient[0] + error, gradient[1] + error * margin];
                [aa, ab, bb] = [aa + weight, ab + weight * margin, bb + weight * margin * margin];
            }
            let step = [bb * gradient[0] - ab * gradient[1], aa * gradient[1] - ab * gradient[0]]
                .map(|it| it / (aa * bb - ab * ab));
            // A whole step from far away would overshoot.
            let length = step[0].abs().max(step[1].abs());
            let scale = (0.5 / length).min(1.0);
            (intercept, slope) = (intercept + scale * step[0], slope + scale * step[1]);
            if length < 1e-3 {
                break;
            }
        }
        Self { intercept: intercept as f32, slope: slope as f32 }
    }

    pub fn is_sound(&self) -> bool {
        self.intercept.abs().max(self.slope.abs()) <= 100.0 && (self.intercept + self.slope).is_finite()
    }

    /// Gives the likeliest `topic` its calibrated probability, and keeps the order of the topics. What it gains comes
    /// from the others in proportion, and what it loses goes most to the next likeliest.
    pub fn apply(&self, distribution: &mut [f32], topic: usize) {
        let posterior = distribution[topic];
        let fitted = 1.0 / (1.0 + libm::expf(-self.intercept - self.slope * margin(distribution, topic)));
        // Where few posts are near a tie the curve is a guess there, and a tie is no worse than a coin.
        let chance = fitted.max(posterior.min(0.5));
        distribution[topic] = 0.0;
        if chance > posterior {
            distribution.iter_mut().for_each(|other| *other *= (1.0 - chance) / (1.0 - posterior));
        } else {
            // An eighth root undoes most of the posterior's overconfidence.
            let root = |other: f32| other.max(1e-30).sqrt().sqrt().sqrt();
            let sum = distribution.iter().map(|&other| root(other)).sum::<f32>() - root(0.0);
            distribution.iter_mut().for_each(|other| *other += (posterior - chance) * root(*other) / sum);
        }
        distribution[topic] = chance;
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_fit_recovers_a_known_curve() {
        let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        let mut post = |_| {
            let margin = rng.random_range(-1.0..4.0_f32);
            (margin, rng.random::<f32>() < 1.0 / (1.0 + (-0.8 - 0.4 * margin).exp()))
        };
        let Calibration { intercept, slope } = Calibration::fit(&Vec::from_iter((0..40_000).map(&mut post)));
        assert!((intercept - 0.8).abs() < 0.05 && (slope - 0.4).abs() < 0.03, "{intercept} {slope}");
    }

    #[test]
    fn a_distribution_stays_one_and_keeps_its_order() {
        for (intercept, expected) in [(2.0, 0.881), (0.5, 0.622), (-5.0, 0.5)] {
            let mut distribution = [0.1, 0.7, 0.2];
            Calibration { intercept, slope: 0.0 }.apply(&mut distribution, 1);
            let [least, most, middle] = distribution;
            assert!(
                (most - expected).abs() < 1e-3 && (least + most + middle - 1.0).abs() < 1e-6,
                "{distribution:?}"
            );
            assert!(least < middle && middle < most);
        }
    }
}
