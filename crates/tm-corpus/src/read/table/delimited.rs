//! CSV, TSV and their kin, a row at a time.

use super::Layout;
use super::dialect::{Dialect, Misfit, Quotes, Quoting, Row, Width};
use super::header::{self, used};
use crate::read::columns::Columns;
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
    /// Empty names if there is none.
    header: Vec<String>,
    columns: Columns,
    /// Whether the last row lacked cells, so that a short one may be the rest of it.
    is_after_break: bool,
}

impl<'a> Delimited<'a> {
    pub fn new(
        mut text: Text<'a>,
        layout: Layout,
        options: &ReadOptions,
        summary: &mut ReadSummary,
    ) -> Result<Self, ReadError> {
        let Layout { dialect, header, rows, titles, blanks, start } = layout;
        summary.format = match dialect.delimiter {
            Some(b'\t') => "TSV",
            Some(b',') | None => "CSV",
            Some(b';') => "CSV with semicolons",
            Some(_) => "delimited text",
        };
        let columns = header::columns(&header, &rows, options, summary)?;
        summary.skip(Skipped::Title, titles as u64);
        summary.skip(Skipped::Blank, blanks as u64);
        text.consume(start);
        let width = if used(&header) > 0 { used(&header) } else { header.len() }..=header.len();
        Ok(Self { text, dialect, width, header, columns, is_after_break: false })
    }

    /// The row that starts the pending text.
    fn row(&self) -> Result<Row<'_>, Misfit> {
        let (pending, at_end, width) = (self.text.pending(), self.text.at_end(), &self.width);
        let (dialect, up_to_text) = (self.dialect, self.columns.text.unwrap_or(0) + 1);
        match dialect.read(pending, at_end, width) {
            // No quote closes within the limit, so the one that opened is part of a post.
            Err(Misfit::Incomplete) if !self.text.can_grow() && !dialect.is_strict() => {
                dialect.split(pending, at_end, Quotes::Literal, width)
            }
            // A writer that does not quote leaves the delimiter in a text that ends its line.
            Err(Misfit::TooManyCells)
                if up_to_text == *width.end() && dialect.quoting != Quoting::Certain =>
            {
                Dialect { has_open_end: true, ..dialect }.read(pending, at_end, width)
            }
            // Empty cells at a row's end may be left off, unless the next line looks like the rest of the row.
            Err(fault @ Misfit::TooFewCells(cells)) if cells >= up_to_text.max(2) && !self.is_after_break => {
                let row = dialect.read(pending, at_end, &(cells..=*width.end()))?;
                let rest = &pending[row.length..];
                let look = |row: &Row<'_>| (header::is_number(row.cells[0].0), row.cells[0].0.contains(' '));
                let is_row = |next: &Row<'_>| {
                    width.contains(&next.cells.len()) || up_to_text == 1 || look(next) == look(&row)
                };
                match dialect.read(rest, at_end, &(up_to_text..=*width.end())) {
                    Ok(next) if next.is_blank() || is_row(&next) => Ok(row),
                    Err(Misfit::Incomplete) if rest.is_empty() && cells > up_to_text => Ok(row),
                    Err(Misfit::Incomplete) => Err(Misfit::Incomplete),
                    _ => Err(fault),
                }
            }
            row => row,
        }
    }

    /// Passes the line on which a row with this fault starts.
    fn bad_row(&mut self, fault: Misfit) -> Result<ReadError, ReadError> {
        let (line, expected) = (self.text.line(), self.width.start());
        self.is_after_break =
            matches!(fault, Misfit::TooFewCells(cells) if cells == 1 || !self.is_after_break);
        let fault = match fault {
            Misfit::Ambiguous => return Err(ReadError::AmbiguousQuotes { line }),
            Misfit::Incomplete | Misfit::UnclosedQuote => "opens a quote that is never closed".to_owned(),
            Misfit::TextAfterQuote => "has a quote inside a quoted cell that is not doubled".to_owned(),
            Misfit::TooFewCells(cells) => {
                format!("has {cells} of the table's {expected} cells, as when a line break is not in quotes")
            }
            Misfit::TooManyCells => {
                format!("has more than the table's {expected} cells, as when a delimiter is not in quotes")
            }
        };
        let length = self.text.next_line()?;
        let cause = format!("the row {} {fault}", excerpt(self.text.pending()[..length].trim()));
        self.text.consume(length);
        Ok(ReadError::BadRow { line, cause })
    }

    /// Whether the row has the header's names, in any order.
    fn repeats_header(&self, row: &Row<'_>) -> bool {
        let sorted = |mut names: Vec<String>| {
            names.sort_unstable();
            names
        };
        let first = row.cells[0].0.trim_ascii();
        self.header.len() > 1
            && self.header.iter().any(|name| name == first)
            && sorted(row.texts()) == sorted(self.header.clone())
    }
}

impl Records for Delimited<'_> {
    fn next(&mut self, summary: &mut ReadSummary) -> Result<Option<Record>, ReadError> {
        loop {
            let (pending, line) = (self.text.pending(), self.text.line());
            if self.text.at_end()
                && (pending.is_empty() || pending.starts_with(FENCE) && pending.trim_end() == FENCE)
            {
                summary.skip(Skipped::Title, u64::from(!pending.is_empty()));
                return Ok(None);
            } else if pending.starts_with(BYTE_ORDER_MARK) {
                self.text.consume(BYTE_ORDER_MARK.len_utf8());
                continue;
            }
            let row = match self.row() {
                Ok(row) => row,
                Err(Misfit::Incomplete) => {
                    self.text.grow()?;
                    continue;
                }
                Err(fault) => return Err(self.bad_row(fault)?),
            };
            let (mut record, spans_lines) = (None, row.spans_lines());
            // In a table of one column, `""` is how an empty post is told from a blank line.
            if row.is_blank() && !(self.header.len() == 1 && row.has_quoted_cell()) {
                summary.skip(Skipped::Blank, 1);
            } else if !self.repeats_header(&row) {
                summary.multiline += u64::from(spans_lines);
                record = Some(
                    self.columns
                        .record(line, |at| row.cells.get(at).map(|cell| cell.text()).unwrap_or_default()),
                );
            } else if row.texts() == self.header {
                summary.skip(Skipped::RepeatedHeader, 1);
            } else {
                let cause =
                    format!("line {line} has the header in another order: keep each table in its own file");
                return Err(ReadError::Damaged { format: summary.format, cause });
            }
            if spans_lines {
                self.text.consume(row.length)
            } else {
                self.text.consume_line(row.length)
            }
            self.is_after_break = false;
            if record.is_some() {
                return Ok(record);
            }
        }
    }
}
