//! `microtopic update`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use tm_models::{Model, Params, TopicChange};

use crate::cleanup::{FilterArgs, corpus_builder_for, parse_share};
use crate::input::InputArgs;
use crate::labels::LabelArgs;
use crate::model::{TrainingArgs, WITH_EVIDENCE, with};
use crate::output::note;
use crate::training::{SaveArgs, posts_to_train_on};

/// How many of the topics that have changed most are always named.
const MOST_CHANGED: usize = 3;

/// Let a model learn from new posts, without the old ones
///
/// Topics keep their numbers, and the model gains the new words, hashtags and authors. It cleans text as it did
/// before, and keeps its priors and its corpus limits unless flags say otherwise. --out may be MODEL itself.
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
    /// Add up to so many topics, for themes whose words the model has seldom seen
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "continues")]
    new_topics: usize,
    /// The seed of the random numbers [default: the model's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    save: SaveArgs,
    #[command(flatten)]
    training: TrainingArgs,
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
        .apply(builder, model.cleaner().options().pretokenized, model.filter())
        .try_build(posts_to_train_on(labels, input))?;
    let params = if args.continues {
        model.continuing()
    } else {
        model.updating(args.keep).new_topics(args.new_topics)
    };
    let params = with(args.training.apply(params), args.seed, Params::seed);
    let updated = run.train(&labels.apply(params, &corpus)?, &corpus)?;
    updated.inspect(|updated| note_changes(updated, &model));
    Ok(())
}

/// Names the new topics, and those that have changed most.
fn note_changes(updated: &Model, earlier: &Model) {
    let mut changes = updated.changes_since(earlier);
    changes.retain(|change| !updated.is_hidden(change.topic));
    let (new, old) = changes.split_at(changes.partition_point(|change| change.is_new));
    if new.is_empty() {
        note("no new topics");
    }
    for TopicChange { topic, share, words, .. } in new {
        note(format_args!("new topic {topic} ({:.1}%): {}", 100.0 * share, words.join(" ")));
    }
    // Any topic that is no longer itself is named, however many there are.
    let shown = old
        .iter()
        .enumerate()
        .filter(|(rank, topic)| topic.change >= if *rank < MOST_CHANGED { 0.005 } else { 0.5 });
    if shown.clone().next().is_none() {
        note("no topic has changed by as much as 1%");
    }
    for (_, TopicChange { topic, change, share_before, share, words_before, words, .. }) in shown {
        let name = updated.topic_name(*topic).map(|name| format!(" {name:?}")).unwrap_or_default();
        note(format_args!(
            "topic {topic}{name} changed by {:.0}%: {} ({:.1}%) is now {} ({:.1}%)",
            100.0 * change,
            words_before.join(" "),
            100.0 * share_before,
            words.join(" "),
            100.0 * share
        ));
    }
}
