//! Copying a sampler's tables out as [`Counts`].

use super::Sampler;
use crate::counts::matrix::{Matrix, RowChunk};
use crate::table::row::CountRow;
use crate::{Counts, Error};

impl Sampler {
    /// The counts of the current state.
    pub fn counts(&self) -> Counts {
        Counts {
            groups: Matrix::build(self.state.groups.rows(), self.group_rows()),
            ..self.counts_without_groups()
        }
    }

    /// The same without those of the groups, which are of no use to new documents where each post is a group.
    pub fn counts_without_groups(&self) -> Counts {
        let tokens = Matrix::build(self.state.emission.table.rows(), self.token_rows());
        Counts { samples: 1, tokens, groups: Matrix::default(), sizes: self.state.sizes().collect() }
    }

    /// Adds the current state to the counts of earlier ones, so that estimates average over them all. Returns
    /// false, and adds nothing, if the sum would pass 32 bits.
    ///
    /// # Errors
    /// If `sum` is of another model or other groups.
    pub fn add_counts_to(&self, sum: &mut Counts) -> Result<bool, Error> {
        sum.validate(self.spec())?;
        if ![0, self.state.groups.rows()].contains(&sum.groups.rows()) {
            return Err(Error::Counts("they have other groups"));
        }
        let fits = sum.mass() + self.state.mass() <= u32::MAX.into();
        if fits {
            sum.samples += 1;
            sum.tokens.add(self.token_rows());
            sum.groups.add(self.group_rows());
            sum.sizes.iter_mut().zip(self.state.sizes()).for_each(|(size, more)| *size += more);
        }
        Ok(fits)
    }

    fn token_rows(&self) -> impl Fn(usize, &mut RowChunk) + Sync {
        |token, chunk| {
            self.state.emission.table.row(token).for_each(|column, count| chunk.push(column, count))
        }
    }

    /// A group of one piece has no row in the table, so it is counted from the assignment.
    fn group_rows(&self) -> impl Fn(usize, &mut RowChunk) + Sync {
        let alone = std::sync::LazyLock::new(|| {
            let mut pieces = vec![0..0; self.state.groups.rows()];
            self.layout.alone().for_each(|(piece, group)| pieces[group] = piece..piece + 1);
            pieces
        });
        move |group, chunk| {
            self.state.groups.row(group).for_each(|column, count| chunk.push(column, count));
            CountRow::Listed(&self.current.components[self.layout.sites(alone[group].clone())])
                .for_each(|component, count| chunk.push(self.spec().mixing.column(component), count));
        }
    }
}
