//! The experiments of docs/experiments.md, on the tweets in the folder that `MICROTOPIC_DATA` names.
//!
//! Tables go to standard output. Each finished run is kept in FOLDER and not made again, so a command resumes where
//! it stopped; use a new folder after changing the library.

mod gain;
mod paper;
mod run;
mod speed;
mod split;
mod topics;

use std::path::Path;

use anyhow::{Result, bail};
use run::Preset;

const USAGE: &str = "usage:
  experiments paper FOLDER [AUTHORS [paper|default]]   the tables and figures of the MSTM paper; 400 authors
  experiments gain FOLDER [paper|default]              the defaults against the published settings
  experiments speed                                    the cost of perplexity, in sweeps";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["paper", folder] => paper::run(Path::new(folder), 400, &Preset::BOTH),
        ["paper", folder, authors, ref only @ ..] => {
            paper::run(Path::new(folder), authors.parse()?, presets(only)?)
        }
        ["gain", folder, ref only @ ..] => gain::run(Path::new(folder), presets(only)?),
        ["speed"] => speed::run(),
        _ => bail!(USAGE),
    }
}

fn presets(only: &[&str]) -> Result<&'static [Preset]> {
    match only {
        [] => Ok(&Preset::BOTH),
        ["paper"] => Ok(&[Preset::Paper]),
        ["default"] => Ok(&[Preset::Default]),
        _ => bail!(USAGE),
    }
}

/// Prints the title and the head of a Markdown table.
fn print_head(title: &str, columns: &str) {
    println!("\n{title}\n\n| {columns} |\n|{}", "---|".repeat(columns.split('|').count()));
}
