//! What a caller describes: the model, its data, and any weights and priors from outside.

pub(crate) mod group_priors;
pub(crate) mod spec;
pub(crate) mod unit;
pub(crate) mod weights;
