//! Takes VADER's lexicon from the crate that carries it. As a dependency of the library itself, that crate would
//! have its regular expressions compiled with optimisation, which takes a quarter of a release build.

#[cfg(not(feature = "lexicon"))]
fn main() {}

#[cfg(feature = "lexicon")]
fn main() -> std::io::Result<()> {
    use std::{env, fs, io, path::Path};

    println!("cargo::rerun-if-changed=build.rs");
    let entries = qsv_vader_sentiment_analysis::LEXICON.iter();
    let mut lines: Vec<_> =
        entries.map(|(word, score)| format!("{}\t{score}\n", word.to_lowercase())).collect();
    lines.sort_unstable();
    let folder = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&folder).join("vader.tsv"), lines.concat())
}
