//! Pearson's r and Spearman's rho.

use serde::{Deserialize, Serialize};
use special::Beta;

use crate::error::{Error, at_least, check_values, same_length};

/// A correlation coefficient and its significance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Correlation {
    /// From -1 to 1.
    pub coefficient: f64,
    /// Two-sided, from Student's t with two degrees of freedom fewer than there are pairs.
    pub p_value: f64,
}

/// Pearson's r: how nearly the pairs `(x[i], y[i])` lie on a line.
///
/// # Errors
///
/// The lists differ in length, have fewer than three values, or one is constant or not finite.
///
/// ```
/// let r = tm_eval::pearson(&[1.0, 2.0, 3.0, 4.0], &[1.0, 3.0, 2.0, 4.0])?;
/// assert!((r.coefficient - 0.8).abs() < 1e-12);
/// assert!((r.p_value - 0.2).abs() < 1e-12);
/// # Ok::<(), tm_eval::Error>(())
/// ```
pub fn pearson(x: &[f64], y: &[f64]) -> Result<Correlation, Error> {
    check_pairs(x, y)?;
    Ok(correlate(x, y))
}

/// Spearman's rho: Pearson's r of the ranks. Tied values share the mean of their ranks.
///
/// # Errors
///
/// As for [`pearson`].
///
/// ```
/// let rho = tm_eval::spearman(&[1.0, 2.0, 2.0, 4.0], &[0.1, 0.5, 0.5, 90.0])?;
/// assert_eq!(rho.coefficient, 1.0);
/// # Ok::<(), tm_eval::Error>(())
/// ```
pub fn spearman(x: &[f64], y: &[f64]) -> Result<Correlation, Error> {
    check_pairs(x, y)?;
    Ok(correlate(&ranks(x), &ranks(y)))
}

fn check_pairs(x: &[f64], y: &[f64]) -> Result<(), Error> {
    same_length(x.len(), y.len())?;
    at_least(3, "pairs", x.len())?;
    for (what, values) in [("the first list", x), ("the second list", y)] {
        check_values(what, values, "finite numbers", f64::is_finite)?;
        if values.iter().all(|&value| value == values[0]) {
            return Err(Error::Constant { what });
        }
    }
    Ok(())
}

fn correlate(x: &[f64], y: &[f64]) -> Correlation {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let (x, y) = (deviations(x), deviations(y));
    let coefficient = (dot(&x, &y) / (dot(&x, &x) * dot(&y, &y)).sqrt()).clamp(-1.0, 1.0);

    // The t test in another form: without correlation, (1 - r) / 2 follows Beta(n/2 - 1, n/2 - 1).
    let shape = x.len() as f64 / 2.0 - 1.0;
    let tail = ((1.0 - coefficient.abs()) / 2.0).inc_beta(shape, shape, shape.ln_beta(shape));
    Correlation { coefficient, p_value: (2.0 * tail).min(1.0) }
}

/// Deviations from the mean, in a unit at which their squares neither overflow nor vanish.
fn deviations(values: &[f64]) -> Vec<f64> {
    let largest = values.iter().fold(f64::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
    // Keeping only the exponent's bits gives a power of two, which divides without rounding.
    let unit = f64::from_bits(largest.to_bits() & f64::INFINITY.to_bits());
    // Measuring from the first value keeps a large common offset out of the sum.
    let mut shifted: Vec<f64> = values.iter().map(|value| value / unit - values[0] / unit).collect();
    let mean = shifted.iter().sum::<f64>() / shifted.len() as f64;
    shifted.iter_mut().for_each(|value| *value -= mean);
    shifted
}

fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted: Vec<(f64, usize)> = values.iter().copied().zip(0..).collect();
    sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut ranks = vec![0.0; values.len()];
    let mut below = 0;
    for tied in sorted.chunk_by(|a, b| a.0 == b.0) {
        let rank = below as f64 + (tied.len() + 1) as f64 / 2.0;
        tied.iter().for_each(|&(_, position)| ranks[position] = rank);
        below += tied.len();
    }
    ranks
}
