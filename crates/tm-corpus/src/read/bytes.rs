//! Compression and binary formats, told by their first bytes.

use std::io::{self, BufReader, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::ReadError;
use super::limits::max_expanded;

pub(super) type Bytes<'a> = Box<dyn Read + Send + 'a>;

/// What a file's first bytes say that it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Gzip,
    Zstd,
    Parquet,
    Zip,
    Text,
}

/// Tells the kind of `source`, and hands all of it back.
pub(super) fn identify(mut source: Bytes<'_>) -> Result<(Kind, Bytes<'_>), ReadError> {
    let mut start = Vec::new();
    source.by_ref().take(8).read_to_end(&mut start)?;
    let unsupported = |kind, advice| Err(ReadError::Unsupported { kind, advice });
    let kind = match start[..] {
        [0x1f, 0x8b, ..] => Kind::Gzip,
        // pzstd starts with a skippable frame.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Kind::Zstd,
        // A page header follows the magic; a line of text that starts with these letters has no control byte.
        [b'P', b'A', b'R', b'1', 0x15, ..] => Kind::Parquet,
        [b'P', b'K', 3, 4, ..] => Kind::Zip,
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => {
            return unsupported("a bzip2 file", "decompress it first");
        }
        [0xfd, b'7', b'z', b'X', b'Z', ..] => return unsupported("an xz file", "decompress it first"),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            return unsupported("an old or encrypted Office file", "save it as xlsx or CSV");
        }
        [b'%', b'P', b'D', b'F', b'-', ..] => return unsupported("a PDF file", "save the posts as CSV"),
        _ => Kind::Text,
    };
    Ok((kind, Box::new(Cursor::new(start).chain(source))))
}

/// Decompresses gzip or zstd, within the limit on expansion.
pub(super) fn decompress(kind: Kind, source: Bytes<'_>) -> Result<Bytes<'_>, ReadError> {
    let compressed = Arc::new(AtomicU64::new(0));
    let source = BufReader::with_capacity(1 << 16, Counted { source, count: compressed.clone() });
    let (format, decoder): (_, Bytes<'_>) = match kind {
        Kind::Gzip => ("gzip", Box::new(flate2::bufread::MultiGzDecoder::new(source))),
        #[cfg(feature = "zstd")]
        Kind::Zstd => {
            let mut decoder = zstd::Decoder::with_buffer(source)?;
            // The Reddit and Twitter dumps are packed with `--long=31`.
            decoder.window_log_max(if cfg!(target_pointer_width = "64") { 31 } else { 30 })?;
            ("zstd", Box::new(decoder))
        }
        _ => {
            return Err(ReadError::Unsupported { kind: "a zstd file", advice: "turn on the `zstd` feature" });
        }
    };
    Ok(Box::new(Expanded { format, decoder, compressed, expanded: 0 }))
}

struct Counted<'a> {
    source: Bytes<'a>,
    count: Arc<AtomicU64>,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        self.count.fetch_add(length as u64, Relaxed);
        Ok(length)
    }
}

struct Expanded<'a> {
    format: &'static str,
    decoder: Bytes<'a>,
    compressed: Arc<AtomicU64>,
    expanded: u64,
}

impl Read for Expanded<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.decoder.read(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::Interrupted => error,
            io::ErrorKind::OutOfMemory => io::Error::other(ReadError::Unsupported {
                kind: "packed with a window that does not fit in memory",
                advice: "decompress it first",
            }),
            _ if error.raw_os_error().is_some() => error,
            _ => io::Error::other(ReadError::Damaged { format: self.format, cause: error.to_string() }),
        })?;
        self.expanded += length as u64;
        if self.expanded > max_expanded(self.compressed.load(Relaxed)) {
            return Err(io::Error::other(ReadError::TooCompressed));
        }
        Ok(length)
    }
}
