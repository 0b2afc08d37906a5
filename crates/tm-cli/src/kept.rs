//! Writing the input's rows again as CSV, whose header must name every column before the first row.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{self, Write};

use clap::ValueEnum;
use tm_corpus::Row;

use crate::output::cell;

/// How rows of posts are printed.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum RowFormat {
    /// One object a line
    #[value(alias = "jsonl")]
    Json,
    /// With a header
    Csv,
}

/// The columns of some rows, each with its place in the order in which they first came.
#[derive(Default)]
pub struct Header(HashMap<String, usize>);

impl Header {
    pub fn add(&mut self, row: &Row<'_>) {
        for (name, _) in row.cells() {
            if !self.has(&name) {
                self.0.insert(name.into_owned(), self.0.len());
            }
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Writes these names and then `more`, numbering any that is taken as a [`Row`] does.
    pub fn write(&self, more: &[String], writer: &mut csv::Writer<impl Write>) -> io::Result<()> {
        let (mut names, mut row) = (Vec::from_iter(&self.0), Row::default());
        names.sort_by_key(|(_, place)| **place);
        names.into_iter().map(|(name, _)| name).chain(more).try_for_each(|name| row.push(name, ()))?;
        Ok(writer.write_record(row.cells().iter().map(|(name, _)| cell(name).into_owned()))?)
    }

    /// Writes the cells of `row` in their places, and leaves the record open.
    pub fn write_cells(&self, row: &Row<'_>, writer: &mut csv::Writer<impl Write>) -> io::Result<()> {
        let mut cells = vec![Cow::default(); self.0.len()];
        for (name, value) in row.cells().into_iter().filter(|(_, value)| !value.is_empty()) {
            let late = || {
                let advice = "save the posts to a file first, or use --format json";
                io::Error::other(format!("the column {name:?} is not in the stream's first row: {advice}"))
            };
            cells[*self.0.get(&*name).ok_or_else(late)?] = value;
        }
        // A negative number is no formula, and must stay a number.
        let is_number =
            |text: &str| text.ends_with(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok();
        let guarded = cells.iter().map(|text| if is_number(text) { Cow::from(&**text) } else { cell(text) });
        Ok(guarded.into_iter().try_for_each(|text| writer.write_field(&*text))?)
    }
}
