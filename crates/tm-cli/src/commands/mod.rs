//! One module a command. Each has its flags in `Args`, and a function `run`.

mod completions;
mod tokenize;
mod usim;

use anyhow::Result;
use clap::Subcommand;

use crate::output::Output;

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
pub enum Command {
    Tokenize(tokenize::Args),
    Usim(usim::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, out: &mut Output) -> Result<()> {
        match self {
            Self::Tokenize(args) => tokenize::run(&args, out),
            Self::Usim(args) => usim::run(&args, out),
            Self::Completions(args) => completions::run(&args, out),
        }
    }
}
