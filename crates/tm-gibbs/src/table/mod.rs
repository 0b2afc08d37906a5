//! The working form of a matrix of counts, and the moves that change it.

pub(crate) mod emission;
pub(crate) mod row;

use std::cmp::Ordering;
use std::ops::Range;

use prefetch_index::prefetch_index;
use rayon::prelude::*;

use self::row::CountRow;
use crate::Error;
use crate::counts::matrix::Matrix;
use crate::simd::{Aligned, filled, padded};

/// How many moves ahead rows are prefetched.
const AHEAD: usize = 16;

/// Where a row that is not plain lies. Its length tells its form: with none, it is row `start` of the fixed counts.
#[derive(Clone, Copy, Default)]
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

/// Rows of counts, reached by *handles*.
///
/// The first handles are those of the *plain* rows, which are narrow and lie one after another, so that a kernel
/// finds them with no look-up. Then come the split rows, which are few and much used, and then the rest. Rows are
/// spread over shards, each one stretch of memory, so that threads can write at once.
#[derive(Clone)]
pub(crate) struct Table {
    stride: usize,
    shards: usize,
    handles: Vec<u32>,
    plain_rows: usize,
    plain: Aligned<u16>,
    split_rows: usize,
    slots: Vec<Slot>,
    others: Vec<u16>,
    fixed: Matrix,
}

impl Table {
    /// A table that holds `fixed`, and in the first column of each row `movable` more.
    pub fn new(columns: usize, fixed: &Matrix, movable: &[u32]) -> Result<Self, Error> {
        let stride = padded(columns);
        // No kernel reads a row in which nothing moves.
        let total = |(row, &more): (usize, &u32)| if more > 0 { fixed.row_total(row) + more } else { 0 };
        let mut lengths: Vec<_> = movable.iter().enumerate().map(total).collect();
        let longest_list = longest_list(&lengths, stride);
        for (row, length) in lengths.iter_mut().enumerate().filter(|(_, total)| **total > longest_list) {
            *length = whole_length(stride, fixed, row, movable[row]);
        }
        lengths.resize(lengths.len().max(fixed.rows()), 0);
        Self::with_lengths(stride, fixed, movable, &lengths)
    }

    /// A table for reading `counts`, which are a sum of so many `samples`.
    pub fn frozen(columns: usize, counts: &Matrix, samples: u32) -> Result<Self, Error> {
        let stride = padded(columns);
        let mut lengths: Vec<_> = (0..counts.rows()).map(|row| counts.row_total(row) / samples).collect();
        let longest_list = longest_list(&lengths, stride);
        for (row, length) in lengths.iter_mut().enumerate() {
            *length = if *length > longest_list { whole_length(stride, counts, row, 0) } else { 0 };
        }
        Self::with_lengths(stride, counts, &[], &lengths)
    }

    fn with_lengths(stride: usize, fixed: &Matrix, movable: &[u32], lengths: &[u32]) -> Result<Self, Error> {
        let shards = rayon::current_num_threads().next_power_of_two();
        let rows =
            |is: Ordering| (0..lengths.len()).filter(move |&row| (lengths[row] as usize).cmp(&stride) == is);
        let (plain, others) = (rows(Ordering::Equal), rows(Ordering::Greater).chain(rows(Ordering::Less)));
        let plain_count = plain.clone().count();
        let plain_rows = plain_count.max(1).next_multiple_of(shards);
        let mut shard_lens = vec![0; shards];
        others
            .clone()
            .enumerate()
            .for_each(|(at, row)| shard_lens[at & (shards - 1)] += lengths[row] as usize);
        let shard_len = shard_lens.into_iter().fold(1, usize::max);
        u32::try_from(plain_rows * stride + shard_len * shards).map_err(|_| Error::TableTooLarge)?;

        let mut table = Self {
            stride,
            shards,
            handles: vec![0; lengths.len()],
            plain_rows,
            plain: filled(0, plain_rows * stride),
            split_rows: rows(Ordering::Greater).count(),
            slots: Vec::with_capacity(lengths.len() - plain_count),
            others: vec![0; shard_len * shards],
            fixed: fixed.clone(),
        };
        for (at, row) in plain.enumerate() {
            table.handles[row] = (at % shards * (plain_rows / shards) + at / shards) as u32;
        }
        let mut starts: Vec<_> = (0..shards).map(|shard| (shard * shard_len) as u32).collect();
        for (at, row) in others.enumerate() {
            let (len, next) = (lengths[row], &mut starts[at & (shards - 1)]);
            let slot = Slot { start: if len > 0 { *next } else { row as u32 }, len };
            *next += len;
            table.slots.push(slot);
            table.handles[row] = (plain_rows + at) as u32;
        }
        for row in (0..lengths.len()).filter(|&row| lengths[row] > 0) {
            table.write(row, fixed.row(row).chain([(0, movable.get(row).copied().unwrap_or(0))]));
        }
        Ok(table)
    }

    pub fn rows(&self) -> usize {
        self.handles.len()
    }

    /// The sum of the counts that it began with.
    pub fn fixed_total(&self) -> u64 {
        self.fixed.total()
    }

    /// The length of a row of floats for this table's columns.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.stride
    }

    #[inline(always)]
    pub fn handle(&self, row: usize) -> u32 {
        self.handles[row]
    }

    /// How many handles are plain, and how many there are in all.
    #[inline(always)]
    pub fn handles(&self) -> (usize, usize) {
        (self.plain_rows, self.plain_rows + self.slots.len())
    }

    /// The plain rows. There is at least one.
    #[inline(always)]
    pub fn plain(&self) -> &[u16] {
        &self.plain
    }

    #[inline(always)]
    pub fn at(&self, handle: u32) -> CountRow<'_> {
        let Some(slot) = self.slots.get((handle as usize).wrapping_sub(self.plain_rows)) else {
            return CountRow::Narrow(&self.plain[handle as usize * self.stride..][..self.stride]);
        };
        if slot.len == 0 {
            return CountRow::Sparse(self.fixed.cells(slot.start as usize));
        }
        match self.others[slot.range()].split_at_checked(self.stride) {
            None => CountRow::Listed(&self.others[slot.range()]),
            Some((counts, [])) => CountRow::Narrow(counts),
            Some((low, high)) => CountRow::Split(low, high),
        }
    }

    /// The low and the high halves of a row, if it is split. Finding that it is not takes no look-up.
    #[inline(always)]
    pub fn split(&self, handle: u32) -> Option<(&[u16], &[u16])> {
        let slot = self.slots[..self.split_rows].get((handle as usize).wrapping_sub(self.plain_rows))?;
        Some(self.others[slot.range()].split_at(self.stride))
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> CountRow<'_> {
        self.at(self.handle(row))
    }

    /// Prefetches a row's [`Slot`].
    #[inline(always)]
    pub fn prefetch_slot(&self, handle: u32) {
        prefetch_index(&self.slots, (handle as usize).saturating_sub(self.plain_rows));
    }

    /// Prefetches the start of a row; the CPU carries on along a long one by itself.
    #[inline(always)]
    pub fn prefetch(&self, handle: u32) {
        match self.slots.get((handle as usize).wrapping_sub(self.plain_rows)) {
            Some(&Slot { start: row, len: 0 }) => prefetch_index(self.fixed.cells(row as usize), 0),
            Some(slot) => prefetch_index(&self.others, slot.start as usize),
            None => prefetch_row(&self.plain, handle as usize * self.stride, self.stride),
        }
    }

    /// Fills a new row with columns and their counts.
    fn write(&mut self, row: usize, counts: impl Iterator<Item = (usize, u32)>) {
        let (handle, stride) = (self.handle(row) as usize, self.stride);
        let mut cells = match self.slots.get(handle.wrapping_sub(self.plain_rows)) {
            Some(slot) => &mut self.others[slot.range()],
            None => &mut self.plain[handle * stride..][..stride],
        };
        let is_listed = cells.len() < stride;
        for (column, count) in counts {
            if is_listed {
                cells.split_off_mut(..count as usize).unwrap_or_default().fill(column as u16);
            } else {
                add(cells, stride, column, count);
            }
        }
    }

    pub fn no_moves(&self) -> Moves {
        let (plain_rows, rows_a_shard) = (self.plain_rows as u32, (self.plain_rows / self.shards) as u32);
        Moves { plain_rows, rows_a_shard, lists: vec![Vec::new(); 2 * self.shards] }
    }

    /// Carries out moves, in any order, since sums do not depend on it.
    pub fn apply<'a>(&mut self, moves: impl Iterator<Item = &'a Moves> + Clone + Sync, on_threads: bool) {
        let Self { stride, shards, plain_rows, ref slots, .. } = *self;
        let (plain_len, others_len) = (self.plain.len() / shards, self.others.len() / shards);
        let apply = |(shard, (plain, others)): (usize, (&mut [u16], &mut [u16]))| {
            for moves in moves.clone() {
                for &Move { handle, from, to } in &moves.lists[shard] {
                    let start = handle as usize * stride - shard * plain_len;
                    plain[start + usize::from(from)] -= 1;
                    plain[start + usize::from(to)] += 1;
                }
                // These rows are behind a slot, and searching one stops the CPU from running ahead to the next.
                let list = &moves.lists[shards + shard];
                let slot_of = |at: usize| list[at.min(list.len() - 1)].handle as usize - plain_rows;
                for (at, &Move { handle, from, to }) in list.iter().enumerate() {
                    prefetch_index(slots, slot_of(at + 2 * AHEAD));
                    prefetch_index(&*others, slots[slot_of(at + AHEAD)].start as usize - shard * others_len);
                    let Slot { start, len } = slots[handle as usize - plain_rows];
                    let cells = &mut others[start as usize - shard * others_len..][..len as usize];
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
            self.plain
                .par_chunks_mut(plain_len)
                .zip(self.others.par_chunks_mut(others_len))
                .enumerate()
                .for_each(apply);
        } else {
            self.plain
                .chunks_mut(plain_len)
                .zip(self.others.chunks_mut(others_len))
                .enumerate()
                .for_each(apply);
        }
    }
}

/// The length of a row that has a count for every column: split, if one could pass 16 bits.
fn whole_length(stride: usize, fixed: &Matrix, row: usize, movable: u32) -> u32 {
    let largest = fixed.row(row).map(|(_, count)| count).max().unwrap_or(0) + movable;
    if largest <= u16::MAX.into() { stride as u32 } else { 2 * stride as u32 }
}

/// The largest total that is kept as a list. Whole rows are quicker, so rare things get them too while they fit
/// in 16 bytes for each thing counted and 32 MiB in all. A row with an eighth of its length to count always does.
fn longest_list(totals: &[u32], stride: usize) -> u32 {
    let bytes = (16 * totals.iter().copied().map(u64::from).sum::<u64>()).min(32 << 20);
    let most = stride as u32 / 8;
    let is_too_much = |&longest: &u32| {
        totals.iter().filter(|&&total| total > longest).count() as u64 * 2 * stride as u64 > bytes
    };
    1 + Vec::from_iter(1..most).partition_point(is_too_much) as u32
}

/// Prefetches the first cache lines of `len` cells from `start`.
#[inline(always)]
pub(crate) fn prefetch_row(cells: &[u16], start: usize, len: usize) {
    const CELLS_A_LINE: usize = 32;
    for offset in [0, 1, 2, 3, 4, 5, 6].map(|line| line * CELLS_A_LINE) {
        if offset < len {
            prefetch_index(cells, start + offset);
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
#[derive(Clone, Copy, Default)]
pub(crate) struct Move {
    pub handle: u32,
    pub from: u16,
    pub to: u16,
}

/// Moves that wait for the end of a block.
#[derive(Clone)]
pub(crate) struct Moves {
    plain_rows: u32,
    rows_a_shard: u32,
    /// Those in each shard's plain rows, then those in each shard's other rows.
    lists: Vec<Vec<Move>>,
}

impl Moves {
    #[inline(always)]
    pub fn extend(&mut self, moves: impl IntoIterator<Item = Move>) {
        let Self { plain_rows, rows_a_shard, ref mut lists } = *self;
        let (shards, lists) = (lists.len() as u32 / 2, &mut lists[..]);
        for step in moves {
            let other = shards + (step.handle.wrapping_sub(plain_rows) & (shards - 1));
            let list =
                std::hint::select_unpredictable(step.handle < plain_rows, step.handle / rows_a_shard, other);
            lists[list as usize].push(step);
        }
    }

    pub fn clear(&mut self) {
        self.lists.iter_mut().for_each(Vec::clear);
    }
}
