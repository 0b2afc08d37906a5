//! The `microtopic` binary: arguments and printing around the libraries.

mod cleanup;
mod commands;
mod destination;
mod input;
mod labels;
mod model;
mod output;
mod progress;
mod question;
mod rows;
mod scoring;
mod table;
mod training;

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Parser, value_parser};

use crate::commands::Command;
use crate::output::{Output, note};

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

fn main() -> ExitCode {
    let mut out = Output::new();
    let result = Cli::parse().run(&mut out);
    // What was printed before a failure is still delivered.
    let flushed = out.flush();
    match result.and(flushed.map_err(Into::into)) {
        Err(error) if !out.is_closed() => {
            note(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
