//! Answers as rows and columns, in text, JSON or CSV.

use std::borrow::Cow;
use std::cell::RefCell;
use std::io::{self, Write};
use std::mem::take;

use anyhow::Result;
use clap::{Args, ValueEnum};
use serde::{Serialize, Serializer};

use unicode_width::UnicodeWidthStr;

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
#[derive(Default, Serialize)]
#[serde(untagged)]
pub enum Value<'a> {
    Text(Cow<'a, str>),
    Count(u64),
    Number(f64),
    /// A number that people read as a percentage.
    Share(f64),
    /// A p-value, which needs a digit more than other numbers.
    Probability(f64),
    Flag(bool),
    #[default]
    Missing,
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<usize> for Value<'_> {
    fn from(count: usize) -> Self {
        Self::Count(count as u64)
    }
}

impl From<Option<f64>> for Value<'_> {
    fn from(number: Option<f64>) -> Self {
        number.map_or(Self::Missing, Self::Number)
    }
}

impl Value<'_> {
    fn for_people(&self) -> String {
        match self {
            Self::Text(text) => printable(text).into_owned(),
            Self::Count(count) => count.to_string(),
            Self::Number(number) => format!("{number:.2}"),
            Self::Share(share) => format!("{:.1}%", 100.0 * share),
            Self::Probability(p) => format!("{p:.3}"),
            Self::Flag(flag) => if *flag { "yes" } else { "no" }.into(),
            Self::Missing => "-".into(),
        }
    }

    fn for_spreadsheets(self) -> Self {
        if let Self::Text(text) = &self { cell(text).into_owned().into() } else { self }
    }
}

/// Named columns, and rows that are made as they are printed.
pub struct Table<'a> {
    names: Vec<&'static str>,
    rows: Box<dyn Iterator<Item = Vec<Value<'a>>> + 'a>,
}

impl<'a> Table<'a> {
    pub fn new<const N: usize>(
        names: [&'static str; N],
        rows: impl Iterator<Item = [Value<'a>; N]> + 'a,
    ) -> Self {
        Self { names: names.into(), rows: Box::new(rows.map(Vec::from)) }
    }

    /// This table with the columns of `other`, which has as many rows, after its own.
    pub fn beside(self, other: Self) -> Self {
        let rows = self.rows.zip(other.rows).map(|(own, others)| own.into_iter().chain(others).collect());
        Self { names: [self.names, other.names].concat(), rows: Box::new(rows) }
    }

    /// This table without the columns that are empty throughout.
    pub fn without_empty(self) -> Self {
        let rows: Vec<_> = self.rows.collect();
        let is_filled = |&at: &usize| rows.iter().any(|row| !matches!(row[at], Value::Missing));
        let kept = (0..self.names.len()).filter(is_filled).map(|at| self.names[at]).collect();
        Self { names: self.names, rows: Box::new(rows.into_iter()) }.with_columns(kept)
    }

    /// This table with only those of `names` that it has, in that order.
    pub fn select(self, names: &[&'static str]) -> Self {
        let kept = names.iter().copied().filter(|name| self.names.contains(name)).collect();
        self.with_columns(kept)
    }

    /// This table for people: each `x_low` and `x_high` become one interval, which follows `x`.
    fn with_intervals_joined(self) -> Self {
        let place =
            |name: &str, end: &str| self.names.iter().position(|own| own.strip_suffix(end) == Some(name));
        let (mut names, mut sources) = (Vec::new(), Vec::new());
        for (at, &name) in self.names.iter().enumerate() {
            if !name.ends_with("_low") && !name.ends_with("_high") {
                let ends = place(name, "_low").zip(place(name, "_high"));
                names.extend([name].into_iter().chain(ends.map(|_| "95% interval")));
                sources.push((at, ends));
            }
        }
        let join = move |mut row: Vec<Value<'a>>| {
            let mut joined = Vec::new();
            for &(at, ends) in &sources {
                joined.push(take(&mut row[at]));
                joined.extend(ends.map(|(low, high)| match [&row[low], &row[high]] {
                    [Value::Missing, _] => "".into(),
                    ends => ends.map(Value::for_people).join(" to ").into(),
                }));
            }
            joined
        };
        Self { names, rows: Box::new(self.rows.map(join)) }
    }

    /// The same rows under these columns, of which the new ones are empty.
    fn with_columns(self, names: Vec<&'static str>) -> Self {
        let sources: Vec<_> =
            names.iter().map(|name| self.names.iter().position(|own| own == name)).collect();
        let rearrange = move |mut row: Vec<Value<'a>>| {
            sources.iter().map(|source| source.map(|at| take(&mut row[at])).unwrap_or_default()).collect()
        };
        Self { names, rows: Box::new(self.rows.map(rearrange)) }
    }

    /// Prints aligned columns, an array of objects, or CSV with a header. The last two stream.
    pub fn print(self, format: Format, out: &mut Output) -> Result<()> {
        match format {
            Format::Text => self.with_intervals_joined().print_text(out)?,
            Format::Json => out.json_line(&Objects(&self.names, self.rows.into()))?,
            Format::Csv => {
                let mut writer = csv::Writer::from_writer(out);
                writer.write_record(&self.names)?;
                for row in self.rows {
                    writer.serialize(Vec::from_iter(row.into_iter().map(Value::for_spreadsheets)))?;
                }
                writer.flush()?;
            }
        }
        Ok(())
    }

    /// Prints an answer that has a `second` table. In JSON it is `whole`; in CSV, one table with the columns of both.
    pub fn print_with(
        self,
        second: Self,
        whole: &impl Serialize,
        format: Format,
        out: &mut Output,
    ) -> Result<()> {
        match format {
            Format::Json => Ok(out.json_line(whole)?),
            Format::Text => {
                self.print_text(out)?;
                let mut rows = second.rows.peekable();
                if rows.peek().is_some() {
                    writeln!(out)?;
                }
                Ok(Self { names: second.names, rows: Box::new(rows) }.print_text(out)?)
            }
            Format::Csv => {
                let mut names = self.names.clone();
                names.extend(second.names.iter().filter(|name| !self.names.contains(name)));
                let [first, second] = [self, second].map(|table| table.with_columns(names.clone()).rows);
                Self { names, rows: Box::new(first.chain(second)) }.print(format, out)
            }
        }
    }

    fn print_text(self, out: &mut Output) -> io::Result<()> {
        /// One long value does not push all rows apart.
        const WIDEST: usize = 48;
        let mut rows = self.rows.peekable();
        let Some(first) = rows.peek() else { return Ok(()) };
        let is_text: Vec<_> = first.iter().map(|value| matches!(value, Value::Text(_))).collect();
        let mut lines = vec![Vec::from_iter(self.names.into_iter().map(String::from))];
        lines.extend(rows.map(|row| row.iter().map(Value::for_people).collect()));

        let width = |at: usize| lines.iter().map(|line| line[at].width()).fold(0, usize::max);
        let widths: Vec<_> = (0..is_text.len()).map(|at| width(at).min(WIDEST)).collect();
        let pad = |(at, value): (usize, &String)| {
            let padding = " ".repeat(widths[at].saturating_sub(value.width()));
            if is_text[at] { format!("{value}{padding}") } else { padding + value }
        };
        lines.iter().try_for_each(|line| {
            writeln!(out, "{}", Vec::from_iter(line.iter().enumerate().map(pad)).join("  ").trim_end())
        })
    }
}

/// The names of the columns, and rows that are made as they are serialised.
struct Objects<'n, I>(&'n [&'n str], RefCell<I>);

impl<'a, I: Iterator<Item = Vec<Value<'a>>>> Serialize for Objects<'_, I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.1.borrow_mut().by_ref().map(|row| Object(self.0, row)))
    }
}

struct Object<'n, 'a>(&'n [&'n str], Vec<Value<'a>>);

impl Serialize for Object<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().zip(&self.1))
    }
}
