//! Pieces of a model of tokens, transposed so that one vector holds a token of each.

use std::ops::Range;

use fearless_simd::{prelude::*, u32x16};

use prefetch_index::prefetch_index;

use crate::kernel::Task;
use crate::simd::LANES;
use crate::state::Changes;
use crate::state::layout::LONGEST_PIECE;
use crate::table::Move;

/// The tokens at one position of each piece. Lanes past the pieces that have one hold zeros.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Round {
    pub tokens: [u32; LANES],
    /// Their components before the round, and after it.
    pub from: [u32; LANES],
    pub to: [u32; LANES],
    /// How many pieces have a token. A strip's pieces come longest first.
    pub active: usize,
}

#[derive(Clone)]
pub(super) struct Batch {
    pub pieces: Range<usize>,
    /// One more than the longest piece needs, so that every round has a next.
    pub rounds: Vec<Round>,
    /// The handle of each move, and its two components side by side.
    moves: [Vec<u32>; 2],
}

impl Batch {
    pub fn new() -> Self {
        Self {
            pieces: 0..0,
            rounds: Vec::new(),
            moves: [(); 2].map(|()| vec![0; (LONGEST_PIECE + 1) * LANES]),
        }
    }

    #[inline(always)]
    pub fn read(&mut self, task: &Task<'_>, pieces: Range<usize>) {
        self.rounds.clear();
        self.rounds.resize(task.sites(pieces.start).len() + 1, Round::default());
        for (lane, piece) in (0..LANES).zip(pieces.clone()) {
            let sites = task.layout.tokens[task.layout.span(piece..piece + 1)]
                .iter()
                .zip(&task.components[task.sites(piece)]);
            for (round, (&token, &component)) in self.rounds.iter_mut().zip(sites) {
                (round.tokens[lane], round.from[lane], round.active) = (token, component.into(), lane + 1);
            }
        }
        // The next batch is about as long, and lies straight after.
        let (span, sites) = (task.layout.span(pieces.clone()), task.sites(pieces.end - 1));
        for ahead in (0..span.len()).step_by(LANES) {
            prefetch_index(&task.layout.tokens, span.end + ahead);
            prefetch_index(&*task.components, sites.end + ahead);
        }
        self.pieces = pieces;
    }

    /// Hands the new components to the task, and the moves to `changes`.
    #[inline(always)]
    pub fn write<S: Simd>(&mut self, simd: S, task: &mut Task<'_>, changes: &mut Changes) {
        let mut groups = [u32::MAX; LANES];
        for (lane, piece) in (0..LANES).zip(self.pieces.clone()) {
            let sites = task.sites(piece);
            task.components[sites]
                .iter_mut()
                .zip(&self.rounds)
                .for_each(|(out, round)| *out = round.to[lane] as u16);
            groups[lane] = task.layout.group_handle(piece).unwrap_or(u32::MAX);
        }
        let (totals, moves) = (&mut changes.totals.tokens[0][..], self.moves(simd, |round| &round.tokens));
        changes.moved += moves.len();
        changes.tokens.extend(moves.inspect(|step| {
            totals[usize::from(step.from)] -= 1;
            totals[usize::from(step.to)] += 1;
        }));
        if groups != [u32::MAX; LANES] {
            changes.groups.extend(self.moves(simd, |_| &groups));
        }
    }

    /// The moves in the rows that `handles` gives. About half of the tokens move, so a branch on that would be
    /// mispredicted.
    #[inline(always)]
    fn moves<'a, S: Simd>(
        &'a mut self,
        simd: S,
        handles: impl Fn(&'a Round) -> &'a [u32; LANES],
    ) -> impl ExactSizeIterator<Item = Move> {
        let ([rows, steps], mut len) = (&mut self.moves, 0);
        for round in &self.rounds {
            let (handles, from, to) = (
                u32x16::load_array_ref(simd, handles(round)),
                u32x16::load_array_ref(simd, &round.from),
                u32x16::load_array_ref(simd, &round.to),
            );
            let moved = from.simd_ne(to) & handles.simd_ne(u32::MAX);
            handles.compress(moved).store_slice(&mut rows[len..len + LANES]);
            (from | to << 16).compress(moved).store_slice(&mut steps[len..len + LANES]);
            len += moved.to_bitmask().count_ones() as usize;
        }
        rows[..len].iter().zip(&steps[..len]).map(|(&handle, &step)| Move {
            handle,
            from: step as u16,
            to: (step >> 16) as u16,
        })
    }
}
