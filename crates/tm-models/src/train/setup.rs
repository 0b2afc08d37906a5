//! What a run is made from, and the three ways in which its sampler begins.

use std::sync::OnceLock;

use tm_corpus::Corpus;
use tm_gibbs::{Learn, Learning, Options, Sampler, Spec, Units};

use super::checkpoint::Saved;
use super::data::Data;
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
    /// False in an update that has the old tokens but not the documents that they were in.
    pub sees_all_groups: bool,
    /// Of the corpus, and carried over.
    tokens: f64,
    /// A checksum of the caller's lexicon, grammar and labels.
    sentiment_sources: u32,
    fingerprint: OnceLock<u32>,
}

impl<'a> Setup<'a> {
    pub fn new(params: &Params, corpus: &'a Corpus) -> Result<Self, Error> {
        if corpus.token_count() == 0 && params.origin.model().is_none() {
            return Err(Error::NoTokens { posts: corpus.len() });
        }
        let (data, course) = (Data::new(params, corpus)?, params.course.clone());
        let first_spec = match params.origin.model() {
            None => spec::first(&params.priors, &data)?,
            Some(model) => spec::grown(model.estimates().spec(), &data),
        };
        let carried = match &params.origin {
            Origin::Updating { model, keep } => {
                Some(model.estimates().carry_over(&first_spec, *keep, course.seed)?)
            }
            _ => None,
        };
        let options = Options { seed: course.seed, schedule: course.schedule, simd: params.simd, carried };
        let kept = match &params.origin {
            Origin::Updating { model, keep } if *keep > 0.0 => Some((model.estimates(), keep)),
            _ => None,
        };
        let sees_all_groups = kept.is_none_or(|(old, _)| old.has_groups());
        let tokens = corpus.token_count() as f64 + kept.map_or(0.0, |(old, keep)| keep * old.total_tokens());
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
            tokens,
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
        let (spec, units) = (&self.first_spec, self.data.units(true));
        let carried = Some(model.estimates().carry_over(spec, 1.0, self.course.seed)?);
        let assignment = {
            let mut placing = Sampler::new(spec.clone(), &units, Options { carried, ..self.options })?;
            (0..PLACING_SWEEPS).for_each(|_| _ = placing.sweep());
            placing.assignment()
        };
        Ok(Sampler::resume(spec.clone(), &units, self.options.clone(), &assignment)?)
    }

    pub fn resume(&self, saved: Saved) -> Result<(Sampler, Run), Error> {
        saved.spec.validate()?;
        let stages = [&self.exploring_spec(), &self.searching_spec(), &self.first_spec];
        if (saved.design, &saved.course, saved.fingerprint)
            != (self.data.design, &self.course, self.fingerprint())
            || !stages.iter().any(|stage| stage.has_shape_of(&saved.spec))
        {
            return Err(Error::OtherRun);
        }
        if saved.run.end > Some(saved.run.trace.len() as u64 + self.course.settling()) {
            return Err(FileError::Damaged("its run ends later than its parameters allow".into()).into());
        }
        saved.run.sum.iter().try_for_each(|sum| sum.validate(&self.first_spec))?;
        let units = self.data.units(saved.spec.mixing.label_prior().is_some());
        Ok((Sampler::resume(saved.spec, &units, self.options.clone(), &saved.assignment)?, saved.run))
    }

    /// What is learned of the priors after `sweep`, if anything.
    pub fn learning_at(&self, sweep: u64) -> Option<Learning> {
        let is_due =
            self.course.fits_priors_at(sweep) && self.tokens >= self.course.least_tokens_to_learn as f64;
        let mut learning = self.course.priors.filter(|_| is_due)?.learning;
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
            Guidance::Evidence { .. } => spec::without_labels(&self.first_spec),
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
            sum.add(&(&self.first_spec, &self.data.dictionary, &self.options.carried));
            // This visit cannot fail.
            _ = self.data.units(false).visit(&mut |unit| {
                sum.add(&(unit.group, &unit.tokens));
                Ok(())
            });
            sum.finish()
        })
    }
}
