use crate::checks::FEWEST_CHECKS;
use crate::page::MAX_PERIODS;
use crate::survey::MAX_GROUPS;

/// Why a question has no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The source of the posts failed.
    #[error(transparent)]
    Read(Box<dyn std::error::Error + Send + Sync>),
    /// The source has no posts.
    #[error("there are no posts to read")]
    NoPosts,
    /// Posts were given, and the model can place none of them.
    #[error("none of the {0} posts has a word or hashtag that the model knows")]
    NothingKnown(u64),
    /// The question is about time.
    #[error("no post has a time")]
    NoTimes,
    /// The question is about groups.
    #[error("no post has a group")]
    NoGroups,
    /// The column of groups has more than 10,000 values.
    #[error("the posts have more than {MAX_GROUPS} different groups: choose a column with fewer values")]
    TooManyGroups,
    /// The question is about sentiment.
    #[error(
        "no post has a sentiment, or under a fifth do: the model has none, or cannot read their language"
    )]
    NoSentiment,
    /// Under 20 posts have been checked, and under half.
    #[error("a correction needs {FEWEST_CHECKS} checked posts or more, not {0}: check about 200")]
    TooFewChecks(usize),
    /// Some topics have far more of the checked posts than chance would give them.
    #[error(
        "the checked posts are no random sample, since some topics have far more than their share: draw them at random, or give those topics' posts alone"
    )]
    UnevenChecks,
    /// The column of checked sentiments has none.
    #[error("no post has been checked: write negative, neutral or positive in place of each ?")]
    NoChecks,
    /// It holds something else.
    #[error("cannot read the checked sentiment of post {post}")]
    BadCheck {
        /// The post's id.
        post: String,
        /// What is wrong with its label.
        #[source]
        cause: tm_eval::EvaluationError,
    },
    /// The question is about authors.
    #[error("neither the model nor the posts have authors")]
    NoAuthors,
    /// Nobody has that name.
    #[error("there is no author {0:?}")]
    UnknownAuthor(String),
    /// The model lacks that hashtag.
    #[error("the model does not know the hashtag {0:?}")]
    UnknownHashtag(String),
    /// No [`Period`](crate::Period) has that name.
    #[error("there is no period {0:?}: choose from minute, hour, day, week, month, year")]
    UnknownPeriod(String),
    /// The step that was chosen is too short for a page.
    #[error("a page shows at most {MAX_PERIODS} periods, and the posts have {0}: choose a longer period")]
    TooManyPeriods(usize),
    /// The page could not be written.
    #[error(transparent)]
    Write(#[from] std::io::Error),
    /// The topics cannot be compared by their hashtags.
    #[error("cannot look for spam")]
    Spam(#[source] tm_eval::Error),
}
