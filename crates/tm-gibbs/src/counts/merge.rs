//! Merging components.
//!
//! A sampler of bags moves one bag at a time, so it cannot part two themes that share a component, or join two
//! components that share a theme. Starting with too many components and merging them gets round both.

use rayon::prelude::*;

use crate::Counts;

/// Components are compared on so many of the commonest tokens.
const TOKENS: usize = 4096;
/// What is added to every count.
const SMOOTHING: f64 = 0.1;

/// The order in which components merge: see [`Counts::dendrogram`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dendrogram {
    components: usize,
    /// Each component that goes, and the earlier one that it joins.
    merges: Vec<(usize, usize)>,
}

impl Dendrogram {
    /// A new number for each component, once they are merged down to `target`, or as far as the dendrogram goes.
    pub fn cut(&self, target: usize) -> Vec<u16> {
        let mut into: Vec<_> = (0..self.components).collect();
        let merges = self.merges.iter().take(self.components.saturating_sub(target));
        merges.for_each(|&(gone, kept)| into[gone] = kept);
        let (mut numbers, mut next) = (Vec::with_capacity(self.components), 0..);
        for (component, kept) in into.into_iter().enumerate() {
            numbers.push(if kept == component { next.next().unwrap_or(0) } else { numbers[kept] });
        }
        numbers
    }
}

impl Counts {
    /// A new number below `target` for each component: the [`dendrogram`](Self::dendrogram), cut there.
    pub fn merged(&self, target: usize) -> Vec<u16> {
        self.dendrogram(target).cut(target)
    }

    /// Merges the two components whose tokens lose least likelihood by sharing a distribution, again and again, until
    /// `fewest` are left. Time grows with the square of the number of components.
    pub fn dendrogram(&self, fewest: usize) -> Dendrogram {
        let mut clusters = self.clusters();
        let merge = MergeLoss::new(self.tokens.rows().min(TOKENS));
        let losses = |clusters: &[Cluster], of: usize, with: &[usize]| -> Vec<f64> {
            with.par_iter()
                .with_min_len(16)
                .map(|&other| merge.loss(&clusters[of], &clusters[other]))
                .collect()
        };
        let mut alive: Vec<_> = (0..clusters.len()).collect();
        // `loss[a][b]` is kept for `b < a`.
        let mut loss: Vec<_> = alive.iter().map(|&of| losses(&clusters, of, &alive[..of])).collect();
        let mut merges = Vec::new();
        while alive.len() > fewest.max(1) {
            let pairs =
                alive.iter().enumerate().flat_map(|(at, &a)| alive[..at].iter().map(move |&b| (a, b)));
            let Some((gone, kept)) = pairs.min_by(|x, y| loss[x.0][x.1].total_cmp(&loss[y.0][y.1])) else {
                break;
            };
            let sums = clusters[gone].counts.iter().zip(&clusters[kept].counts).map(|(a, b)| a + b);
            clusters[kept] = Cluster::new(sums.collect());
            alive.retain(|&cluster| cluster != gone);
            merges.push((gone, kept));
            for (&other, new) in
                alive.iter().zip(losses(&clusters, kept, &alive)).filter(|pair| *pair.0 != kept)
            {
                loss[other.max(kept)][other.min(kept)] = new;
            }
        }
        Dendrogram { components: clusters.len(), merges }
    }

    fn clusters(&self) -> Vec<Cluster> {
        let mut rows: Vec<_> = (0..self.tokens.rows()).collect();
        rows.sort_by_cached_key(|&row| std::cmp::Reverse(self.tokens.row_total(row)));
        rows.truncate(TOKENS);
        let mut counts = vec![vec![0; rows.len()]; self.sizes.len()];
        for (token, &row) in rows.iter().enumerate() {
            // The background's column is past the components.
            for (column, count) in self.tokens.row(row).filter(|cell| cell.0 < self.sizes.len()) {
                counts[column][token] = count;
            }
        }
        counts.into_iter().map(Cluster::new).collect()
    }
}

struct Cluster {
    counts: Vec<u32>,
    /// The tokens that it has.
    present: Vec<u16>,
    total: f64,
}

impl Cluster {
    fn new(counts: Vec<u32>) -> Self {
        let present = (0..counts.len() as u16).filter(|&token| counts[usize::from(token)] > 0).collect();
        Self { total: counts.iter().copied().map(f64::from).sum(), present, counts }
    }
}

struct MergeLoss {
    /// [`term`](Self::term) for small counts.
    terms: Vec<f64>,
    smoothing_total: f64,
}

impl MergeLoss {
    fn new(tokens: usize) -> Self {
        let terms = (0..1 << 12).map(|count| gain(count.into(), SMOOTHING)).collect();
        Self { terms, smoothing_total: SMOOTHING * tokens.max(1) as f64 }
    }

    fn term(&self, count: u32) -> f64 {
        self.terms.get(count as usize).copied().unwrap_or_else(|| gain(count.into(), SMOOTHING))
    }

    /// Only the tokens that both have, and the totals, change the likelihood.
    fn loss(&self, a: &Cluster, b: &Cluster) -> f64 {
        let fewer = if a.present.len() < b.present.len() { &a.present } else { &b.present };
        let counts = fewer.iter().map(|&token| (a.counts[usize::from(token)], b.counts[usize::from(token)]));
        let shared: f64 = counts.map(|(a, b)| self.term(a + b) - self.term(a) - self.term(b)).sum();
        let total = |count| gain(count, self.smoothing_total);
        total(a.total + b.total) - total(a.total) - total(b.total) - shared
    }
}

/// How much `x ln x` grows from `prior` to `prior + count`.
fn gain(count: f64, prior: f64) -> f64 {
    (count + prior) * libm::log(count + prior) - prior * libm::log(prior)
}
