//! Counts for a model of another shape: with more tokens or topics, or with its labels merged or split.

use super::Counts;
use crate::counts::matrix::{Matrix, RowChunk};
use crate::{Error, Spec};

impl Counts {
    /// These counts of the model `from`, for a model `to` that may have longer vocabularies, more topics, or one
    /// label in place of several.
    ///
    /// # Errors
    /// If they are not of `from`, or `to` is invalid or differs in any other way.
    pub fn reshaped(&self, from: &Spec, to: &Spec) -> Result<Self, Error> {
        from.validate().and(to.validate()).and_then(|()| self.validate(from))?;
        let (old, new) = (&from.mixing, &to.mixing);
        let fits = from.kinds.len() == to.kinds.len()
            && from.kinds.iter().zip(&to.kinds).all(|(old, new)| old.prior.len() <= new.prior.len())
            && old.topics() <= new.topics()
            && [1, old.labels()].contains(&new.labels());
        if !fits {
            return Err(Error::Counts("the new model lacks some of their tokens or components"));
        }
        // The background comes after the components.
        let moved = |at: usize| at / old.topics() % new.labels() * new.topics() + at % old.topics();
        let columns: Vec<_> = (0..old.components()).map(moved).chain([new.components()]).collect();
        let copy = |matrix: &Matrix, row: usize, chunk: &mut RowChunk| {
            chunk.push_unsorted(matrix.row(row).map(|(column, count)| (columns[column], count)));
        };
        let (old_rows, new_rows) = (from.first_rows(), to.first_rows());
        let tokens = Matrix::build(new_rows[to.kinds.len()], |row, chunk| {
            let kind = new_rows.partition_point(|&first| first <= row) - 1;
            let old_row = old_rows[kind] + (row - new_rows[kind]);
            if old_row < old_rows[kind + 1] {
                copy(&self.tokens, old_row, chunk);
            }
        });
        let groups = Matrix::build(self.groups.rows(), |row, chunk| copy(&self.groups, row, chunk));
        let mut sizes = vec![0; new.components()];
        self.sizes.iter().zip(&columns).for_each(|(size, &column)| sizes[column] += size);
        let counts = Self { samples: self.samples, tokens, groups, sizes };
        counts.validate(to).map(|()| counts)
    }

    /// These counts of a model without labels, each shared among the labels of `labelled` as it is in `pattern`,
    /// which are counts of that model. Merging the labels again gives these back exactly.
    ///
    /// # Errors
    /// If `pattern` is not of `labelled`, or that has other tokens or topics than these.
    pub fn split_like(&self, pattern: &Self, labelled: &Spec) -> Result<Self, Error> {
        labelled.validate().and_then(|()| pattern.validate(labelled))?;
        let (topics, labels) = (labelled.mixing.topics(), labelled.mixing.labels());
        if (self.sizes.len(), self.tokens.rows()) != (topics, pattern.tokens.rows()) {
            return Err(Error::Counts("they are of different models"));
        }
        let grid = Grid { topics, labels };
        let split = |whole: &Matrix, pattern: &Matrix| {
            Matrix::build(whole.rows(), |row, chunk| {
                chunk.push_unsorted(grid.split(whole.row(row), pattern.row(row)))
            })
        };
        let mut sizes = vec![0; topics * labels];
        let cells = |sizes: &[u32]| sizes.iter().copied().enumerate().collect::<Vec<_>>().into_iter();
        grid.split(cells(&self.sizes), cells(&pattern.sizes))
            .for_each(|(component, size)| sizes[component] = size);
        let groups_have_labels = labelled.mixing.alpha().len() > topics;
        let groups =
            if groups_have_labels { split(&self.groups, &pattern.groups) } else { self.groups.clone() };
        let counts =
            Self { samples: self.samples, tokens: split(&self.tokens, &pattern.tokens), groups, sizes };
        counts.validate(labelled).map(|()| counts)
    }

    /// Forgets where these `tokens` of the model `spec` were, each given by its kind and id.
    pub fn forget_tokens(&mut self, spec: &Spec, tokens: &[(usize, u32)]) {
        let first_rows = spec.first_rows();
        let rows = tokens.iter().filter_map(|&(kind, id)| Some(first_rows.get(kind)? + id as usize));
        let rows: std::collections::BTreeSet<_> = rows.collect();
        self.tokens = Matrix::build(self.tokens.rows(), |row, chunk| {
            if !rows.contains(&row) {
                self.tokens.row(row).for_each(|(column, count)| chunk.push(column, count));
            }
        });
    }
}

#[derive(Clone, Copy)]
struct Grid {
    topics: usize,
    labels: usize,
}

impl Grid {
    /// Shares each topic's count among its components as `pattern` does. Where that has nothing in the topic, it
    /// follows the labels of the pattern's whole row.
    fn split(
        self,
        whole: impl Iterator<Item = (usize, u32)>,
        pattern: impl Iterator<Item = (usize, u32)>,
    ) -> impl Iterator<Item = (usize, u32)> {
        let Self { topics, labels } = self;
        let pattern: Vec<_> = pattern.filter(|cell| cell.0 < topics * labels).collect();
        let mut in_row = vec![0; labels];
        pattern.iter().for_each(|&(component, count)| in_row[component / topics] += u64::from(count));
        if in_row.iter().all(|&count| count == 0) {
            in_row.fill(1);
        }
        let (mut cells, mut in_topic) = (Vec::new(), vec![0; labels]);
        for (topic, count) in whole {
            if topic >= topics {
                cells.push((topics * labels, count));
                continue;
            }
            for (label, weight) in in_topic.iter_mut().enumerate() {
                let found = pattern.binary_search_by_key(&(label * topics + topic), |cell| cell.0);
                *weight = found.map_or(0, |at| pattern[at].1.into());
            }
            let weights = if in_topic.iter().any(|&weight| weight > 0) { &in_topic } else { &in_row };
            let (total, mut passed, mut given) = (weights.iter().sum::<u64>(), 0, 0);
            for (label, weight) in weights.iter().enumerate() {
                passed += weight;
                let due = ((u64::from(count) * passed + total / 2) / total) as u32;
                cells.push((label * topics + topic, due - std::mem::replace(&mut given, due)));
            }
        }
        cells.into_iter()
    }
}
