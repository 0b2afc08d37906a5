//! Times one WTMF iteration at 100 dimensions beside `implicit`'s conjugate-gradient ALS on the same matrix.
//!
//! `wtmf [POSTS...]` takes that many of the congress tweets. `PYTHON` names an interpreter that has `implicit`.

use std::io::{BufWriter, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use tm_benches::{on_threads, timed};
use tm_corpus::{Corpus, ReadOptions, Reader};
use tm_usim::{Wtmf, WtmfTrainer};

const ITERATIONS: usize = 5;

fn main() -> Result<()> {
    let sizes: Vec<usize> = std::env::args().skip(1).map(|size| size.parse()).collect::<Result<_, _>>()?;
    println!("| Posts | Words | Entries | WTMF, ms | implicit, ms | Ratio |\n|---|---|---|---|---|---|");
    for size in if sizes.is_empty() { vec![1000, 9500, 95_000] } else { sizes } {
        let reader = Reader::open(tm_benches::data("tweets/congress.csv.gz")?, &ReadOptions::default())?;
        let corpus = Corpus::builder().try_build(reader.take(size))?;
        let mut trainer = Wtmf::params().trainer(&corpus)?;
        let ours = on_threads(1, || fastest_iteration(&mut trainer))?;
        let theirs = implicit(&trainer)?;
        let (words, entries) = (corpus.words().len() + corpus.hashtags().len(), trainer.entries().count());
        let (ratio, ours, theirs) = (theirs / ours, ours * 1e3, theirs * 1e3);
        println!("| {} | {words} | {entries} | {ours:.1} | {theirs:.1} | {ratio:.1} |", corpus.len());
    }
    Ok(())
}

/// In seconds. Fails if the objective ever rises.
fn fastest_iteration(trainer: &mut WtmfTrainer) -> Result<f64> {
    let (mut fastest, mut objective) = (f64::INFINITY, trainer.objective());
    for _ in 0..ITERATIONS {
        fastest = fastest.min(timed(|| trainer.step()).1);
        let before = std::mem::replace(&mut objective, trainer.objective());
        ensure!(objective <= before, "the objective rose from {before} to {objective}");
    }
    Ok(fastest)
}

/// The peer's fastest iteration, in seconds.
fn implicit(trainer: &WtmfTrainer) -> Result<f64> {
    let mut peer = Command::new(std::env::var("PYTHON").unwrap_or_else(|_| "python3".into()))
        .args([concat!(env!("CARGO_MANIFEST_DIR"), "/peers/implicit_als.py"), &ITERATIONS.to_string()])
        .env("OPENBLAS_NUM_THREADS", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .context("cannot start Python")?;
    let mut matrix = BufWriter::new(peer.stdin.take().context("no pipe to the peer")?);
    trainer.entries().try_for_each(|(post, word, value)| writeln!(matrix, "{post} {word} {value}"))?;
    drop(matrix);
    String::from_utf8(peer.wait_with_output()?.stdout)?.trim().parse().context("the peer gave no time")
}
