//! Excel workbooks. Their strings lie in one shared table, so a sheet is held whole.

use std::fmt::Display;
use std::fs::File;
use std::io::BufReader;

use calamine::{DataRef, Reader, SheetType, Xlsx};

use super::header::{self, SAMPLE_ROWS, Start, filled_rows};
use crate::read::columns::Columns;
use crate::read::limits::{MAX_RECORD, max_expanded};
use crate::read::{ReadError, ReadOptions, ReadSummary, Record, Records, Skipped};

/// Excel's own limit.
const MAX_COLUMNS: usize = 16_384;
/// About what it takes to hold a cell, besides its text.
const CELL_BYTES: usize = 64;

/// The cells of a row that are not empty, with their columns from 0.
struct Row {
    number: u64,
    cells: Vec<(usize, String)>,
}

pub(in crate::read) struct Workbook {
    rows: std::vec::IntoIter<Row>,
    columns: Columns,
    last_row: u64,
}

impl Workbook {
    pub fn new(file: File, options: &ReadOptions, summary: &mut ReadSummary) -> Result<Self, ReadError> {
        let budget = max_expanded(file.metadata()?.len());
        let mut book = Book { xlsx: Xlsx::new(BufReader::new(file)).map_err(damaged)?, budget };
        let sheet = book.choose_sheet(options)?;
        let mut rows = book.rows(&sheet, usize::MAX)?;

        let sample = sample(&rows);
        let named = header::find_by_name(&sample, options).map(|(row, _)| Start { row, is_header: true });
        let start = named.or_else(|| header::find_by_shape(&sample, options));
        let start = start.ok_or(ReadError::NoTextColumn { found: Vec::new() })?;
        let first = start.row + usize::from(start.is_header);
        let columns = header::columns(&start.names(&sample), &sample[first..], options, summary)?;
        summary.format = "xlsx";
        summary.skip(Skipped::Title, filled_rows(&sample[..start.row]) as u64);
        let last_row = rows[start.row].number - u64::from(!start.is_header);
        rows.drain(..first);
        Ok(Self { rows: rows.into_iter(), columns, last_row })
    }
}

impl Records for Workbook {
    fn next(&mut self, summary: &mut ReadSummary) -> Result<Option<Record>, ReadError> {
        Ok(self.rows.next().map(|Row { number, cells }| {
            summary.skip(Skipped::Blank, number.saturating_sub(self.last_row + 1));
            self.last_row = number;
            let cell =
                |position| cells.iter().find(|(column, _)| *column == position).map_or("", |(_, cell)| cell);
            self.columns.record(number, |position| cell(position).into())
        }))
    }
}

struct Book {
    xlsx: Xlsx<BufReader<File>>,
    /// The bytes of cells that may yet be read. One shared string can fill any number of them.
    budget: u64,
}

impl Book {
    /// The sheet asked for, or else the only one with a header for posts, or else the only one in use.
    fn choose_sheet(&mut self, options: &ReadOptions) -> Result<String, ReadError> {
        let worksheets = self.xlsx.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        let sheets: Vec<_> = worksheets.map(|sheet| sheet.name.clone()).collect();
        if let Some(wanted) = &options.sheet {
            let found = sheets.iter().find(|name| name.to_lowercase() == wanted.to_lowercase()).cloned();
            return found.ok_or(ReadError::WhichSheet { sheets });
        }
        let (mut with_header, mut in_use) = (Vec::new(), Vec::new());
        for name in &sheets {
            let sample = sample(&self.rows(name, SAMPLE_ROWS)?);
            with_header.extend(header::find_by_name(&sample, options).map(|_| name.clone()));
            in_use.extend(sample.first().map(|_| name.clone()));
        }
        let mut sheets =
            [with_header, in_use, sheets].into_iter().find(|sheets| !sheets.is_empty()).unwrap_or_default();
        if sheets.len() == 1 { Ok(sheets.remove(0)) } else { Err(ReadError::WhichSheet { sheets }) }
    }

    /// The first `most` rows of `sheet` that are not empty.
    fn rows(&mut self, sheet: &str, most: usize) -> Result<Vec<Row>, ReadError> {
        let mut cells = self.xlsx.worksheet_cells_reader(sheet).map_err(damaged)?;
        let mut rows: Vec<Row> = Vec::new();
        while let Some(cell) = cells.next_cell().map_err(damaged)? {
            let (row, column) = cell.get_position();
            let (number, column, text) = (u64::from(row) + 1, column as usize, cell_text(cell.get_value()));
            let bytes = if text.is_empty() { 0 } else { CELL_BYTES + text.len() };
            self.budget = self.budget.checked_sub(bytes as u64).ok_or(ReadError::TooCompressed)?;
            if text.len() > MAX_RECORD {
                return Err(ReadError::TooLong { line: number });
            } else if column >= MAX_COLUMNS {
                return Err(damaged(format_args!("row {number} has more than {MAX_COLUMNS} columns")));
            }
            let is_full = rows.len() == most;
            match rows.last_mut() {
                _ if text.is_empty() => {}
                Some(last) if last.number == number => last.cells.push((column, text)),
                _ if is_full => break,
                _ => rows.push(Row { number, cells: vec![(column, text)] }),
            }
        }
        Ok(rows)
    }
}

/// The first rows, all of one width.
fn sample(rows: &[Row]) -> Vec<Vec<String>> {
    let rows = &rows[..rows.len().min(SAMPLE_ROWS)];
    let width = rows.iter().flat_map(|row| &row.cells).map(|(column, _)| column + 1).max().unwrap_or(0);
    let dense = |row: &Row| {
        let mut cells = vec![String::new(); width];
        row.cells.iter().for_each(|(column, cell)| cells[*column].clone_from(cell));
        cells
    };
    rows.iter().map(dense).collect()
}

fn cell_text(cell: &DataRef<'_>) -> String {
    match cell {
        DataRef::Empty | DataRef::Error(_) => String::new(),
        DataRef::SharedString(text) => text.trim().to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.trim().to_owned()
        }
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}Z")
        }
    }
}

fn damaged(cause: impl Display) -> ReadError {
    ReadError::damaged("xlsx", cause)
}
