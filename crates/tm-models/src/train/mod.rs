//! Training: from parameters and a corpus to a model.

mod checkpoint;
mod data;
mod feed;
mod finish;
mod hdp;
mod placing;
mod plan;
mod search;
mod setup;
pub(crate) mod spec;
mod update;
mod weights;

use std::fmt;
use std::sync::Arc;

use rayon::ThreadPool;
use serde::{Deserialize, Serialize};
use tm_corpus::Corpus;
use tm_gibbs::{Assignment, Counts, Options, Sampler, Spec, Statistics, Unit, Units, Weights};

use crate::{Document, Error, Params};
pub use checkpoint::Checkpoint;
pub(crate) use plan::most_averaging;
pub use plan::{Phase, Progress};
use setup::Setup;
pub(crate) use update::Unlearned;

/// A run that can be stepped, watched, saved and stopped.
///
/// ```
/// use tm_corpus::{Corpus, sample};
///
/// let corpus = Corpus::from_texts(sample::generate(2_000, 1))?;
/// let mut trainer = tm_models::Mtm::params(9).start(&corpus)?;
/// let at_first = trainer.log_likelihood();
/// while let Some(progress) = trainer.step()? {
///     if progress.moved < 0.1 {
///         break;
///     }
/// }
/// assert!(trainer.log_likelihood() > at_first);
/// let model = trainer.finish()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Trainer<'a> {
    setup: Setup<'a>,
    sampler: Sampler,
    run: RunState,
    phase: Phase,
    pool: Option<Arc<ThreadPool>>,
}

/// How far a run has come.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct RunState {
    trace: Vec<Progress>,
    /// The last sweep, known once the search is over.
    end: Option<u64>,
    /// The states averaged so far.
    sum: Option<Counts>,
}

impl<'a> Trainer<'a> {
    pub(crate) fn new(
        params: &Params,
        corpus: &'a Corpus,
        checkpoint: Option<Checkpoint>,
    ) -> Result<Self, Error> {
        let pool = params.threads.map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
        let pool = pool.transpose().map_err(|error| Error::Threads(error.to_string()))?.map(Arc::new);
        let mut trainer = on(&pool, || Self::prepare(params, corpus, checkpoint))?;
        trainer.pool = pool;
        Ok(trainer)
    }

    fn prepare(params: &Params, corpus: &'a Corpus, checkpoint: Option<Checkpoint>) -> Result<Self, Error> {
        let earlier =
            checkpoint.as_ref().is_some_and(Checkpoint::began_in_format_1).then(|| params.as_in_format_1());
        let setup = Setup::new(earlier.as_ref().unwrap_or(params), corpus)?;
        let (sampler, run) = match (checkpoint, params.origin.model()) {
            (Some(Checkpoint(saved)), _) => setup.resume(saved)?,
            (None, Some(model)) => (setup.start_from(model)?, RunState::default()),
            (None, None) => (setup.start()?, RunState::default()),
        };
        if sampler.token_count() == 0 {
            return Err(Error::NoTokens { posts: corpus.len() });
        }
        Ok(Self { phase: setup.phase_of(&run), setup, sampler, run, pool: None })
    }

    /// Makes one sweep, or none if the run is over.
    ///
    /// # Errors
    /// If a table of counts would be too large once the topics are split by sentiment, or a post's
    /// [weights](crate::Weighting) cannot be sampled from.
    pub fn step(&mut self) -> Result<Option<Progress>, Error> {
        on(&self.pool.clone(), || {
            let sweep = self.sweeps() + 1;
            if self.phase == Phase::Exploring && sweep > plan::EXPLORING_SWEEPS {
                self.begin_searching()?;
            }
            if self.phase == Phase::Searching && self.setup.plan.search_is_over(&self.run.trace) {
                self.begin_averaging()?;
            }
            if self.planned_sweeps().is_some_and(|end| sweep > end) {
                return Ok(None);
            }
            let moved = self.setup.data.sweep(&mut self.sampler)?;
            let progress = Progress { sweep, moved, log_likelihood: self.review(sweep)? };
            if self.run.end.is_some_and(|end| self.setup.plan.averages_with(end - sweep)) {
                match &mut self.run.sum {
                    // A sum that is full stays the average of the states that it has.
                    Some(sum) => _ = self.sampler.add_counts_to(sum)?,
                    None => self.run.sum = Some(self.counts()),
                }
            }
            self.run.trace.push(progress);
            Ok(Some(progress))
        })
    }

    /// Fits the priors and measures the likelihood, if they are due after `sweep`.
    fn review(&mut self, sweep: u64) -> Result<Option<f64>, Error> {
        let Setup { data, training, plan, .. } = &self.setup;
        let learning =
            self.setup.learning_at(sweep, &self.sampler).filter(|_| self.phase != Phase::Exploring);
        let redraws = data.config.definition.hierarchical
            && self.setup.sees_all_groups
            && sweep.is_multiple_of(hdp::EVERY);
        let checks = plan.checks_at(sweep) || self.planned_sweeps() == Some(sweep);
        if !(checks || redraws || learning.is_some()) {
            return Ok(None);
        }
        let statistics = self.sampler.statistics();
        let mut spec = learning.map(|learning| statistics.fitted(learning));
        if redraws {
            let spec = spec.get_or_insert_with(|| self.sampler.spec().clone());
            hdp::redraw_alpha(spec, &statistics, training.concentration, training.seed, sweep);
        }
        let log_likelihood = checks.then(|| per_token(&statistics));
        spec.map(|spec| self.sampler.set_priors(spec)).transpose()?;
        Ok(log_likelihood)
    }

    /// Comes down to the number of topics asked for.
    fn begin_searching(&mut self) -> Result<(), Error> {
        self.phase = Phase::Searching;
        let (topics, mut assignment) = (self.setup.data.config.topics, self.sampler.assignment());
        let merged = self.sampler.counts_without_groups().merged(topics);
        assignment.components.iter_mut().for_each(|topic| *topic = merged[usize::from(*topic)]);
        self.change_model(spec::with_topics(self.sampler.spec().clone(), topics), &assignment)
    }

    fn begin_averaging(&mut self) -> Result<(), Error> {
        self.phase = Phase::Averaging;
        self.run.end = Some(self.sweeps() + self.setup.plan.averaging);
        let has_labels = |phase| self.setup.samples_labels_in(phase);
        if has_labels(Phase::Averaging) && !has_labels(Phase::Searching) { self.add_labels() } else { Ok(()) }
    }

    /// Splits each topic by the sentiment of its posts.
    fn add_labels(&mut self) -> Result<(), Error> {
        let (data, mut assignment) = (&self.setup.data, self.sampler.assignment());
        data.each_assigned(&mut assignment.components, |post, components| {
            let offset = (data.likeliest_label(post).unwrap_or(0) * data.config.topics) as u16;
            components.iter_mut().for_each(|topic| *topic += offset);
        });
        self.change_model(spec::with_labels(self.sampler.spec(), &self.setup.first_spec), &assignment)
    }

    fn change_model(&mut self, spec: Spec, assignment: &Assignment) -> Result<(), Error> {
        let units = self.setup.data.units(&spec);
        // The old sampler goes first, so that the two are never in memory together.
        self.sampler = Sampler::new(spec.clone(), &[], Options::default())?;
        self.sampler = Sampler::resume(spec, &units, self.setup.options.clone(), assignment)?;
        Ok(())
    }

    fn counts(&self) -> Counts {
        match self.setup.data.config.document {
            Document::Author | Document::Corpus => self.sampler.counts(),
            Document::Post | Document::Hashtag => self.sampler.counts_without_groups(),
        }
    }

    /// The sweeps made so far.
    pub fn sweeps(&self) -> u64 {
        self.run.trace.len() as u64
    }

    /// The [vocabulary](crate::Model::vocabulary) that the model will have.
    pub fn vocabulary(&self) -> impl Iterator<Item = &str> {
        self.setup.data.vocabularies.dictionary.0.iter().flat_map(|names| names.iter())
    }

    /// The phase that the last sweep was in.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// How many of the corpus's posts count in the shares and are not trained on, being [repeats](Corpus::repeats).
    pub fn repeats(&self) -> usize {
        self.setup.data.repeats.iter().count()
    }

    /// How many sweeps the run will have made when it ends, if that is known yet.
    pub fn planned_sweeps(&self) -> Option<u64> {
        self.run.end.or(self.setup.plan.sweeps)
    }

    /// The joint log-likelihood per token of the current state.
    pub fn log_likelihood(&self) -> f64 {
        on(&self.pool, || per_token(&self.sampler.statistics()))
    }

    /// The engine's sampler, for its current assignment, priors and conditionals.
    pub fn sampler(&self) -> &Sampler {
        &self.sampler
    }

    /// A copy of the [`sampler`](Self::sampler)'s units, for the engine's [test kit](tm_gibbs::testkit).
    pub fn units(&self) -> Vec<Unit> {
        let mut units = Vec::new();
        // This visit cannot fail.
        _ = self.setup.data.units(self.sampler.spec()).visit(&mut |unit| {
            units.push(unit.clone());
            Ok(())
        });
        units
    }

    /// The weights that the next sweep would give those units, if the run has a [`Weighting`](crate::Weighting).
    pub fn weights(&self) -> Option<impl Weights> {
        let data = &self.setup.data;
        data.weights.as_ref().map(|weights| weights.with(data, weights.fit(data, &self.sampler)))
    }

    /// The run as it stands.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(checkpoint::Saved {
            config: self.setup.data.config.clone(),
            training: self.setup.training.clone(),
            fingerprint: self.setup.fingerprint(),
            spec: self.sampler.spec().clone(),
            assignment: self.sampler.assignment(),
            run: self.run.clone(),
            began_in_format_1: self.setup.is_format_1,
        })
    }
}

impl fmt::Debug for Trainer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trainer")
            .field("config", &self.setup.data.config)
            .field("corpus", self.setup.data.corpus)
            .field("phase", &self.phase)
            .field("sweeps", &self.sweeps())
            .finish_non_exhaustive()
    }
}

fn per_token(statistics: &Statistics<'_>) -> f64 {
    statistics.log_likelihood() / statistics.token_count() as f64
}

fn on<T: Send>(pool: &Option<Arc<ThreadPool>>, work: impl FnOnce() -> T + Send) -> T {
    match pool {
        Some(pool) => pool.install(work),
        None => work(),
    }
}
