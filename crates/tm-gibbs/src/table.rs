//! The working form of a matrix of counts.
//!
//! Most rows belong to rare words, so a row takes one of three forms, by how much it can ever hold.

use std::ops::Range;

use fearless_simd::prelude::*;
use prefetch_index::prefetch_index;
use rayon::prelude::*;

use crate::Error;
use crate::counts::Matrix;
use crate::lanes::{Aligned, LANES, filled, load, load_counts, padded, vectors, vectors_mut};

/// A place in a listed row that has not been filled yet.
const VACANT: u16 = u16::MAX;
const CELLS_A_LINE: usize = 32;

#[derive(Clone, Copy)]
pub(crate) enum Row<'a> {
    /// The column of each thing counted, in any order.
    Listed(&'a [u16]),
    /// A count for each column.
    Narrow(&'a [u16]),
    /// The low and the high half of a count for each column.
    Split(&'a [u16], &'a [u16]),
}

impl Row<'_> {
    #[inline(always)]
    pub fn get(self, column: usize) -> u32 {
        match self {
            Self::Narrow(counts) => counts[column].into(),
            _ => self.sum(column..column + 1),
        }
    }

    pub fn total(self) -> u32 {
        match self {
            Self::Listed(list) => list.len() as u32,
            Self::Narrow(counts) | Self::Split(counts, _) => self.sum(0..counts.len()),
        }
    }

    #[inline(always)]
    pub fn sum(self, columns: Range<usize>) -> u32 {
        let sum = |counts: &[u16]| counts[columns.clone()].iter().copied().map(u32::from).sum::<u32>();
        match self {
            Self::Listed(list) => {
                list.iter().filter(|&&column| columns.contains(&column.into())).count() as u32
            }
            Self::Narrow(counts) => sum(counts),
            Self::Split(low, high) => sum(low) + (sum(high) << 16),
        }
    }

    #[inline(always)]
    pub fn add_to<S: Simd>(self, simd: S, out: &mut [f32]) {
        match self {
            Self::Listed(list) => list.iter().for_each(|&column| out[usize::from(column)] += 1.0),
            Self::Narrow(counts) => {
                for (out, counts) in vectors_mut(out).iter_mut().zip(vectors(counts)) {
                    (load(simd, out) + load_counts(simd, counts)).store_array(out);
                }
            }
            Self::Split(low, high) => {
                for ((out, low), high) in vectors_mut(out).iter_mut().zip(vectors(low)).zip(vectors(high)) {
                    let counts = load_counts(simd, high) * 65536.0 + load_counts(simd, low);
                    (load(simd, out) + counts).store_array(out);
                }
            }
        }
    }

    /// Visits the columns that are not zero, in rising order, with their counts.
    #[inline]
    pub fn for_each(self, mut visit: impl FnMut(usize, u32)) {
        match self {
            Self::Listed(list) => {
                let mut list = list.to_vec();
                list.sort_unstable();
                list.chunk_by(|a, b| a == b).for_each(|run| visit(run[0].into(), run.len() as u32));
            }
            Self::Narrow(counts) => {
                for (vector, counts) in vectors(counts).iter().enumerate() {
                    // A mask costs one mispredicted branch a vector, where a test would cost one a count.
                    let mut lanes =
                        (0..LANES).fold(0u16, |mask, lane| mask | u16::from(counts[lane] > 0) << lane);
                    while lanes != 0 {
                        let lane = lanes.trailing_zeros() as usize;
                        visit(vector * LANES + lane, counts[lane].into());
                        lanes &= lanes - 1;
                    }
                }
            }
            Self::Split(low, _) => {
                let cells = (0..low.len()).map(|column| (column, self.get(column)));
                cells.filter(|cell| cell.1 > 0).for_each(|(column, count)| visit(column, count));
            }
        }
    }
}

/// Where a row lies. Its length tells its form.
#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    start: u32,
    len: u32,
}

impl Slot {
    #[inline(always)]
    fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// Rows of counts. They are dealt out to shards, each one stretch of memory, so that threads can write at once.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    stride: usize,
    slots: Vec<Slot>,
    cells: Aligned<u16>,
    shards: usize,
}

impl Table {
    /// A table that holds `fixed`, with room in each row for `movable` more, which must then be added.
    pub fn new(columns: usize, fixed: &Matrix, movable: &[u32]) -> Result<Self, Error> {
        let stride = padded(columns);
        let shards = rayon::current_num_threads().next_power_of_two();
        let length = |row: usize| {
            let movable = movable.get(row).copied().unwrap_or(0) as usize;
            let counts = fixed.row(row).map(|(_, count)| count as usize);
            match (counts.clone().sum::<usize>() + movable, counts.max().unwrap_or(0) + movable) {
                (total, _) if total <= stride / 8 => total,
                (_, largest) if largest <= u16::MAX.into() => stride,
                _ => 2 * stride,
            }
        };
        let mut slots: Vec<_> = (0..fixed.rows().max(movable.len()))
            .map(|row| Slot { start: 0, len: length(row) as u32 })
            .collect();

        let mut lengths = vec![0; shards];
        slots.iter().enumerate().for_each(|(row, slot)| lengths[row % shards] += slot.len as usize);
        let shard_len = lengths.into_iter().fold(1, usize::max).next_multiple_of(CELLS_A_LINE);
        u32::try_from(shard_len * shards).map_err(|_| Error::TableTooLarge)?;

        let mut cells = filled(0, shard_len * shards);
        let mut next: Vec<_> = (0..shards).map(|shard| (shard * shard_len) as u32).collect();
        // Listed rows go last, so that the others stay aligned.
        for listed in [false, true] {
            for (row, slot) in slots.iter_mut().enumerate() {
                if listed == ((slot.len as usize) < stride) {
                    slot.start = next[row % shards];
                    next[row % shards] += slot.len;
                    if listed {
                        cells[slot.range()].fill(VACANT);
                    }
                }
            }
        }
        let mut table = Self { stride, slots, cells, shards };
        for row in 0..fixed.rows() {
            fixed.row(row).for_each(|(column, count)| table.add(row, column, count));
        }
        Ok(table)
    }

    pub fn rows(&self) -> usize {
        self.slots.len()
    }

    /// The length of a row of floats for this table's columns.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.stride
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> Row<'_> {
        let cells = &self.cells[self.slots[row].range()];
        match cells.len().cmp(&self.stride) {
            std::cmp::Ordering::Equal => Row::Narrow(cells),
            std::cmp::Ordering::Less => Row::Listed(cells),
            std::cmp::Ordering::Greater => Row::Split(&cells[..self.stride], &cells[self.stride..]),
        }
    }

    /// Asks for the start of a row; the CPU carries on along a long one by itself.
    #[inline(always)]
    pub fn prefetch(&self, row: usize) {
        let start = self.slots[row].start as usize;
        for line in 0..self.stride.div_ceil(CELLS_A_LINE).min(8) {
            prefetch_index(&self.cells, start + line * CELLS_A_LINE);
        }
    }

    #[inline]
    pub fn add(&mut self, row: usize, column: usize, count: u32) {
        let cells = &mut self.cells[self.slots[row].range()];
        if cells.len() < self.stride {
            let vacant = cells.iter_mut().filter(|cell| **cell == VACANT);
            vacant.take(count as usize).for_each(|cell| *cell = column as u16);
        } else {
            add(cells, self.stride, column, count);
        }
    }

    pub fn to_matrix(&self) -> Matrix {
        Matrix::build(self.rows(), |row, matrix| {
            self.row(row).for_each(|column, count| matrix.push_cell(column, count));
            matrix.push_row([]);
        })
    }

    pub fn no_moves(&self) -> Moves {
        Moves { shards: vec![Vec::new(); self.shards] }
    }

    /// Carries out moves, in any order, since sums do not depend on it.
    pub fn apply<'a>(&mut self, moves: impl Iterator<Item = &'a Moves> + Clone + Sync, on_threads: bool) {
        let (stride, slots, shard_len) = (self.stride, &self.slots, self.cells.len() / self.shards);
        let apply = |(shard, cells): (usize, &mut [u16])| {
            for moves in moves.clone() {
                for &Move { row, from, to } in &moves.shards[shard] {
                    let Slot { start, len } = slots[row as usize];
                    let cells = &mut cells[start as usize - shard * shard_len..][..len as usize];
                    if cells.len() >= stride {
                        add(cells, stride, from.into(), 1u32.wrapping_neg());
                        add(cells, stride, to.into(), 1);
                    } else if let Some(cell) = cells.iter_mut().find(|cell| **cell == from) {
                        *cell = to;
                    }
                }
            }
        };
        if on_threads {
            self.cells.par_chunks_mut(shard_len).enumerate().for_each(apply);
        } else {
            self.cells.chunks_mut(shard_len).enumerate().for_each(apply);
        }
    }
}

/// Adds to a narrow or split row. Sums wrap, so that adding can also subtract.
#[inline(always)]
fn add(cells: &mut [u16], stride: usize, column: usize, count: u32) {
    let (low, high) = cells.split_at_mut(stride);
    if let Some(high) = high.get_mut(column) {
        let sum = (u32::from(*high) << 16 | u32::from(low[column])).wrapping_add(count);
        *high = (sum >> 16) as u16;
    }
    low[column] = low[column].wrapping_add(count as u16);
}

/// One count going from one column of a row to another.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Move {
    pub row: u32,
    pub from: u16,
    pub to: u16,
}

/// Moves that wait for the end of a block, by shard.
#[derive(Clone, Debug)]
pub(crate) struct Moves {
    shards: Vec<Vec<Move>>,
}

impl Moves {
    #[inline(always)]
    pub fn push(&mut self, change: Move) {
        let shard = change.row as usize & (self.shards.len() - 1);
        self.shards[shard].push(change);
    }

    pub fn clear(&mut self) {
        self.shards.iter_mut().for_each(Vec::clear);
    }
}
