//! Percentile bootstrap intervals.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

use crate::error::{Error, at_least, at_most};
use crate::quantile::quantile;

const MAX_RESAMPLES: usize = 1_000_000;

/// How to draw an interval. The default is 95% from 2,000 resamples, with seed 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bootstrap {
    /// How many times the items are redrawn with replacement, from 2 to 1,000,000.
    pub resamples: usize,
    /// The share of resamples that the interval holds, between 0 and 1.
    pub confidence: f64,
    /// The same seed gives the same interval.
    pub seed: u64,
}

/// A confidence interval. It serialises as `[low, high]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 2]", into = "[f64; 2]")]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

impl From<[f64; 2]> for Interval {
    fn from([low, high]: [f64; 2]) -> Self {
        Self { low, high }
    }
}

impl From<Interval> for [f64; 2] {
    fn from(Interval { low, high }: Interval) -> Self {
        [low, high]
    }
}

impl Default for Bootstrap {
    fn default() -> Self {
        Self { resamples: 2_000, confidence: 0.95, seed: 0 }
    }
}

impl Bootstrap {
    /// The interval of any statistic of independent items. Resamples with no finite value are left out.
    ///
    /// For the scores of a classifier, [`Confusion::intervals`](crate::Confusion::intervals) is much faster.
    ///
    /// # Errors
    ///
    /// A setting is out of range, there are fewer than two items, or most resamples have no value.
    ///
    /// ```
    /// let pairs: Vec<(f64, f64)> = (0..50).map(|i| (f64::from(i), f64::from(i + i % 7 * 5))).collect();
    /// let rho = tm_eval::Bootstrap::default().interval(&pairs, |resample| {
    ///     let (ratings, scores): (Vec<f64>, Vec<f64>) = resample.iter().copied().unzip();
    ///     Some(tm_eval::spearman(&ratings, &scores).ok()?.coefficient)
    /// })?;
    /// assert!(0.6 < rho.low && rho.high < 0.95);
    /// # Ok::<(), tm_eval::Error>(())
    /// ```
    pub fn interval<T: Clone>(
        &self,
        items: &[T],
        mut statistic: impl FnMut(&[T]) -> Option<f64>,
    ) -> Result<Interval, Error> {
        let mut rng = self.start(items.len())?;
        let mut resample = items.to_vec();
        let values = (0..self.resamples).filter_map(|_| {
            resample.fill_with(|| items[rng.random_range(0..items.len())].clone());
            statistic(&resample).filter(|value| value.is_finite())
        });
        self.percentiles(values)
    }

    /// Checks the settings, and gives the generator to resample `items` items with.
    pub(crate) fn start(&self, items: usize) -> Result<Xoshiro256PlusPlus, Error> {
        at_least(2, "items to resample", items)?;
        at_least(2, "resamples", self.resamples)?;
        at_most(MAX_RESAMPLES, "resamples", self.resamples)?;
        if self.confidence > 0.0 && self.confidence < 1.0 {
            Ok(Xoshiro256PlusPlus::seed_from_u64(self.seed))
        } else {
            Err(Error::OutOfRange {
                what: "the confidence",
                value: self.confidence,
                expected: "between 0 and 1",
            })
        }
    }

    pub(crate) fn percentiles(&self, values: impl Iterator<Item = f64>) -> Result<Interval, Error> {
        let mut values: Vec<f64> = values.collect();
        at_least(self.resamples.div_ceil(2), "resamples on which the statistic has a value", values.len())?;
        let tail = (1.0 - self.confidence) / 2.0;
        Ok(Interval { low: quantile(&mut values, tail), high: quantile(&mut values, 1.0 - tail) })
    }
}
