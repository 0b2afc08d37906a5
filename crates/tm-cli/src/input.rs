//! The flags of every command that reads posts, and the posts of several files as one stream.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, ValueEnum};
use indicatif::ProgressBar;
use same_file::Handle;
use tm_corpus::{Column, CorpusError, DateOrder, Files, Post, ReadError, ReadOptions, Reader};

use crate::output::note;
use crate::{destination, progress};

/// The posts between updates of the progress counter.
const COUNT_EVERY: u64 = 4096;

/// The files of posts, and how to read them.
#[derive(Args)]
pub struct InputArgs {
    /// Files of posts, or - for standard input: CSV, TSV, JSON, plain text, xlsx, Parquet, an export or archive of
    /// Twitter, Mastodon or Bluesky, or a folder of parts; plain, gzip, zstd, zip or tar
    #[arg(value_name = "FILE", required = true, help_heading = None)]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub read: ReadArgs,
}

impl InputArgs {
    /// The posts of all files, for a command that answers each as it comes.
    pub fn posts(&self) -> Posts<'_> {
        Posts::reading(&self.files, self.read.options(), true)
    }

    /// The same with their whole rows.
    pub fn whole_posts(&self) -> Posts<'_> {
        Posts::reading(&self.files, self.whole_rows(), true)
    }

    /// A quiet look at the whole rows of those files that can be read twice. Errors are left to the second time.
    pub fn preview(&self) -> impl Iterator<Item = Post> {
        let files = self.files.iter().filter(|file| file.is_file() || file.is_dir());
        Files::new(files, self.whole_rows()).map_while(Result::ok)
    }

    fn whole_rows(&self) -> ReadOptions {
        ReadOptions { whole_rows: true, ..self.read.options() }
    }
}

/// How to read files of posts.
#[derive(Args)]
#[command(next_help_heading = "Reading")]
pub struct ReadArgs {
    /// The column with the text, by name or by number from 1 [default: one with a usual name]
    #[arg(long, value_name = "COLUMN")]
    text_column: Option<Column>,
    /// The column with the author
    #[arg(long, value_name = "COLUMN")]
    author_column: Option<Column>,
    /// The column with the id; a post with none gets its row number
    #[arg(long, value_name = "COLUMN")]
    id_column: Option<Column>,
    /// The column with the time
    #[arg(long, value_name = "COLUMN")]
    time_column: Option<Column>,
    /// The first row is a post
    #[arg(long)]
    no_header: bool,
    /// The first row is a header, even if it looks like a post
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// The character between cells, or "tab" [default: tab, comma, semicolon or pipe, whichever fits]
    #[arg(long, value_name = "CHAR", value_parser = parse_delimiter)]
    delimiter: Option<u8>,
    /// Quotes enclose cells, as most programs write them [default: as the file shows]
    #[arg(long)]
    quoted: bool,
    /// Quotes are part of the posts, and every line is a row
    #[arg(long, conflicts_with = "quoted")]
    unquoted: bool,
    /// The files' encoding, such as windows-1252 [default: UTF-8, or as a byte order mark says]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// Every line is one post, whatever it holds
    #[arg(long, conflicts_with_all = ["header", "delimiter", "quoted"])]
    plain_text: bool,
    /// The sheet of a workbook [default: the one with posts]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// How to read a date such as 01/02/2024 [default: as the file's other dates show]
    #[arg(long, value_name = "ORDER")]
    date_order: Option<Order>,
    /// Also read posts that are not public: unlisted, for followers, direct and the like
    #[arg(long)]
    include_private: bool,
    /// Leave out and count the rows that cannot be read, instead of stopping; accept mostly empty posts
    #[arg(long)]
    skip_bad_rows: bool,
    /// The text is tokens already: split at spaces and drop nothing. A leading # still marks a hashtag
    #[arg(long)]
    pub pretokenized: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Order {
    Dmy,
    Mdy,
}

impl ReadArgs {
    /// What the flags say. Times are read only if a flag speaks of them: a command that uses them turns
    /// `ignore_time` off.
    pub fn options(&self) -> ReadOptions {
        ReadOptions {
            text: self.text_column.clone(),
            author: self.author_column.clone(),
            id: self.id_column.clone(),
            time: self.time_column.clone(),
            header: (self.header || self.no_header).then_some(self.header),
            delimiter: self.delimiter,
            quoted: (self.quoted || self.unquoted).then_some(self.quoted),
            encoding: self.encoding.clone(),
            plain_text: self.plain_text,
            sheet: self.sheet.clone(),
            date_order: self.date_order.map(|order| match order {
                Order::Dmy => DateOrder::DayFirst,
                Order::Mdy => DateOrder::MonthFirst,
            }),
            ignore_time: self.time_column.is_none() && self.date_order.is_none(),
            include_private: self.include_private,
            skip_bad_rows: self.skip_bad_rows,
            ..ReadOptions::default()
        }
    }
}

/// A reader's `message` with each option that it advises as the flag that sets it.
pub fn with_flags(message: String) -> String {
    const FLAGS: [(&str, &str); 10] = [
        ("text", "--text-column"),
        ("delimiter", "--delimiter"),
        ("quoted: Some(true)", "--quoted"),
        ("quoted: Some(false)", "--unquoted"),
        ("encoding", "--encoding"),
        ("plain_text", "--plain-text"),
        ("sheet", "--sheet"),
        ("date_order", "--date-order dmy or --date-order mdy"),
        ("include_private", "--include-private"),
        ("skip_bad_rows", "--skip-bad-rows"),
    ];
    FLAGS
        .iter()
        .fold(message, |message, (option, flag)| message.replace(&format!("`ReadOptions::{option}`"), flag))
}

fn parse_delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"TAB" | b"\\t" => Ok(b'\t'),
        &[delimiter] => Ok(delimiter),
        _ => Err("give one ASCII character, or \"tab\""),
    }
}

/// The posts of several files in turn. Errors name the file, and each file's summary is noted at its end.
pub struct Posts<'a> {
    files: Files<'a>,
    /// What has been peeked at.
    next: Option<Result<Post>>,
    posts: u64,
    counter: ProgressBar,
}

impl<'a> Posts<'a> {
    pub fn new(files: &'a [PathBuf], options: ReadOptions) -> Self {
        Self::reading(files, options, false)
    }

    /// If it `is_live`, the posts of a pipe are wanted as they come.
    fn reading(files: &'a [PathBuf], options: ReadOptions, is_live: bool) -> Self {
        let files = Files::opened_by(files, move |file| {
            destination::check_stdout(file).map_err(|error| ReadError::BadOption(error.to_string()))?;
            open(file, is_live, &options)
        });
        Self::counted(files, ProgressBar::hidden())
    }

    /// Shows on a terminal how far reading has come.
    pub fn with_progress(self) -> Self {
        Self::counted(self.files, progress::counter())
    }

    /// The next post, unless there is none or it cannot be read.
    pub fn peek(&mut self) -> Option<&Post> {
        self.next = self.next();
        self.next.as_ref()?.as_ref().ok()
    }

    fn counted(files: Files<'a>, counter: ProgressBar) -> Self {
        let bar = counter.clone();
        let files = files.at_each_end(move |file, summary| {
            bar.suspend(|| note(format_args!("{}: {summary}", name(file))))
        });
        Self { files, next: None, posts: 0, counter }
    }
}

fn name(file: &Path) -> String {
    if file == Path::new("-") { "standard input".to_owned() } else { file.display().to_string() }
}

fn open(file: &Path, is_live: bool, options: &ReadOptions) -> Result<Reader<'static>, ReadError> {
    let is_stdin = file == Path::new("-");
    let metadata =
        if is_stdin { Handle::stdin().and_then(|stdin| stdin.as_file().metadata()) } else { file.metadata() };
    let is_pipe = !metadata.is_ok_and(|metadata| metadata.is_file() || metadata.is_dir());
    match (is_stdin, is_live && is_pipe) {
        (true, true) => Reader::live(io::stdin(), options),
        (true, false) => Reader::new(io::stdin(), options),
        (false, true) => Reader::live(File::open(file)?, options),
        (false, false) => Reader::open(file, options),
    }
}

impl Iterator for Posts<'_> {
    type Item = Result<Post>;

    fn next(&mut self) -> Option<Result<Post>> {
        if self.next.is_some() {
            return self.next.take();
        }
        let Some(post) = self.files.next() else {
            self.counter.finish_and_clear();
            return None;
        };
        self.posts += 1;
        if self.posts.is_multiple_of(COUNT_EVERY) {
            self.counter.set_position(self.posts);
        }
        Some(post.map_err(|error| match error {
            CorpusError::File { path, error } => anyhow::Error::new(*error).context(name(&path)),
            other => other.into(),
        }))
    }
}
