//! Why reading can fail.

use std::{fmt, io};

use super::limits::{FREE_EXPANSION, MAX_EXPANSION, MAX_JSON_DEPTH, MAX_PAGE, MAX_PARTS, MAX_RECORD};
use super::{Column, ReadSummary};

/// Why posts could not be read. A `line` counts from 1; in a workbook or a Parquet file it is the row.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message shows what its fields are")]
pub enum ReadError {
    /// The source failed.
    #[error(transparent)]
    Io(io::Error),
    /// An option has a value that cannot be used.
    #[error("{0}")]
    BadOption(String),
    /// The file is of a kind that this build does not read.
    #[error("this is {kind}: {advice}")]
    Unsupported { kind: &'static str, advice: &'static str },
    /// The file's structure is broken, so that nothing more can be read from it.
    #[error("the {format} file is damaged: {cause}")]
    Damaged { format: &'static str, cause: String },
    /// Some bytes are not text in the encoding.
    #[error(
        "line {line} is not valid {encoding}: name the encoding that the file was saved in with \
         `ReadOptions::encoding`"
    )]
    Encoding { line: u64, encoding: &'static str },
    /// No column has a usual name for text, and none holds running text.
    #[error(
        "no column has a usual name for text, or running text; found {}. Choose one with \
         `ReadOptions::text`, by name or by number, or use `ReadOptions::plain_text` if each line is a post",
        Listed(found)
    )]
    NoTextColumn { found: Vec<String> },
    /// No column has a usual name for text, and several hold running text.
    #[error("several columns hold running text: {}. Choose one with `ReadOptions::text`", Listed(candidates))]
    WhichText { candidates: Vec<String> },
    /// The file has rows, but none is a post.
    #[error("there are no posts: {summary}")]
    NoPosts { summary: Box<ReadSummary> },
    /// Most posts have no text, as when the wrong column was taken for it.
    #[error(
        "most posts are empty: {summary}. Choose the text with `ReadOptions::text`, or accept such \
         posts with `ReadOptions::skip_bad_rows`"
    )]
    MostlyEmpty { summary: Box<ReadSummary> },
    /// A folder or an archive has no files of posts, or several that are not parts of one table.
    #[error(
        "this is no archive of Twitter or Mastodon, nor the parts of one table; found {}. Unpack it if it is \
         packed, and name the files of posts",
        Listed(files)
    )]
    WhichFile { files: Vec<String> },
    /// A folder or an archive holds too many files.
    #[error("there are more than {MAX_PARTS} files of posts in it: join them, or name some of them")]
    TooManyParts,
    /// One file of a folder or an archive cannot be read. The source says why.
    #[error("cannot read {}", name.escape_debug())]
    InPart {
        name: String,
        #[source]
        error: Box<ReadError>,
    },
    /// The file lacks a column that was asked for.
    #[error("there is no column {column}; found {}", Listed(found))]
    NoColumn { column: Column, found: Vec<String> },
    /// Several sheets hold posts, or none has the name that was asked for.
    #[error("choose a sheet with `ReadOptions::sheet`: {}", Listed(sheets))]
    WhichSheet { sheets: Vec<String> },
    /// One row cannot be read.
    #[error("line {line}: {cause}. Correct it, or leave such rows out with `ReadOptions::skip_bad_rows`")]
    BadRow { line: u64, cause: String },
    /// Nothing in the file tells whether the day or the month comes first.
    #[error("line {line}: the date {date:?} can be read in two ways: give `ReadOptions::date_order`")]
    AmbiguousDate { line: u64, date: String },
    /// Nothing in a table tells whether its quotes enclose cells or belong to its posts.
    #[error(
        "line {line} opens a quote that a later line closes, yet each of those lines is a whole row: give \
         `ReadOptions::quoted: Some(true)` if they are one post, or `ReadOptions::quoted: Some(false)` if quotes \
         are part of the posts"
    )]
    AmbiguousQuotes { line: u64 },
    /// A row or a JSON value is over the limit.
    #[error(
        "line {line} starts a row or JSON value of more than {} MiB: look for an unclosed quote, or save the \
         file with one post a line",
        MAX_RECORD >> 20
    )]
    TooLong { line: u64 },
    /// One JSON object holds too many posts.
    #[error(
        "line {line} starts a JSON object with more than {MAX_PAGE} posts: save the file with one post a line"
    )]
    TooManyPosts { line: u64 },
    /// JSON is nested past the limit.
    #[error("line {line}: JSON is nested more than {MAX_JSON_DEPTH} levels deep: flatten it")]
    TooDeep { line: u64 },
    /// Compressed data expands past the limit.
    #[error(
        "the file expands to more than {} MiB and {MAX_EXPANSION} times its size: if that is right, \
         decompress it first, or save it as CSV",
        FREE_EXPANSION >> 20
    )]
    TooCompressed,
}

impl ReadError {
    pub(super) fn damaged(format: &'static str, cause: impl fmt::Display) -> Self {
        Self::Damaged { format, cause: cause.to_string().escape_debug().to_string() }
    }

    /// What a decoder's error means: damage, unless the system or an inner decoder reported it.
    pub(super) fn of_io(format: &'static str, error: io::Error) -> Self {
        match error.into() {
            Self::Io(error) if error.raw_os_error().is_none() => Self::damaged(format, error),
            error => error,
        }
    }
}

impl From<io::Error> for ReadError {
    /// Our own errors pass through `Read` wrapped in an `io::Error`.
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::Io)
    }
}

/// The start of a user's text, quoted and escaped so that it is safe to print.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

struct Listed<'a>(&'a [String]);

impl fmt::Display for Listed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 40;
        let shown: Vec<_> = self.0.iter().take(SHOWN).map(|name| excerpt(name)).collect();
        match self.0.len() {
            0 => f.write_str("none"),
            1..=SHOWN => f.write_str(&shown.join(", ")),
            all => write!(f, "{} and {} more", shown.join(", "), all - SHOWN),
        }
    }
}
