//! `microtopic spam`

use std::path::PathBuf;

use anyhow::Result;
use tm_models::Model;
use tm_report::{SpamAccount, SpamTopic};

use crate::output::{Output, note};
use crate::question::{Needs, PostArgs, topic_row};
use crate::table::{self, FormatArgs, Value, text};

/// Show the topics and accounts that look like spam
///
/// These are the topics with abnormally many hashtags for each word, and the accounts with at least half of their
/// posts there: those of FILE or, without any, the model's own. Read them before you act, since a hashtag game
/// stands out just as an advert does.
#[derive(clap::Args)]
pub struct Args {
    /// A file that train or update wrote
    model: PathBuf,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    posts: PostArgs,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let model = Model::load(&args.model)?;
    let report = args.posts.report(&model, &Needs::default())?;
    let spam = report.spam()?;
    note(format_args!(
        "the median topic has {:.3} hashtags a word; topics above {:.3}: {}; accounts: {}",
        spam.median,
        spam.threshold,
        spam.topics.len(),
        spam.accounts.len()
    ));
    let topic =
        |it: &SpamTopic| topic_row(&report, it.topic, [("hashtag_ratio", Value::Number(it.hashtag_ratio))]);
    let account = |it: &SpamAccount<'_>| {
        let posts = it.posts.map_or(Value::Missing, Value::Count);
        let columns =
            [("author", text(it.author.to_owned())), ("share", Value::Share(it.share)), ("posts", posts)];
        topic_row(&report, it.topic, columns)
    };
    let tables = [spam.topics.iter().map(topic).collect(), spam.accounts.iter().map(account).collect()];
    table::print_two(&spam, tables, args.format.get(), out)
}
