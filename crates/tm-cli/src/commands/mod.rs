//! One module a command. Each has its flags in `Args`, and a function `run`.

mod compare;
mod completions;
mod demo;
mod eval;
mod infer;
mod tokenize;
mod topics;
mod train;
mod update;
mod usim;

use anyhow::Result;
use clap::Subcommand;

use crate::output::Output;

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
pub enum Command {
    Demo(demo::Args),
    Train(train::Args),
    Topics(topics::Args),
    Infer(infer::Args),
    Eval(eval::Args),
    Compare(compare::Args),
    Update(update::Args),
    Tokenize(tokenize::Args),
    Usim(usim::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, out: &mut Output) -> Result<()> {
        match self {
            Self::Demo(args) => demo::run(&args, out),
            Self::Train(args) => train::run(&args),
            Self::Topics(args) => topics::run(&args, out),
            Self::Infer(args) => infer::run(&args, out),
            Self::Eval(args) => eval::run(&args, out),
            Self::Compare(args) => compare::run(&args, out),
            Self::Update(args) => update::run(&args),
            Self::Tokenize(args) => tokenize::run(&args, out),
            Self::Usim(args) => usim::run(&args, out),
            Self::Completions(args) => completions::run(&args, out),
        }
    }
}
