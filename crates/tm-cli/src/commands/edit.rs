//! `microtopic edit`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::ArgGroup;
use tm_corpus::Post;
use tm_models::Model;

use crate::cleanup::corpus_builder_for;
use crate::destination;
use crate::input::{Posts, ReadArgs};
use crate::output::note;
use crate::question::ModelFile;

/// Name, merge, hide or split topics
///
/// Topics keep their numbers, every command uses the names, and updates keep all edits. Each flag may be given many
/// times. Splits come first, then merges, then the rest. --out may be MODEL itself.
#[derive(clap::Args)]
#[command(
    after_help = "Example: microtopic edit posts.model --name 3=Delays --merge 4,7 --hide 9 --out new.model"
)]
#[command(group = ArgGroup::new("edits").required(true).multiple(true))]
pub struct Args {
    #[command(flatten)]
    file: ModelFile,
    /// The posts by which to split a topic, or - for standard input
    #[arg(value_name = "FILE", requires = "split")]
    files: Vec<PathBuf>,
    /// The model to write
    #[arg(long, short, value_name = "MODEL")]
    out: PathBuf,
    /// Name a topic. An empty name takes its name away
    #[arg(long, value_name = "N=NAME", value_parser = parse_name, group = "edits")]
    name: Vec<(usize, String)>,
    /// Make these topics one, under the number of the first
    #[arg(long, value_name = "N,N", value_parser = parse_topics, group = "edits")]
    merge: Vec<Topics>,
    /// Leave a topic out of lists and reports. Its posts stay in the totals
    #[arg(long, value_name = "N", value_delimiter = ',', group = "edits")]
    hide: Vec<usize>,
    /// Show a hidden topic again
    #[arg(long, value_name = "N", value_delimiter = ',', group = "edits")]
    show: Vec<usize>,
    /// Split a topic in two by its posts in FILE; the new half is the last topic. Or undo a merge
    #[arg(long, value_name = "N", value_delimiter = ',', group = "edits")]
    split: Vec<usize>,
    #[command(flatten)]
    read: ReadArgs,
}

/// The value of one flag. Clap would take a `Vec` for several.
type Topics = Box<[usize]>;

fn parse_name(text: &str) -> Result<(usize, String), &'static str> {
    let named =
        text.split_once('=').and_then(|(topic, name)| Some((topic.trim().parse().ok()?, name.into())));
    named.ok_or("give a topic's number and its name, as in 3=Delays")
}

fn parse_topics(text: &str) -> Result<Topics, &'static str> {
    text.split(',').map(|topic| topic.trim().parse().or(Err("give topics' numbers, as in 4,7"))).collect()
}

pub fn run(args: &Args) -> Result<()> {
    let _reserved = destination::reserve("--out", &args.out, &args.files, Model::reserve)?;
    let model = args.file.load()?;
    drop(corpus_builder_for(&model, &args.read)?);
    let posts: Vec<_> =
        Posts::new(&args.files, args.read.options()).with_progress().collect::<Result<_>>()?;

    let model = args.split.iter().try_fold(model, |model, &topic| split(model, topic, &posts))?;
    let model =
        args.merge.iter().try_fold(model, |model, topics| model.merge_topics(topics)).context("--merge")?;
    let model = args.name.iter().try_fold(model, |model, (topic, name)| model.name_topic(*topic, name));
    let model =
        args.hide.iter().copied().try_fold(model.context("--name")?, Model::hide_topic).context("--hide")?;
    let model = args.show.iter().copied().try_fold(model, Model::show_topic).context("--show")?;
    let shown = model.shown_topics().count();
    ensure!(shown > 0, "--hide would leave no topic to show");
    model.save(&args.out)?;
    note(format_args!("{}: {shown} topics to show", args.out.display()));
    Ok(())
}

fn split(model: Model, topic: usize, posts: &[Post]) -> Result<Model> {
    let (new, kept) = (model.topic_count(), model.topic_of(topic));
    let flag = if posts.is_empty() { "--split needs files of posts" } else { "--split" };
    let model = model.split_topic(topic, posts).context(flag)?;
    if let topics = model.topics()
        && let Some(half) = topics.get(new)
    {
        note(format_args!("{}\n{half}", topics[kept]));
    }
    Ok(model)
}
