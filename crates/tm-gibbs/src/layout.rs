//! The units as the kernels see them: flat arrays, in the order of a sweep.
//!
//! A sweep goes through *blocks*. Every *task* of a block reads the same frozen counts, and the moves are
//! applied when the block ends. A task is a run of *pieces*: whole units in a model of bags, and stretches of
//! a unit's tokens in a model of tokens. All of this depends on the data alone, never on the threads.

use std::cmp::Reverse;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::lanes::LANES;
use crate::matrix::Matrix;
use crate::table::Table;
use crate::{Error, Grain, MAX_TOKENS, MAX_UNIT_TOKENS, Spec, Unit, Units};

/// When a sweep applies its moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Schedule {
    /// [`Exact`](Self::Exact) on small data, [`Blocked`](Self::Blocked) on the rest.
    #[default]
    Auto,
    /// After every draw. This is sequential Gibbs sampling, on one thread.
    Exact,
    /// After each block of about a sixtieth of the data, which all threads share.
    Blocked,
}

/// Prime, so that posts which repeat at a fixed interval fall in different blocks.
const BLOCKS: usize = 61;
const LARGEST_BLOCK: usize = 1 << 15;
const EXACT_UP_TO_TOKENS: usize = 2_000;
const TASK_TOKENS: usize = 1_500;
/// The pieces of a long unit go to different blocks, so that its tokens do not all move at once.
pub(crate) const LONGEST_PIECE: usize = 64;

/// Marks a piece that is all that its group has. Such a group needs no row in a table.
const ALONE: u32 = 1 << 31;

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    grain: Grain,
    kinds: usize,
    labels: usize,
    /// Handles in the token table. A bag's are in the order of their rows, which puts a repeated token's uses together.
    pub tokens: Vec<u32>,
    /// Where each kind of each piece starts in `tokens`.
    starts: Vec<u32>,
    groups: Vec<u32>,
    /// `labels` factors for each piece, or nothing if no unit has a tilt.
    tilts: Vec<f32>,
    /// Where the pieces went, in the order in which they came.
    pub places: Vec<u32>,
    block_ends: Vec<u32>,
}

/// How much each row of the two tables must hold.
pub(crate) struct Room {
    pub tokens: Vec<u32>,
    pub groups: Vec<u32>,
}

impl Layout {
    /// Lays out `units`, and tells `placed` of each piece: its unit, its place and its tokens.
    pub fn new(
        spec: &Spec,
        units: &(impl Units + ?Sized),
        schedule: Schedule,
        carried_groups: &Matrix,
        mut placed: impl FnMut(&Unit, &Self, usize),
    ) -> Result<(Self, Room), Error> {
        let mut survey = Survey::of(spec, units, longest_piece(spec.grain, schedule == Schedule::Exact))?;
        let exact =
            schedule == Schedule::Exact || schedule == Schedule::Auto && survey.tokens <= EXACT_UP_TO_TOKENS;
        let longest = longest_piece(spec.grain, exact);
        if longest != survey.longest_piece {
            survey = Survey::of(spec, units, longest)?;
        }
        let mut layout = Self::empty(spec, &survey, exact);
        let mut room = Room { tokens: vec![0; spec.first_rows()[layout.kinds]], groups: Vec::new() };
        let Survey { pieces_in_group, lengths, .. } = survey;
        drop(lengths);

        let first_rows = spec.first_rows();
        let mut pieces = 0..layout.len();
        units.visit(&mut |unit| {
            for stretch in stretches(spec.grain, unit, longest) {
                let piece = layout.places[pieces.next().ok_or(CHANGED)?] as usize;
                for (kind, ids) in unit.tokens.iter().enumerate() {
                    let ids = if spec.grain == Grain::Token { &ids[stretch.clone()] } else { ids };
                    let span = layout.kind_span(piece, kind);
                    let rows = Some(&mut layout.tokens[span])
                        .filter(|rows| rows.len() == ids.len())
                        .ok_or(CHANGED)?;
                    for (row, id) in rows.iter_mut().zip(ids) {
                        *row = first_rows[kind] as u32 + id;
                        *room.tokens.get_mut(*row as usize).ok_or(CHANGED)? += 1;
                    }
                    if spec.grain == Grain::Bag {
                        rows.sort_unstable();
                    }
                }
                let group = unit.group as usize;
                let alone = pieces_in_group.get(group) == Some(&1) && carried_groups.cells(group).is_empty();
                layout.groups[piece] = if alone { unit.group | ALONE } else { unit.group };
                room.groups.resize(room.groups.len().max(group + 1), 0);
                room.groups[group] += if alone { 0 } else { layout.sites(piece..piece + 1).len() as u32 };
                let tilts = layout.tilts.iter_mut().skip(piece * layout.labels).take(layout.labels);
                tilts.enumerate().for_each(|(label, tilt)| *tilt = unit.relative_tilt(label));
                placed(unit, &layout, piece);
            }
            Ok(())
        })?;
        if pieces.is_empty() { Ok((layout, room)) } else { Err(CHANGED) }
    }

    /// Deals the pieces out to blocks, and makes room for them.
    fn empty(spec: &Spec, survey: &Survey, exact: bool) -> Self {
        let (kinds, labels) = (spec.kinds.len(), spec.mixing.labels());
        let pieces = survey.lengths.len() / kinds;
        let lengths = |piece: usize| &survey.lengths[piece * kinds..][..kinds];
        let blocks = if exact { pieces } else { (pieces / LARGEST_BLOCK / BLOCKS + 1) * BLOCKS }.min(pieces);

        let (mut places, mut starts, mut block_ends) = (vec![0; pieces], vec![0], Vec::new());
        starts.reserve_exact(pieces * kinds);
        let (mut block, mut place) = (Vec::new(), 0);
        for first in 0..blocks {
            // Pieces of one shape share their normalisers, and run through the same branches.
            let shape = |piece| Reverse((lengths(piece).iter().sum::<u32>(), lengths(piece)));
            block.extend((first..pieces).step_by(blocks).map(|piece| (shape(piece), piece)));
            block.sort_unstable();
            for (_, piece) in block.drain(..) {
                places[piece] = place;
                place += 1;
                lengths(piece).iter().for_each(|length| starts.push(starts[starts.len() - 1] + length));
            }
            block_ends.push(place);
        }
        let tilts = vec![1.0; if survey.tilted { pieces * labels } else { 0 }];
        let (tokens, groups) = (vec![0; survey.tokens], vec![0; pieces]);
        Self { grain: spec.grain, kinds, labels, tokens, starts, groups, tilts, places, block_ends }
    }

    /// The number of pieces.
    pub fn len(&self) -> usize {
        self.groups.len()
    }

    /// The pieces of each block.
    pub fn blocks(&self) -> impl Iterator<Item = Range<usize>> {
        self.block_ends
            .iter()
            .scan(0, |start, &end| Some(std::mem::replace(start, end as usize)..end as usize))
    }

    /// The pieces of the first task of `pieces`: whole batches, as the kernels take them.
    pub fn first_task(&self, pieces: &Range<usize>) -> Range<usize> {
        let ends = (pieces.start..pieces.end).step_by(LANES).skip(1);
        let full = |&end: &usize| self.span(pieces.start..end).len() + (end - pieces.start) >= TASK_TOKENS;
        pieces.start..ends.into_iter().find(full).unwrap_or(pieces.end)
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

    /// Turns the numbers of tokens and groups into their handles in these tables.
    pub fn point_into(&mut self, tokens: &Table, groups: &Table) {
        self.tokens.iter_mut().for_each(|token| *token = tokens.handle(*token as usize));
        let shared = self.groups.iter_mut().filter(|group| **group & ALONE == 0);
        shared.for_each(|group| *group = groups.handle(*group as usize));
    }

    /// The piece's handle in the table of groups, unless it is alone in its group.
    #[inline(always)]
    pub fn group_handle(&self, piece: usize) -> Option<u32> {
        Some(self.groups[piece]).filter(|group| group & ALONE == 0)
    }

    /// The pieces that are alone in their groups, each with its group.
    pub fn alone(&self) -> impl Iterator<Item = (usize, usize)> {
        let groups = self.groups.iter().enumerate().filter(|(_, group)| *group & ALONE != 0);
        groups.map(|(piece, group)| (piece, (group & !ALONE) as usize))
    }

    #[inline(always)]
    pub fn tilt(&self, piece: usize, label: usize) -> f32 {
        self.tilts.get(piece * self.labels + label).copied().unwrap_or(1.0)
    }
}

const CHANGED: Error = Error::Counts("the units changed between two visits");

/// What a first pass over the units finds.
struct Survey {
    longest_piece: usize,
    /// The length of each kind of each piece.
    lengths: Vec<u32>,
    pieces_in_group: Vec<u32>,
    tokens: usize,
    tilted: bool,
}

impl Survey {
    fn of(spec: &Spec, units: &(impl Units + ?Sized), longest_piece: usize) -> Result<Self, Error> {
        let mut survey = Self {
            longest_piece,
            lengths: Vec::new(),
            pieces_in_group: Vec::new(),
            tokens: 0,
            tilted: false,
        };
        let mut index = 0;
        units.visit(&mut |unit| {
            unit.validate(index, spec)?;
            if unit.token_count() > MAX_UNIT_TOKENS {
                return Err(Error::UnitTooLong(unit.token_count()));
            }
            index += 1;
            survey.tokens += unit.token_count();
            survey.tilted |= !unit.tilt.is_empty();
            let group = unit.group as usize;
            if survey.tokens.max(index).max(group + 1) > MAX_TOKENS {
                return Err(Error::TooManyTokens);
            }
            survey.pieces_in_group.resize(survey.pieces_in_group.len().max(group + 1), 0);
            for stretch in stretches(spec.grain, unit, longest_piece) {
                survey.pieces_in_group[group] += 1;
                match spec.grain {
                    Grain::Bag => survey.lengths.extend(unit.tokens.iter().map(|ids| ids.len() as u32)),
                    Grain::Token => survey.lengths.push(stretch.len() as u32),
                }
            }
            Ok(())
        })?;
        Ok(survey)
    }
}

fn longest_piece(grain: Grain, exact: bool) -> usize {
    if exact && grain == Grain::Token { 1 } else { LONGEST_PIECE }
}

/// The tokens of each of a unit's pieces.
fn stretches(grain: Grain, unit: &Unit, longest: usize) -> impl Iterator<Item = Range<usize>> {
    let len = unit.token_count();
    let pieces = if grain == Grain::Bag { 1 } else { len.div_ceil(longest) };
    let boundary = move |piece: usize| (len as u64 * piece as u64 / pieces as u64) as usize;
    (0..pieces).map(move |piece| boundary(piece)..boundary(piece + 1))
}
