//! The metrics, applied to trained models.

mod abnormal;
mod comparison;
mod evaluator;
mod labels;
mod quality;

use rayon::prelude::*;
use tm_corpus::Corpus;
use tm_models::{Inference, Model};

pub use abnormal::{TopicAuthor, topic_authors};
pub use comparison::{Candidate, Comparison, Run, Spread};
pub use evaluator::{Evaluation, Evaluator};
pub use labels::{LabelScores, Labels};
pub use quality::TopicQuality;

/// Why a model could not be scored or compared.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EvaluationError {
    /// A metric has no value.
    #[error(transparent)]
    Metric(#[from] crate::Error),
    /// The model could not be trained, or does not suit the posts.
    #[error(transparent)]
    Model(#[from] tm_models::Error),
    /// There is nothing to score.
    #[error("the model knows no word or hashtag of the {posts} posts to score")]
    NothingKnown {
        /// How many posts there are.
        posts: usize,
    },
    /// Every label is blank, or none is among the names given for the sentiments.
    #[error("none of the posts to score has {0}")]
    NoLabels(&'static str),
    /// A model in a comparison knows other words than the training posts have, as an updated one may.
    #[error("{name} scores {tokens} tokens and the models before it {expected}, so they do not compare")]
    OtherTokens {
        /// The model's name in the comparison.
        name: String,
        /// The tokens that it scored.
        tokens: usize,
        /// The tokens that the others scored.
        expected: usize,
    },
}

/// What `keep` takes from the inference of each post, in order.
fn infer_all<T: Send>(
    model: &Model,
    posts: &Corpus,
    keep: impl Fn(&Inference) -> T + Sync,
) -> Result<Vec<T>, EvaluationError> {
    if posts.cleaner() != model.cleaner() {
        return Err(tm_models::Error::OtherCleanup.into());
    }
    let views = (0..posts.len()).into_par_iter().map(|index| posts.post(index));
    let kept = views.map_init(
        || model.inferencer(),
        |inferencer, post| {
            keep(inferencer.infer_terms(post.terms(), Some(posts.authors().name(post.author()))))
        },
    );
    Ok(kept.collect())
}
