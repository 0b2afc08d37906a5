use crate::file::FileError;

/// Why a model could not be trained, used, saved or loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter is out of range, or does not suit the model.
    #[error("{0}")]
    Parameter(String),
    /// The corpus has nothing to train on.
    #[error(
        "none of the {posts} posts has a word or hashtag to learn from: all were empty, stop words, or too rare \
         (a minimum count of 1 keeps words that are seen once)"
    )]
    NoTokens {
        /// How many posts the corpus has.
        posts: usize,
    },
    /// The corpus was cleaned in another way than the model's was.
    #[error("the posts were not cleaned as the model's were: build the corpus with `Model::corpus_builder`")]
    OtherCleanup,
    /// The checkpoint is from another run.
    #[error("the checkpoint was made with other posts or other parameters")]
    OtherRun,
    /// A [`Weighting`](crate::Weighting) gave a post weights that cannot be sampled from.
    #[error("post {post}: {problem}")]
    Weights {
        /// The post's number, from 1.
        post: usize,
        /// What is wrong with its weights.
        problem: &'static str,
    },
    /// The engine refused the priors or the data.
    #[error(transparent)]
    Engine(#[from] tm_gibbs::Error),
    /// The lexicon or the labels do not suit the corpus.
    #[error(transparent)]
    Sentiment(#[from] tm_sentiment::Error),
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] FileError),
    /// A model was loaded with another cleaning step than it was saved with.
    #[error(transparent)]
    Step(#[from] tm_corpus::StepError),
    /// Threads could not be started.
    #[error("cannot start threads: {0}")]
    Threads(String),
}

impl Error {
    /// A [`Parameter`](Self::Parameter) error, unless the parameter `is_good`.
    pub(crate) fn unless(is_good: bool, problem: impl FnOnce() -> String) -> Result<(), Self> {
        if is_good { Ok(()) } else { Err(Self::Parameter(problem())) }
    }
}
