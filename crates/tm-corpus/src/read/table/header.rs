//! Where a table starts, and whether it starts with a header.

use std::cmp::Reverse;

use crate::read::names::{Role, position_of, usual_positions};
use crate::read::time::Time;
use crate::read::{Column, ReadOptions};

/// How many rows from the top are looked at.
pub(super) const SAMPLE_ROWS: usize = 200;
/// How many of those may be titles and comments.
const MAX_TITLE_ROWS: usize = 100;
/// How many may stand above a header that has only one known name.
const MAX_UNSURE_TITLES: usize = 20;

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
    let candidates = (0..rows.len().min(MAX_TITLE_ROWS)).filter_map(|row| candidate(rows, row, options));
    candidates.min_by_key(|header| Reverse(header.score))
}

fn candidate(rows: &[Vec<String>], row: usize, options: &ReadOptions) -> Option<Header> {
    let (above, cells, below) = (&rows[..row], &rows[row], &rows[row + 1..]);
    let names = cells.iter().map(String::as_str);
    let chosen = Role::ALL.into_iter().filter_map(|role| role.chosen(options)).chain(&options.extra);
    let given = chosen
        .filter(|column| matches!(column, Column::Name(name) if position_of(name, names.clone()).is_some()))
        .count();
    let usual = usual_positions(names);
    let known = given + usual.iter().flatten().count();
    let text = usual[Role::Text as usize];
    if given == 0 && text.is_none() {
        return None;
    }

    // A cell that says `tweet` or `message` may well be data, and so may the hashtag `#text`.
    let is_sure = given > 0 || known > 1;
    let is_likely = is_sure
        || text.is_some_and(|at| cells[at].to_lowercase().contains("text") && !cells[at].starts_with('#'));
    let titles = filled_rows(above);
    let is_set_apart = titles <= MAX_UNSURE_TITLES
        && above.last().is_some_and(|row| filled(row) == 0 || row[0].starts_with('#'));
    let is_names = cells.iter().all(|cell| cell.chars().all(|c| c.is_alphanumeric() || "_- ".contains(c)));
    let is_data = || looks_like_data(cells, below, if is_likely { 2 } else { 1 });

    let is_header = if filled(cells) == 1 && usual_width(below) <= cells.len() {
        // Every line of plain text would fit under it, so it must stand where a header does.
        (is_names || given > 0) && (titles == 0 || is_likely && (titles <= 3 || is_set_apart))
    } else if titles == 0 {
        // The rows need not fit under a clear header: those that do not are reported by line.
        filled(cells) > 1 && is_sure
            || (fits(cells, below) || is_likely && is_names && filled(cells) > 1) && !is_data()
    } else {
        let is_below_titles = is_set_apart
            || titles <= MAX_UNSURE_TITLES && above.iter().all(|row| filled(row) < filled(cells));
        (filled_rows(below) > 0 || titles <= 3)
            && fits(cells, below)
            && (is_sure || is_below_titles && filled_rows(below) > 0 && !is_data())
    };
    let score = || Score {
        is_not_comment: !cells[0].starts_with('#'),
        leads_table: titles == 0 && is_likely && filled(cells) > 1 && fits(cells, below),
        known_names: known,
        has_likely_name: is_likely,
    };
    is_header.then(|| Header { row, score: score() })
}

/// The first row of a table whose columns have no known names, and whether that row is a header.
pub(super) fn find_by_shape(rows: &[Vec<String>], options: &ReadOptions) -> Option<(usize, bool)> {
    let width = usual_width(rows);
    let start = rows
        .iter()
        .position(|row| filled(row) >= width.clamp(1, 2) && (row.len() >= width || !row[0].starts_with('#')));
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
        cell.parse::<f64>().is_ok_and(f64::is_finite)
            || matches!(Time::parse(cell), Time::At(_) | Time::ByOrder { .. })
            || other_rows.iter().filter(|row| row.get(column) == Some(cell)).count() >= repeats
    })
}

/// Whether most rows have a cell under every name, and none beyond.
fn fits(header: &[String], below: &[Vec<String>]) -> bool {
    let fitting =
        below.iter().filter(|row| filled(row) > 0 && row.len() >= used(header) && used(row) <= header.len());
    2 * fitting.count() >= filled_rows(below)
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
