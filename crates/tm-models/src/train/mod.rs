//! Training: from parameters and a corpus to a model.

mod checkpoint;
mod data;
mod hdp;
mod plan;
mod spec;

use std::convert::Infallible;
use std::sync::{Arc, OnceLock};

use rayon::ThreadPool;
use serde::{Deserialize, Serialize};
use tm_corpus::Corpus;
use tm_gibbs::{Assignment, Counts, Learn, Options, Sampler, Spec, Units};

use crate::model::{NOT_PLACED, Parts};
use crate::params::Origin;
use crate::settings::{Course, Guidance};
use crate::{Document, Error, Family, Model, Params};
pub use checkpoint::Checkpoint;
use data::Data;
pub use plan::Progress;

/// Sweeps under a trained model's counts that bring posts to where it would put them.
const PLACING_SWEEPS: usize = 3;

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
#[derive(Debug)]
pub struct Trainer<'a> {
    data: Data<'a>,
    course: Course,
    options: Options,
    /// The priors that the run began with, labels and all.
    first_spec: Spec,
    fingerprint: OnceLock<u32>,
    sampler: Sampler,
    run: Run,
    pool: Option<Arc<ThreadPool>>,
}

/// How far a run has come.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Run {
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
        let no_tokens = || Error::NoTokens { posts: corpus.len() };
        if corpus.token_count() == 0 && params.origin.model().is_none() {
            return Err(no_tokens());
        }
        let (data, course) = (Data::new(params, corpus)?, params.course.clone());
        let mut options =
            Options { seed: course.seed, schedule: course.schedule, simd: params.simd, carried: None };
        let first_spec = match params.origin.model() {
            None => spec::first(&params.priors, &data)?,
            Some(model) => spec::grown(model.estimates().spec(), &data),
        };
        let carried =
            |model: &Model, keep| model.estimates().carry_over(&first_spec, keep, course.seed).map(Some);
        if let Origin::Updating { model, keep } = &params.origin {
            options.carried = carried(model, *keep)?;
        }

        let fingerprint = OnceLock::new();
        let (sampler, run) = if let Some(Checkpoint(saved)) = checkpoint {
            let found = *fingerprint.get_or_init(|| self::fingerprint(&data, &first_spec, &options));
            if (saved.design, &saved.course, saved.fingerprint) != (data.design, &course, found) {
                return Err(Error::OtherRun);
            }
            saved.spec.validate()?;
            let merged = spec::without_labels(&first_spec);
            let explored = spec::with_topics(merged.clone(), course.first_topics(data.design.topics));
            if ![&first_spec, &merged, &explored].iter().any(|stage| stage.has_shape_of(&saved.spec)) {
                return Err(Error::OtherRun);
            }
            saved.run.sum.iter().try_for_each(|sum| sum.validate(&first_spec))?;
            let units = data.units(saved.spec.mixing.label_prior().is_some());
            (Sampler::resume(saved.spec, &units, options.clone(), &saved.assignment)?, saved.run)
        } else if let Origin::Updating { model, .. } | Origin::Continuing { model } = &params.origin {
            let under_model = Options { carried: carried(model, 1.0)?, ..options.clone() };
            let mut placing = Sampler::new(first_spec.clone(), &data.units(true), under_model)?;
            (0..PLACING_SWEEPS).for_each(|_| _ = placing.sweep());
            let assignment = std::convert::identity(placing).assignment();
            (
                Sampler::resume(first_spec.clone(), &data.units(true), options.clone(), &assignment)?,
                Run::default(),
            )
        } else {
            // A model that follows evidence finds its topics first, so that a label cannot become a topic.
            let labelled = !matches!(data.design.guidance, Guidance::Evidence { .. });
            let spec = if labelled { first_spec.clone() } else { spec::without_labels(&first_spec) };
            let spec = spec::with_topics(spec, course.first_topics(data.design.topics));
            (Sampler::new(spec, &data.units(labelled), options.clone())?, Run::default())
        };
        if sampler.token_count() == 0 {
            return Err(no_tokens());
        }
        Ok(Self { data, course, options, first_spec, fingerprint, sampler, run, pool: None })
    }

    /// Makes one sweep, or none if the run is over.
    pub fn step(&mut self) -> Result<Option<Progress>, Error> {
        on(&self.pool.clone(), || {
            let sweep = self.sweeps() + 1;
            if sweep > plan::EXPLORING_SWEEPS {
                self.merge_topics()?;
            }
            if self.run.end.is_none() && self.course.search_is_over(&self.run.trace) {
                self.run.end = Some(self.sweeps() + self.course.settling());
                self.add_labels()?;
            }
            if self.planned_sweeps().is_some_and(|end| sweep > end) {
                return Ok(None);
            }
            let moved = self.sampler.sweep();
            let progress = Progress { sweep, moved, log_likelihood: self.review(sweep)? };
            if self.run.end.is_some_and(|end| self.course.averages_with(end - sweep)) {
                let counts = self.counts();
                match &mut self.run.sum {
                    Some(sum) => _ = sum.accumulate(&counts),
                    None => self.run.sum = Some(counts),
                }
            }
            self.run.trace.push(progress);
            Ok(Some(progress))
        })
    }

    /// Fits the priors and measures the likelihood, if they are due after `sweep`.
    fn review(&mut self, sweep: u64) -> Result<Option<f64>, Error> {
        let is_hdp = self.data.design.family == Family::Hdp;
        let learning = self
            .course
            .priors
            .filter(|_| self.course.fits_priors_at(sweep) && !self.is_exploring())
            .map(|priors| priors.learning);
        let redraws = is_hdp && sweep.is_multiple_of(hdp::EVERY);
        let checks = self.course.checks_at(sweep) || self.planned_sweeps() == Some(sweep);
        if !(checks || redraws || learning.is_some()) {
            return Ok(None);
        }
        let statistics = self.sampler.statistics();
        let mut spec = learning.map(|mut learning| {
            if is_hdp && learning.alpha == Learn::Each {
                learning.alpha = Learn::Scale;
            }
            statistics.fitted(learning)
        });
        if redraws {
            let spec = spec.get_or_insert_with(|| self.sampler.spec().clone());
            hdp::redraw_alpha(spec, &statistics, self.course.concentration, self.course.seed, sweep);
        }
        spec.map(|spec| self.sampler.set_priors(spec)).transpose()?;
        Ok(checks.then(|| statistics.log_likelihood() / statistics.token_count() as f64))
    }

    fn is_exploring(&self) -> bool {
        self.sampler.spec().mixing.topics() > self.data.design.topics
    }

    /// Comes down to the number of topics asked for, if the run has more.
    fn merge_topics(&mut self) -> Result<(), Error> {
        if !self.is_exploring() {
            return Ok(());
        }
        let (topics, mut assignment) = (self.data.design.topics, self.sampler.assignment());
        let merged = self.sampler.counts(false).merged(topics);
        assignment.components.iter_mut().for_each(|topic| *topic = merged[usize::from(*topic)]);
        self.change_model(spec::with_topics(self.sampler.spec().clone(), topics), &assignment)
    }

    /// Splits each topic by sentiment, if the run has so far gone without labels.
    fn add_labels(&mut self) -> Result<(), Error> {
        if self.sampler.spec().mixing.label_prior().is_some()
            || self.first_spec.mixing.label_prior().is_none()
        {
            return Ok(());
        }
        let (data, mut assignment) = (&self.data, self.sampler.assignment());
        let mut components = &mut assignment.components[..];
        let Ok(()) = data.each_post(|post, encoded| {
            let offset = (data.likeliest_label(post) * data.design.topics) as u16;
            components
                .split_off_mut(..data.sites(encoded))
                .into_iter()
                .flatten()
                .for_each(|topic| *topic += offset);
            Ok::<_, Infallible>(())
        });
        self.change_model(spec::with_labels(self.sampler.spec(), &self.first_spec), &assignment)
    }

    fn change_model(&mut self, spec: Spec, assignment: &Assignment) -> Result<(), Error> {
        let units = self.data.units(spec.mixing.label_prior().is_some());
        // The old sampler goes first, so that the two are never in memory together.
        self.sampler = Sampler::new(spec.clone(), &[], Options::default())?;
        self.sampler = Sampler::resume(spec, &units, self.options.clone(), assignment)?;
        Ok(())
    }

    fn counts(&self) -> Counts {
        self.sampler.counts(self.data.design.document == Document::Author)
    }

    /// The sweeps made so far.
    pub fn sweeps(&self) -> u64 {
        self.run.trace.len() as u64
    }

    /// How many sweeps the run will have made when it ends, if that is known yet.
    pub fn planned_sweeps(&self) -> Option<u64> {
        self.run.end.or(self.course.sweeps)
    }

    /// The joint log-likelihood per token of the current state.
    pub fn log_likelihood(&self) -> f64 {
        on(&self.pool, || {
            let statistics = self.sampler.statistics();
            statistics.log_likelihood() / statistics.token_count() as f64
        })
    }

    /// The engine's sampler, for its current assignment, priors and conditionals.
    pub fn sampler(&self) -> &Sampler {
        &self.sampler
    }

    /// The run as it stands.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint(checkpoint::Saved {
            design: self.data.design,
            course: self.course.clone(),
            fingerprint: *self
                .fingerprint
                .get_or_init(|| fingerprint(&self.data, &self.first_spec, &self.options)),
            spec: self.sampler.spec().clone(),
            assignment: self.sampler.assignment(),
            run: self.run.clone(),
        })
    }

    /// The model, whether or not the run is over.
    pub fn finish(mut self) -> Result<Model, Error> {
        on(&self.pool.clone(), || {
            self.merge_topics()?;
            self.add_labels()?;
            let counts = self.run.sum.take().unwrap_or_else(|| self.counts());
            let (placements, spec) = (self.placements(), self.sampler.spec().clone());
            let Self {
                data: Data { corpus, design, dictionary, authors, opinions, .. },
                course,
                run,
                sampler,
                ..
            } = self;
            drop(sampler);
            let parts = Parts { design, course, dictionary, authors, opinions, trace: run.trace, placements };
            Model::new(parts, corpus.cleaner().clone(), spec, &counts)
        })
    }

    /// Each post's component: where its sites have several, their commonest topic and their commonest label.
    fn placements(&self) -> Vec<u16> {
        let (data, assignment) = (&self.data, self.sampler.assignment());
        let topics = data.design.topics as u16;
        let (mut components, mut placements, mut scratch) =
            (&assignment.components[..], Vec::new(), Vec::new());
        let Ok(()) = data.each_post(|post, encoded| {
            let sites = components.split_off(..data.sites(encoded)).unwrap_or_default();
            let mut commonest = |part: &dyn Fn(u16) -> u16| {
                scratch.clear();
                scratch.extend(sites.iter().map(|&component| part(component)));
                scratch.sort_unstable();
                // Ties go to the first site, so that no topic or label is favoured.
                let rank = |run: &&[u16]| (run.len(), run[0] == part(sites[0]));
                scratch.chunk_by(|a, b| a == b).max_by_key(rank).map(|run| run[0])
            };
            let own = commonest(&|at| at / topics)
                .zip(commonest(&|at| at % topics))
                .map(|(label, topic)| label * topics + topic);
            placements
                .push(own.or(post.duplicate_of().map(|original| placements[original])).unwrap_or(NOT_PLACED));
            Ok::<_, Infallible>(())
        });
        placements
    }
}

fn on<T: Send>(pool: &Option<Arc<ThreadPool>>, work: impl FnOnce() -> T + Send) -> T {
    match pool {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

/// A checksum of all that a run is made from, besides its design and course.
fn fingerprint(data: &Data<'_>, spec: &Spec, options: &Options) -> u32 {
    let (mut hasher, mut bytes) = (crc32fast::Hasher::new(), Vec::new());
    let config = bincode::config::legacy();
    // Writing plain data to memory cannot fail, and neither can this visit.
    _ = bincode::serde::encode_into_std_write((spec, &options.carried, &data.dictionary), &mut bytes, config);
    _ = data.units(true).visit(&mut |unit| {
        _ = bincode::serde::encode_into_std_write((unit.group, &unit.tokens, &unit.tilt), &mut bytes, config);
        hasher.update(&bytes);
        bytes.clear();
        Ok(())
    });
    hasher.finalize()
}
