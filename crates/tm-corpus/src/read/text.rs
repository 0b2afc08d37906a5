//! A window of decoded text that moves through the source.

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

use super::ReadError;
use super::bytes::{PIECE, Source, fill};
use super::limits::MAX_RECORD;

/// Parsers look at [`pending`](Self::pending), [`consume`](Self::consume) the record that starts it, and
/// [`grow`](Self::grow) it when that record is not all there.
pub(super) struct Text<'a> {
    source: Source<'a>,
    decoder: Decoder,
    window: String,
    consumed: usize,
    line_feeds: u64,
    returns: u64,
    /// Whether a carriage return alone ends a line, as it does if it ends the first. Elsewhere it is text.
    pub returns_end_lines: bool,
}

impl<'a> Text<'a> {
    pub fn new(source: Source<'a>, encoding: Option<&str>) -> Result<Self, ReadError> {
        let decoder = encoding.map_or(Ok(UTF_8), encoding_named)?.new_decoder();
        let window = String::new();
        let mut text = Self {
            source,
            decoder,
            window,
            consumed: 0,
            line_feeds: 0,
            returns: 0,
            returns_end_lines: false,
        };
        text.decode()?;
        text.returns_end_lines = text.window[..line_length(&text.window, true)].ends_with('\r');
        Ok(text)
    }

    pub fn pending(&self) -> &str {
        &self.window[self.consumed..]
    }

    /// Whether the pending text is all that is left.
    pub fn at_end(&self) -> bool {
        self.source.at_end
    }

    /// The number of the line on which the pending text starts.
    pub fn line(&self) -> u64 {
        // With LF, CRLF or CR throughout, the larger count is that of the lines.
        1 + self.line_feeds.max(self.returns)
    }

    #[inline]
    pub fn consume(&mut self, length: usize) {
        let passed = &self.window.as_bytes()[self.consumed..][..length];
        self.line_feeds += memchr::memchr_iter(b'\n', passed).count() as u64;
        if self.returns_end_lines {
            self.returns += memchr::memchr_iter(b'\r', passed).count() as u64;
        }
        self.consumed += length;
    }

    /// Consumes what is known to be one line, which spares counting.
    pub fn consume_line(&mut self, length: usize) {
        (self.consumed, self.line_feeds) = (self.consumed + length, self.line());
        self.returns = if self.returns_end_lines { self.line_feeds } else { 0 };
    }

    /// Whether [`grow`](Self::grow) can bring more.
    pub fn can_grow(&self) -> bool {
        !self.at_end() && self.pending().len() <= MAX_RECORD
    }

    /// Doubles the pending text, so that parsing a long record again after each call takes linear time in all.
    pub fn grow(&mut self) -> Result<(), ReadError> {
        if !self.can_grow() {
            return Err(ReadError::TooLong { line: self.line() });
        }
        self.window.drain(..self.consumed);
        self.consumed = 0;
        let wanted = self.window.len().min(MAX_RECORD - self.window.len()).max(PIECE);
        self.source.at_end = fill(&mut self.source.rest, &mut self.source.start, wanted)?;
        self.decode()
    }

    fn decode(&mut self) -> Result<(), ReadError> {
        let Source { start: piece, at_end, .. } = &self.source;
        let room = self.decoder.max_utf8_buffer_length_without_replacement(piece.len());
        self.window.reserve(room.ok_or(ReadError::TooLong { line: self.line() })?);
        let (result, _) = self.decoder.decode_to_string_without_replacement(piece, &mut self.window, *at_end);
        if result == DecoderResult::InputEmpty {
            return Ok(());
        }
        self.returns_end_lines |= self.line_feeds == 0 && !self.window.contains('\n');
        self.consume(self.window.len());
        Err(ReadError::Encoding { line: self.line(), encoding: self.decoder.encoding().name() })
    }

    /// The length of the next line with its line end, which is 0 only when no text is left.
    pub fn next_line(&mut self) -> Result<usize, ReadError> {
        loop {
            let pending = self.pending();
            match line_length(pending, self.returns_end_lines) {
                // A last CR could be the first half of a CRLF.
                length if length < pending.len() || pending.ends_with('\n') || self.at_end() => {
                    return Ok(length);
                }
                _ => self.grow()?,
            }
        }
    }

    /// Passes the rest of the line.
    pub fn skip_line(&mut self) -> Result<(), ReadError> {
        self.next_line().map(|length| self.consume(length))
    }
}

/// The length of the first line of `text` with its line end.
pub(super) fn line_length(text: &str, returns_end_lines: bool) -> usize {
    let other_end = if returns_end_lines { b'\r' } else { b'\n' };
    match memchr::memchr2(b'\n', other_end, text.as_bytes()) {
        Some(end) if text[end..].starts_with("\r\n") => end + 2,
        Some(end) => end + 1,
        None => text.len(),
    }
}

fn encoding_named(label: &str) -> Result<&'static Encoding, ReadError> {
    // Python writes `latin-1`.
    Encoding::for_label_no_replacement(label.to_lowercase().replace("latin-", "latin").as_bytes()).ok_or_else(|| {
        ReadError::BadOption(format!(
            "unknown encoding {label:?}: `ReadOptions::encoding` takes names such as utf-8, utf-16le, latin1, \
             windows-1252, macintosh, shift_jis, gbk or euc-kr"
        ))
    })
}
