//! Posts from files. docs/input.md gives the rules as users see them.
//!
//! [`bytes`] undoes compression and [`text`] decodes. Each format then yields [`Record`]s, which [`Reader`] numbers,
//! dates and counts.

mod bytes;
mod error;
mod json;
mod limits;
mod lines;
mod names;
mod options;
mod summary;
mod table;
mod text;
mod time;

use std::collections::VecDeque;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::iter::FusedIterator;
use std::path::Path;

use self::bytes::{Bytes, Kind};
pub use self::error::ReadError;
pub use self::names::is_missing;
pub use self::options::{Column, DateOrder, ReadOptions};
pub use self::summary::{ReadSummary, Skipped};
pub(crate) use self::table::cells_of;
use self::text::Text;
use self::time::Time;
use crate::Post;

/// How much memory may hold posts while waiting for a date that tells the order of day and month.
const LOOK_AHEAD: usize = 64 << 20;

/// A post as a format gives it: the id may be empty, and the time is not yet parsed.
struct Record {
    post: Post,
    time: String,
    line: u64,
    /// Whether it is to be left out, since its author did not make it public.
    is_private: bool,
}

impl Record {
    /// The length of all its text.
    fn bytes(&self) -> usize {
        let Post { id, author, text, extra, .. } = &self.post;
        [id, text, &self.time].into_iter().chain(author).chain(extra).map(String::len).sum()
    }
}

/// One format's stream of records.
trait Records: Send {
    /// The next record. It may be called again after `None` or [`ReadError::BadRow`].
    fn next(&mut self, summary: &mut ReadSummary) -> Result<Option<Record>, ReadError>;
}

/// Streams the posts of a file, whose format it tells from the content.
///
/// It reads CSV, TSV, JSON Lines, JSON arrays and plain text, the exports of Twitter, Mastodon and Bluesky, and
/// gzip; with the features of those names also `parquet`, `xlsx` and `zstd`. It ends after its first error. Every
/// row that gives no post is counted in the [`summary`](Self::summary).
///
/// ```
/// use tm_corpus::{ReadOptions, Reader};
///
/// let file = "Exported on Monday\n\nUser;Tweet;Label\nkim;\"late; again\";negative\n";
/// let options = ReadOptions { extra: vec!["label".into()], ..ReadOptions::default() };
/// let mut reader = Reader::new(file.as_bytes(), &options)?;
///
/// let post = reader.next().unwrap()?;
/// assert_eq!((&*post.id, post.author.as_deref(), &*post.text), ("1", Some("kim"), "late; again"));
/// assert_eq!(post.extra, ["negative"]);
/// assert!(reader.next().is_none());
/// assert_eq!(reader.summary().posts, 1);
/// # Ok::<(), tm_corpus::ReadError>(())
/// ```
///
/// # Limits
///
/// A row or JSON value may take 32 MiB, and JSON may nest 128 levels. A compressed file may expand to 256 MiB or to
/// 200 times its size, whichever is more. Memory does not grow with the file, except that a workbook is held whole.
pub struct Reader<'a> {
    records: Box<dyn Records + 'a>,
    /// Records read while looking for the order of day and month.
    ahead: VecDeque<Result<Record, ReadError>>,
    date_order: Option<DateOrder>,
    /// Whether the user chose the time column, so that an unreadable time is a bad row.
    needs_time: bool,
    skip_bad_rows: bool,
    rows: u64,
    summary: ReadSummary,
    finished: bool,
}

impl<'a> Reader<'a> {
    /// Opens the file at `path`.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new), or if the file cannot be opened.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, ReadError> {
        let file = File::open(path)?;
        let seekable = if file.metadata()?.is_file() { Some(file.try_clone()?) } else { None };
        Self::start(Box::new(file), seekable, options)
    }

    /// Reads from any source, which needs no buffer. Parquet and xlsx pass through a temporary file.
    ///
    /// # Errors
    ///
    /// If the start of the source cannot be read, is of no known format, or lacks a column that is needed.
    pub fn new(source: impl Read + Send + 'a, options: &ReadOptions) -> Result<Self, ReadError> {
        Self::start(Box::new(source), None, options)
    }

    /// Numbers on from earlier files' [`rows`](ReadSummary::rows), so that posts with no id stay distinct.
    #[must_use]
    pub fn after_rows(mut self, rows: u64) -> Self {
        self.rows = rows;
        self
    }

    /// What has been read and skipped so far.
    pub fn summary(&self) -> &ReadSummary {
        &self.summary
    }

    fn start(source: Bytes<'a>, mut file: Option<File>, options: &ReadOptions) -> Result<Self, ReadError> {
        let (mut kind, mut source) = bytes::identify(source)?;
        if matches!(kind, Kind::Gzip | Kind::Zstd) {
            (kind, source) = bytes::identify(bytes::decompress(kind, source)?)?;
            file = None;
        }
        let mut summary = ReadSummary::default();
        let records = match kind {
            Kind::Text => open_text(Text::new(source, options.encoding.as_deref())?, options, &mut summary)?,
            Kind::Parquet | Kind::Zip => table::open_binary(kind, source, file, options, &mut summary)?,
            Kind::Gzip | Kind::Zstd => {
                return Err(ReadError::Unsupported {
                    kind: "compressed twice",
                    advice: "decompress it first",
                });
            }
        };
        Ok(Self {
            records,
            ahead: VecDeque::new(),
            date_order: options.date_order,
            needs_time: options.time.is_some(),
            skip_bad_rows: options.skip_bad_rows,
            rows: 0,
            summary,
            finished: false,
        })
    }

    fn next_post(&mut self) -> Option<Result<Post, ReadError>> {
        let record = loop {
            match self.ahead.pop_front().or_else(|| self.records.next(&mut self.summary).transpose())? {
                Ok(record) if record.is_private => self.summary.skip(Skipped::Private, 1),
                record => break record,
            }
        };
        Some(record.and_then(|Record { mut post, time, line, .. }| {
            post.time = self.seconds(&time, line)?;
            self.summary.posts += 1;
            self.summary.empty += u64::from(post.text.trim_start().is_empty());
            if post.id.is_empty() {
                post.id = self.rows.saturating_add(self.summary.rows()).to_string();
            }
            Ok(post)
        }))
    }

    fn seconds(&mut self, cell: &str, line: u64) -> Result<Option<i64>, ReadError> {
        let time = Time::parse(cell);
        self.date_order = self.date_order.or(time.order());
        if self.date_order.is_none() && time.is_ambiguous() {
            self.date_order = self.look_for_date_order()?;
            if self.date_order.is_none() {
                return Err(ReadError::AmbiguousDate { line, date: cell.to_owned() });
            }
        }
        let bad_row =
            |fault| Err(ReadError::BadRow { line, cause: format!("{} {fault}", error::excerpt(cell)) });
        match (time.seconds(self.date_order), time) {
            (None, Time::ByOrder { .. }) => {
                bad_row("does not have the order of day and month that is in use")
            }
            (None, Time::Unreadable) if self.needs_time => {
                bad_row("is not a time such as 2024-01-31 18:30:00")
            }
            (seconds, _) => {
                self.summary.unreadable_times += u64::from(time == Time::Unreadable);
                Ok(seconds)
            }
        }
    }

    fn look_for_date_order(&mut self) -> Result<Option<DateOrder>, ReadError> {
        let mut held = 0;
        while held < LOOK_AHEAD {
            let record = match self.records.next(&mut self.summary).transpose() {
                None => break,
                Some(Err(error)) if !self.skips(&error) => return Err(error),
                Some(record) => record,
            };
            let order = record.as_ref().ok().and_then(|record| Time::parse(&record.time).order());
            held += size_of::<Record>() + record.as_ref().map_or(0, Record::bytes);
            self.ahead.push_back(record);
            if order.is_some() {
                return Ok(order);
            }
        }
        Ok(None)
    }

    fn skips(&self, error: &ReadError) -> bool {
        self.skip_bad_rows && matches!(error, ReadError::BadRow { .. })
    }
}

/// Tells JSON, tables and plain text apart.
fn open_text<'a>(
    text: Text<'a>,
    options: &ReadOptions,
    summary: &mut ReadSummary,
) -> Result<Box<dyn Records + 'a>, ReadError> {
    let sample = text.pending();
    if memchr::memchr_iter(0, sample.as_bytes()).count() > 1 + sample.len() / 16 {
        let advice = "unpack it if it is an archive, or name its encoding, as in --encoding utf-16le";
        return Err(ReadError::Unsupported { kind: "not UTF-8 text", advice });
    }
    if !options.plain_text {
        let start = sample.trim_start().chars().take(9).collect::<String>().to_lowercase();
        if ["<?xml ", "<!doctype", "<html"].iter().any(|markup| start.starts_with(markup)) {
            return Err(ReadError::Unsupported {
                kind: "HTML or XML",
                advice: "save the posts as CSV or JSON",
            });
        }
        if json::starts(sample) {
            summary.format = "JSON";
            return Ok(Box::new(json::Json::new(text, options)));
        }
        if let Some(layout) = table::Layout::find(&text, options)? {
            return Ok(Box::new(table::Delimited::new(text, layout, options, summary)?));
        }
    }
    summary.format = "plain text";
    if !sample.trim().is_empty() {
        // Refuses the columns that a line does not have.
        table::Columns::new(
            &[sample.lines().next().unwrap_or_default().to_owned()],
            false,
            |_| false,
            options,
        )?;
    }
    Ok(Box::new(lines::Lines::new(text, options.extra.len() + options.optional.len())))
}

impl Iterator for Reader<'_> {
    type Item = Result<Post, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.finished {
            match self.next_post() {
                Some(Err(error)) if self.skips(&error) => self.summary.skip(Skipped::Bad, 1),
                post => {
                    self.finished = !matches!(post, Some(Ok(_)));
                    return post;
                }
            }
        }
        None
    }
}

impl FusedIterator for Reader<'_> {}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("summary", &self.summary).finish_non_exhaustive()
    }
}
