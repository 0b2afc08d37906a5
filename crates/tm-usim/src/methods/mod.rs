//! The ways to turn a context into a vector.

mod best;
mod cooccurrence;
mod topics;
mod uses;

use best::{Best, Floored};
use cooccurrence::Cooccurrence;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tm_corpus::Corpus;
use tm_models::{Model, Params};
pub(crate) use topics::{hdp, lda};
pub(crate) use uses::Uses;

use crate::context::Context;
use crate::similarity::Scale;
use crate::wtmf::Space;
use crate::{Error, Method};

/// A fitted method.
pub(crate) trait Embedding {
    /// The vector of a context of the target with this number.
    fn vector(&self, target: usize, context: &Context) -> Vec<f32>;

    /// How the cosines of those vectors become ratings.
    fn scale(&self) -> Scale {
        Scale::default()
    }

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

impl Embedding for Space {
    fn vector(&self, _: usize, context: &Context) -> Vec<f32> {
        self.vector(context.content_words().into_iter())
    }
}

/// The methods as they are saved. A new one goes at the end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Fitted {
    Floored(Floored),
    Cooccurrence(Vec<Cooccurrence>),
    Wtmf(Vec<Space>),
    Topics(Vec<Model>),
    SharedTopics(Model),
    Best(Best),
}

impl Fitted {
    pub(crate) fn new(
        method: Method,
        seed: u64,
        corpus: &Corpus,
        targets: &[Uses<'_>],
    ) -> Result<Self, Error> {
        let topics_of_each = |params: Params| each(targets, |bags| Ok(params.fit(bags)?)).map(Self::Topics);
        Ok(match method {
            Method::Best => Self::Best(Best::fit(corpus, targets, seed)?),
            Method::Cooccurrence => Self::Cooccurrence(each(targets, |bags| Ok(Cooccurrence::fit(bags)))?),
            Method::Wtmf(wtmf) => {
                Self::Wtmf(each(targets, |bags| Ok(wtmf.seed(seed).fit(bags)?.into_space()))?)
            }
            Method::Lda { topics } => topics_of_each(lda(topics).seed(seed))?,
            Method::Hdp { max_topics } => topics_of_each(hdp(max_topics).seed(seed))?,
            Method::SharedLda { .. } if targets.is_empty() => Self::Topics(Vec::new()),
            Method::SharedLda { topics } => Self::SharedTopics(lda(topics).seed(seed).fit(&bags(targets)?)?),
        })
    }

    pub(crate) fn embedding(&self) -> &dyn Embedding {
        match self {
            Self::Best(model) => model,
            Self::Floored(model) => model,
            Self::Cooccurrence(models) => models,
            Self::Wtmf(models) => models,
            Self::Topics(models) => models,
            Self::SharedTopics(model) => model,
        }
    }
}

/// Fits a model to each target's contexts, in parallel.
fn each<E: Send>(
    targets: &[Uses<'_>],
    fit: impl Fn(&Corpus) -> Result<E, Error> + Sync,
) -> Result<Vec<E>, Error> {
    targets.par_chunks(1).with_max_len(1).map(|one| fit(&bags(one)?)).collect()
}

/// A corpus of the content words of the targets' contexts.
fn bags(targets: &[Uses<'_>]) -> Result<Corpus, Error> {
    let contexts = targets.iter().flat_map(|uses| uses.contexts(usize::MAX));
    Ok(Corpus::builder().build_from_tokens(contexts.map(|context| context.content_words()))?)
}
