//! A sweep: threads take the tasks of a block against frozen counts, and then apply its moves.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::start::count_first_assignment;
use super::{Assignment, Sampler};
use crate::kernel::{Kernel, PieceWeights, Task};
use crate::random;
use crate::state::layout::Layout;
use crate::state::{Changes, State};

/// What one thread writes to. It is made by the first thread to need it: allocators keep threads' memory apart,
/// and two workers that shared a cache line would be slower than one.
#[derive(Clone)]
pub(super) struct Worker {
    kernel: Kernel,
    changes: Changes,
}

impl Sampler {
    /// Fills the tables of a new sampler from its assignment.
    pub(super) fn fill_tables(&mut self) {
        self.pass(|worker, task, _| count_first_assignment(task, &mut worker.changes));
        // A sweep moves fewer tokens than this did, so the workers' buffers are too large to keep.
        self.workers.clear();
    }

    pub(super) fn conditional_under(
        &self,
        mut site: usize,
        weights: Option<&PieceWeights<'_>>,
    ) -> Option<Vec<f64>> {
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

    pub(super) fn sweep_under(&mut self, weights: Option<&PieceWeights<'_>>) -> f64 {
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
