//! Parquet, a row at a time. Only the columns in use are decoded.

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};

use parquet::basic::Type::{BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::record::reader::RowIter;
use parquet::schema::types::Type;

use super::Columns;
use crate::read::limits::{MAX_RECORD, max_expanded};
use crate::read::names::USER_NAMES;
use crate::read::{ReadError, ReadOptions, ReadSummary, Record, Records};

pub(super) struct Parquet {
    rows: RowIter<'static>,
    columns: Columns,
    /// The positions in the file of the columns that `rows` gives, in rising order.
    decoded: Vec<usize>,
    row: u64,
    /// The bytes of cells that may yet be read. One entry of a dictionary can fill any number of them.
    budget: u64,
}

impl Parquet {
    pub fn new(file: File, options: &ReadOptions, summary: &mut ReadSummary) -> Result<Self, ReadError> {
        let budget = max_expanded(file.metadata()?.len());
        let file = guarded(|| SerializedFileReader::new(file))?;
        let schema = file.metadata().file_metadata().schema_descr().root_schema_ptr();
        let fields = if schema.is_group() { schema.get_fields() } else { &[] };
        let names: Vec<_> = fields.iter().map(|field| field.name().to_owned()).collect();
        let is_numeric = |column: usize| {
            fields[column].is_primitive()
                && !matches!(fields[column].get_physical_type(), BYTE_ARRAY | FIXED_LEN_BYTE_ARRAY)
        };
        let columns = Columns::new(&names, true, is_numeric, options)?;
        summary.format = "Parquet";
        summary.columns.clone_from(&columns.described);

        let mut decoded: Vec<_> = columns.in_use().collect();
        decoded.sort_unstable();
        decoded.dedup();
        let chunks = file.metadata().row_groups().iter().flat_map(|group| group.columns());
        if chunks.map(|chunk| chunk.uncompressed_size().unsigned_abs()).fold(0, u64::saturating_add) > budget
        {
            return Err(ReadError::TooCompressed);
        }
        let rows = guarded(|| {
            let fields = decoded.iter().map(|&position| fields[position].clone()).collect();
            let projection = Type::group_type_builder(schema.name()).with_fields(fields).build()?;
            RowIter::from_file_into(Box::new(file)).project(Some(projection))
        })?;
        Ok(Self { rows, columns, decoded, row: 0, budget })
    }
}

impl Records for Parquet {
    fn next(&mut self, _: &mut ReadSummary) -> Result<Option<Record>, ReadError> {
        let Some(row) = guarded(|| self.rows.next().transpose())? else { return Ok(None) };
        self.row += 1;
        let fields = row.into_columns();
        for (_, field) in &fields {
            let bytes = match field {
                Field::Str(text) => text.len(),
                // Some writers leave strings unmarked.
                Field::Bytes(bytes) if bytes.as_utf8().is_ok() => bytes.len(),
                Field::Bytes(_) => {
                    return Err(ReadError::BadRow {
                        line: self.row,
                        cause: "a cell is not UTF-8 text".into(),
                    });
                }
                _ => 0,
            };
            if bytes > MAX_RECORD {
                return Err(ReadError::TooLong { line: self.row });
            }
            self.budget = self.budget.checked_sub(bytes as u64 + 1).ok_or(ReadError::TooCompressed)?;
        }
        let field = |position| fields.get(self.decoded.binary_search(&position).ok()?);
        Ok(Some(
            self.columns
                .record(self.row, |position| field(position).map(|(_, f)| cell(f)).unwrap_or_default()),
        ))
    }
}

fn cell(field: &Field) -> String {
    match field {
        Field::Null => String::new(),
        Field::Str(text) => text.trim().to_owned(),
        Field::Bytes(bytes) => bytes.as_utf8().unwrap_or_default().trim().to_owned(),
        Field::Double(number) => number.to_string(),
        Field::Float(number) => number.to_string(),
        Field::Date(days) => time(jiff::Timestamp::from_second(i64::from(*days) * 86_400)),
        Field::TimestampMillis(count) => time(jiff::Timestamp::from_millisecond(*count)),
        Field::TimestampMicros(count) => time(jiff::Timestamp::from_microsecond(*count)),
        // A user is often a struct.
        Field::Group(group) => {
            let named = |key| group.get_column_iter().find(|(name, _)| *name == key);
            USER_NAMES.into_iter().find_map(named).map_or_else(|| field.to_string(), |(_, name)| cell(name))
        }
        other => other.to_string(),
    }
}

fn time(time: Result<jiff::Timestamp, jiff::Error>) -> String {
    time.map_or_else(|_| "out of range".to_owned(), |time| time.to_string())
}

/// The parquet crate's row reader panics on some damaged files and on types that it does not know.
fn guarded<T>(read: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, ReadError> {
    let cause = match catch_unwind(AssertUnwindSafe(read)) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) if error.to_string().contains("brotli") => {
            return Err(ReadError::Unsupported {
                kind: "Parquet packed with Brotli",
                advice: "save it with snappy or zstd",
            });
        }
        Ok(Err(error)) => error.to_string().escape_debug().to_string(),
        Err(_) => "a column cannot be decoded".to_owned(),
    };
    Err(ReadError::Damaged { format: "Parquet", cause })
}
