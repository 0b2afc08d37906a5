//! `microtopic groups`

use std::path::PathBuf;

use anyhow::Result;
use tm_corpus::Column;
use tm_models::Model;
use tm_report::GroupTopic;

use crate::output::Output;
use crate::question::{Needs, PostArgs, topic_row};
use crate::table::{self, Format, FormatArgs, Value, sentiment_columns, text};

/// Show how topics and their sentiment differ between groups of posts
///
/// Each group's topics start with the one whose share of its posts is furthest above that of the other groups'.
#[derive(clap::Args)]
#[command(mut_arg("files", |files| files.required(true)))]
pub struct Args {
    /// A file that train or update wrote
    model: PathBuf,
    /// The column with the groups, such as parties or brands
    #[arg(long, value_name = "COLUMN")]
    group_column: Column,
    /// The most topics to show of each group [default: 10 as text, and all as JSON or CSV]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    posts: PostArgs,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let model = Model::load(&args.model)?;
    let report =
        args.posts.report(&model, &Needs { groups: Some(&args.group_column), ..Needs::default() })?;
    let format = args.format.get();
    let top = args.top.unwrap_or(if format == Format::Text { 10 } else { usize::MAX });
    let row = |(group, part): (&str, GroupTopic)| {
        let columns = [
            ("posts", Value::Count(part.tally.posts)),
            ("share", Value::Share(part.share)),
            ("share_elsewhere", Value::Share(part.share_elsewhere)),
        ];
        let sentiments = sentiment_columns(part.tally, model.family().has_sentiment());
        let mut row = topic_row(&report, part.topic, columns.into_iter().chain(sentiments));
        row.insert(0, ("group", text(group.to_owned())));
        row
    };
    let groups = report.groups()?.into_iter();
    let parts =
        groups.flat_map(|group| group.topics.into_iter().take(top).map(move |part| (group.name, part)));
    table::print(parts.map(row), format, out)
}
