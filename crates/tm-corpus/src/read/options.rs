//! What a caller can tell a reader.

use std::fmt;

/// A column, by its name or by its number from 1.
///
/// Names match whatever their letter case, spaces and punctuation, so `created_at` finds `Created At`. In JSON a
/// name may be a path, such as `user.location`.
///
/// ```
/// use tm_corpus::Column;
///
/// assert_eq!(Column::from("6"), Column::Number(6));
/// assert_eq!(Column::from("body"), Column::Name("body".into()));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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

impl From<String> for Column {
    fn from(name: String) -> Self {
        name.as_str().into()
    }
}

impl From<usize> for Column {
    fn from(number: usize) -> Self {
        Self::Number(number)
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "{name:?}"),
            Self::Number(number) => write!(f, "{number}"),
        }
    }
}

/// How to read a date such as `01/02/2024`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DateOrder {
    /// The first of February.
    DayFirst,
    /// The second of January.
    MonthFirst,
}

/// What to tell a [`Reader`](crate::Reader) where it should not find out by itself.
///
/// Later versions may add fields, so end each literal with `..ReadOptions::default()`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// The column with the text. By default one with a usual name, such as `text`, or else the only running text.
    pub text: Option<Column>,
    /// The column with the author. By default one with a usual name, if there is one.
    pub author: Option<Column>,
    /// The column with the id. By default one with a usual name, or else the row number.
    pub id: Option<Column>,
    /// The column with the time. By default one with a usual name, if there is one.
    pub time: Option<Column>,
    /// Columns to carry into [`Post::extra`](crate::Post::extra). The file must have them.
    pub extra: Vec<Column>,
    /// More columns to carry, after those of `extra`. One that the file lacks gives empty strings.
    pub optional: Vec<Column>,
    /// Whether the table has a header. By default its first rows decide.
    pub header: Option<bool>,
    /// The ASCII character between cells. By default a tab, comma, semicolon or pipe, whichever fits.
    pub delimiter: Option<u8>,
    /// Whether quotes enclose cells, as most programs write them, or are text. By default the file shows which.
    pub quoted: Option<bool>,
    /// The encoding's WHATWG label, such as `windows-1252`. By default UTF-8. A byte order mark overrides it.
    pub encoding: Option<String>,
    /// Takes every line as one post, whatever it holds.
    pub plain_text: bool,
    /// The sheet of a workbook. By default the one that holds posts.
    pub sheet: Option<String>,
    /// The order of day and month. By default the first date that can be read in only one way decides.
    pub date_order: Option<DateOrder>,
    /// Reads no times, so that work which needs none is not stopped by an ambiguous date.
    pub ignore_time: bool,
    /// Also reads posts that their `visibility` or their addressees do not show to be public.
    pub include_private: bool,
    /// Skips and counts the rows that would give [`ReadError::BadRow`](crate::ReadError::BadRow), and accepts a
    /// file whose posts are mostly empty.
    pub skip_bad_rows: bool,
    /// Carries each post's whole row as the last item of [`Post::extra`](crate::Post::extra), for
    /// [`Row::of`](crate::Row::of). A column with no heading is named `text` if it is that, or else as `column_3`.
    pub whole_rows: bool,
}

impl ReadOptions {
    /// The columns that the file must have.
    pub(super) fn required(&self) -> impl Iterator<Item = &Column> {
        [&self.text, &self.author, &self.id, &self.time].into_iter().flatten().chain(&self.extra)
    }
}
