//! One module a command. Each has its flags in `Args`, and a function `run`.

mod author;
mod bursts;
mod compare;
mod completions;
mod demo;
mod describe;
mod edit;
mod eval;
mod groups;
mod hashtag;
mod infer;
mod matrices;
mod report;
mod sample;
mod senses;
mod sentiment;
mod spam;
mod suggest;
mod tokenize;
mod topics;
mod train;
mod trends;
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
    Edit(edit::Args),
    Report(report::Args),
    Describe(describe::Args),
    Sentiment(sentiment::Args),
    Sample(sample::Args),
    Trends(trends::Args),
    Bursts(bursts::Args),
    Groups(groups::Args),
    Author(author::Args),
    Hashtag(hashtag::Args),
    Suggest(suggest::Args),
    Spam(spam::Args),
    Matrices(matrices::Args),
    Tokenize(tokenize::Args),
    Usim(usim::Args),
    Senses(senses::Args),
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
            Self::Edit(args) => edit::run(&args),
            Self::Report(args) => report::run(&args),
            Self::Describe(args) => describe::run(&args, out),
            Self::Sentiment(args) => sentiment::run(&args, out),
            Self::Sample(args) => sample::run(&args, out),
            Self::Trends(args) => trends::run(&args, out),
            Self::Bursts(args) => bursts::run(&args, out),
            Self::Groups(args) => groups::run(&args, out),
            Self::Author(args) => author::run(&args, out),
            Self::Hashtag(args) => hashtag::run(&args, out),
            Self::Suggest(args) => suggest::run(&args, out),
            Self::Spam(args) => spam::run(&args, out),
            Self::Matrices(args) => matrices::run(&args),
            Self::Tokenize(args) => tokenize::run(&args, out),
            Self::Usim(args) => usim::run(&args, out),
            Self::Senses(args) => senses::run(&args, out),
            Self::Completions(args) => completions::run(&args, out),
        }
    }
}
