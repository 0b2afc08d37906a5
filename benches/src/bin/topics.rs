//! Default MSTM beside BERTopic on labelled sets: how well the topics match the labels, how far seeds agree, coherence,
//! and seconds on one thread. Neither sees a label.

use anyhow::{Context, Result};
use clap::Parser;
use serde::Deserialize;
use tm_benches::{ask_peer, data, on_threads, timed};
use tm_corpus::{Corpus, Post, ReadOptions, Reader, TermKind};
use tm_models::{Mstm, Params, TopicModel};

const SYSTEMS: [&str; 4] = ["microtopic, told K", "microtopic", "BERTopic, told K", "BERTopic"];
const TOP_WORDS: usize = 10;

#[derive(Parser)]
struct Args {
    /// Files in the data folder's `clusters`, each with a column `label`
    #[arg(default_values = ["finance", "complaints", "congress-hashtags", "stackoverflow", "tweet89"])]
    sets: Vec<String>,
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u64).range(2..))]
    seeds: u64,
    /// Leave out BERTopic, for which `PYTHON` must name an interpreter that has it
    #[arg(long)]
    alone: bool,
}

#[derive(Deserialize)]
struct Run {
    /// Of each post.
    topics: Vec<usize>,
    words: Vec<Vec<String>>,
    /// From the texts to those.
    seconds: f64,
}

/// Topics, NMI, adjusted Rand index between seeds, NPMI and seconds.
type Scores = [f64; 5];

fn main() -> Result<()> {
    let args = Args::parse();
    println!(
        "| Set | System | Topics | NMI | ARI between seeds | NPMI | Seconds |\n|---|---|---|---|---|---|---|"
    );
    let mut all = Vec::new();
    for set in &args.sets {
        let scores = measure(set, &args).with_context(|| set.clone())?;
        print(set, &scores);
        all.push(scores);
    }
    let of_system =
        |system: usize| std::array::from_fn(|at| mean(all.iter().map(|scores| scores[system][at])));
    print("mean", &Vec::from_iter((0..all[0].len()).map(of_system)));
    Ok(())
}

fn print(set: &str, scores: &[Scores]) {
    for (system, [topics, nmi, agreement, npmi, seconds]) in SYSTEMS.iter().zip(scores) {
        println!("| {set} | {system} | {topics:.0} | {nmi:.3} | {agreement:.2} | {npmi:.3} | {seconds:.2} |");
    }
}

fn measure(set: &str, args: &Args) -> Result<Vec<Scores>> {
    let options = ReadOptions { extra: vec!["label".into()], ..ReadOptions::default() };
    let mut posts: Vec<Post> =
        Reader::open(data(&format!("clusters/{set}.csv"))?, &options)?.collect::<Result<_, _>>()?;
    let labels: Vec<_> = posts.iter_mut().map(|post| post.extra.remove(0)).collect();
    let classes = std::collections::BTreeSet::from_iter(&labels).len();
    let corpus = Corpus::from_texts(&posts)?;

    let ours = |params: Params| (0..args.seeds).map(|seed| run(&params.clone().seed(seed), &posts)).collect();
    let mut systems: Vec<Vec<Run>> = [Mstm::params(classes), Mstm::params(2).choose_topics()]
        .map(ours)
        .into_iter()
        .collect::<Result<_>>()?;
    if !args.alone {
        let texts: Vec<_> = posts.iter().map(|post| &post.text).collect();
        let terms = corpus.posts().map(|post| {
            Vec::from_iter(post.terms().filter(|term| term.kind != TermKind::Stop).map(|term| term.text))
                .join(" ")
        });
        let job = serde_json::json!({
            "texts": texts, "terms": Vec::from_iter(terms), "classes": classes, "seeds": args.seeds
        });
        let runs: Vec<(Run, Run)> = ask_peer("bertopic_topics.py", &job)?;
        let (told, untold) = runs.into_iter().unzip();
        systems.extend([told, untold]);
    }
    systems.iter().map(|runs| score(runs, &labels, &corpus)).collect()
}

fn run(params: &Params, posts: &[Post]) -> Result<Run> {
    let (found, seconds) = timed(|| {
        on_threads(1, || {
            let model = params.fit(&Corpus::from_texts(posts)?)?;
            let own = |words: Vec<&str>| words.into_iter().map(String::from).collect();
            let words = model.top_words(TOP_WORDS).into_iter().map(own).collect();
            Ok((model.infer_all(posts).into_iter().map(|post| post.topic).collect(), words))
        })
    });
    found.map(|(topics, words)| Run { topics, words, seconds })
}

fn score(runs: &[Run], labels: &[String], corpus: &Corpus) -> Result<Scores> {
    let (mut nmi, mut agreement, mut npmi) = (Vec::new(), Vec::new(), Vec::new());
    for (at, run) in runs.iter().enumerate() {
        nmi.push(tm_eval::clustering(labels, &run.topics)?.nmi);
        npmi.push(tm_eval::corpus_coherence(&run.words, corpus)?.npmi);
        for earlier in &runs[..at] {
            agreement.push(tm_eval::clustering(&earlier.topics, &run.topics)?.adjusted_rand);
        }
    }
    let topics = mean(runs.iter().map(|run| run.words.len() as f64));
    Ok([topics, mean(nmi), mean(agreement), mean(npmi), mean(runs.iter().map(|run| run.seconds))])
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<_> = values.into_iter().collect();
    values.iter().sum::<f64>() / values.len() as f64
}
