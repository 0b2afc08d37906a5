//! The container of every saved file: versioned, checksummed and written atomically.
//!
//! | Bytes | Holds |
//! |---|---|
//! | 8 | `microtop` |
//! | 4 | what it holds, such as `modl` |
//! | 4 | the version of that format |
//! | 8 | the length of the payload |
//! | | the payload, in bincode's fixed-width layout |
//! | 4 | the CRC-32 of everything before |
//!
//! Numbers are little-endian.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use bincode::config::legacy;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::disk::MAGIC;
pub use crate::disk::{Kind, Reservation, atomically, is_container};

const HEADER_BYTES: usize = 24;

/// Why a file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is some other sort of file.
    #[error("this is not a microtopic {0}")]
    Foreign(&'static str),
    /// A later release wrote it.
    #[error("the file has format version {found}, and this release reads up to {known}: upgrade microtopic")]
    Newer {
        /// The file's version.
        found: u32,
        /// The latest that this release knows.
        known: u32,
    },
    /// It ends too soon.
    #[error("the file is cut short: it has {found} bytes of at least {expected}")]
    CutShort {
        /// The bytes that it has.
        found: u64,
        /// The bytes that it should have.
        expected: u64,
    },
    /// Its bytes are not those that were written, or make no sense.
    #[error("the file is damaged: {0}")]
    Damaged(String),
    /// Any of these, with the file's name.
    #[error("{}: {error}", path.display())]
    At {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        error: Box<FileError>,
    },
}

impl FileError {
    /// This error, naming `path`.
    #[must_use]
    pub fn at(self, path: &Path) -> Self {
        Self::At { path: path.into(), error: Box::new(self) }
    }
}

/// One sort of file.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// What users call it.
    pub name: &'static str,
    /// What marks it.
    pub tag: [u8; 4],
    /// The version that is written.
    pub version: u32,
}

impl Format {
    /// Writes `value` in the container.
    ///
    /// # Errors
    /// If the writer fails.
    pub fn write(&self, value: &impl Serialize, writer: impl Write) -> Result<(), FileError> {
        // The length comes first, and measuring it saves holding the bytes in memory.
        let length = encode(value, &mut io::sink())?;
        let mut writer = BufWriter::with_capacity(1 << 16, Checksummed::new(writer));
        writer.write_all(
            &[&MAGIC[..], &self.tag, &self.version.to_le_bytes(), &length.to_le_bytes()].concat(),
        )?;
        encode(value, &mut writer)?;
        let Checksummed { mut writer, hasher } = writer.into_inner().map_err(io::Error::from)?;
        writer.write_all(&hasher.finalize().to_le_bytes())?;
        Ok(writer.flush()?)
    }

    /// Reads a value, and nothing after it. Memory follows the bytes that are there, not those claimed.
    ///
    /// # Errors
    /// If the reader fails, or the bytes are not a whole and sound file of this sort and a known version.
    pub fn read<T: DeserializeOwned>(&self, mut reader: impl Read) -> Result<T, FileError> {
        let mut bytes = Vec::new();
        let mut read_up_to = |bytes: &mut Vec<u8>, expected: u64| {
            reader.by_ref().take(expected - bytes.len() as u64).read_to_end(bytes)?;
            let found = bytes.len() as u64;
            if found == expected { Ok(()) } else { Err(FileError::CutShort { found, expected }) }
        };
        let header = read_up_to(&mut bytes, HEADER_BYTES as u64);
        if !bytes.iter().zip(MAGIC.iter().chain(&self.tag)).all(|(found, expected)| found == expected) {
            return Err(FileError::Foreign(self.name));
        }
        header?;
        let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte));
        let (version, length) = (number(&bytes[12..16]) as u32, number(&bytes[16..]));
        read_up_to(&mut bytes, length.saturating_add(HEADER_BYTES as u64 + 4))?;
        let (checked, checksum) = bytes.split_at(bytes.len() - 4);
        if u64::from(crc32fast::hash(checked)) != number(checksum) {
            let claim = if version > self.version { ", and it claims a newer format version" } else { "" };
            return Err(FileError::Damaged(format!("its checksum does not match{claim}")));
        }
        match version {
            0 => Err(FileError::Damaged("there is no format version 0".into())),
            found if found > self.version => Err(FileError::Newer { found, known: self.version }),
            _ => decode(&checked[HEADER_BYTES..]),
        }
    }

    /// [`write`](Self::write)s to a file, [`atomically`].
    ///
    /// # Errors
    /// If it cannot be written, or holds something of another sort. The error names it.
    pub fn save(&self, value: &impl Serialize, path: &Path) -> Result<(), FileError> {
        let kind = Kind { name: self.name, start: &[&MAGIC[..], &self.tag].concat() };
        kind.save(path, |file| self.write(value, file)).map_err(|error| error.at(path))
    }

    /// [`Kind::reserve`] for a file of this sort.
    ///
    /// # Errors
    /// As that. The error names the file.
    pub fn reserve(&self, path: &Path) -> Result<Reservation, FileError> {
        let kind = Kind { name: self.name, start: &[&MAGIC[..], &self.tag].concat() };
        kind.reserve(path).map_err(|error| FileError::from(error).at(path))
    }

    /// [`read`](Self::read)s from a file.
    ///
    /// # Errors
    /// As [`read`](Self::read). The error names the file.
    pub fn load<T: DeserializeOwned>(&self, path: &Path) -> Result<T, FileError> {
        let read_whole = |mut file: File| match (self.read(&mut file)?, file.read(&mut [0])?) {
            (value, 0) => Ok(value),
            _ => Err(FileError::Damaged("there are bytes after its end".into())),
        };
        File::open(path).map_err(Into::into).and_then(read_whole).map_err(|error| error.at(path))
    }
}

/// Takes the checksum of what passes through it.
struct Checksummed<W> {
    writer: W,
    hasher: crc32fast::Hasher,
}

impl<W> Checksummed<W> {
    fn new(writer: W) -> Self {
        Self { writer, hasher: crc32fast::Hasher::new() }
    }
}

impl<W: Write> Write for Checksummed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes).inspect(|&written| self.hasher.update(&bytes[..written]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// A checksum of values, in the payload's layout.
pub(crate) struct Fingerprint(BufWriter<Checksummed<io::Sink>>);

impl Fingerprint {
    pub fn of(value: &impl Serialize) -> Self {
        let mut sum = Self(BufWriter::new(Checksummed::new(io::sink())));
        sum.add(value);
        sum
    }

    pub fn add(&mut self, value: &impl Serialize) {
        // Writing plain data to nowhere cannot fail.
        _ = encode(value, &mut self.0);
    }

    pub fn finish(self) -> u32 {
        self.0.into_inner().map_or(0, |summed| summed.hasher.finalize())
    }
}

/// Writes `value` in the payload's layout, and says how many bytes that was.
fn encode(value: &impl Serialize, writer: &mut impl Write) -> io::Result<u64> {
    match bincode::serde::encode_into_std_write(value, writer, legacy()) {
        Ok(bytes) => Ok(bytes as u64),
        Err(bincode::error::EncodeError::Io { inner, .. }) => Err(inner),
        Err(error) => Err(io::Error::other(error)),
    }
}

fn decode<T: DeserializeOwned>(payload: &[u8]) -> Result<T, FileError> {
    // bincode allocates a string at its claimed length unless it has a limit, which must be a constant.
    fn within<T: DeserializeOwned, const LIMIT: usize>(payload: &[u8]) -> Result<T, FileError> {
        match bincode::serde::decode_from_slice(payload, legacy().with_limit::<LIMIT>()) {
            Ok((value, used)) if used == payload.len() => Ok(value),
            Ok(_) => Err(FileError::Damaged("there are bytes after its contents".into())),
            Err(bincode::error::DecodeError::OtherString(problem)) => Err(FileError::Damaged(problem)),
            Err(error) => Err(FileError::Damaged(error.to_string())),
        }
    }
    const SMALL: usize = 1 << 27;
    const LARGE: usize = (1usize << 30).saturating_mul(16);
    if payload.len() < SMALL / 2 { within::<T, SMALL>(payload) } else { within::<T, LARGE>(payload) }
}
