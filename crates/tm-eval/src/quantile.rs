//! Order statistics.

/// The value below which `share` of `values` lie, interpolated as NumPy does. There must be a value.
pub(crate) fn quantile(values: &mut [f64], share: f64) -> f64 {
    values.sort_unstable_by(f64::total_cmp);
    let position = share * (values.len() - 1) as f64;
    let (below, above) = (values[position.floor() as usize], values[position.ceil() as usize]);
    // The clamp undoes rounding between equal values; `above - below` could overflow.
    (below * (1.0 - position.fract()) + above * position.fract()).clamp(below, above)
}
