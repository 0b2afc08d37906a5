//! Partitioning the units among the blocks of a sweep, in one pass over them.
//!
//! Pieces are buffered in a *band* of bounded size, so that sorting costs the same for each in any corpus. A full
//! band is split round-robin into one strip for each block, so that neighbouring posts, which are often alike,
//! are never drawn against the same stale counts.

use std::cmp::Reverse;
use std::ops::Range;

use rayon::prelude::*;

use super::start::Initialiser;
use crate::state::layout::{BLOCKS, LONGEST_PIECE, Layout};
use crate::{Assignment, Error, Grain, MAX_TOKENS, MAX_UNIT_TOKENS, Spec, Unit, Units};

/// Strips are long so that many of their pieces have the same lengths, and share a normaliser.
const BAND_PIECES: usize = 8_192 * BLOCKS;
/// Strips are made so many at a time, so that the band is not in memory twice.
const STRIPS_AT_ONCE: usize = 8;
/// Fewer pieces are not worth a thread.
const PIECES_A_THREAD: usize = 10_000;
/// Every number up to the largest group takes memory, so gaps may add up to only so many.
const SPARE_GROUPS: usize = 1 << 26;

/// Pieces in the order of a sweep, and their first assignment.
pub(crate) struct Partition {
    pub layout: Layout,
    pub assignment: Assignment,
}

/// How often each token is used, and how many pieces and sites each group has.
pub(crate) struct Frequencies {
    pub tokens: Vec<u32>,
    pub pieces: Vec<u32>,
    pub sites: Vec<u32>,
}

/// Lays out `units` for the exact schedule or the blocked one.
pub(crate) fn partition(
    spec: &Spec,
    units: &(impl Units + ?Sized),
    exact: bool,
    mut initialiser: Initialiser<'_>,
) -> Result<(Partition, Frequencies), Error> {
    let (first_rows, (unit_count, token_count)) = (spec.first_rows(), units.size_hint());
    let mut frequencies =
        Frequencies { tokens: vec![0; first_rows[spec.kinds.len()]], pieces: vec![], sites: vec![] };
    let (mut whole, mut band) = (Partition::new(spec, exact), Partition::new(spec, exact));
    whole.reserve(spec, unit_count.min(MAX_TOKENS), token_count.min(MAX_TOKENS));
    // Reserved at once, since the allocator would keep the smaller buffers that growing leaves behind.
    band.reserve(spec, unit_count.min(BAND_PIECES), token_count.min(32 * BAND_PIECES));
    let (mut index, mut tokens) = (0, 0);
    units.visit(&mut |unit| {
        unit.validate(index, spec)?;
        let (length, group) = (unit.token_count(), unit.group as usize);
        (index, tokens) = (index + 1, tokens + length);
        if length > MAX_UNIT_TOKENS {
            return Err(Error::UnitTooLong(length));
        } else if tokens.max(index) > MAX_TOKENS {
            return Err(Error::TooManyTokens);
        } else if group >= (SPARE_GROUPS + index.max(unit_count.min(MAX_TOKENS))).min(MAX_TOKENS) {
            return Err(Error::Unit {
                index: index - 1,
                problem: "its group is far past the number of units",
            });
        }
        let stretches = stretches(spec.grain, length, if exact { 1 } else { LONGEST_PIECE });
        if stretches.len() != 1 {
            whole.layout.uneven_units.push((index as u32 - 1, stretches.len() as u32));
        }
        initialiser.begin_unit(index - 1, unit)?;
        for stretch in stretches {
            let piece = band.layout.len();
            band.layout.push(unit, stretch, &first_rows);
            frequencies.add(&band.layout, piece, unit);
            initialiser.place(unit, &band.layout, piece, &mut band.assignment);
            if band.layout.len() == BAND_PIECES {
                whole.append_band(&mut band, spec);
            }
        }
        Ok(())
    })?;
    whole.append_band(&mut band, spec);
    initialiser.finish()?;
    Ok((whole, frequencies))
}

impl Partition {
    fn new(spec: &Spec, exact: bool) -> Self {
        Self { layout: Layout::new(spec, exact), assignment: Assignment::default() }
    }

    /// A hint may be wrong, so it is no failure if there is no such room.
    fn reserve(&mut self, spec: &Spec, pieces: usize, tokens: usize) {
        self.layout.reserve(pieces, tokens);
        let sites = if spec.grain == Grain::Bag { pieces } else { tokens };
        _ = self.assignment.components.try_reserve_exact(sites);
        _ = self.assignment.background.try_reserve_exact(spec.background.map_or(0, |_| tokens));
    }

    /// Splits `band` into strips, appends them, and empties it.
    fn append_band(&mut self, band: &mut Self, spec: &Spec) {
        let (first, len, exact) = (self.layout.len(), band.layout.len(), band.layout.is_exact());
        let strips = if exact { 1 } else { BLOCKS };
        let strip = |first: usize| {
            let mut order: Vec<_> = (first..len).step_by(strips).collect();
            if !exact {
                // Pieces of one shape share their normalisers, and run through the same branches.
                order.sort_by_cached_key(|&piece| Reverse(band.layout.shape(piece)));
            }
            let mut strip = Self::new(spec, exact);
            let tokens = order.iter().map(|&piece| band.layout.span(piece..piece + 1).len()).sum();
            strip.reserve(spec, order.len(), tokens);
            order.iter().for_each(|&piece| strip.copy(band, piece..piece + 1));
            strip.layout.sort_bags();
            (strip, order)
        };
        self.layout.places.resize(first + len, 0);
        for some in Vec::from_iter(0..strips.min(len)).chunks(STRIPS_AT_ONCE) {
            let some = some.par_iter().copied().with_min_len(PIECES_A_THREAD * strips / len);
            for (strip, order) in some.map(strip).collect::<Vec<_>>() {
                let places = (self.layout.len() as u32..).zip(order);
                places.for_each(|(place, piece)| self.layout.places[first + piece] = place);
                self.copy(&strip, 0..strip.layout.len());
                self.layout.end_strip();
            }
        }
        band.layout.clear();
        band.assignment.components.clear();
        band.assignment.background.clear();
    }

    #[inline]
    fn copy(&mut self, from: &Self, pieces: Range<usize>) {
        let Self { layout, assignment: Assignment { components, background, .. } } = from;
        self.assignment.components.extend_from_slice(&components[layout.sites(pieces.clone())]);
        self.assignment
            .background
            .extend_from_slice(background.get(layout.span(pieces.clone())).unwrap_or_default());
        self.layout.copy(layout, pieces);
    }
}

impl Frequencies {
    #[inline]
    fn add(&mut self, layout: &Layout, piece: usize, unit: &Unit) {
        layout.tokens[layout.span(piece..piece + 1)].iter().for_each(|&row| self.tokens[row as usize] += 1);
        let group = unit.group as usize;
        if group >= self.pieces.len() {
            self.pieces.resize(group + 1, 0);
            self.sites.resize(group + 1, 0);
        }
        self.pieces[group] += 1;
        self.sites[group] += layout.sites(piece..piece + 1).len() as u32;
    }
}

/// The tokens of each piece of a unit of this `length`.
fn stretches(grain: Grain, length: usize, longest: usize) -> impl ExactSizeIterator<Item = Range<usize>> {
    let pieces = if grain == Grain::Bag { 1 } else { length.div_ceil(longest) };
    let boundary = move |piece: usize| (length as u64 * piece as u64 / pieces as u64) as usize;
    (0..pieces).map(move |piece| boundary(piece)..boundary(piece + 1))
}
