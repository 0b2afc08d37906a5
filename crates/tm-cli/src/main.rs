//! The `microtopic` binary: arguments and printing around the libraries.

mod cleanup;
mod commands;
mod counts;
mod destination;
mod input;
mod interrupt;
mod kept;
mod labels;
mod model;
mod output;
mod progress;
mod question;
mod rows;
mod scoring;
mod table;
mod training;
mod vectors;

use std::io::Write;
use std::process;

use anyhow::{Context, Result};
use clap::{CommandFactory, FromArgMatches, Parser, value_parser};

use crate::commands::Command;
use crate::destination::Stream;
use crate::output::{Output, printable};

/// Finds the topics in microblog posts, and the sentiment of each topic and post.
#[derive(Parser)]
#[command(name = "microtopic", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How many threads to use. Results do not depend on it [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    #[arg(help_heading = None, display_order = 900)]
    threads: Option<u16>,
}

impl Cli {
    fn run(self, out: &mut Output) -> Result<()> {
        // The main thread, which reads and writes, counts as one of them.
        let pool = rayon::ThreadPoolBuilder::new().use_current_thread();
        let pool = pool.num_threads(self.threads.map_or(0, usize::from));
        pool.build_global().context("cannot start threads: ask for fewer with --threads")?;
        self.command.run(out)
    }
}

fn main() {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let command = matches.subcommand().map_or(&matches, |(_, command)| command);
    let mut out = Output::new();
    if let Err(error) = Stream::Error.check(command) {
        // Even this message would do the harm, so it goes to the other stream or nowhere.
        if Stream::Output.check(command).is_ok() {
            _ = writeln!(out, "error: {}", printable(&error.to_string())).and_then(|()| out.flush());
        }
        process::exit(1);
    }
    let result = Stream::Output.check(command).and_then(|()| cli.run(&mut out));
    out.exit(result);
}
