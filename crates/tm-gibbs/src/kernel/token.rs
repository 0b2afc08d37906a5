//! The kernel for models in which every token takes a component.
//!
//! A token's weight in a component is its count plus its prior, times a coefficient that the piece keeps up to
//! date: the group's count plus alpha, over the component's total. Each draw waits for the piece's last one,
//! so a batch of pieces goes forward together, a token of each at a time.

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*};
use rand::Rng;

use super::Task;
use crate::Mixing;
use crate::lanes::{
    Aligned, LANES, draw_in_lane, draw_lane, fill, filled, load, load_counts, padded, vectors, vectors_mut,
};
use crate::layout::BATCH;
use crate::state::{Changes, State};
use crate::table::Move;

/// A batch is narrowed until its rows fit in this many floats, and so stay in the nearest cache.
const BATCH_FLOATS: usize = 2048;

#[derive(Clone, Debug)]
pub(crate) struct TokenKernel {
    /// One over each component's total plus prior.
    inverse: Aligned<f32>,
    /// The same with one token taken off the total.
    own_inverse: Vec<f32>,
    /// Where the model has labels: gamma, and alpha summed, for each.
    label_priors: Vec<(f32, f32)>,
    label_of: Vec<u16>,
    documents: Vec<Document>,
    before: Vec<u16>,
    moves: Vec<Move>,
}

/// What a piece in the batch keeps.
#[derive(Clone, Debug)]
struct Document {
    piece: usize,
    /// Where its tokens are, from the task's first.
    sites: Range<usize>,
    counts: Aligned<f32>,
    coefficients: Aligned<f32>,
    label_sizes: Vec<f32>,
    /// Each component's label's weight.
    label_weights: Aligned<f32>,
    /// The current token's factors, if it is not plain.
    expanded: Aligned<f32>,
    running: Aligned<f32>,
}

impl TokenKernel {
    pub fn new(state: &State) -> Self {
        let (stride, mixing) = (state.emission.table.stride(), &state.spec.mixing);
        let row = filled(0.0, stride);
        let document = Document {
            piece: 0,
            sites: 0..0,
            counts: row.clone(),
            coefficients: row.clone(),
            label_sizes: vec![0.0; mixing.labels()],
            label_weights: filled(0.0, stride + LANES),
            expanded: row.clone(),
            running: row.clone(),
        };
        Self {
            inverse: row,
            own_inverse: vec![0.0; stride],
            label_priors: Vec::new(),
            label_of: (0..mixing.components())
                .map(|component| (component / mixing.topics()) as u16)
                .collect(),
            documents: vec![document; (BATCH_FLOATS / stride).clamp(2, BATCH)],
            before: Vec::new(),
            moves: Vec::new(),
        }
    }

    pub fn begin_block(&mut self, state: &State) {
        let totals = state.totals.tokens[0].iter().zip(state.emission.prior_sums[0].iter());
        for ((inverse, own_inverse), (&total, prior)) in
            self.inverse.iter_mut().zip(&mut self.own_inverse).zip(totals)
        {
            *inverse = (total as f32 + prior).recip();
            *own_inverse = ((total - 1).max(0) as f32 + prior).recip();
        }
        if let Mixing::LabelThenTopic { gamma, alpha } = &state.spec.mixing {
            let sums = alpha.chunks(state.spec.mixing.topics()).map(|alpha| alpha.iter().sum::<f64>() as f32);
            self.label_priors.clear();
            self.label_priors.extend(gamma.iter().map(|&gamma| gamma as f32).zip(sums));
        }
    }

    #[inline(always)]
    pub fn run<S: Simd>(&mut self, simd: S, task: &mut Task<'_>, changes: &mut Changes) {
        task.components.as_ref().clone_into(&mut self.before);
        for first in task.pieces.clone().step_by(self.documents.len()) {
            let mut active = self.begin_batch(simd, task, first);
            for position in 0..self.documents[0].sites.len() {
                // A block's pieces come longest first.
                while self.documents[active - 1].sites.len() <= position {
                    active -= 1;
                }
                self.weigh(simd, task, active, position);
                self.draw(simd, task, active, position);
            }
        }
        self.record_moves(task, changes);
    }

    #[inline(always)]
    pub fn running_weights<S: Simd>(&mut self, simd: S, task: &Task<'_>, position: usize) -> &[f32] {
        self.begin_batch(simd, task, task.pieces.start);
        self.weigh(simd, task, 1, position);
        &self.documents[0].running
    }

    /// Takes up the pieces from `first`, and returns how many.
    #[inline(always)]
    fn begin_batch<S: Simd>(&mut self, simd: S, task: &Task<'_>, first: usize) -> usize {
        let (state, layout) = (task.state, task.layout);
        let (origin, topics) = (layout.span(task.pieces.clone()).start, state.spec.mixing.topics());
        let len = self.documents.len().min(task.pieces.end - first);
        for (piece, document) in (first..).zip(&mut self.documents[..len]) {
            let span = layout.span(piece..piece + 1);
            state.emission.table.prefetch(layout.tokens[span.start] as usize);
            (document.piece, document.sites) = (piece, span.start - origin..span.end - origin);
            let alone = crate::table::Row::Listed(&task.components[document.sites.clone()]);
            let row = layout.group_row(piece).map_or(alone, |row| state.groups.row(row));
            fill(simd, &mut document.counts, 0.0);
            row.add_to(simd, &mut document.counts);
            for (label, size) in document.label_sizes.iter_mut().enumerate().take(self.label_priors.len()) {
                *size = row.sum(label * topics..(label + 1) * topics) as f32;
            }
        }
        for document in &mut self.documents[..len] {
            let terms =
                vectors(&document.counts).iter().zip(vectors(&state.alpha)).zip(vectors(&self.inverse));
            for (out, ((counts, alpha), inverse)) in
                vectors_mut(&mut document.coefficients).iter_mut().zip(terms)
            {
                ((load(simd, counts) + load(simd, alpha)) * load(simd, inverse)).store_array(out);
            }
        }
        len
    }

    /// Takes each piece's token at `position` out of its counts, and leaves the running sums of its weights.
    #[inline(always)]
    fn weigh<S: Simd>(&mut self, simd: S, task: &Task<'_>, active: usize, position: usize) {
        let (state, layout) = (task.state, task.layout);
        let (emission, topics) = (&state.emission, state.spec.mixing.topics());
        let tokens = &layout.tokens[layout.span(task.pieces.clone())];
        let labelled = !self.label_priors.is_empty();

        // All the narrow writes come first: a vector read soon after one would stall.
        let mut plain = [None; BATCH];
        for (document, plain) in self.documents[..active].iter_mut().zip(&mut plain) {
            let site = document.sites.start + position;
            let (token, own) = (tokens[site] as usize, usize::from(task.components[site]));
            emission.table.prefetch(tokens[(site + 1).min(tokens.len() - 1)] as usize);
            document.counts[own] -= 1.0;
            let mut coefficient = (document.counts[own] + state.alpha[own]) * self.own_inverse[own];
            *plain = emission.plain(token);
            if let Some((counts, prior)) = *plain {
                // The table still counts this token; its coefficient makes up for that.
                let count = f32::from(counts[own]);
                coefficient *= (count - 1.0 + prior) / (count + prior);
            } else {
                emission.expand(simd, token, 0.0, &mut document.expanded);
                document.expanded[own] =
                    (emission.table.row(token).get(own) - 1) as f32 + emission.prior(token, own);
            }
            document.coefficients[own] = coefficient;
            if labelled {
                document.label_sizes[usize::from(self.label_of[own])] -= 1.0;
                for (label, (size, (gamma, alpha))) in
                    document.label_sizes.iter().zip(&self.label_priors).enumerate()
                {
                    let weight = (size + gamma) / (size + alpha) * layout.tilt(document.piece, label);
                    // What spills past a label is written over by the next one, or is padding.
                    fill(simd, &mut document.label_weights[label * topics..][..padded(topics)], weight);
                }
            }
        }
        for (document, plain) in self.documents[..active].iter_mut().zip(plain) {
            match labelled {
                true => document.sum_weights::<S, true>(simd, plain),
                false => document.sum_weights::<S, false>(simd, plain),
            }
        }
    }

    /// Draws each piece's token at `position`, and puts it back into the counts.
    #[inline(always)]
    fn draw<S: Simd>(&mut self, simd: S, task: &mut Task<'_>, active: usize, position: usize) {
        let alpha = &task.state.alpha;
        let mut draws = [(0, 0); BATCH];
        for (document, draw) in self.documents[..active].iter().zip(&mut draws) {
            let bits = task.rng.next_u64();
            *draw = (draw_lane(simd, vectors(&document.running), bits), bits);
        }
        for (document, (lane, bits)) in self.documents[..active].iter_mut().zip(draws) {
            let new = draw_in_lane(vectors(&document.running), lane, self.label_of.len(), bits);
            let old =
                std::mem::replace(&mut task.components[document.sites.start + position], new as u16).into();
            document.counts[new] += 1.0;
            for component in [old, new] {
                document.coefficients[component] =
                    (document.counts[component] + alpha[component]) * self.inverse[component];
            }
            if !self.label_priors.is_empty() {
                document.label_sizes[usize::from(self.label_of[new])] += 1.0;
            }
        }
    }

    #[inline(always)]
    fn record_moves(&mut self, task: &Task<'_>, changes: &mut Changes) {
        let layout = task.layout;
        let span = layout.span(task.pieces.clone());
        self.moves.resize(span.len() + 1, Move::default());
        let mut moved = 0;
        for piece in task.pieces.clone() {
            let (first, sites) = (moved, layout.span(piece..piece + 1));
            let local = sites.start - span.start..sites.end - span.start;
            let steps = self.before[local.clone()].iter().zip(&task.components[local]);
            // About half of the tokens move, so a branch on it would be mispredicted.
            for (&row, (&from, &to)) in layout.tokens[sites].iter().zip(steps) {
                self.moves[moved] = Move { row, from, to };
                moved += usize::from(from != to);
            }
            if let Some(row) = layout.group_row(piece) {
                self.moves[first..moved]
                    .iter()
                    .for_each(|&step| changes.groups.push(Move { row: row as u32, ..step }));
            }
        }
        let totals = &mut changes.totals.tokens[0];
        for &step in &self.moves[..moved] {
            totals[usize::from(step.from)] -= 1;
            totals[usize::from(step.to)] += 1;
            changes.tokens.push(step);
        }
        changes.moved += moved;
    }
}

impl Document {
    #[inline(always)]
    fn sum_weights<S: Simd, const LABELLED: bool>(&mut self, simd: S, plain: Option<(&[u16], f32)>) {
        let running = vectors_mut(&mut self.running);
        let len = running.len();
        let (coefficients, labels) =
            (&vectors(&self.coefficients)[..len], &vectors(&self.label_weights)[..len]);
        let mut sums = f32x16::splat(simd, 0.0);
        macro_rules! add {
            ($vector:expr, $factors:expr) => {{
                let weights = $factors * load(simd, &coefficients[$vector]);
                sums += if LABELLED { weights * load(simd, &labels[$vector]) } else { weights };
                sums.store_array(&mut running[$vector]);
            }};
        }
        if let Some((counts, prior)) = plain {
            for (vector, counts) in vectors(counts)[..len].iter().enumerate() {
                add!(vector, load_counts(simd, counts) + prior);
            }
        } else {
            for (vector, factors) in vectors(&self.expanded)[..len].iter().enumerate() {
                add!(vector, load(simd, factors));
            }
        }
    }
}
