//! The readers, through their public API.

mod binary;
mod cases;
mod exports;
mod json;
mod limits;
mod live;
mod parts;
mod round_trip;
mod tables;
mod times;

use tm_corpus::{Post, ReadError, ReadOptions, ReadSummary, Reader};

fn try_read(file: impl AsRef<[u8]>, options: &ReadOptions) -> Result<(Vec<Post>, ReadSummary), ReadError> {
    let mut reader = Reader::new(file.as_ref(), options)?;
    let posts = reader.by_ref().collect::<Result<_, _>>()?;
    Ok((posts, reader.summary().clone()))
}

#[track_caller]
fn read_with(file: impl AsRef<[u8]>, options: &ReadOptions) -> Vec<Post> {
    match try_read(&file, options) {
        Ok((posts, _)) => posts,
        Err(error) => panic!("{error}, in {:.300?}", String::from_utf8_lossy(file.as_ref())),
    }
}

#[track_caller]
fn read(file: impl AsRef<[u8]>) -> Vec<Post> {
    read_with(file, &ReadOptions::default())
}

#[track_caller]
fn texts(file: impl AsRef<[u8]>) -> Vec<String> {
    texts_with(file, &ReadOptions::default())
}

#[track_caller]
fn texts_with(file: impl AsRef<[u8]>, options: &ReadOptions) -> Vec<String> {
    read_with(file, options).into_iter().map(|post| post.text).collect()
}

#[track_caller]
fn summary(file: impl AsRef<[u8]>) -> ReadSummary {
    try_read(file, &ReadOptions::default()).unwrap().1
}

/// Asserts that reading fails with a message that holds each of `parts`.
#[track_caller]
fn assert_refused(file: impl AsRef<[u8]>, options: &ReadOptions, parts: &[&str]) {
    let message = chain(&try_read(file, options).unwrap_err());
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

fn chain(error: &dyn std::error::Error) -> String {
    error.source().map_or(error.to_string(), |cause| format!("{error}: {}", chain(cause)))
}

fn defaults() -> ReadOptions {
    ReadOptions::default()
}

fn text_column(column: &str) -> ReadOptions {
    ReadOptions { text: Some(column.into()), ..defaults() }
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    std::io::Write::write_all(&mut encoder, bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}
