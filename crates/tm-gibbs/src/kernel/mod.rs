//! The two kernels, which draw new components for a task's pieces against frozen counts.

mod bag;
mod token;
mod weights;

use std::ops::Range;

use fearless_simd::dispatch;

use crate::random::Stream;
use crate::state::layout::Layout;
use crate::state::{Changes, State};
use crate::{Grain, SimdLevel};
pub(crate) use weights::PieceWeights;

/// A run of pieces, with their assignments and their own random numbers.
pub(crate) struct Task<'a> {
    pub state: &'a State,
    pub layout: &'a Layout,
    pub pieces: Range<usize>,
    pub components: &'a mut [u16],
    /// For each token, whether it is in the background. Empty in a model without one.
    pub background: &'a mut [bool],
    pub rng: Stream,
}

impl Task<'_> {
    /// Where a piece's tokens are, counted from the task's first.
    #[inline(always)]
    fn sites(&self, piece: usize) -> Range<usize> {
        let (first, span) = (self.layout.span(self.pieces.clone()).start, self.layout.span(piece..piece + 1));
        span.start - first..span.end - first
    }
}

/// One thread's kernel, with its working memory.
#[derive(Clone)]
pub(crate) enum Kernel {
    Bag(Box<bag::BagKernel>),
    Token(Box<token::TokenKernel>),
}

impl Kernel {
    pub fn new(state: &State) -> Self {
        match state.spec.grain {
            Grain::Bag => Self::Bag(Box::new(bag::BagKernel::new(state))),
            Grain::Token => Self::Token(Box::new(token::TokenKernel::new(state))),
        }
    }

    /// Works out again whatever depends on the counts, which have changed.
    pub fn begin_block(&mut self, state: &State) {
        match self {
            Self::Bag(kernel) => kernel.begin_block(state),
            Self::Token(kernel) => kernel.begin_block(state),
        }
    }

    pub fn run(
        &mut self,
        level: SimdLevel,
        task: &mut Task<'_>,
        weights: Option<&PieceWeights<'_>>,
        changes: &mut Changes,
    ) {
        match self {
            Self::Bag(kernel) => dispatch!(level.0, simd => kernel.run(simd, task, weights, changes)),
            Self::Token(kernel) => dispatch!(level.0, simd => kernel.run(simd, task, weights, changes)),
        }
    }

    /// The probabilities from which [`run`](Self::run) would draw one site of the task's first piece.
    pub fn conditional(
        &mut self,
        level: SimdLevel,
        task: &mut Task<'_>,
        weights: Option<&PieceWeights<'_>>,
        site: usize,
    ) -> Vec<f64> {
        let running = match self {
            Self::Bag(kernel) => dispatch!(level.0, simd => kernel.running_weights(simd, task, weights)),
            Self::Token(kernel) => {
                dispatch!(level.0, simd => kernel.running_weights(simd, task, weights, site))
            }
        };
        crate::simd::probabilities(running, task.state.spec.mixing.components())
    }
}
