//! The mixing term of the [conditional](crate::reference) for one bag, times its tilt.

use fearless_simd::{f32x16, prelude::*};

use crate::Mixing;
use crate::simd::{Aligned, LANES, filled, load, load_counts, padded, vectors, vectors_mut};
use crate::state::State;
use crate::state::layout::Layout;
use crate::table::row::CountRow;

#[derive(Clone)]
pub(super) struct BagShares {
    /// The group's counts plus alpha.
    group: Aligned<f32>,
    /// By component: each topic's proportions of labels where topics come first, and otherwise 1.
    psi: Vec<f32>,
    weights: Aligned<f32>,
}

impl BagShares {
    pub fn new(state: &State) -> Self {
        // A label's weights are written in whole vectors, from wherever the label starts.
        let len = state.emission.table.stride() + LANES;
        Self { group: filled(0.0, len), psi: vec![1.0; len], weights: filled(0.0, len) }
    }

    pub fn begin_block(&mut self, state: &State) {
        let (topics, bags) = (state.spec.mixing.topics(), &state.totals.bags);
        if let Mixing::TopicThenLabel { lambda, .. } = &state.spec.mixing {
            for topic in 0..topics {
                let weight = |label: usize| f64::from(bags[label * topics + topic]) + lambda[label];
                let sum: f64 = (0..lambda.len()).map(weight).sum();
                (0..lambda.len())
                    .for_each(|label| self.psi[label * topics + topic] = (weight(label) / sum) as f32);
            }
        }
    }

    /// The weights for `piece`, which is now in `own` and is left out of the counts.
    #[inline(always)]
    pub fn of<S: Simd>(
        &mut self,
        simd: S,
        state: &State,
        layout: &Layout,
        piece: usize,
        own: usize,
    ) -> &[f32] {
        let mixing = &state.spec.mixing;
        let column = mixing.column(own);
        let alone = [column as u16];
        let row =
            layout.group_handle(piece).map_or(CountRow::Listed(&alone), |handle| state.groups.at(handle));
        let prior = state.alphas.row_of(layout, piece);
        let alpha = state.alphas.row(prior);
        let own_share = (row.get(column) - 1) as f32 + alpha[column];

        let group = &mut self.group[..state.groups.stride()];
        let with_alpha = vectors_mut(group).iter_mut().zip(vectors(alpha));
        if let CountRow::Narrow(counts) = row {
            for ((out, alpha), counts) in with_alpha.zip(vectors(counts)) {
                (load(simd, alpha) + load_counts(simd, counts)).store_array(out);
            }
        } else {
            for (out, alpha) in with_alpha {
                load(simd, alpha).store_array(out);
            }
            row.add_to(simd, group);
        }

        match mixing {
            Mixing::Topic { .. } => {
                self.group[own] = own_share;
                return &self.group;
            }
            Mixing::TopicThenLabel { alpha, lambda } => {
                let topics = alpha.len();
                for label in 0..lambda.len() {
                    self.write_label(simd, label * topics, topics, 0, layout.tilt(piece, label));
                }
                let weight = |label: usize| {
                    let component = label * topics + column;
                    (state.totals.bags[component] - i32::from(component == own)) as f32 + lambda[label] as f32
                };
                let scale = own_share / (0..lambda.len()).map(weight).sum::<f32>();
                for label in 0..lambda.len() {
                    self.weights[label * topics + column] = weight(label) * scale * layout.tilt(piece, label);
                }
            }
            Mixing::LabelThenTopic { gamma, .. } => {
                let topics = mixing.topics();
                let mut own_scale = 0.0;
                for (label, (&gamma, alpha_sum)) in
                    gamma.iter().zip(state.alphas.label_sums(prior)).enumerate()
                {
                    let components = label * topics..(label + 1) * topics;
                    let is_own = components.contains(&own);
                    let size = (row.sum(components.clone()) - u32::from(is_own)) as f32;
                    let scale = (size + gamma as f32) / (size + alpha_sum) * layout.tilt(piece, label);
                    self.write_label(simd, components.start, topics, components.start, scale);
                    own_scale = if is_own { scale } else { own_scale };
                }
                self.weights[own] = own_share * own_scale;
            }
        }
        &self.weights
    }

    /// Writes one label's weights. What spills past them is written over by the next label, or is padding.
    #[inline(always)]
    fn write_label<S: Simd>(
        &mut self,
        simd: S,
        first: usize,
        topics: usize,
        first_column: usize,
        scale: f32,
    ) {
        let len = padded(topics);
        let weights = vectors_mut(&mut self.weights[first..first + len]);
        let (group, psi) = (&self.group[first_column..first_column + len], &self.psi[first..first + len]);
        for ((out, group), psi) in weights.iter_mut().zip(vectors(group)).zip(vectors(psi)) {
            (load(simd, group) * load(simd, psi) * f32x16::splat(simd, scale)).store_array(out);
        }
    }
}
