//! Compares the tokenizer with NLTK's. `PYTHON` names an interpreter that has NLTK.
//!
//! - `text accuracy`: token F1 on the ARK tweets, beside NLTK's TweetTokenizer.
//! - `text speed`: raw text to token ids, beside NLTK's TweetTokenizer.

use std::collections::HashMap;
use std::hint::black_box;

use anyhow::{Result, bail, ensure};
use tm_benches::{TWEET_FILES, ask_peer, data, on_threads, timed};
use tm_corpus::{Corpus, ReadOptions, Reader, decode_entities, tokenize};

/// NLTK is timed on this many posts, spread over the file.
const NLTK_SAMPLE: usize = 10_000;

fn main() -> Result<()> {
    match std::env::args().nth(1).as_deref() {
        Some("accuracy") => accuracy(),
        Some("speed") => speed(),
        _ => bail!("usage: text accuracy|speed"),
    }
}

fn accuracy() -> Result<()> {
    let (mut texts, mut gold) = (Vec::new(), Vec::new());
    for line in std::fs::read_to_string(data("tokens/ark-oct27.jsonl")?)?.lines() {
        let mut tweet: serde_json::Value = serde_json::from_str(line)?;
        texts.push(serde_json::from_value::<String>(tweet["text"].take())?);
        gold.push(serde_json::from_value::<Vec<String>>(tweet["tokens"].take())?);
    }
    let tokens =
        |text: &String| tokenize(&decode_entities(text)).map(|token| token.text.to_owned()).collect();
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
    println!("posts a second            NLTK    tokens only   ids, 1 thread   ids, 2 threads");
    for file in TWEET_FILES {
        let reader = Reader::open(data(file)?, &ReadOptions::default())?;
        let texts = reader.map(|post| Ok(post?.text)).collect::<Result<Vec<_>>>()?;
        let sample: Vec<_> = texts.iter().step_by(texts.len() / NLTK_SAMPLE).cloned().collect();
        let nltk = sample.len() as f64 / nltk(&sample)?.1;
        let count_tokens =
            || black_box(texts.iter().map(|text| tokenize(&decode_entities(text)).count()).sum::<usize>());
        let build = || Corpus::from_texts(texts.iter().map(String::as_str));
        let (_, tokenizing) = timed(count_tokens);
        let (corpus, one) = on_threads(1, || Ok(timed(build)))?;
        let (same, two) = on_threads(2, || Ok(timed(build)))?;
        ensure!(corpus? == same?, "two threads gave another corpus than one");
        print!("{file:22} {nltk:7.0}");
        for rate in [tokenizing, one, two].map(|seconds| texts.len() as f64 / seconds) {
            print!(" {rate:9.0} {:4.0}x", rate / nltk);
        }
        println!();
    }
    Ok(())
}

/// NLTK's tokens, and the seconds that it took over them.
fn nltk(texts: &[String]) -> Result<(Vec<Vec<String>>, f64)> {
    ask_peer("nltk_tokenizer.py", &texts)
}
