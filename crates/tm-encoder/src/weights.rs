//! The tensors of a safetensors file.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use half::{bf16, f16};
use safetensors::tensor::Metadata;
use safetensors::{Dtype, SafeTensors};

use crate::Error;

pub(crate) struct Weights {
    path: PathBuf,
    bytes: Vec<u8>,
    metadata: Metadata,
    /// Where the first tensor begins.
    start: usize,
    /// What a model that was saved with a task's head has before every name.
    prefix: &'static str,
}

/// Where a tensor's rows are in the file. A multilingual model is mostly one table of tokens, which is never copied.
pub(crate) struct Table {
    bytes: Range<usize>,
    row_bytes: usize,
    dtype: Dtype,
}

impl Table {
    pub(crate) fn rows(&self) -> usize {
        self.bytes.len() / self.row_bytes
    }
}

impl Weights {
    pub(crate) fn read(path: &Path) -> Result<Self, Error> {
        let bytes = fs::read(path).map_err(|error| Error::file(path, error))?;
        let (header, metadata) =
            SafeTensors::read_metadata(&bytes).map_err(|error| Error::file(path, error))?;
        let has =
            |prefix: &&str| metadata.info(&format!("{prefix}embeddings.word_embeddings.weight")).is_some();
        let prefix = ["bert.", "roberta.", "mpnet."].into_iter().find(has).unwrap_or("");
        Ok(Self { path: path.into(), bytes, metadata, start: size_of::<u64>() + header, prefix })
    }

    /// A tensor whose rows have so many `columns`, and which has at least so many `rows`.
    pub(crate) fn table(&self, name: &str, rows: usize, columns: usize) -> Result<Table, Error> {
        let fault = |fault| Error::file(&self.path, format!("the tensor {name} {fault}"));
        let info =
            self.metadata.info(&format!("{}{name}", self.prefix)).ok_or_else(|| fault("is missing"))?;
        if !matches!(info.dtype, Dtype::F32 | Dtype::F16 | Dtype::BF16) {
            return Err(Error::Unsupported(format!("weights of the type {}", info.dtype)));
        }
        let bytes = self.start + info.data_offsets.0..self.start + info.data_offsets.1;
        let table =
            Table { bytes, row_bytes: columns.saturating_mul(info.dtype.bitsize() / 8), dtype: info.dtype };
        let fits = info.shape.last() == Some(&columns) && table.rows() >= rows;
        if fits { Ok(table) } else { Err(fault("has another shape than config.json gives")) }
    }

    /// The values of some `rows`, which the table must have.
    pub(crate) fn values(&self, table: &Table, rows: Range<usize>) -> Vec<f32> {
        let bytes =
            &self.bytes[table.bytes.clone()][rows.start * table.row_bytes..rows.end * table.row_bytes];
        let halves = bytes.as_chunks().0.iter().copied();
        match table.dtype {
            Dtype::F16 => halves.map(|bytes| f16::from_le_bytes(bytes).to_f32()).collect(),
            Dtype::BF16 => halves.map(|bytes| bf16::from_le_bytes(bytes).to_f32()).collect(),
            _ => bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect(),
        }
    }

    pub(crate) fn matrix(&self, name: &str, rows: usize, columns: usize) -> Result<Vec<f32>, Error> {
        Ok(self.values(&self.table(name, rows, columns)?, 0..rows))
    }
}
