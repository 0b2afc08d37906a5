//! Where a table starts, and whether it starts with a header.

use std::cmp::Reverse;

use crate::read::names::{Role, is_missing, position_of, usual_positions};
use crate::read::time::Time;
use crate::read::{Column, ReadOptions};

/// How many rows from the top are looked at.
pub(super) const SAMPLE_ROWS: usize = 200;
/// How many of those may be titles and comments.
const MAX_TITLE_ROWS: usize = 100;
/// How many may stand above a header that has only one known name.
const MAX_UNSURE_TITLES: usize = 20;
/// So few that they need not look like titles.
const FEW_TITLES: usize = 3;

/// A row that names the columns.
pub(super) struct Header {
    pub row: usize,
    pub score: Score,
}

/// Of two candidates, the one with the higher score is the header. Earlier fields count for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score {
    is_not_comment: bool,
    /// It is the first row, and the table fits under it. Names further down are then data.
    leads_table: bool,
    known_names: usize,
    has_likely_name: bool,
}

/// The row that has a name for the text column, or a name that the user gave.
pub(super) fn find_by_name(rows: &[Vec<String>], options: &ReadOptions) -> Option<Header> {
    if options.header == Some(false) {
        return None;
    }
    let candidates = (0..rows.len().min(MAX_TITLE_ROWS)).filter_map(|row| {
        let candidate = Candidate::new(rows, row, options).filter(Candidate::is_header)?;
        Some(Header { row, score: candidate.score() })
    });
    candidates.min_by_key(|header| Reverse(header.score))
}

/// A row with a known name in it, which may yet be a title or a post.
struct Candidate<'a> {
    above: &'a [Vec<String>],
    cells: &'a [String],
    below: &'a [Vec<String>],
    /// The rows above that are not blank.
    titles: usize,
    known_names: usize,
    /// It has a name that the user gave, or two usual ones.
    is_sure: bool,
    /// It is sure, or says `text`. A cell that says `tweet` or `message` may well be data.
    is_likely: bool,
}

impl<'a> Candidate<'a> {
    fn new(rows: &'a [Vec<String>], row: usize, options: &ReadOptions) -> Option<Self> {
        let (above, cells, below) = (&rows[..row], &rows[row], &rows[row + 1..]);
        let names = cells.iter().map(String::as_str);
        let chosen = Role::ALL.into_iter().filter_map(|role| role.chosen(options)).chain(&options.extra);
        let is_here = |column: &&Column| matches!(column, Column::Name(name) if position_of(name, names.clone()).is_some());
        let given = chosen.filter(is_here).count();
        let usual = usual_positions(names);
        let text = usual[Role::Text as usize].map(|position| cells[position].to_lowercase());
        if given == 0 && text.is_none() {
            return None;
        }
        let known_names = given + usual.iter().flatten().count();
        let is_sure = given > 0 || known_names > 1;
        let is_likely = is_sure || text.is_some_and(|name| name.contains("text") && !name.starts_with('#'));
        Some(Self { above, cells, below, titles: filled_rows(above), known_names, is_sure, is_likely })
    }

    fn is_header(&self) -> bool {
        if filled(self.cells) == 1 && usual_width(self.below) <= self.cells.len() {
            self.heads_one_column()
        } else if self.titles == 0 {
            self.heads_the_file()
        } else {
            self.follows_titles()
        }
    }

    /// Every line of plain text would fit under one name, so it must stand where a header does.
    fn heads_one_column(&self) -> bool {
        let is_placed =
            self.titles == 0 || self.is_likely && (self.titles <= FEW_TITLES || self.is_set_apart());
        is_placed && (self.is_sure || self.is_all_names())
    }

    /// The rows need not fit under a clear header: those that do not are then reported by line.
    fn heads_the_file(&self) -> bool {
        let is_wide = filled(self.cells) > 1;
        let is_clear = is_wide && self.is_likely && self.is_all_names();
        (is_wide && self.is_sure) || ((is_clear || self.fits()) && !self.is_data())
    }

    /// A mistake here would cost the rows above, so they must look like titles.
    fn follows_titles(&self) -> bool {
        let rows = filled_rows(self.below);
        if self.is_sure {
            return self.fits() && (rows > 0 || self.titles <= FEW_TITLES);
        }
        let are_narrower =
            self.titles <= MAX_UNSURE_TITLES && self.above.iter().all(|row| filled(row) < filled(self.cells));
        let are_few = self.titles <= FEW_TITLES && self.is_likely && self.is_all_names() && rows > 1;
        rows > 0 && self.fits() && !self.is_data() && (are_narrower || are_few || self.is_set_apart())
    }

    /// Whether a blank line or a comment stands just above.
    fn is_set_apart(&self) -> bool {
        let is_gap = |row: &Vec<String>| filled(row) == 0 || row[0].starts_with('#');
        self.titles <= MAX_UNSURE_TITLES && self.above.last().is_some_and(is_gap)
    }

    fn is_all_names(&self) -> bool {
        self.cells.iter().flat_map(|cell| cell.chars()).all(|c| c.is_alphanumeric() || "_- ".contains(c))
    }

    fn is_data(&self) -> bool {
        looks_like_data(self.cells, self.below, if self.is_likely { 2 } else { 1 })
    }

    /// Whether most rows have a cell under every name, and none beyond.
    fn fits(&self) -> bool {
        let (least, most) = (used(self.cells), self.cells.len());
        let fitting = self.below.iter().filter(|row| row.len() >= least && (1..=most).contains(&used(row)));
        2 * fitting.count() >= filled_rows(self.below)
    }

    fn score(&self) -> Score {
        Score {
            is_not_comment: !self.cells[0].starts_with('#'),
            leads_table: self.titles == 0 && self.is_likely && filled(self.cells) > 1 && self.fits(),
            known_names: self.known_names,
            has_likely_name: self.is_likely,
        }
    }
}

/// The first row of a table whose columns have no known names, and whether that row is a header.
pub(super) fn find_by_shape(rows: &[Vec<String>], options: &ReadOptions) -> Option<(usize, bool)> {
    let width = usual_width(rows);
    // A spreadsheet pads a title to the table's width, so that it looks like a row whose other cells are empty.
    let may_be_padded = |row: &[String]| width > 2 && used(row) == 1 && options.header != Some(false);
    let is_title = |row: &[String]| match row.len() >= width {
        true => may_be_padded(row),
        false => filled(row) == 1 || row[0].starts_with('#'),
    };
    let start = rows.iter().position(|row| filled(row) > 0 && !is_title(row));
    let start = start.or_else(|| rows.iter().position(|row| filled(row) > 0))?;
    let (cells, below) = (&rows[start], &rows[start + 1..]);
    let text = match options.text {
        Some(Column::Number(number)) => cells.get(number.wrapping_sub(1)),
        _ => None,
    };
    let reads_as_post = text.is_some_and(|text| {
        text.split_whitespace().count() > 2 || text.is_empty() || text.contains(['#', '@', '!', ','])
    });
    let is_header = || width > 1 && !reads_as_post && !looks_like_data(cells, below, 1);
    Some((start, options.header.unwrap_or_else(is_header)))
}

/// Whether a cell is a number or a time, or comes `repeats` times more in its column, as a label or an author does.
fn looks_like_data(cells: &[String], below: &[Vec<String>], repeats: usize) -> bool {
    let other_rows: Vec<_> = below.iter().filter(|row| *row != cells).collect();
    cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()).any(|(column, cell)| {
        is_number(cell)
            || matches!(Time::parse(cell), Time::At(_) | Time::ByOrder { .. })
            || other_rows.iter().filter(|row| row.get(column) == Some(cell)).count() >= repeats
    })
}

/// Whether a column of `rows` has numbers and nothing else.
pub(super) fn is_numeric(rows: &[Vec<String>], column: usize) -> bool {
    let mut cells = rows.iter().filter_map(|row| row.get(column)).filter(|cell| !is_missing(cell)).peekable();
    cells.peek().is_some() && cells.all(|cell| is_number(cell))
}

fn is_number(cell: &str) -> bool {
    cell.parse().is_ok_and(f64::is_finite)
}

/// The commonest number of cells in a row, and the larger of two that are as common.
pub(super) fn usual_width(rows: &[Vec<String>]) -> usize {
    let mut widths: Vec<_> = rows.iter().filter(|row| filled(row) > 0).map(Vec::len).collect();
    widths.sort_unstable();
    widths.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or(0, |run| run[0])
}

/// The number of cells up to the last that is not empty.
pub(super) fn used(row: &[String]) -> usize {
    row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
}

pub(super) fn filled(row: &[String]) -> usize {
    row.iter().filter(|cell| !cell.is_empty()).count()
}

pub(super) fn filled_rows(rows: &[Vec<String>]) -> usize {
    rows.iter().filter(|row| filled(row) > 0).count()
}
