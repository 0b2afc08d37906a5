//! Ridge regression on sparse features, by conjugate gradients.

use super::{Dense, Sparse, add_scaled};

/// Enough for the fitted values to settle to about a percent, which is less than their noise.
const ROUNDS: usize = 40;

/// The `W` that minimises `|XW - Y|² + penalty |W|²`, where `X` is the `features`, which have so many `columns`, and
/// `Y` the `targets`. It has a row for each of those columns.
pub fn ridge(features: &Sparse, columns: usize, targets: &Dense, penalty: f32) -> Dense {
    let transposed = features.transposed(columns);
    // Words differ in frequency by thousands of times, which dividing by the diagonal evens out.
    let diagonal = |row| penalty + transposed.row(row).iter().map(|(_, value)| value * value).sum::<f32>();
    let diagonal: Vec<_> = (0..columns).map(diagonal).collect();
    let zeros = || Dense::zeros(columns, targets.columns());
    let (mut weights, mut direction, mut residual) = (zeros(), zeros(), transposed.times(targets));
    let mut last_sizes = vec![0.0; targets.columns()];
    for _ in 0..ROUNDS {
        let mut scaled = zeros();
        (0..columns)
            .for_each(|row| add_scaled(scaled.row_mut(row), diagonal[row].recip(), residual.row(row)));
        let sizes = column_dots(&residual, &scaled);
        add_columns(&mut scaled, &ratios(&sizes, &last_sizes), &direction);
        direction = scaled;

        let mut image = transposed.times(&features.times(&direction));
        add_scaled(image.values_mut(), penalty, direction.values());
        let steps = ratios(&sizes, &column_dots(&direction, &image));
        add_columns(&mut weights, &steps, &direction);
        add_columns(&mut residual, &Vec::from_iter(steps.iter().map(|step| -step)), &image);
        last_sizes = sizes;
    }
    weights
}

fn column_dots(a: &Dense, b: &Dense) -> Vec<f64> {
    let mut dots = vec![0.0; a.columns()];
    for row in 0..a.rows() {
        let products = a.row(row).iter().zip(b.row(row)).map(|(&a, &b)| f64::from(a) * f64::from(b));
        dots.iter_mut().zip(products).for_each(|(dot, product)| *dot += product);
    }
    dots
}

/// A column that is solved has nothing left to divide by.
fn ratios(above: &[f64], below: &[f64]) -> Vec<f32> {
    above
        .iter()
        .zip(below)
        .map(|(above, &below)| if below > 1e-30 { (above / below) as f32 } else { 0.0 })
        .collect()
}

/// Adds each column of `other`, times its factor.
fn add_columns(sum: &mut Dense, factors: &[f32], other: &Dense) {
    for row in 0..sum.rows() {
        let terms = factors.iter().zip(other.row(row)).map(|(factor, value)| factor * value);
        sum.row_mut(row).iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gradient_is_zero_at_the_answer() {
        let features: Sparse = (0..60).map(|i| [(i % 7, 1.0), (7 + i % 5, 0.1 * i as f32)]).collect();
        let mut targets = Dense::random(60, 3, 1.0, 1);
        (0..60).for_each(|i| targets.row_mut(i)[2] = 0.0);
        // The last column is in no row.
        let weights = ridge(&features, 13, &targets, 0.5);
        let mut errors = features.times(&weights);
        add_scaled(errors.values_mut(), -1.0, targets.values());
        let mut gradient = features.transposed(13).times(&errors);
        add_scaled(gradient.values_mut(), 0.5, weights.values());
        assert!(gradient.values().iter().all(|slope| slope.abs() < 1e-3), "{gradient:?}");
    }
}
