//! `microtopic hashtag`

use anyhow::Result;
use tm_report::{Report, hashtag_topics};

use crate::output::Output;
use crate::question::{Question, share_table};

/// Show which topics a hashtag belongs to
///
/// Each topic has its share of the hashtag's uses in training.
#[derive(clap::Args)]
#[command(after_help = "Example: microtopic hashtag posts.model coffee")]
pub struct Args {
    #[command(flatten)]
    question: Question,
    /// The hashtag. Leave off its #, or quote it, since a shell takes that for a comment
    hashtag: String,
    /// The most topics to show
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let (model, format) = args.question.open()?;
    let mut topics = hashtag_topics(&model, &args.hashtag)?;
    topics.truncate(args.top);
    share_table(&Report::new(&model), &topics).print(format, out)
}
