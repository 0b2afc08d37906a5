//! Splitting one topic's counts in two.

use super::Counts;
use crate::counts::matrix::{Matrix, RowChunk};
use crate::{Error, Spec};

/// What a row of [`Counts`] counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Counted {
    /// The uses of a token, given by its kind and its id.
    Token(usize, u32),
    /// The bags or tokens of a group.
    Group(usize),
    /// All bags or tokens.
    Sizes,
}

impl Counts {
    /// These counts of the model `spec`, with a share of each count of `topic` moved to its last topic. `moved` gives
    /// that share, from 0 to 1, for a row and a label.
    ///
    /// # Errors
    /// If they are not of `spec`.
    pub fn split_topic(
        &self,
        spec: &Spec,
        topic: usize,
        moved: impl Fn(Counted, usize) -> f64 + Sync,
    ) -> Result<Self, Error> {
        spec.validate().and_then(|()| self.validate(spec))?;
        let (topics, components) = (spec.mixing.topics(), spec.mixing.components());
        let halves = |row: Counted, (column, count): (usize, u32)| {
            // The background comes after the components.
            if column % topics != topic || column >= components {
                return [(column, count), (column, 0)];
            }
            let part = (f64::from(count) * moved(row, column / topics).clamp(0.0, 1.0)).round() as u32;
            [(column, count - part), (column - topic + topics - 1, part)]
        };
        let split = |matrix: &Matrix, counted: &(dyn Fn(usize) -> Counted + Sync)| {
            Matrix::build(matrix.rows(), |row, chunk: &mut RowChunk| {
                let counted = counted(row);
                chunk.push_unsorted(matrix.row(row).flat_map(|cell| halves(counted, cell)));
            })
        };
        let first_rows = spec.first_rows();
        let token = |row: usize| {
            let kind = first_rows.partition_point(|&first| first <= row) - 1;
            Counted::Token(kind, (row - first_rows[kind]) as u32)
        };
        let mut sizes = vec![0; components];
        let cells = self.sizes.iter().copied().enumerate().flat_map(|cell| halves(Counted::Sizes, cell));
        cells.for_each(|(component, size)| sizes[component] += size);
        let (tokens, groups) = (split(&self.tokens, &token), split(&self.groups, &Counted::Group));
        Ok(Self { samples: self.samples, tokens, groups, sizes })
    }
}
