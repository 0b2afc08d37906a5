/// Why evidence could not be learned, or a sentiment parsed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The caller's own lexicon has no term of the corpus.
    #[error(
        "the lexicon matches no word of the corpus: check its language, and that its entries are single words"
    )]
    LexiconMatchesNothing,
    /// There are labels, but not one place for each post.
    #[error("{labels} labels were given for {posts} posts: give one, or `None`, for every post")]
    LabelCount {
        /// The number of labels.
        labels: usize,
        /// The number of posts.
        posts: usize,
    },
    /// A [`Teacher`](crate::Teacher) was given vectors that do not go together.
    #[error("each anchor needs a vector, and all vectors must be finite and of one length")]
    Vectors,
    /// A text does not name a [`Sentiment`](crate::Sentiment).
    #[error("{0:?} is not a sentiment: write negative, neutral or positive")]
    UnknownSentiment(String),
}
