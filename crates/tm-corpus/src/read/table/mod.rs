//! Tables: delimited text, workbooks and Parquet.

mod delimited;
mod dialect;
mod header;
mod layout;
#[cfg(feature = "parquet")]
mod parquet;
#[cfg(feature = "xlsx")]
mod xlsx;

pub(super) use self::delimited::Delimited;
#[cfg(feature = "lexicon")]
pub(crate) use self::dialect::cells_of;
pub(super) use self::layout::Layout;
#[cfg(feature = "parquet")]
pub(super) use self::parquet::Parquet;
#[cfg(feature = "xlsx")]
pub(super) use self::xlsx::Workbook;
