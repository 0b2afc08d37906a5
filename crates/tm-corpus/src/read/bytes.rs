//! A file's bytes: from a disk or a pipe, and perhaps compressed.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use super::ReadError;
use super::limits::max_expanded;

/// The bytes read at a time. The first such piece is the sample from which a file's layout is found.
pub(super) const PIECE: usize = 256 << 10;
/// How long a line of a live stream waits for others to share its piece.
const PATIENCE: Duration = Duration::from_millis(200);

pub(super) type Bytes<'a> = Box<dyn Read + Send + 'a>;

/// A file whose first piece has been read.
pub(super) struct Source<'a> {
    pub start: Vec<u8>,
    pub rest: Bytes<'a>,
    pub at_end: bool,
    /// The same bytes, where they are on disk.
    file: Option<File>,
}

impl<'a> Source<'a> {
    pub fn new(bytes: impl Read + Send + 'a) -> io::Result<Self> {
        let (mut rest, mut start): (Bytes<'_>, _) = (Box::new(bytes), Vec::new());
        let at_end = fill(&mut rest, &mut start, PIECE)?;
        Ok(Self { start, rest, at_end, file: None })
    }

    pub fn of_path(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let copy = if file.metadata()?.is_file() { Some(file.try_clone()?) } else { None };
        Ok(Self { file: copy, ..Self::new(file)? })
    }

    /// All of the bytes, with no pauses.
    pub fn whole(self) -> impl Read + Send + 'a {
        Cursor::new(self.start).chain(Watched(self.rest, |read: io::Result<usize>| match read {
            Err(error) if is_pause(&error) => Err(io::ErrorKind::Interrupted.into()),
            read => read,
        }))
    }

    /// For the formats that keep their index at the end, and so cannot be read from a stream.
    pub fn on_disk(mut self) -> io::Result<File> {
        self.file.take().map(Ok).unwrap_or_else(|| {
            let mut copy = tempfile::tempfile()?;
            io::copy(&mut self.whole(), &mut copy).map(|_| copy)
        })
    }

    /// Undoes gzip or zstd, within the limit on expansion.
    pub fn decompressed(self) -> Result<Self, ReadError> {
        let format = match self.start[..] {
            [0x1f, 0x8b, ..] => "gzip",
            // pzstd starts with a skippable frame.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => "zstd",
            _ => return Ok(self),
        };
        let (compressed, mut expanded) = (Arc::new(AtomicU64::new(0)), 0);
        let counter = compressed.clone();
        let count =
            move |read: io::Result<usize>| read.inspect(|&n| _ = counter.fetch_add(n as u64, Relaxed));
        let packed = BufReader::with_capacity(1 << 16, Watched(self.whole(), count));
        let decoder: Bytes<'_> = match format {
            "gzip" => Box::new(flate2::bufread::MultiGzDecoder::new(packed)),
            #[cfg(feature = "zstd")]
            "zstd" => {
                let mut decoder = zstd::Decoder::with_buffer(packed)?;
                // The Reddit and Twitter dumps are packed with `--long=31`.
                decoder.window_log_max(if cfg!(target_pointer_width = "64") { 31 } else { 30 })?;
                Box::new(decoder)
            }
            _ => return super::format::unsupported("a zstd file", "turn on the `zstd` feature"),
        };
        Ok(Self::new(Watched(decoder, move |read: io::Result<usize>| {
            expanded += *read.as_ref().unwrap_or(&0) as u64;
            Err(io::Error::other(match read {
                Ok(_) if expanded > max_expanded(compressed.load(Relaxed)) => ReadError::TooCompressed,
                Err(error) if error.kind() == io::ErrorKind::OutOfMemory => ReadError::Unsupported {
                    kind: "packed with a window that does not fit in memory",
                    advice: "decompress it first",
                },
                Err(error) if error.kind() != io::ErrorKind::Interrupted => ReadError::of_io(format, error),
                read => return read,
            }))
        }))?)
    }
}

/// The bytes of a file, with any gzip or zstd undone.
pub(crate) fn decompressed(path: &Path) -> Result<impl Read + use<>, ReadError> {
    Ok(Source::of_path(path)?.decompressed()?.whole())
}

/// Replaces `piece` with the next `wanted` bytes, or fewer at a pause. Returns whether `source` has ended.
pub(super) fn fill(source: &mut Bytes<'_>, piece: &mut Vec<u8>, wanted: usize) -> io::Result<bool> {
    piece.clear();
    piece.reserve(wanted);
    match source.take(wanted as u64).read_to_end(piece) {
        Err(error) if is_pause(&error) => Ok(false),
        read => Ok(read? < wanted),
    }
}

/// A source each of whose results passes through a function.
pub(super) struct Watched<R, F>(pub R, pub F);

impl<R: Read, F: FnMut(io::Result<usize>) -> io::Result<usize>> Read for Watched<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1(self.0.read(buffer))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the stream has no more for now")]
struct Pause;

fn is_pause(error: &io::Error) -> bool {
    error.get_ref().is_some_and(|cause| cause.is::<Pause>())
}

/// A stream that gives one [`Pause`] where whole lines have waited too long for more.
pub(super) struct Live {
    chunks: mpsc::Receiver<io::Result<Vec<u8>>>,
    chunk: Cursor<Vec<u8>>,
    /// When the first line since the last pause is due.
    deadline: Option<Instant>,
}

impl Live {
    /// A read cannot be given a time limit, so a thread does the waiting.
    pub fn new(mut source: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, chunks) = mpsc::sync_channel(16);
        std::thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            while let read @ (Ok(1..) | Err(_)) = source.read(&mut buffer)
                && sender.send(read.map(|length| buffer[..length].to_vec())).is_ok()
            {}
        })?;
        Ok(Self { chunks, chunk: Cursor::default(), deadline: None })
    }
}

impl Read for Live {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.chunk.position() == self.chunk.get_ref().len() as u64 {
            let wait =
                self.deadline.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            match self.chunks.recv_timeout(wait) {
                Ok(chunk) => self.chunk = Cursor::new(chunk?),
                Err(mpsc::RecvTimeoutError::Disconnected) => return Ok(0),
                Err(mpsc::RecvTimeoutError::Timeout) => {
                    self.deadline = None;
                    return Err(io::Error::other(Pause));
                }
            }
            if self.deadline.is_none() && self.chunk.get_ref().contains(&b'\n') {
                self.deadline = Some(Instant::now() + PATIENCE);
            }
        }
        self.chunk.read(buffer)
    }
}
