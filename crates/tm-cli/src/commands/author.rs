//! `microtopic author`

use anyhow::Result;

use crate::output::{Output, note};
use crate::question::{Needs, PostArgs, Question, share_table};
use crate::table::{Table, Value};

/// Show what an author posts about, and who is like them
///
/// The answer is about the posts in FILE. Without any, it is about the model's own authors.
#[derive(clap::Args)]
#[command(after_help = "Example: microtopic author posts.model jane posts.csv")]
pub struct Args {
    #[command(flatten)]
    question: Question,
    /// The author's name, in any letter case and with or without an @
    name: String,
    /// The most topics to show, and the most authors
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    #[command(flatten)]
    posts: PostArgs,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let (model, format) = args.question.open()?;
    let report = args.posts.report(&model, &Needs::default())?;
    let mut profile = report.author(&args.name, args.top)?;
    if profile.topics.is_empty() {
        note("none of the author's posts has a word that the model knows");
    }
    profile.topics.truncate(args.top);
    let similar = profile.similar.iter().map(|it| [it.author.into(), Value::Number(it.similarity)]);
    let similar = Table::new(["similar_author", "similarity"], similar);
    share_table(&report, &profile.topics).print_with(similar, &profile, format, out)
}
