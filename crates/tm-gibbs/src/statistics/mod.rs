//! The joint likelihood of a sampler's state, and priors fitted to it.

mod urns;

use std::collections::BTreeMap;

use rand::{Rng, RngExt};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::urns::Learn;
use self::urns::{Histogram, LEARNED, Urns, bounded_scale, ln_rising, ln_rising_slope};
use crate::model::spec::factor;
use crate::state::State;
use crate::state::layout::Layout;
use crate::table::Table;
use crate::{Kind, Mixing, Spec};

/// What to learn of each prior.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Learning {
    /// The prior on a group's topics.
    pub alpha: Learn,
    /// The prior on labels.
    pub labels: Learn,
    /// The priors on tokens. Leanings keep their factors.
    pub tokens: Learn,
    /// The prior on the proportions of the kinds.
    pub kinds: Learn,
}

/// The counts of one state, in the form that its likelihood depends on.
#[derive(Clone)]
pub struct Statistics<'a> {
    pub(crate) spec: &'a Spec,
    tokens: &'a Table,
    /// Tokens by kind and column.
    totals: Vec<Vec<u32>>,
    /// The topics of the groups that share alpha: one set of urns, or one for each label where labels come first.
    topics: Vec<Urns>,
    /// The log-likelihood of the topics of the groups that have their own.
    own_priors: f64,
    labels: Urns,
    kinds: Urns,
    /// Tokens that are not in the background, and tokens that are.
    background: Urns,
}

impl<'a> Statistics<'a> {
    pub(crate) fn gather(state: &'a State, layout: &Layout, components: &[u16]) -> Self {
        let spec = &state.spec;
        let (mixing, topic_count) = (&spec.mixing, spec.mixing.topics());
        let labels_first = matches!(mixing, Mixing::LabelThenTopic { .. });
        let mut topics = vec![Urns::new(topic_count); mixing.alpha().len() / topic_count];
        let mut labels = Urns::new(mixing.labels());

        let places: Vec<_> =
            (0..mixing.alpha().len()).map(|at| (at / topic_count, at % topic_count)).collect();
        let mut sizes = vec![0; topics.len()];
        let label_sums =
            |alpha: &Vec<f64>| alpha.chunks(topic_count).map(|alpha| alpha.iter().sum()).collect();
        let own_sums: Vec<Vec<f64>> = state.group_priors.alphas.iter().map(label_sums).collect();
        let mut own_priors = 0.0;
        let mut add_group = |group: usize, cells: &[(usize, u32)]| {
            let own_row = state.group_priors.row(group);
            for &(column, count) in cells {
                let (label, topic) = places[column];
                match own_row {
                    Some(row) => own_priors += ln_rising(state.group_priors.alphas[row][column], count),
                    None => topics[label].outcomes[topic].add(count),
                }
                sizes[label] += count;
            }
            if labels_first {
                labels.add(sizes.iter().copied());
            }
            for (label, size) in sizes.iter_mut().map(std::mem::take).enumerate() {
                match own_row {
                    Some(row) => own_priors -= ln_rising(own_sums[row][label], size),
                    None => topics[label].draws.add(size),
                }
            }
        };
        let (mut cells, mut tally) = (Vec::new(), vec![0; places.len()]);
        for group in 0..state.groups.rows() {
            cells.clear();
            state.groups.row(group).for_each(|column, count| cells.push((column, count)));
            add_group(group, &cells);
        }
        for (piece, group) in layout.alone() {
            let columns =
                components[layout.sites(piece..piece + 1)].iter().map(|&at| mixing.column(at.into()));
            columns.clone().for_each(|column| tally[column] += 1);
            cells.clear();
            cells.extend(columns.map(|column| (column, std::mem::take(&mut tally[column]))));
            add_group(group, &cells);
        }
        if let Mixing::TopicThenLabel { .. } = mixing {
            (0..topic_count).for_each(|topic| labels.add(state.sizes().skip(topic).step_by(topic_count)));
        }

        let columns =
            |totals: &Vec<i32>| totals[..spec.columns()].iter().map(|&total| total as u32).collect();
        let totals: Vec<Vec<u32>> = state.totals.tokens.iter().map(columns).collect();
        let (mut kinds, mut background) = (Urns::new(totals.len()), Urns::new(2));
        (0..mixing.components()).for_each(|component| kinds.add(totals.iter().map(|kind| kind[component])));
        let in_background = totals[0].get(mixing.components()).copied().unwrap_or(0);
        background.add([state.token_count as u32 - in_background, in_background]);
        topics.iter_mut().for_each(Urns::sort);
        Self { spec, tokens: &state.emission.table, totals, topics, own_priors, labels, kinds, background }
    }

    /// The number of tokens counted, those carried over included.
    pub fn token_count(&self) -> u64 {
        self.totals.iter().flatten().copied().map(u64::from).sum()
    }

    /// The log of the joint probability of the tokens and the assignment. Tilts and weights are no part of it.
    pub fn log_likelihood(&self) -> f64 {
        let Spec { mixing, kinds, kind_prior, background, .. } = self.spec;
        let alphas = mixing.alpha().chunks(mixing.topics());
        let mut sum: f64 =
            self.topics.iter().zip(alphas).map(|(urns, alpha)| urns.log_likelihood(alpha)).sum();
        sum += self.own_priors;
        sum += mixing.label_prior().map_or(0.0, |prior| self.labels.log_likelihood(prior));
        sum += kind_prior.as_ref().map_or(0.0, |prior| self.kinds.log_likelihood(prior));
        sum += background.map_or(0.0, |prior| self.background.log_likelihood(&[prior; 2]));
        for ((kind, first), totals) in kinds.iter().zip(self.spec.first_rows()).zip(&self.totals) {
            sum += self.by_token(kind, first, ln_rising).iter().sum::<f64>();
            sum -=
                kind.prior_sums(totals.len()).iter().zip(totals).map(|(&x, &n)| ln_rising(x, n)).sum::<f64>();
        }
        sum
    }

    /// The model with priors that make this state likelier: the likeliest, by Minka's fixed point, except that
    /// a prior for each token takes one step towards it. Groups with their own alpha have no say in the shared one.
    pub fn fitted(&self, learning: Learning) -> Spec {
        let mut spec = self.spec.clone();
        let topics = spec.mixing.topics();
        let (alpha, labels) = match &mut spec.mixing {
            Mixing::Topic { alpha } => (alpha, None),
            Mixing::TopicThenLabel { alpha, lambda: prior }
            | Mixing::LabelThenTopic { gamma: prior, alpha } => (alpha, Some(prior)),
        };
        self.topics
            .iter()
            .zip(alpha.chunks_mut(topics))
            .for_each(|(urns, alpha)| urns.fit(alpha, learning.alpha));
        labels.into_iter().for_each(|prior| self.labels.fit(prior, learning.labels));
        spec.kind_prior.iter_mut().for_each(|prior| self.kinds.fit(prior, learning.kinds));
        for ((kind, first), totals) in spec.kinds.iter_mut().zip(self.spec.first_rows()).zip(&self.totals) {
            match learning.tokens {
                _ if totals.iter().all(|&total| total == 0) => {}
                Learn::Nothing => {}
                Learn::Scale => self.fit_scale(kind, first, totals),
                Learn::Each => self.fit_each(kind, first, totals),
            }
        }
        spec
    }

    /// Draws the number of tables that serve each topic in the Chinese restaurant franchise, which is what a
    /// hierarchical Dirichlet process needs to draw a new alpha. Groups with their own alpha are left out.
    pub fn draw_tables(&self, rng: &mut impl Rng) -> Vec<u64> {
        let tables = |(counts, &alpha): (&Histogram, &f64)| {
            let mut tables = 0;
            for (count, times) in counts.iter() {
                tables += u64::from(times);
                for seated in 1..count {
                    let chance = alpha / (alpha + f64::from(seated));
                    tables += (0..times).filter(|_| rng.random::<f64>() < chance).count() as u64;
                }
            }
            tables
        };
        self.topics.iter().flat_map(|urns| &urns.outcomes).zip(self.spec.mixing.alpha()).map(tables).collect()
    }

    /// For each token, `term` of its prior and its count, summed over the columns where it occurs.
    fn by_token(&self, kind: &Kind, first: usize, term: impl Fn(f64, u32) -> f64 + Sync) -> Vec<f64> {
        let factors = kind.factors();
        let sum = |(token, prior): (usize, &f64)| {
            let (factors, mut sum) = (factors(token), 0.0);
            self.tokens
                .row(first + token)
                .for_each(|column, count| sum += term(prior * factor(factors, column), count));
            sum
        };
        kind.prior.par_iter().enumerate().with_min_len(256).map(sum).collect()
    }

    /// The counts of the tokens that have each prior. Few priors are distinct.
    fn by_prior(&self, kind: &Kind, first: usize) -> BTreeMap<u64, Histogram> {
        let (mut by_prior, factors) = (BTreeMap::<u64, Histogram>::new(), kind.factors());
        for (token, prior) in kind.prior.iter().enumerate() {
            let row = self.tokens.row(first + token);
            if let factors @ Some(_) = factors(token) {
                row.for_each(|column, count| {
                    by_prior.entry((prior * factor(factors, column)).to_bits()).or_default().add(count);
                });
            } else {
                let counts = by_prior.entry(prior.to_bits()).or_default();
                row.for_each(|_, count| counts.add(count));
            }
        }
        by_prior.values_mut().for_each(Histogram::sort);
        by_prior
    }

    fn fit_scale(&self, kind: &mut Kind, first: usize, totals: &[u32]) {
        let (by_prior, sums) = (self.by_prior(kind, first), kind.prior_sums(totals.len()));
        let mut scale = 1.0;
        for _ in 0..100 {
            let slope = |x: f64, n| x * ln_rising_slope(x * scale, n);
            let above: f64 =
                by_prior.iter().map(|(&x, counts)| counts.sum(|n| slope(f64::from_bits(x), n))).sum();
            let step = above / sums.iter().zip(totals).map(|(&x, &n)| slope(x, n)).sum::<f64>();
            scale *= step;
            if (step - 1.0).abs() < 1e-4 {
                break;
            }
        }
        let scale = bounded_scale(&kind.prior, scale);
        kind.prior.iter_mut().for_each(|prior| *prior *= scale);
    }

    fn fit_each(&self, kind: &mut Kind, first: usize, totals: &[u32]) {
        let above = self.by_token(kind, first, |x, n| x * ln_rising_slope(x, n));
        let slopes: Vec<_> =
            kind.prior_sums(totals.len()).iter().zip(totals).map(|(&x, &n)| ln_rising_slope(x, n)).collect();
        let below = |factors| {
            slopes.iter().enumerate().map(|(column, slope)| slope * factor(factors, column)).sum::<f64>()
        };
        let mut belows = vec![below(None); above.len()];
        for leaning in &kind.leanings {
            let below = below(Some(&leaning.factors));
            leaning.tokens.iter().for_each(|&token| belows[token as usize] = below);
        }
        for ((prior, above), below) in kind.prior.iter_mut().zip(above).zip(belows) {
            *prior = (above / below).clamp(LEARNED.0, LEARNED.1);
        }
    }
}
