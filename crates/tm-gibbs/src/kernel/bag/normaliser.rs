//! The part of a bag's weight that depends only on its lengths.
//!
//! For each kind that is the rising factorial of the kind's proportion over that of its vocabulary's total,
//! and for all kinds together the rising factorial under the proportions. Each is worked out once a block
//! for the lengths that occur, so that a token costs no division.

use fearless_simd::{f32x16, i32x16, prelude::*};

use crate::simd::{LANES, ScaledFloat, load, vectors};
use crate::state::State;

/// The normaliser of each component, with and without the bag in its totals.
#[derive(Clone, Default)]
pub(super) struct LengthFactors {
    /// For a bag that is in another component.
    pub elsewhere: Vec<ScaledFloat>,
    /// For a bag that is in this component, whose tokens must come off the totals.
    pub own: Vec<ScaledFloat>,
}

#[derive(Clone)]
pub(super) struct Normaliser {
    ones: Vec<ScaledFloat>,
    /// One for each kind, then one for all kinds if the model has their proportions.
    risings: Vec<RisingFactorial>,
    /// The lengths that `product` is for; empty when it is stale.
    lengths: Vec<u32>,
    product: LengthFactors,
}

impl Normaliser {
    pub fn new(state: &State) -> Self {
        let stride = state.emission.table.stride();
        let risings = state.spec.kinds.len() + usize::from(state.spec.kind_prior.is_some());
        Self {
            ones: ScaledFloat::ones(state.spec.mixing.components(), stride),
            risings: vec![RisingFactorial::default(); risings],
            lengths: Vec::new(),
            product: LengthFactors::default(),
        }
    }

    pub fn begin_block(&mut self, state: &State) {
        let (totals, gamma) = (&state.totals.tokens, state.spec.kind_prior.as_deref());
        for (kind, rising) in self.risings.iter_mut().enumerate() {
            rising.restart(self.ones.len());
            rising.totals.clear();
            rising.below.clear();
            if kind < totals.len() {
                rising.totals.extend(&totals[kind]);
                rising.below.extend(state.emission.prior_sums[kind].iter());
                rising.above = gamma.map(|gamma| gamma[kind] as f32);
            } else {
                rising
                    .totals
                    .extend((0..totals[0].len()).map(|at| totals.iter().map(|kind| kind[at]).sum::<i32>()));
                rising.below.resize(totals[0].len(), gamma.into_iter().flatten().sum::<f64>() as f32);
            }
        }
        self.lengths.clear();
    }

    /// The factors for a bag with so many tokens of each kind.
    #[inline(always)]
    pub fn of<S: Simd>(&mut self, simd: S, lengths: &[u32]) -> &LengthFactors {
        if !self.lengths.iter().eq(lengths) {
            lengths.clone_into(&mut self.lengths);
            let LengthFactors { elsewhere, own } = &mut self.product;
            elsewhere.clone_from(&self.ones);
            own.clone_from(&self.ones);
            for (kind, rising) in self.risings.iter_mut().enumerate() {
                let factors =
                    rising.at(simd, lengths.get(kind).copied().unwrap_or_else(|| lengths.iter().sum()));
                for (product, factor) in elsewhere.iter_mut().zip(&factors.elsewhere) {
                    *product = product.times_scaled(simd, factor);
                }
                for (product, factor) in own.iter_mut().zip(&factors.own) {
                    *product = product.times_scaled(simd, factor);
                }
            }
        }
        &self.product
    }
}

/// The product over `j` of `(total + j + above) / (total + j + below)`, by its number of terms.
#[derive(Clone, Default)]
struct RisingFactorial {
    totals: Vec<i32>,
    /// Without it, the numerator is 1.
    above: Option<f32>,
    below: Vec<f32>,
    /// The lengths asked for so far, rising, each with its place in `known`.
    lengths: Vec<(u32, usize)>,
    /// Kept from block to block for its memory.
    known: Vec<LengthFactors>,
}

impl RisingFactorial {
    fn restart(&mut self, vectors: usize) {
        if self.known.is_empty() {
            self.known.push(LengthFactors {
                elsewhere: vec![ScaledFloat::ONE; vectors],
                own: vec![ScaledFloat::ONE; vectors],
            });
        }
        self.lengths.clear();
        self.lengths.push((0, 0));
    }

    #[inline(always)]
    fn at<S: Simd>(&mut self, simd: S, length: u32) -> &LengthFactors {
        let next = self.lengths.partition_point(|known| known.0 <= length);
        let (shorter, mut place) = self.lengths[next - 1];
        if shorter < length {
            let from = std::mem::replace(&mut place, self.lengths.len());
            self.lengths.insert(next, (length, place));
            if place == self.known.len() {
                self.known.push(self.known[0].clone());
            }
            let (earlier, new) = self.known.split_at_mut(place);
            let (from, new) = (&earlier[from], &mut new[0]);
            new.elsewhere.copy_from_slice(&from.elsewhere);
            new.own.copy_from_slice(&from.own);
            for j in shorter as i32..length as i32 {
                for (vector, (totals, below)) in
                    vectors(&self.totals).iter().zip(vectors(&self.below)).enumerate()
                {
                    let (elsewhere, own) = (&mut new.elsewhere[vector], &mut new.own[vector]);
                    *elsewhere = elsewhere.times(simd, term(simd, totals, j, self.above, below), 0);
                    *own = own.times(simd, term(simd, totals, -1 - j, self.above, below), 0);
                }
            }
        }
        &self.known[place]
    }
}

#[inline(always)]
fn term<S: Simd>(
    simd: S,
    totals: &[i32; LANES],
    j: i32,
    above: Option<f32>,
    below: &[f32; LANES],
) -> f32x16<S> {
    // A component too small to hold the bag is not its own, so what it gets is never used.
    let count: f32x16<S> = (i32x16::load_array_ref(simd, totals) + j).max(0).to_float();
    let numerator = match above {
        Some(above) => count + above,
        None => f32x16::splat(simd, 1.0),
    };
    numerator / (count + load(simd, below))
}
