//! The models in which each token takes a topic.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::json;
use tm_benches::ask_peer;
use tm_corpus::Corpus;
use tm_models::{Hdp, Jst, Lda, Params};

use crate::mallet::Mallet;
use crate::run::{Point, rate, trace};
use crate::source::{Source, documents};
use crate::{Sizes, or, print_head};

/// For each topic.
pub const ALPHA: f64 = 0.1;
pub const BETA: f64 = 0.01;
const SOURCES: [Source; 2] = [Source::Congress, Source::Reviews];
/// We give up on a peer's likelihood after so many times its sweeps.
const PATIENCE: u64 = 4;

pub fn params(topics: usize) -> Params {
    Lda::paper(topics).alpha(ALPHA).beta(BETA)
}

#[derive(Deserialize)]
struct Tomotopy {
    end: Point,
    /// Those that have any tokens.
    topics: usize,
}

fn tomotopy(model: &str, corpus: &Corpus, topics: usize, threads: usize, sweeps: u64) -> Result<Tomotopy> {
    let job = json!({
        "model": model, "documents": documents(corpus), "topics": topics, "threads": threads, "sweeps": sweeps,
        "alpha": if model == "hdp" { 1.0 } else { ALPHA }, "beta": BETA,
    });
    ask_peer("tomotopy_train.py", &job)
}

fn rate_and_ratio(ours: f64, peer: Option<Point>, corpus: &Corpus) -> String {
    peer.map(|end| end.rate(corpus)).map_or("|".into(), |peer| format!("{peer:.2} | {:.1}x", ours / peer))
}

pub fn speed(sizes: &Sizes) -> Result<()> {
    for source in or(&sizes.data, &SOURCES) {
        let corpus = source.corpus(sizes.posts.unwrap_or(50_000))?;
        let mallet = (!sizes.alone).then(|| Mallet::new(&corpus)).transpose()?;
        print_head(
            &format!("LDA: {}", source.describe(&corpus)),
            "K | threads | sweeps | ours | MALLET | ratio | tomotopy | ratio | to MALLET's likelihood | to tomotopy's",
        );
        let own: &[_] = if source == Source::Reviews { &[20, 100, 1000] } else { &[20, 50, 100, 500, 1000] };
        for topics in or(&sizes.topics, own) {
            let sweeps = sizes.sweeps.unwrap_or(if topics <= 100 { 40 } else { 20 });
            for threads in or(&sizes.threads, &[1, 2]) {
                let mut peers = [None; 2];
                if let Some(mallet) = &mallet {
                    peers[0] = mallet.train(topics, threads, sweeps)?.trace.pop();
                    peers[1] = Some(tomotopy("lda", &corpus, topics, threads, sweeps)?.end);
                }
                let reaches = |point: &Point, peer: &Point| point.log_likelihood >= peer.log_likelihood;
                let ours = trace(params(topics), &corpus, threads, |point| {
                    let reached = peers.iter().flatten().all(|peer| reaches(point, peer));
                    point.sweep >= if reached { sweeps } else { PATIENCE * sweeps }
                })?;
                let rate = ours[sweeps as usize - 1].rate(&corpus);
                let by_sweep = peers.map(|peer| rate_and_ratio(rate, peer, &corpus)).join(" | ");
                let race = |peer: Point| match ours.iter().find(|point| reaches(point, &peer)) {
                    Some(point) => format!("{:.1}x, in {} sweeps", peer.seconds / point.seconds, point.sweep),
                    None => "not reached".into(),
                };
                let races = peers.map(|peer| peer.map(race).unwrap_or_default()).join(" | ");
                println!("| {topics} | {threads} | {sweeps} | {rate:.1} | {by_sweep} | {races} |");
            }
        }
    }
    Ok(())
}

pub fn likelihood(sizes: &Sizes) -> Result<()> {
    let sweeps = sizes.sweeps.unwrap_or(200);
    for source in or(&sizes.data, &[Source::Congress]) {
        let corpus = source.corpus(sizes.posts.unwrap_or(50_000))?;
        let mallet = Mallet::new(&corpus)?;
        print_head(
            &format!("LDA's joint log-likelihood per token, on one thread: {}", source.describe(&corpus)),
            "K | sweep | ours | MALLET | difference | our seconds | MALLET's",
        );
        for topics in or(&sizes.topics, &[50]) {
            let ours = trace(params(topics), &corpus, 1, |point| point.sweep >= sweeps)?;
            let theirs = mallet.train(topics, 1, sweeps)?.trace;
            for peer in theirs.iter().filter(|point| [20, 50, 100, sweeps].contains(&point.sweep)) {
                let Point { sweep, seconds, log_likelihood } =
                    ours.get(peer.sweep as usize - 1).context("MALLET made more sweeps")?;
                println!(
                    "| {topics} | {sweep} | {log_likelihood:.3} | {:.3} | {:+.3} | {seconds:.2} | {:.2} |",
                    peer.log_likelihood,
                    log_likelihood - peer.log_likelihood,
                    peer.seconds
                );
            }
        }
    }
    Ok(())
}

pub fn jst(sizes: &Sizes) -> Result<()> {
    let sweeps = sizes.sweeps.unwrap_or(30);
    for source in or(&sizes.data, &SOURCES) {
        let corpus = source.corpus(sizes.posts.unwrap_or(50_000))?;
        print_head(
            &format!("JST with 2 sentiments, over {sweeps} sweeps: {}", source.describe(&corpus)),
            "K | threads | JST | tomotopy's LDA at 2K | ratio",
        );
        for topics in or(&sizes.topics, &[10, 50]) {
            for threads in or(&sizes.threads, &[1, 2]) {
                let ours = rate(Jst::paper(topics).alpha(ALPHA).beta(BETA), &corpus, threads, sweeps)?;
                let peer = (!sizes.alone).then(|| tomotopy("lda", &corpus, 2 * topics, threads, sweeps));
                let peer = rate_and_ratio(ours, peer.transpose()?.map(|peer| peer.end), &corpus);
                println!("| {topics} | {threads} | {ours:.1} | {peer} |");
            }
        }
    }
    Ok(())
}

pub fn hdp(sizes: &Sizes) -> Result<()> {
    let sweeps = sizes.sweeps.unwrap_or(20);
    for source in or(&sizes.data, &SOURCES) {
        let corpus = source.corpus(sizes.posts.unwrap_or(50_000))?;
        print_head(
            &format!("HDP, from K topics, over {sweeps} sweeps: {}", source.describe(&corpus)),
            "K | threads | ours | tomotopy | ratio | tomotopy's topics at the end",
        );
        for topics in or(&sizes.topics, &[50]) {
            for threads in or(&sizes.threads, &[1, 2]) {
                let ours = rate(Hdp::paper(topics).beta(BETA), &corpus, threads, sweeps)?;
                let peer =
                    (!sizes.alone).then(|| tomotopy("hdp", &corpus, topics, threads, sweeps)).transpose()?;
                let live = peer.as_ref().map(|peer| peer.topics.to_string()).unwrap_or_default();
                let peer = rate_and_ratio(ours, peer.map(|peer| peer.end), &corpus);
                println!("| {topics} | {threads} | {ours:.1} | {peer} | {live} |");
            }
        }
    }
    Ok(())
}
