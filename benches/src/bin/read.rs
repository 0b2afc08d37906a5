//! Measures the readers: `read [FILE...]`, by default on the three files of tweets.
//!
//! Beside each time stands that of decompressing the file alone, which no reader of it can beat on one thread.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tm_benches::{TWEET_FILES, data, timed};
use tm_corpus::{ReadOptions, Reader};

const REPEATS: usize = 3;

fn main() -> Result<()> {
    let mut files: Vec<PathBuf> = std::env::args_os().skip(1).map(Into::into).collect();
    if files.is_empty() {
        files = TWEET_FILES.into_iter().map(data).collect::<Result<_>>()?;
    }
    for file in &files {
        let (posts, seconds) = fastest(|| count_posts(file))?;
        let (bytes, floor) = fastest(|| count_bytes(file))?;
        println!(
            "{}: {posts} posts in {seconds:.3} s, {:.2} million posts/s, {:.0} MB/s; its bytes alone take {floor:.3} s",
            file.file_name().unwrap_or_default().display(),
            posts as f64 / seconds / 1e6,
            bytes as f64 / seconds / 1e6,
        );
    }
    Ok(())
}

fn count_posts(file: &Path) -> Result<u64> {
    Reader::open(file, &ReadOptions::default())?.try_fold(0, |count, post| Ok(post.map(|_| count + 1)?))
}

fn count_bytes(path: &Path) -> Result<u64> {
    let mut file = File::open(path)?;
    let mut sink = io::BufWriter::with_capacity(1 << 18, io::sink());
    Ok(match path.extension().is_some_and(|extension| extension == "gz") {
        true => io::copy(&mut flate2::read::MultiGzDecoder::new(file), &mut sink)?,
        false => io::copy(&mut file, &mut sink)?,
    })
}

/// The count that `run` gives, and its least time in seconds.
fn fastest(run: impl Fn() -> Result<u64>) -> Result<(u64, f64)> {
    (0..REPEATS).try_fold((0, f64::INFINITY), |(_, least), _| {
        let (count, seconds) = timed(&run);
        Ok((count?, least.min(seconds)))
    })
}
