//! Agreement between annotators, and the paper's rules for outliers.

use std::collections::{BTreeMap, BTreeSet};

use super::{Judgement, Mean, Pairs};
use crate::Error;
use crate::error::require;

/// The work grows with the square of this.
const MAX_ANNOTATORS_A_PAIR: usize = 1000;
/// An annotator whose mean correlation with the others is higher keeps every complete batch.
const TRUSTED: f64 = 0.6;
/// A rating is plausible within this distance of the other annotators' mean.
const TOLERANCE: f64 = 2.0;

/// Spearman's rho between two annotators, over the pairs that both rated.
struct Link {
    annotators: [u32; 2],
    rho: f64,
    shared: usize,
}

/// For each pair, its annotators and their ratings. Someone who rated it twice has the mean.
type Panels = Vec<BTreeMap<u32, f64>>;

impl Pairs {
    /// Spearman's rho between each two annotators, averaged with the number of pairs that both rated as its
    /// weight. It is `None` unless some two have three pairs in common and vary in their ratings of them.
    ///
    /// # Errors
    /// If a pair has more than 1,000 annotators.
    pub fn agreement(&self) -> Result<Option<f64>, Error> {
        let mut mean = Mean::default();
        self.for_each_link(&self.panels()?, |link| mean.add(link.rho, link.shared as f64));
        Ok(mean.get())
    }

    /// The same pairs without the ratings that the paper's rules discard.
    ///
    /// - An annotator whose mean rho with the others is negative loses every rating.
    /// - One whose mean is from 0 to 0.6 keeps a batch only if two in five of its ratings are within 2.0 of the
    ///   other annotators' mean.
    /// - Anyone loses a batch in which they left a pair unrated.
    ///
    /// Ratings with no batch are judged by the first rule alone, and those with no annotator by none.
    ///
    /// # Errors
    /// As [`agreement`](Self::agreement).
    pub fn without_outliers(&self) -> Result<Self, Error> {
        let panels = self.panels()?;
        let mut rhos = vec![Mean::default(); self.annotators.len()];
        self.for_each_link(&panels, |link| {
            link.annotators.iter().for_each(|&a| rhos[a as usize].add(link.rho, 1.0))
        });

        let mut batches = vec![BTreeSet::new(); self.batches.len()];
        let mut assignments = BTreeMap::<(u32, u32), BTreeSet<usize>>::new();
        for &Judgement { pair, annotator, batch, .. } in &self.judgements {
            if let Some((annotator, batch)) = annotator.zip(batch) {
                batches[batch as usize].insert(pair);
                assignments.entry((annotator, batch)).or_default().insert(pair);
            }
        }
        assignments.retain(|&(annotator, batch), rated| {
            let is_trusted = rhos[annotator as usize].get().is_some_and(|rho| rho > TRUSTED);
            let plausible = rated.iter().filter(|&&pair| is_plausible(&panels[pair], annotator)).count();
            rated.len() == batches[batch as usize].len() && (is_trusted || plausible * 5 >= rated.len() * 2)
        });

        let mut kept = self.clone();
        kept.judgements.retain(|&Judgement { annotator, batch, .. }| {
            annotator.is_none_or(|annotator| {
                rhos[annotator as usize].get().is_none_or(|rho| rho >= 0.0)
                    && batch.is_none_or(|batch| assignments.contains_key(&(annotator, batch)))
            })
        });
        Ok(kept)
    }

    fn panels(&self) -> Result<Panels, Error> {
        let mut panels = vec![BTreeMap::<u32, Mean>::new(); self.pairs.len()];
        for &Judgement { pair, value, annotator, .. } in &self.judgements {
            if let Some(annotator) = annotator {
                panels[pair].entry(annotator).or_default().add(value, 1.0);
            }
        }
        let largest = panels.iter().map(BTreeMap::len).max().unwrap_or(0);
        require(largest <= MAX_ANNOTATORS_A_PAIR, "the annotators of one pair", "at most 1,000", largest)?;
        let means =
            |panel: BTreeMap<u32, Mean>| panel.into_iter().filter_map(|(a, m)| Some((a, m.get()?))).collect();
        Ok(panels.into_iter().map(means).collect())
    }

    fn for_each_link(&self, panels: &Panels, mut visit: impl FnMut(Link)) {
        let mut rated = vec![Vec::new(); self.annotators.len()];
        for panel in panels {
            panel.iter().for_each(|(&annotator, &value)| rated[annotator as usize].push((panel, value)));
        }
        for (first, rated) in (0..).zip(rated) {
            let mut shared = BTreeMap::<u32, (Vec<f64>, Vec<f64>)>::new();
            for (panel, value) in rated {
                for (&second, &other) in panel.range(first + 1..) {
                    shared.entry(second).or_default().extend([(value, other)]);
                }
            }
            for (second, (own, others)) in shared {
                if let Ok(rho) = tm_eval::spearman(&own, &others) {
                    visit(Link { annotators: [first, second], rho: rho.coefficient, shared: own.len() });
                }
            }
        }
    }
}

/// A rating that nobody else gave cannot be faulted.
fn is_plausible(panel: &BTreeMap<u32, f64>, annotator: u32) -> bool {
    let mut others = Mean::default();
    panel.iter().filter(|(other, _)| **other != annotator).for_each(|(_, &value)| others.add(value, 1.0));
    others.get().is_none_or(|mean| (panel[&annotator] - mean).abs() <= TOLERANCE)
}
