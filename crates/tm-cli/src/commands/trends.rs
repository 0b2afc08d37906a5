//! `microtopic trends`

use anyhow::Result;
use tm_corpus::Column;
use tm_models::Model;
use tm_report::{Moment, Report, Trends};

use crate::output::{Output, note};
use crate::question::{
    IntervalArgs, Needs, TimeQuestion, chosen_topics, net_sentiment, over_time, sentiment_tables,
};
use crate::table::{Format, Table, Value};

/// The most characters of a line that draws a trend.
const LINE: usize = 40;
/// For each half of the periods, the columns of its share and of its sentiment.
#[rustfmt::skip]
const HALVES: [[[&str; 3]; 2]; 2] = [
    [["early", "early_low", "early_high"], ["early_sentiment", "early_sentiment_low", "early_sentiment_high"]],
    [["late", "late_low", "late_high"], ["late_sentiment", "late_sentiment_low", "late_sentiment_high"]],
];

/// Show how topics and their sentiment move over time
///
/// As text it draws each topic's share, and compares the early half of the periods with the late half. With
/// --topic, or as JSON or CSV, it has a row for each topic in each period that has posts. Intervals are 95%,
/// clustered by author.
#[derive(clap::Args)]
#[command(after_help = "Example: microtopic trends posts.model posts.csv --period week --format csv")]
pub struct Args {
    /// Only the topic with this number
    #[arg(long, value_name = "N")]
    topic: Option<usize>,
    /// Give each group in this column its own trends, with shares of its own posts
    #[arg(long, value_name = "COLUMN")]
    group_column: Option<Column>,
    #[command(flatten)]
    intervals: IntervalArgs,
    #[command(flatten)]
    about: TimeQuestion,
}

/// A topic, and the trends of a group or of all posts.
type Series<'a> = (usize, Option<&'a str>, &'a Trends);

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let (model, format) = args.about.question.open()?;
    let topics = chosen_topics(&model, args.topic)?;
    let needs =
        Needs { groups: args.group_column.as_ref(), intervals: Some(&args.intervals), ..Needs::default() };
    let report = &args.about.report(&model, needs)?;
    let groups = match args.group_column {
        Some(_) => over_time(report.group_trends())?.into_iter().map(|(name, it)| (Some(name), it)).collect(),
        None => vec![(None, over_time(report.trends())?)],
    };
    let names = groups.iter().flat_map(|(_, trends)| &trends.moments).map(|moment| &moment.name);
    let (first, last) = names.clone().min().zip(names.max()).ok_or(tm_report::Error::NoTimes)?;
    note(format_args!("by {}, from {first} to {last}", groups[0].1.period));

    let series = topics.iter().flat_map(|&topic| groups.iter().map(move |(name, it)| (topic, *name, it)));
    let is_summary = format == Format::Text && args.topic.is_none() && first != last;
    let table = if is_summary { summary(report, series) } else { periods(report, &model, series) };
    table.print(format, out)
}

fn periods<'a>(
    report: &'a Report<'_>,
    model: &Model,
    series: impl Iterator<Item = Series<'a>> + Clone + 'a,
) -> Table<'a> {
    let has_groups = series.clone().any(|(_, group, _)| group.is_some());
    let cells = series.flat_map(|(topic, group, trends)| {
        trends.moments.iter().map(move |moment| (group, moment, moment.shares.topic(topic)))
    });
    let rows = cells.clone().map(|(_, moment, part)| {
        let (posts, share) = (Value::Count(part.tally.posts), Value::Share(part.share.value));
        [part.topic.into(), report.label(part.topic).into(), moment.name.as_str().into(), posts, share]
    });
    let ends = cells.clone().map(|(.., part)| [part.share.low, part.share.high].map(Value::Share));
    let [sentiments, their_ends] =
        sentiment_tables(cells.clone().map(|(.., part)| (part.tally, part.mood)), model);
    let table = Table::new(["topic", "label", "period", "posts", "share"], rows)
        .beside(sentiments)
        .beside(Table::new(["share_low", "share_high"], ends))
        .beside(their_ends);
    let groups = Table::new(["group"], cells.map(|(group, ..)| [group.unwrap_or_default().into()]));
    if has_groups { table.beside(groups) } else { table }
}

fn summary<'a>(report: &'a Report<'_>, series: impl Iterator<Item = Series<'a>> + Clone + 'a) -> Table<'a> {
    let rows = series.clone().map(|(topic, group, trends)| {
        let group = group.map_or(Value::Missing, Value::from);
        [topic.into(), report.label(topic).into(), group, line(topic, &trends.moments).into()]
    });
    let parts = |half: usize| series.clone().map(move |(topic, _, trends)| trends.halves[half].topic(topic));
    let shares = [0, 1].map(|half| {
        let share =
            parts(half).map(|part| [part.share.value, part.share.low, part.share.high].map(Value::Share));
        Table::new(HALVES[half][0], share)
    });
    let moods =
        [0, 1].map(|half| Table::new(HALVES[half][1], parts(half).map(|part| net_sentiment(part.mood))));
    let table = Table::new(["topic", "label", "group", "share"], rows);
    shares.into_iter().chain(moods).fold(table, Table::beside).without_empty()
}

/// A topic's share over time, in block characters.
fn line(topic: usize, moments: &[Moment]) -> String {
    let share = |run: &[Moment]| {
        let posts: tm_report::Tally = run.iter().map(|moment| moment.topic(topic)).sum();
        posts.share_of(&run.iter().map(|moment| moment.total).sum())
    };
    let shares: Vec<_> = moments.chunks(moments.len().div_ceil(LINE).max(1)).map(share).collect();
    let peak = shares.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    shares
        .iter()
        .map(|share| ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][(7.0 * share / peak).round() as usize])
        .collect()
}
