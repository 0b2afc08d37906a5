//! The kernel for models in which every token takes a component.
//!
//! It computes the [conditional](crate::reference) as the token's count plus its prior, times a coefficient that
//! the piece keeps up to date: the group's count plus alpha, over the component's total. Each draw waits for the
//! piece's last one, so a batch of pieces goes forward together, a token of each in a *round*.

mod batch;
mod labels;

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*, u32x16};

use self::batch::Batch;
use self::labels::Labels;
use crate::Mixing;
use crate::kernel::{PieceWeights, Task};
use crate::simd::{
    Aligned, LANES, draw, fill, filled, load, load_counts, multiply, set_bits, vectors, vectors_mut,
};
use crate::state::{Changes, State};
use crate::table::prefetch_row;
use crate::table::row::CountRow;

/// A batch is narrowed until a row for each piece fits in this many floats, so that they stay in cache.
const BATCH_FLOATS: usize = 3072;
/// The vectors of a long row that are prefetched at a time.
const STRETCH: usize = 8;

#[derive(Clone)]
pub(crate) struct TokenKernel {
    batch: Batch,
    /// Two rows, fixed during a block: one over the total plus the prior, and the same with one token taken off
    /// the total.
    inverses: Aligned<f32>,
    /// The shared alpha, or a row for each piece if groups have their own.
    alphas: Aligned<f32>,
    /// A row of weights from outside for each piece. Empty in a sweep without them.
    outside: Aligned<f32>,
    /// Three rows for each piece: its group's counts, its coefficients, and the running sums of its weights.
    rows: Aligned<f32>,
    labels: Option<Labels>,
}

impl TokenKernel {
    pub fn new(state: &State) -> Self {
        let (stride, mixing) = (state.emission.table.stride(), &state.spec.mixing);
        let pieces = (BATCH_FLOATS / stride).clamp(2, LANES);
        Self {
            batch: Batch::new(),
            inverses: filled(0.0, 2 * stride),
            alphas: filled(0.0, pieces * stride),
            outside: filled(0.0, 0),
            rows: filled(0.0, pieces * 3 * stride),
            labels: matches!(mixing, Mixing::LabelThenTopic { .. }).then(|| Labels::new(mixing, stride)),
        }
    }

    pub fn begin_block(&mut self, state: &State) {
        let stride = state.emission.table.stride();
        let (inverse, own_inverse) = self.inverses.split_at_mut(stride);
        self.alphas[..stride].copy_from_slice(state.alphas.row(0));
        for (at, (&total, prior)) in
            state.totals.tokens[0].iter().zip(state.emission.prior_sums[0].iter()).enumerate()
        {
            inverse[at] = (total as f32 + prior).recip();
            own_inverse[at] = ((total - 1).max(0) as f32 + prior).recip();
        }
        self.labels.iter_mut().for_each(|labels| labels.set_priors(&state.spec.mixing));
    }

    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        task: &mut Task<'_>,
        outside: Option<&PieceWeights<'_>>,
        changes: &mut Changes,
    ) {
        let (stride, pieces) = (self.inverses.len() / 2, 2 * self.alphas.len() / self.inverses.len());
        for first in task.pieces.clone().step_by(pieces) {
            self.read(task, outside, first..task.pieces.end.min(first + pieces));
            // On short rows most of the work is indexing and bounds checks, which a constant stride removes.
            match stride {
                _ if !task.state.alphas.is_shared() => self.run_batch(simd, task, stride, stride),
                32 => self.run_batch(simd, task, 32, 0),
                64 => self.run_batch(simd, task, 64, 0),
                112 => self.run_batch(simd, task, 112, 0),
                _ => self.run_batch(simd, task, stride, 0),
            }
            self.batch.write(simd, task, changes);
        }
    }

    #[inline(always)]
    pub fn running_weights<S: Simd>(
        &mut self,
        simd: S,
        task: &Task<'_>,
        outside: Option<&PieceWeights<'_>>,
        position: usize,
    ) -> &[f32] {
        let stride = self.inverses.len() / 2;
        self.read(task, outside, task.pieces.start..task.pieces.start + 1);
        self.begin_batch(simd, task, stride, 0);
        self.weigh(simd, task, position, stride, 0);
        &self.rows[2 * stride..3 * stride]
    }

    /// Takes up a batch of pieces, with their own alphas and their weights if they have them.
    #[inline(always)]
    fn read(&mut self, task: &Task<'_>, outside: Option<&PieceWeights<'_>>, pieces: Range<usize>) {
        let (state, stride) = (task.state, self.inverses.len() / 2);
        self.batch.read(task, pieces.clone());
        if !state.alphas.is_shared() {
            for (alpha, piece) in self.alphas.chunks_exact_mut(stride).zip(pieces.clone()) {
                alpha.copy_from_slice(state.alphas.row(state.alphas.row_of(task.layout, piece)));
            }
        }
        let Some(outside) = outside else { return self.outside.clear() };
        self.outside.resize(self.alphas.len(), 0.0);
        for (row, piece) in self.outside.chunks_exact_mut(stride).zip(pieces) {
            outside.write(&state.spec, task.layout, piece, row);
        }
    }

    /// `alpha_step` is the distance between the pieces' rows of alpha: 0 if they share one.
    #[inline(always)]
    fn run_batch<S: Simd>(&mut self, simd: S, task: &mut Task<'_>, stride: usize, alpha_step: usize) {
        self.begin_batch(simd, task, stride, alpha_step);
        for position in 0..self.batch.rounds.len() - 1 {
            self.weigh(simd, task, position, stride, alpha_step);
            let round = &mut self.batch.rounds[position];
            let rows = &mut self.rows[..round.active * 3 * stride];
            let running = rows
                .chunks_exact(3 * stride)
                .map(|rows| &vectors(rows)[2 * stride / LANES..][..stride / LANES]);
            round.to = draw(simd, running, task.state.spec.mixing.components(), &mut task.rng);

            let (mut alphas, inverse) =
                (AlphaRows::new(&self.alphas, stride, alpha_step), &self.inverses[..stride]);
            for ((rows, from), to) in rows.chunks_exact_mut(3 * stride).zip(&round.from).zip(&round.to) {
                let ([counts, coefficients, _], from, to) =
                    (thirds_mut(rows, stride), *from as usize, *to as usize);
                let alpha = alphas.next();
                coefficients[from] = (counts[from] + alpha[from]) * inverse[from];
                counts[to] += 1.0;
                coefficients[to] = (counts[to] + alpha[to]) * inverse[to];
            }
            if let Some(labels) = &mut self.labels {
                labels.count(simd, &round.to, 1.0);
            }
        }
    }

    /// Works out each piece's counts and coefficients.
    #[inline(always)]
    fn begin_batch<S: Simd>(&mut self, simd: S, task: &Task<'_>, stride: usize, alpha_step: usize) {
        let (rows, mut alone) = (&mut self.rows[..self.batch.pieces.len() * 3 * stride], [0.0; LANES]);
        for (at, (rows, piece)) in
            rows.chunks_exact_mut(3 * stride).zip(self.batch.pieces.clone()).enumerate()
        {
            task.state.emission.table.prefetch(self.batch.rounds[0].tokens[at]);
            let row = task.layout.group_handle(piece).map(|handle| task.state.groups.at(handle));
            fill(simd, &mut rows[..stride], 0.0);
            match row {
                Some(row) => row.add_to(simd, &mut rows[..stride]),
                None => alone[at] = 1.0,
            }
            if let Some(labels) = &mut self.labels {
                labels.begin_piece(
                    at,
                    task,
                    piece,
                    row.unwrap_or(CountRow::Listed(&task.components[task.sites(piece)])),
                );
            }
        }
        // The only piece of a group counts its own tokens: round by round, so that no addition waits for the last.
        for round in self.batch.rounds.iter().filter(|_| alone != [0.0; LANES]) {
            for ((rows, &own), alone) in
                rows.chunks_exact_mut(3 * stride).zip(&round.from).zip(alone).take(round.active)
            {
                rows[..stride][own as usize] += alone;
            }
        }
        let (mut alphas, inverse) =
            (AlphaRows::new(&self.alphas, stride, alpha_step), &self.inverses[..stride]);
        for rows in rows.chunks_exact_mut(3 * stride) {
            let [counts, coefficients, _] = thirds_mut(rows, stride);
            let terms = vectors(counts).iter().zip(vectors(alphas.next())).zip(vectors(inverse));
            for (out, ((counts, alpha), inverse)) in vectors_mut(coefficients).iter_mut().zip(terms) {
                ((load(simd, counts) + load(simd, alpha)) * load(simd, inverse)).store_array(out);
            }
        }
    }

    /// Takes each piece's token at `position` out of its counts, and leaves the running sums of its weights.
    /// All the narrow writes come first, since a vector read soon after one would stall.
    #[inline(always)]
    fn weigh<S: Simd>(
        &mut self,
        simd: S,
        task: &Task<'_>,
        position: usize,
        stride: usize,
        alpha_step: usize,
    ) {
        let (emission, round, next) =
            (&task.state.emission, &self.batch.rounds[position], &self.batch.rounds[position + 1]);
        let ((cells, priors), own_inverse) = (emission.plain(), &self.inverses[stride..][..stride]);
        let mut alphas = AlphaRows::new(&self.alphas, stride, alpha_step);
        let (rows, last_plain) = (&mut self.rows[..round.active * 3 * stride], priors.len() as u32 - 1);

        // A token that is not plain first reads some other row, and is then put right.
        let (tokens, next) =
            (u32x16::load_array_ref(simd, &round.tokens), u32x16::load_array_ref(simd, &next.tokens));
        let (not_plain, plain) =
            (tokens.simd_gt(last_plain).to_bitmask() as u32, tokens.min(last_plain).to_array());
        let leans = emission.leans();
        let next_starts = (next.min(last_plain) * stride as u32).to_array();
        for (((rows, &token), &own), &next) in
            rows.chunks_exact_mut(3 * stride).zip(&plain).zip(&round.from).zip(&next_starts)
        {
            prefetch_row(cells, next as usize, stride);
            let ([counts, coefficients, _], token, own) =
                (thirds_mut(rows, stride), token as usize, own as usize);
            let prior = if leans { emission.prior(token as u32, own) } else { priors[token] };
            let count = f32::from(cells[token * stride + own]);
            counts[own] -= 1.0;
            // The table still counts this token; its coefficient makes up for that.
            coefficients[own] = (counts[own] + alphas.next()[own])
                * own_inverse[own]
                * ((count - 1.0 + prior) / (count + prior));
        }
        for at in set_bits(not_plain) {
            let ([counts, coefficients, factors], own) =
                (thirds_mut(&mut rows[at * 3 * stride..], stride), round.from[at] as usize);
            coefficients[own] = (counts[own] + self.alphas[at * alpha_step + own]) * own_inverse[own];
            emission.expand(simd, round.tokens[at], 0.0, factors);
            factors[own] = emission.weight(round.tokens[at], own, 1);
        }
        set_bits(next.simd_gt(last_plain).to_bitmask() as u32)
            .for_each(|at| emission.prefetch_entry(next[at]));

        // What differs between pieces and is not in their coefficients: weights from outside, and those of labels.
        let mut extra = Some(&self.outside[..]).filter(|outside| !outside.is_empty());
        if let Some(labels) = &mut self.labels {
            labels.count(simd, &round.from, -1.0);
            let weights = labels.weigh(simd, round.active, stride);
            if let Some(outside) = extra {
                multiply(simd, &mut weights[..round.active * stride], outside);
            }
            extra = Some(weights);
        }
        for (at, (rows, &token)) in rows.chunks_exact_mut(3 * stride).zip(&round.tokens).enumerate() {
            let [_, coefficients, running] = thirds_mut(rows, stride);
            let extra = extra.map(|weights| &weights[at * stride..][..stride]);
            let ahead =
                |offset| prefetch_row(cells, next_starts[at % LANES] as usize + offset, STRETCH * LANES);
            let Some(&prior) = priors.get(token as usize) else {
                sum_weights(simd, TokenCounts::Written, coefficients, extra, running, ahead);
                continue;
            };
            let counts = &cells[token as usize * stride..][..stride];
            // Each arm is compiled for its own case.
            match (if leans { emission.leaning(token) } else { None }, extra) {
                (None, None) => {
                    sum_weights(simd, TokenCounts::Even(counts, prior), coefficients, None, running, ahead)
                }
                (None, Some(_)) => {
                    sum_weights(simd, TokenCounts::Even(counts, prior), coefficients, extra, running, ahead)
                }
                (Some(leaning), _) => {
                    sum_weights(
                        simd,
                        TokenCounts::Leaning(counts, prior, &leaning[..stride]),
                        coefficients,
                        extra,
                        running,
                        ahead,
                    );
                }
            }
        }
    }
}

/// The alpha of each piece of a batch in turn.
struct AlphaRows<'a> {
    rest: &'a [f32],
    stride: usize,
    step: usize,
}

impl<'a> AlphaRows<'a> {
    #[inline(always)]
    fn new(rows: &'a [f32], stride: usize, step: usize) -> Self {
        // Checked here, so that a shared row is not checked again for each piece.
        assert!(rows.len() >= stride);
        Self { rest: rows, stride, step }
    }

    #[inline(always)]
    fn next(&mut self) -> &'a [f32] {
        let row = &self.rest[..self.stride];
        self.rest = &self.rest[self.step..];
        row
    }
}

/// A token's counts and prior.
#[derive(Clone, Copy)]
enum TokenCounts<'a> {
    Even(&'a [u16], f32),
    Leaning(&'a [u16], f32, &'a [f32]),
    /// A row that is not plain: counts plus priors are already in the buffer of running sums.
    Written,
}

/// Writes the running sums of a token's weights, and lets `ahead` prefetch each stretch of the next token's row.
#[inline(always)]
fn sum_weights<S: Simd>(
    simd: S,
    factors: TokenCounts<'_>,
    coefficients: &[f32],
    extra: Option<&[f32]>,
    running: &mut [f32],
    ahead: impl Fn(usize),
) {
    let (running, coefficients) = (vectors_mut(running), vectors(coefficients));
    let mut sums = f32x16::splat(simd, -0.0);
    for at in 0..running.len() {
        if at > 0 && at % STRETCH == 0 {
            ahead(at * LANES);
        }
        let mut weights = load(simd, &coefficients[at]);
        weights *= match factors {
            TokenCounts::Even(counts, prior) => load_counts(simd, &vectors(counts)[at]) + prior,
            TokenCounts::Leaning(counts, prior, leaning) => {
                load_counts(simd, &vectors(counts)[at]) + load(simd, &vectors(leaning)[at]) * prior
            }
            TokenCounts::Written => load(simd, &running[at]),
        };
        if let Some(extra) = extra {
            weights *= load(simd, &vectors(extra)[at]);
        }
        sums += weights;
        sums.store_array(&mut running[at]);
    }
}

/// The first three rows of `rows`.
#[inline(always)]
fn thirds_mut(rows: &mut [f32], stride: usize) -> [&mut [f32]; 3] {
    let (first, rest) = rows.split_at_mut(stride);
    let (second, rest) = rest.split_at_mut(stride);
    [first, second, &mut rest[..stride]]
}
