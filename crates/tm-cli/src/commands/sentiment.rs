//! `microtopic sentiment`

use anyhow::{Context, Result};
use tm_report::Estimate;

use crate::output::Output;
use crate::question::{IntervalArgs, Needs, PostQuestion, chosen_topics};
use crate::table::{Format, Table, Value};

/// Show how much of the posts is negative, neutral and positive
///
/// Each share has a 95% interval, clustered by author. A model's reading of a corpus can be far from people's: to
/// correct it, check the posts that sample draws, and give --checked-column.
#[derive(clap::Args)]
#[command(after_help = "Example: microtopic sentiment posts.model checked.csv --checked-column checked")]
#[command(mut_arg("files", |files| files.required(true)))]
pub struct Args {
    /// Only the posts of the topic with this number
    #[arg(long, value_name = "N")]
    topic: Option<usize>,
    #[command(flatten)]
    intervals: IntervalArgs,
    #[command(flatten)]
    about: PostQuestion,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let (model, format) = args.about.question.open()?;
    chosen_topics(&model, args.topic)?;
    let report =
        args.about.posts.report(&model, &Needs { intervals: Some(&args.intervals), ..Needs::default() })?;
    let all = report.mood()?;
    let of_topic = |topic| report.shares().topic(topic).mood.context("no post of that topic has a sentiment");
    let mood = args.topic.map_or(Ok(all), of_topic)?;
    if format == Format::Json {
        return Ok(out.json_line(&mood)?);
    }
    let names = ["negative", "neutral", "positive", "net_sentiment"];
    let row = |(name, Estimate { value, low, high, .. }): (&'static str, _)| {
        [name.into(), Value::Share(value), Value::Share(low), Value::Share(high)]
    };
    let rows = names.into_iter().zip([mood.negative, mood.neutral, mood.positive, mood.net_sentiment]);
    Table::new(["sentiment", "share", "low", "high"], rows.map(row)).print(format, out)
}
