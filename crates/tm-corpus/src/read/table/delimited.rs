//! CSV, TSV and their kin, a row at a time.

use super::dialect::{Dialect, Misfit, Quotes, Row, Width};
use super::header::{is_numeric, used};
use super::{Columns, Layout};
use crate::read::error::excerpt;
use crate::read::text::Text;
use crate::read::{ReadError, ReadOptions, ReadSummary, Record, Records, Skipped};

/// A file that was joined to another may bring its own along.
const BYTE_ORDER_MARK: char = '\u{feff}';
/// What ends a table that was copied from Markdown.
const FENCE: &str = "```";

pub(in crate::read) struct Delimited<'a> {
    text: Text<'a>,
    dialect: Dialect,
    width: Width,
    /// Empty if there is none.
    header: Vec<String>,
    columns: Columns,
    row: Row,
}

impl<'a> Delimited<'a> {
    pub fn new(
        mut text: Text<'a>,
        layout: Layout,
        options: &ReadOptions,
        summary: &mut ReadSummary,
    ) -> Result<Self, ReadError> {
        let Layout { dialect, titles, blanks, first_row, below, is_header, start } = layout;
        let columns = Columns::new(&first_row, is_header, |column| is_numeric(&below, column), options)?;
        summary.format = match dialect.delimiter {
            Some(b'\t') => "TSV",
            Some(b',') | None => "CSV",
            Some(b';') => "CSV with semicolons",
            Some(_) => "delimited text",
        };
        summary.columns.clone_from(&columns.described);
        summary.skip(Skipped::Title, titles as u64);
        summary.skip(Skipped::Blank, blanks as u64);
        text.consume(start);
        let width = Width {
            least: if is_header { used(&first_row) } else { first_row.len() },
            most: first_row.len(),
        };
        let header = if is_header { first_row } else { Vec::new() };
        Ok(Self { text, dialect, width, header, columns, row: Row::default() })
    }

    /// Reads the next row into `self.row`, and returns whether there was one.
    fn read_row(&mut self) -> Result<bool, ReadError> {
        loop {
            let (pending, at_end) = (self.text.pending(), self.text.at_end());
            if pending.is_empty() && at_end {
                return Ok(false);
            } else if pending.starts_with(BYTE_ORDER_MARK) {
                self.text.consume(BYTE_ORDER_MARK.len_utf8());
                continue;
            }
            let mut read = self.dialect.read(pending, at_end, self.width, &mut self.row);
            if read == Err(Misfit::Incomplete) && !self.text.can_grow() && !self.dialect.quoting.is_strict() {
                // No quote closes within the limit, so the one that opened is part of a post.
                let literal = self.dialect.split(pending, at_end, Quotes::Literal, self.width, &mut self.row);
                read = literal.or(read);
            }
            let expected = self.width.least;
            let fault = match read {
                Ok(length) => {
                    self.text.consume(length);
                    return Ok(true);
                }
                Err(Misfit::Incomplete) => {
                    self.text.grow()?;
                    continue;
                }
                Err(Misfit::Ambiguous) => return Err(ReadError::AmbiguousQuotes { line: self.text.line() }),
                Err(Misfit::UnclosedQuote) => "opens a quote that is never closed".to_owned(),
                Err(Misfit::TextAfterQuote) => {
                    "has a quote inside a quoted cell that is not doubled".to_owned()
                }
                Err(Misfit::TooFewCells(cells)) => {
                    format!(
                        "has {cells} of the table's {expected} cells, as when a line break is not in quotes"
                    )
                }
                Err(Misfit::TooManyCells) => {
                    format!(
                        "has more than the table's {expected} cells, as when a delimiter is not in quotes"
                    )
                }
            };
            let (line, length) = (self.text.line(), self.text.next_line()?);
            let cause = format!("the row {} {fault}", excerpt(self.text.pending()[..length].trim()));
            self.text.consume(length);
            return Err(ReadError::BadRow { line, cause });
        }
    }

    /// Whether the row has the header's names, in any order.
    fn repeats_header(&self) -> bool {
        if self.header.len() < 2 || !self.header.iter().any(|name| name == self.row.cell(0)) {
            return false;
        }
        let mut cells: Vec<_> = self.row.cells().collect();
        let mut names: Vec<_> = self.header.iter().map(String::as_str).collect();
        cells.sort_unstable();
        names.sort_unstable();
        cells == names
    }
}

impl Records for Delimited<'_> {
    fn next(&mut self, summary: &mut ReadSummary) -> Result<Option<Record>, ReadError> {
        loop {
            if self.text.at_end()
                && self.text.pending().strip_prefix(FENCE).is_some_and(|rest| rest.trim_start().is_empty())
            {
                self.text.consume(self.text.pending().len());
                summary.skip(Skipped::Title, 1);
            }
            let line = self.text.line();
            if !self.read_row()? {
                return Ok(None);
            }
            // In a table of one column, `""` is how an empty post is told from a blank line.
            if self.row.is_blank() && !(self.width.most == 1 && self.row.has_quoted_cell()) {
                summary.skip(Skipped::Blank, 1);
            } else if self.repeats_header() {
                if !self.row.cells().eq(&self.header) {
                    let cause = format!(
                        "line {line} has the header in another order: keep each table in its own file"
                    );
                    return Err(ReadError::Damaged { format: summary.format, cause });
                }
                summary.skip(Skipped::RepeatedHeader, 1);
            } else {
                summary.multiline += u64::from(self.row.spans_lines());
                return Ok(Some(
                    self.columns.record(line, |position| with_line_feeds(self.row.cell(position))),
                ));
            }
        }
    }
}

/// The cell with `\n` for each line end, so that a post is the same whichever system saved it.
fn with_line_feeds(cell: &str) -> String {
    match memchr::memchr(b'\r', cell.as_bytes()) {
        Some(_) => cell.replace("\r\n", "\n").replace('\r', "\n"),
        None => cell.to_owned(),
    }
}
