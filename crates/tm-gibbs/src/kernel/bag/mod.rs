//! The kernel for models in which a whole post or sentence takes one component.
//!
//! It computes the [conditional](crate::reference) as three factors: the mixing term (`shares`), the terms that
//! depend only on the bag's lengths (`normaliser`), and a count plus a prior for each token (`tile`). The bag is
//! not taken out of the counts. That is wrong only in its own component, whose leave-one-out weight is computed
//! separately, so nothing is written unless the bag moves.

mod background;
mod normaliser;
mod shares;
mod tile;

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*};

use self::normaliser::Normaliser;
use self::shares::BagShares;
use self::tile::{Bag, DeferredToken};
use crate::kernel::{PieceWeights, Task};
use crate::simd::{Aligned, LANES, ScaledFloat, draw, filled, load, vectors, vectors_mut};
use crate::state::{Changes, State};
use crate::table::Move;

/// How many tokens ahead rows are prefetched.
const AHEAD: usize = 24;
/// A batch is narrowed until its weights fit in this many vectors, and so stay in the nearest cache.
const BATCH_VECTORS: usize = 128;

#[derive(Clone)]
pub(crate) struct BagKernel {
    normaliser: Normaliser,
    shares: BagShares,
    /// The bag's tokens that are not in the background, and how many there are of each kind.
    tokens: Vec<u32>,
    lengths: Vec<u32>,
    /// The batch's tokens that are not plain, and the factors of one of them.
    deferred: Vec<DeferredToken>,
    expanded: Aligned<f32>,
    /// One bag's weights from outside.
    outside: Aligned<f32>,
    /// Vectors in a row, and a row of each of these for each bag of a batch.
    width: usize,
    weights: Vec<ScaledFloat>,
    running: Aligned<f32>,
    /// The leave-one-out weight of each bag's own component, in every lane.
    left_out: Vec<ScaledFloat>,
}

impl BagKernel {
    pub fn new(state: &State) -> Self {
        let width = state.emission.table.stride() / LANES;
        let batch = (BATCH_VECTORS / width).clamp(1, LANES);
        Self {
            normaliser: Normaliser::new(state),
            shares: BagShares::new(state),
            tokens: Vec::new(),
            deferred: Vec::new(),
            expanded: filled(0.0, width * LANES),
            outside: filled(0.0, width * LANES),
            lengths: vec![0; state.spec.kinds.len()],
            width,
            left_out: vec![ScaledFloat::ONE; batch],
            weights: vec![ScaledFloat::ONE; batch * width],
            running: filled(0.0, batch * width * LANES),
        }
    }

    pub fn begin_block(&mut self, state: &State) {
        self.normaliser.begin_block(state);
        self.shares.begin_block(state);
    }

    /// Each stage goes through a whole batch, so that the bags' chains of dependent instructions overlap.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        task: &mut Task<'_>,
        outside: Option<&PieceWeights<'_>>,
        changes: &mut Changes,
    ) {
        let (components, batch_len) = (task.state.spec.mixing.components(), self.weights.len() / self.width);
        for first in task.pieces.clone().step_by(batch_len) {
            let batch = first..task.pieces.end.min(first + batch_len);
            self.weigh(simd, task, outside, batch.clone());
            let rows = vectors(&self.running).chunks_exact(self.width).take(batch.len());
            for (piece, to) in batch.zip(draw(simd, rows, components, &mut task.rng).map(|to| to as u16)) {
                let from = std::mem::replace(&mut task.components[piece - task.pieces.start], to);
                if from != to {
                    move_bag(task, piece, from, to, changes);
                }
                if task.state.spec.background.is_some() {
                    background::redraw(task, piece, from, to, changes);
                } else if from != to {
                    move_tokens(task, piece, from, to, changes);
                }
            }
        }
    }

    #[inline(always)]
    pub fn running_weights<S: Simd>(
        &mut self,
        simd: S,
        task: &Task<'_>,
        outside: Option<&PieceWeights<'_>>,
    ) -> &[f32] {
        self.weigh(simd, task, outside, task.pieces.start..task.pieces.start + 1);
        &self.running[..self.width * LANES]
    }

    /// Leaves the running sums of the pieces' weights in `self.running`.
    #[inline(always)]
    fn weigh<S: Simd>(
        &mut self,
        simd: S,
        task: &Task<'_>,
        outside: Option<&PieceWeights<'_>>,
        batch: Range<usize>,
    ) {
        let (state, layout) = (task.state, task.layout);
        let (emission, mut deferred) = (&state.emission, 0);
        self.deferred
            .resize(self.deferred.len().max(layout.span(batch.clone()).len()), DeferredToken::default());
        // A group's row is behind its slot: prefetch the next batch's rows, and the slots of the batch after.
        let groups = |batches: usize| {
            let pieces = batch.start + batches * batch.len()..layout.len();
            pieces.take(batch.len()).filter_map(|piece| layout.group_handle(piece))
        };
        groups(1).for_each(|group| state.groups.prefetch(group));
        groups(2).for_each(|group| state.groups.prefetch_slot(group));
        for (piece, weights) in batch.clone().zip(self.weights.chunks_exact_mut(self.width)) {
            let (own, span) =
                (usize::from(task.components[piece - task.pieces.start]), layout.span(piece..piece + 1));
            let mut tokens = &layout.tokens[span.clone()];
            layout.write_lengths(piece, &mut self.lengths);
            if state.spec.background.is_some() {
                tokens = background::leave_out(task, piece, &mut self.tokens);
                self.lengths[0] -= (span.len() - tokens.len()) as u32;
            }
            let bag = Bag {
                piece,
                emission,
                rescaling: state.rescaling,
                tokens,
                ahead: layout.tokens.get(span.end + AHEAD - tokens.len()..span.end + AHEAD).unwrap_or(tokens),
                own,
                shares: self.shares.of(simd, state, layout, piece, own),
                normaliser: self.normaliser.of(simd, &self.lengths),
            };
            let listed;
            (self.left_out[piece - batch.start], listed) =
                bag.weigh(simd, weights, &mut self.deferred[deferred..]);
            deferred += listed;
        }
        self.multiply_deferred(simd, task, batch.start, deferred);
        self.sum_weights(simd, task, outside, batch);
    }

    /// Puts in the leave-one-out weights and any from outside, and sums the result as plain floats.
    #[inline(always)]
    fn sum_weights<S: Simd>(
        &mut self,
        simd: S,
        task: &Task<'_>,
        outside: Option<&PieceWeights<'_>>,
        batch: Range<usize>,
    ) {
        let owns = &task.components[batch.start - task.pieces.start..][..batch.len()];
        for ((weights, left_out), &own) in
            self.weights.chunks_exact_mut(self.width).zip(&self.left_out).zip(owns)
        {
            weights[usize::from(own) / LANES].take_lane(simd, usize::from(own) % LANES, left_out);
        }
        if let Some(outside) = outside {
            for (piece, weights) in batch.clone().zip(self.weights.chunks_exact_mut(self.width)) {
                outside.write(&task.state.spec, task.layout, piece, &mut self.outside);
                ScaledFloat::apply_weights(simd, weights, &self.outside);
            }
        }
        let (weights, mut tops) = (self.weights.chunks_exact(self.width).take(batch.len()), [0; LANES]);
        for (top, weights) in tops.iter_mut().zip(weights.clone()) {
            *top = ScaledFloat::top(simd, weights);
        }
        for ((running, weights), top) in
            vectors_mut(&mut self.running).chunks_exact_mut(self.width).zip(weights).zip(tops)
        {
            let mut sums = f32x16::splat(simd, 0.0);
            for (running, weight) in running.iter_mut().zip(weights) {
                sums += weight.below(simd, top);
                sums.store_array(running);
            }
        }
    }

    /// Multiplies in the first `len` deferred tokens of the batch from `first`.
    #[inline(always)]
    fn multiply_deferred<S: Simd>(&mut self, simd: S, task: &Task<'_>, first: usize, len: usize) {
        let emission = &task.state.emission;
        for &DeferredToken { piece, token, repeat } in &self.deferred[..len] {
            let (own, at) = (usize::from(task.components[piece - task.pieces.start]), piece - first);
            emission.expand(simd, token, repeat as f32, &mut self.expanded);
            for (weight, factors) in self.weights[at * self.width..].iter_mut().zip(vectors(&self.expanded)) {
                *weight = weight.times(simd, load(simd, factors), 0);
            }
            self.left_out[at] = self.left_out[at].times(
                simd,
                f32x16::splat(simd, emission.weight(token, own, repeat + 1)),
                0,
            );
        }
    }
}

#[inline]
fn move_bag(task: &Task<'_>, piece: usize, from: u16, to: u16, changes: &mut Changes) {
    changes.moved += 1;
    changes.totals.bags[usize::from(from)] -= 1;
    changes.totals.bags[usize::from(to)] += 1;
    let [from, to] = [from, to].map(|component| task.state.spec.mixing.column(component.into()) as u16);
    changes.groups.extend(task.layout.group_handle(piece).map(|handle| Move { handle, from, to }));
}

#[inline]
fn move_tokens(task: &Task<'_>, piece: usize, from: u16, to: u16, changes: &mut Changes) {
    for (kind, totals) in changes.totals.tokens.iter_mut().enumerate() {
        let length = task.layout.kind_span(piece, kind).len() as i32;
        totals[usize::from(from)] -= length;
        totals[usize::from(to)] += length;
    }
    let tokens = &task.layout.tokens[task.layout.span(piece..piece + 1)];
    changes.tokens.extend(tokens.iter().map(|&handle| Move { handle, from, to }));
}
