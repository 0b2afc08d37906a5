//! `microtopic sample`

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use tm_corpus::{Post, Row};
use tm_models::file::Kind;
use tm_report::{TO_CHECK, draw_posts};

use crate::destination;
use crate::input::InputArgs;
use crate::kept::{Header, RowFormat};
use crate::output::{Output, json_line, note};

const SAMPLE: Kind<'_> = Kind { name: "sample", start: b"" };

/// Draw random posts for people to check
///
/// Writes every post's row again, with one more column that has a ? for the posts drawn. Replace each ? with
/// negative, neutral or positive, and give that column to sentiment, trends, groups or report as --checked-column.
#[derive(clap::Args)]
#[command(after_help = "Example: microtopic sample posts.csv --posts 200 --out checked.csv")]
pub struct Args {
    /// How many posts to draw
    #[arg(long, value_name = "N", default_value = "200")]
    posts: NonZeroUsize,
    /// The seed of the draw
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The name of the new column
    #[arg(long, value_name = "NAME", default_value = "checked")]
    column: String,
    /// A new file to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// How to write the rows [default: json if --out, or else the input, is named so; otherwise csv]
    #[arg(long, value_name = "NAME")]
    format: Option<RowFormat>,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let reserve = |path| destination::reserve("--out", path, &args.input.files, |path| SAMPLE.reserve(path));
    let _reserved = args.out.as_deref().map(|path| check(path).and_then(|()| reserve(path))).transpose()?;
    let posts: Vec<_> = args.input.whole_posts().with_progress().collect::<Result<_>>()?;
    let mut header = Header::default();
    posts.iter().for_each(|post| header.add(&Row::of(post)));
    let column = &args.column;
    ensure!(
        !header.has(column),
        "the posts have a column {column:?} already: choose another name with --column"
    );

    let drawn = draw_posts(posts.len(), args.posts.get(), args.seed);
    let marks = drawn.iter().map(|&is_drawn| if is_drawn { TO_CHECK } else { "" });
    let rows = posts.iter().zip(marks);
    match &args.out {
        Some(path) => SAMPLE.save(path, |file| write(args, &header, rows, file))?,
        None => write(args, &header, rows, out)?,
    }
    let (count, all) = (args.posts.get().min(posts.len()), posts.len());
    note(format_args!(
        "{count} of {all} posts have a {TO_CHECK} in the column {column:?}: replace it with negative, neutral or positive"
    ));
    Ok(())
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn check(out: &Path) -> Result<()> {
    if ["xlsx", "parquet", "gz", "zst", "zip"].contains(&&*extension(out)) {
        bail!("--out {}: a sample is written as .csv, .tsv or .jsonl", out.display());
    }
    // An earlier sample may hold somebody's labels.
    let is_taken = out.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    ensure!(!is_taken, "--out {} exists already: remove it, or choose another name", out.display());
    Ok(())
}

fn write<'a>(
    args: &Args,
    header: &Header,
    rows: impl Iterator<Item = (&'a Post, &'a str)>,
    mut out: &mut dyn Write,
) -> io::Result<()> {
    let extension = extension(args.out.as_ref().unwrap_or(&args.input.files[0]));
    let is_json = ["json", "jsonl", "ndjson"].contains(&&*extension);
    if args.format.map_or(is_json, |format| format == RowFormat::Json) {
        for (post, mark) in rows {
            let mut row = Row::of(post);
            row.push(&args.column, mark)?;
            json_line(&mut out, &row)?;
        }
        return Ok(());
    }
    let delimiter = if args.format.is_none() && extension == "tsv" { b'\t' } else { b',' };
    let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(out);
    header.write(std::slice::from_ref(&args.column), &mut writer)?;
    for (post, mark) in rows {
        header.write_cells(&Row::of(post), &mut writer)?;
        writer.write_record([mark])?;
    }
    writer.flush()
}
