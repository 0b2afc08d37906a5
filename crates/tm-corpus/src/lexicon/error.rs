use std::path::PathBuf;

use super::file;

/// Why a [`Lexicon`](super::Lexicon) could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names say it all")]
pub enum LexiconError {
    /// A file or folder could not be read.
    #[error("cannot read the lexicon {}", path.display())]
    Io { path: PathBuf, source: std::io::Error },
    /// A file is over the limit of 64 MiB.
    #[error("the lexicon {} is over the limit of {} MiB", path.display(), file::MAX_BYTES >> 20)]
    TooLarge { path: PathBuf },
    /// A file is in another encoding.
    #[error("line {line} of the lexicon {} is not UTF-8: save the file as UTF-8", path.display())]
    NotUtf8 { path: PathBuf, line: usize },
    /// A folder does not hold a pair of word lists.
    #[error("the folder {} needs one word list named pos... and one named neg...", path.display())]
    NoWordLists { path: PathBuf },
    /// No column of scores was found.
    #[error(
        "the lexicon has no scores: give a word and a score on each line, or a folder that holds the word \
         lists positive.txt and negative.txt"
    )]
    NoScores,
    /// A line does not fit the rest of its file.
    #[error("line {line} of the lexicon is not a word and a score: {text:?}")]
    BadLine { line: usize, text: String },
    /// A score cannot be used.
    #[error("the lexicon gives {word:?} the score {score}")]
    BadScore { word: String, score: f32 },
    /// A file's scores are ratings on a scale that is not centred on zero.
    #[error("the lexicon has no score below zero: subtract its scale's neutral value from every score")]
    NotCentred,
    /// There is no entry.
    #[error("the lexicon has no word with a score other than zero")]
    Empty,
}
