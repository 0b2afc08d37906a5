//! Posts from files.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

use crate::Post;

/// A column, by its name in any letter case or by its number from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Column {
    /// The column's name.
    Name(String),
    /// The column's position, from 1.
    Number(usize),
}

impl From<&str> for Column {
    fn from(name: &str) -> Self {
        name.parse().map_or_else(|_| Self::Name(name.to_owned()), Self::Number)
    }
}

impl From<usize> for Column {
    fn from(number: usize) -> Self {
        Self::Number(number)
    }
}

/// What to tell a [`Reader`] where it should not find out by itself.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The column with the posts' text.
    pub text: Option<Column>,
    /// The column with the authors.
    pub author: Option<Column>,
    /// Columns to carry into [`Post::extra`].
    pub extra: Vec<Column>,
}

/// Why a file could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The source failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A column is missing.
    #[error("no column {0:?}")]
    NoColumn(Column),
}

/// What a [`Reader`] has done so far.
#[derive(Clone, Debug, Default)]
pub struct ReadSummary {
    /// Posts returned.
    pub posts: u64,
}

/// Streams the posts of a file.
pub struct Reader<'a> {
    rows: csv::Reader<Box<dyn Read + Send + 'a>>,
    row: csv::StringRecord,
    text: usize,
    author: Option<usize>,
    extra: Vec<usize>,
    summary: ReadSummary,
}

impl<'a> Reader<'a> {
    /// Opens the file at `path`.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, ReadError> {
        Self::new(File::open(path)?, options)
    }

    /// Reads from any source.
    pub fn new(source: impl Read + Send + 'a, options: &ReadOptions) -> Result<Self, ReadError> {
        let mut source = BufReader::with_capacity(1 << 16, source);
        let mut source: Box<dyn BufRead + Send> = if source.fill_buf()?.starts_with(&[0x1f, 0x8b]) {
            Box::new(BufReader::with_capacity(1 << 16, flate2::bufread::MultiGzDecoder::new(source)))
        } else {
            Box::new(source)
        };
        let mut first = Vec::new();
        source.read_until(b'\n', &mut first)?;
        let tabs = first.contains(&b'\t');
        let source: Box<dyn Read + Send> = Box::new(Cursor::new(first).chain(source));
        let mut rows = csv::ReaderBuilder::new()
            .delimiter(if tabs { b'\t' } else { b',' })
            .quoting(!tabs)
            .from_reader(source);
        let header = rows.headers().map_err(std::io::Error::from)?.clone();
        let find = |column: &Column| {
            match column {
                Column::Name(name) => header.iter().position(|cell| cell.eq_ignore_ascii_case(name)),
                Column::Number(number) => number.checked_sub(1).filter(|&index| index < header.len()),
            }
            .ok_or_else(|| ReadError::NoColumn(column.clone()))
        };
        Ok(Self {
            text: find(options.text.as_ref().unwrap_or(&"text".into()))?,
            author: find(options.author.as_ref().unwrap_or(&"author".into())).ok(),
            extra: options.extra.iter().map(find).collect::<Result<_, _>>()?,
            rows,
            row: csv::StringRecord::new(),
            summary: ReadSummary::default(),
        })
    }

    /// What has been read so far.
    pub fn summary(&self) -> &ReadSummary {
        &self.summary
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Post, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.rows.read_record(&mut self.row) {
            Ok(true) => self.summary.posts += 1,
            Ok(false) => return None,
            Err(error) => return Some(Err(std::io::Error::from(error).into())),
        }
        Some(Ok(Post {
            id: self.summary.posts.to_string(),
            author: self.author.map(|index| self.row[index].to_owned()).filter(|author| !author.is_empty()),
            text: self.row[self.text].to_owned(),
            time: None,
            extra: self.extra.iter().map(|&index| self.row[index].to_owned()).collect(),
        }))
    }
}
