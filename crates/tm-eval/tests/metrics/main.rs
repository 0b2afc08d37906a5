//! The metrics against other libraries, against their definitions, and on input that has no answer.

#[cfg(feature = "models")]
mod corpus;
mod definitions;
#[cfg(feature = "models")]
mod models;
mod properties;
mod recorded;
mod refusals;
mod serialised;

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected}");
}

#[test]
fn errors_and_results_cross_threads() {
    fn is_shareable<T: Send + Sync + 'static>() {}
    is_shareable::<tm_eval::Error>();
    #[cfg(feature = "models")]
    is_shareable::<tm_eval::EvaluationError>();
}
