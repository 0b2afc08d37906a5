//! `microtopic update`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use tm_models::{Model, Params};

use crate::cleanup::{FilterArgs, corpus_builder_for, parse_share};
use crate::input::InputArgs;
use crate::labels::LabelArgs;
use crate::model::{CourseArgs, WITH_EVIDENCE, with};
use crate::training::{SaveArgs, posts_to_train_on};

/// Let a model learn from new posts, without the old ones
///
/// Topics keep their numbers, and the model gains the new words, hashtags and authors. It cleans text as it did
/// before, and trains as it did unless flags say otherwise. --out may be MODEL itself.
#[derive(clap::Args)]
pub struct Args {
    /// The model to start from
    model: PathBuf,
    /// The share of the old counts to keep, from 0 to 1. Below 1, old posts fade
    #[arg(long, value_name = "SHARE", default_value_t = 1.0, value_parser = parse_share, allow_negative_numbers = true)]
    keep: f64,
    /// Train further on posts that the model has seen: they replace its counts instead of adding to them
    #[arg(long = "continue", conflicts_with = "keep")]
    continues: bool,
    /// The seed of the random numbers [default: the model's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    save: SaveArgs,
    #[command(flatten)]
    course: CourseArgs,
    #[command(flatten)]
    labels: LabelArgs,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let Args { labels, input, .. } = args;
    let run = args.save.prepare(input.files.iter())?;
    let model = Model::load(&args.model)?;
    ensure!(
        labels.label_column.is_none() || model.evidence().is_some(),
        "--label-column needs {WITH_EVIDENCE}"
    );

    let builder = corpus_builder_for(&model, &input.read)?;
    let corpus = args
        .filter
        .apply(builder, model.cleaner().options().pretokenized)
        .try_build(posts_to_train_on(labels, input))?;
    let params = if args.continues { model.continuing() } else { model.updating(args.keep) };
    let params = with(args.course.apply(params), args.seed, Params::seed);
    run.train(&labels.apply(params, &corpus)?, &corpus)
}
