//! A trained model's distributions.

use crate::simd::{Aligned, Rescaling, row_of};
use crate::table::Table;
use crate::table::emission::Emission;
use crate::{Counts, Error, GroupPriors, Inferencer, Mixing, Spec};

/// What is known of a document before it is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Context {
    /// Only the prior.
    Prior,
    /// That it is like the corpus: the components' shares of it, held as firmly as the prior is.
    Corpus,
    /// That it carries on this group. A group with neither counts nor
    /// [its own prior](Estimates::with_group_priors) is treated as [`Corpus`](Self::Corpus).
    Group(usize),
}

/// The posterior means that follow from a model and its counts. They do not change.
///
/// A kind, token, component or group that the model lacks has no counts and no probability.
#[derive(Clone)]
pub struct Estimates {
    spec: Spec,
    group_priors: GroupPriors,
    first_rows: Vec<usize>,
    /// They may be sums over several states, and the priors in `emission` are multiplied to match.
    pub(crate) counts: Counts,
    pub(crate) emission: Emission,
    pub(crate) groups: Table,
    /// Tokens by kind and column.
    totals: Vec<Vec<u32>>,
    /// By kind and component: what turns a count plus its prior into a token's probability.
    pub(crate) scales: Vec<Aligned<f32>>,
    /// The same for the background's column.
    pub(crate) background_scale: f32,
    pub(crate) rescaling: Rescaling,
    /// By component: its label's share of its topic, if topics come first.
    pub(crate) psi: Vec<f32>,
    /// Counts plus priors for [`Context::Corpus`], by the column in which a group counts.
    pub(crate) corpus_shares: Vec<f32>,
}

impl Estimates {
    /// Checks that `counts` belong to `spec`, and prepares them for reading.
    ///
    /// # Errors
    /// If they do not, if `spec` is invalid, or if a table would be too large.
    pub fn new(spec: Spec, counts: Counts) -> Result<Self, Error> {
        spec.validate()?;
        counts.validate(&spec)?;
        let first_rows = spec.first_rows();
        let totals =
            first_rows.windows(2).map(|rows| counts.tokens.column_sums(rows[0]..rows[1], spec.columns()));
        let tokens = Table::frozen(spec.columns(), &counts.tokens, counts.samples)?;
        let mut estimates = Self {
            emission: Emission::new(&spec, tokens, counts.samples.into()),
            groups: Table::frozen(spec.mixing.alpha().len(), &counts.groups, counts.samples)?,
            totals: totals.collect(),
            counts,
            scales: Vec::new(),
            background_scale: 0.0,
            rescaling: Rescaling::between(1.0, 1.0),
            psi: Vec::new(),
            corpus_shares: Vec::new(),
            group_priors: GroupPriors::default(),
            first_rows,
            spec,
        };
        estimates.prepare_tokens();
        estimates.prepare_mixing();
        Ok(estimates)
    }

    /// Gives groups their own alpha in [`Context::Group`]. They are no part of the spec or the counts, so save them
    /// beside those.
    ///
    /// # Errors
    /// If `priors` do not fit the model.
    pub fn with_group_priors(self, priors: GroupPriors) -> Result<Self, Error> {
        priors.validate(&self.spec)?;
        Ok(Self { group_priors: priors, ..self })
    }

    /// The groups that have their own alpha.
    pub fn group_priors(&self) -> &GroupPriors {
        &self.group_priors
    }

    fn prepare_tokens(&mut self) {
        let (components, background) = (self.spec.mixing.components(), self.background_share());
        let mut least = 1.0f64;
        for kind in 0..self.spec.kinds.len() {
            let scale = |component| {
                (1.0 - background) * self.kind_share(kind, component) / self.mass(kind, component)
            };
            least = (0..components).map(scale).fold(least, f64::min);
            let scales = row_of((0..components).map(scale), self.emission.table.stride());
            self.scales.push(scales);
        }
        if background > 0.0 {
            self.background_scale = (background / self.mass(0, components)) as f32;
        }
        self.rescaling = Rescaling::between((least * self.emission.prior_range.0).max(1e-35), 1.0);
    }

    fn prepare_mixing(&mut self) {
        let mixing = &self.spec.mixing;
        let (topics, alpha) = (mixing.topics(), mixing.alpha());
        if let Mixing::TopicThenLabel { lambda, .. } = mixing {
            let weight = |at: usize| self.size(at) + lambda[at / topics];
            let sum = |topic| (topic..mixing.components()).step_by(topics).map(weight).sum::<f64>();
            let sums: Vec<_> = (0..topics).map(sum).collect();
            self.psi = (0..mixing.components()).map(|at| (weight(at) / sums[at % topics]) as f32).collect();
        }
        let mut weights = alpha.to_vec();
        for component in 0..mixing.components() {
            weights[mixing.column(component)] += self.size(component);
        }
        let scale = alpha.iter().sum::<f64>() / weights.iter().sum::<f64>();
        self.corpus_shares = weights.iter().map(|weight| (weight * scale) as f32).collect();
    }

    /// The model, with its priors.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// The counts, as [`new`](Self::new) took them.
    pub fn counts(&self) -> &Counts {
        &self.counts
    }

    /// The counts times `keep`, for a sampler that learns from new data on top of them
    /// ([`Options::carried`](crate::Options::carried)). Its model, `grown`, may have longer vocabularies.
    ///
    /// # Errors
    /// If `keep` is not from 0 to 1, or the counts cannot be [reshaped](Counts::reshaped) for `grown`.
    pub fn carry_over(&self, grown: &Spec, keep: f64, seed: u64) -> Result<Counts, Error> {
        if !(0.0..=1.0).contains(&keep) {
            return Err(Error::Counts("the share to keep must be from 0 to 1"));
        }
        Ok(self.counts.reshaped(&self.spec, grown)?.scaled(1, |_| keep, keep, seed))
    }

    /// Working memory for inference. Make one for each thread.
    pub fn inferencer(&self) -> Inferencer<'_> {
        Inferencer::new(self)
    }

    /// The mean number of bags or tokens in a component.
    pub fn size(&self, component: usize) -> f64 {
        self.mean(self.counts.sizes.get(component).copied().unwrap_or(0))
    }

    /// The mean number of tokens counted.
    pub fn total_tokens(&self) -> f64 {
        self.mean(self.totals.iter().flatten().sum())
    }

    /// Whether the counts include those of the groups.
    pub fn has_groups(&self) -> bool {
        self.groups.rows() > 0
    }

    /// Visits each topic that a group has chosen, with its mean count. Where labels come first, it visits components.
    #[inline]
    pub fn group_occurrences(&self, group: usize, mut visit: impl FnMut(usize, f64)) {
        self.counts.groups.row(group).for_each(|(column, count)| visit(column, self.mean(count)));
    }

    /// The probability of each component before any token is seen.
    pub fn shares(&self, context: Context) -> Vec<f64> {
        self.inferencer().infer(context, &[], None).iter().copied().map(f64::from).collect()
    }

    /// The probability that a token of `component` is of `kind`.
    pub fn kind_share(&self, kind: usize, component: usize) -> f64 {
        match &self.spec.kind_prior {
            _ if kind >= self.totals.len() || component >= self.spec.mixing.components() => 0.0,
            Some(gamma) => {
                let weight = |kind: usize| self.token_count(kind, component) + gamma[kind];
                weight(kind) / (0..gamma.len()).map(weight).sum::<f64>()
            }
            None => 1.0,
        }
    }

    /// The probability that a token comes from the background; 0 in a model without one.
    pub fn background_share(&self) -> f64 {
        self.spec.background.map_or(0.0, |prior| {
            (self.token_count(0, self.spec.mixing.components()) + prior) / (self.total_tokens() + 2.0 * prior)
        })
    }

    /// The probability of `token` among the tokens of its kind in `component`. One past the last component is
    /// the background, in a model that has one.
    #[inline]
    pub fn probability(&self, kind: usize, token: u32, component: usize) -> f64 {
        let Some(row) = self.row(kind, token).filter(|_| component < self.spec.columns()) else { return 0.0 };
        let handle = self.emission.table.handle(row);
        let count = f64::from(self.emission.table.at(handle).get(component));
        (count + f64::from(self.emission.prior(handle, component))) / self.mass(kind, component)
    }

    /// Visits each component in which `token` occurs, and then the background, with its mean count there.
    #[inline]
    pub fn occurrences(&self, kind: usize, token: u32, mut visit: impl FnMut(usize, f64)) {
        let counts = self.counts.tokens.row(self.row(kind, token).unwrap_or(usize::MAX));
        counts.for_each(|(column, count)| visit(column, self.mean(count)));
    }

    /// The mean number of tokens of `kind` in `component`.
    #[inline]
    pub fn token_count(&self, kind: usize, component: usize) -> f64 {
        self.mean(self.totals.get(kind).and_then(|totals| totals.get(component)).copied().unwrap_or(0))
    }

    /// The handle of a token that the model is known to have.
    #[inline(always)]
    pub(crate) fn handle(&self, kind: usize, token: u32) -> u32 {
        self.emission.table.handle(self.first_rows[kind] + token as usize)
    }

    #[inline]
    fn row(&self, kind: usize, token: u32) -> Option<usize> {
        ((token as usize) < self.spec.kinds.get(kind)?.prior.len())
            .then(|| self.first_rows[kind] + token as usize)
    }

    #[inline]
    fn mean(&self, sum: u32) -> f64 {
        f64::from(sum) / f64::from(self.counts.samples)
    }

    /// Counts plus priors, summed over a vocabulary.
    fn mass(&self, kind: usize, column: usize) -> f64 {
        f64::from(self.totals[kind][column]) + f64::from(self.emission.prior_sums[kind][column])
    }
}
