//! `microtopic completions`

use std::io::Write;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;
use crate::output::Output;

/// Print a script that makes a shell complete commands and flags
///
/// In bash, for one: source <(microtopic completions bash)
#[derive(clap::Args)]
pub struct Args {
    /// The shell to write it for
    shell: Shell,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    // The generator panics if its writer fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "microtopic", &mut script);
    Ok(out.write_all(&script)?)
}
