//! The models on labelled public data, and `update` against one run. No model sees a label.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use tm_benches::{data, timed};
use tm_corpus::{Cleanup, Corpus, Lexicon, Post, ReadOptions, Reader, TokenKind};
use tm_models::{Dmm, Family, Params};

/// Measures the models on public data.
#[derive(Parser)]
enum Command {
    /// DMM's NMI on tweet89 and google-news, with at most 500 clusters
    Clusters {
        /// How many seeds to average over
        #[arg(long, default_value_t = 5)]
        seeds: u64,
    },
    /// JST's and ASUM's accuracy on the movie reviews, with the MPQA lexicon
    Reviews {
        /// The numbers of topics
        #[arg(long, value_delimiter = ',', default_value = "1,10")]
        topics: Vec<usize>,
        /// Make so many sweeps instead of the parameters' own number
        #[arg(long)]
        sweeps: Option<u64>,
    },
    /// Held-out perplexity of the congress tweets fed month by month, against one run on them all
    Months {
        /// The model
        #[arg(long, default_value = "mtm")]
        model: Family,
        /// The number of topics
        #[arg(long, default_value_t = 50)]
        topics: usize,
        /// Take only every nth tweet
        #[arg(long, default_value = "1")]
        every: std::num::NonZeroUsize,
    },
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Clusters { seeds } => clusters(seeds),
        Command::Reviews { topics, sweeps } => reviews(&topics, sweeps),
        Command::Months { model, topics, every } => months(&model.params(topics), every.get()),
    }
}

fn labelled(file: &str) -> Result<Reader<'static>> {
    Ok(Reader::open(data(file)?, &ReadOptions { extra: vec!["label".into()], ..ReadOptions::default() })?)
}

fn clusters(seeds: u64) -> Result<()> {
    println!("| data | parameters | NMI, mean of {seeds} seeds: last sweep | inferred |\n|---|---|---|---|");
    for name in ["tweet89", "google-news"] {
        let builder = Corpus::builder().cleanup(Cleanup::pretokenized()).min_count(1);
        let corpus = builder.try_build(labelled(&format!("clusters/{name}.csv"))?)?;
        let classes: Vec<_> = corpus.posts().map(|post| post.extra(0)).collect();
        for (parameters, params) in [("published", Dmm::paper(500)), ("default", Dmm::params(500))] {
            let mut means = [0.0; 2];
            for seed in 0..seeds {
                let model = params.clone().seed(seed).fit(&corpus)?;
                let mut inferencer = model.inferencer();
                let sampled: Vec<_> = model.placements().map(|at| at.map(|at| at.topic)).collect();
                let inferred: Vec<_> = corpus
                    .posts()
                    .map(|post| Some(inferencer.infer_terms(post.terms(), None).topic))
                    .collect();
                for (mean, clusters) in means.iter_mut().zip([sampled, inferred]) {
                    *mean += tm_eval::clustering(&classes, &clusters)?.nmi / seeds as f64;
                }
            }
            println!("| {name} | {parameters} | {:.3} | {:.3} |", means[0], means[1]);
        }
    }
    Ok(())
}

fn reviews(topics: &[usize], sweeps: Option<u64>) -> Result<()> {
    let corpus = Corpus::builder().try_build(labelled("sentiment/movie-reviews.csv.gz")?)?;
    let lexicon = Lexicon::from_path(data("lexicons/mpqa.tff")?)?;
    println!("| model | parameters | K | sweeps | accuracy, % |\n|---|---|---|---|---|");
    for family in [Family::Jst, Family::Asum] {
        for &topics in topics {
            for (parameters, params) in
                [("published", family.paper(topics)), ("default", family.params(topics))]
            {
                let params = sweeps.into_iter().fold(params, Params::sweeps);
                let model = params.lexicon(lexicon.clone()).fit(&corpus)?;
                let mut inferencer = model.inferencer();
                let right = corpus.posts().filter(|post| {
                    let found = inferencer.infer_terms(post.terms(), None).sentiment;
                    found.is_some_and(|found| found.positive > 0.5) == (post.extra(0) == Some("positive"))
                });
                let accuracy = 100.0 * right.count() as f64 / corpus.len() as f64;
                println!("| {family} | {parameters} | {topics} | {} | {accuracy:.1} |", model.trace().len());
            }
        }
    }
    Ok(())
}

fn months(params: &Params, every: usize) -> Result<()> {
    const SECONDS_A_MONTH: i64 = 2_629_746;
    let reader = Reader::open(data("tweets/congress.csv.gz")?, &ReadOptions::default())?;
    let (train, test) = Corpus::builder().try_build(reader.step_by(every))?.split_by_post(0.05, 1)?;
    let mut months = BTreeMap::<_, Vec<_>>::new();
    for post in train.posts() {
        months
            .entry(post.time().context("a tweet has no time")? / SECONDS_A_MONTH)
            .or_default()
            .push(post.index());
    }
    let months = months.into_values().map(|posts| train.select(posts)).collect::<Result<Vec<_>, _>>()?;
    let (count, mut months) = (months.len(), months.into_iter());
    let (whole, whole_seconds) = timed(|| params.fit(&train));
    let (fed, fed_seconds) = timed(|| {
        let first = params.fit(&months.next().context("there are no tweets")?)?;
        anyhow::Ok(months.try_fold(first, |model, month| model.update(&month))?)
    });
    let (whole, fed) = (whole?, fed?);

    // A word that no month has twice is known only to the single run, so neither is scored on it.
    let known = |name: &&str| fed.words().id(name).or_else(|| fed.hashtags()?.id(name)).is_some();
    let shared = test.posts().map(|post| {
        let terms = post.tokens().zip(post.terms()).filter(|(token, _)| token.kind != TokenKind::Stop);
        let names: Vec<_> = terms.map(|(_, term)| term.text).filter(known).collect();
        Post::from(names.join(" ")).by(test.authors().name(post.author()))
    });
    let test = whole.corpus_builder().build(shared)?;
    let (whole, fed) = (whole.likelihood(&test)?, fed.likelihood(&test)?);
    ensure!(whole.tokens == fed.tokens, "the models scored {} and {} tokens", whole.tokens, fed.tokens);
    let (whole_perplexity, fed_perplexity) =
        whole.perplexity().zip(fed.perplexity()).context("no token was scored")?;
    println!("{} tweets; perplexity of {} held-out tokens", train.len(), whole.tokens);
    println!("one run: {whole_perplexity:.1}, in {whole_seconds:.0} s");
    let change = 100.0 * (fed_perplexity / whole_perplexity - 1.0);
    println!("{count} months: {fed_perplexity:.1} ({change:+.1}%), in {fed_seconds:.0} s");
    Ok(())
}
