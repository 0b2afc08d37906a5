//! The sampler: a model, its data, and the current assignment.

mod counts;
mod partition;
mod start;
mod sweep;

use serde::{Deserialize, Serialize};

use crate::kernel::PieceWeights;
use crate::state::State;
use crate::state::layout::Layout;
use crate::{Counts, Error, Estimates, GroupPriors, Schedule, SimdLevel, Spec, Statistics, Units, Weights};
use partition::{Partition, partition};
use start::{Initialiser, first_state};
use sweep::Worker;

/// [`Schedule::Auto`] is exact up to this many tokens.
const EXACT_UP_TO_TOKENS: usize = 2_000;

/// How a [`Sampler`] runs. Threads come from rayon's current pool, and do not change the result.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Where all randomness comes from.
    pub seed: u64,
    /// When moves are applied.
    pub schedule: Schedule,
    /// The instructions to use.
    pub simd: SimdLevel,
    /// Counts from earlier data, which stay where they are: see [`Estimates::carry_over`].
    pub carried: Option<Counts>,
}

/// The state of the Markov chain. With the model and the data, it is enough to [resume](Sampler::resume) a sampler.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Assignment {
    /// The sweeps made so far.
    pub sweeps: u64,
    /// The component of each bag or of each token, in the order of the input.
    pub components: Vec<u16>,
    /// Whether each token is in the background, with each unit's tokens in order of kind and then of id.
    /// Empty for a model without one.
    pub background: Vec<bool>,
}

/// A collapsed Gibbs sampler.
///
/// ```
/// use tm_gibbs::{Kind, Mixing, Options, Sampler, Spec, Unit};
///
/// let posts = [[0, 1, 0], [2, 3, 3], [1, 1, 0], [3, 2, 2]];
/// let units: Vec<_> = posts.iter().map(|words| Unit::new(0, [words.to_vec()])).collect();
/// let spec = Spec::bags(Mixing::symmetric(2, 1.0), [Kind::symmetric(4, 0.001)]);
/// let mut sampler = Sampler::new(spec, &units, Options::default())?;
/// for _ in 0..20 {
///     sampler.sweep();
/// }
/// let topics = sampler.assignment().components;
/// assert!(topics[0] == topics[2] && topics[1] == topics[3] && topics[0] != topics[1]);
/// # Ok::<(), tm_gibbs::Error>(())
/// ```
#[derive(Clone)]
pub struct Sampler {
    state: State,
    layout: Layout,
    /// In the order of the layout.
    current: Assignment,
    seed: u64,
    simd: SimdLevel,
    workers: Vec<Option<Box<Worker>>>,
}

impl Sampler {
    /// Starts each unit where it asks to, and otherwise at random. In a model of tokens, a token with a
    /// leaning starts where it leans most.
    ///
    /// # Errors
    /// If the model is invalid, a unit or the carried counts do not fit it, or a limit is passed.
    pub fn new(spec: Spec, units: &(impl Units + ?Sized), options: Options) -> Result<Self, Error> {
        Self::build(spec, units, options, None, None)
    }

    /// The same, but nothing starts in a component that `weights` rule out, whatever it asks for or leans to.
    /// The weights are not kept: pass them to each [`sweep_with`](Self::sweep_with).
    ///
    /// # Errors
    /// As [`new`](Self::new), or if a unit's [`Weights`] are invalid.
    pub fn new_with(
        spec: Spec,
        units: &(impl Units + ?Sized),
        options: Options,
        weights: &dyn Weights,
    ) -> Result<Self, Error> {
        Self::build(spec, units, options, None, Some(weights))
    }

    /// Carries on from an [`assignment`](Self::assignment), exactly as the sampler that it came from would have.
    /// If that had [group priors](Self::set_group_priors), set them again.
    ///
    /// # Errors
    /// As [`new`](Self::new), or if the assignment is of other units.
    pub fn resume(
        spec: Spec,
        units: &(impl Units + ?Sized),
        options: Options,
        assignment: &Assignment,
    ) -> Result<Self, Error> {
        Self::build(spec, units, options, Some(assignment), None)
    }

    fn build(
        spec: Spec,
        units: &(impl Units + ?Sized),
        options: Options,
        given: Option<&Assignment>,
        weights: Option<&dyn Weights>,
    ) -> Result<Self, Error> {
        spec.validate()?;
        let Options { seed, schedule, simd, carried } = options;
        carried.iter().try_for_each(|counts| counts.validate(&spec))?;
        let lay_out = |exact| partition(&spec, units, exact, Initialiser::new(&spec, seed, given, weights));
        let (Partition { mut layout, assignment }, frequencies) = match lay_out(schedule == Schedule::Exact)?
        {
            (blocked, _)
                if schedule == Schedule::Auto && blocked.layout.tokens.len() <= EXACT_UP_TO_TOKENS =>
            {
                lay_out(true)?
            }
            laid_out => laid_out,
        };
        let state = first_state(spec, &mut layout, frequencies, carried.as_ref())?;
        let current = Assignment { sweeps: given.map_or(0, |given| given.sweeps), ..assignment };
        let mut sampler = Self { state, layout, current, seed, simd, workers: Vec::new() };
        sampler.fill_tables();
        Ok(sampler)
    }

    /// Draws every bag or token once, and returns the share of them that changed component.
    pub fn sweep(&mut self) -> f64 {
        self.sweep_under(None)
    }

    /// The same, with each probability multiplied by its weight. Each sweep may have other weights.
    ///
    /// # Errors
    /// With the first unit whose [`Weights`] are invalid. The sweep is made all the same, with such units
    /// unweighted, so the sampler can carry on.
    pub fn sweep_with(&mut self, weights: &dyn Weights) -> Result<f64, Error> {
        let weights = PieceWeights::new(weights);
        let moved = self.sweep_under(Some(&weights));
        weights.finish().map(|()| moved)
    }

    /// The sweeps made so far.
    pub fn sweeps(&self) -> u64 {
        self.current.sweeps
    }

    /// The number of tokens being sampled.
    pub fn token_count(&self) -> usize {
        self.layout.tokens.len()
    }

    /// The model, with its priors as they are now.
    pub fn spec(&self) -> &Spec {
        &self.state.spec
    }

    /// Changes the priors.
    ///
    /// # Errors
    /// If `spec` is invalid, or differs in anything else.
    pub fn set_priors(&mut self, spec: Spec) -> Result<(), Error> {
        spec.validate()?;
        if !spec.has_shape_of(self.spec()) {
            return Err(Error::Spec("only the priors of a running sampler can change"));
        }
        self.state.set_spec(spec);
        Ok(())
    }

    /// The groups that have their own alpha.
    pub fn group_priors(&self) -> &GroupPriors {
        &self.state.group_priors
    }

    /// Gives groups their own alpha, in place of any that they had. Sweeps, [`statistics`](Self::statistics) and
    /// [`estimates`](Self::estimates) all use it.
    ///
    /// # Errors
    /// If `priors` do not fit the model.
    pub fn set_group_priors(&mut self, priors: GroupPriors) -> Result<(), Error> {
        priors.validate(self.spec())?;
        self.state.set_group_priors(priors);
        Ok(())
    }

    /// The current state of the chain.
    pub fn assignment(&self) -> Assignment {
        let mut assignment = Assignment { sweeps: self.sweeps(), ..Assignment::default() };
        assignment.components.reserve_exact(self.current.components.len());
        for piece in self.layout.places.iter().map(|&piece| piece as usize..piece as usize + 1) {
            assignment.components.extend(&self.current.components[self.layout.sites(piece.clone())]);
            assignment
                .background
                .extend(self.current.background.get(self.layout.span(piece)).unwrap_or_default());
        }
        assignment
    }

    /// The probabilities from which the kernel would now draw the bag or token at `site` in the order of the
    /// input, if there is one.
    pub fn conditional(&self, site: usize) -> Option<Vec<f64>> {
        self.conditional_under(site, None)
    }

    /// The same for [`sweep_with`](Self::sweep_with).
    ///
    /// # Errors
    /// If the [`Weights`] of the site's unit are invalid.
    pub fn conditional_with(&self, site: usize, weights: &dyn Weights) -> Result<Option<Vec<f64>>, Error> {
        let weights = PieceWeights::new(weights);
        let probabilities = self.conditional_under(site, Some(&weights));
        weights.finish().map(|()| probabilities)
    }

    /// The estimates of the current state.
    ///
    /// # Errors
    /// If their table would be [too large](Error::TableTooLarge).
    pub fn estimates(&self) -> Result<Estimates, Error> {
        Estimates::new(self.spec().clone(), self.counts())?.with_group_priors(self.group_priors().clone())
    }

    /// What the likelihood of the current state, and so the fitting of priors, depends on.
    pub fn statistics(&self) -> Statistics<'_> {
        Statistics::gather(&self.state, &self.layout, &self.current.components)
    }
}
