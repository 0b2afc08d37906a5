//! Tables: delimited text, workbooks and Parquet. They share the search for the header and the choice of columns.

mod columns;
mod delimited;
mod dialect;
mod evidence;
mod header;
mod layout;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "xlsx")]
mod xlsx;

use std::fs::File;

pub(super) use self::columns::Columns;
pub(super) use self::delimited::Delimited;
pub(crate) use self::dialect::cells_of;
pub(super) use self::layout::Layout;
use super::bytes::{Bytes, Kind};
use super::{ReadError, ReadOptions, ReadSummary, Records};

/// Opens a Parquet file or a workbook. `file` holds the same bytes as `source`, where they are on disk.
#[cfg_attr(not(any(feature = "parquet", feature = "xlsx")), expect(unused_variables))]
pub(super) fn open_binary(
    kind: Kind,
    source: Bytes<'_>,
    file: Option<File>,
    options: &ReadOptions,
    summary: &mut ReadSummary,
) -> Result<Box<dyn Records>, ReadError> {
    let unsupported = |kind, advice| Err(ReadError::Unsupported { kind, advice });
    match kind {
        #[cfg(feature = "parquet")]
        Kind::Parquet => Ok(Box::new(parquet::Parquet::new(on_disk(source, file)?, options, summary)?)),
        #[cfg(feature = "xlsx")]
        Kind::Zip => Ok(Box::new(xlsx::Workbook::new(on_disk(source, file)?, options, summary)?)),
        _ if kind == Kind::Parquet => unsupported("a Parquet file", "turn on the `parquet` feature"),
        _ => unsupported("a zip archive or a workbook", "unpack it, or turn on the `xlsx` feature"),
    }
}

/// Both formats keep their index at the end, so they cannot be read from a stream.
#[cfg(any(feature = "parquet", feature = "xlsx"))]
fn on_disk(mut source: Bytes<'_>, file: Option<File>) -> std::io::Result<File> {
    file.map(Ok).unwrap_or_else(|| {
        let mut copy = tempfile::tempfile()?;
        std::io::copy(&mut source, &mut copy)?;
        Ok(copy)
    })
}
