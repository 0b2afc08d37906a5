//! One row of delimited text.
//!
//! A quote at the start of a cell may open a quoted cell, or be the first character of a tweet. The csv crate takes
//! any quotes without a word, and so merges rows in silence where a file's first piece had none to go by. Here each
//! reading is strict, and the first that gives the row the table's number of cells is taken.

use std::borrow::Cow;
use std::ops::RangeInclusive;

/// How many cells a row may have. Any beyond are empty.
pub(super) type Width = RangeInclusive<usize>;
pub(super) const ANY_WIDTH: Width = 0..=usize::MAX;

/// A cell as it stands between its quotes or delimiters, and how it was read.
#[derive(Clone, Copy)]
pub(super) struct Cell<'a>(pub &'a str, pub Quotes);

impl<'a> Cell<'a> {
    pub fn is_quoted(self) -> bool {
        self.1 != Quotes::Literal
    }

    /// Without the white space around it, and with `\n` for each line end in quotes, whichever system saved it.
    #[inline]
    pub fn text(self) -> Cow<'a, str> {
        let is_bare = matches!(self.0.as_bytes(), [b'!'..=b'~', .., b'!'..=b'~']);
        let text = if is_bare { self.0 } else { self.0.trim() };
        let text = match self.1 {
            Quotes::Literal => return text.into(),
            _ if memchr::memchr2(b'"', b'\r', text.as_bytes()).is_none() => return text.into(),
            Quotes::Doubled => text.replace("\"\"", "\""),
            Quotes::Escaped => text.replace("\\\"", "\""),
        };
        if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }.into()
    }
}

pub(super) struct Row<'a> {
    pub cells: Vec<Cell<'a>>,
    /// Its bytes, with the line end.
    pub length: usize,
}

impl Row<'_> {
    pub fn texts(&self) -> Vec<String> {
        self.cells.iter().map(|cell| cell.text().into_owned()).collect()
    }

    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| cell.0.chars().all(char::is_whitespace))
    }

    pub fn has_quoted_cell(&self) -> bool {
        self.cells.iter().any(|cell| cell.is_quoted())
    }

    pub fn spans_lines(&self) -> bool {
        self.cells
            .iter()
            .any(|cell| cell.is_quoted() && memchr::memchr2(b'\n', b'\r', cell.0.as_bytes()).is_some())
    }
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

#[derive(Clone, Copy)]
pub(super) struct Dialect {
    /// `None` in a table of one column, whose cells may hold any delimiter.
    pub delimiter: Option<u8>,
    pub returns_end_lines: bool,
    pub quoting: Quoting,
    /// Whether the last cell takes the rest of its line, delimiters and all, if it is not in quotes.
    pub has_open_end: bool,
}

impl Dialect {
    /// Whether the delimiter is so common in posts that nearly every program quotes its cells.
    pub fn is_csv(self) -> bool {
        matches!(self.delimiter, Some(b',' | b';'))
    }

    /// Whether quotes that do not pair up are a fault, rather than a sign that they are text.
    pub fn is_strict(self) -> bool {
        self.quoting == Quoting::Certain || self.quoting == Quoting::Presumed && self.is_csv()
    }

    /// Reads the row that starts `text` in the likeliest way that fits.
    pub fn read<'a>(self, text: &'a str, at_end: bool, width: &Width) -> Result<Row<'a>, Misfit> {
        let readings: &[_] = match self.quoting {
            Quoting::Never => &[Quotes::Literal],
            Quoting::Unlikely => &[Quotes::Literal, Quotes::Doubled, Quotes::Escaped],
            _ => &[Quotes::Doubled, Quotes::Escaped, Quotes::Literal],
        };
        let mut likeliest_fault = None;
        for &quotes in readings {
            // In a quoted file quotes are text only in a row where the writer did not double one.
            let is_forced = quotes == Quotes::Literal && self.is_strict();
            if is_forced && likeliest_fault != Some(Misfit::TextAfterQuote) {
                break;
            }
            match self.split(text, at_end, quotes, width) {
                Ok(row)
                    if self.quoting != Quoting::Certain
                        && row.spans_lines()
                        && self.are_rows(&text[..row.length], width) =>
                {
                    if self.quoting == Quoting::Presumed {
                        return Err(Misfit::Ambiguous);
                    }
                }
                Ok(mut row) if is_forced => {
                    for Cell(cell, _) in &mut row.cells {
                        *cell = cell
                            .trim()
                            .strip_prefix('"')
                            .and_then(|rest| rest.strip_suffix('"'))
                            .unwrap_or(cell);
                    }
                    return Ok(row);
                }
                Err(fault) if fault != Misfit::Incomplete => _ = likeliest_fault.get_or_insert(fault),
                result => return result,
            }
        }
        Err(likeliest_fault.unwrap_or(Misfit::UnclosedQuote))
    }

    /// Whether `text` is several lines that are each a whole row: one tweet opened a quote, and a later one happened
    /// to end with one.
    fn are_rows(self, mut text: &str, width: &Width) -> bool {
        let (mut rows, mut is_first_spaced) = (0, None);
        while !text.is_empty() && *width != ANY_WIDTH {
            let Ok(row) = self.split(text, true, Quotes::Literal, width) else { return false };
            // A comma before a space is punctuation, unless the table is written so.
            let is_spaced = self.is_csv() && row.cells[1..].iter().any(|cell| cell.0.starts_with(' '));
            if is_spaced & !*is_first_spaced.get_or_insert(is_spaced) {
                return false;
            }
            rows += usize::from(!row.is_blank());
            text = &text[row.length..];
        }
        rows > 1
    }

    /// Reads the row that starts `text` in one way.
    #[inline]
    pub fn split<'a>(
        self,
        text: &'a str,
        at_end: bool,
        quotes: Quotes,
        width: &Width,
    ) -> Result<Row<'a>, Misfit> {
        let (bytes, delimiter) = (text.as_bytes(), self.delimiter.unwrap_or(b'\n'));
        let other_end = if self.returns_end_lines { b'\r' } else { b'\n' };
        let is_padding = |byte: &&u8| matches!(byte, b' ' | b'\r') && ![delimiter, other_end].contains(byte);
        let skip_padding = |from: usize| from + bytes[from..].iter().take_while(is_padding).count();
        let (mut cells, mut at) = (Vec::with_capacity(64.min(*width.end())), 0);
        let length = loop {
            let first = skip_padding(at);
            let cell = if quotes != Quotes::Literal && bytes.get(first) == Some(&b'"') {
                let unclosed = if at_end { Misfit::UnclosedQuote } else { Misfit::Incomplete };
                let end = closing_quote(bytes, first + 1, quotes).ok_or(unclosed)?;
                at = skip_padding(end + 1);
                Cell(&text[first + 1..end], quotes)
            } else {
                let is_open = self.has_open_end && cells.len() + 1 == *width.end();
                let (start, stop) = (at, if is_open { b'\n' } else { delimiter });
                at += memchr::memchr3(stop, b'\n', other_end, &bytes[at..]).unwrap_or(bytes.len() - at);
                Cell(&text[start..at], Quotes::Literal)
            };
            if !at_end && matches!(bytes[at..], [] | [b'\r']) {
                return Err(Misfit::Incomplete);
            } else if cells.len() < *width.end() {
                cells.push(cell);
            } else if !cell.0.trim().is_empty() {
                return Err(Misfit::TooManyCells);
            }
            match bytes[at..] {
                [] => break at,
                [b'\r', b'\n', ..] => break at + 2,
                [b'\r' | b'\n', ..] => break at + 1,
                [byte, ..] if byte == delimiter => at += 1,
                _ => return Err(Misfit::TextAfterQuote),
            }
        };
        let row = Row { cells, length };
        if row.cells.len() >= *width.start() || row.is_blank() {
            Ok(row)
        } else {
            Err(Misfit::TooFewCells(row.cells.len()))
        }
    }
}

/// The first `most` cells of one line, without the quotes or spaces around them.
#[cfg(feature = "lexicon")]
pub(crate) fn cells_of(line: &str, delimiter: u8, most: usize) -> Vec<String> {
    let (delimiter, quoting) = (Some(delimiter), Quoting::Possible);
    let dialect = Dialect { delimiter, returns_end_lines: false, quoting, has_open_end: false };
    let cells = dialect.read(line, true, &ANY_WIDTH).map(|row| row.cells).unwrap_or_default();
    cells.iter().take(most).map(|cell| cell.text().into_owned()).collect()
}

/// Where the cell that goes on at `at` ends.
fn closing_quote(bytes: &[u8], mut at: usize, quotes: Quotes) -> Option<usize> {
    loop {
        at += memchr::memchr(b'"', &bytes[at..])?;
        match quotes {
            Quotes::Escaped if bytes[at - 1] == b'\\' => at += 1,
            Quotes::Doubled if bytes.get(at + 1) == Some(&b'"') => at += 2,
            _ => return Some(at),
        }
    }
}
