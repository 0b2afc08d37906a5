//! Tells a file's format from its start, and opens it.

use super::bytes::Source;
use super::parts::Parts;
use super::text::Text;
use super::{ReadError, ReadOptions, ReadSummary, Records, json, lines, table};

pub(super) enum Opened<'a> {
    Records(Box<dyn Records + 'a>),
    Parts(Parts),
}

pub(super) fn open<'a>(
    source: Source<'a>,
    options: &ReadOptions,
    summary: &mut ReadSummary,
) -> Result<Opened<'a>, ReadError> {
    let source = source.decompressed()?;
    let records: Box<dyn Records> = match source.start[..] {
        // A page header follows the magic; a line of text that starts with these letters has no control byte.
        [b'P', b'A', b'R', b'1', 0x15, ..] => cfg_select! {
            feature = "parquet" => Box::new(table::Parquet::new(source.on_disk()?, options, summary)?),
            _ => return unsupported("a Parquet file", "turn on the `parquet` feature"),
        },
        [b'P', b'K', 3, 4, ..] => {
            let file = source.on_disk()?;
            if let Some(parts) = Parts::of_zip(&file)? {
                return Ok(Opened::Parts(parts));
            }
            cfg_select! {
                feature = "xlsx" => Box::new(table::Workbook::new(file, options, summary)?),
                _ => return unsupported("a workbook", "turn on the `xlsx` feature"),
            }
        }
        _ if is_tar(&source.start) => return Parts::of_tar(source.whole()).map(Opened::Parts),
        [0x1f, 0x8b, ..] | [0x28, 0xb5, 0x2f, 0xfd, ..] => {
            return unsupported("compressed twice", "decompress it first");
        }
        [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => {
            return unsupported("a bzip2 file", "decompress it first");
        }
        [0xfd, b'7', b'z', b'X', b'Z', ..] => return unsupported("an xz file", "decompress it first"),
        [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            return unsupported("an old or encrypted Office file", "save it as xlsx or CSV");
        }
        [b'%', b'P', b'D', b'F', b'-', ..] => return unsupported("a PDF file", "save the posts as CSV"),
        _ => open_text(Text::new(source, options.encoding.as_deref())?, options, summary)?,
    };
    Ok(Opened::Records(records))
}

/// The oldest tar files have no magic, but all have a checksum of their first block.
fn is_tar(start: &[u8]) -> bool {
    let Some(block) = start.get(..512).filter(|block| block.contains(&0)) else { return false };
    let mut header = tar::Header::from_byte_slice(block).clone();
    let stated = header.cksum().ok();
    header.set_cksum();
    stated == header.cksum().ok()
}

/// Tells JSON, tables and plain text apart.
fn open_text<'a>(
    text: Text<'a>,
    options: &ReadOptions,
    summary: &mut ReadSummary,
) -> Result<Box<dyn Records + 'a>, ReadError> {
    let sample = text.pending();
    if memchr::memchr_iter(0, sample.as_bytes()).count() > 1 + sample.len() / 16 {
        return unsupported(
            "not UTF-8 text",
            "if it is text, give its encoding, such as utf-16le, with `ReadOptions::encoding`",
        );
    }
    if !options.plain_text {
        let start = sample.trim_start().chars().take(9).collect::<String>().to_lowercase();
        if ["<?xml ", "<!doctype", "<html"].iter().any(|markup| start.starts_with(markup)) {
            return unsupported("HTML or XML", "save the posts as CSV or JSON");
        } else if json::starts(sample) {
            summary.format = "JSON";
            return Ok(Box::new(json::Json::new(text, options)));
        } else if let Some(layout) = table::Layout::find(&text, options)? {
            return Ok(Box::new(table::Delimited::new(text, layout, options, summary)?));
        }
    }
    summary.format = lines::FORMAT;
    Ok(Box::new(lines::Lines::new(text, options)?))
}

pub(super) fn unsupported<T>(kind: &'static str, advice: &'static str) -> Result<T, ReadError> {
    Err(ReadError::Unsupported { kind, advice })
}
