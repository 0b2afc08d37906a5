//! `microtopic trends`

use std::path::PathBuf;

use anyhow::Result;
use tm_models::Model;
use tm_report::{Moment, Report, Tally};

use crate::output::{Output, note};
use crate::question::{Needs, PeriodArgs, PostArgs, chosen_topics, topic_row, with_time_hint};
use crate::table::{self, Format, FormatArgs, Row, Value, sentiment_columns, text};

/// The most characters of a line that draws a trend.
const LINE: usize = 40;

/// Show how topics and their sentiment move over time
///
/// As text it draws each topic's share, and compares the early half of the periods with the late half. With
/// --topic, or as JSON or CSV, it has a row for each topic in each period that has posts.
#[derive(clap::Args)]
#[command(mut_arg("files", |files| files.required(true)))]
pub struct Args {
    /// A file that train or update wrote
    model: PathBuf,
    /// Only the topic with this number
    #[arg(long, value_name = "N")]
    topic: Option<usize>,
    #[command(flatten)]
    period: PeriodArgs,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    posts: PostArgs,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let model = Model::load(&args.model)?;
    let (topics, has_sentiment) = (chosen_topics(&model, args.topic)?, model.family().has_sentiment());
    let report = &args.posts.report(&model, &Needs { times: Some(&args.period), ..Needs::default() })?;
    let trends = with_time_hint(report.trends())?;
    let moments = &trends.moments;
    note(format_args!(
        "by {}, from {} to {}",
        trends.period,
        moments[0].name,
        moments[moments.len() - 1].name
    ));

    let format = args.format.get();
    if format == Format::Text && args.topic.is_none() && moments.len() > 1 {
        return table::print(topics.map(|topic| summary(report, topic, moments, has_sentiment)), format, out);
    }
    let row = |(topic, moment): (usize, &Moment)| {
        let tally = moment.topic(topic);
        let columns = [
            ("period", text(moment.name.clone())),
            ("posts", Value::Count(tally.posts)),
            ("share", Value::Share(tally.share_of(&moment.total))),
        ];
        topic_row(report, topic, columns.into_iter().chain(sentiment_columns(tally, has_sentiment)))
    };
    table::print(
        topics.flat_map(|topic| moments.iter().map(move |moment| (topic, moment))).map(row),
        format,
        out,
    )
}

fn summary<'a>(report: &'a Report<'_>, topic: usize, moments: &[Moment], has_sentiment: bool) -> Row<'a> {
    let tally = |run: &[Moment]| run.iter().map(|moment| moment.topic(topic)).sum::<Tally>();
    let share = |run: &[Moment]| tally(run).share_of(&run.iter().map(|moment| moment.total).sum());
    let shares: Vec<_> = moments.chunks(moments.len().div_ceil(LINE)).map(share).collect();
    let peak = shares.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let block = |share: &f64| ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][(7.0 * share / peak).round() as usize];

    let (early, late) = moments.split_at(moments.len() / 2);
    let mut columns = vec![
        ("share", text(shares.iter().map(block).collect::<String>())),
        ("early", Value::Share(share(early))),
        ("late", Value::Share(share(late))),
    ];
    if has_sentiment {
        let net = |run| tally(run).net_sentiment().map_or(Value::Missing, Value::Number);
        columns.extend([("early_sentiment", net(early)), ("late_sentiment", net(late))]);
    }
    topic_row(report, topic, columns)
}
