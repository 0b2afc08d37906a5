//! `microtopic compare`

use std::io::{self, Write};

use anyhow::{Context, Result};
use clap::ValueEnum;
use tm_corpus::Corpus;
use tm_eval::{Candidate, Comparison, Evaluation};
use tm_models::Family;

use crate::cleanup::CorpusArgs;
use crate::input::InputArgs;
use crate::model::{ModelArgs, count_parser, family_parser};
use crate::output::{Output, note};
use crate::scoring::{ScoringArgs, note_label_doubts};
use crate::table::{Format, FormatArgs, Table, Value};

/// Compare models, numbers of topics and seeds on one split of the posts
///
/// All are trained on the same posts and scored on the same held-out tokens; coherence is measured on the training
/// posts. For each model it recommends the fewest topics whose perplexity is within 2% of the lowest.
#[derive(clap::Args)]
#[command(after_help = "Example: microtopic compare posts.csv --models mtm,lda --topics 20,50,100")]
pub struct Args {
    /// The models, separated by commas
    #[arg(long = "models", visible_alias = "model", value_name = "NAMES", default_value = "mstm")]
    #[arg(value_delimiter = ',', value_parser = family_parser(), ignore_case = true)]
    families: Vec<Family>,
    /// The numbers of topics, separated by commas [default: what train would choose, half that, and twice]
    #[arg(long, short = 'k', value_name = "K", value_delimiter = ',', value_parser = count_parser())]
    topics: Vec<usize>,
    /// The seeds, separated by commas. Each is one run
    #[arg(long, visible_alias = "seed", value_name = "SEEDS", value_delimiter = ',', default_value = "0,1")]
    seeds: Vec<u64>,
    /// What is held out
    #[arg(long, value_name = "BY", default_value = "post")]
    split: Split,
    /// The share that is held out, between 0 and 1
    #[arg(long, value_name = "SHARE", default_value_t = 0.1)]
    test_share: f64,
    /// The seed of the split
    #[arg(long, value_name = "N", default_value_t = 0)]
    split_seed: u64,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    scoring: ScoringArgs,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    corpus: CorpusArgs,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Split {
    /// Random posts, each with its repeats
    Post,
    /// All posts of random authors
    Author,
    /// The latest posts
    Time,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let families = distinct(&args.families);
    let recipe = args.model.recipe(&families)?;
    let (train, test) = split(args)?;
    note(format_args!("training on {} posts and scoring {}", train.len(), test.len()));

    let mut plan = Vec::new();
    for &family in &families {
        let usual = recipe.params(family, 1).suggested_topics(&train);
        let counts = if args.topics.is_empty() { &[usual / 2, usual, 2 * usual][..] } else { &args.topics };
        for topics in distinct(counts) {
            let (what, params) = (format!("{family} with {topics} topics"), recipe.params(family, topics));
            // A mistake in the last model should not wait for the others to train.
            params.check().context(what.clone())?;
            plan.push((family, what, params));
        }
    }
    let mut comparison = Comparison::new(&train, args.scoring.evaluator(&test)?.reference(&train));
    for (family, what, params) in plan {
        let candidate =
            comparison.add(family.name(), &params, distinct(&args.seeds)).context(what.clone())?;
        note(format_args!("{what}: perplexity {:.1}", candidate.perplexity.mean));
    }

    let (candidates, format) = (comparison.candidates(), args.format.get());
    if let Some(&family) = families.iter().find(|family| family.has_sentiment())
        && let Some(candidate) = comparison.recommended(family.name())
    {
        note_label_doubts(&candidate.runs[0].evaluation, family);
    }
    if format == Format::Json {
        return Ok(out.json_line(&comparison)?);
    }
    Table::new(COLUMNS, candidates.iter().map(row)).without_empty().print(format, out)?;
    if format == Format::Text {
        let Evaluation { tokens, unknown_tokens, .. } = candidates[0].runs[0].evaluation;
        writeln!(
            out,
            "\nEvery run scored the same {tokens} tokens, and left out {unknown_tokens} unknown ones."
        )?;
        let mut recommended = families.iter().filter_map(|family| comparison.recommended(family.name()));
        recommended.try_for_each(|best| print_recommendation(best, candidates, out))?;
    }
    Ok(())
}

fn split(args: &Args) -> Result<(Corpus, Corpus)> {
    let Args { input, test_share, split_seed, .. } = args;
    let posts = args.scoring.posts(input, args.split == Split::Time);
    let corpus = args.corpus.build(&input.read, posts)?.into_trained();
    Ok(match args.split {
        Split::Post => corpus.split_by_post(*test_share, *split_seed),
        Split::Author => corpus.split_by_author(*test_share, *split_seed),
        Split::Time => corpus.split_by_time(*test_share),
    }?)
}

fn distinct<T: Copy + PartialEq>(values: &[T]) -> Vec<T> {
    (0..values.len()).filter(|&at| !values[..at].contains(&values[at])).map(|at| values[at]).collect()
}

const COLUMNS: [&str; 11] = [
    "model",
    "topics",
    "perplexity",
    "deviation",
    "coherence",
    "diversity",
    "agreement",
    "accuracy",
    "nmi",
    "author_known",
    "estimator",
];

fn row(candidate: &Candidate) -> [Value<'_>; 11] {
    let mean = |score: fn(&Evaluation) -> Option<f64>| candidate.spread(score).map(|spread| spread.mean);
    let first = &candidate.runs[0].evaluation;
    [
        candidate.name.as_str().into(),
        candidate.topics.into(),
        Value::Number(candidate.perplexity.mean),
        candidate.perplexity.deviation.into(),
        mean(Evaluation::coherence).into(),
        mean(Evaluation::diversity).into(),
        candidate.agreement.into(),
        mean(Evaluation::accuracy).map_or(Value::Missing, Value::Share),
        mean(Evaluation::nmi).into(),
        Value::Share(first.known_author_posts.unwrap_or(0) as f64 / first.posts as f64),
        first.estimator.to_string().into(),
    ]
}

fn print_recommendation(best: &Candidate, candidates: &[Candidate], out: &mut Output) -> io::Result<()> {
    let Candidate { name, topics, .. } = best;
    let tried = candidates.iter().filter(|other| other.name == *name).map(|other| other.topics);
    let reason = match (tried.clone().min() == Some(*topics), tried.max() == Some(*topics)) {
        (true, true) => return Ok(()),
        (_, true) => "the most tried, and more may be better still",
        _ => "the fewest within 2% of the lowest perplexity",
    };
    writeln!(out, "Recommended for {name}: {topics} topics, {reason}.")
}
