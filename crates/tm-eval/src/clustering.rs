//! How well clusters, such as each post's topic, match known classes.

use std::hash::Hash;

use serde::{Deserialize, Serialize};

use crate::contingency::count_pairs;
use crate::error::Error;

/// The match between clusters and classes. Each score is 1 when they are the same but for their names.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Clustering {
    /// Mutual information over the arithmetic mean of the two entropies, from 0 to 1.
    pub nmi: f64,
    /// Agreement on which pairs of items belong together, with chance at 0.
    pub adjusted_rand: f64,
    /// The share of items that are of their cluster's commonest class. More clusters raise it.
    pub purity: f64,
}

/// Scores the cluster of each item against its true class.
///
/// # Errors
///
/// The lists are empty or differ in length, or both put all items in one group or each in its own.
///
/// ```
/// let scores = tm_eval::clustering(&["sport", "sport", "food", "food"], &[7, 7, 2, 5])?;
/// assert_eq!(scores.purity, 1.0);
/// assert!((scores.nmi - 0.8).abs() < 1e-12);
/// # Ok::<(), tm_eval::Error>(())
/// ```
pub fn clustering(classes: &[impl Hash + Ord], clusters: &[impl Hash + Ord]) -> Result<Clustering, Error> {
    let items = classes.len() as u64;
    let mut cells = count_pairs(classes, clusters)?;
    let total = |cells: &[(_, _, u64)]| cells.iter().map(|cell| cell.2).sum::<u64>();
    let joint = Partition::new(cells.iter().map(|cell| cell.2), items);
    let by_class = Partition::new(cells.chunk_by(|a, b| a.0 == b.0).map(total), items);

    cells.sort_by_key(|cell| cell.1);
    let cluster_cells = cells.chunk_by(|a, b| a.1 == b.1);
    let by_cluster = Partition::new(cluster_cells.clone().map(total), items);
    let in_majority: u64 = cluster_cells.filter_map(|cells| cells.iter().map(|cell| cell.2).max()).sum();

    let all_pairs = pairs_among(items);
    if by_class.pairs == by_cluster.pairs && [0, all_pairs].contains(&by_class.pairs) {
        return Err(Error::TrivialPartitions);
    }
    let entropies = by_class.entropy + by_cluster.entropy;
    Ok(Clustering {
        nmi: (2.0 * (entropies - joint.entropy) / entropies).clamp(0.0, 1.0),
        adjusted_rand: adjusted_rand(joint.pairs, by_class.pairs, by_cluster.pairs, all_pairs),
        purity: in_majority as f64 / items as f64,
    })
}

/// What the scores need to know of one way to group the items.
struct Partition {
    entropy: f64,
    /// Pairs of items that share a group.
    pairs: u128,
}

impl Partition {
    fn new(group_sizes: impl Iterator<Item = u64>, items: u64) -> Self {
        let mut partition = Self { entropy: 0.0, pairs: 0 };
        for size in group_sizes {
            let share = size as f64 / items as f64;
            partition.entropy -= share * share.ln();
            partition.pairs += pairs_among(size);
        }
        partition
    }
}

fn pairs_among(items: u64) -> u128 {
    u128::from(items) * u128::from(items - 1) / 2
}

/// From the numbers of pairs that are together in both partitions, in the first, in the second, and of all pairs.
fn adjusted_rand(both: u128, first: u128, second: u128, all: u128) -> f64 {
    // Subtracting as integers keeps the small differences between huge counts exact.
    let [only_first, only_second, neither] = [first - both, second - both, all + both - first - second];
    let product = |a: u128, b: u128| a as f64 * b as f64;
    2.0 * (product(both, neither) - product(only_first, only_second))
        / (product(first, all - second) + product(second, all - first))
}
