use super::{Corpus, stream::MAX_IDS};

/// Why a corpus could not be built, selected from or split.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CorpusError {
    /// The source of the posts failed. Downcast it for the reader's own error.
    #[error(transparent)]
    Source(Box<dyn std::error::Error + Send + Sync>),
    /// Any of these, with the name of the file that [`Corpus::from_path`] was given.
    #[error("{}: {error}", path.display())]
    File {
        /// The file.
        path: std::path::PathBuf,
        /// What went wrong.
        error: Box<CorpusError>,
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
