//! Whether text is a table, and how that table is written. A file's first piece settles both.

use std::cmp::Reverse;

use super::dialect::{ANY_WIDTH, Cell, Dialect, Misfit, Quotes, Quoting};
use super::header::{self, SAMPLE_ROWS, Start, filled, filled_rows, used, usual_width};
use crate::read::names::{other_roles, text_rank};
use crate::read::text::{Text, line_length};
use crate::read::{Column, ReadError, ReadOptions};

/// The delimiters that are tried, the likeliest first.
const DELIMITERS: [u8; 4] = *b"\t,;|";
/// This many stray quotes settle the question. Each may have cost a search through the whole sample.
const ENOUGH_STRAYS: usize = 100;

/// How a delimited table is written, and where it starts.
pub(in crate::read) struct Layout {
    pub(super) dialect: Dialect,
    /// Empty names if there is none.
    pub(super) header: Vec<String>,
    /// A sample of the rows below it.
    pub(super) rows: Vec<Vec<String>>,
    /// How many rows before the first post are titles or rules, and how many are blank.
    pub(super) titles: usize,
    pub(super) blanks: usize,
    /// The bytes before the first post.
    pub(super) start: usize,
}

impl Layout {
    /// The layout of the table that starts `text`, or `None` if it is plain text.
    pub fn find(text: &Text<'_>, options: &ReadOptions) -> Result<Option<Self>, ReadError> {
        let delimiters = match &options.delimiter {
            Some(b'"' | b'\r' | b'\n' | 0x80..) => {
                return Err(ReadError::BadOption(
                    "`ReadOptions::delimiter` must be ASCII, and no quote or line end".into(),
                ));
            }
            Some(delimiter) => std::slice::from_ref(delimiter),
            None => &DELIMITERS,
        };
        let tables: Vec<_> =
            delimiters.iter().map(|&delimiter| Sample::new(text, Some(delimiter), options)).collect();
        let one_column = Sample::new(text, None, options);

        let named = tables.iter().chain([&one_column]).filter_map(|sample| {
            let (row, score) = header::find_by_name(&sample.rows, options)?;
            (sample.dialect.delimiter.is_none() || sample.rows[row].len() > 1).then_some((sample, row, score))
        });
        if let Some((sample, row, _)) = named.min_by_key(|&(_, _, score)| Reverse(score)) {
            return Ok(Some(sample.layout(text, Start { row, is_header: true }, options)));
        }
        let table = tables
            .iter()
            .filter(|table| table.is_table(options))
            .min_by_key(|table| Reverse(table.evenness()));
        let sample = table.unwrap_or(&one_column);
        let Some(start) = header::find_by_shape(&sample.rows, options) else { return Ok(None) };
        let is_quoted =
            || options.quoted.unwrap_or_else(|| quoting(text, 0, sample.dialect, false) == Quoting::Certain);
        Ok((table.is_some() || start.is_header || is_quoted()).then(|| sample.layout(text, start, options)))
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
        let quoting = match (options.quoted, delimiter) {
            (Some(true), _) | (None, Some(b',' | b';')) => Quoting::Certain,
            (Some(false), _) => Quoting::Never,
            (None, _) => Quoting::Possible,
        };
        let dialect =
            Dialect { delimiter, returns_end_lines: text.returns_end_lines, quoting, has_open_end: false };
        let (mut sample, mut at) = (Self { dialect, rows: Vec::new(), offsets: vec![0], tight_rows: 0 }, 0);
        while at < text.pending().len() && sample.rows.len() < SAMPLE_ROWS {
            let rest = &text.pending()[at..];
            let literal = |_| dialect.split(rest, text.at_end(), Quotes::Literal, &ANY_WIDTH);
            let Ok(row) = dialect.read(rest, text.at_end(), &ANY_WIDTH).or_else(literal) else { break };
            let is_tight = |cell: &Cell<'_>| {
                let typed = if delimiter == Some(b'\t') { cell.0.trim() } else { cell.0 };
                cell.is_quoted() || typed.starts_with(|c: char| !c.is_whitespace())
            };
            at += row.length;
            sample.tight_rows += usize::from(!row.is_blank() && row.cells[1..].iter().any(is_tight));
            sample.rows.push(row.texts());
            sample.offsets.push(at);
        }
        sample
    }

    /// Whether these are the rows of a table, and not lines of prose that have commas in them.
    fn is_table(&self, options: &ReadOptions) -> bool {
        let is_asked_for =
            options.delimiter.is_some() || options.required().any(|column| *column != Column::Number(1));
        let is_named =
            |row: &Vec<String>| other_roles(row) > 0 || row.iter().any(|name| text_rank(name).is_some());
        let has_known_name = self.rows.iter().find(|row| filled(row) > 1).is_some_and(is_named);
        let rows = filled_rows(&self.rows);
        let is_tight = 4 * self.tight_rows >= 3 * rows && (rows > 1 || self.dialect.delimiter == Some(b'\t'));
        let (_, even_rows) = self.evenness();
        (is_tight && rows > 0)
            || (is_asked_for && even_rows > 0)
            || (rows > 1 && even_rows == rows && has_known_name)
    }

    /// Whether most rows have more than a first cell, and how many have the commonest number of several cells.
    fn evenness(&self) -> (bool, usize) {
        let width = usual_width(&self.rows);
        let even_rows = self.rows.iter().filter(|row| width > 1 && row.len() == width && filled(row) > 0);
        (
            2 * self.rows.iter().filter(|row| used(row) > 1).count() > filled_rows(&self.rows),
            even_rows.count(),
        )
    }

    /// Whether a row is the line that Markdown or a database's shell draws under a header.
    fn is_rule(&self, text: &Text<'_>, row: usize) -> bool {
        let line = self.offsets.get(row..row + 2).map_or("", |ends| text.pending()[ends[0]..ends[1]].trim());
        line.bytes().all(|byte| b"-:+| ".contains(&byte) || Some(byte) == self.dialect.delimiter)
            && (line.contains("--") || line.starts_with('|') && line.contains('-'))
    }

    fn layout(&self, text: &Text<'_>, start: Start, options: &ReadOptions) -> Layout {
        let rules = usize::from(start.is_header && self.is_rule(text, start.row + 1));
        let first = start.row + usize::from(start.is_header) + rules;
        let (mut header, rows, mut dialect) =
            (start.names(&self.rows), self.rows[first..].to_vec(), self.dialect);
        let is_header_quoted = text.pending()[self.offsets[start.row]..self.offsets[first]].contains('"');
        if options.quoted.is_none() {
            dialect.quoting = quoting(text, self.offsets[first], dialect, is_header_quoted);
        }
        // R's `write.table` gives its first column no heading. If it did not quote, the rows are all too wide.
        let is_wider = |row: &Vec<String>| row.len() == header.len() + 1 || filled(row) == 0;
        if rows.iter().all(is_wider) && rows.iter().any(|row| used(row) > header.len()) {
            if is_header_quoted {
                header.insert(0, String::new());
            } else if rows.len() > 1 {
                dialect.quoting = Quoting::Certain;
            }
        }
        let titles = filled_rows(&self.rows[..start.row]);
        Layout {
            dialect,
            header,
            rows,
            titles: titles + rules,
            blanks: start.row - titles,
            start: self.offsets[first],
        }
    }
}

/// What the quotes from `start` on say of the program that wrote them.
fn quoting(text: &Text<'_>, start: usize, dialect: Dialect, is_header_quoted: bool) -> Quoting {
    // Quotes that do not pair up, and those inside a cell that is not quoted. No program that quotes leaves either.
    let (mut unpaired, mut inner) = (0, 0);
    // Quoted cells that had to be; those with just a line end, as two posts with one quote each would seem; and
    // those with no need, as a post that is all quotation would seem.
    let (mut needed, mut multiline, mut needless) = (0, 0, 0);
    let (mut rows, mut quotes_every_row, mut has_bare_commas) = (0, true, false);
    let mut rest = &text.pending()[start..];
    while !rest.is_empty() && unpaired + inner < ENOUGH_STRAYS {
        let split = |quotes| dialect.split(rest, text.at_end(), quotes, &ANY_WIDTH);
        let row = match split(Quotes::Doubled).or_else(|fault| split(Quotes::Escaped).map_err(|_| fault)) {
            Ok(row) => row,
            Err(Misfit::Incomplete) => break,
            Err(_) => {
                (unpaired, rest) = (unpaired + 1, &rest[line_length(rest, dialect.returns_end_lines)..]);
                continue;
            }
        };
        rest = &rest[row.length..];
        rows += usize::from(!row.is_blank());
        quotes_every_row &= row.is_blank() || row.has_quoted_cell();
        for cell @ &Cell(typed, _) in row.cells.iter().filter(|cell| !cell.0.is_empty()) {
            has_bare_commas |= !cell.is_quoted() && typed.contains(',');
            match typed.contains('"') {
                has_quote if !cell.is_quoted() => inner += usize::from(has_quote),
                false if typed.contains(['\n', '\r']) => multiline += 1,
                false if !typed.contains([',', ';', dialect.delimiter.map_or('\t', char::from)]) => {
                    needless += 1
                }
                _ => needed += 1,
            }
        }
    }
    let (strays, quoted) = (unpaired + inner, needed + multiline);
    let is_all_quoted = rows > 1 && quotes_every_row;
    if dialect.is_csv() {
        return match is_header_quoted || is_all_quoted {
            false if inner > needed => Quoting::Possible,
            false if needed == 0 => Quoting::Presumed,
            _ => Quoting::Certain,
        };
    }
    // Every line fits a table of one column, so only its other quotes can tell whether a quote joins two.
    let is_one_column = dialect.delimiter.is_none();
    let quotes_where_needed = rows > 1 && needed > 0 && needless == 0 && !has_bare_commas;
    let needless = if is_header_quoted || quotes_every_row { 0 } else { needless };
    if is_header_quoted && (strays == 0 || quotes_every_row)
        || is_one_column && strays == 0 && (is_all_quoted || quotes_where_needed)
    {
        Quoting::Certain
    } else if strays > 0 && strays + needless >= quoted || needless > 0 && quoted == 0 {
        Quoting::Unlikely
    } else if is_one_column {
        Quoting::Presumed
    } else {
        Quoting::Possible
    }
}
