//! Shares with intervals that are clustered by author.
//!
//! An author's posts are alike, so they say less than so many independent ones would. A share is a ratio of two sums
//! over authors, whose variance gives an effective number of posts (Korn and Graubard 1998). Wilson's interval for that
//! number stays between 0 and 1, and is not empty for a share of 0.

use serde::Serialize;
use special::Error;
use tm_eval::Interval;

/// How often an interval misses.
pub(crate) const ALPHA: f64 = 0.05;

/// A figure with its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The figure.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

impl Estimate {
    /// This less `other`, where their errors have that `correlation` (Newcombe 1998).
    pub(crate) fn minus(self, other: Self, correlation: f64) -> Self {
        let join = |a: f64, b: f64| (a * a + b * b - 2.0 * correlation * a * b).max(0.0).sqrt();
        let value = self.value - other.value;
        Self {
            value,
            low: (value - join(self.value - self.low, other.high - other.value)).max(-1.0),
            high: (value + join(self.high - self.value, other.value - other.low)).min(1.0),
        }
    }

    /// The interval alone.
    pub fn interval(self) -> Interval {
        Interval { low: self.low, high: self.high }
    }
}

/// The correlation of two errors, given their variances. It is 0 if either has none.
pub(crate) fn correlation(covariance: f64, [a, b]: [f64; 2]) -> f64 {
    if a > 0.0 && b > 0.0 { (covariance / (a * b).sqrt()).clamp(-1.0, 1.0) } else { 0.0 }
}

/// Sums over authors of the first three powers of their numbers of posts, `n`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sizes {
    pub n: f64,
    nn: f64,
    nnn: f64,
}

/// Sums over authors of `y`, their posts of one kind, and of its products.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sums {
    pub y: f64,
    yy: f64,
    yn: f64,
}

impl Sizes {
    /// Adds an author so many `times`, which is -1 to take one out.
    pub fn add(&mut self, n: f64, times: f64) {
        *self =
            Self { n: self.n + times * n, nn: self.nn + times * n * n, nnn: self.nnn + times * n * n * n };
    }

    /// The sum over authors of their squared distances from the share.
    pub fn squared_residuals(&self, Sums { y, yy, yn }: Sums) -> f64 {
        let share = self.share(y);
        (yy - 2.0 * share * yn + share * share * self.nn).max(0.0)
    }

    pub fn share(&self, y: f64) -> f64 {
        y / self.n.max(1.0)
    }

    /// What gives shares of these posts their intervals, which miss with probability `alpha`.
    pub fn sample(self, alpha: f64) -> Sample {
        let (Self { n, nn, nnn }, z) = (self, normal(alpha));
        // Kish's effective number: a few authors who post much count as few.
        let authors = n * n / nn.max(1.0);
        // One author says nothing of how authors differ.
        let discount = if authors > 1.01 { student(n - 1.0, z) / student(authors - 1.0, z) } else { 0.0 };
        // Residuals are too small, since the share was fitted to them. With equal authors this is G / (G - 1).
        let inflation = if authors > 1.01 { 1.0 / (1.0 - 2.0 * nnn / (n * nn) + 1.0 / authors) } else { 0.0 };
        Sample { sizes: self, authors, inflation, discount, z }
    }
}

impl Sums {
    /// As [`Sizes::add`].
    pub fn add(&mut self, y: f64, n: f64, times: f64) {
        *self = Self { y: self.y + times * y, yy: self.yy + times * y * y, yn: self.yn + times * y * n };
    }
}

/// Some posts, as a sample of authors.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    sizes: Sizes,
    authors: f64,
    inflation: f64,
    /// What an interval's precision is multiplied by, for a variance that rests on few authors.
    discount: f64,
    z: f64,
}

impl Sample {
    pub fn estimate(&self, sums: Sums) -> Estimate {
        self.around(self.sizes.share(sums.y), self.variance(sums), self.sizes.n)
    }

    pub fn variance(&self, sums: Sums) -> f64 {
        self.inflation * self.sizes.squared_residuals(sums) / self.sizes.n.max(1.0).powi(2)
    }

    /// The interval of a `share` with that `variance`, which rests on so many `labels`.
    pub fn around(&self, share: f64, variance: f64, labels: f64) -> Estimate {
        if self.discount == 0.0 {
            return Estimate { value: share, low: 0.0, high: 1.0 };
        }
        let binomial = share * (1.0 - share);
        // At worst an author counts as one post, and at best every post counts.
        let posts = (binomial / variance).min(self.sizes.n).max(self.authors.min(labels));
        let pull = (self.z / self.discount).powi(2) / posts;
        let (centre, radius) = (share + pull / 2.0, (pull * binomial + pull * pull / 4.0).sqrt());
        let [low, high] = [centre - radius, centre + radius].map(|end| end / (1.0 + pull));
        Estimate { value: share, low: low.clamp(0.0, share), high: high.clamp(share, 1.0) }
    }
}

/// What the normal distribution passes, on either side, with probability `alpha`.
fn normal(alpha: f64) -> f64 {
    std::f64::consts::SQRT_2 * (1.0 - alpha).inv_error()
}

/// The quantile of Student's t that matches the normal's `z`, by Wallace's formula. The exact one takes a thousand times
/// as long, and a report may need a million. Under three degrees of freedom this errs on the wide side.
fn student(freedom: f64, z: f64) -> f64 {
    // With less, an interval is as wide as can be already.
    let freedom = freedom.max(0.5);
    let stretched = z * (8.0 * freedom + 3.0) / (8.0 * freedom + 1.0);
    (freedom * libm::expm1(stretched * stretched / freedom)).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn independent(hits: usize, posts: usize) -> Estimate {
        let (mut sizes, mut sums) = (Sizes::default(), Sums::default());
        sizes.add(1.0, posts as f64);
        sums.add(1.0, 1.0, hits as f64);
        sizes.sample(ALPHA).estimate(sums)
    }

    #[test]
    fn student_has_the_values_of_the_tables() {
        for (freedom, alpha, t) in
            [(5.0, 0.05, 2.571), (10.0, 0.05, 2.228), (30.0, 0.001, 3.646), (1e9, 0.05, 1.96)]
        {
            assert!((student(freedom, normal(alpha)) / t - 1.0).abs() < 5e-3, "{freedom}");
        }
        assert!(student(1.0, normal(0.05)) > 12.706 && student(0.0, normal(1e-10)).is_finite());
    }

    #[test]
    fn independent_posts_get_the_intervals_of_wilson_and_newcombe() {
        let is_near = |found: Estimate, [low, high]: [f64; 2]| {
            assert!((found.low - low).abs() < 2e-3 && (found.high - high).abs() < 2e-3, "{found:?}")
        };
        is_near(independent(81, 263), [0.2553, 0.3662]);
        is_near(independent(0, 20), [0.0, 0.1611]);
        is_near(independent(56, 70).minus(independent(48, 80), 0.0), [0.0524, 0.3339]);
    }
}
