//! Measures the tokenizer and the corpus. `PYTHON` names an interpreter that has NLTK.
//!
//! - `text accuracy`: token F1 on the ARK tweets, beside NLTK's TweetTokenizer.
//! - `text speed`: raw text to token ids, beside NLTK's TweetTokenizer.
//! - `text load`: the time to load all tweets, and the memory that their corpus holds.

use std::collections::HashMap;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use tm_benches::data;
use tm_corpus::{Corpus, Post, ReadOptions, Reader, decode_entities, tokenize};

const TWEET_FILES: [&str; 3] = ["tweets/general.tsv.gz", "tweets/congress.csv.gz", "tweets/bots.tsv.gz"];
/// NLTK is timed on this many posts, spread over the file.
const NLTK_SAMPLE: usize = 10_000;
const REPEATS: usize = 3;

fn main() -> Result<()> {
    match std::env::args().nth(1).as_deref() {
        Some("accuracy") => accuracy(),
        Some("speed") => speed(),
        Some("load") => load(),
        _ => bail!("usage: text accuracy|speed|load"),
    }
}

fn accuracy() -> Result<()> {
    let (mut texts, mut gold) = (Vec::new(), Vec::new());
    for line in std::fs::read_to_string(data("tokens/ark-oct27.jsonl")?)?.lines() {
        let mut tweet: serde_json::Value = serde_json::from_str(line)?;
        texts.push(serde_json::from_value::<String>(tweet["text"].take())?);
        gold.push(serde_json::from_value::<Vec<String>>(tweet["tokens"].take())?);
    }
    let tokens = |text: &String| tokenize(&decode_entities(text)).map(|token| token.text.to_owned()).collect();
    println!("microtopic  token F1 {:.4}", f1(&texts.iter().map(tokens).collect::<Vec<_>>(), &gold));
    println!("NLTK        token F1 {:.4}", f1(&nltk(&texts)?.0, &gold));
    Ok(())
}

/// Each post's tokens are compared as a bag, since NLTK rewrites some and so gives no spans.
fn f1(found: &[Vec<String>], gold: &[Vec<String>]) -> f64 {
    let (mut unmatched, mut total) = (0, 0);
    for (found, gold) in found.iter().zip(gold) {
        let mut surplus = HashMap::<&str, i64>::new();
        found.iter().for_each(|token| *surplus.entry(token).or_default() += 1);
        gold.iter().for_each(|token| *surplus.entry(token).or_default() -= 1);
        unmatched += surplus.values().map(|count| count.abs()).sum::<i64>();
        total += found.len() + gold.len();
    }
    1.0 - unmatched as f64 / total as f64
}

fn speed() -> Result<()> {
    println!("posts a second            NLTK   1 thread  2 threads   1 thread / NLTK");
    for file in TWEET_FILES {
        let texts = reader(file)?.map(|post| Ok(post?.text)).collect::<Result<Vec<_>>>()?;
        let sample: Vec<_> = texts.iter().step_by(texts.len() / NLTK_SAMPLE).cloned().collect();
        let nltk = sample.len() as f64 / nltk(&sample)?.1;
        let (one, corpus) = posts_a_second(&texts, 1)?;
        let (two, same) = posts_a_second(&texts, 2)?;
        ensure!(corpus == same, "two threads gave another corpus than one");
        println!("{file:22} {nltk:7.0} {one:10.0} {two:10.0} {:16.0}x", one / nltk);
    }
    Ok(())
}

/// The best rate of a few builds with the default settings.
fn posts_a_second(texts: &[String], threads: usize) -> Result<(f64, Corpus)> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let builds = (0..REPEATS).map(|_| {
        let start = Instant::now();
        let corpus = pool.install(|| Corpus::from_texts(texts.iter().map(String::as_str)))?;
        Ok((texts.len() as f64 / start.elapsed().as_secs_f64(), corpus))
    });
    builds.collect::<Result<Vec<_>>>()?.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).context("no builds")
}

fn load() -> Result<()> {
    let start = Instant::now();
    let readers = TWEET_FILES.into_iter().map(reader).collect::<Result<Vec<_>>>()?;
    let corpus = Corpus::builder().try_build::<Post, _>(readers.into_iter().flatten())?;
    println!("{corpus:?}\nloaded in {:.2} s", start.elapsed().as_secs_f64());
    Ok(())
}

fn reader(file: &str) -> Result<Reader<'static>> {
    Ok(Reader::open(data(file)?, &ReadOptions::default())?)
}

/// NLTK's tokens, and the seconds that it took over them.
fn nltk(texts: &[String]) -> Result<(Vec<Vec<String>>, f64)> {
    let mut python = Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()))
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/peers/nltk_tokenizer.py"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .context("set PYTHON to an interpreter that has NLTK")?;
    python.stdin.take().context("no pipe to Python")?.write_all(&serde_json::to_vec(texts)?)?;
    serde_json::from_slice(&python.wait_with_output()?.stdout).context("NLTK gave no result")
}
