//! Whether a file was written with quoting.

use super::dialect::{Dialect, Misfit, Quotes, Quoting, Row, Width};
use crate::read::text::{Text, line_length};

/// This many settle the question. Each may have cost a search through the whole sample.
const ENOUGH_STRAYS: usize = 100;

/// What the quotes in a sample say of the program that wrote it.
#[derive(Default)]
pub(super) struct Evidence {
    rows: usize,
    rows_with_quoted_cell: usize,
    /// Quotes that no program which quotes its cells would leave as they are.
    stray: usize,
    /// Those of them that stand inside a cell that is not quoted, and so are no sign of damage.
    inner: usize,
    /// Quoted cells that hold a comma, a delimiter or a quote.
    needed: usize,
    /// Quoted cells that hold a line end and none of those, as two posts with one quote each would seem to.
    multiline: usize,
    /// Quoted cells that had no need of quotes, as a post that is all quotation would seem to be.
    needless: usize,
    /// Cells that hold a comma and are not quoted.
    bare_commas: usize,
}

impl Evidence {
    pub fn of(text: &Text<'_>, start: usize, dialect: Dialect) -> Self {
        let (mut evidence, mut row) = (Self::default(), Row::default());
        let mut rest = &text.pending()[start..];
        while !rest.is_empty() && evidence.stray < ENOUGH_STRAYS {
            let mut split = |quotes| dialect.split(rest, text.at_end(), quotes, Width::ANY, &mut row);
            let length =
                match split(Quotes::Doubled).or_else(|fault| split(Quotes::Escaped).map_err(|_| fault)) {
                    Ok(length) => {
                        evidence.add(&row, dialect);
                        length
                    }
                    Err(Misfit::Incomplete) => break,
                    Err(_) => {
                        evidence.stray += 1;
                        line_length(rest, dialect.returns_end_lines)
                    }
                };
            rest = &rest[length..];
        }
        evidence
    }

    fn add(&mut self, row: &Row, dialect: Dialect) {
        self.rows += usize::from(!row.is_blank());
        self.rows_with_quoted_cell += usize::from(!row.is_blank() && row.has_quoted_cell());
        for (cell, quoted) in row.raw_cells().filter(|(cell, _)| !cell.is_empty()) {
            if !quoted {
                self.stray += usize::from(cell.contains('"'));
                self.inner += usize::from(cell.contains('"'));
                self.bare_commas += usize::from(cell.contains(','));
            } else if cell.contains('"') {
                self.needed += 1;
            } else if cell.contains(['\n', '\r']) {
                self.multiline += 1;
            } else if cell.contains([',', ';', dialect.delimiter.map_or('\t', char::from)]) {
                self.needed += 1;
            } else {
                self.needless += 1;
            }
        }
    }

    fn quotes_every_row(&self) -> bool {
        self.rows_with_quoted_cell == self.rows
    }

    /// The quoting of a file with commas or semicolons, which is quoted unless it shows otherwise.
    pub fn csv_quoting(&self, is_header_quoted: bool) -> Quoting {
        if is_header_quoted || self.rows > 1 && self.quotes_every_row() {
            Quoting::Certain
        } else if self.inner > self.needed {
            Quoting::Possible
        } else if self.needed > 0 {
            Quoting::Certain
        } else {
            Quoting::Presumed
        }
    }

    /// The quoting of any other file.
    pub fn quoting(&self, is_header_quoted: bool) -> Quoting {
        let needless = if is_header_quoted || self.quotes_every_row() { 0 } else { self.needless };
        let quoted = self.needed + self.multiline;
        if is_header_quoted && (self.stray == 0 || self.quotes_every_row()) {
            Quoting::Certain
        } else if self.stray > 0 && self.stray + needless >= quoted || needless > 0 && quoted == 0 {
            Quoting::Unlikely
        } else {
            Quoting::Possible
        }
    }

    /// Whether lines with no header are a CSV file of one column, rather than plain text.
    pub fn is_surely_quoted(&self) -> bool {
        let quotes_where_needed = self.needed > 0 && self.needless == 0 && self.bare_commas == 0;
        self.stray == 0 && self.rows > 1 && (self.quotes_every_row() || quotes_where_needed)
    }
}
