//! Answers as rows and columns, in text, JSON or CSV.

use std::borrow::Cow;
use std::io::Write;

use anyhow::Result;
use clap::{Args, ValueEnum};
use serde::{Serialize, Serializer};
use tm_report::Tally;

use crate::output::{Output, cell, printable};

/// The flags that choose a format.
#[derive(Args)]
pub struct FormatArgs {
    /// How to print the answer
    #[arg(long, value_name = "NAME", default_value = "text")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Csv,
}

impl FormatArgs {
    pub fn get(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }
}

/// One value of a row.
pub enum Value<'a> {
    Text(Cow<'a, str>),
    Count(u64),
    Number(f64),
    /// A number that people read as a percentage.
    Share(f64),
    Flag(bool),
    Missing,
}

/// Values with the names of their columns. All rows of a table have the same names.
pub type Row<'a> = Vec<(&'static str, Value<'a>)>;

pub fn text<'a>(text: impl Into<Cow<'a, str>>) -> Value<'a> {
    Value::Text(text.into())
}

/// The columns of a tally's sentiments, if the model has any.
pub fn sentiment_columns(tally: Tally, has_sentiment: bool) -> Row<'static> {
    let columns = [
        ("negative", Value::Count(tally.negative)),
        ("neutral", Value::Count(tally.neutral)),
        ("positive", Value::Count(tally.positive)),
        ("net_sentiment", tally.net_sentiment().map_or(Value::Missing, Value::Number)),
    ];
    if has_sentiment { columns.into() } else { Row::new() }
}

/// Prints aligned columns, an array of objects, or CSV with a header. The last two stream.
pub fn print<'a>(rows: impl IntoIterator<Item = Row<'a>>, format: Format, out: &mut Output) -> Result<()> {
    let mut rows = rows.into_iter().peekable();
    let header: Row<'_> = rows.peek().into_iter().flatten().map(|&(name, _)| (name, text(name))).collect();
    match format {
        _ if header.is_empty() && format != Format::Json => {}
        Format::Text => print_text(header, &rows.collect::<Vec<_>>(), out)?,
        Format::Json => out.json_line(&Objects(rows.into()))?,
        Format::Csv => {
            let mut writer = csv::Writer::from_writer(out);
            for row in [header].into_iter().chain(rows) {
                let guard = |(_, value)| match value {
                    Value::Text(text) => Value::Text(cell(&text).into_owned().into()),
                    other => other,
                };
                writer.serialize(row.into_iter().map(guard).collect::<Vec<_>>())?;
            }
            writer.flush()?;
        }
    }
    Ok(())
}

/// Prints an answer that has two tables. In JSON it is `whole`; in CSV it is one table with the columns of both.
pub fn print_two<'a>(
    whole: &impl Serialize,
    tables: [Vec<Row<'a>>; 2],
    format: Format,
    out: &mut Output,
) -> Result<()> {
    match format {
        Format::Json => Ok(out.json_line(whole)?),
        Format::Text => {
            let [first, second] = tables;
            print(first, format, out)?;
            if !second.is_empty() {
                writeln!(out)?;
            }
            print(second, format, out)
        }
        Format::Csv => {
            let mut names = Vec::new();
            for &(name, _) in tables.iter().filter_map(|rows| rows.first()).flatten() {
                names.extend((!names.contains(&name)).then_some(name));
            }
            let widen = |mut row: Row<'a>| -> Row<'a> {
                let mut take = |name| row.extract_if(.., |(own, _)| *own == name).next();
                names.iter().map(|&name| take(name).unwrap_or((name, Value::Missing))).collect()
            };
            print(tables.into_iter().flatten().map(widen), format, out)
        }
    }
}

fn print_text(header: Row<'_>, rows: &[Row<'_>], out: &mut Output) -> Result<()> {
    /// One long value does not push all rows apart.
    const WIDEST: usize = 48;
    let spell = |row: &Row<'_>| -> Vec<String> { row.iter().map(|(_, value)| value.for_people()).collect() };
    let lines: Vec<_> = [&header].into_iter().chain(rows).map(spell).collect();
    let width = |at: usize| lines.iter().map(|line| line[at].chars().count()).fold(0, usize::max).min(WIDEST);
    let widths: Vec<_> = (0..header.len()).map(width).collect();
    for line in &lines {
        let pad = |((value, width), (_, kind)): ((&String, &usize), &(_, Value<'_>))| match kind {
            Value::Text(_) => format!("{value:<width$}"),
            _ => format!("{value:>width$}"),
        };
        let padded: Vec<_> = line.iter().zip(&widths).zip(&rows[0]).map(pad).collect();
        writeln!(out, "{}", padded.join("  ").trim_end())?;
    }
    Ok(())
}

impl Value<'_> {
    fn for_people(&self) -> String {
        match self {
            Self::Text(text) => printable(text).into_owned(),
            Self::Count(count) => count.to_string(),
            Self::Number(number) => format!("{number:.2}"),
            Self::Share(share) => format!("{:.1}%", 100.0 * share),
            Self::Flag(flag) => if *flag { "yes" } else { "no" }.into(),
            Self::Missing => "-".into(),
        }
    }
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Text(text) => text.serialize(serializer),
            Self::Count(count) => count.serialize(serializer),
            Self::Number(number) | Self::Share(number) => number.serialize(serializer),
            Self::Flag(flag) => flag.serialize(serializer),
            Self::Missing => serializer.serialize_none(),
        }
    }
}

/// Rows that are made as they are serialised.
struct Objects<I>(std::cell::RefCell<I>);

impl<'a, I: Iterator<Item = Row<'a>>> Serialize for Objects<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.borrow_mut().by_ref().map(Object))
    }
}

struct Object<'a>(Row<'a>);

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}
