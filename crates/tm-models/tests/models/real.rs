//! On real tweets.

use std::path::PathBuf;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use tm_corpus::{Corpus, Post, ReadOptions, Reader};
use tm_models::{Family, Lda, Model, Mstm, Mtm, Params, Schedule, TopicModel};

use crate::to_the_end;

/// The blocked schedule's mean log-likelihood per token less the exact one's, and the standard error of that.
fn gap(params: &Params, posts: usize, seeds: u64) -> (f64, f64) {
    let path = PathBuf::from(std::env::var_os("MICROTOPIC_DATA").unwrap()).join("tweets/congress.csv.gz");
    let corpus = Corpus::builder()
        .try_build(Reader::open(path, &ReadOptions::default()).unwrap().take(posts))
        .unwrap();
    let [exact, blocked] = [Schedule::Exact, Schedule::Blocked].map(|schedule| {
        let run = |seed| to_the_end(params.clone().schedule(schedule).seed(seed).start(&corpus).unwrap());
        // An exact run takes one thread.
        let runs: Vec<_> = (0..seeds).into_par_iter().map(|seed| run(seed).log_likelihood()).collect();
        let mean = runs.iter().sum::<f64>() / seeds as f64;
        (mean, runs.iter().map(|run| (run - mean).powi(2)).sum::<f64>() / (seeds * (seeds - 1)) as f64)
    });
    (blocked.0 - exact.0, (blocked.1 + exact.1).sqrt())
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn blocked_mtm_and_lda_reach_the_likelihood_of_exact_sampling() {
    for (params, posts) in [(Mtm::paper(20), 20_000), (Lda::paper(20), 10_000)] {
        let (gap, error) = gap(&params.sweeps(60), posts, 5);
        println!("gap {gap:.4}, error {error:.4}");
        // LDA's own gap is about 0.01, so five seeds fall on either side of that.
        assert!(gap.abs() < 0.01 + 2.0 * error, "{gap}");
    }
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn so_do_the_other_models() {
    use Family::{Asum, Dmm, Hdp, Jst, Mstm, SentenceLda, TwitterLda};
    let models =
        [(Mstm, 10), (Dmm, 20), (SentenceLda, 20), (Asum, 10), (TwitterLda, 20), (Jst, 10), (Hdp, 20)];
    // Three seeds would leave HDP's gap at the edge of its bound.
    let seeds = |family| if family == Hdp { 5 } else { 3 };
    let gaps =
        models.map(|(family, topics)| (family, gap(&family.paper(topics).sweeps(60), 10_000, seeds(family))));
    println!("gap and error: {gaps:.4?}");
    assert!(gaps.iter().all(|(_, (gap, error))| gap.abs() < 0.01 + 2.0 * error), "{gaps:.4?}");
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn a_long_chain_of_fading_updates_keeps_its_topics() {
    let path = PathBuf::from(std::env::var_os("MICROTOPIC_DATA").unwrap()).join("sentiment/airline.csv");
    let mut posts: Vec<_> =
        Reader::open(path, &ReadOptions::default()).unwrap().map(Result::unwrap).collect();
    posts.shuffle(&mut rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1));
    let corpus = |posts: &[Post]| Corpus::from_texts(posts).unwrap();
    let (first, held_out) = (Mstm::params(14).fit(&corpus(&posts[..2_000])).unwrap(), &posts[12_000..]);

    let [before, after] =
        [&first, &first.update(&corpus(&posts[2_000..2_001])).unwrap()].map(|it| it.infer_all(held_out));
    let moved = before.iter().zip(after).filter(|(before, after)| before.topic != after.topic).count();
    let update = |model: Model, batch| model.updating(0.8).fit(&corpus(batch)).unwrap();
    let last = posts[2_000..12_000].chunks(100).fold(first.clone(), update);
    let [first, last] = [first, last].map(|model| {
        let distinct = std::collections::BTreeSet::from_iter(model.top_words(10).concat()).len();
        (model.likelihood(&corpus(held_out)).unwrap().perplexity().unwrap(), distinct as f64 / 140.0)
    });
    println!(
        "one post moves {moved} of {}; perplexity and diversity go from {first:.2?} to {last:.2?}",
        held_out.len()
    );
    assert!(100 * moved < held_out.len() && last.0 < 1.2 * first.0 && last.1 > 0.85 * first.1);
}
