//! On real tweets.

use std::path::PathBuf;

use tm_corpus::{Corpus, ReadOptions, Reader};
use tm_models::{Family, Lda, Mtm, Params, Schedule};

use crate::to_the_end;

const SEEDS: u64 = 5;

/// The blocked schedule's mean log-likelihood per token less the exact one's, and the standard error of that.
fn gap(params: &Params, posts: usize) -> (f64, f64) {
    let path = PathBuf::from(std::env::var_os("MICROTOPIC_DATA").unwrap()).join("tweets/congress.csv.gz");
    let corpus = Corpus::builder()
        .try_build(Reader::open(path, &ReadOptions::default()).unwrap().take(posts))
        .unwrap();
    let [exact, blocked] = [Schedule::Exact, Schedule::Blocked].map(|schedule| {
        let run = |seed| to_the_end(params.clone().schedule(schedule).seed(seed).start(&corpus).unwrap());
        let runs: Vec<_> = (0..SEEDS).map(|seed| run(seed).log_likelihood()).collect();
        let mean = runs.iter().sum::<f64>() / SEEDS as f64;
        (mean, runs.iter().map(|run| (run - mean).powi(2)).sum::<f64>() / (SEEDS * (SEEDS - 1)) as f64)
    });
    (blocked.0 - exact.0, (blocked.1 + exact.1).sqrt())
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn blocked_mtm_and_lda_reach_the_likelihood_of_exact_sampling() {
    for (params, posts) in [(Mtm::paper(20), 20_000), (Lda::paper(20), 10_000)] {
        let (gap, error) = gap(&params.sweeps(60), posts);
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
    let gaps = models.map(|(family, topics)| (family, gap(&family.paper(topics).sweeps(60), 10_000)));
    println!("gap and error: {gaps:.4?}");
    assert!(gaps.iter().all(|(_, (gap, error))| gap.abs() < 0.01 + 2.0 * error), "{gaps:.4?}");
}
