//! Counts of the pairs of labels that two labellings give the same items.

use std::hash::Hash;

use hashbrown::HashMap;

use crate::error::{Error, at_least, same_length};

/// Each pair of labels that occurs, in order, with its count. Sparse, since every item may have its own label.
pub(crate) fn count_pairs<'a, A: Hash + Ord, B: Hash + Ord>(
    first: &'a [A],
    second: &'a [B],
) -> Result<Vec<(&'a A, &'a B, u64)>, Error> {
    same_length(first.len(), second.len())?;
    at_least(1, "labelled items", first.len())?;
    let mut counts = HashMap::new();
    first.iter().zip(second).for_each(|pair| *counts.entry(pair).or_insert(0) += 1);
    let mut cells: Vec<_> = counts.into_iter().map(|((a, b), count)| (a, b, count)).collect();
    cells.sort_unstable();
    Ok(cells)
}
