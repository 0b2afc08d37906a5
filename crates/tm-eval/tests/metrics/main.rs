//! The metrics against other libraries, against their definitions, and on input that has no answer.

#[cfg(feature = "models")]
mod corpus;
mod definitions;
#[cfg(feature = "models")]
mod models;
mod properties;
mod recorded;
mod refusals;

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected}");
}
