use std::fmt::Display;

/// Why a model could not be fitted, loaded or asked.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range.
    #[error("{name} must be {expected}, not {found}")]
    Setting {
        /// The setting.
        name: &'static str,
        /// What it may be.
        expected: &'static str,
        /// What it was.
        found: String,
    },
    /// No word of the corpus is frequent enough to learn from.
    #[error("the background has too few repeated words to learn from: give it more posts")]
    TooFewWords,
    /// The background says too little about one target. The model's other targets still work.
    #[error("too little background for {lemma:?}: {posts} of the posts use it; give more that do")]
    TooLittleBackground {
        /// The target.
        lemma: String,
        /// How many background posts use it.
        posts: usize,
    },
    /// The model was not fitted for this word.
    #[error("the model was not fitted for {0:?}")]
    UnknownLemma(String),
    /// A post lacks its target.
    #[error("the post that begins {beginning:?} does not use {lemma:?}")]
    TargetAbsent {
        /// The target.
        lemma: String,
        /// The post's first characters.
        beginning: String,
    },
    /// A post uses its target, but not as often as [`Usage::occurrence`](crate::Usage::occurrence) needs.
    #[error("no occurrence {occurrence} of {lemma:?}, counting from 0: the post has {found}")]
    NoSuchOccurrence {
        /// The target.
        lemma: String,
        /// The one asked for.
        occurrence: usize,
        /// How many there are.
        found: usize,
    },
    /// A word has no senses to find.
    #[error("no post uses {0:?}")]
    Unused(String),
    /// There is nothing to compare.
    #[error("change needs posts in two periods or groups, and these are in {0}")]
    TooFewSlices(usize),
    /// A rating is not a finite number.
    #[error("the rating {found:?} in data row {row} is not a number")]
    Rating {
        /// The row, from 1, not counting the header.
        row: usize,
        /// The rating as it was written.
        found: String,
    },
    /// The table of pairs could not be read.
    #[error(transparent)]
    Read(#[from] tm_corpus::ReadError),
    /// A topic model could not be fitted.
    #[error(transparent)]
    Topics(#[from] tm_models::Error),
    /// A model could not be saved or loaded.
    #[error(transparent)]
    File(#[from] tm_models::file::FileError),
    /// A model was loaded without the cleanup step that it was fitted with.
    #[error(transparent)]
    Step(#[from] tm_corpus::StepError),
    /// A target's background could not be made into a corpus.
    #[error(transparent)]
    Corpus(#[from] tm_corpus::CorpusError),
}

/// Refuses a setting unless `holds`.
pub(crate) fn require(
    holds: bool,
    name: &'static str,
    expected: &'static str,
    found: impl Display,
) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Setting { name, expected, found: found.to_string() }) }
}
