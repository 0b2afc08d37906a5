use std::path::PathBuf;

use super::{Corpus, stream::MAX_IDS};

/// Why a corpus could not be built, selected from or split.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CorpusError {
    /// The source of the posts failed. Downcast it for the reader's own error.
    #[error(transparent)]
    Source(Box<dyn std::error::Error + Send + Sync>),
    /// A file could not be made into a corpus. The source says why.
    #[error("cannot read {}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        #[source]
        error: Box<CorpusError>,
    },
    /// A line of a file of counts, or of its vocabulary, breaks the format or a limit.
    #[error("{}, line {line}: {cause}", path.display())]
    Malformed {
        /// The file.
        path: PathBuf,
        /// The line, from 1.
        line: u64,
        /// What is wrong with it.
        cause: String,
    },
    /// A setting is out of its range.
    #[error("{name} must be {expected}, not {value}")]
    Setting {
        /// The setting's name.
        name: &'static str,
        /// The values that it may have.
        expected: &'static str,
        /// The value that it was given.
        value: String,
    },
    /// A post is longer than [`Corpus::MAX_POST_BYTES`].
    #[error("post {number} has {bytes} bytes, over the limit of {} MiB: split it", Corpus::MAX_POST_BYTES >> 20)]
    PostTooLong {
        /// Its place in the input, from 1.
        number: usize,
        /// Its length.
        bytes: usize,
    },
    /// A document has more than [`Corpus::MAX_POST_TOKENS`].
    #[error("document {number} is over the limit of {} tokens: split it", Corpus::MAX_POST_TOKENS)]
    TooManyTokens {
        /// Its place in the input, from 1.
        number: usize,
    },
    /// A word id is past the last name.
    #[error("document {number} has the word id {id}, but there are only {words} words, with ids from 0")]
    NoSuchWord {
        /// The document's place in the input, from 1.
        number: usize,
        /// The id.
        id: u32,
        /// The number of names.
        words: usize,
    },
    /// Two word ids have one name.
    #[error("the words {} and {} are both named {name:?}", ids[0], ids[1])]
    RepeatedName {
        /// The name.
        name: String,
        /// Its first two ids.
        ids: [u32; 2],
    },
    /// There are more posts or distinct terms than ids for them.
    #[error("a corpus holds at most {} posts and {MAX_IDS} distinct terms: build it in parts", u32::MAX)]
    TooLarge,
    /// An index is past the last post.
    #[error("there is no post at index {index} of a corpus of {posts}")]
    NoSuchPost {
        /// The index, from 0.
        index: usize,
        /// The number of posts.
        posts: usize,
    },
    /// A split by time met a post with no time.
    #[error("post {number} has no time, so the corpus cannot be split by time")]
    NoTime {
        /// Its place in the corpus, from 1.
        number: usize,
    },
    /// A split would leave one side with no posts.
    #[error("the corpus cannot be split: that takes two distinct {0} or more")]
    NothingToSplit(&'static str),
}

impl CorpusError {
    #[cfg(feature = "read")]
    pub(super) fn in_file(self, path: &std::path::Path) -> Self {
        Self::File { path: path.into(), error: self.into() }
    }

    /// Passes a setting that `is_valid`, and names one that is not.
    pub(super) fn unless(
        is_valid: bool,
        name: &'static str,
        expected: &'static str,
        value: impl ToString,
    ) -> Result<(), Self> {
        if is_valid { Ok(()) } else { Err(Self::Setting { name, expected, value: value.to_string() }) }
    }
}
