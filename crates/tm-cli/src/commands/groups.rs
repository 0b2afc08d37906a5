//! `microtopic groups`

use anyhow::Result;
use tm_corpus::Column;
use tm_eval::Interval;
use tm_report::GroupTopic;

use crate::output::Output;
use crate::question::{IntervalArgs, Needs, PostQuestion, sentiment_tables};
use crate::table::{Format, Table, Value};

/// The columns that fit a terminal.
#[rustfmt::skip]
const AS_TEXT: [&str; 17] = [
    "group", "topic", "label", "posts", "share", "share_low", "share_high",
    "share_elsewhere", "share_elsewhere_low", "share_elsewhere_high", "difference", "difference_low", "difference_high",
    "sets_apart", "net_sentiment", "net_sentiment_low", "net_sentiment_high",
];

/// Show how topics and their sentiment differ between groups of posts
///
/// Each group's topics start with the one whose share of its posts is furthest above that of the other groups'.
/// Intervals are 95%, clustered by author. A topic sets a group apart only if the difference is more than chance,
/// given how many are compared.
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
    intervals: IntervalArgs,
    #[command(flatten)]
    about: PostQuestion,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let (model, format) = args.about.question.open()?;
    let needs =
        Needs { groups: Some(&args.group_column), intervals: Some(&args.intervals), ..Needs::default() };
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
    let [sentiments, their_ends] = sentiment_tables(parts().map(|(_, part)| (part.tally, part.mood)), &model);
    let ends = |names, of: fn(&GroupTopic) -> Interval| {
        Table::new(names, parts().map(move |(_, part)| <[f64; 2]>::from(of(part)).map(Value::Share)))
    };
    let verdicts =
        parts().map(|(_, part)| [Value::Share(part.difference.value), Value::Flag(part.sets_apart)]);
    let table = table
        .beside(sentiments)
        .beside(ends(["share_low", "share_high"], |part| part.share_interval))
        .beside(their_ends)
        .beside(ends(["difference_low", "difference_high"], |part| part.difference.interval()))
        .beside(Table::new(["difference", "sets_apart"], verdicts))
        .beside(ends(["share_elsewhere_low", "share_elsewhere_high"], |part| part.share_elsewhere_interval));
    if format == Format::Text { table.select(&AS_TEXT) } else { table }.print(format, out)
}
