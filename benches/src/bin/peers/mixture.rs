//! The models in which a post or a sentence takes one topic.

use anyhow::{Result, ensure};
use serde_json::json;
use tm_benches::{ask_peer, on_threads, timed};
use tm_models::{Asum, Dmm, Document, Mstm, Mtm, SentenceLda, TwitterLda};

use crate::equation1::PlainMtm;
use crate::run::{Point, rate};
use crate::source::{Source, documents};
use crate::{Sizes, or, print_head};

const TWEETS: [Source; 2] = [Source::Congress, Source::General];
/// The sweeps that are timed after the burn-in. The plain sampler makes one.
const LATER_SWEEPS: u64 = 10;

pub fn against_equation(sizes: &Sizes) -> Result<()> {
    let burn_in = sizes.sweeps.unwrap_or(40);
    for source in or(&sizes.data, &TWEETS) {
        let corpus = source.corpus(sizes.posts.unwrap_or(200_000))?;
        let rate = |sweep, seconds| Point { sweep, seconds, ..Point::default() }.rate(&corpus);
        print_head(
            &format!(
                "MTM against equation 1, from the state after {burn_in} sweeps: {}",
                source.describe(&corpus)
            ),
            "K | MTM until then | equation 1 | MTM | ratio | MTM, two threads | two against one",
        );
        for topics in or(&sizes.topics, &[100, 200]) {
            let mut sampler = Mtm::paper(topics).start(&corpus)?.sampler().clone();
            let sweep = |sampler: &mut tm_gibbs::Sampler, sweeps, threads| {
                let mut moved = 0.0;
                let seconds =
                    on_threads(threads, || Ok(timed(|| (0..sweeps).for_each(|_| moved = sampler.sweep())).1));
                seconds.map(|seconds| (rate(sweeps, seconds), moved))
            };
            let (early, moved) = sweep(&mut sampler, burn_in, 1)?;
            let mut plain = PlainMtm::new(&corpus, topics, &sampler.assignment().components);
            let (plain_moved, seconds) = timed(|| plain.sweep());
            ensure!(
                (plain_moved - moved).abs() < 0.05,
                "the two samplers move {plain_moved} and {moved} of the posts"
            );
            let plain = rate(1, seconds);
            let (one, _) = sweep(&mut sampler.clone(), LATER_SWEEPS, 1)?;
            let (two, _) = sweep(&mut sampler, LATER_SWEEPS, 2)?;
            println!(
                "| {topics} | {early:.1} | {plain:.2} | {one:.1} | {:.1}x | {two:.1} | {:.2}x |",
                one / plain,
                two / one
            );
        }
    }
    Ok(())
}

pub fn against_gsdmm(sizes: &Sizes) -> Result<()> {
    let sweeps = sizes.sweeps.unwrap_or(30);
    for source in or(&sizes.data, &TWEETS) {
        let corpus = source.corpus(sizes.posts.unwrap_or(20_000))?;
        print_head(
            &format!(
                "Against topica's GSDMM, which has one thread, over {sweeps} sweeps: {}",
                source.describe(&corpus)
            ),
            "K | threads | topica | DMM | ratio | MTM | ratio",
        );
        for topics in or(&sizes.topics, &[100]) {
            let job = json!({ "documents": documents(&corpus), "topics": topics, "sweeps": sweeps });
            let seconds = ask_peer("topica_gsdmm.py", &job)?;
            let peer = Point { sweep: sweeps, seconds, ..Point::default() }.rate(&corpus);
            for threads in or(&sizes.threads, &[1, 2]) {
                let dmm = rate(Dmm::paper(topics), &corpus, threads, sweeps)?;
                let mtm = rate(Mtm::paper(topics), &corpus, threads, sweeps)?;
                let (dmm_ratio, mtm_ratio) = (dmm / peer, mtm / peer);
                println!(
                    "| {topics} | {threads} | {peer:.2} | {dmm:.1} | {dmm_ratio:.0}x | {mtm:.1} | {mtm_ratio:.0}x |"
                );
            }
        }
    }
    Ok(())
}

pub fn against_mtm(sizes: &Sizes) -> Result<()> {
    let sweeps = sizes.sweeps.unwrap_or(30);
    for source in or(&sizes.data, &[Source::Congress]) {
        let corpus = source.corpus(sizes.posts.unwrap_or(100_000))?;
        print_head(
            &format!("Against MTM, over {sweeps} sweeps: {}", source.describe(&corpus)),
            "model | components | threads | rate | time against MTM's",
        );
        for components in or(&sizes.topics, &[100]) {
            let models = [
                ("MSTM", Mstm::paper(components / 2)),
                ("DMM", Dmm::paper(components)),
                ("sentence-LDA by post", SentenceLda::paper(components)),
                ("sentence-LDA by author", SentenceLda::paper(components).document(Document::Author)),
                ("ASUM by post", Asum::paper(components / 2)),
                ("ASUM by author", Asum::paper(components / 2).document(Document::Author)),
                ("Twitter-LDA", TwitterLda::paper(components)),
            ];
            for threads in or(&sizes.threads, &[1, 2]) {
                let mtm = rate(Mtm::paper(components), &corpus, threads, sweeps)?;
                let print = |name: &str, rate: f64| {
                    println!("| {name} | {components} | {threads} | {rate:.1} | {:.2}x |", mtm / rate);
                };
                print("MTM", mtm);
                for (name, params) in &models {
                    print(name, rate(params.clone(), &corpus, threads, sweeps)?);
                }
            }
        }
    }
    Ok(())
}
