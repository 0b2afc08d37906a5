//! The metrics, applied to trained models.

mod abnormal;
mod comparison;
mod evaluator;
mod fields;
mod labels;
mod quality;

use rayon::prelude::*;
use tm_corpus::Corpus;
use tm_models::{Inference, Model};

pub use abnormal::{TopicAuthor, topic_authors};
pub use comparison::{Candidate, Comparison, Run, Spread};
pub use evaluator::{Evaluation, Evaluator};
pub use labels::{LabelScores, Labels};
pub use quality::{TopicQuality, corpus_coherence, corpus_window_coherence};

/// A thread takes so many posts at a time, to pay for its working memory.
const TASK_POSTS: usize = 1_024;

/// Why a model could not be scored or compared, or labels could not be read.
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
    /// Every label is blank.
    #[error("no post has a label")]
    NoLabels,
    /// No labelled post has a sentiment to score.
    #[error(
        "the model cannot read the sentiment of any labelled post: it needs a lexicon, labels or an encoder for their language"
    )]
    Unreadable,
    /// Only sentiments will do, and a label is none.
    #[error("the label {label:?} is not a sentiment")]
    NotASentiment {
        /// The first post with such a label, from 0.
        post: usize,
        /// Its label, in lower case.
        label: String,
    },
    /// [`Labels::sentiments`] was given one label for two sentiments.
    #[error("the label {0:?} cannot stand for two sentiments")]
    AmbiguousLabel(String),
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
    let task = |first: usize| {
        let (mut inferencer, keep) = (model.inferencer(), &keep);
        posts.posts().skip(first).take(TASK_POSTS).map(move |post| {
            keep(inferencer.infer_terms(post.terms(), Some(posts.authors().name(post.author()))))
        })
    };
    Ok((0..posts.len()).into_par_iter().step_by(TASK_POSTS).flat_map_iter(task).collect())
}
