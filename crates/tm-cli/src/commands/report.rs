//! `microtopic report`

use std::path::PathBuf;

use anyhow::{Context, Result};
use tm_corpus::Column;
use tm_report::{PageOptions, Report};

use crate::destination;
use crate::output::note;
use crate::question::{IntervalArgs, ModelFile, Needs, PeriodArgs, PostArgs};

/// Write one HTML page about a model and its posts
///
/// The page needs no network. It has a map of the topics; each topic's words, sentiment, posts and trend;
/// bursts, groups, hashtag ratios and the training trace; and search. It has no account name, mention or
/// link, unless you ask. Without FILE it shows the model alone.
#[derive(clap::Args)]
#[command(
    after_help = "Example: microtopic report posts.model posts.csv --group-column party --out page.html"
)]
pub struct Args {
    #[command(flatten)]
    file: ModelFile,
    /// The page to write
    #[arg(long, short, value_name = "PAGE.html")]
    out: PathBuf,
    /// The page's heading
    #[arg(long, value_name = "TEXT", default_value = "Topic report")]
    title: String,
    /// Compare the groups in this column, such as parties or brands
    #[arg(long, value_name = "COLUMN", requires = "files")]
    group_column: Option<Column>,
    /// Show account names, mentions and links
    #[arg(long)]
    show_names: bool,
    /// Leave out the typical and the random posts
    #[arg(long)]
    no_examples: bool,
    /// Do not read the posts' times, and so leave out trends, bursts and dates
    #[arg(long, conflicts_with_all = ["period", "time_column"])]
    no_times: bool,
    #[command(flatten)]
    period: PeriodArgs,
    #[command(flatten)]
    intervals: IntervalArgs,
    #[command(flatten)]
    posts: PostArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let inputs = args.posts.files.iter().chain([&args.file.model]);
    let _reserved = destination::reserve("--out", &args.out, inputs, Report::reserve_page)?;
    let model = args.file.load()?;
    let needs = Needs {
        times: (!args.no_times).then_some(&args.period),
        groups: args.group_column.as_ref(),
        intervals: Some(&args.intervals),
        examples: if args.no_examples { 0 } else { 3 },
    };
    let mut options =
        PageOptions::default().title(&args.title).names(args.show_names).examples(!args.no_examples);
    if let Some(Column::Name(name)) = &args.group_column {
        options = options.group_column(name);
    }
    let name = args.out.display();
    let report = args.posts.report(&model, &needs)?;
    if args.group_column.is_some() {
        report.groups().context("--group-column is empty")?;
    }
    report.save_page(&args.out, &options)?;
    note(format_args!("wrote {name}"));
    Ok(())
}
