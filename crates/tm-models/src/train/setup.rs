//! What a run is made from, and the three ways in which its sampler begins.

use std::sync::OnceLock;

use tm_corpus::{Corpus, TokenKind};
use tm_gibbs::{Counts, Learn, Learning, MAX_COMPONENTS, Options, Sampler, Spec, Units};

use super::checkpoint::Saved;
use super::data::Data;
use super::update::{Inheritance, find_themes};
use super::{Run, spec};
use crate::file::{FileError, Fingerprint};
use crate::params::Origin;
use crate::settings::{Course, Guidance};
use crate::{Error, Family, Model, Params};

/// Sweeps under a trained model's counts that bring posts to where it would put them.
const PLACING_SWEEPS: usize = 3;

#[derive(Debug)]
pub(super) struct Setup<'a> {
    pub data: Data<'a>,
    pub course: Course,
    pub options: Options,
    /// The model as asked for, with the priors that learning starts from.
    pub first_spec: Spec,
    /// What an update keeps of the model that it starts from.
    pub inheritance: Option<Inheritance>,
    /// False in an update that has the old tokens but not the documents that they were in.
    pub sees_all_groups: bool,
    learns_priors: bool,
    origin: Origin,
    /// Whether the run began in format 1, whose checksum left out the terms that the sampler does not see.
    is_format_1: bool,
    /// A checksum of the caller's lexicon, grammar and labels.
    sentiment_sources: u32,
    fingerprint: OnceLock<u32>,
}

impl<'a> Setup<'a> {
    pub fn new(params: &Params, corpus: &'a Corpus) -> Result<Self, Error> {
        if corpus.token_count() == 0 && params.origin.model().is_none() {
            return Err(Error::NoTokens { posts: corpus.len() });
        }
        let (mut data, course) = (Data::new(params, corpus)?, params.course.clone());
        let first_spec = match params.origin.model() {
            None => spec::first(&params.priors, &data)?,
            Some(model) => {
                let room = MAX_COMPONENTS / data.design.labels - data.design.topics;
                data.add_topics(find_themes(&data, model, params.new_topics.min(room), course.seed)?);
                spec::grown(model.estimates().spec(), &data)
            }
        };
        let inheritance = match &params.origin {
            Origin::Updating { model, keep } => {
                Some(Inheritance::of(model, *keep, &first_spec, &data.vocabularies.replaced, course.seed)?)
            }
            _ => None,
        };
        let carried =
            inheritance.as_ref().map(|old| carried(old, &first_spec, &data, course.seed)).transpose()?;
        let options = Options { seed: course.seed, schedule: course.schedule, simd: params.simd, carried };
        let kept = match &params.origin {
            Origin::Updating { model, keep } if *keep > 0.0 => Some((model.estimates(), keep)),
            _ => None,
        };
        let sees_all_groups = kept.is_none_or(|(old, _)| old.has_groups());
        let tokens = corpus.token_count() as f64 + kept.map_or(0.0, |(old, keep)| keep * old.total_tokens());
        // Priors fitted to each small batch in turn drift until all topics are alike.
        let learns_priors =
            tokens >= course.least_tokens_to_learn as f64 && (inheritance.is_none() || params.asks_to_learn);
        let grammar = Some(&params.grammar).filter(|grammar| **grammar != Default::default());
        let sentiment_sources =
            Fingerprint::of(&(&params.lexicon, grammar, &params.known_sentiments)).finish();
        let fingerprint = OnceLock::new();
        Ok(Self {
            data,
            course,
            options,
            first_spec,
            sees_all_groups,
            inheritance,
            learns_priors,
            origin: params.origin.clone(),
            is_format_1: params.is_format_1,
            sentiment_sources,
            fingerprint,
        })
    }

    pub fn start(&self) -> Result<Sampler, Error> {
        let spec = self.exploring_spec();
        let units = self.data.units(spec.mixing.label_prior().is_some());
        Ok(Sampler::new(spec, &units, self.options.clone())?)
    }

    /// Starts each post where `model` would put it.
    pub fn start_from(&self, model: &Model) -> Result<Sampler, Error> {
        let (spec, seed) = (&last_spec(&self.first_spec, &self.data), self.course.seed);
        let units = self.data.units(spec.mixing.label_prior().is_some());
        let whole = Inheritance::of(model, 1.0, &self.first_spec, &self.data.vocabularies.replaced, seed)?;
        let carried = Some(carried(&whole, &self.first_spec, &self.data, seed)?);
        let assignment = {
            let mut placing = Sampler::new(spec.clone(), &units, Options { carried, ..self.options })?;
            (0..PLACING_SWEEPS).for_each(|_| _ = placing.sweep());
            placing.assignment()
        };
        Ok(Sampler::resume(spec.clone(), &units, self.options.clone(), &assignment)?)
    }

    /// Whether `saved` is of this run.
    pub fn began(&self, saved: &Saved) -> bool {
        (saved.design, &saved.course, saved.fingerprint)
            == (self.data.design, &self.course, self.fingerprint())
    }

    pub fn resume(&self, saved: Saved) -> Result<(Sampler, Run), Error> {
        saved.spec.validate()?;
        let last_spec = last_spec(&self.first_spec, &self.data);
        let stages = [&self.exploring_spec(), &self.searching_spec(), &last_spec];
        if !self.began(&saved) || !stages.iter().any(|stage| stage.has_shape_of(&saved.spec)) {
            return Err(Error::OtherRun);
        }
        if saved.run.end > Some(saved.run.trace.len() as u64 + self.course.settling()) {
            return Err(FileError::Damaged("its run ends later than its parameters allow".into()).into());
        }
        saved.run.sum.iter().try_for_each(|sum| sum.validate(&last_spec))?;
        let units = self.data.units(saved.spec.mixing.label_prior().is_some());
        Ok((Sampler::resume(saved.spec, &units, self.options.clone(), &saved.assignment)?, saved.run))
    }

    /// What is learned of the priors after `sweep`, if anything.
    pub fn learning_at(&self, sweep: u64) -> Option<Learning> {
        self.learning().filter(|_| self.course.fits_priors_at(sweep))
    }

    /// What the run learns of the priors, if anything.
    pub fn learning(&self) -> Option<Learning> {
        let mut learning = self.course.priors.filter(|_| self.learns_priors)?.learning;
        if !self.sees_all_groups {
            // A few new documents would otherwise set the prior for all.
            learning.alpha = Learn::Nothing;
            if self.data.design.family != Family::Mstm {
                learning.labels = Learn::Nothing;
            }
        } else if self.data.design.family == Family::Hdp && learning.alpha == Learn::Each {
            learning.alpha = Learn::Scale;
        }
        Some(learning)
    }

    /// A model that follows evidence finds its topics without labels, so that a label cannot become a topic.
    fn searching_spec(&self) -> Spec {
        match self.data.design.guidance {
            Guidance::Evidence { .. } | Guidance::AfterTopics => spec::without_labels(&self.first_spec),
            _ => self.first_spec.clone(),
        }
    }

    fn exploring_spec(&self) -> Spec {
        spec::with_topics(self.searching_spec(), self.course.first_topics(self.data.design.topics))
    }

    /// A checksum of all that a run is made from, besides its design and course. What is worked out from these,
    /// such as the evidence, stays out of it, so that a later release may work it out better and still resume.
    pub fn fingerprint(&self) -> u32 {
        *self.fingerprint.get_or_init(|| {
            let mut sum = Fingerprint::of(&self.sentiment_sources);
            let carried = match &self.origin {
                Origin::Updating { model, keep } => {
                    model.estimates().carry_over(&self.first_spec, *keep, self.course.seed).ok()
                }
                _ => None,
            };
            sum.add(&(&self.first_spec, &self.data.vocabularies.dictionary, carried));
            // This visit cannot fail.
            _ = self.data.units(false).visit(&mut |unit| {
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

/// The model that the run's last sweeps sample.
fn last_spec(first_spec: &Spec, data: &Data<'_>) -> Spec {
    if data.design.guidance == Guidance::AfterTopics {
        spec::without_labels(first_spec)
    } else {
        first_spec.clone()
    }
}

/// What the sampler carries of an `old` model's counts.
fn carried(old: &Inheritance, first_spec: &Spec, data: &Data<'_>, seed: u64) -> Result<Counts, Error> {
    Ok(old.counts.reshaped(first_spec, &last_spec(first_spec, data))?.one_state(seed))
}
