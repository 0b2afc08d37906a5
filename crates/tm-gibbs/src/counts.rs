//! Counts as plain data: what is saved, summed and faded.

use rand::{Rng, RngExt};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Error, Spec, random};

/// The counts that a sampler has gathered, summed over one or more of its states.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    /// How many states were summed.
    pub(crate) samples: u32,
    /// Tokens of all kinds by columns of the token table.
    pub(crate) tokens: Matrix,
    /// Groups by the columns in which they count; no rows if they were left out.
    pub(crate) groups: Matrix,
    /// Bags or tokens in each component.
    pub(crate) sizes: Vec<u32>,
}

impl Counts {
    /// Adds another state of the same sampler, so that estimates average over both.
    ///
    /// Returns false, and adds nothing, if the two differ in shape or the sum would overflow.
    pub fn accumulate(&mut self, other: &Self) -> bool {
        let shape = |counts: &Self| (counts.tokens.rows(), counts.groups.rows(), counts.sizes.len());
        let fits = shape(self) == shape(other) && self.mass() + other.mass() <= u64::from(u32::MAX);
        if fits {
            self.samples += other.samples;
            self.tokens = self.tokens.plus(&other.tokens);
            self.groups = self.groups.plus(&other.groups);
            self.sizes.iter_mut().zip(&other.sizes).for_each(|(size, more)| *size += more);
        }
        fits
    }

    /// Forgets what each group chose.
    pub fn forget_groups(&mut self) {
        self.groups = Matrix::default();
    }

    /// One state's worth of these counts, times `keep`, for a model whose vocabularies have grown from those
    /// of `old` to those of `new`. Counts stay whole by rounding at random, which keeps their expectation.
    pub(crate) fn carried_over(&self, old: &Spec, new: &Spec, keep: f64, seed: u64) -> Self {
        let rng = &mut random::stream(seed, random::FADING, 0);
        let scale = keep / f64::from(self.samples);
        let mut tokens = Matrix::default();
        for (first, (old, new)) in old.first_rows().into_iter().zip(old.kinds.iter().zip(&new.kinds)) {
            (first..first + old.prior.len())
                .for_each(|row| tokens.push_scaled(self.tokens.row(row), scale, rng));
            (old.prior.len()..new.prior.len()).for_each(|_| tokens.push_row([]));
        }
        let mut groups = Matrix::default();
        (0..self.groups.rows()).for_each(|row| groups.push_scaled(self.groups.row(row), scale, rng));
        let sizes = self.sizes.iter().map(|&size| round_at_random(size, scale, rng)).collect();
        Self { samples: 1, tokens, groups, sizes }
    }

    /// A bound on every count and every sum of counts.
    pub(crate) fn mass(&self) -> u64 {
        let sum = |counts: &[u32]| counts.iter().copied().map(u64::from).sum::<u64>();
        sum(&self.tokens.counts).max(sum(&self.groups.counts)).max(sum(&self.sizes)).max(self.samples.into())
    }

    /// Checks that these could be the counts of `spec`.
    pub fn validate(&self, spec: &Spec) -> Result<(), Error> {
        let fits = self.samples > 0
            && self.mass() <= u64::from(u32::MAX)
            && self.tokens.is_sound(spec.columns())
            && self.groups.is_sound(spec.mixing.alpha().len())
            && spec.first_rows().last() == Some(&self.tokens.rows())
            && self.sizes.len() == spec.mixing.components();
        if fits { Ok(()) } else { Err(Error::Counts("they do not fit the model")) }
    }
}

/// A sparse matrix of counts, row by row, with each row's columns in rising order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Matrix {
    ends: Vec<u32>,
    columns: Vec<u16>,
    counts: Vec<u32>,
}

impl Matrix {
    /// Builds the rows on threads; `push` adds one row to the matrix that it is given.
    pub fn build(rows: usize, push: impl Fn(usize, &mut Self) + Sync) -> Self {
        const ROWS_A_PART: usize = 2048;
        let part = |first: usize| {
            let mut part = Self::default();
            (first..rows.min(first + ROWS_A_PART)).for_each(|row| push(row, &mut part));
            part
        };
        let parts: Vec<_> = (0..rows).into_par_iter().step_by(ROWS_A_PART).map(part).collect();
        let cells = parts.iter().map(|part| part.counts.len()).sum();
        let mut whole = Self {
            ends: Vec::with_capacity(rows),
            columns: Vec::with_capacity(cells),
            counts: Vec::with_capacity(cells),
        };
        for part in parts {
            whole.ends.extend(part.ends.iter().map(|end| end + whole.counts.len() as u32));
            whole.columns.extend(part.columns);
            whole.counts.extend(part.counts);
        }
        whole
    }

    pub fn rows(&self) -> usize {
        self.ends.len()
    }

    /// The columns and counts of a row. Rows past the end are empty.
    #[inline]
    pub fn row(&self, row: usize) -> impl Iterator<Item = (usize, u32)> + Clone {
        let start = row.checked_sub(1).and_then(|before| self.ends.get(before)).copied().unwrap_or(0);
        let cells = start as usize..*self.ends.get(row).unwrap_or(&start) as usize;
        self.columns[cells.clone()]
            .iter()
            .map(|&column| usize::from(column))
            .zip(self.counts[cells].iter().copied())
    }

    /// The sums of `rows` in each of `columns`.
    pub fn column_sums(&self, rows: std::ops::Range<usize>, columns: usize) -> Vec<u32> {
        let mut sums = vec![0; columns];
        rows.flat_map(|row| self.row(row)).for_each(|(column, count)| sums[column] += count);
        sums
    }

    /// Adds a cell to the row being written.
    #[inline]
    pub fn push_cell(&mut self, column: usize, count: u32) {
        self.columns.push(column as u16);
        self.counts.push(count);
    }

    /// Adds `cells` to the row being written, and ends it.
    pub fn push_row(&mut self, cells: impl IntoIterator<Item = (usize, u32)>) {
        cells.into_iter().for_each(|(column, count)| self.push_cell(column, count));
        self.ends.push(self.counts.len() as u32);
    }

    fn push_scaled(&mut self, cells: impl Iterator<Item = (usize, u32)>, scale: f64, rng: &mut impl Rng) {
        let scaled = cells.map(|(column, count)| (column, round_at_random(count, scale, rng)));
        self.push_row(scaled.filter(|&(_, count)| count > 0));
    }

    fn plus(&self, other: &Self) -> Self {
        Self::build(self.rows(), |row, sum| {
            let mut theirs = other.row(row).peekable();
            for (column, count) in self.row(row) {
                while let Some((earlier, count)) = theirs.next_if(|cell| cell.0 < column) {
                    sum.push_cell(earlier, count);
                }
                sum.push_cell(
                    column,
                    count + theirs.next_if(|cell| cell.0 == column).map_or(0, |cell| cell.1),
                );
            }
            sum.push_row(theirs);
        })
    }

    fn is_sound(&self, columns: usize) -> bool {
        self.ends.is_sorted()
            && self.ends.last().map_or(0, |&end| end as usize) == self.counts.len()
            && self.columns.len() == self.counts.len()
            && self.columns.iter().all(|&column| usize::from(column) < columns)
            && self.counts.iter().all(|&count| count > 0)
            && (0..self.rows()).all(|row| self.row(row).is_sorted_by(|a, b| a.0 < b.0))
    }
}

fn round_at_random(count: u32, scale: f64, rng: &mut impl Rng) -> u32 {
    (f64::from(count) * scale + rng.random::<f64>()) as u32
}
