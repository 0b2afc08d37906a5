//! In a model of tokens whose labels come first: the weight that each piece of a batch gives each label.

use fearless_simd::{f32x16, prelude::*, u32x16};

use crate::Mixing;
use crate::kernel::Task;
use crate::simd::{Aligned, LANES, fill, filled, load, padded};
use crate::table::row::CountRow;

#[derive(Clone)]
pub(super) struct Labels {
    topics: usize,
    labels: Vec<Label>,
    /// By piece and component.
    weights: Aligned<f32>,
}

/// The arrays have a lane for each piece.
#[derive(Clone, Default)]
struct Label {
    gamma: f32,
    alpha_sums: [f32; LANES],
    sizes: [f32; LANES],
    tilts: [f32; LANES],
    weights: [f32; LANES],
}

impl Labels {
    pub fn new(mixing: &Mixing, stride: usize) -> Self {
        let weights = filled(0.0, LANES * stride + LANES);
        Self { topics: mixing.topics(), labels: vec![Label::default(); mixing.labels()], weights }
    }

    pub fn set_priors(&mut self, mixing: &Mixing) {
        for (label, &gamma) in self.labels.iter_mut().zip(mixing.label_prior().unwrap_or_default()) {
            label.gamma = gamma as f32;
        }
    }

    /// Takes up `piece`, whose group has the counts of `row`, in `lane`.
    #[inline(always)]
    pub fn begin_piece(&mut self, lane: usize, task: &Task<'_>, piece: usize, row: CountRow<'_>) {
        let (alphas, layout) = (&task.state.alphas, task.layout);
        let alpha_sums = alphas.label_sums(alphas.row_of(layout, piece));
        for (at, (label, &alpha_sum)) in self.labels.iter_mut().zip(alpha_sums).enumerate() {
            label.alpha_sums[lane] = alpha_sum;
            label.sizes[lane] = row.sum(at * self.topics..(at + 1) * self.topics) as f32;
            label.tilts[lane] = layout.tilt(piece, at);
        }
    }

    /// Adds `change` to the label of one component of each piece.
    #[inline(always)]
    pub fn count<S: Simd>(&mut self, simd: S, components: &[u32; LANES], change: f32) {
        let (components, topics) = (u32x16::load_array_ref(simd, components), self.topics as u32);
        for (at, label) in (0..).zip(&mut self.labels) {
            let (sizes, here) = (load(simd, &label.sizes), (components - at * topics).simd_lt(topics));
            here.select(sizes + change, sizes).store_array(&mut label.sizes);
        }
    }

    /// The weights of the first `pieces`, in rows of `stride`.
    #[inline(always)]
    pub fn weigh<S: Simd>(&mut self, simd: S, pieces: usize, stride: usize) -> &mut [f32] {
        for label in &mut self.labels {
            let sizes: f32x16<S> = load(simd, &label.sizes);
            ((sizes + label.gamma) / (sizes + load(simd, &label.alpha_sums)) * load(simd, &label.tilts))
                .store_array(&mut label.weights);
        }
        let (weights, topics) = (&mut self.weights[..], self.topics);
        for lane in 0..pieces.min(LANES) {
            for (at, label) in self.labels.iter().enumerate() {
                // What spills past a label is written over by the next one, or is padding.
                fill(
                    simd,
                    &mut weights[lane * stride + at * topics..][..padded(topics)],
                    label.weights[lane],
                );
            }
        }
        weights
    }
}
