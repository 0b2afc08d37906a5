//! The bag kernel's inner loop: the product over a bag's tokens, held in registers.

use fearless_simd::{f32x16, prelude::*};

use super::normaliser::Factors;
use crate::emission::Emission;
use crate::lanes::{LANES, load, load_counts, load_split, vectors};
use crate::row::Row;
use crate::table::prefetch_row;
use crate::wide::{Product, Run, Wide};

/// A token whose row is neither plain nor split, and so is left for later.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Unusual {
    pub piece: usize,
    pub token: u32,
    /// How many times the bag has used it before.
    pub repeat: i32,
}

/// What one bag's weights are made of.
pub(super) struct Bag<'a> {
    pub piece: usize,
    pub emission: &'a Emission,
    pub run: Run,
    pub tokens: &'a [u32],
    /// As many tokens again, whose rows will soon be read.
    pub ahead: &'a [u32],
    pub own: usize,
    pub shares: &'a [f32],
    pub normaliser: &'a Factors,
}

impl Bag<'_> {
    /// Writes the weights but for the `unusual` tokens, which it lists. Returns the weight of the bag's own
    /// component, in every lane, and the length of that list.
    ///
    /// It works through the components in tiles of as many vectors as fit in registers.
    #[inline(always)]
    pub fn weigh<S: Simd>(&self, simd: S, weights: &mut [Wide], unusual: &mut [Unusual]) -> (Wide, usize) {
        let (mut first, mut found) = (0, (Wide::ONE, 0));
        while first < weights.len() {
            let mut tile = Tile { first, weights, unusual, found: &mut found };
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
        let Self { emission, run, tokens, ahead, shares, normaliser, .. } = *self;
        let ((cells, priors), stride, part) =
            (emission.plain(), tile.weights.len() * LANES, tile.first..tile.first + N);
        let (cells, unusual) = (&cells[tile.first * LANES..], &mut *tile.unusual);
        // If the bag's component is in another tile, this one scores a lane apart for nothing, but has no branch.
        let own = self.own.wrapping_sub(tile.first * LANES).min(N * LANES - 1);

        let mut apart = Product::of(simd, &normaliser.own[self.own / LANES].splat(self.own % LANES), run);
        let mut products = [apart; N];
        for (product, normaliser) in products.iter_mut().zip(&normaliser.elsewhere[part.clone()]) {
            *product = Product::of(simd, normaliser, run);
        }
        let leans = emission.leans();
        let (mut previous, mut repeat, mut left, mut unusual_len) = (u32::MAX, 0, run.len, 0);
        for (&token, &ahead) in tokens.iter().zip(ahead) {
            prefetch_row(cells, (ahead as usize).min(priors.len()) * stride, N * LANES);
            emission.prefetch_entry(ahead);
            if left == 0 {
                apart.end_run(run);
                for product in &mut products {
                    product.end_run(run);
                }
                left = run.len;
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
                    apart.value *= (Row::Split(low, high).get(self.own) as i32 - 1 - repeat) as f32 + prior;
                    continue;
                }
                unusual[unusual_len] = Unusual { piece: self.piece, token, repeat };
                unusual_len += 1;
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
            apart.value *= (i32::from(counts[own]) - 1 - repeat) as f32 + own_prior;
        }
        let weights = tile.weights[part.clone()].iter_mut().zip(&vectors(shares)[part.clone()]);
        for ((weight, shares), product) in weights.zip(products) {
            *weight = product.finish(simd, load(simd, shares));
        }
        if part.contains(&(self.own / LANES)) {
            *tile.found = (apart.finish(simd, f32x16::splat(simd, shares[self.own])), unusual_len);
        }
        N
    }
}

/// Where a tile starts, and where it writes.
struct Tile<'a> {
    first: usize,
    weights: &'a mut [Wide],
    unusual: &'a mut [Unusual],
    found: &'a mut (Wide, usize),
}
