//! Cases worked out from the definitions, and the stated rules for edge cases.

use tm_eval::{
    Bootstrap, Confusion, Estimator, Perplexity, abnormal_topics, agreement, clustering, coherence,
    diversity, exclusivity, pearson, spearman,
};

use crate::assert_close;

#[test]
fn perplexity_weighs_tokens_not_posts() {
    let mut perplexity = Perplexity::new(Estimator::LeftToRight { particles: 20 });
    perplexity.add(0.5_f64.powi(3).ln(), 3, 2).unwrap();
    perplexity.add(0.0, 0, 4).unwrap();
    perplexity.add((1.0_f64 / 32.0).ln(), 1, 0).unwrap();
    assert_close(perplexity.value().unwrap(), 4.0, 1e-13);
    assert_close(perplexity.log_likelihood(), -256_f64.ln(), 1e-13);
    assert_eq!((perplexity.tokens(), perplexity.unknown_tokens()), (4, 6));
    assert_eq!(perplexity.estimator().to_string(), "left to right, 20 particles");
}

#[test]
fn a_certain_token_may_round_above_one() {
    let mut perplexity = Perplexity::new(Estimator::Exact);
    perplexity.add(f64::from(1.0 + f32::EPSILON).ln(), 1, 0).unwrap();
    assert_eq!(perplexity.value(), Ok(1.0));
}

#[test]
fn pearson_ignores_scale_and_offset() {
    for (scale, offset) in [(4e307, 0.0), (5e-324, 0.0), (1.0, 9e15)] {
        let x = [1.0, 2.0, 3.0, 4.0].map(|value| value * scale + offset);
        assert_close(pearson(&x, &[1.0, 3.0, 2.0, 4.0]).unwrap().coefficient, 0.8, 1e-15);
    }
}

#[test]
fn zeros_of_both_signs_tie() {
    assert_eq!(spearman(&[0.0, -0.0, 1.0], &[5.0, 5.0, 6.0]).unwrap().coefficient, 1.0);
}

#[test]
fn the_p_value_of_many_pairs_is_the_normal_one() {
    // x and the noise are orthogonal, which puts r at 1.96 standard errors.
    let pairs = 1_000_000;
    let r = 1.959_964 / f64::from(pairs).sqrt();
    let x: Vec<f64> = (0..pairs).map(|i| f64::from(i % 2)).collect();
    let y: Vec<f64> = (0..pairs).map(|i| r * f64::from(i % 2) + f64::from(i / 2 % 2)).collect();
    assert_close(pearson(&x, &y).unwrap().p_value, 0.05, 1e-5);
}

#[test]
fn a_missing_word_takes_the_lowest_scores() {
    let scores = coherence(&[[0, 9], [9, 0], [8, 9]], [[0, 1], [0, 2]]).unwrap();
    for (topic, missing_words) in scores.topics.iter().zip([1, 1, 2]) {
        assert_eq!((topic.npmi, topic.umass, topic.missing_words), (-1.0, 1e-12_f64.ln(), missing_words));
    }
}

#[test]
fn words_in_every_document_are_always_together() {
    let scores = coherence(&[[0, 1]], [[0, 1], [1, 0]]).unwrap();
    assert_eq!((scores.npmi, scores.umass), (1.0, 0.0));
}

#[test]
fn words_that_never_meet_never_score_above_chance() {
    let documents = (0..2_000_000).map(|word| [word]);
    assert_eq!(coherence(&[[0, 1]], documents).unwrap().npmi, 0.0);
}

#[test]
fn umass_conditions_on_the_higher_ranked_word() {
    let scores = coherence(&[[0, 1], [1, 0]], [[0, 1], [0, 0], [0, 2], [0, 2]]).unwrap();
    assert_eq!((scores.topics[0].umass, scores.topics[1].umass), (0.25_f64.ln(), 0.0));
}

#[test]
fn copies_of_a_topic_share_its_words_equally() {
    assert_eq!(diversity(&[[1, 2, 3]; 4]), Ok(0.25));
    let counts = [[6.0, 2.0, 0.0], [3.0, 1.0, 0.0], [0.75, 0.25, 0.0], [12.0, 4.0, 0.0]];
    assert_eq!(exclusivity(counts, 10), Ok(vec![0.25; 4]));
}

#[test]
fn exclusivity_takes_the_earlier_of_tied_words() {
    assert_eq!(exclusivity([[1.0, 1.0, 0.0], [0.0, 1.0, 1.0]], 1), Ok(vec![1.0, 0.5]));
}

#[test]
fn matching_gives_up_the_best_pair_for_the_best_total() {
    let found = agreement(&[vec![1, 2, 3, 4], vec![1, 2]], &[vec![1, 2, 3], vec![3, 4], vec![9]]).unwrap();
    let matches: Vec<_> =
        found.matches.iter().map(|pair| (pair.first, pair.second, pair.similarity)).collect();
    assert_eq!(matches, [(0, 1, 0.5), (1, 0, 2.0 / 3.0)]);
}

#[test]
fn a_label_for_each_item_needs_no_square_table() {
    let own: Vec<u32> = (0..200_000).collect();
    let paired: Vec<u32> = own.iter().map(|item| item / 2 * 2).collect();
    assert_eq!(Confusion::new(&own, &paired).unwrap().accuracy(), 0.5);
    let scores = clustering(&own, &paired).unwrap();
    assert_eq!((scores.purity, scores.adjusted_rand), (0.5, 0.0));
}

#[test]
fn the_seed_decides_the_interval() {
    let (truth, predicted): (Vec<_>, Vec<_>) = (0..500).map(|item| (item % 3, item % 7 % 3)).unzip();
    let confusion = Confusion::new(&truth, &predicted).unwrap();
    let with_seed = |seed| confusion.intervals(&Bootstrap { seed, ..Bootstrap::default() }).unwrap();
    assert_eq!(with_seed(1), with_seed(1));
    assert_ne!(with_seed(1), with_seed(2));
}

#[test]
fn abnormal_topics_come_highest_first_and_do_not_hide_each_other() {
    let found = abnormal_topics(&[0.7, 0.2, 0.25, 90.0, 0.3, 0.25, 0.28], &[1_000; 7]).unwrap();
    assert_eq!((found.topics, found.median), (vec![3, 0], 0.28));
}

#[test]
fn each_condition_can_set_the_abnormal_threshold() {
    let threshold = |ratios: [f64; 3]| abnormal_topics(&ratios, &[100; 3]).unwrap().threshold;
    assert_close(threshold([0.1, 0.2, 0.4]), 0.2 + 3.5 * 1.4826 * 0.1, 1e-12);
    assert_eq!(threshold([0.25, 0.25, 0.3]), 0.5);
    assert_eq!(threshold([0.0, 0.0, 0.01]), 0.1);
}

#[test]
fn topics_with_no_pair_of_words_keep_their_place_and_leave_the_means_alone() {
    let (topics, documents) = ([vec![], vec![0, 1], vec![2]], [[0, 1], [0, 2], [2, 3]]);
    let (all, one) = (coherence(&topics, documents).unwrap(), coherence(&topics[1..2], documents).unwrap());
    assert_eq!((all.npmi, all.umass, all.topics[1]), (one.npmi, one.umass, one.topics[0]));
    assert_eq!(Vec::from_iter(all.topics.iter().map(|topic| topic.pairs)), [0, 1, 0]);
    let windowed = |topics| tm_eval::window_coherence(topics, documents, Default::default()).unwrap();
    let (all, one) = (windowed(&topics[..]), windowed(&topics[1..2]));
    assert_eq!((all.c_v, all.c_npmi, all.topics[1]), (one.c_v, one.c_npmi, one.topics[0]));
    assert_eq!(tm_eval::diversity(&topics), Ok(1.0));
}

#[test]
fn a_missing_word_lowers_the_scores_in_windows() {
    let scores = tm_eval::window_coherence(&[[0, 9], [8, 9]], [[0, 1], [1, 2]], Default::default()).unwrap();
    assert_close(scores.topics[0].c_v, 0.5, 1e-12);
    assert_eq!((scores.topics[1].c_v, scores.c_npmi), (0.0, -1.0));
}
