//! The bag kernel's inner loop: the product over a bag's tokens, held in registers.

use fearless_simd::{f32x16, prelude::*};

use super::normaliser::LengthFactors;
use crate::simd::{LANES, Product, Rescaling, ScaledFloat, load, load_counts, load_split, vectors};
use crate::table::emission::Emission;
use crate::table::prefetch_row;
use crate::table::row::CountRow;

/// A token whose row is neither plain nor split, and is multiplied in after the inner loop.
#[derive(Clone, Copy, Default)]
pub(super) struct DeferredToken {
    pub piece: usize,
    pub token: u32,
    /// How many times the bag has used it before.
    pub repeat: i32,
}

/// What one bag's weights are made of.
pub(super) struct Bag<'a> {
    pub piece: usize,
    pub emission: &'a Emission,
    pub rescaling: Rescaling,
    pub tokens: &'a [u32],
    /// As many tokens again, whose rows are prefetched.
    pub ahead: &'a [u32],
    pub own: usize,
    pub shares: &'a [f32],
    pub normaliser: &'a LengthFactors,
}

impl Bag<'_> {
    /// Writes the weights but for the `deferred` tokens, which it lists. Returns the leave-one-out weight of
    /// the bag's own component, in every lane, and the length of that list.
    ///
    /// It works through the components in tiles of as many vectors as fit in registers.
    #[inline(always)]
    pub fn weigh<S: Simd>(
        &self,
        simd: S,
        weights: &mut [ScaledFloat],
        deferred: &mut [DeferredToken],
    ) -> (ScaledFloat, usize) {
        let (mut first, mut found) = (0, (ScaledFloat::ONE, 0));
        while first < weights.len() {
            let mut tile = Tile { first, weights, deferred, found: &mut found };
            first += match tile.weights.len() - first {
                1 => self.weigh_tile::<S, 1>(simd, &mut tile),
                2 => self.weigh_tile::<S, 2>(simd, &mut tile),
                3 => self.weigh_tile::<S, 3>(simd, &mut tile),
                4 | 8 => self.weigh_tile::<S, 4>(simd, &mut tile),
                5 | 9 => self.weigh_tile::<S, 5>(simd, &mut tile),
                6 | 11 | 12 => self.weigh_tile::<S, 6>(simd, &mut tile),
                7 | 14 => self.weigh_tile::<S, 7>(simd, &mut tile),
                10 => self.weigh_tile::<S, 10>(simd, &mut tile),
                _ => self.weigh_tile::<S, 13>(simd, &mut tile),
            };
        }
        found
    }

    /// Writes the `N` vectors of a tile, and returns `N`.
    #[inline(always)]
    fn weigh_tile<S: Simd, const N: usize>(&self, simd: S, tile: &mut Tile<'_>) -> usize {
        let Self { emission, rescaling, tokens, ahead, shares, normaliser, .. } = *self;
        let ((cells, priors), stride, part) =
            (emission.plain(), tile.weights.len() * LANES, tile.first..tile.first + N);
        let (cells, deferred) = (&cells[tile.first * LANES..], &mut *tile.deferred);
        // If the bag's component is in another tile, this one computes a leave-one-out weight
        // that is thrown away, which is cheaper than a branch.
        let own = self.own.wrapping_sub(tile.first * LANES).min(N * LANES - 1);

        let mut left_out =
            Product::of(simd, &normaliser.own[self.own / LANES].splat(self.own % LANES), rescaling);
        let mut products = [left_out; N];
        for (product, normaliser) in products.iter_mut().zip(&normaliser.elsewhere[part.clone()]) {
            *product = Product::of(simd, normaliser, rescaling);
        }
        let leans = emission.leans();
        let (mut previous, mut repeat, mut left, mut deferred_len) = (u32::MAX, 0, rescaling.interval, 0);
        for (&token, &ahead) in tokens.iter().zip(ahead) {
            prefetch_row(cells, (ahead as usize).min(priors.len()) * stride, N * LANES);
            emission.prefetch_entry(ahead);
            if left == 0 {
                left_out.rescale(rescaling);
                for product in &mut products {
                    product.rescale(rescaling);
                }
                left = rescaling.interval;
            }
            left -= 1;
            // The j-th repeat adds j to a count. In the bag's own component it takes j + 1 off instead.
            repeat = if std::mem::replace(&mut previous, token) == token { repeat + 1 } else { 0 };
            let Some(&prior) = priors.get(token as usize) else {
                // In a large corpus the commonest words have split rows.
                if let (Some((low, high)), None) = (emission.table.split(token), emission.leaning(token)) {
                    let prior = emission.prior(token, self.own);
                    let halves = vectors(low)[part.clone()].iter().zip(&vectors(high)[part.clone()]);
                    for (product, (low, high)) in products.iter_mut().zip(halves) {
                        product.value *= load_split(simd, low, high) + (prior + repeat as f32);
                    }
                    left_out.value *=
                        (CountRow::Split(low, high).get(self.own) as i32 - 1 - repeat) as f32 + prior;
                    continue;
                }
                deferred[deferred_len] = DeferredToken { piece: self.piece, token, repeat };
                deferred_len += 1;
                emission.table.prefetch(token);
                continue;
            };
            let (counts, mut own_prior) = (&cells[token as usize * stride..][..N * LANES], prior);
            if leans && let Some(leaning) = emission.leaning(token) {
                own_prior *= leaning[self.own];
                let terms = vectors(counts).iter().zip(&vectors(leaning)[part.clone()]);
                for (product, (counts, factors)) in products.iter_mut().zip(terms) {
                    product.value *=
                        load_counts(simd, counts) + (load(simd, factors) * prior + repeat as f32);
                }
            } else {
                for (product, counts) in products.iter_mut().zip(vectors(counts)) {
                    product.value *= load_counts(simd, counts) + (prior + repeat as f32);
                }
            }
            left_out.value *= (i32::from(counts[own]) - 1 - repeat) as f32 + own_prior;
        }
        let weights = tile.weights[part.clone()].iter_mut().zip(&vectors(shares)[part.clone()]);
        for ((weight, shares), product) in weights.zip(products) {
            *weight = product.finish(simd, load(simd, shares));
        }
        if part.contains(&(self.own / LANES)) {
            *tile.found = (left_out.finish(simd, f32x16::splat(simd, shares[self.own])), deferred_len);
        }
        N
    }
}

/// Where a tile starts, and where it writes.
struct Tile<'a> {
    first: usize,
    weights: &'a mut [ScaledFloat],
    deferred: &'a mut [DeferredToken],
    found: &'a mut (ScaledFloat, usize),
}
