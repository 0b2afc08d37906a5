//! `microtopic bursts`

use std::path::PathBuf;

use anyhow::Result;
use tm_models::Model;
use tm_report::Burst;

use crate::output::{Output, note};
use crate::question::{Needs, PeriodArgs, PostArgs, topic_row, with_time_hint};
use crate::table::{self, FormatArgs, Value, text};

/// Show when topics rose far above their usual share
///
/// The strongest burst comes first. A burst is ongoing if it reaches the posts' last period.
#[derive(clap::Args)]
#[command(mut_arg("files", |files| files.required(true)))]
pub struct Args {
    /// A file that train or update wrote
    model: PathBuf,
    /// Only the bursts that are ongoing
    #[arg(long)]
    ongoing: bool,
    #[command(flatten)]
    period: PeriodArgs,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    posts: PostArgs,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let model = Model::load(&args.model)?;
    let report = args.posts.report(&model, &Needs { times: Some(&args.period), ..Needs::default() })?;
    let mut bursts = with_time_hint(report.bursts())?;
    bursts.retain(|burst| burst.ongoing || !args.ongoing);
    note(format_args!("bursts by {}: {}", report.trends()?.period, bursts.len()));
    let row = |burst: Burst| {
        let columns = [
            ("first", text(burst.first)),
            ("last", text(burst.last)),
            ("ongoing", Value::Flag(burst.ongoing)),
            ("posts", Value::Count(burst.posts)),
            ("expected", Value::Number(burst.expected)),
            ("score", Value::Number(burst.score)),
        ];
        topic_row(&report, burst.topic, columns)
    };
    table::print(bursts.into_iter().map(row), args.format.get(), out)
}
