//! The kernel for models in which a whole post or sentence takes one component.
//!
//! A bag's weight in a component is its share, times a normaliser for its lengths, times a count plus a prior
//! for each token. Counts are read as they stand, the bag's own among them, and the one component that this
//! gets wrong is scored apart. So nothing is written unless the bag moves.

use fearless_simd::{f32x16, prelude::*};
use rand::Rng;

use super::normaliser::Normaliser;
use super::shares::Shares;
use super::{Task, background};
use crate::lanes::{Aligned, LANES, draw, filled, load, load_counts, vectors, vectors_mut};
use crate::layout::BATCH;
use crate::state::{Changes, State};
use crate::table::Move;
use crate::wide::{Run, Wide};

/// How many pieces ahead rows are asked for.
const AHEAD: usize = 2;
/// The most vectors whose products are kept in registers at once.
const TILE: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct BagKernel {
    normaliser: Normaliser,
    shares: Shares,
    /// The bag's tokens that are not in the background, and how many there are of each kind.
    tokens: Vec<u32>,
    lengths: Vec<u32>,
    /// Rows of factors for the tokens that are not plain.
    expanded: Aligned<f32>,
    weights: Vec<Wide>,
    running: Aligned<f32>,
}

impl BagKernel {
    pub fn new(state: &State) -> Self {
        let stride = state.emission.table.stride();
        Self {
            normaliser: Normaliser::new(state),
            shares: Shares::new(state),
            tokens: Vec::new(),
            lengths: vec![0; state.spec.kinds.len()],
            expanded: filled(0.0, stride * Run::LONGEST),
            weights: vec![Wide::ONE; stride / LANES],
            running: filled(0.0, stride),
        }
    }

    pub fn begin_block(&mut self, state: &State) {
        self.normaliser.begin_block(state);
        self.shares.begin_block(state);
    }

    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, task: &mut Task<'_>, changes: &mut Changes) {
        let components = task.state.spec.mixing.components();
        for first in task.pieces.clone().step_by(BATCH) {
            // Whether a bag moves is hard to predict, so nothing branches on it until a batch has been drawn.
            let batch = first..task.pieces.end.min(first + BATCH);
            let mut drawn = [0; BATCH];
            for (piece, drawn) in batch.clone().zip(&mut drawn) {
                prefetch(task, piece + AHEAD);
                self.weigh(simd, task, piece);
                *drawn = draw(simd, &self.running, components, task.rng.next_u64()) as u16;
            }
            for (piece, to) in batch.zip(drawn) {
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
    pub fn running_weights<S: Simd>(&mut self, simd: S, task: &Task<'_>) -> &[f32] {
        self.weigh(simd, task, task.pieces.start);
        &self.running
    }

    /// Leaves the running sums of the piece's weights in `self.running`.
    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S, task: &Task<'_>, piece: usize) {
        let (state, layout) = (task.state, task.layout);
        let (emission, run, stride) = (&state.emission, state.run, self.running.len());
        let own = usize::from(task.components[piece - task.pieces.start]);

        let mut tokens = &layout.tokens[layout.span(piece..piece + 1)];
        for (kind, length) in self.lengths.iter_mut().enumerate() {
            *length = layout.kind_span(piece, kind).len() as u32;
        }
        if state.spec.background.is_some() {
            self.lengths[0] -= background::leave_out(task, piece, &mut self.tokens);
            tokens = &self.tokens;
        }
        let shares = self.shares.of(simd, state, layout, piece, own);
        let normaliser = self.normaliser.of(simd, &self.lengths);
        for (weight, factor) in self.weights.iter_mut().zip(&normaliser.elsewhere) {
            *weight = *factor;
        }
        let mut own_weight = normaliser.own[own / LANES].get(own % LANES);

        // A token's j-th repeat adds j to its count; in the bag's own component it takes j + 1 off instead.
        let (mut previous, mut repeat) = (u32::MAX, 0);
        for tokens in tokens.chunks(run.len) {
            let mut plain = [(&[][..], 0.0); Run::LONGEST];
            let (mut plain_len, mut expanded_len, mut own_product) = (0, 0, run.start());
            for &token in tokens {
                repeat = if std::mem::replace(&mut previous, token) == token { repeat + 1 } else { 0 };
                let token = token as usize;
                if let Some((counts, prior)) = emission.plain(token) {
                    plain[plain_len % Run::LONGEST] = (vectors(counts), prior + repeat as f32);
                    plain_len += 1;
                    own_product *= (i32::from(counts[own]) - 1 - repeat) as f32 + prior;
                } else {
                    emission.expand(simd, token, repeat as f32, &mut self.expanded[expanded_len..][..stride]);
                    expanded_len += stride;
                    let count = emission.table.row(token).get(own) as i32;
                    own_product *= (count - 1 - repeat) as f32 + emission.prior(token, own);
                }
            }
            own_weight = own_weight.times(own_product, run.shift);
            let factors = Factors {
                plain: &plain[..plain_len],
                expanded: vectors(&self.expanded[..expanded_len]),
                run,
            };
            factors.multiply(simd, &mut self.weights);
        }

        self.weights[own / LANES].set(simd, own % LANES, own_weight);
        for (weight, shares) in self.weights.iter_mut().zip(vectors(shares)) {
            *weight = weight.times(simd, load(simd, shares), 0);
        }
        let top = Wide::top(simd, &self.weights);
        let mut sums = f32x16::splat(simd, 0.0);
        for (running, weight) in vectors_mut(&mut self.running).iter_mut().zip(&self.weights) {
            sums += weight.below(simd, top);
            sums.store_array(running);
        }
    }
}

/// The factors of one run of tokens.
struct Factors<'a> {
    /// Counts, and what to add to them.
    plain: &'a [(&'a [[u16; LANES]], f32)],
    /// Whole rows, one after another.
    expanded: &'a [[f32; LANES]],
    run: Run,
}

impl Factors<'_> {
    #[inline(always)]
    fn multiply<S: Simd>(&self, simd: S, weights: &mut [Wide]) {
        let mut first = 0;
        while first < weights.len() {
            first += match weights.len() - first {
                1 => self.multiply_tile::<S, 1>(simd, weights, first),
                2 => self.multiply_tile::<S, 2>(simd, weights, first),
                3 => self.multiply_tile::<S, 3>(simd, weights, first),
                4 => self.multiply_tile::<S, 4>(simd, weights, first),
                5 => self.multiply_tile::<S, 5>(simd, weights, first),
                6 => self.multiply_tile::<S, 6>(simd, weights, first),
                7 => self.multiply_tile::<S, 7>(simd, weights, first),
                _ => self.multiply_tile::<S, TILE>(simd, weights, first),
            };
        }
    }

    /// Multiplies into the `N` vectors from `first`, and returns `N`.
    #[inline(always)]
    fn multiply_tile<S: Simd, const N: usize>(&self, simd: S, weights: &mut [Wide], first: usize) -> usize {
        let mut products = [f32x16::splat(simd, self.run.start()); N];
        for &(counts, prior) in self.plain {
            for (product, counts) in products.iter_mut().zip(&counts[first..first + N]) {
                *product *= load_counts(simd, counts) + prior;
            }
        }
        let mut at = first;
        while let Some(factors) = self.expanded.get(at..at + N) {
            for (product, factors) in products.iter_mut().zip(factors) {
                *product *= load(simd, factors);
            }
            at += weights.len();
        }
        for (weight, product) in weights[first..first + N].iter_mut().zip(products) {
            *weight = weight.times(simd, product, self.run.shift);
        }
        N
    }
}

#[inline(always)]
fn prefetch(task: &Task<'_>, piece: usize) {
    let (state, layout) = (task.state, task.layout);
    if piece < layout.len() {
        for &token in &layout.tokens[layout.span(piece..piece + 1)] {
            state.emission.table.prefetch(token as usize);
        }
        if let Some(row) = layout.group_row(piece) {
            state.groups.prefetch(row);
        }
    }
}

#[inline]
fn move_bag(task: &Task<'_>, piece: usize, from: u16, to: u16, changes: &mut Changes) {
    changes.moved += 1;
    changes.totals.bags[usize::from(from)] -= 1;
    changes.totals.bags[usize::from(to)] += 1;
    if let Some(row) = task.layout.group_row(piece) {
        let [from, to] = [from, to].map(|component| task.state.spec.mixing.column(component.into()) as u16);
        changes.groups.push(Move { row: row as u32, from, to });
    }
}

#[inline]
fn move_tokens(task: &Task<'_>, piece: usize, from: u16, to: u16, changes: &mut Changes) {
    for (kind, totals) in changes.totals.tokens.iter_mut().enumerate() {
        let length = task.layout.kind_span(piece, kind).len() as i32;
        totals[usize::from(from)] -= length;
        totals[usize::from(to)] += length;
    }
    for &row in &task.layout.tokens[task.layout.span(piece..piece + 1)] {
        changes.tokens.push(Move { row, from, to });
    }
}
