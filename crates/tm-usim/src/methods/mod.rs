//! The ways to turn a context into a vector.

mod best;
mod cooccurrence;
mod ppmi;
mod topics;

use best::Best;
use cooccurrence::Cooccurrence;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tm_corpus::Corpus;
use tm_models::{Model, Params};

use crate::context::Context;
use crate::{Error, Method, Target, UsimParams, Wtmf};

/// A fitted method.
pub(crate) trait Embedding {
    /// The vector of a context of the target with this number.
    fn vector(&self, target: usize, context: &Context) -> Vec<f32>;

    /// Whether one from a file can serve this many targets.
    fn is_sound(&self, _targets: usize) -> bool {
        true
    }
}

/// One model a target.
impl<E: Embedding> Embedding for Vec<E> {
    fn vector(&self, target: usize, context: &Context) -> Vec<f32> {
        self[target].vector(0, context)
    }

    fn is_sound(&self, targets: usize) -> bool {
        self.len() == targets && self.iter().all(|model| model.is_sound(1))
    }
}

impl Embedding for Wtmf {
    fn vector(&self, _: usize, context: &Context) -> Vec<f32> {
        self.vector(&context.content_words().join(" "))
    }
}

/// The methods as they are saved. A new one goes at the end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Fitted {
    Best(Best),
    Cooccurrence(Vec<Cooccurrence>),
    Wtmf(Vec<Wtmf>),
    Topics(Vec<Model>),
    SharedTopics(Model),
}

impl Fitted {
    pub(crate) fn new(
        params: &UsimParams,
        corpus: &Corpus,
        targets: &[(Target, Vec<Context>)],
    ) -> Result<Self, Error> {
        let seed = params.seed;
        let topics_of_each = |params: Params| each(targets, |bags| Ok(params.fit(bags)?)).map(Self::Topics);
        Ok(match params.method {
            Method::Best => Self::Best(Best::fit(corpus, targets, seed)?),
            Method::Cooccurrence => Self::Cooccurrence(each(targets, |bags| Ok(Cooccurrence::fit(bags)))?),
            Method::Wtmf(wtmf) => Self::Wtmf(each(targets, |bags| wtmf.seed(seed).fit(bags))?),
            Method::Lda { topics } => topics_of_each(topics::lda(topics, seed))?,
            Method::Hdp { max_topics } => topics_of_each(topics::hdp(max_topics, seed))?,
            Method::SharedLda { .. } if targets.is_empty() => Self::Topics(Vec::new()),
            Method::SharedLda { topics } => {
                let bags = bags(targets.iter().flat_map(|(_, contexts)| contexts))?;
                Self::SharedTopics(topics::lda(topics, seed).fit(&bags)?)
            }
        })
    }

    pub(crate) fn embedding(&self) -> &dyn Embedding {
        match self {
            Self::Best(model) => model,
            Self::Cooccurrence(models) => models,
            Self::Wtmf(models) => models,
            Self::Topics(models) => models,
            Self::SharedTopics(model) => model,
        }
    }
}

/// Fits a model to each target's contexts, in parallel.
fn each<E: Send>(
    targets: &[(Target, Vec<Context>)],
    fit: impl Fn(&Corpus) -> Result<E, Error> + Sync,
) -> Result<Vec<E>, Error> {
    targets.par_iter().with_max_len(1).map(|(_, contexts)| fit(&bags(contexts)?)).collect()
}

/// A corpus of the contexts' content words.
fn bags<'a>(contexts: impl IntoIterator<Item = &'a Context<'a>>) -> Result<Corpus, Error> {
    Ok(Corpus::builder().build_from_tokens(contexts.into_iter().map(Context::content_words))?)
}
