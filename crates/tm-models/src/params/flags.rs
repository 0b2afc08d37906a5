//! Parameters as data, under the names of the command line's flags.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use tm_corpus::Lexicon;
use tm_gibbs::Schedule;

use super::{Origin, Params};
use crate::config::SentimentPrior;
use crate::{Definition, Document, Family, Prior, PriorLearning, Sentiment};

/// What is left out, or null, stays as the model's preset has it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Flags {
    model: Option<Family>,
    /// In place of a built-in model's.
    definition: Option<Definition>,
    preset: Preset,
    topics: usize,
    choose_topics: bool,
    seed: Option<u64>,
    sweeps: Option<u64>,
    samples: Option<u64>,
    schedule: Option<Schedule>,
    document: Option<Document>,
    background: Option<bool>,
    alpha: Option<Prior>,
    beta: Option<Prior>,
    epsilon: Option<Prior>,
    kind_prior: Option<Prior>,
    sentiment_prior: Option<Prior>,
    concentration: Option<f64>,
    fixed_priors: bool,
    learn: Option<PriorLearning>,
    /// With fewer tokens than this, no prior is learned.
    least_tokens_to_learn: Option<u64>,
    seed_words: Vec<(usize, String)>,
    sentiments: Option<usize>,
    lexicon_priors: Option<(f64, f64)>,
    evidence_strength: Option<f32>,
    lexicon: Option<Lexicon>,
    negators: Option<Vec<String>>,
    intensifiers: Option<Vec<String>>,
    contrasts: Option<Vec<String>>,
    known_sentiments: Vec<Option<Sentiment>>,
    threads: Option<usize>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Preset {
    #[default]
    Default,
    Paper,
}

/// Fails for parameters that hold a trained model or a [`Weighting`](crate::Weighting), which are not data.
impl Serialize for Params {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !matches!(self.origin, Origin::Nothing) || self.weighting.is_some() {
            return Err(ser::Error::custom(
                "parameters that hold a trained model or a weighting cannot be saved",
            ));
        }
        let Self { config, training, priors, grammar, .. } = self.clone();
        let family = Family::of(&config.definition);
        let own_words = |words| Some(words).filter(|_| self.grammar != Default::default());
        let flags = Flags {
            model: Some(family),
            definition: (family == Family::Custom).then_some(config.definition),
            preset: if config.published { Preset::Paper } else { Preset::Default },
            topics: config.topics,
            choose_topics: self.chooses_topics,
            seed: Some(training.seed),
            sweeps: training.sweeps,
            samples: Some(training.samples),
            schedule: Some(training.schedule),
            document: Some(config.document),
            background: Some(config.background.is_some()),
            alpha: priors.alpha,
            beta: Some(priors.beta),
            epsilon: priors.epsilon,
            kind_prior: Some(priors.kinds),
            sentiment_prior: priors.labels,
            concentration: Some(training.concentration),
            fixed_priors: training.priors.is_none(),
            learn: training.priors,
            least_tokens_to_learn: Some(training.least_tokens_to_learn),
            seed_words: priors.seed_words,
            sentiments: Some(config.labels),
            lexicon_priors: if let SentimentPrior::Lexicon { own, other } = config.sentiment {
                Some((own, other))
            } else {
                None
            },
            evidence_strength: if let SentimentPrior::Evidence { strength } = config.sentiment {
                Some(strength)
            } else {
                None
            },
            lexicon: self.lexicon.clone(),
            negators: own_words(grammar.negators),
            intensifiers: own_words(grammar.intensifiers),
            contrasts: own_words(grammar.contrasts),
            known_sentiments: self.known_sentiments.clone(),
            threads: self.threads,
        };
        flags.serialize(serializer)
    }
}

/// Only `topics` is needed: `{"model": "lda", "topics": 20, "alpha": 0.5}`. The parameters are [checked](Params::check).
impl<'de> Deserialize<'de> for Params {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let flags = Flags::deserialize(deserializer)?;
        let (family, topics) = (flags.model.unwrap_or(Family::Mstm), flags.topics);
        let mut params = match (flags.definition, flags.preset) {
            (Some(definition), Preset::Paper) => definition.paper(topics),
            (Some(definition), Preset::Default) => definition.params(topics),
            (None, Preset::Paper) => family.paper(topics),
            (None, Preset::Default) => family.params(topics),
        };
        macro_rules! set {
            ($($flag:ident: $set:expr,)*) => {$(
                if let Some(value) = flags.$flag {
                    params = $set(params, value);
                }
            )*};
        }
        set! {
            seed: Self::seed,
            sweeps: Self::sweeps,
            samples: Self::samples,
            schedule: Self::schedule,
            document: Self::document,
            background: Self::background,
            alpha: Self::alpha,
            beta: Self::beta,
            epsilon: Self::epsilon,
            kind_prior: Self::kind_prior,
            sentiment_prior: Self::sentiment_prior,
            concentration: Self::concentration,
            learn: Self::learn_priors,
            sentiments: Self::sentiments,
            lexicon_priors: |params: Self, (own, other)| params.lexicon_priors(own, other),
            evidence_strength: Self::evidence_strength,
            lexicon: Self::lexicon,
            threads: Self::threads,
        }
        let Self { training, grammar, .. } = &mut params;
        training.priors = training.priors.filter(|_| !flags.fixed_priors);
        training.least_tokens_to_learn =
            flags.least_tokens_to_learn.unwrap_or(training.least_tokens_to_learn);
        for (words, given) in [
            (&mut grammar.negators, flags.negators),
            (&mut grammar.intensifiers, flags.intensifiers),
            (&mut grammar.contrasts, flags.contrasts),
        ] {
            given.into_iter().for_each(|given| *words = given);
        }
        (params.priors.seed_words, params.known_sentiments) = (flags.seed_words, flags.known_sentiments);
        params.chooses_topics = flags.choose_topics;
        params.check().map_err(de::Error::custom)?;
        Ok(params)
    }
}
