//! `microtopic bursts`

use anyhow::Result;

use crate::output::{Output, note};
use crate::question::{Needs, TimeQuestion, over_time};
use crate::table::{Table, Value};

/// Show when topics rose far above their usual share
///
/// The strongest burst comes first. A burst is ongoing if it reaches the posts' last period.
#[derive(clap::Args)]
#[command(after_help = "Example: microtopic bursts posts.model posts.csv --period day --ongoing")]
pub struct Args {
    /// Only the bursts that are ongoing
    #[arg(long)]
    ongoing: bool,
    #[command(flatten)]
    about: TimeQuestion,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let (model, format) = args.about.question.open()?;
    let report = args.about.report(&model, Needs::default())?;
    let trends = over_time(report.trends())?;
    let mut bursts = trends.bursts();
    bursts.retain(|burst| burst.ongoing || !args.ongoing);
    note(format_args!("bursts by {}: {}", trends.period, bursts.len()));
    let names = ["topic", "label", "first", "last", "ongoing", "posts", "expected", "score"];
    let rows = bursts.into_iter().map(|burst| {
        [
            burst.topic.into(),
            report.label(burst.topic).into(),
            burst.first.into(),
            burst.last.into(),
            Value::Flag(burst.ongoing),
            Value::Count(burst.posts),
            Value::Number(burst.expected),
            Value::Number(burst.score),
        ]
    });
    Table::new(names, rows).print(format, out)
}
