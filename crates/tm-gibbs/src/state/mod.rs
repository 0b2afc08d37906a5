//! The counts that a block reads, and the changes that wait for its end.

mod alphas;
pub(crate) mod layout;

use self::alphas::Alphas;
use crate::simd::{Rescaling, padded};
use crate::table::emission::Emission;
use crate::table::{Moves, Table};
use crate::{Grain, GroupPriors, MAX_UNIT_TOKENS, Spec};

/// Everything that is frozen while a block runs.
#[derive(Clone)]
pub(crate) struct State {
    pub spec: Spec,
    pub emission: Emission,
    pub groups: Table,
    pub totals: Totals,
    /// The sum of all the totals of tokens.
    pub token_count: i32,
    pub group_priors: GroupPriors,
    pub alphas: Alphas,
    pub rescaling: Rescaling,
    /// No count in the token table can pass this.
    largest_count: u32,
}

impl State {
    pub fn new(
        spec: Spec,
        emission: Emission,
        groups: Table,
        totals: Totals,
        token_count: i32,
        largest_count: u32,
    ) -> Self {
        let (group_priors, rescaling) = (GroupPriors::default(), Self::rescaling(&emission, largest_count));
        let alphas = Alphas::new(&spec.mixing, &group_priors, &groups);
        Self { spec, emission, groups, totals, token_count, group_priors, alphas, rescaling, largest_count }
    }

    pub fn set_spec(&mut self, spec: Spec) {
        if spec.kinds != self.spec.kinds {
            self.emission.set_priors(&spec, 1.0);
        }
        self.rescaling = Self::rescaling(&self.emission, self.largest_count);
        self.alphas = Alphas::new(&spec.mixing, &self.group_priors, &self.groups);
        self.spec = spec;
    }

    pub fn set_group_priors(&mut self, priors: GroupPriors) {
        self.alphas = Alphas::new(&self.spec.mixing, &priors, &self.groups);
        self.group_priors = priors;
    }

    /// The bags or tokens in each component.
    pub fn sizes(&self) -> impl Iterator<Item = u32> {
        let sizes = if self.spec.grain == Grain::Bag { &self.totals.bags } else { &self.totals.tokens[0] };
        sizes[..self.spec.mixing.components()].iter().map(|&size| size as u32)
    }

    /// A bound on the sum of all the counts of any one table.
    pub fn mass(&self) -> u64 {
        let groups = self.groups.fixed_total() + self.sizes().map(u64::from).sum::<u64>();
        groups.max(self.token_count as u64).max(1)
    }

    /// Carries out the moves of a block.
    pub fn apply<'a>(
        &mut self,
        changes: impl Iterator<Item = &'a Changes> + Clone + Sync + Send,
        on_threads: bool,
    ) {
        self.emission.table.apply(changes.clone().map(|changes| &changes.tokens), on_threads);
        self.groups.apply(changes.map(|changes| &changes.groups), on_threads);
    }

    fn rescaling(emission: &Emission, largest_count: u32) -> Rescaling {
        let (least, most) = emission.prior_range;
        // A repeated token adds its earlier uses to its count.
        let repeats = largest_count.min(MAX_UNIT_TOKENS as u32);
        Rescaling::between(least, most + f64::from(largest_count) + f64::from(repeats))
    }
}

/// Sums by column of the token table, or changes to them.
#[derive(Clone)]
pub(crate) struct Totals {
    /// Tokens of each kind.
    pub tokens: Vec<Vec<i32>>,
    /// Bags. A model of tokens leaves this alone.
    pub bags: Vec<i32>,
}

impl Totals {
    pub fn zero(spec: &Spec) -> Self {
        let zeros = vec![0; padded(spec.columns())];
        Self { tokens: vec![zeros.clone(); spec.kinds.len()], bags: zeros }
    }

    /// Adds `changes`, and sets them to zero.
    fn absorb(&mut self, changes: &mut Self) {
        let rows =
            self.tokens.iter_mut().zip(&mut changes.tokens).chain([(&mut self.bags, &mut changes.bags)]);
        for (totals, changes) in rows {
            totals.iter_mut().zip(changes).for_each(|(total, change)| *total += std::mem::take(change));
        }
    }
}

/// The changes to the counts from one thread's draws in the current block.
#[derive(Clone)]
pub(crate) struct Changes {
    pub tokens: Moves,
    pub groups: Moves,
    pub totals: Totals,
    /// Bags or tokens that changed component.
    pub moved: usize,
}

impl Changes {
    pub fn none(state: &State) -> Self {
        let (tokens, groups) = (state.emission.table.no_moves(), state.groups.no_moves());
        Self { tokens, groups, totals: Totals::zero(&state.spec), moved: 0 }
    }

    /// Ends a block whose moves have been applied.
    pub fn clear_into(&mut self, totals: &mut Totals) {
        self.tokens.clear();
        self.groups.clear();
        totals.absorb(&mut self.totals);
    }
}
