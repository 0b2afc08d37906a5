//! What a run is made from, and the three ways in which its sampler begins.

use std::sync::OnceLock;

use tm_corpus::{Corpus, TokenKind};
use tm_gibbs::{Counts, Learn, Learning, MAX_COMPONENTS, Options, Sampler, Spec, Units};

use super::checkpoint::Saved;
use super::data::Data;
use super::plan::Plan;
use super::search::Search;
use super::update::{Inheritance, find_themes};
use super::{Phase, RunState, plan, spec};
use crate::config::{SentimentPrior, TrainingConfig};
use crate::file::{FileError, Fingerprint};
use crate::model::Consensus;
use crate::params::Origin;
use crate::{Error, Model, Params, SentimentOrder};

/// Sweeps under a trained model's counts that bring posts to where it would put them.
const PLACING_SWEEPS: usize = 3;

pub(super) struct Setup<'a> {
    pub data: Data<'a>,
    pub training: TrainingConfig,
    pub plan: Plan,
    pub options: Options,
    /// What the run's search, or else that of the model that it updates, says of the topics.
    pub consensus: Option<Consensus>,
    /// The model as asked for, with the priors that learning starts from.
    pub first_spec: Spec,
    /// What an update keeps of the model that it starts from.
    pub inheritance: Option<Inheritance>,
    /// False in an update that has the old tokens but not the documents that they were in.
    pub sees_all_groups: bool,
    learns_priors: bool,
    /// Those of the earlier posts that an update keeps.
    kept_tokens: f64,
    pub origin: Origin,
    /// Whether the run began in format 1, whose checksum left out the terms that the sampler does not see.
    pub is_format_1: bool,
    /// A checksum of the caller's lexicon, grammar and labels.
    sentiment_sources: u32,
    fingerprint: OnceLock<u32>,
}

impl<'a> Setup<'a> {
    pub fn new(params: &Params, corpus: &'a Corpus) -> Result<Self, Error> {
        if corpus.token_count() == 0 && params.origin.model().is_none() {
            return Err(Error::NoTokens { posts: corpus.len() });
        }
        let (mut data, training) = (Data::new(params, corpus)?, params.training.clone());
        let mut options =
            Options { seed: training.seed, schedule: training.schedule, simd: params.simd, carried: None };
        let needs_search = params.searches() || params.chooses_topics && params.has_one_topic_a_post();
        let search = needs_search.then(|| Search::new(&data, options.clone())).flatten();
        if params.chooses_topics {
            data.config.topics = match &search {
                Some(search) => {
                    search.topic_count(&spec::without_labels(&spec::first(&params.priors, &data)?))?
                }
                None => params.suggested_topics(corpus).max(data.config.topics),
            };
        }
        let first_spec = match params.origin.model() {
            None => spec::first(&params.priors, &data)?,
            Some(model) => {
                let room = MAX_COMPONENTS / data.config.labels - data.config.topics;
                data.add_topics(find_themes(&data, model, params.new_topics.min(room), training.seed)?);
                spec::grown(model.estimates().spec(), &data)
            }
        };
        let inheritance = match &params.origin {
            Origin::Updating { model, keep } => {
                Some(Inheritance::of(model, *keep, &first_spec, &data.vocabularies.replaced, training.seed)?)
            }
            _ => None,
        };
        options.carried =
            inheritance.as_ref().map(|old| carried(old, &first_spec, &data, training.seed)).transpose()?;
        let mut plan = Plan::of_chain(&training);
        let mut consensus = match &params.origin {
            Origin::Updating { model, keep } if *keep > 0.0 => model.annex().consensus.clone(),
            _ => None,
        };
        if let Some(search) = search.filter(|_| params.searches() && data.config.topics > 1) {
            let has_enough = corpus.token_count() as u64 >= training.least_tokens_to_learn;
            let learning =
                training.priors.filter(|_| has_enough && !params.asks_to_learn).map(|priors| priors.learning);
            let found = search.run(&data, &spec::without_labels(&first_spec), learning)?;
            plan = Plan::of_refinement(&training, params.asks_to_learn, found.is_large);
            (data.starts, data.guide, consensus) = (found.starts, found.guide, Some(found.consensus));
        }
        let kept = match &params.origin {
            Origin::Updating { model, keep } if *keep > 0.0 => Some((model.estimates(), keep)),
            _ => None,
        };
        let sees_all_groups = kept.is_none_or(|(old, _)| old.has_groups());
        let kept_tokens = kept.map_or(0.0, |(old, keep)| keep * old.total_tokens());
        // Priors fitted to each small batch in turn drift until all topics are alike.
        let learns_priors = inheritance.is_none() || params.asks_to_learn;
        let grammar = Some(&params.grammar).filter(|grammar| **grammar != Default::default());
        let sentiment_sources =
            Fingerprint::of(&(&params.lexicon, grammar, &params.known_sentiments)).finish();
        let fingerprint = OnceLock::new();
        Ok(Self {
            data,
            training,
            plan,
            options,
            consensus,
            first_spec,
            sees_all_groups,
            inheritance,
            learns_priors,
            kept_tokens,
            origin: params.origin.clone(),
            is_format_1: params.is_format_1,
            sentiment_sources,
            fingerprint,
        })
    }

    pub fn start(&self) -> Result<Sampler, Error> {
        self.data.sampler(self.spec_in(Phase::Exploring), self.options.clone())
    }

    /// Starts each post where `model` would put it.
    pub fn start_from(&self, model: &Model) -> Result<Sampler, Error> {
        let (spec, seed) = (&self.spec_in(Phase::Searching), self.training.seed);
        let whole = Inheritance::of(model, 1.0, &self.first_spec, &self.data.vocabularies.replaced, seed)?;
        let carried = Some(carried(&whole, &self.first_spec, &self.data, seed)?);
        let assignment = {
            let mut placing = self.data.sampler(spec.clone(), Options { carried, ..self.options.clone() })?;
            (0..PLACING_SWEEPS).try_for_each(|_| self.data.sweep(&mut placing).map(drop))?;
            placing.assignment()
        };
        Ok(Sampler::resume(spec.clone(), &self.data.units(spec), self.options.clone(), &assignment)?)
    }

    /// Whether `saved` is of this run.
    fn began(&self, saved: &Saved) -> bool {
        (&saved.config, &saved.training, saved.fingerprint)
            == (&self.data.config, &self.training, self.fingerprint())
    }

    pub fn resume(&self, saved: Saved) -> Result<(Sampler, RunState), Error> {
        saved.spec.validate()?;
        if !self.began(&saved) || !self.spec_in(self.phase_of(&saved.run)).has_shape_of(&saved.spec) {
            return Err(Error::OtherRun);
        }
        if saved.run.end > Some(saved.run.trace.len() as u64 + self.plan.averaging) {
            return Err(FileError::Damaged("its run ends later than its parameters allow".into()).into());
        }
        saved.run.sum.iter().try_for_each(|sum| sum.validate(&self.spec_in(Phase::Averaging)))?;
        let units = self.data.units(&saved.spec);
        Ok((Sampler::resume(saved.spec, &units, self.options.clone(), &saved.assignment)?, saved.run))
    }

    /// What is learned of the priors after `sweep`, if anything.
    pub fn learning_at(&self, sweep: u64, sampler: &Sampler) -> Option<Learning> {
        let (training, definition) = (&self.training, &self.data.config.definition);
        let has_enough =
            sampler.token_count() as f64 + self.kept_tokens >= training.least_tokens_to_learn as f64;
        let is_due = self.learns_priors && has_enough && self.plan.fits_priors_at(sweep);
        let mut learning = training.priors.filter(|_| is_due)?.learning;
        if !self.sees_all_groups {
            // A few new documents would otherwise set the prior for all.
            learning.alpha = Learn::Nothing;
            if definition.sentiment != Some(SentimentOrder::TopicFirst) {
                learning.labels = Learn::Nothing;
            }
        } else if definition.hierarchical && learning.alpha == Learn::Each {
            learning.alpha = Learn::Scale;
        }
        Some(learning)
    }

    /// The phase of a run that has come so far.
    pub fn phase_of(&self, run: &RunState) -> Phase {
        let explores = || self.spec_in(Phase::Exploring).mixing.topics() > self.data.config.topics;
        match run.end {
            Some(_) => Phase::Averaging,
            None if run.trace.len() as u64 <= plan::EXPLORING_SWEEPS && explores() => Phase::Exploring,
            None => Phase::Searching,
        }
    }

    /// Whether the sampler draws sentiments as well as topics.
    pub fn samples_labels_in(&self, phase: Phase) -> bool {
        match self.data.config.sentiment {
            SentimentPrior::None | SentimentPrior::AfterTopics => false,
            SentimentPrior::Lexicon { .. } => true,
            // New topics are found without labels, so that a label has little time to become a topic.
            SentimentPrior::Evidence { .. } => phase == Phase::Averaging || self.origin.model().is_some(),
        }
    }

    /// The model that a phase samples, with its first priors.
    fn spec_in(&self, phase: Phase) -> Spec {
        let spec = if self.samples_labels_in(phase) {
            self.first_spec.clone()
        } else {
            spec::without_labels(&self.first_spec)
        };
        let may_explore =
            phase == Phase::Exploring && self.origin.model().is_none() && self.data.weights.is_none();
        if may_explore {
            spec::with_topics(spec, self.plan.first_topics(self.data.config.topics))
        } else {
            spec
        }
    }

    /// A checksum of all that a run is made from, besides its config and training. What is worked out from these,
    /// such as the evidence, stays out of it, so that a later release may work it out better and still resume.
    pub fn fingerprint(&self) -> u32 {
        *self.fingerprint.get_or_init(|| {
            let mut sum = Fingerprint::of(&self.sentiment_sources);
            self.data.vectors.iter().for_each(|vectors| sum.add(&vectors.checksum()));
            let carried = match &self.origin {
                Origin::Updating { model, keep } => {
                    model.estimates().carry_over(&self.first_spec, *keep, self.training.seed).ok()
                }
                _ => None,
            };
            sum.add(&(&self.first_spec, &self.data.vocabularies.dictionary, carried));
            // This visit cannot fail.
            _ = self.data.units(&self.first_spec).visit(&mut |unit| {
                sum.add(&(unit.group, &unit.tokens));
                Ok(())
            });
            // Stop words and rare ones bear on sentiment, and on which posts are repeats.
            for post in self.data.corpus.posts().filter(|_| !self.is_format_1) {
                post.tokens().for_each(|token| {
                    sum.add(&(token.id << 3 | (token.kind as u32) << 1 | u32::from(token.starts_sentence)))
                });
                sum.add(&u32::MAX);
            }
            for kind in [TokenKind::Rare, TokenKind::Stop].into_iter().filter(|_| !self.is_format_1) {
                sum.add(self.data.corpus.vocabulary(kind));
            }
            sum.finish()
        })
    }
}

/// What the sampler carries of an `old` model's counts.
fn carried(old: &Inheritance, first_spec: &Spec, data: &Data<'_>, seed: u64) -> Result<Counts, Error> {
    let merged =
        (data.config.sentiment == SentimentPrior::AfterTopics).then(|| spec::without_labels(first_spec));
    Ok(old.counts.reshaped(first_spec, merged.as_ref().unwrap_or(first_spec))?.one_state(seed))
}
