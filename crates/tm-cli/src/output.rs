//! Results go to standard output, and notes to standard error.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};
use std::process;

use serde::Serialize;

use crate::input::with_flags;
use crate::interrupt;

/// Buffered standard output.
pub struct Output {
    stdout: BufWriter<Stdout>,
    /// Whether the reader has gone, as `head` does when it has enough. That is no failure.
    closed: bool,
}

impl Output {
    pub fn new() -> Self {
        Self { stdout: BufWriter::with_capacity(1 << 16, io::stdout()), closed: false }
    }

    /// Ends the program with the `result` of its command, or by the signal that stopped it.
    pub fn exit(&mut self, result: anyhow::Result<()>) -> ! {
        // What was printed before a failure is still delivered.
        let flushed = self.flush();
        let failure = result.and(flushed.map_err(Into::into)).err().filter(|_| !self.closed);
        if let Some(error) = &failure {
            note(format_args!("error: {error:#}"));
        }
        interrupt::deliver();
        process::exit(failure.is_some().into())
    }

    /// Writes `value` as one line of JSON.
    pub fn json_line(&mut self, value: &impl Serialize) -> io::Result<()> {
        json_line(self, value)
    }

    #[inline]
    fn watch<T>(&mut self, result: io::Result<T>) -> io::Result<T> {
        result.map_err(|error| {
            self.closed |= error.kind() == io::ErrorKind::BrokenPipe;
            io::Error::new(error.kind(), format!("cannot write to standard output: {error}"))
        })
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        let result = self.stdout.write_all(bytes);
        self.watch(result)
    }

    fn flush(&mut self) -> io::Result<()> {
        let result = self.stdout.flush();
        self.watch(result)
    }
}

/// Writes `value` as one line of JSON.
pub fn json_line(writer: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *writer, NoControls))?;
    writer.write_all(b"\n")
}

/// Compact JSON that also escapes the control characters above ASCII, which some terminals obey.
struct NoControls;

impl serde_json::ser::Formatter for NoControls {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, writer: &mut W, mut text: &str) -> io::Result<()> {
        while !text.is_ascii()
            && let Some((at, control)) = text.char_indices().find(|(_, c)| c.is_control())
        {
            write!(writer, "{}\\u{:04x}", &text[..at], u32::from(control))?;
            text = &text[at + control.len_utf8()..];
        }
        writer.write_all(text.as_bytes())
    }

    fn write_raw_fragment<W: Write + ?Sized>(&mut self, writer: &mut W, json: &str) -> io::Result<()> {
        self.write_string_fragment(writer, json)
    }
}

/// Writes a line to standard error, with any control characters escaped. Unlike `eprintln!`, it does not panic if
/// that is closed.
pub fn note(message: impl Display) {
    _ = writeln!(io::stderr(), "{}", escape_controls(&with_flags(message.to_string()), &['\n']));
}

/// A user's text for one line of a terminal: control characters are escaped.
pub fn printable(text: &str) -> Cow<'_, str> {
    escape_controls(text, &[])
}

/// A user's text for a cell of CSV. What a spreadsheet would take for a formula gets an apostrophe before it, and
/// control characters other than tabs and line ends are escaped.
pub fn cell(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    let text = match text.contains("\r\n") {
        true => escape_controls(&text.replace("\r\n", "\n"), &['\t', '\n']).into_owned().into(),
        false => escape_controls(text, &['\t', '\n']),
    };
    if is_formula { format!("'{text}").into() } else { text }
}

fn escape_controls<'a>(text: &'a str, except: &[char]) -> Cow<'a, str> {
    let is_escaped = |c: char| c.is_control() && !except.contains(&c);
    if !text.contains(is_escaped) {
        return text.into();
    }
    let mut escaped = String::new();
    for c in text.chars() {
        if is_escaped(c) { escaped.extend(c.escape_default()) } else { escaped.push(c) }
    }
    escaped.into()
}
