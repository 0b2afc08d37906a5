//! `microtopic groups`

use anyhow::Result;
use tm_corpus::Column;

use crate::output::Output;
use crate::question::{Needs, PostQuestion, with_sentiments};
use crate::table::{Format, Table, Value};

/// Show how topics and their sentiment differ between groups of posts
///
/// Each group's topics start with the one whose share of its posts is furthest above that of the other groups'.
#[derive(clap::Args)]
#[command(after_help = "Example: microtopic groups posts.model posts.csv --group-column party")]
#[command(mut_arg("files", |files| files.required(true)))]
pub struct Args {
    /// The column with the groups, such as parties or brands
    #[arg(long, value_name = "COLUMN")]
    group_column: Column,
    /// The most topics to show of each group [default: 10 as text, and all as JSON or CSV]
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    #[command(flatten)]
    about: PostQuestion,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let (model, format) = args.about.question.open()?;
    let needs = Needs { groups: Some(&args.group_column), ..Needs::default() };
    let report = &args.about.posts.report(&model, &needs)?;
    let top = args.top.unwrap_or(if format == Format::Text { 10 } else { usize::MAX });
    let groups = report.groups()?;
    let parts =
        || groups.iter().flat_map(|group| group.topics.iter().take(top).map(|part| (group.name, part)));
    let rows = parts().map(|(group, part)| {
        [
            group.into(),
            part.topic.into(),
            report.label(part.topic).into(),
            Value::Count(part.tally.posts),
            Value::Share(part.share),
            Value::Share(part.share_elsewhere),
        ]
    });
    let table = Table::new(["group", "topic", "label", "posts", "share", "share_elsewhere"], rows);
    with_sentiments(table, parts().map(|(_, part)| part.tally), &model).print(format, out)
}
