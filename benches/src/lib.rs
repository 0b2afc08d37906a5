//! What the benchmarks and experiments share.

mod growing;
mod measure;
mod peer;

use std::path::PathBuf;

use anyhow::{Context, Result};
pub use growing::{growing_posts, write_csv};
pub use measure::{on_threads, peak_megabytes, reset_peak, timed};
pub use peer::ask_peer;

/// The files of real tweets in the data folder.
pub const TWEET_FILES: [&str; 3] = ["tweets/general.tsv.gz", "tweets/congress.csv.gz", "tweets/bots.tsv.gz"];

/// The path of `file` in the data folder that `MICROTOPIC_DATA` names.
pub fn data(file: &str) -> Result<PathBuf> {
    let folder = std::env::var_os("MICROTOPIC_DATA").context("set MICROTOPIC_DATA to the data folder")?;
    Ok(PathBuf::from(folder).join(file))
}
