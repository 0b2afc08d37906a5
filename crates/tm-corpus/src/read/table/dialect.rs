//! One row of delimited text.
//!
//! A quote at the start of a cell may open a quoted cell, or be the first character of a tweet. A CSV parser must
//! be told which for the whole file, and merges rows in silence when told wrongly. Here each reading is strict, and
//! the first that gives the row the table's number of cells is taken.

use crate::read::text::line_length;

/// The cells of a row. It is reused from row to row.
#[derive(Default)]
pub(super) struct Row {
    text: String,
    cells: Vec<Cell>,
}

struct Cell {
    start: usize,
    end: usize,
    quoted: bool,
}

impl Row {
    /// The cell without the white space around it. It is empty past the end of the row.
    pub fn cell(&self, position: usize) -> &str {
        self.cells.get(position).map_or("", |cell| self.text[cell.start..cell.end].trim())
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.cells.len()).map(|position| self.cell(position))
    }

    /// Each cell as it stood, and whether it stood in quotes.
    pub fn raw_cells(&self) -> impl Iterator<Item = (&str, bool)> {
        self.cells.iter().map(|cell| (&self.text[cell.start..cell.end], cell.quoted))
    }

    pub fn is_blank(&self) -> bool {
        self.cells().all(str::is_empty)
    }

    pub fn spans_lines(&self) -> bool {
        self.raw_cells()
            .any(|(cell, quoted)| quoted && memchr::memchr2(b'\n', b'\r', cell.as_bytes()).is_some())
    }

    pub fn has_quoted_cell(&self) -> bool {
        self.cells.iter().any(|cell| cell.quoted)
    }

    /// Takes the outer quotes off cells that were read with quotes as text.
    fn strip_quotes(&mut self) {
        for cell in &mut self.cells {
            let text = self.text[cell.start..cell.end].trim_start();
            if let Some(inner) = text.strip_prefix('"').and_then(|rest| rest.trim_end().strip_suffix('"')) {
                cell.start = cell.end - text.len() + 1;
                cell.end = cell.start + inner.len();
            }
        }
    }
}

/// How many cells a row has. The two differ where the last columns have no names.
#[derive(Clone, Copy)]
pub(super) struct Width {
    pub least: usize,
    /// Any cells beyond these are empty.
    pub most: usize,
}

impl Width {
    pub const ANY: Self = Self { least: 0, most: usize::MAX };
}

/// What quotes mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quotes {
    /// They are text.
    Literal,
    /// They enclose a cell, in which a quote is written `""`, as in RFC 4180.
    Doubled,
    /// They enclose a cell, in which a quote is written `\"`, as by Spark and by R's `write.table`.
    Escaped,
}

/// Why a reading gives no row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Misfit {
    /// The text ends before the row does, and there is more to come.
    Incomplete,
    UnclosedQuote,
    TextAfterQuote,
    TooFewCells(usize),
    TooManyCells,
    /// It is as much one row with a line break in quotes as several rows with stray quotes.
    Ambiguous,
}

/// Whether the program that wrote a file quotes its cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    Certain,
    /// It does, since the file is CSV, but no cell so far has shown it.
    Presumed,
    Possible,
    Unlikely,
    Never,
}

impl Quoting {
    /// Whether quotes that do not pair up are a fault, rather than a sign that they are text.
    pub fn is_strict(self) -> bool {
        matches!(self, Self::Certain | Self::Presumed)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Dialect {
    /// `None` in a table of one column, whose cells may hold any delimiter.
    pub delimiter: Option<u8>,
    pub returns_end_lines: bool,
    pub quoting: Quoting,
}

impl Dialect {
    /// Reads the row that starts `text` in the likeliest way that fits, and returns its length.
    pub fn read(self, text: &str, at_end: bool, width: Width, row: &mut Row) -> Result<usize, Misfit> {
        let readings = match self.quoting {
            Quoting::Never => return self.split(text, at_end, Quotes::Literal, width, row),
            Quoting::Unlikely => [Quotes::Literal, Quotes::Doubled, Quotes::Escaped],
            _ => [Quotes::Doubled, Quotes::Escaped, Quotes::Literal],
        };
        let mut likeliest_fault = None;
        for quotes in readings {
            // In a quoted file, a row that is cut short or lacks a cell must not be made to fit.
            let is_forced = self.quoting.is_strict() && likeliest_fault != Some(Misfit::TextAfterQuote);
            if quotes == Quotes::Literal && is_forced {
                break;
            }
            match self.split(text, at_end, quotes, width, row) {
                Ok(length) if row.has_quoted_cell() && self.merges_rows(&text[..length], width) => {
                    if self.quoting == Quoting::Presumed {
                        return Err(Misfit::Ambiguous);
                    }
                }
                // The file's writer quotes its cells, but did not double a quote inside this row.
                Ok(length) if quotes == Quotes::Literal && self.quoting.is_strict() => {
                    row.strip_quotes();
                    return Ok(length);
                }
                Err(fault) if fault != Misfit::Incomplete => _ = likeliest_fault.get_or_insert(fault),
                result => return result,
            }
        }
        Err(likeliest_fault.unwrap_or(Misfit::UnclosedQuote))
    }

    /// Whether `text`, read as one row, is several lines that are each a whole row: one tweet opened a quote, and
    /// a later one happened to end with one.
    fn merges_rows(self, text: &str, width: Width) -> bool {
        if self.quoting == Quoting::Certain
            || width.least < 2
            || line_length(text, self.returns_end_lines) == text.len()
        {
            return false;
        }
        let (mut rest, mut row, mut rows) = (text, Row::default(), 0);
        let mut is_first_spaced = None;
        while !rest.is_empty() {
            let Ok(length) = self.split(rest, true, Quotes::Literal, width, &mut row) else { return false };
            // A comma before a space is punctuation, unless the table is written so.
            let is_spaced = self.is_csv() && row.raw_cells().skip(1).any(|(cell, _)| cell.starts_with(' '));
            if is_spaced & !*is_first_spaced.get_or_insert(is_spaced) {
                return false;
            }
            rows += usize::from(!row.is_blank());
            rest = &rest[length..];
        }
        rows > 1
    }

    /// Whether the delimiter is so common in posts that nearly every program quotes its cells.
    pub fn is_csv(self) -> bool {
        matches!(self.delimiter, Some(b',' | b';'))
    }

    /// Reads the row that starts `text` in one way, and returns its length.
    pub fn split(
        self,
        text: &str,
        at_end: bool,
        quotes: Quotes,
        width: Width,
        row: &mut Row,
    ) -> Result<usize, Misfit> {
        let bytes = text.as_bytes();
        let delimiter = self.delimiter.unwrap_or(b'\n');
        let other_end = if self.returns_end_lines { b'\r' } else { b'\n' };
        let skip_padding = |from: usize| {
            let is_padding = |byte| matches!(byte, b' ' | b'\r') && byte != delimiter && byte != other_end;
            from + bytes[from..].iter().take_while(|&&byte| is_padding(byte)).count()
        };
        row.text.clear();
        row.cells.clear();
        let mut at = 0;
        loop {
            let start = row.text.len();
            let first = skip_padding(at);
            let quoted = quotes != Quotes::Literal && bytes.get(first) == Some(&b'"');
            if quoted {
                let length = unquote(&text[first + 1..], quotes, &mut row.text);
                at = skip_padding(
                    first
                        + 1
                        + length.ok_or(if at_end { Misfit::UnclosedQuote } else { Misfit::Incomplete })?,
                );
            } else {
                let length =
                    memchr::memchr3(delimiter, b'\n', other_end, &bytes[at..]).unwrap_or(bytes.len() - at);
                row.text.push_str(&text[at..at + length]);
                at += length;
            }
            // One more byte is needed to tell CR from CRLF.
            if at + 1 >= bytes.len() && !at_end {
                return Err(Misfit::Incomplete);
            }
            if row.cells.len() < width.most {
                row.cells.push(Cell { start, end: row.text.len(), quoted });
            } else if !row.text[start..].trim().is_empty() {
                return Err(Misfit::TooManyCells);
            }
            let length = match bytes[at..] {
                [] => at,
                [b'\r', b'\n', ..] => at + 2,
                [b'\r' | b'\n', ..] => at + 1,
                [byte, ..] if byte == delimiter => {
                    at += 1;
                    continue;
                }
                _ => return Err(Misfit::TextAfterQuote),
            };
            let is_whole = row.cells.len() >= width.least || row.is_blank();
            return if is_whole { Ok(length) } else { Err(Misfit::TooFewCells(row.cells.len())) };
        }
    }
}

/// The first `most` cells of one line, without the quotes or spaces around them.
pub(crate) fn cells_of(line: &str, delimiter: u8, most: usize) -> Vec<String> {
    let dialect =
        Dialect { delimiter: Some(delimiter), returns_end_lines: false, quoting: Quoting::Possible };
    let mut row = Row::default();
    let read = dialect.read(line, true, Width::ANY, &mut row);
    read.map(|_| row.cells().take(most).map(str::to_owned).collect()).unwrap_or_default()
}

/// Appends the cell that follows an opening quote to `cell`, and returns its length with the closing quote.
fn unquote(text: &str, quotes: Quotes, cell: &mut String) -> Option<usize> {
    let mut at = 0;
    loop {
        let quote = at + memchr::memchr(b'"', &text.as_bytes()[at..])?;
        let before = &text[at..quote];
        match before.strip_suffix('\\') {
            Some(before) if quotes == Quotes::Escaped => {
                cell.push_str(before);
                at = quote + 1;
            }
            _ => {
                cell.push_str(before);
                if quotes == Quotes::Escaped || !text[quote + 1..].starts_with('"') {
                    return Some(quote + 1);
                }
                at = quote + 2;
            }
        }
        cell.push('"');
    }
}
