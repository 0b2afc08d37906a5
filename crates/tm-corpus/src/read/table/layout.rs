//! Whether text is a table, and how that table is written.

use std::cmp::Reverse;

use super::dialect::{Dialect, Quotes, Quoting, Row, Width};
use super::evidence::Evidence;
use super::header::{self, SAMPLE_ROWS, filled, filled_rows};
use crate::read::names::{Role, usual_positions};
use crate::read::text::{Text, line_length};
use crate::read::{Column, ReadError, ReadOptions};

/// The delimiters that are tried, the likeliest first.
const DELIMITERS: [u8; 4] = *b"\t,;|";

/// How a delimited table is written, and where it starts.
pub(in crate::read) struct Layout {
    pub(super) dialect: Dialect,
    /// How many rows before the first post are titles or rules, and how many are blank.
    pub(super) titles: usize,
    pub(super) blanks: usize,
    pub(super) first_row: Vec<String>,
    /// A sample of the rows after that.
    pub(super) below: Vec<Vec<String>>,
    pub(super) is_header: bool,
    /// The bytes before the first post.
    pub(super) start: usize,
}

impl Layout {
    /// The layout of the table that starts `text`, or `None` if it is plain text.
    pub fn find(text: &Text<'_>, options: &ReadOptions) -> Result<Option<Self>, ReadError> {
        let delimiters = match options.delimiter {
            Some(b'"' | b'\r' | b'\n' | 0x80..) => {
                return Err(ReadError::BadOption(
                    "--delimiter must be ASCII, and no quote or line end".into(),
                ));
            }
            Some(ref delimiter) => std::slice::from_ref(delimiter),
            None => &DELIMITERS,
        };
        let tables: Vec<_> =
            delimiters.iter().map(|&delimiter| Sample::new(text, Some(delimiter), options)).collect();
        let one_column = Sample::new(text, None, options);

        let named = tables.iter().chain([&one_column]).filter_map(|sample| {
            let header = header::find_by_name(&sample.rows, options)?;
            (sample.dialect.delimiter.is_none() || sample.rows[header.row].len() > 1)
                .then_some((sample, header))
        });
        if let Some((sample, header)) = named.min_by_key(|(_, header)| Reverse(header.score)) {
            return Ok(Some(sample.layout(text, header.row, true, options)));
        }

        let table = tables
            .iter()
            .filter(|table| table.is_table(options))
            .min_by_key(|table| Reverse(table.evenness()));
        let sample = table.unwrap_or(&one_column);
        let Some((row, is_header)) = header::find_by_shape(&sample.rows, options) else { return Ok(None) };
        let is_table = table.is_some()
            || is_header
            || options.quoted.unwrap_or_else(|| Evidence::of(text, 0, sample.dialect).is_surely_quoted());
        Ok(is_table.then(|| sample.layout(text, row, is_header, options)))
    }
}

/// The first rows of a file as one delimiter splits them.
struct Sample {
    dialect: Dialect,
    rows: Vec<Vec<String>>,
    /// Where each row starts, and where the last ends.
    offsets: Vec<usize>,
    /// The rows with a delimiter that is not followed by a space, as punctuation would be.
    tight_rows: usize,
}

impl Sample {
    fn new(text: &Text<'_>, delimiter: Option<u8>, options: &ReadOptions) -> Self {
        let mut dialect =
            Dialect { delimiter, returns_end_lines: text.returns_end_lines, quoting: Quoting::Possible };
        if options.quoted.unwrap_or(dialect.is_csv()) {
            dialect.quoting = Quoting::Certain;
        } else if options.quoted.is_some() {
            dialect.quoting = Quoting::Never;
        }
        let mut sample = Self { dialect, rows: Vec::new(), offsets: vec![0], tight_rows: 0 };
        let (mut row, mut at) = (Row::default(), 0);
        while at < text.pending().len() && sample.rows.len() < SAMPLE_ROWS {
            let rest = &text.pending()[at..];
            let read = dialect.read(rest, text.at_end(), Width::ANY, &mut row);
            match read.or_else(|_| dialect.split(rest, text.at_end(), Quotes::Literal, Width::ANY, &mut row))
            {
                Ok(length) => at += length,
                Err(_) => break,
            }
            let is_tight = |(cell, quoted): (&str, bool)| {
                let cell = if delimiter == Some(b'\t') { cell.trim() } else { cell };
                quoted || cell.starts_with(|c: char| !c.is_whitespace())
            };
            sample.tight_rows += usize::from(!row.is_blank() && row.raw_cells().skip(1).any(is_tight));
            sample.rows.push(row.cells().map(str::to_owned).collect());
            sample.offsets.push(at);
        }
        sample
    }

    /// Whether these are the rows of a table, and not lines of prose that have commas in them.
    fn is_table(&self, options: &ReadOptions) -> bool {
        let columns = Role::ALL.into_iter().filter_map(|role| role.chosen(options)).chain(&options.extra);
        let is_asked_for =
            options.delimiter.is_some() || columns.into_iter().any(|column| *column != Column::Number(1));
        let has_known_name =
            self.rows.iter().find(|row| filled(row) > 1).is_some_and(|row| {
                usual_positions(row.iter().map(String::as_str)).iter().any(Option::is_some)
            });
        let rows = filled_rows(&self.rows);
        let is_tight = 4 * self.tight_rows >= 3 * rows && (rows > 1 || self.dialect.delimiter == Some(b'\t'));
        let is_even = rows > 1 && self.evenness() == rows;
        (is_tight && rows > 0) || (is_asked_for && self.evenness() > 0) || (is_even && has_known_name)
    }

    /// How many rows have the commonest number of cells, if that is more than one.
    fn evenness(&self) -> usize {
        let width = header::usual_width(&self.rows);
        self.rows.iter().filter(|row| width > 1 && row.len() == width && filled(row) > 0).count()
    }

    /// Whether every row has one cell more than the header. R's `write.table` gives its first column no heading.
    fn has_row_names(&self, header: usize) -> bool {
        let (width, below) = (self.rows[header].len() + 1, &self.rows[header + 1..]);
        below.iter().all(|row| row.len() == width || filled(row) == 0)
            && below.iter().any(|row| header::used(row) == width)
    }

    /// Whether a row is the line that Markdown or a database's shell draws under a header.
    fn is_rule(&self, text: &Text<'_>, row: usize) -> bool {
        let rest = self.offsets.get(row).map_or("", |&start| &text.pending()[start..]);
        let line = rest[..line_length(rest, true)].trim();
        line.bytes().all(|byte| b"-:+| ".contains(&byte) || Some(byte) == self.dialect.delimiter)
            && (line.contains("--") || line.starts_with('|') && line.contains('-'))
            && row < self.rows.len()
    }

    fn layout(&self, text: &Text<'_>, row: usize, is_header: bool, options: &ReadOptions) -> Layout {
        let rules = usize::from(is_header && self.is_rule(text, row + 1));
        let start = self.offsets[row + usize::from(is_header) + rules];
        let is_header_quoted = text.pending()[self.offsets[row]..start].contains('"');
        let quoting = match options.quoted {
            Some(_) => self.dialect.quoting,
            None if self.dialect.is_csv() => {
                Evidence::of(text, start, self.dialect).csv_quoting(is_header_quoted)
            }
            None => Evidence::of(text, start, self.dialect).quoting(is_header_quoted),
        };
        let mut first_row = self.rows[row].clone();
        if is_header_quoted && self.has_row_names(row) {
            first_row.insert(0, String::new());
        }
        let titles = filled_rows(&self.rows[..row]);
        Layout {
            dialect: Dialect { quoting, ..self.dialect },
            titles: titles + rules,
            blanks: row - titles,
            first_row,
            below: self.rows[row + 1 + rules..].to_vec(),
            is_header,
            start,
        }
    }
}
