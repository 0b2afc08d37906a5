//! `microtopic trends`

use anyhow::Result;
use tm_report::{Moment, Report, Tally, Trends};

use crate::output::{Output, note};
use crate::question::{TimeQuestion, chosen_topics, with_sentiments};
use crate::table::{Format, Table, Value};

/// The most characters of a line that draws a trend.
const LINE: usize = 40;
const SUMMARY: [&str; 7] = ["topic", "label", "share", "early", "late", "early_sentiment", "late_sentiment"];

/// Show how topics and their sentiment move over time
///
/// As text it draws each topic's share, and compares the early half of the periods with the late half. With
/// --topic, or as JSON or CSV, it has a row for each topic in each period that has posts.
#[derive(clap::Args)]
#[command(after_help = "Example: microtopic trends posts.model posts.csv --period week --format csv")]
pub struct Args {
    /// Only the topic with this number
    #[arg(long, value_name = "N")]
    topic: Option<usize>,
    #[command(flatten)]
    about: TimeQuestion,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let (model, format) = args.about.question.open()?;
    let topics = chosen_topics(&model, args.topic)?;
    let (report, Trends { period, moments, .. }) = &args.about.trends(&model)?;
    note(format_args!("by {period}, from {} to {}", moments[0].name, moments[moments.len() - 1].name));

    if format == Format::Text && args.topic.is_none() && moments.len() > 1 {
        let table = Table::new(SUMMARY, topics.map(|topic| summary(report, topic, moments))).without_empty();
        return table.print(format, out);
    }
    let cells =
        topics.flat_map(|topic| moments.iter().map(move |moment| (topic, moment, moment.topic(topic))));
    let rows = cells.clone().map(|(topic, moment, tally)| {
        let (posts, share) = (Value::Count(tally.posts), Value::Share(tally.share_of(&moment.total)));
        [topic.into(), report.label(topic).into(), moment.name.as_str().into(), posts, share]
    });
    let table = Table::new(["topic", "label", "period", "posts", "share"], rows);
    with_sentiments(table, cells.map(|(.., tally)| tally), &model).print(format, out)
}

fn summary<'a>(report: &'a Report<'_>, topic: usize, moments: &[Moment]) -> [Value<'a>; 7] {
    let tally = |run: &[Moment]| run.iter().map(|moment| moment.topic(topic)).sum::<Tally>();
    let share = |run: &[Moment]| tally(run).share_of(&run.iter().map(|moment| moment.total).sum());
    let shares: Vec<_> = moments.chunks(moments.len().div_ceil(LINE)).map(share).collect();
    let peak = shares.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let block = |share: &f64| ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][(7.0 * share / peak).round() as usize];

    let (early, late) = moments.split_at(moments.len() / 2);
    [
        topic.into(),
        report.label(topic).into(),
        String::from_iter(shares.iter().map(block)).into(),
        Value::Share(share(early)),
        Value::Share(share(late)),
        tally(early).net_sentiment().into(),
        tally(late).net_sentiment().into(),
    ]
}
