//! `microtopic hashtag`

use std::path::PathBuf;

use anyhow::Result;
use tm_models::Model;
use tm_report::{Report, hashtag_topics};

use crate::output::Output;
use crate::question::topic_row;
use crate::table::{self, FormatArgs, Value};

/// Show which topics a hashtag belongs to
///
/// Each topic has its share of the hashtag's uses in training.
#[derive(clap::Args)]
pub struct Args {
    /// A file that train or update wrote
    model: PathBuf,
    /// The hashtag. Leave off its #, or quote it, since a shell takes that for a comment
    hashtag: String,
    /// The most topics to show
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    #[command(flatten)]
    format: FormatArgs,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let model = Model::load(&args.model)?;
    let topics = hashtag_topics(&model, &args.hashtag)?.into_iter().take(args.top);
    let report = Report::new(&model);
    let rows = topics.map(|it| topic_row(&report, it.topic, [("share", Value::Share(it.share))]));
    table::print(rows, args.format.get(), out)
}
