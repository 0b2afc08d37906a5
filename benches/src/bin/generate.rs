//! `generate POSTS`: writes so many generated posts to standard output as CSV, for timing the command line.

use anyhow::{Context, Result};

fn main() -> Result<()> {
    let posts = std::env::args().nth(1).context("usage: generate POSTS")?.parse()?;
    tm_benches::write_csv(tm_benches::growing_posts(posts, 1), std::io::stdout().lock())
}
