//! The `microtopic` binary: arguments and printing around the libraries.

mod cleanup;
mod commands;
mod input;
mod output;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

use crate::commands::Command;
use crate::output::{Output, note};

/// Finds the topics in microblog posts, and the sentiment of each topic and post.
#[derive(Parser)]
#[command(name = "microtopic", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    let mut out = Output::new();
    let result = command.run(&mut out);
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
