//! Posts from files. docs/input.md gives the rules as users see them.
//!
//! [`mod@format`] opens a file, or lists its [`parts`]. Each format gives rows of named cells, of which [`columns`]
//! makes [`Record`]s. [`Reader`] then [`repair`]s, numbers, dates and counts those.

mod bytes;
mod columns;
mod error;
mod files;
mod format;
mod json;
mod limits;
mod lines;
mod names;
mod options;
mod parts;
mod repair;
mod summary;
mod table;
mod text;
mod time;
mod twitter;

use std::collections::{HashMap, VecDeque};
use std::fmt;
use std::io::Read;
use std::iter::FusedIterator;
use std::path::Path;

pub(crate) use self::bytes::decompressed;
use self::bytes::{Live, Source};
pub use self::error::ReadError;
pub(crate) use self::error::excerpt;
pub use self::files::Files;
use self::format::Opened;
pub use self::json::row::Row;
pub use self::names::is_missing;
pub use self::options::{Column, DateOrder, ReadOptions};
use self::parts::Parts;
use self::repair::Backslashes;
pub use self::summary::{ReadSummary, Skipped};
#[cfg(feature = "lexicon")]
pub(crate) use self::table::cells_of;
use self::time::Time;
use crate::Post;

/// How much memory may hold posts while waiting for a date that tells the order of day and month.
const DATE_LOOK_AHEAD: usize = 64 << 20;
/// How many later posts may show whether `\n` is an escape.
const ESCAPE_LOOK_AHEAD: usize = 1000;

/// A row as a format gives it: the id may be empty, and the time is not yet parsed.
#[derive(Default)]
struct Record {
    post: Post,
    time: String,
    line: u64,
    /// Why it is no post. [`Skipped::Deleted`] marks the deletion of the post with this id.
    skipped: Option<Skipped>,
    /// Whether it is an event of a log, in which a later one may delete it.
    is_event: bool,
    /// Whether its text may need repair. The reader finds out.
    is_suspect: bool,
}

/// One format's stream of records.
trait Records: Send {
    /// The next record. It may be called again after [`ReadError::BadRow`].
    fn next(&mut self, summary: &mut ReadSummary) -> Result<Option<Record>, ReadError>;
}

/// Streams the posts of a file, whose format it tells from the content.
///
/// It reads CSV, TSV, JSON Lines, JSON arrays and plain text, the exports of Twitter, Mastodon, Bluesky and
/// Telegram, gzip, zip, tar and folders; with the features of those names also `parquet`, `xlsx` and `zstd`. It ends
/// after its first error. Every row that gives no post is counted in the [`summary`](Self::summary), and a file that
/// gives no posts, or mostly empty ones, ends with an error.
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
/// 200 times its size, whichever is more. Memory does not grow with the file, except that a workbook is held whole,
/// as are the posts of Bluesky's Jetstream, which its last line may yet delete.
pub struct Reader<'a> {
    /// The file or part that is open, until it ends or fails.
    records: Option<Box<dyn Records + 'a>>,
    parts: Parts,
    /// Records that were read to learn something about an earlier one.
    ahead: VecDeque<Result<Record, ReadError>>,
    /// Whether later records may be slow to come.
    is_live: bool,
    /// The last line that deleted each post.
    deletions: HashMap<String, u64>,
    backslashes: Backslashes,
    options: ReadOptions,
    rows: u64,
    summary: ReadSummary,
    finished: bool,
}

impl<'a> Reader<'a> {
    /// Opens the file or folder at `path`.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new), or if it cannot be opened.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, ReadError> {
        Self::start(options, |summary| match path.as_ref() {
            folder if folder.is_dir() => Parts::of_folder(folder).map(Opened::Parts),
            file => format::open(Source::of_path(file)?, options, summary),
        })
    }

    /// Reads from any source, which needs no buffer. Parquet, xlsx and archives pass through a temporary file.
    ///
    /// # Errors
    ///
    /// If the start of the source cannot be read, is of no known format, or lacks a column that is needed.
    pub fn new(source: impl Read + Send + 'a, options: &ReadOptions) -> Result<Self, ReadError> {
        Self::start(options, |summary| format::open(Source::new(source)?, options, summary))
    }

    /// Reads a stream that may be slow or endless, such as a pipe, and gives each post soon after its line comes.
    ///
    /// The layout is told from what the first fifth of a second brings, and no post waits to see whether a later
    /// line deletes it. A thread reads `source`, and ends at its first read after the reader is dropped.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new).
    pub fn live(source: impl Read + Send + 'static, options: &ReadOptions) -> Result<Self, ReadError> {
        let source = Source::new(Live::new(source)?)?;
        let is_live = !source.at_end;
        Ok(Self { is_live, ..Self::start(options, |summary| format::open(source, options, summary))? })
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

    fn start(
        options: &ReadOptions,
        open: impl FnOnce(&mut ReadSummary) -> Result<Opened<'a>, ReadError>,
    ) -> Result<Self, ReadError> {
        let mut summary = ReadSummary::default();
        let (records, parts) = match open(&mut summary)? {
            Opened::Records(records) => (Some(records), Parts::default()),
            Opened::Parts(parts) => (None, parts),
        };
        Ok(Self {
            records,
            parts,
            ahead: VecDeque::new(),
            is_live: false,
            deletions: HashMap::new(),
            backslashes: Backslashes::default(),
            options: options.clone(),
            rows: 0,
            summary,
            finished: false,
        })
    }

    /// The next record of the open file that takes a row number.
    #[inline(always)]
    fn read(&mut self) -> Option<Result<Record, ReadError>> {
        loop {
            match self.records.as_mut()?.next(&mut self.summary) {
                Ok(Some(Record { skipped: Some(Skipped::Deleted), post, line, .. })) => {
                    self.deletions.extend((!self.is_live).then_some((post.id, line)));
                    self.summary.skip(Skipped::NotAPost, 1);
                }
                Ok(Some(Record { skipped: Some(cause @ (Skipped::Repost | Skipped::NotAPost)), .. })) => {
                    self.summary.skip(cause, 1);
                }
                Ok(Some(mut record)) => {
                    record.is_suspect = repair::may_be_needed(&record.post.text);
                    if record.is_suspect {
                        self.backslashes.count(&record.post.text);
                    }
                    return Some(Ok(record));
                }
                Err(error) if self.skips(&error) => return Some(Err(error)),
                end => {
                    self.records = None;
                    return end.err().map(Err);
                }
            }
        }
    }

    /// Reads one more record into the queue, unless there is none.
    fn look_ahead(&mut self) -> bool {
        self.read().map(|record| self.ahead.push_back(record)).is_some()
    }

    #[inline(always)]
    fn next_post(&mut self) -> Result<Option<Post>, ReadError> {
        loop {
            let Some(record) = self.ahead.pop_front().or_else(|| self.read()).transpose()? else {
                self.records = self.parts.open_next(&self.options, &mut self.summary)?;
                if self.records.is_none() {
                    return self.summary.check(self.options.skip_bad_rows).map(|()| None);
                }
                continue;
            };
            let Record { mut post, time, line, skipped, is_event, is_suspect } = record;
            while is_event && !self.is_live && self.look_ahead() {}
            let is_deleted = is_event && self.deletions.get(&post.id).is_some_and(|&last| last >= line);
            if let Some(cause) = skipped.or(is_deleted.then_some(Skipped::Deleted)) {
                self.summary.skip(cause, 1);
                continue;
            }
            if is_suspect {
                let is_in_doubt = repair::is_in_doubt(&post.text) && !self.is_live;
                while is_in_doubt && self.ahead.len() < ESCAPE_LOOK_AHEAD && self.look_ahead() {}
                post.text = repair::repair(post.text, self.backslashes.are_escapes());
            }
            post.time =
                if self.options.ignore_time || time.is_empty() { None } else { self.seconds(&time, line)? };
            self.summary.posts += 1;
            self.summary.empty += u64::from(post.text.trim_start().is_empty());
            if post.id.is_empty() {
                post.id = self.rows.saturating_add(self.summary.rows()).to_string();
            }
            return Ok(Some(post));
        }
    }

    fn seconds(&mut self, cell: &str, line: u64) -> Result<Option<i64>, ReadError> {
        let time = Time::parse(cell);
        let mut order = self.options.date_order.or(time.order());
        if order.is_none() && time.is_ambiguous() {
            let ambiguous = || ReadError::AmbiguousDate { line, date: cell.to_owned() };
            order = Some(self.later_date_order().ok_or_else(ambiguous)?);
        }
        self.options.date_order = order;
        let fault = match (time.seconds(order), time) {
            (None, Time::ByOrder { .. }) => "does not have the order of day and month that is in use",
            (None, Time::Unreadable) if self.options.time.is_some() => {
                "is not a time such as 2024-01-31 18:30:00"
            }
            (seconds, _) => {
                self.summary.unreadable_times += u64::from(time == Time::Unreadable);
                return Ok(seconds);
            }
        };
        Err(ReadError::BadRow { line, cause: format!("{} {fault}", excerpt(cell)) })
    }

    fn later_date_order(&mut self) -> Option<DateOrder> {
        let (mut held, mut next, mut order) = (0, 0, None);
        while order.is_none() && held < DATE_LOOK_AHEAD && (next < self.ahead.len() || self.look_ahead()) {
            held += size_of::<Record>();
            if let Ok(Record { post, time, .. }) = &self.ahead[next] {
                order = Time::parse(time).order();
                held += [&post.id, &post.text].into_iter().chain(&post.extra).map(String::len).sum::<usize>();
            }
            next += 1;
        }
        order
    }

    fn skips(&self, error: &ReadError) -> bool {
        self.options.skip_bad_rows && matches!(error, ReadError::BadRow { .. })
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Post, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.finished {
            match self.next_post() {
                Ok(Some(post)) => return Some(Ok(post)),
                Err(error) if self.skips(&error) => self.summary.skip(Skipped::Bad, 1),
                end => {
                    self.finished = true;
                    return end.err().map(|error| Err(self.parts.place(error)));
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
