//! `microtopic usim`: how alike two uses of a word are.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde::Serialize;
use serde_json::{Value, json};
use tm_corpus::{Corpus, ReadOptions};
use tm_usim::{
    Background, Evaluation, Expansion, Method, Pairs, PostFilter, Score, Selection, Target, UsageModel, Usim,
};

use crate::cleanup::CorpusArgs;
use crate::destination;
use crate::input::{Posts, ReadArgs};
use crate::output::{Output, note};

/// Says how alike the uses of a word in two posts are
///
/// Prints one JSON line for each distinct pair, in order: lemma, similarity (a cosine) and rating, which is
/// 1 + 4 max(similarity, 0). A pair that cannot be compared has nulls and an error.
#[derive(clap::Args)]
pub struct Args {
    /// A table with the columns lemma, text1 and text2, and perhaps rating, annotator and batch; or -
    pairs: PathBuf,
    /// Files of posts to learn from. The pairs' own texts are added, and their ratings never used
    #[arg(long, value_name = "FILE", num_args = 1.., required_unless_present = "model")]
    background: Vec<PathBuf>,
    /// How a use becomes a vector
    #[arg(long, default_value = "best")]
    method: MethodName,
    /// The number of topics. With --evaluate, several, separated by commas [default: 8 for lda, or else 50]
    #[arg(long, value_name = "K", value_delimiter = ',')]
    topics: Vec<usize>,
    /// WTMF's weight for the words that a post lacks. With --evaluate, several, separated by commas
    /// [default: 0.0005]
    #[arg(long, value_name = "WEIGHT", value_delimiter = ',')]
    missing_weight: Vec<f64>,
    /// Decides all that is random
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Save the fitted model
    #[arg(long, value_name = "MODEL")]
    out: Option<PathBuf>,
    /// Use a saved model instead of fitting one
    #[arg(long, value_name = "MODEL")]
    #[arg(conflicts_with_all = ["background", "method", "topics", "missing_weight", "seed", "out", "SelectionArgs"])]
    model: Option<PathBuf>,
    /// Print instead how well the similarities agree with the pairs' ratings, overall and by lemma
    #[arg(long)]
    evaluate: bool,
    /// First drop outlying annotators and batches, by the paper's rules
    #[arg(long, requires = "evaluate")]
    drop_outliers: bool,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    read: ReadArgs,
    #[command(flatten)]
    corpus: CorpusArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum MethodName {
    /// Word vectors from the whole background, smoothed over each lemma's uses
    Best,
    /// LDA for each lemma
    Lda,
    /// One LDA for all lemmas
    SharedLda,
    /// HDP for each lemma, with up to --topics topics
    Hdp,
    /// Weighted textual matrix factorisation for each lemma
    Wtmf,
    /// Second-order co-occurrence for each lemma
    Cooccurrence,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Each lemma's background")]
struct SelectionArgs {
    /// Leave the pairs' own texts out, so that no pair's result depends on the others
    #[arg(long)]
    no_pair_texts: bool,
    /// Take only the posts that use the lemma as a noun
    #[arg(long)]
    nouns_only: bool,
    /// Take only the posts with four content words, and 70% of their words in this list
    #[arg(long, value_name = "FILE")]
    word_list: Option<PathBuf>,
    /// Take a random sample if more posts use the lemma
    #[arg(long, value_name = "N", default_value_t = Selection::default().max_posts)]
    max_posts: usize,
    /// Add 4% more posts
    #[arg(long, value_name = "HOW")]
    expand: Option<Expand>,
    /// The medium frequency of a hashtag: uses an hour if posts have times [default: 10 35], or else in all
    /// [default: 10 500]
    #[arg(long, num_args = 2, value_names = ["LOW", "HIGH"], requires = "expand", action = clap::ArgAction::Set)]
    hashtag_band: Vec<f64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Expand {
    /// Posts that share a hashtag of medium frequency with the lemma's
    Hashtags,
    /// As many random posts, as a control
    Random,
}

impl SelectionArgs {
    fn selection(&self) -> Result<Selection> {
        let mut selection =
            Selection { nouns_only: self.nouns_only, max_posts: self.max_posts, ..Selection::default() };
        if let Some(path) = &self.word_list {
            let words = fs::read_to_string(path).with_context(|| path.display().to_string())?;
            selection.filter = Some(PostFilter::new(words.trim_start_matches('\u{feff}').split_whitespace()));
        }
        selection.expansion = self.expand.map_or(Expansion::None, |expand| match expand {
            Expand::Hashtags => Expansion::Hashtags,
            Expand::Random => Expansion::Random,
        });
        if let [low, high] = self.hashtag_band[..] {
            (selection.uses_an_hour, selection.uses) = (low..=high, low.ceil() as u64..=high as u64);
        }
        Ok(selection)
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
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let methods = args.methods()?;
    destination::check_stdout(&args.pairs)?;
    if let Some(path) = &args.out {
        let inputs = args.background.iter().chain([&args.pairs]).chain(&args.selection.word_list);
        destination::check("--out", path, inputs)?;
    }
    let mut pairs = args.pairs().with_context(|| args.pairs.display().to_string())?;
    ensure!(!pairs.as_slice().is_empty(), "{} has no pairs", args.pairs.display());
    ensure!(
        !args.evaluate || pairs.rating_count() > 0,
        "--evaluate needs ratings, in a column called rating"
    );
    if args.drop_outliers {
        let before = pairs.rating_count();
        pairs = pairs.without_outliers()?;
        note(format_args!("dropped {} of {before} ratings", before - pairs.rating_count()));
    }

    let model = if let Some(path) = &args.model {
        Usim::load(path)?
    } else {
        let (selection, targets) = (args.selection.selection()?, pairs.targets());
        let corpus = args.background(&pairs)?;
        note_backgrounds(
            &targets,
            &selection.backgrounds(&corpus, &targets, args.seed)?,
            selection.expansion,
        );
        let params = |(_, method): &(Value, Method)| {
            Usim::params().method(*method).selection(selection.clone()).seed(args.seed)
        };
        if methods.len() > 1 {
            let sweep = pairs.sweep(&corpus, &targets, &Vec::from_iter(&methods), params)?;
            return sweep.runs.iter().try_for_each(|((value, _), run)| print_scores(out, &pairs, value, run));
        }
        params(&methods[0]).fit(&corpus, &targets)?
    };
    if let Some(path) = &args.out {
        model.save(path)?;
    }
    if args.evaluate {
        print_scores(out, &pairs, &methods[0].0, &pairs.evaluate(&model))
    } else {
        print_pairs(out, &pairs, &model)
    }
}

impl Args {
    /// The method at each value of its setting, which is null if it has none.
    fn methods(&self) -> Result<Vec<(Value, Method)>> {
        use MethodName::*;
        let has_topics = matches!(self.method, Lda | SharedLda | Hdp);
        ensure!(has_topics || self.topics.is_empty(), "--topics needs --method lda, shared-lda or hdp");
        ensure!(
            self.method == Wtmf || self.missing_weight.is_empty(),
            "--missing-weight needs --method wtmf"
        );
        ensure!(
            self.topics.len() + self.missing_weight.len() < 2 || self.evaluate && self.out.is_none(),
            "several values of a setting need --evaluate, and cannot be saved"
        );
        let wtmf = |weight: f64| Method::Wtmf(tm_usim::Wtmf::params().missing_weight(weight as f32));
        Ok(match self.method {
            Best => vec![(Value::Null, Method::Best)],
            Cooccurrence => vec![(Value::Null, Method::Cooccurrence)],
            Wtmf => at_each(&self.missing_weight, 0.0005, wtmf),
            Lda => at_each(&self.topics, 8, |topics| Method::Lda { topics }),
            SharedLda => at_each(&self.topics, 50, |topics| Method::SharedLda { topics }),
            Hdp => at_each(&self.topics, 50, |max_topics| Method::Hdp { max_topics }),
        })
    }

    fn pairs(&self) -> Result<Pairs> {
        // The flags for columns and separators speak of the background.
        let ReadOptions { encoding, .. } = self.read.options();
        let options = ReadOptions { encoding, ..ReadOptions::default() };
        if self.pairs != Path::new("-") {
            return Ok(Pairs::from_path(&self.pairs, &options)?);
        }
        ensure!(!self.background.contains(&self.pairs), "standard input cannot be both pairs and background");
        Ok(Pairs::read(io::stdin(), &options)?)
    }

    fn background(&self, pairs: &Pairs) -> Result<Corpus> {
        let mut options = self.read.options();
        options.ignore_time &= self.selection.expand.is_none();
        let own = pairs.texts().filter(|_| !self.selection.no_pair_texts).map(|text| Ok(text.into()));
        self.corpus.build(&self.read, Posts::new(&self.background, options).chain(own))
    }
}

fn at_each<T: Copy + Into<Value>>(
    given: &[T],
    default: T,
    method: impl Fn(T) -> Method,
) -> Vec<(Value, Method)> {
    let values = if given.is_empty() { &[default] } else { given };
    values.iter().map(|&value| (value.into(), method(value))).collect()
}

fn note_backgrounds(targets: &[Target], backgrounds: &[Background], expansion: Expansion) {
    let sizes = backgrounds.iter().map(|background| background.original.len()).zip(targets);
    if let Some((posts, target)) = sizes.min_by_key(|&(posts, _)| posts) {
        note(format_args!("the smallest background is that of {:?}: {posts} posts", target.lemma()));
    }
    if expansion != Expansion::None {
        let added: usize = backgrounds.iter().map(|background| background.added.len()).sum();
        note(format_args!("--expand added {added} posts; --hashtag-band decides which hashtags count"));
    }
}

fn print_pairs(out: &mut Output, pairs: &Pairs, model: &Usim) -> Result<()> {
    let results = model.compare_pairs(pairs.as_slice());
    for (pair, result) in pairs.as_slice().iter().zip(&results) {
        let similarity = result.as_ref().ok();
        out.json_line(&Line {
            lemma: &pair.lemma,
            similarity: similarity.map(|similarity| similarity.cosine),
            rating: similarity.map(|similarity| similarity.rating()),
            note: similarity
                .filter(|s| !s.is_informed)
                .map(|_| "a post has no other word that the model knows"),
            error: result.as_ref().err().map(ToString::to_string),
        })?;
    }
    let mut errors = results.iter().filter_map(|result| result.as_ref().err());
    if let Some(first) = errors.next() {
        note(format_args!(
            "{} of {} pairs have no similarity; the first: {first}",
            errors.count() + 1,
            results.len()
        ));
    }
    Ok(())
}

fn print_scores(out: &mut Output, pairs: &Pairs, setting: &Value, evaluation: &Evaluation) -> Result<()> {
    let fields = |Score { pairs, spearman, .. }: Score| json!({ "pairs": pairs, "spearman": spearman.map(|rho| rho.coefficient), "p_value": spearman.map(|rho| rho.p_value) });
    let mut line = fields(evaluation.overall);
    line["setting"] = setting.clone();
    line["skipped"] = json!(evaluation.skipped);
    line["annotator_agreement"] = json!(pairs.agreement()?);
    line["lemmas"] =
        evaluation.lemmas.iter().map(|(lemma, &score)| (lemma.clone(), fields(score))).collect::<Value>();
    Ok(out.json_line(&line)?)
}
