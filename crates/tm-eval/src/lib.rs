//! Metrics for topic and sentiment models.

mod correlation;
mod error;

pub use correlation::{Correlation, pearson, spearman};
pub use error::Error;
