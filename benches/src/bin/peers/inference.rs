//! New posts under a trained model, on one thread.

use std::hint::black_box;

use anyhow::Result;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::Deserialize;
use serde_json::json;
use tm_benches::{ask_peer, timed};
use tm_gibbs::{Assignment, Context, Estimates, Kind, Mixing, Options, Sampler, Spec, Unit};
use tm_models::Mstm;

use crate::lda::{ALPHA, BETA};
use crate::source::{Source, documents};
use crate::{Sizes, or, print_head};

const NEW_TEXTS: usize = 20_000;
const NEW_DOCUMENTS: usize = 500;
const REFERENCE_SWEEPS: usize = 4_000;

pub fn against_vader(sizes: &Sizes) -> Result<()> {
    let (posts, topics) = (sizes.posts.unwrap_or(100_000), or(&sizes.topics, &[50])[0]);
    print_head(
        &format!(
            "Raw text to topic and sentiment: MSTM, K = {topics}, from {posts} posts, on the next {NEW_TEXTS}"
        ),
        "data | our posts/s | vaderSentiment's | ratio | `Model::infer`, median µs | 99th percentile",
    );
    for source in or(&sizes.data, &[Source::Congress, Source::General]) {
        let model = Mstm::params(topics).sweeps(sizes.sweeps.unwrap_or(30)).fit(&source.corpus(posts)?)?;
        let texts = source.posts()?.skip(posts).take(NEW_TEXTS).map(|post| Ok(post?.text));
        let texts = texts.collect::<Result<Vec<_>>>()?;
        anyhow::ensure!(!texts.is_empty(), "{source} has no posts after the first {posts}");
        let mut inferencer = model.inferencer();
        let ((), seconds) =
            timed(|| texts.iter().for_each(|text| _ = black_box(inferencer.infer(text, None))));
        let mut latencies: Vec<_> =
            texts.iter().map(|text| timed(|| black_box(model.infer(text))).1).collect();
        latencies.sort_by(f64::total_cmp);
        let [median, slow] = [50, 99].map(|percent| 1e6 * latencies[texts.len() * percent / 100]);
        let peer_seconds: f64 = ask_peer("vader_speed.py", &texts)?;
        let [ours, peer] = [seconds, peer_seconds].map(|seconds| texts.len() as f64 / seconds);
        println!("| {source} | {ours:.0} | {peer:.0} | {:.1}x | {median:.1} | {slow:.1} |", ours / peer);
    }
    Ok(())
}

#[derive(Deserialize)]
struct Tomotopy {
    /// Its training documents, and the topic of each of their tokens.
    documents: Vec<Vec<u32>>,
    topics: Vec<u16>,
    attempts: Vec<Attempt>,
}

#[derive(Deserialize)]
struct Attempt {
    method: String,
    seconds: f64,
    thetas: Vec<Vec<f32>>,
}

/// tomotopy trains the model, and we take over its counts, so both read the posts under the same topics.
pub fn against_tomotopy(sizes: &Sizes) -> Result<()> {
    let topics = or(&sizes.topics, &[50])[0];
    for source in or(&sizes.data, &[Source::Congress]) {
        let corpus = source.corpus(sizes.posts.unwrap_or(30_000))?;
        let mut old = documents(&corpus);
        let mut new = old.split_off(old.len() - NEW_DOCUMENTS.min(old.len() / 2));
        let known = renumber(&mut old, &mut new);
        let job = json!({
            "documents": old, "new_documents": new, "topics": topics, "alpha": ALPHA, "beta": BETA,
            "sweeps": sizes.sweeps.unwrap_or(50),
        });
        let peer: Tomotopy = ask_peer("tomotopy_infer.py", &job)?;

        let spec = Spec::tokens(Mixing::symmetric(topics, ALPHA), Kind::symmetric(known, BETA));
        let assignment = Assignment { components: peer.topics, ..Assignment::default() };
        let estimates =
            Sampler::resume(spec, &units(peer.documents), Options::default(), &assignment)?.estimates()?;
        let reference: Vec<_> = new.iter().map(|words| posterior_theta(&estimates, words)).collect();
        let (new, mut inferencer) = (units(new), estimates.inferencer());
        let theta = |document| inferencer.proportions(Context::Prior, document).map(<[f32]>::to_vec);
        let (thetas, seconds) = timed(|| new.chunks(1).map(theta).collect::<Result<_, _>>());
        let thetas = thetas?;

        print_head(
            &format!("LDA's theta for {} new posts, K = {topics}: {}", new.len(), source.describe(&corpus)),
            "method | mean total variation from a long run | posts/s | time against ours",
        );
        for attempt in [Attempt { method: "ours".into(), seconds, thetas }].iter().chain(&peer.attempts) {
            let pairs = attempt.thetas.iter().flatten().zip(reference.iter().flatten());
            let error = pairs.map(|(&found, exact)| (f64::from(found) - exact).abs() / 2.0).sum::<f64>();
            let (posts, ratio) = (new.len() as f64, attempt.seconds / seconds);
            println!(
                "| {} | {:.3} | {:.0} | {ratio:.1}x |",
                attempt.method,
                error / posts,
                posts / attempt.seconds
            );
        }
    }
    Ok(())
}

/// Numbers the words of `old` without gaps, drops all others from `new`, and says how many there are.
fn renumber(old: &mut [Vec<u32>], new: &mut Vec<Vec<u32>>) -> usize {
    let mut known = old.concat();
    known.sort_unstable();
    known.dedup();
    for words in old.iter_mut().chain(new.iter_mut()) {
        *words = words.iter().filter_map(|word| known.binary_search(word).ok()).map(|id| id as u32).collect();
    }
    new.retain(|words| !words.is_empty());
    known.len()
}

fn units(documents: Vec<Vec<u32>>) -> Vec<Unit> {
    (0..).zip(documents).map(|(group, words)| Unit::new(group, [words])).collect()
}

/// The posterior mean of a document's proportions, by a long run of Gibbs sampling under fixed topics.
fn posterior_theta(estimates: &Estimates, words: &[u32]) -> Vec<f64> {
    let topics = estimates.spec().mixing.topics();
    let phi = |&word: &u32| (0..topics).map(|topic| estimates.probability(0, word, topic)).collect();
    let phis: Vec<Vec<f64>> = words.iter().map(phi).collect();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut shares, mut sums, mut theta) = (vec![ALPHA; topics], vec![0.0; topics], vec![0.0; topics]);
    let mut assigned = vec![None; words.len()];
    for _ in 0..REFERENCE_SWEEPS {
        for (phi, own) in phis.iter().zip(&mut assigned) {
            own.iter().for_each(|&topic: &usize| shares[topic] -= 1.0);
            let mut total = 0.0;
            for (sum, (share, phi)) in sums.iter_mut().zip(shares.iter().zip(phi)) {
                total += share * phi;
                *sum = total;
            }
            let mark = rng.random::<f64>() * total;
            shares[*own.insert(sums.partition_point(|&sum| sum < mark))] += 1.0;
        }
        theta.iter_mut().zip(&shares).for_each(|(theta, share)| *theta += share);
    }
    let total: f64 = theta.iter().sum();
    theta.iter().map(|theta| theta / total).collect()
}
