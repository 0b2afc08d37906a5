//! Where a table starts, and whether it starts with a header.

use std::cmp::Reverse;

use crate::read::columns::{Columns, Kind, running_text};
use crate::read::names::{is_missing, other_roles, position_of, text_rank};
use crate::read::time::Time;
use crate::read::{Column, ReadError, ReadOptions, ReadSummary};

/// How many rows from the top are looked at.
pub(super) const SAMPLE_ROWS: usize = 200;
/// How many of those may be titles and comments.
const MAX_TITLE_ROWS: usize = 100;
/// How many may stand above a header that has only one known name.
const MAX_UNSURE_TITLES: usize = 20;
/// So few that they need not look like titles.
const FEW_TITLES: usize = 3;

/// A table's first row below its titles.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub row: usize,
    pub is_header: bool,
}

impl Start {
    /// The names of the columns, which are empty if there is no header.
    pub fn names(self, rows: &[Vec<String>]) -> Vec<String> {
        if self.is_header {
            rows[self.row].clone()
        } else {
            vec![String::new(); usual_width(&rows[self.row..])]
        }
    }
}

/// The columns of the table that has `rows` under `names`.
pub(super) fn columns(
    names: &[String],
    rows: &[Vec<String>],
    options: &ReadOptions,
    summary: &mut ReadSummary,
) -> Result<Columns, ReadError> {
    let kind = |column: usize| {
        let mut cells =
            rows.iter().filter_map(|row| row.get(column)).filter(|cell| !is_missing(cell)).peekable();
        if cells.peek().is_some() && cells.all(|cell| is_number(cell)) { Kind::Number } else { Kind::Text }
    };
    let sample = || Ok(rows.iter().filter(|row| filled(row) > 0).cloned().collect());
    Columns::of_table(names, &Vec::from_iter((0..names.len()).map(kind)), sample, options, summary)
}

/// The row that has a name for the text column, or a name that the user gave, and how likely a header it is.
pub(super) fn find_by_name(
    rows: &[Vec<String>],
    options: &ReadOptions,
) -> Option<(usize, impl Ord + Copy + use<>)> {
    let candidates = (0..rows.len().min(MAX_TITLE_ROWS)).filter(|_| options.header != Some(false));
    candidates
        .filter_map(|row| Some((row, score(rows, row, options)?)))
        .min_by_key(|&(_, score)| Reverse(score))
}

/// `None` unless `row` can be the header: one with a known name in it may yet be a title or a post.
fn score(rows: &[Vec<String>], row: usize, options: &ReadOptions) -> Option<(bool, bool, usize, bool)> {
    let (above, cells, below) = (&rows[..row], &rows[row], &rows[row + 1..]);
    let is_here =
        |column: &&Column| matches!(column, Column::Name(name) if position_of(name, cells).is_some());
    let given = options.required().filter(is_here).count();
    let text = cells.iter().filter_map(|name| Some((text_rank(name)?, name.to_lowercase()))).min();
    if given == 0 && text.is_none() {
        return None;
    }
    let known_names = given + usize::from(text.is_some()) + other_roles(cells);
    let is_sure = given > 0 || known_names > 1;
    // A cell that says `tweet` or `message` may well be data.
    let is_likely = is_sure || text.is_some_and(|(_, name)| name.contains("text") && !name.starts_with('#'));
    let is_all_names =
        cells.iter().flat_map(|cell| cell.chars()).all(|c| c.is_alphanumeric() || "_- ".contains(c));
    let is_data = looks_like_data(cells, below, if is_likely { 2 } else { 1 });
    let (titles, posts, is_wide) = (filled_rows(above), filled_rows(below), filled(cells) > 1);
    // Most rows have no cell beyond the names, and leave off fewer than half.
    let fitting =
        below.iter().filter(|row| 2 * row.len() > used(cells) && (1..=cells.len()).contains(&used(row)));
    let fits = 2 * fitting.count() >= posts;
    let is_after_gap = above.last().is_some_and(|row| filled(row) == 0 || row[0].starts_with('#'));
    let is_set_apart = titles <= MAX_UNSURE_TITLES && is_after_gap;

    let is_header = if !is_wide && usual_width(below) <= cells.len() {
        // Every line of plain text would fit under one name, so it must stand where a header does.
        (titles == 0 || is_likely && (titles <= FEW_TITLES || is_set_apart)) && (is_sure || is_all_names)
    } else if titles == 0 {
        // The rows need not fit under a clear header: those that do not are then reported by line.
        is_wide && is_sure || (is_wide && is_likely && is_all_names || fits) && !is_data
    } else if is_sure {
        fits && (posts > 0 || titles <= FEW_TITLES)
    } else {
        // A mistake here would cost the rows above, so they must look like titles.
        let are_narrower = titles <= MAX_UNSURE_TITLES && above.iter().all(|row| filled(row) < filled(cells));
        let are_few = titles <= FEW_TITLES && is_likely && is_all_names && posts > 1;
        posts > 0 && fits && !is_data && (are_narrower || are_few || is_set_apart)
    };
    // Under a first row that leads a table, names further down are data.
    let leads_table = titles == 0 && is_likely && is_wide && fits;
    is_header.then_some((!cells[0].starts_with('#'), leads_table, known_names, is_likely))
}

/// The start of a table whose columns have no known names.
pub(super) fn find_by_shape(rows: &[Vec<String>], options: &ReadOptions) -> Option<Start> {
    let width = usual_width(rows);
    // A spreadsheet pads a title to the table's width, so that it looks like a row whose other cells are empty.
    let has_key = |row: &[String]| looks_like_data(&row[..1], &[], 1);
    let is_keyed = rows.iter().rfind(|row| filled(row) > 0).is_some_and(|row| has_key(row));
    let is_title = |row: &[String]| match row.len() >= width {
        true => used(row) == 1 && (width > 2 || is_keyed && !has_key(row)) && options.header != Some(false),
        false => filled(row) == 1 || row[0].starts_with('#'),
    };
    let row = rows.iter().position(|row| filled(row) > 0 && !is_title(row));
    let row = row.or_else(|| rows.iter().position(|row| filled(row) > 0))?;
    let (cells, below) = (&rows[row], &rows[row + 1..]);
    let text = match options.text {
        Some(Column::Number(number)) => Some(number.wrapping_sub(1)),
        _ => running_text(&vec![String::new(); width], below).ok(),
    };
    let reads_as_post = text.and_then(|at| cells.get(at)).is_some_and(|text| {
        text.split_whitespace().count() > 2 || text.is_empty() || text.contains(['#', '@', '!', ','])
    });
    let is_header = || width > 1 && !reads_as_post && !looks_like_data(cells, below, 1);
    Some(Start { row, is_header: options.header.unwrap_or_else(is_header) })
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

pub(super) fn is_number(cell: &str) -> bool {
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
