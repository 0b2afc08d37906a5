//! `microtopic usim`

mod fitting;

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::Value;
use tm_corpus::{Corpus, Post, ReadOptions};
use tm_models::file::Reservation;
use tm_usim::{Evaluation, Pairs, Row, Selection, UsageModel, Usim, UsimParams};

use crate::cleanup::CorpusArgs;
use crate::destination::{self, Stream};
use crate::input::{Posts, ReadArgs};
use crate::output::{Output, note};
use fitting::{MethodArgs, SelectionArgs};

/// Say how alike the uses of a word in two posts are
///
/// Prints one JSON line for each row, in order: lemma, similarity (a cosine), rating (from 1 to 5) and id, which
/// is the row's number if the table has no ids. A pair that cannot be compared has nulls and an error.
#[derive(clap::Args)]
#[command(after_help = "Example: microtopic usim pairs.csv --background posts.csv --out pairs.usim")]
pub struct Args {
    /// A table with the columns lemma, text1 and text2, and perhaps id, rating, annotator and batch; or -
    pairs: PathBuf,
    /// Files of posts to learn from. The pairs' own texts are added, and their ratings never used
    #[arg(long, value_name = "FILE", num_args = 1.., required_unless_present = "model")]
    background: Vec<PathBuf>,
    /// Save the fitted model
    #[arg(long, value_name = "MODEL")]
    out: Option<PathBuf>,
    /// Use a saved model instead of fitting one
    #[arg(long, value_name = "MODEL")]
    #[arg(conflicts_with_all = ["background", "out", "MethodArgs", "SelectionArgs", "FilterArgs", "CleanupArgs"])]
    model: Option<PathBuf>,
    /// Print instead how well the similarities agree with the pairs' ratings, overall and by lemma
    #[arg(long)]
    evaluate: bool,
    /// First drop outlying annotators and batches, by the paper's rules
    #[arg(long, requires = "evaluate")]
    drop_outliers: bool,
    #[command(flatten)]
    method: MethodArgs,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    corpus: CorpusArgs,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let selection = args.selection.selection()?;
    let settings = args.method.params(&selection)?;
    ensure!(
        settings.len() == 1 || args.evaluate && args.out.is_none(),
        "several values of a setting need --evaluate, and cannot be saved"
    );
    let _reserved = args.out.as_deref().map(|path| args.reserve(path)).transpose()?;
    let pairs = args.pairs()?;

    let model = if let Some(path) = &args.model {
        Usim::load(path)?
    } else {
        let (corpus, targets) = (args.background(&pairs, &selection)?, pairs.targets());
        if settings.len() > 1 {
            let params = |(_, params): &(Value, UsimParams)| params.clone();
            let runs = pairs.sweep(&corpus, &targets, &Vec::from_iter(&settings), params)?.runs;
            return runs.iter().try_for_each(|((setting, _), run)| print_scores(out, &pairs, setting, run));
        }
        settings[0].1.fit(&corpus, &targets)?
    };
    if let Some(path) = &args.out {
        model.save(path)?;
    }
    if args.evaluate {
        print_scores(out, &pairs, &settings[0].0, &pairs.evaluate(&model))
    } else {
        print_pairs(out, &pairs, &model)
    }
}

impl Args {
    fn reserve(&self, out: &Path) -> Result<Reservation> {
        Stream::Output.check_apart("--out", out)?;
        Stream::Error.check_apart("--out", out)?;
        let lists = self.selection.word_list.iter().chain(self.corpus.cleanup.files());
        let inputs = self.background.iter().chain([&self.pairs]).chain(lists);
        destination::reserve("--out", out, inputs, Usim::reserve)
    }

    fn pairs(&self) -> Result<Pairs> {
        // The flags for columns and separators speak of the background.
        let options = ReadOptions { encoding: self.read.options().encoding, ..ReadOptions::default() };
        let pairs = if self.pairs == Path::new("-") {
            ensure!(
                !self.background.contains(&self.pairs),
                "standard input cannot be both pairs and background"
            );
            Pairs::read(io::stdin(), &options).context("standard input")?
        } else {
            Pairs::from_path(&self.pairs, &options).with_context(|| self.pairs.display().to_string())?
        };
        let ratings = pairs.rating_count();
        ensure!(!pairs.as_slice().is_empty(), "{} has no pairs", self.pairs.display());
        ensure!(!self.evaluate || ratings > 0, "--evaluate needs ratings, in a column called rating");
        if !self.drop_outliers {
            return Ok(pairs);
        }
        let kept = pairs.without_outliers()?;
        note(format_args!("dropped {} of {ratings} ratings", ratings - kept.rating_count()));
        Ok(kept)
    }

    /// The posts to learn from, with notes on how many each lemma has.
    fn background(&self, pairs: &Pairs, selection: &Selection) -> Result<Corpus> {
        let options = ReadOptions { ignore_time: !self.selection.expands(), ..self.read.options() };
        let posts = Posts::new(&self.background, options).with_progress();
        let posts = posts.map(|post| post.map(|Post { text, time, .. }| Post { time, ..text.into() }));
        let own = pairs.texts().filter(|_| !self.selection.no_pair_texts).map(|text| Ok(text.into()));
        let corpus = self.corpus.build(&self.read, posts.chain(own))?;

        let targets = pairs.targets();
        let backgrounds = selection.backgrounds(&corpus, &targets, self.method.seed)?;
        let sizes = backgrounds.iter().map(|background| background.original.len()).zip(&targets);
        if let Some((posts, target)) = sizes.min_by_key(|&(posts, _)| posts) {
            note(format_args!("the smallest background is that of {:?}: {posts} posts", target.lemma()));
        }
        if self.selection.expands() {
            let added: usize = backgrounds.iter().map(|background| background.added.len()).sum();
            note(format_args!("--expand added {added} posts; --hashtag-band decides which hashtags count"));
        }
        Ok(corpus)
    }
}

#[derive(Serialize)]
struct Line<'a> {
    lemma: &'a str,
    similarity: Option<f64>,
    rating: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    id: &'a str,
}

fn print_pairs(out: &mut Output, pairs: &Pairs, model: &Usim) -> Result<()> {
    let results = model.compare_pairs(pairs.as_slice());
    for Row { id, pair, .. } in pairs.rows() {
        let (pair, result) = (&pairs.as_slice()[*pair], &results[*pair]);
        let similarity = result.as_ref().ok();
        out.json_line(&Line {
            lemma: &pair.lemma,
            similarity: similarity.map(|similarity| similarity.cosine),
            rating: similarity.map(|similarity| similarity.rating()),
            note: similarity
                .filter(|s| !s.is_informed)
                .map(|_| "a post has no other word that the model knows"),
            error: result.as_ref().err().map(ToString::to_string),
            id,
        })?;
    }
    let mut errors = pairs.rows().iter().filter_map(|row| results[row.pair].as_ref().err());
    if let Some(first) = errors.next() {
        note(format_args!(
            "{} of {} pairs have no similarity; the first: {first}",
            errors.count() + 1,
            pairs.rows().len()
        ));
    }
    Ok(())
}

fn print_scores(out: &mut Output, pairs: &Pairs, setting: &Value, evaluation: &Evaluation) -> Result<()> {
    #[derive(Serialize)]
    struct Scores<'a> {
        setting: &'a Value,
        annotator_agreement: Option<f64>,
        #[serde(flatten)]
        evaluation: &'a Evaluation,
    }
    Ok(out.json_line(&Scores { setting, annotator_agreement: pairs.agreement()?, evaluation })?)
}
