//! Parquet, a row at a time. Only the columns in use are decoded.

use std::fs::File;
use std::io::{self, BufRead, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use jiff::Timestamp;
use parquet::basic::Type::{BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY};
use parquet::basic::{ConvertedType, LogicalType};
use parquet::errors::ParquetError;
use parquet::file::reader::{ChunkReader, FileReader, Length, SerializedFileReader};
use parquet::record::Field;
use parquet::record::reader::RowIter;
use parquet::schema::types::{Type, TypePtr};
use serde_json::Value;

use super::header::SAMPLE_ROWS;
use crate::read::bytes::Watched;
use crate::read::columns::{Columns, Kind};
use crate::read::format::unsupported;
use crate::read::limits::{MAX_RECORD, max_expanded};
use crate::read::{ReadError, ReadOptions, ReadSummary, Record, Records};

/// How many structs deep columns are looked for.
const MAX_DEPTH: usize = 4;

/// A column or a field of a struct: the positions that lead to it, and its type.
type Place = (Vec<usize>, TypePtr);

pub(in crate::read) struct Parquet(Rows, Columns);

impl Parquet {
    pub fn new(file: File, options: &ReadOptions, summary: &mut ReadSummary) -> Result<Self, ReadError> {
        let schema = open(&file)?.metadata().file_metadata().schema_descr().root_schema_ptr();
        let (mut names, mut places): (_, Vec<Place>) = (vec![String::new()], vec![(Vec::new(), schema)]);
        let mut next = 0;
        while let Some((path, outer)) = places.get(next).cloned() {
            let is_struct =
                kind(&outer) == Kind::Object && path.len() <= MAX_DEPTH && names[next].len() < 100;
            for (position, field) in if is_struct { outer.get_fields() } else { &[] }.iter().enumerate() {
                names.push([&*names[next], if next == 0 { "" } else { "." }, field.name()].concat());
                places.push(([&path[..], &[position]].concat(), field.clone()));
            }
            next += 1;
        }
        let (names, places) = (&names[1..], &places[1..]);
        let kinds: Vec<_> = places.iter().map(|(_, field)| kind(field)).collect();
        let sample = || {
            let mut rows = Rows::new(&file, places, (0..names.len()).filter(|&at| kinds[at] == Kind::Text))?;
            std::iter::from_fn(|| rows.next().transpose()).take(SAMPLE_ROWS).collect()
        };
        summary.format = "Parquet";
        let columns = Columns::of_table(names, &kinds, sample, options, summary)?;
        Ok(Self(Rows::new(&file, places, columns.in_use())?, columns))
    }
}

impl Records for Parquet {
    fn next(&mut self, _: &mut ReadSummary) -> Result<Option<Record>, ReadError> {
        Ok(self.0.next()?.map(|cells| self.1.record(self.0.row, |at| cells[at].as_str().into())))
    }
}

struct Rows {
    rows: RowIter<'static>,
    /// Each cell to be made: its column, and its place among the fields that are decoded.
    wanted: Vec<(usize, Place)>,
    row: u64,
    /// The bytes of cells that may yet be read. One entry of a dictionary can fill any number of them.
    budget: u64,
}

impl Rows {
    fn new(file: &File, places: &[Place], columns: impl Iterator<Item = usize>) -> Result<Self, ReadError> {
        let mut wanted: Vec<_> = columns.map(|at| (at, places[at].clone())).collect();
        wanted.sort_by_key(|(at, (path, _))| (path[0], *at));
        wanted.dedup_by_key(|(at, _)| *at);
        let mut fields = Vec::new();
        for group in wanted.chunk_by_mut(|(_, (a, _)), (_, (b, _))| a[0] == b[0]) {
            fields.push(places[group[0].1.0[0]].1.clone());
            group.iter_mut().for_each(|(_, (path, _))| path[0] = fields.len() - 1);
        }
        let reader = open(file)?;
        let rows = guarded(|| {
            let projection = Type::group_type_builder(reader.metadata().file_metadata().schema().name());
            let projection = projection.with_fields(fields).build()?;
            RowIter::from_file_into(Box::new(reader)).project(Some(projection))
        })?;
        Ok(Self { rows, wanted, row: 0, budget: max_expanded(file.metadata()?.len()) })
    }

    /// The next row, in which the cells that are not wanted are empty.
    fn next(&mut self) -> Result<Option<Vec<String>>, ReadError> {
        let Some(row) = guarded(|| self.rows.next().transpose())? else { return Ok(None) };
        self.row += 1;
        let mut cells = vec![String::new(); self.wanted.iter().map(|(at, _)| at + 1).max().unwrap_or(0)];
        let row = Field::Group(row);
        for (at, (path, kind)) in &self.wanted {
            let field = path.iter().try_fold(&row, |outer, &position| match outer {
                Field::Group(fields) => Some(fields.get_column_iter().nth(position)?.1),
                _ => None,
            });
            let not_text = || ReadError::BadRow { line: self.row, cause: "a cell is not UTF-8 text".into() };
            cells[*at] = match field.unwrap_or(&Field::Null) {
                Field::Bytes(id) if kind.get_basic_info().logical_type_ref() == Some(&LogicalType::Uuid) => {
                    uuid(id.data())
                }
                field => match guarded(|| Ok(json(field)))?.ok_or_else(not_text)? {
                    Value::Null => String::new(),
                    Value::String(text) => text,
                    other => other.to_string(),
                },
            };
            if cells[*at].len() > MAX_RECORD {
                return Err(ReadError::TooLong { line: self.row });
            }
            self.budget =
                self.budget.checked_sub(cells[*at].len() as u64 + 1).ok_or(ReadError::TooCompressed)?;
        }
        Ok(Some(cells))
    }
}

fn kind(field: &Type) -> Kind {
    match field.get_basic_info().converted_type() {
        ConvertedType::LIST | ConvertedType::MAP | ConvertedType::MAP_KEY_VALUE => Kind::List,
        _ if field.is_group() => Kind::Object,
        ConvertedType::DECIMAL => Kind::Number,
        _ if matches!(field.get_physical_type(), BYTE_ARRAY | FIXED_LEN_BYTE_ARRAY) => Kind::Text,
        _ => Kind::Number,
    }
}

/// `None` if it holds bytes that are no text. Some writers leave strings unmarked.
fn json(field: &Field) -> Option<Value> {
    let time = |time: Result<Timestamp, _>| {
        time.map_or_else(|_: jiff::Error| "out of range".into(), |time| time.to_string().into())
    };
    Some(match field {
        Field::Null => Value::Null,
        Field::Str(text) => text.trim().into(),
        Field::Bytes(bytes) => bytes.as_utf8().ok()?.trim().into(),
        Field::Int(number) => (*number).into(),
        Field::Long(number) => (*number).into(),
        Field::Double(number) => number.to_string().into(),
        Field::Float(number) => number.to_string().into(),
        Field::Date(days) => time(Timestamp::from_second(i64::from(*days) * 86_400)),
        Field::TimestampMillis(count) => time(Timestamp::from_millisecond(*count)),
        Field::TimestampMicros(count) => time(Timestamp::from_microsecond(*count)),
        Field::Group(row) => {
            row.get_column_iter().map(|(name, field)| Some((name, json(field)?))).collect::<Option<_>>()?
        }
        Field::ListInternal(list) => list.elements().iter().map(json).collect::<Option<_>>()?,
        // A decimal with no places ends in its point.
        other => other.to_string().trim_end_matches('.').into(),
    })
}

fn uuid(bytes: &[u8]) -> String {
    let digits = |(at, byte): (usize, &u8)| {
        format!("{}{byte:02x}", if matches!(at, 4 | 6 | 8 | 10) { "-" } else { "" })
    };
    bytes.iter().enumerate().map(digits).collect()
}

fn open(file: &File) -> Result<SerializedFileReader<Pages>, ReadError> {
    let pages = Pages { file: file.try_clone()?, expanded: AtomicU64::new(0) };
    guarded(|| SerializedFileReader::new(pages))
}

/// A file whose pages are held to the limit on expansion. The parquet crate reserves what a page's header asks for.
struct Pages {
    file: File,
    expanded: AtomicU64,
}

impl Length for Pages {
    fn len(&self) -> u64 {
        self.file.len()
    }
}

impl ChunkReader for Pages {
    type T = Box<dyn Read>;

    /// The crate reads the file's last 8 bytes and page headers from here. It also asks for readers that it never
    /// uses, so a header is judged only when it is read.
    fn get_read(&self, start: u64) -> Result<Self::T, ParquetError> {
        let mut reader = self.file.get_read(start)?;
        let (limit, is_footer) = (max_expanded(self.len()), start.saturating_add(8) >= self.len());
        let size = if is_footer { Some(0) } else { page_size(reader.fill_buf()?) };
        let before = self.expanded.fetch_add(size.filter(|&size| size <= limit).unwrap_or(0), Relaxed);
        Ok(Box::new(Watched(reader, move |read| match size {
            Some(size) if before.saturating_add(size) <= limit => read,
            Some(_) => Err(io::Error::other(ReadError::TooCompressed)),
            None => Err(io::Error::other("a page has no header")),
        })))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<bytes::Bytes, ParquetError> {
        self.file.get_bytes(start, length)
    }
}

/// The memory that a page asks for. In Thrift's compact protocol its header starts with the type, the expanded and
/// the packed size, perhaps a checksum, and a struct that starts with the number of values.
fn page_size(mut header: &[u8]) -> Option<u64> {
    /// The marks of a 32-bit and a 64-bit field whose number is one more than the last.
    const NEXT: [u8; 2] = [0x15, 0x16];
    const DICTIONARY: u64 = 2;
    let number = |header: &mut &[u8]| {
        let digits = header.split_first().filter(|(mark, _)| NEXT.contains(mark))?.1;
        let (digits, rest) = digits.split_at(1 + digits.iter().take(5).position(|&digit| digit < 0x80)?);
        *header = rest;
        Some(digits.iter().rfold(0, |zigzag, digit| zigzag << 7 | u64::from(digit & 0x7f)) >> 1)
    };
    let [kind, expanded, _, _] = [(); 4].map(|()| number(&mut header));
    let values = if kind? == DICTIONARY { number(&mut header.get(1..)?)? } else { 0 };
    // No value of a dictionary takes less than four bytes.
    Some(expanded?.max(4 * values))
}

/// The parquet crate's row reader panics on some damaged files and on types that it does not know.
fn guarded<T>(read: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, ReadError> {
    match catch_unwind(AssertUnwindSafe(read)).map(|read| read.map_err(|error| error.to_string())) {
        Ok(Ok(value)) => Ok(value),
        Ok(Err(cause)) if cause.contains("brotli") => {
            unsupported("Parquet packed with Brotli", "save it with snappy or zstd")
        }
        Ok(Err(cause)) if cause.contains(&ReadError::TooCompressed.to_string()) => {
            Err(ReadError::TooCompressed)
        }
        Ok(Err(cause)) => Err(ReadError::damaged("Parquet", cause)),
        Err(_) => Err(ReadError::damaged("Parquet", "a column cannot be decoded")),
    }
}
