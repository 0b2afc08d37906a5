//! Input that has no answer gets an error that names the cause.

use std::fmt::Debug;

use tm_eval::{
    Bootstrap, Confusion, Error, Estimator, Perplexity, Windows, abnormal_topics, agreement, clustering,
    coherence, diversity, exclusivity, pearson, spearman, window_coherence,
};

#[track_caller]
fn refused(result: Result<impl Debug, Error>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn correlations() {
    for correlate in [pearson, spearman] {
        let rising = [1.0, 2.0, 3.0];
        refused(correlate(&rising, &[1.0]), "one has 3 items and the other 1");
        refused(correlate(&rising[..2], &rising[..2]), "too few pairs");
        refused(correlate(&[0.1; 3], &rising), "every value of the first list is the same");
        refused(correlate(&rising, &[1.0, f64::NAN, 2.0]), "the second list has NaN at position 1");
    }
}

#[test]
fn labels() {
    refused(Confusion::<u8>::new(&[], &[]), "too few labelled items");
    refused(Confusion::new(&[1], &[1, 2]), "must pair up");
    refused(clustering(&[1, 1], &["a", "a"]), "nothing to compare");
    refused(clustering(&[1, 2], &["a", "b"]), "nothing to compare");
}

#[test]
fn intervals() {
    let usual = Bootstrap::default();
    let confusion = Confusion::new(&[1, 2], &[1, 1]).unwrap();
    for confidence in [0.0, 1.0, 95.0, f64::NAN] {
        refused(confusion.intervals(&Bootstrap { confidence, ..usual }), "between 0 and 1");
    }
    refused(confusion.intervals(&Bootstrap { resamples: 0, ..usual }), "too few resamples");
    refused(confusion.intervals(&Bootstrap { resamples: usize::MAX, ..usual }), "at most 1000000");
    refused(usual.interval(&[1.0], |items| Some(items[0])), "too few items");
    refused(usual.interval(&[1, 2], |_| Some(f64::NAN)), "on which the statistic has a value");
}

#[test]
fn top_words() {
    let documents = [[1, 2]];
    refused(coherence(&[[1, 2]; 0], documents), "too few topics");
    refused(coherence(&[[1, 2]], [[1]; 0]), "too few reference documents");
    refused(coherence(&[vec![], vec![1]], documents), "too few topics with two top words");
    refused(
        window_coherence(&[[1, 2]], documents, Windows { c_v: 1, c_npmi: 2 }),
        "too few tokens in a window",
    );
    refused(window_coherence(&[[1, 2]], [[1]; 0], Windows::default()), "too few reference documents");
    refused(coherence(&[Vec::from_iter(0..1_001)], documents), "topic 0: too many top words");
    refused(diversity(&[[1, 2, 3], [1, 2, 1]]), "topic 1: the word at position 2 is a repeat");
    refused(agreement(&[[1]], &[[1]; 0]), "too few topics");
    refused(agreement(&[[1]], &[[1]; 5_001]), "at most 5000");
}

#[test]
fn weights() {
    refused(exclusivity([[1.0]; 0], 1), "too few topics");
    refused(exclusivity([[1.0]], 0), "too few top words");
    refused(exclusivity([vec![1.0], vec![1.0, 2.0]], 1), "topic 1: the two lists must pair up");
    refused(exclusivity([[1.0, -1.0]], 1), "topic 0: the list of weights has -1 at position 1");
    refused(exclusivity([[0.0, 0.0]], 1), "the sum of the weights is 0");
    refused(exclusivity([[f64::MAX; 2]], 1), "the sum of the weights is inf");
}

#[test]
fn hashtag_ratios() {
    refused(abnormal_topics(&[0.1; 3], &[500; 2]), "must pair up");
    refused(abnormal_topics(&[0.1; 3], &[500, 500, 99]), "too few topics of 100 tokens or more");
    refused(abnormal_topics(&[0.1, 0.2, f64::INFINITY], &[500; 3]), "inf at position 2");
}

#[test]
fn likelihoods() {
    let mut perplexity = Perplexity::new(Estimator::Exact);
    refused(perplexity.value(), "too few held-out tokens");
    perplexity.add(-800.0, 1, 1).unwrap();
    refused(perplexity.value(), "for a finite perplexity");

    let before = perplexity.clone();
    for log_likelihood in [f64::NAN, f64::NEG_INFINITY, f64::INFINITY, 0.5] {
        refused(perplexity.add(log_likelihood, 3, 0), "finite and at most 0");
    }
    refused(perplexity.add(-1.0, 0, 0), "when no token is scored");
    refused(perplexity.add(-1.0, 1, usize::MAX), "too many tokens");
    assert_eq!(perplexity, before);
}
