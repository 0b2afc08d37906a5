//! Users' text in a page stays text: it opens no tag, and has no control character for a terminal to obey.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{CharEscape, CompactFormatter, Formatter};

/// `text` as the content of an element.
pub(super) fn html(text: &str) -> String {
    html_escape::encode_text(&printable(text)).into_owned()
}

/// `value` as the content of a script element.
pub(super) fn json(value: &impl Serialize) -> io::Result<String> {
    let mut json = Vec::new();
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut json, Printable))?;
    // Only a `<` can end a script element or change how it is parsed.
    Ok(String::from_utf8_lossy(&json).replace('<', "\\u003c"))
}

fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(char::is_control) {
        text.replace(char::is_control, "\u{fffd}").into()
    } else {
        text.into()
    }
}

/// Replaces the control characters that are not tabs or line ends. JSON's escapes would give them back to the
/// scripts, and so to whoever copies from the page.
struct Printable;

impl Formatter for Printable {
    fn write_string_fragment<W: Write + ?Sized>(&mut self, writer: &mut W, text: &str) -> io::Result<()> {
        writer.write_all(printable(text).as_bytes())
    }

    fn write_char_escape<W: Write + ?Sized>(&mut self, writer: &mut W, escape: CharEscape) -> io::Result<()> {
        match escape {
            CharEscape::AsciiControl(_) | CharEscape::Backspace | CharEscape::FormFeed => {
                writer.write_all("\u{fffd}".as_bytes())
            }
            escape => CompactFormatter.write_char_escape(writer, escape),
        }
    }
}
