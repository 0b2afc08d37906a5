//! `microtopic spam`

use anyhow::Result;

use crate::output::{Output, note};
use crate::question::{Needs, PostQuestion};
use crate::table::{Table, Value};

/// Show the topics and accounts that look like spam
///
/// These are the topics with abnormally many hashtags for each word, and the accounts with at least half of their
/// posts there: those of FILE or, without any, the model's own. Read them before you act, since a hashtag game
/// stands out just as an advert does.
#[derive(clap::Args)]
#[command(after_help = "Example: microtopic spam posts.model posts.csv --format csv")]
pub struct Args {
    #[command(flatten)]
    about: PostQuestion,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let (model, format) = args.about.question.open()?;
    let report = args.about.posts.report(&model, &Needs::default())?;
    let spam = report.spam()?;
    note(format_args!(
        "the median topic has {:.3} hashtags a word; topics above {:.3}: {}; accounts: {}",
        spam.median,
        spam.threshold,
        spam.topics.len(),
        spam.accounts.len()
    ));
    let label = |topic| report.label(topic).into();
    let topics =
        spam.topics.iter().map(|it| [it.topic.into(), label(it.topic), Value::Number(it.hashtag_ratio)]);
    let accounts = spam.accounts.iter().map(|it| {
        let posts = it.posts.map_or(Value::Missing, Value::Count);
        [it.topic.into(), label(it.topic), it.author.into(), Value::Share(it.share), posts]
    });
    let accounts = Table::new(["topic", "label", "author", "share", "posts"], accounts);
    Table::new(["topic", "label", "hashtag_ratio"], topics).print_with(accounts, &spam, format, out)
}
