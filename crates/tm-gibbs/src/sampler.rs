//! The sampler: a model, its data, and the current assignment.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::deal::{Hand, deal};
use crate::kernel::{Kernel, Task};
use crate::layout::Layout;
use crate::matrix::{Matrix, Part};
use crate::row::Row;
use crate::start::{Starter, first_state, move_in};
use crate::state::{Changes, State};
use crate::weights::PieceWeights;
use crate::{
    Counts, Error, Estimates, GroupPriors, Schedule, SimdLevel, Spec, Statistics, Units, Weights, random,
};

/// On so few tokens [`Schedule::Auto`] is exact.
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

/// Where everything is, after some number of sweeps. With the model and the data, it is all of a sampler.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
#[derive(Clone, Debug)]
pub struct Sampler {
    state: State,
    layout: Layout,
    /// In the order of the layout.
    current: Assignment,
    seed: u64,
    simd: SimdLevel,
    workers: Vec<Option<Box<Worker>>>,
}

/// What one thread writes to. It is made by the first thread to need it: allocators keep threads' memory apart,
/// and two workers that shared a cache line would be slower than one.
#[derive(Clone, Debug)]
struct Worker {
    kernel: Kernel,
    changes: Changes,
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
        let lay_out = |exact| deal(&spec, units, exact, Starter::new(&spec, seed, given, weights));
        let (Hand { mut layout, assignment }, census) = match lay_out(schedule == Schedule::Exact)? {
            (hand, _) if schedule == Schedule::Auto && hand.layout.tokens.len() <= EXACT_UP_TO_TOKENS => {
                lay_out(true)?
            }
            dealt => dealt,
        };
        let state = first_state(spec, &mut layout, census, carried.as_ref())?;
        let current = Assignment { sweeps: given.map_or(0, |given| given.sweeps), ..assignment };
        let mut sampler = Self { state, layout, current, seed, simd, workers: Vec::new() };
        sampler.pass(|worker, task, _| move_in(task, &mut worker.changes));
        // Sweeps need less room for their moves than that took.
        sampler.workers.clear();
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

    fn sweep_under(&mut self, weights: Option<&PieceWeights<'_>>) -> f64 {
        let simd = self.simd;
        self.pass(|Worker { kernel, changes }, task, begins_block| {
            if begins_block {
                kernel.begin_block(task.state);
            }
            kernel.run(simd, task, weights, changes);
        });
        self.current.sweeps = self.current.sweeps.wrapping_add(1);
        let moved: usize =
            self.workers.iter_mut().flatten().map(|worker| std::mem::take(&mut worker.changes.moved)).sum();
        moved as f64 / self.current.components.len().max(1) as f64
    }

    /// Goes through the blocks. `work` does a task, and is told if that is its worker's first of a block.
    fn pass(&mut self, work: impl Fn(&mut Worker, &mut Task<'_>, bool) + Sync) {
        let shared = self.layout.blocks().flatten().any(|strip| self.layout.tasks(strip).nth(1).is_some());
        let threads = if shared { rayon::current_num_threads() } else { 1 };
        self.workers.resize(threads, None);
        if threads > 1 {
            // Entering the pool once saves putting this thread to sleep and waking it for every block.
            rayon::scope(|_| self.pass_blocks(&work));
        } else {
            self.pass_blocks(&work);
        }
    }

    fn pass_blocks(&mut self, work: &(impl Fn(&mut Worker, &mut Task<'_>, bool) + Sync)) {
        let Self { state, layout, current, seed, workers, .. } = self;
        let on_threads = workers.len() > 1;
        for block in layout.blocks() {
            let tasks = Mutex::new(tasks(state, layout, current, *seed, block));
            let next_task = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
            let take_tasks = |worker: &mut Option<Box<Worker>>| {
                for (done, mut task) in std::iter::from_fn(next_task).enumerate() {
                    let new =
                        || Box::new(Worker { kernel: Kernel::new(state), changes: Changes::none(state) });
                    work(worker.get_or_insert_with(new), &mut task, done == 0);
                }
            };
            if on_threads {
                workers.par_iter_mut().for_each(take_tasks);
            } else {
                workers.iter_mut().for_each(take_tasks);
            }
            drop(tasks);
            state.apply(workers.iter().flatten().map(|worker| &worker.changes), on_threads);
            workers.iter_mut().flatten().for_each(|worker| worker.changes.clear_into(&mut state.totals));
        }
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

    /// Where everything is now.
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

    fn conditional_under(&self, mut site: usize, weights: Option<&PieceWeights<'_>>) -> Option<Vec<f64>> {
        let piece = self.layout.places.iter().map(|&piece| piece as usize).find(|&piece| {
            site.checked_sub(self.layout.sites(piece..piece + 1).len()).map(|later| site = later).is_none()
        })?;
        let mut current = self.current.clone();
        let mut task =
            tasks(&self.state, &self.layout, &mut current, self.seed, std::iter::once(piece..piece + 1))
                .next()?;
        let mut kernel = Kernel::new(&self.state);
        kernel.begin_block(&self.state);
        Some(kernel.conditional(self.simd, &mut task, weights, site))
    }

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

    fn token_rows(&self) -> impl Fn(usize, &mut Part) + Sync {
        |token, part| self.state.emission.table.row(token).for_each(|column, count| part.push(column, count))
    }

    /// A group's counts are in the table, or else in a piece that is alone.
    fn group_rows(&self) -> impl Fn(usize, &mut Part) + Sync {
        let alone = std::sync::LazyLock::new(|| {
            let mut pieces = vec![0..0; self.state.groups.rows()];
            self.layout.alone().for_each(|(piece, group)| pieces[group] = piece..piece + 1);
            pieces
        });
        move |group, part| {
            self.state.groups.row(group).for_each(|column, count| part.push(column, count));
            Row::Listed(&self.current.components[self.layout.sites(alone[group].clone())])
                .for_each(|component, count| part.push(self.spec().mixing.column(component), count));
        }
    }
}

/// Cuts `strips`, which are in rising order, into tasks that each have their own part of the assignment.
fn tasks<'a>(
    state: &'a State,
    layout: &'a Layout,
    current: &'a mut Assignment,
    seed: u64,
    strips: impl Iterator<Item = Range<usize>>,
) -> impl Iterator<Item = Task<'a>> {
    let (sweep, mut components, mut background) =
        (current.sweeps, &mut current.components[..], &mut current.background[..]);
    let mut passed = 0;
    strips.flat_map(|strip| layout.tasks(strip)).map(move |pieces| {
        let skipped = std::mem::replace(&mut passed, pieces.end)..pieces.start;
        Task {
            state,
            layout,
            components: cut(&mut components, layout.sites(skipped.clone()), layout.sites(pieces.clone())),
            background: cut(&mut background, layout.span(skipped), layout.span(pieces.clone())),
            rng: random::stream(seed, sweep, pieces.start as u64),
            pieces,
        }
    })
}

/// Takes `skipped` and then `wanted` off the front of `rest`, unless that is empty, and returns the second.
fn cut<'a, T>(rest: &mut &'a mut [T], skipped: Range<usize>, wanted: Range<usize>) -> &'a mut [T] {
    let both = rest.split_off_mut(..skipped.len() + wanted.len());
    both.map_or(&mut [], |both| &mut both[skipped.len()..])
}
