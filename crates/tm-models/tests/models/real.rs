//! On real tweets.

use std::path::PathBuf;

use tm_corpus::{Corpus, ReadOptions, Reader};
use tm_models::{Family, Lda, Mtm, Params, Schedule};

use crate::to_the_end;

const SEEDS: u64 = 5;

fn assert_blocks_cost_no_likelihood(params: &Params, posts: usize) {
    let path = PathBuf::from(std::env::var_os("MICROTOPIC_DATA").unwrap()).join("tweets/congress.csv.gz");
    let corpus = Corpus::builder()
        .try_build(Reader::open(path, &ReadOptions::default()).unwrap().take(posts))
        .unwrap();
    let [exact, blocked] = [Schedule::Exact, Schedule::Blocked].map(|schedule| {
        let run = |seed| to_the_end(params.clone().schedule(schedule).seed(seed).start(&corpus).unwrap());
        (0..SEEDS).map(|seed| run(seed).log_likelihood()).sum::<f64>() / SEEDS as f64
    });
    println!("exact {exact:.4}, blocked {blocked:.4}");
    assert!((exact - blocked).abs() < 0.01);
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn blocked_mtm_reaches_the_likelihood_of_exact_mtm() {
    assert_blocks_cost_no_likelihood(&Mtm::paper(20).sweeps(60), 20_000);
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn blocked_lda_reaches_the_likelihood_of_exact_lda() {
    assert_blocks_cost_no_likelihood(&Lda::paper(20).sweeps(60), 10_000);
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn so_do_the_other_models() {
    use Family::{Asum, Dmm, Hdp, Jst, Mstm, SentenceLda, TwitterLda};
    for (family, topics) in
        [(Mstm, 10), (Dmm, 20), (SentenceLda, 20), (Asum, 10), (TwitterLda, 20), (Jst, 10), (Hdp, 20)]
    {
        print!("{family}: ");
        assert_blocks_cost_no_likelihood(&family.paper(topics).sweeps(60), 10_000);
    }
}
