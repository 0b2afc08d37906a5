//! What holds for any input.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::test_runner::RngSeed;
use tm_eval::{
    Bootstrap, Confusion, Estimator, Perplexity, abnormal_topics, agreement, clustering, coherence,
    exclusivity, pearson, spearman,
};

use crate::assert_close;

/// Numbers of every size, now and then one that no metric accepts.
fn number() -> impl Strategy<Value = f64> {
    prop_oneof![4 => 0.0..3.0, 4 => prop::num::f64::POSITIVE, 1 => Just(f64::MAX), 2 => prop::num::f64::ANY]
}

fn topics() -> impl Strategy<Value = Vec<Vec<u8>>> {
    vec(subsequence(Vec::from_iter(0..10), 2..6).prop_shuffle(), 1..6)
}

/// The greatest total of Jaccard's index, by trying every matching.
fn best_total(fewer: &[Vec<u8>], more: &[Vec<u8>]) -> f64 {
    let Some((topic, rest)) = fewer.split_first() else { return 0.0 };
    let with_partner = |partner: usize| {
        let mut others = more.to_vec();
        let partner = others.remove(partner);
        let shared = topic.iter().filter(|word| partner.contains(word)).count();
        shared as f64 / (topic.len() + partner.len() - shared) as f64 + best_total(rest, &others)
    };
    (0..more.len()).map(with_partner).fold(0.0, f64::max)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn finite_numbers_that_vary_have_a_correlation(pairs in vec((number(), number()), 3..8)) {
        let (x, y): (Vec<f64>, Vec<f64>) = pairs.into_iter().unzip();
        let usable = |list: &[f64]| list.iter().all(|v| v.is_finite()) && list.iter().any(|&v| v != list[0]);
        for correlate in [pearson, spearman] {
            let result = correlate(&x, &y);
            prop_assert_eq!(result.is_ok(), usable(&x) && usable(&y));
            if let Ok(found) = result {
                prop_assert!(found.coefficient.abs() <= 1.0 && (0.0..=1.0).contains(&found.p_value));
                prop_assert_eq!(correlate(&y, &x), Ok(found));
            }
        }
    }

    #[test]
    fn no_number_leads_to_nan(numbers in vec(number(), 4)) {
        if let Ok(shares) = exclusivity(numbers.chunks(2), 2) {
            prop_assert!(shares.iter().all(|share| (0.0..=1.0).contains(share)));
        }
        if let Ok(found) = abnormal_topics(&numbers, &[100; 4]) {
            prop_assert!(found.threshold.is_finite() && found.median <= found.threshold);
        }
        let bootstrap = Bootstrap { resamples: 9, ..Bootstrap::default() };
        if let Ok(interval) = bootstrap.interval(&numbers, |resample| Some(resample[0])) {
            prop_assert!(interval.low.is_finite() && interval.high.is_finite() && interval.low <= interval.high);
        }
        let mut perplexity = Perplexity::new(Estimator::Exact);
        let added = numbers.iter().filter(|&number| perplexity.add(-number, 1, 0).is_ok()).count();
        prop_assert!(perplexity.tokens() == added && perplexity.log_likelihood().is_finite());
        prop_assert!(perplexity.value().ok().is_none_or(|value| value.is_finite() && value >= 1.0));
    }

    #[test]
    fn coherence_is_bounded_and_the_same_alone(topics in topics(), documents in vec(vec(0..9_u8, 0..8), 1..20)) {
        let together = coherence(&topics, &documents).unwrap();
        for (topic, scores) in topics.iter().zip(together.topics) {
            prop_assert!(scores.npmi.abs() <= 1.0 && (-27.7..=0.0).contains(&scores.umass));
            prop_assert_eq!(coherence(&[topic], &documents).unwrap().topics[0], scores);
        }
    }

    #[test]
    fn no_matching_beats_the_one_found(first in topics(), second in topics()) {
        let (fewer, more) = if first.len() < second.len() { (&first, &second) } else { (&second, &first) };
        assert_close(agreement(&first, &second).unwrap().mean, best_total(fewer, more) / more.len() as f64, 1e-13);
    }

    #[test]
    fn renamed_classes_are_a_perfect_clustering(classes in vec(0..4_i8, 5..30)) {
        prop_assume!(classes.iter().any(|&class| class != classes[0]));
        let scores = clustering(&classes, &Vec::from_iter(classes.iter().map(|class| -class))).unwrap();
        assert_close(scores.nmi, 1.0, 1e-13);
        prop_assert_eq!((scores.adjusted_rand, scores.purity), (1.0, 1.0));
    }

    #[test]
    fn intervals_of_rare_classes_stay_in_range(pairs in vec((0..4_u8, 0..5_u8), 2..12)) {
        let (truth, predicted): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        let bootstrap = Bootstrap { resamples: 20, ..Bootstrap::default() };
        let found = Confusion::new(&truth, &predicted).unwrap().intervals(&bootstrap).unwrap();
        for interval in [found.accuracy, found.balanced_accuracy, found.macro_f1] {
            prop_assert!([0.0, interval.low, interval.high, 1.0].is_sorted());
        }
    }
}
