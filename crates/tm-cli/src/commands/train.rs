//! `microtopic train`

use anyhow::{Result, ensure};
use tm_models::Family;

use crate::cleanup::CorpusArgs;
use crate::counts::CountsArgs;
use crate::input::InputArgs;
use crate::labels::LabelArgs;
use crate::model::{ModelArgs, WITH_EVIDENCE, count_parser, family_parser};
use crate::training::{SaveArgs, posts_to_train_on};
use crate::vectors::VectorArgs;

/// Find the topics of posts, and save them as a model
///
/// The same posts, flags and seed give the same file. A run that is interrupted goes on from its checkpoint when the
/// command is repeated.
#[derive(clap::Args)]
#[command(mut_arg("counts", |counts| counts.conflicts_with_all(["FilterArgs", "CleanupArgs", "label_column"])))]
pub struct Args {
    /// Which model. mstm, jst and asum have sentiment
    #[arg(long = "model", value_name = "NAME", default_value = "mstm", value_parser = family_parser(), ignore_case = true)]
    family: Family,
    /// The number of topics, or for hdp the most [default: the number that fits the posts best, up to 100; where a post
    /// has several topics, a third of the square root of the number of distinct posts, up to 50, or for hdp 150]
    #[arg(long, short = 'k', value_name = "K", value_parser = count_parser())]
    topics: Option<usize>,
    /// The seed of the random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    save: SaveArgs,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    labels: LabelArgs,
    #[command(flatten)]
    vectors: VectorArgs,
    #[command(flatten)]
    corpus: CorpusArgs,
    #[command(flatten)]
    counts: CountsArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let Args { family, model, labels, input, .. } = args;
    let run = args.save.prepare(
        input
            .files
            .iter()
            .chain(model.files())
            .chain(&args.counts.vocabulary)
            .chain(&args.vectors.vectors)
            .chain(args.corpus.cleanup.files()),
    )?;
    let recipe = model.recipe(&[*family])?;
    ensure!(
        labels.label_column.is_none() || model.follows_evidence(*family),
        "--label-column needs {WITH_EVIDENCE}"
    );

    let params = |topics| recipe.params(*family, topics);
    params(args.topics.unwrap_or(1)).check()?;

    let mut vectors = args.vectors.open()?;
    let posts =
        posts_to_train_on(labels, input).inspect(|post| post.iter().for_each(|post| vectors.offer(post)));
    let mut corpus_args = args.corpus.clone();
    if run.began_in_format_1() {
        corpus_args.cleanup.default_to_format_1(&input.read);
    }
    let corpus = match args.counts.corpus(&input.files)? {
        Some(corpus) => corpus,
        None => corpus_args.build(&input.read, posts)?,
    };
    // One topic more than are steered takes the posts that fit none of them.
    let params = args.topics.map_or_else(|| params(model.seed_words.len() + 1).choose_topics(), params);
    let params = labels.apply(params.seed(args.seed), &corpus)?;
    run.train(&vectors.apply(params)?, &corpus).map(drop)
}
