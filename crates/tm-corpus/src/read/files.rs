//! The posts of several files as one stream.

use std::collections::VecDeque;
use std::fmt;
use std::path::{Path, PathBuf};

use super::{ReadError, ReadOptions, ReadSummary, Reader};
use crate::{CorpusError, Post};

type Open<'a> = Box<dyn FnMut(&Path) -> Result<Reader<'static>, ReadError> + Send + 'a>;
type AtEnd<'a> = Box<dyn FnMut(&Path, &ReadSummary) + Send + 'a>;

/// The posts of several files in turn, each of any format. Row numbers, which stand in for missing ids, run on from
/// file to file. An error names its file, and ends the stream.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let [march, april] = ["march.csv", "april.jsonl"].map(|name| folder.path().join(name));
/// std::fs::write(&march, "text\nrain again\n")?;
/// std::fs::write(&april, r#"{"text": "sun at last"}"#)?;
/// let corpus = tm_corpus::Corpus::builder().try_build(tm_corpus::Files::new([march, april], Default::default()))?;
/// assert!(corpus.posts().map(|post| post.id()).eq(["1", "2"]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Files<'a> {
    paths: VecDeque<PathBuf>,
    open: Open<'a>,
    at_end: AtEnd<'a>,
    /// That of the first path, once it is open.
    reader: Option<Reader<'static>>,
    /// Those of the files that have ended.
    rows: u64,
}

impl<'a> Files<'a> {
    /// Opens each file, when its turn comes, as [`Reader::open`] does.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>, options: ReadOptions) -> Self {
        Self::opened_by(paths, move |path| Reader::open(path, &options))
    }

    /// Opens each with a function of your own.
    pub fn opened_by(
        paths: impl IntoIterator<Item = impl Into<PathBuf>>,
        open: impl FnMut(&Path) -> Result<Reader<'static>, ReadError> + Send + 'a,
    ) -> Self {
        let paths = paths.into_iter().map(Into::into).collect();
        Self { paths, open: Box::new(open), at_end: Box::new(|_, _| ()), reader: None, rows: 0 }
    }

    /// Shows `visit` the summary of each file as it ends.
    #[must_use]
    pub fn at_each_end(self, visit: impl FnMut(&Path, &ReadSummary) + Send + 'a) -> Self {
        Self { at_end: Box::new(visit), ..self }
    }

    fn next_post(&mut self) -> Result<Option<Post>, ReadError> {
        while let Some(path) = self.paths.front() {
            let reader = match &mut self.reader {
                Some(reader) => reader,
                closed => closed.insert((self.open)(path)?.after_rows(self.rows)),
            };
            if let Some(post) = reader.next() {
                return post.map(Some);
            }
            (self.at_end)(path, reader.summary());
            self.rows += reader.summary().rows();
            self.reader = None;
            self.paths.pop_front();
        }
        Ok(None)
    }
}

impl Iterator for Files<'_> {
    type Item = Result<Post, CorpusError>;

    fn next(&mut self) -> Option<Self::Item> {
        let post = self.next_post().transpose()?;
        Some(post.map_err(|error| {
            let path = self.paths.drain(..).next().unwrap_or_default();
            CorpusError::File { path, error: CorpusError::Source(error.into()).into() }
        }))
    }
}

impl fmt::Debug for Files<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Files").field("reading", &self.paths.front()).finish_non_exhaustive()
    }
}
