//! The kernel for models in which every token takes a component.
//!
//! A token's weight in a component is its count plus its prior, times a coefficient that the piece keeps up to
//! date: the group's count plus alpha, over the component's total. Each draw waits for the piece's last one,
//! so a batch of pieces goes forward together, a token of each in a *round*.

use fearless_simd::{f32x16, prelude::*};

use super::Task;
use crate::Mixing;
use crate::lanes::{
    Aligned, LANES, draw, fill, filled, load, load_counts, padded, set_bits, vectors, vectors_mut,
};
use crate::state::{Changes, State};
use crate::table::{Move, Row, prefetch_row};

/// A batch is narrowed until a row for each piece fits in this many floats, so that they stay in cache.
const BATCH_FLOATS: usize = 4096;

#[derive(Clone, Debug)]
pub(crate) struct TokenKernel {
    stride: usize,
    constants: Vec<Constants>,
    /// [`Constants::inverse`] as a row.
    inverse: Aligned<f32>,
    batch: Batch,
    /// A row of each of these for each piece of the batch.
    counts: Aligned<f32>,
    coefficients: Aligned<f32>,
    running: Aligned<f32>,
    labels: Option<Labels>,
    /// The moves of the batch, in the table of tokens and in that of groups.
    moves: [Vec<Move>; 2],
}

/// What is fixed about a component during a block.
#[derive(Clone, Copy, Debug, Default)]
struct Constants {
    alpha: f32,
    /// One over its total plus prior.
    inverse: f32,
    /// The same with one token taken off the total.
    own_inverse: f32,
}

/// The pieces that go forward together.
#[derive(Clone, Debug, Default)]
struct Batch {
    first: usize,
    /// How many of them still have a token. A block's pieces come longest first.
    active: usize,
    /// Where their tokens start, from the task's first, and how many they have.
    starts: [usize; LANES],
    lengths: [usize; LANES],
    /// This round's tokens, and where they were.
    tokens: [u32; LANES],
    owns: [u16; LANES],
}

impl TokenKernel {
    pub fn new(state: &State) -> Self {
        let (stride, mixing) = (state.emission.table.stride(), &state.spec.mixing);
        let pieces = (BATCH_FLOATS / stride).clamp(2, LANES);
        let rows = filled(0.0, pieces * stride);
        Self {
            stride,
            constants: vec![Constants::default(); stride],
            inverse: filled(0.0, stride),
            batch: Batch::default(),
            counts: rows.clone(),
            coefficients: rows.clone(),
            running: rows,
            labels: matches!(mixing, Mixing::LabelThenTopic { .. })
                .then(|| Labels::new(mixing, stride, pieces)),
            moves: Default::default(),
        }
    }

    pub fn begin_block(&mut self, state: &State) {
        let totals =
            state.totals.tokens[0].iter().zip(state.emission.prior_sums[0].iter()).zip(state.alpha.iter());
        for ((constants, inverse), ((&total, prior), &alpha)) in
            self.constants.iter_mut().zip(&mut *self.inverse).zip(totals)
        {
            *inverse = (total as f32 + prior).recip();
            *constants = Constants {
                alpha,
                inverse: *inverse,
                own_inverse: ((total - 1).max(0) as f32 + prior).recip(),
            };
        }
        self.labels.iter_mut().for_each(|labels| labels.set_priors(&state.spec.mixing));
    }

    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, task: &mut Task<'_>, changes: &mut Changes) {
        let components = task.state.spec.mixing.components();
        for first in task.pieces.clone().step_by(self.counts.len() / self.stride) {
            self.begin_batch(simd, task, first);
            let pieces = first..first + self.batch.active;
            let groups: [_; LANES] =
                std::array::from_fn(|at| task.layout.group_handle((first + at).min(pieces.end - 1)));
            let (groups, mut moved) =
                (Some(&groups).filter(|groups| groups.iter().any(Option::is_some)), [0; 2]);
            self.moves
                .iter_mut()
                .for_each(|moves| moves.resize(task.layout.span(pieces.clone()).len() + 1, Move::default()));
            for position in 0..self.batch.lengths[0] {
                while self.batch.lengths[self.batch.active - 1] <= position {
                    self.batch.active -= 1;
                }
                self.weigh(simd, task, position);
                let rows = vectors(&self.running).chunks_exact(self.stride / LANES).take(self.batch.active);
                let drawn = draw(simd, rows, components, &mut task.rng);
                self.put_back(task, position, &drawn);
                moved[0] += self.batch.note_moves(
                    &drawn,
                    |at| Some(self.batch.tokens[at]),
                    &mut self.moves[0][moved[0]..],
                );
                if let Some(groups) = groups {
                    moved[1] +=
                        self.batch.note_moves(&drawn, |at| groups[at], &mut self.moves[1][moved[1]..]);
                }
            }
            let totals = &mut changes.totals.tokens[0][..];
            changes.tokens.extend(self.moves[0][..moved[0]].iter().copied().inspect(|step| {
                totals[usize::from(step.from)] -= 1;
                totals[usize::from(step.to)] += 1;
            }));
            changes.groups.extend(self.moves[1][..moved[1]].iter().copied());
            changes.moved += moved[0];
        }
    }

    #[inline(always)]
    pub fn running_weights<S: Simd>(&mut self, simd: S, task: &Task<'_>, position: usize) -> &[f32] {
        self.begin_batch(simd, task, task.pieces.start);
        self.weigh(simd, task, position);
        &self.running[..self.stride]
    }

    /// Takes up the pieces from `first`.
    #[inline(always)]
    fn begin_batch<S: Simd>(&mut self, simd: S, task: &Task<'_>, first: usize) {
        let (state, layout, stride, batch) = (task.state, task.layout, self.stride, &mut self.batch);
        let origin = layout.span(task.pieces.clone()).start;
        (batch.first, batch.active) = (first, (self.counts.len() / stride).min(task.pieces.end - first));
        for (at, counts) in self.counts.chunks_exact_mut(stride).enumerate().take(batch.active) {
            let span = layout.span(first + at..first + at + 1);
            (batch.starts[at], batch.lengths[at]) = (span.start - origin, span.len());
            state.emission.table.prefetch(layout.tokens[span.start]);
            let alone = Row::Listed(&task.components[span.start - origin..span.end - origin]);
            let row = layout.group_handle(first + at).map_or(alone, |handle| state.groups.at(handle));
            fill(simd, counts, 0.0);
            row.add_to(simd, counts);
            self.labels.iter_mut().for_each(|labels| labels.begin_piece(at, row));
        }
        let rows = self.coefficients.chunks_exact_mut(stride).zip(self.counts.chunks_exact(stride));
        for (coefficients, counts) in rows.take(batch.active) {
            let terms = vectors(counts).iter().zip(vectors(&state.alpha)).zip(vectors(&self.inverse));
            for (out, ((counts, alpha), inverse)) in vectors_mut(coefficients).iter_mut().zip(terms) {
                ((load(simd, counts) + load(simd, alpha)) * load(simd, inverse)).store_array(out);
            }
        }
    }

    /// Takes each piece's token at `position` out of its counts, and leaves the running sums of its weights.
    /// All the narrow writes come first, since a vector read soon after one would stall.
    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S, task: &Task<'_>, position: usize) {
        let (emission, stride, batch) = (&task.state.emission, self.stride, &mut self.batch);
        let (cells, priors) = emission.plain();
        let components = &*task.components;
        let tokens = &task.layout.tokens[task.layout.span(task.pieces.clone())][..components.len()];
        let (constants, counts, coefficients) =
            (&self.constants[..stride], &mut self.counts[..], &mut self.coefficients[..]);
        let (coefficients, active) = (&mut coefficients[..counts.len()], batch.active.min(LANES));

        let mut unusual = 0u32;
        for at in 0..active {
            let site = batch.starts[at] + position;
            let (token, own) = (tokens[site], usize::from(components[site]));
            (batch.tokens[at], batch.owns[at]) = (token, own as u16);
            let next = tokens.get(site + 1).map_or(0, |&next| priors.len().min(next as usize));
            prefetch_row(cells, next * stride, stride);
            // A token that is not plain reads some other row here, and is put right below.
            unusual |= u32::from(token as usize >= priors.len()) << at;
            let row = (token as usize).min(priors.len() - 1);
            let (count, prior, cell) = (f32::from(cells[row * stride + own]), priors[row], at * stride + own);
            let Constants { alpha, own_inverse, .. } = constants[own];
            counts[cell] -= 1.0;
            // The table still counts this token; its coefficient makes up for that.
            coefficients[cell] =
                (counts[cell] + alpha) * own_inverse * ((count - 1.0 + prior) / (count + prior));
        }
        for at in set_bits(unusual) {
            let (token, own, factors) =
                (batch.tokens[at], usize::from(batch.owns[at]), &mut self.running[at * stride..][..stride]);
            let Constants { alpha, own_inverse, .. } = constants[own];
            coefficients[at * stride + own] = (counts[at * stride + own] + alpha) * own_inverse;
            emission.expand(simd, token, 0.0, factors);
            factors[own] = emission.weight(token, own, 1);
        }
        match &mut self.labels {
            Some(labels) => {
                labels.weigh(simd, task, batch);
                self.sum_weights::<S, true>(simd, cells, priors, unusual);
            }
            None => self.sum_weights::<S, false>(simd, cells, priors, unusual),
        }
    }

    #[inline(always)]
    fn sum_weights<S: Simd, const LABELLED: bool>(
        &mut self,
        simd: S,
        cells: &[u16],
        priors: &[f32],
        unusual: u32,
    ) {
        let width = self.stride / LANES;
        let (running, coefficients) = (vectors_mut(&mut self.running), vectors(&self.coefficients));
        let labels = self.labels.as_ref().map_or(coefficients, |labels| vectors(&labels.weights));
        macro_rules! sum {
            ($at:expr, |$vector:ident, $out:ident| $factors:expr) => {
                let row = $at * width..($at + 1) * width;
                let (running, coefficients) =
                    (&mut running[row.clone()][..width], &coefficients[row.clone()][..width]);
                let labels = if LABELLED { &labels[row][..width] } else { coefficients };
                let mut sums = f32x16::splat(simd, 0.0);
                for $vector in 0..width {
                    let $out = &mut running[$vector];
                    let weights = $factors * load(simd, &coefficients[$vector]);
                    sums += if LABELLED { weights * load(simd, &labels[$vector]) } else { weights };
                    sums.store_array($out);
                }
            };
        }
        for at in set_bits(!unusual & ((1 << self.batch.active) - 1)) {
            let token = self.batch.tokens[at] as usize;
            let (counts, prior) = (&vectors(cells)[token * width..][..width], priors[token]);
            sum!(at, |vector, out| load_counts(simd, &counts[vector]) + prior);
        }
        for at in set_bits(unusual) {
            sum!(at, |vector, out| load(simd, out));
        }
    }

    /// Puts each piece's token at `position` back into its counts, where it has been `drawn`.
    #[inline(always)]
    fn put_back(&mut self, task: &mut Task<'_>, position: usize, drawn: &[u16; LANES]) {
        let (stride, batch, components) = (self.stride, &self.batch, &mut *task.components);
        let (constants, counts, coefficients) =
            (&self.constants[..stride], &mut self.counts[..], &mut self.coefficients[..]);
        let coefficients = &mut coefficients[..counts.len()];
        for at in 0..batch.active.min(LANES) {
            components[batch.starts[at] + position] = drawn[at];
            for (component, gain) in [(batch.owns[at], 0.0), (drawn[at], 1.0)] {
                let (Constants { alpha, inverse, .. }, cell) =
                    (constants[usize::from(component)], at * stride + usize::from(component));
                if gain > 0.0 {
                    counts[cell] += gain;
                }
                coefficients[cell] = (counts[cell] + alpha) * inverse;
            }
        }
        self.labels.iter_mut().for_each(|labels| labels.count(&drawn[..batch.active], 1.0));
    }
}

impl Batch {
    /// Writes the round's moves in the rows that `handle` gives, and returns how many. About half of the tokens
    /// move, so a branch on it would be mispredicted.
    #[inline(always)]
    fn note_moves(
        &self,
        drawn: &[u16; LANES],
        handle: impl Fn(usize) -> Option<u32>,
        out: &mut [Move],
    ) -> usize {
        let mut len = 0;
        for at in 0..self.active.min(LANES) {
            out[len] = Move { handle: handle(at).unwrap_or(0), from: self.owns[at], to: drawn[at] };
            len += usize::from((self.owns[at] != drawn[at]) & handle(at).is_some());
        }
        len
    }
}

/// Where labels come first: the weight that each piece gives each label.
#[derive(Clone, Debug)]
struct Labels {
    topics: usize,
    stride: usize,
    of_component: Vec<u16>,
    /// Gamma, and alpha summed, for each label.
    priors: Vec<(f32, f32)>,
    /// By piece and label.
    sizes: Vec<f32>,
    /// By piece and component.
    weights: Aligned<f32>,
}

impl Labels {
    fn new(mixing: &Mixing, stride: usize, pieces: usize) -> Self {
        Self {
            topics: mixing.topics(),
            stride,
            of_component: (0..mixing.components())
                .map(|component| (component / mixing.topics()) as u16)
                .collect(),
            priors: vec![(0.0, 0.0); mixing.labels()],
            sizes: vec![0.0; pieces * mixing.labels()],
            weights: filled(0.0, pieces * stride + LANES),
        }
    }

    fn set_priors(&mut self, mixing: &Mixing) {
        let priors = mixing.label_prior().into_iter().flatten().zip(mixing.alpha().chunks(self.topics));
        for (out, (&gamma, alpha)) in self.priors.iter_mut().zip(priors) {
            *out = (gamma as f32, alpha.iter().sum::<f64>() as f32);
        }
    }

    #[inline(always)]
    fn begin_piece(&mut self, at: usize, row: Row<'_>) {
        for (label, size) in self.sizes[at * self.priors.len()..][..self.priors.len()].iter_mut().enumerate()
        {
            *size = row.sum(label * self.topics..(label + 1) * self.topics) as f32;
        }
    }

    /// Adds `change` to the label of one component of each piece.
    #[inline(always)]
    fn count(&mut self, components: &[u16], change: f32) {
        for (at, &component) in components.iter().enumerate() {
            self.sizes[at * self.priors.len() + usize::from(self.of_component[usize::from(component)])] +=
                change;
        }
    }

    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S, task: &Task<'_>, batch: &Batch) {
        self.count(&batch.owns[..batch.active], -1.0);
        for (at, sizes) in self.sizes.chunks_exact(self.priors.len()).enumerate().take(batch.active) {
            for (label, (size, (gamma, alpha))) in sizes.iter().zip(&self.priors).enumerate() {
                let weight = (size + gamma) / (size + alpha) * task.layout.tilt(batch.first + at, label);
                // What spills past a label is written over by the next one, or is padding.
                fill(
                    simd,
                    &mut self.weights[at * self.stride + label * self.topics..][..padded(self.topics)],
                    weight,
                );
            }
        }
    }
}
