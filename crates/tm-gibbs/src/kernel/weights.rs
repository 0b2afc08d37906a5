//! [`Weights`] from outside, as the kernels read them.

use std::sync::{Mutex, PoisonError};

use crate::model::weights::check_and_scale;
use crate::state::layout::Layout;
use crate::{Error, Spec, Weights};

/// One sweep's weights, looked up by piece and checked.
pub(crate) struct PieceWeights<'a> {
    weights: &'a dyn Weights,
    /// The invalid unit with the lowest index, which does not depend on the order in which threads meet them.
    first_invalid: Mutex<Option<(usize, &'static str)>>,
}

impl<'a> PieceWeights<'a> {
    pub fn new(weights: &'a dyn Weights) -> Self {
        Self { weights, first_invalid: Mutex::new(None) }
    }

    /// Writes the weights of `piece` at the start of `row`. Invalid ones become 1, so that the sweep can finish.
    #[inline(always)]
    pub fn write(&self, spec: &Spec, layout: &Layout, piece: usize, row: &mut [f32]) {
        let (unit, row) = (layout.unit(piece), &mut row[..spec.mixing.components()]);
        row.fill(1.0);
        self.weights.write(unit, row);
        if let Err(problem) = check_and_scale(spec, |label| layout.tilt(piece, label), row) {
            row.fill(1.0);
            let mut first = self.first_invalid.lock().unwrap_or_else(PoisonError::into_inner);
            *first = first.filter(|first| first.0 < unit).or(Some((unit, problem)));
        }
    }

    pub fn finish(self) -> Result<(), Error> {
        let first = self.first_invalid.into_inner().unwrap_or_else(PoisonError::into_inner);
        first.map_or(Ok(()), |(index, problem)| Err(Error::Unit { index, problem }))
    }
}
