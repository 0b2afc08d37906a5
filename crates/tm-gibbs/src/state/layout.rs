//! The units as the kernels see them: flat arrays, in the order of a sweep.
//!
//! A sweep goes through *blocks*. Every *task* of a block reads the same frozen counts, and the moves are
//! applied when the block ends. A block is one or more *strips* of the arrays, and a task is a run of a strip's
//! *pieces*: whole units in a model of bags, and stretches of a unit's tokens in a model of tokens. All of this
//! depends on the data alone, never on the threads.

use std::ops::Range;
use std::sync::OnceLock;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::simd::LANES;
use crate::table::Table;
use crate::{Grain, Spec, Unit};

/// When a sweep applies its moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Schedule {
    /// [`Exact`](Self::Exact) on small data, [`Blocked`](Self::Blocked) on the rest.
    #[default]
    Auto,
    /// After every draw. This is sequential Gibbs sampling, on one thread.
    Exact,
    /// After each block of at most a sixtieth of the data, which all threads share.
    Blocked,
}

/// Prime, so that posts which repeat at a fixed interval fall in different blocks.
pub(crate) const BLOCKS: usize = 61;
/// A larger block would share no better among threads, and would need more memory for its moves.
const MOST_STRIPS_A_BLOCK: usize = 4;
const TASK_TOKENS: usize = 1_500;
/// The pieces of a long unit go to different blocks, so that its tokens do not all move at once.
pub(crate) const LONGEST_PIECE: usize = 64;

/// Marks the only piece of a group. Its own assignment gives the group's counts, so they need no row in a table.
const ALONE: u32 = 1 << 31;

#[derive(Clone)]
pub(crate) struct Layout {
    grain: Grain,
    kinds: usize,
    labels: usize,
    /// Whether each piece is a block.
    exact: bool,
    /// Handles in the token table. A bag's are in the order of their rows, which puts a repeated token's uses together.
    pub tokens: Vec<u32>,
    /// Where each kind of each piece starts in `tokens`.
    starts: Vec<u32>,
    groups: Vec<u32>,
    /// `labels` factors for each piece, up to the last that has a tilt.
    tilts: Vec<f32>,
    /// Each piece's position here, in the order of the input.
    pub places: Vec<u32>,
    /// Where each strip starts, and where the last ends.
    strips: Vec<u32>,
    /// The units that are not exactly one piece, in order: the index of each, and its number of pieces.
    pub uneven_units: Vec<(u32, u32)>,
    /// The index of each piece's unit. Only a model with weights needs it.
    units: OnceLock<Vec<u32>>,
}

/// Building.
impl Layout {
    pub fn new(spec: &Spec, exact: bool) -> Self {
        let (grain, kinds, labels) = (spec.grain, spec.kinds.len(), spec.mixing.labels());
        let (tokens, groups, tilts, places, uneven_units, units) = Default::default();
        let (starts, strips) = (vec![0], vec![0]);
        Self {
            grain,
            kinds,
            labels,
            exact,
            tokens,
            starts,
            groups,
            tilts,
            places,
            strips,
            uneven_units,
            units,
        }
    }

    pub fn reserve(&mut self, pieces: usize, tokens: usize) {
        _ = self.tokens.try_reserve_exact(tokens);
        _ = self.starts.try_reserve_exact(pieces * self.kinds);
        _ = self.groups.try_reserve_exact(pieces);
        _ = self.places.try_reserve_exact(pieces);
    }

    /// Drops the pieces of a layout that has no strips.
    pub fn clear(&mut self) {
        self.tokens.clear();
        self.starts.truncate(1);
        self.groups.clear();
        self.tilts.clear();
    }

    /// Adds a bag, or a `stretch` of a unit's tokens. Until [`point_into`](Self::point_into), tokens and groups
    /// are the numbers of their rows.
    #[inline]
    pub fn push(&mut self, unit: &Unit, stretch: Range<usize>, first_rows: &[usize]) {
        for (ids, &first) in unit.tokens.iter().zip(first_rows) {
            let ids = if self.grain == Grain::Token { &ids[stretch.clone()] } else { ids };
            self.tokens.extend(ids.iter().map(|id| first as u32 + id));
            self.starts.push(self.tokens.len() as u32);
        }
        if !unit.tilt.is_empty() {
            self.pad_tilts();
            self.tilts.extend((0..self.labels).map(|label| unit.relative_tilt(label)));
        }
        self.groups.push(unit.group);
    }

    /// Adds some of the pieces of another layout.
    #[inline]
    pub fn copy(&mut self, from: &Self, pieces: Range<usize>) {
        let span = from.span(pieces.clone());
        let shift = (self.tokens.len() as u32).wrapping_sub(span.start as u32);
        let ends = &from.starts[pieces.start * self.kinds + 1..=pieces.end * self.kinds];
        self.starts.extend(ends.iter().map(|end| end.wrapping_add(shift)));
        self.tokens.extend_from_slice(&from.tokens[span]);
        let tilts = pieces.start * self.labels..from.tilts.len().min(pieces.end * self.labels);
        if !tilts.is_empty() {
            self.pad_tilts();
            self.tilts.extend_from_slice(&from.tilts[tilts]);
        }
        self.groups.extend_from_slice(&from.groups[pieces]);
    }

    /// Gives tilts of 1 to the pieces since the last tilted one. A corpus without tilts never stores any.
    #[inline]
    fn pad_tilts(&mut self) {
        _ = self.tilts.try_reserve((self.groups.capacity() * self.labels).saturating_sub(self.tilts.len()));
        self.tilts.resize(self.len() * self.labels, 1.0);
    }

    /// Makes a strip of the pieces since the last.
    pub fn end_strip(&mut self) {
        self.strips.push(self.len() as u32);
    }

    pub fn sort_bags(&mut self) {
        for ends in self.starts.windows(2).filter(|_| self.grain == Grain::Bag) {
            self.tokens[ends[0] as usize..ends[1] as usize].sort_unstable();
        }
    }

    /// Turns the numbers of tokens and groups into their handles in these tables. A group whose `room` is 0 has no
    /// row, and its piece is marked [`ALONE`].
    pub fn point_into(&mut self, tokens: &Table, groups: &Table, room: &[u32]) {
        const A_TASK: usize = 1 << 16;
        self.tokens
            .par_iter_mut()
            .with_min_len(A_TASK)
            .for_each(|token| *token = tokens.handle(*token as usize));
        self.groups.par_iter_mut().with_min_len(A_TASK).for_each(|group| {
            *group = if room[*group as usize] > 0 { groups.handle(*group as usize) } else { *group | ALONE };
        });
    }
}

/// Reading.
impl Layout {
    /// The number of pieces.
    pub fn len(&self) -> usize {
        self.groups.len()
    }

    pub fn is_exact(&self) -> bool {
        self.exact
    }

    /// The strips of each block.
    pub fn blocks(&self) -> impl Iterator<Item = impl Iterator<Item = Range<usize>> + Send> {
        let (strips, at_a_time) =
            if self.exact { (self.len(), 1) } else { (self.strips.len() - 1, BLOCKS * MOST_STRIPS_A_BLOCK) };
        let strip = |at: usize| match self.exact {
            true => at..at + 1,
            false => self.strips[at] as usize..self.strips[at + 1] as usize,
        };
        (0..strips).step_by(at_a_time).flat_map(move |start| {
            let end = strips.min(start + at_a_time);
            (start..end).take(BLOCKS).map(move |first| (first..end).step_by(BLOCKS).map(strip))
        })
    }

    /// A piece's length, and a number that tells apart most ways of sharing that among the kinds.
    #[inline]
    pub fn shape(&self, piece: usize) -> (u32, u32) {
        let lengths = (0..self.kinds).map(|kind| self.kind_span(piece, kind).len() as u32);
        (lengths.clone().sum(), lengths.fold(0, |key, length| key.rotate_left(10) ^ length))
    }

    /// The pieces of each task of a strip: whole batches, as the kernels take them.
    pub fn tasks(&self, mut strip: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        std::iter::from_fn(move || {
            let Range { start, end } = strip;
            let full = |&end: &usize| self.span(start..end).len() + (end - start) >= TASK_TOKENS;
            strip.start = (start..end).step_by(LANES).skip(1).find(full).unwrap_or(end);
            (start < end).then_some(start..strip.start)
        })
    }

    /// Where the tokens of `pieces` are.
    #[inline(always)]
    pub fn span(&self, pieces: Range<usize>) -> Range<usize> {
        self.starts[pieces.start * self.kinds] as usize..self.starts[pieces.end * self.kinds] as usize
    }

    #[inline(always)]
    pub fn kind_span(&self, piece: usize, kind: usize) -> Range<usize> {
        self.starts[piece * self.kinds + kind] as usize..self.starts[piece * self.kinds + kind + 1] as usize
    }

    /// Where the assignments of `pieces` are: one for each bag, or one for each token.
    #[inline(always)]
    pub fn sites(&self, pieces: Range<usize>) -> Range<usize> {
        match self.grain {
            Grain::Bag => pieces,
            Grain::Token => self.span(pieces),
        }
    }

    #[inline(always)]
    pub fn write_lengths(&self, piece: usize, lengths: &mut [u32]) {
        let starts = &self.starts[piece * self.kinds..][..=self.kinds];
        lengths.iter_mut().zip(starts.windows(2)).for_each(|(length, ends)| *length = ends[1] - ends[0]);
    }

    /// The piece's handle in the table of groups, unless it is alone in its group.
    #[inline(always)]
    pub fn group_handle(&self, piece: usize) -> Option<u32> {
        Some(self.groups[piece]).filter(|group| group & ALONE == 0)
    }

    /// The pieces that are alone in their groups, each with its group.
    pub fn alone(&self) -> impl Iterator<Item = (usize, usize)> {
        let pieces = (0..self.len()).filter(|&piece| self.group_handle(piece).is_none());
        pieces.map(|piece| (piece, self.lone_group(piece)))
    }

    /// The group of a piece that is alone in it.
    #[inline(always)]
    pub fn lone_group(&self, piece: usize) -> usize {
        (self.groups[piece] & !ALONE) as usize
    }

    /// The index in the input of the unit that `piece` is part of.
    pub fn unit(&self, piece: usize) -> usize {
        let units = self.units.get_or_init(|| {
            let mut uneven = self.uneven_units.iter().peekable();
            let in_input_order = (0..).flat_map(|unit| {
                let pieces = uneven.next_if(|uneven| uneven.0 == unit).map_or(1, |uneven| uneven.1);
                std::iter::repeat_n(unit, pieces as usize)
            });
            let mut units = vec![0; self.len()];
            self.places.iter().zip(in_input_order).for_each(|(&place, unit)| units[place as usize] = unit);
            units
        });
        units[piece] as usize
    }

    #[inline(always)]
    pub fn tilt(&self, piece: usize, label: usize) -> f32 {
        self.tilts.get(piece * self.labels + label).copied().unwrap_or(1.0)
    }
}
