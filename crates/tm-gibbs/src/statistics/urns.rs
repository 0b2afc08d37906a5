//! Pólya urns that share a prior: their likelihood, and the prior that makes it largest.

use special::Gamma;

/// Learned priors stay in this range. With a single group the likelihood grows with the prior for ever, and an
/// empty topic's prior would otherwise reach zero and stay there.
pub(crate) const LEARNED: (f64, f64) = (1e-5, 1e3);
const ITERATIONS: usize = 200;

/// Below this, a product or sum of terms is quicker and more exact than a difference of gamma functions.
const FEW: u32 = 12;

/// `ln(x (x + 1) ... (x + n - 1))`.
#[inline]
pub(crate) fn ln_rising(x: f64, n: u32) -> f64 {
    if n <= FEW {
        libm::log((0..n).map(|j| x + f64::from(j)).product())
    } else {
        libm::lgamma(x + f64::from(n)) - libm::lgamma(x)
    }
}

/// The derivative of [`ln_rising`] by `x`.
#[inline]
pub(crate) fn ln_rising_slope(x: f64, n: u32) -> f64 {
    if n <= FEW {
        (0..n).map(|j| (x + f64::from(j)).recip()).sum()
    } else {
        (x + f64::from(n)).digamma() - x.digamma()
    }
}

/// How many times each count occurs.
#[derive(Clone, Default)]
pub(crate) struct Histogram {
    small: [u32; 32],
    large: Vec<u32>,
}

impl Histogram {
    #[inline]
    pub fn add(&mut self, count: u32) {
        match self.small.get_mut(count as usize) {
            Some(times) => *times += 1,
            None => self.large.push(count),
        }
    }

    /// The counts above zero, each with how many times it occurs. A large one may come more than once.
    pub fn iter(&self) -> impl Iterator<Item = (u32, u32)> {
        let small = (0..).zip(self.small).skip(1).filter(|&(_, times)| times > 0);
        small.chain(self.large.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as u32)))
    }

    pub fn sum(&self, term: impl Fn(u32) -> f64) -> f64 {
        self.iter().map(|(count, times)| term(count) * f64::from(times)).sum()
    }

    /// Puts equal counts together, which shortens [`iter`](Self::iter).
    pub fn sort(&mut self) {
        self.large.sort_unstable();
    }
}

/// What is learned of a prior.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Learn {
    /// It stays as it is.
    #[default]
    Nothing,
    /// One factor for all its values, which keep their proportions.
    Scale,
    /// Each of its values.
    Each,
}

/// Urns over the same outcomes.
#[derive(Clone)]
pub(crate) struct Urns {
    /// How often each outcome was drawn from an urn.
    pub outcomes: Vec<Histogram>,
    /// How many draws an urn had.
    pub draws: Histogram,
}

impl Urns {
    pub fn new(outcomes: usize) -> Self {
        Self { outcomes: vec![Histogram::default(); outcomes], draws: Histogram::default() }
    }

    /// Adds an urn, given each outcome's count.
    pub fn add(&mut self, counts: impl IntoIterator<Item = u32>) {
        let mut draws = 0;
        for (outcome, count) in self.outcomes.iter_mut().zip(counts) {
            outcome.add(count);
            draws += count;
        }
        self.draws.add(draws);
    }

    pub fn sort(&mut self) {
        self.outcomes.iter_mut().chain([&mut self.draws]).for_each(Histogram::sort);
    }

    pub fn log_likelihood(&self, prior: &[f64]) -> f64 {
        let sum: f64 = prior.iter().sum();
        let outcomes =
            self.outcomes.iter().zip(prior).map(|(counts, &prior)| counts.sum(|n| ln_rising(prior, n)));
        outcomes.sum::<f64>() - self.draws.sum(|n| ln_rising(sum, n))
    }

    /// Minka's fixed point.
    pub fn fit(&self, prior: &mut [f64], learn: Learn) {
        for _ in 0..if learn == Learn::Nothing { 0 } else { ITERATIONS } {
            let sum: f64 = prior.iter().sum();
            let below = self.draws.sum(|n| ln_rising_slope(sum, n));
            if below == 0.0 {
                return;
            }
            let outcomes = self.outcomes.iter().zip(&*prior);
            let mut next: Vec<_> = outcomes
                .map(|(counts, &prior)| prior * counts.sum(|n| ln_rising_slope(prior, n)) / below)
                .collect();
            if learn == Learn::Scale {
                let scale = bounded_scale(prior, next.iter().sum::<f64>() / sum);
                next.iter_mut().zip(&*prior).for_each(|(next, prior)| *next = prior * scale);
            } else {
                next.iter_mut().for_each(|next| *next = next.clamp(LEARNED.0, LEARNED.1));
            }
            let converged = next.iter().zip(&*prior).all(|(next, prior)| (next / prior - 1.0).abs() < 1e-4);
            prior.copy_from_slice(&next);
            if converged {
                return;
            }
        }
    }
}

/// `scale`, or as much of it as takes no value of `prior` out of [`LEARNED`].
pub(crate) fn bounded_scale(prior: &[f64], scale: f64) -> f64 {
    let (least, most) =
        prior.iter().fold((f64::MAX, f64::MIN), |(least, most), &x| (least.min(x), most.max(x)));
    scale.clamp((LEARNED.0 / least).min(1.0), (LEARNED.1 / most).max(1.0))
}
