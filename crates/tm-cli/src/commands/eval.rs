//! `microtopic eval`

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use tm_eval::{Bootstrap, Confusion, Evaluation, LabelScores};
use tm_models::{Model, Sentiment};

use crate::cleanup::corpus_builder_for;
use crate::input::InputArgs;
use crate::output::{Output, note};
use crate::question::ModelFile;
use crate::scoring::{ScoringArgs, note_label_doubts, unnamed};
use crate::training::note_if_all_neutral;

/// Score a model on posts that it was not trained on
///
/// Prints perplexity, and the coherence and diversity of the topics. With --label-column it also prints the
/// accuracy of the sentiments, or how well the topics match the labels.
#[derive(clap::Args)]
#[command(
    after_help = "Example: microtopic eval posts.model new.csv --reference posts.csv --label-column label"
)]
pub struct Args {
    #[command(flatten)]
    file: ModelFile,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Measure coherence on these posts, such as the training posts. Repeat it for more files [default: the scored posts]
    #[arg(long, value_name = "FILE")]
    reference: Vec<PathBuf>,
    #[command(flatten)]
    scoring: ScoringArgs,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let Args { scoring, input, .. } = args;
    let model = args.file.load()?;
    let builder = corpus_builder_for(&model, &input.read)?;
    let posts = builder.try_build(scoring.posts(input, false))?;
    let read_reference = || builder.try_build(unnamed(&args.reference, input.read.options()));
    let reference = (!args.reference.is_empty()).then(read_reference).transpose()?;

    let evaluation =
        scoring.evaluator(&posts)?.reference(reference.as_ref().unwrap_or(&posts)).evaluate(&model)?;
    note_doubts(&evaluation, &model);
    if args.json {
        out.json_line(&evaluation)?;
    } else {
        print(&evaluation, out)?;
    }
    Ok(())
}

fn note_doubts(evaluation: &Evaluation, model: &Model) {
    if let Some(missing @ 1..) = evaluation.quality.as_ref().map(|quality| quality.missing_words()) {
        note(format_args!(
            "{missing} top words are in none of the posts, which lowers coherence: give more posts with --reference"
        ));
    }
    if evaluation.accuracy().is_some() {
        note_if_all_neutral(model);
    }
    note_label_doubts(evaluation, model.family());
}

fn print(evaluation: &Evaluation, out: &mut Output) -> io::Result<()> {
    let Evaluation { perplexity, estimator, tokens, unknown_tokens, posts, .. } = evaluation;
    writeln!(out, "perplexity         {perplexity:.1} ({estimator})")?;
    writeln!(out, "tokens             {tokens} scored, {unknown_tokens} unknown and left out")?;
    match evaluation.known_author_posts {
        Some(known) => writeln!(out, "posts              {posts}, {known} by authors whom the model knows")?,
        None => writeln!(out, "posts              {posts}; the model takes no account of authors")?,
    }
    if let Some(quality) = &evaluation.quality {
        let (coherence, topics) = (&quality.coherence, quality.topics.len());
        let (npmi, umass) = (coherence.npmi, coherence.umass);
        writeln!(out, "coherence          {npmi:.3} NPMI, {umass:.2} UMass, over {topics} topics")?;
        writeln!(out, "diversity          {:.3}", quality.diversity)?;
    }
    match &evaluation.labels {
        None => Ok(()),
        Some(LabelScores::Sentiments { posts, confusion, polar, .. }) => {
            writeln!(out, "\nsentiment of {posts} labelled posts")?;
            print_accuracy(confusion, out)?;
            polar.iter().try_for_each(|polar| {
                writeln!(out, "\npositive against negative, without the posts labelled neutral")?;
                print_accuracy(polar, out)
            })
        }
        Some(LabelScores::Classes { posts, clustering, .. }) => {
            writeln!(out, "\ntopics of {posts} labelled posts")?;
            writeln!(out, "NMI                {:.3}", clustering.nmi)?;
            writeln!(out, "adjusted Rand      {:.3}", clustering.adjusted_rand)?;
            writeln!(out, "purity             {:.3}", clustering.purity)
        }
    }
}

fn print_accuracy(confusion: &Confusion<Sentiment>, out: &mut Output) -> io::Result<()> {
    let intervals = confusion.intervals(&Bootstrap::default()).ok();
    for (name, score, interval) in [
        ("accuracy", confusion.accuracy(), intervals.map(|of| of.accuracy)),
        ("balanced accuracy", confusion.balanced_accuracy(), intervals.map(|of| of.balanced_accuracy)),
        ("macro F1", confusion.macro_f1(), intervals.map(|of| of.macro_f1)),
    ] {
        let interval = interval.map(|ends| format!(" (95%: {:.3} to {:.3})", ends.low, ends.high));
        writeln!(out, "{name:<18} {score:.3}{}", interval.unwrap_or_default())?;
    }
    let labels = confusion.labels();
    let heads: String = labels.iter().map(|label| format!(" {label:>9}")).collect();
    writeln!(out, "model says       {heads}")?;
    labels.iter().try_for_each(|truth| {
        let counts: String =
            labels.iter().map(|guess| format!(" {:>9}", confusion.count(truth, guess))).collect();
        writeln!(out, "labelled {truth:<8}{counts}")
    })
}
