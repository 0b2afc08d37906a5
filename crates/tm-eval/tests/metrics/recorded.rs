//! Values from SciPy 1.17, scikit-learn 1.9 and gensim 4.4, written by `benches/peers/record_metrics.py`.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use tm_eval::{
    Bootstrap, Confusion, Windows, agreement, clustering, coherence, pearson, spearman, window_coherence,
};

use crate::assert_close;

fn cases<Case: DeserializeOwned>(lines: &str) -> Vec<Case> {
    assert!(!lines.is_empty());
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn correlations_match_scipy() {
    #[derive(Deserialize)]
    struct Case {
        x: Vec<f64>,
        y: Vec<f64>,
        pearson: [f64; 2],
        spearman: [f64; 2],
    }
    for case in cases::<Case>(include_str!("recorded/correlation.jsonl")) {
        let (r, rho) = (pearson(&case.x, &case.y).unwrap(), spearman(&case.x, &case.y).unwrap());
        for (found, [coefficient, p_value]) in [(r, case.pearson), (rho, case.spearman)] {
            assert_close(found.coefficient, coefficient, 1e-13);
            assert_close(found.p_value, p_value, 1e-9 * p_value);
        }
    }
}

#[test]
fn label_scores_match_scikit_learn() {
    #[derive(Deserialize)]
    struct Case {
        truth: Vec<u8>,
        predicted: Vec<u8>,
        matrix: Vec<Vec<u64>>,
        accuracy: f64,
        balanced: f64,
        macro_f1: f64,
        nmi: f64,
        adjusted_rand: f64,
        purity: f64,
    }
    for case in cases::<Case>(include_str!("recorded/labels.jsonl")) {
        let confusion = Confusion::new(&case.truth, &case.predicted).unwrap();
        let row =
            |truth| confusion.labels().iter().map(|predicted| confusion.count(truth, predicted)).collect();
        assert_eq!(confusion.labels().iter().map(row).collect::<Vec<Vec<_>>>(), case.matrix);
        assert_close(confusion.accuracy(), case.accuracy, 1e-13);
        assert_close(confusion.balanced_accuracy(), case.balanced, 1e-13);
        assert_close(confusion.macro_f1(), case.macro_f1, 1e-13);

        let scores = clustering(&case.truth, &case.predicted).unwrap();
        assert_close(scores.nmi, case.nmi, 1e-13);
        assert_close(scores.adjusted_rand, case.adjusted_rand, 1e-13);
        assert_close(scores.purity, case.purity, 1e-13);
    }
}

#[test]
fn intervals_match_scipy_within_sampling_error() {
    #[derive(Deserialize)]
    struct Case {
        truth: Vec<u8>,
        predicted: Vec<u8>,
        low: [f64; 3],
        high: [f64; 3],
    }
    for case in cases::<Case>(include_str!("recorded/bootstrap.jsonl")) {
        let bootstrap = Bootstrap { resamples: 20_000, ..Bootstrap::default() };
        let by_cell = Confusion::new(&case.truth, &case.predicted).unwrap().intervals(&bootstrap).unwrap();
        let right: Vec<bool> = case.truth.iter().zip(&case.predicted).map(|(a, b)| a == b).collect();
        let accuracy =
            |right: &[bool]| Some(right.iter().filter(|&&right| right).count() as f64 / right.len() as f64);
        let by_item = bootstrap.interval(&right, accuracy).unwrap();

        let found =
            [(0, by_item), (0, by_cell.accuracy), (1, by_cell.balanced_accuracy), (2, by_cell.macro_f1)];
        for (score, interval) in found {
            // A 90% interval would be off by 0.007.
            assert_close(interval.low, case.low[score], 0.003);
            assert_close(interval.high, case.high[score], 0.003);
        }
    }
}

#[test]
fn coherence_matches_gensim() {
    #[derive(Deserialize)]
    struct Case {
        documents: Vec<Vec<u32>>,
        topics: Vec<Vec<u32>>,
        npmi: Vec<f64>,
        umass: Vec<f64>,
    }
    for case in cases::<Case>(include_str!("recorded/coherence.jsonl")) {
        let scores = coherence(&case.topics, &case.documents).unwrap();
        for topic in 0..case.topics.len() {
            assert_close(scores.topics[topic].npmi, case.npmi[topic], 1e-9);
            assert_close(scores.topics[topic].umass, case.umass[topic], 1e-9);
        }
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        assert_close(scores.npmi, mean(&case.npmi), 1e-9);
        assert_close(scores.umass, mean(&case.umass), 1e-9);
    }
}

#[test]
fn window_coherence_matches_gensim() {
    #[derive(Deserialize)]
    struct Case {
        documents: Vec<Vec<u32>>,
        topics: Vec<Vec<u32>>,
        windows: Option<Windows>,
        c_v: Vec<f64>,
        c_npmi: Vec<f64>,
    }
    for case in cases::<Case>(include_str!("recorded/windows.jsonl")) {
        let scores =
            window_coherence(&case.topics, &case.documents, case.windows.unwrap_or_default()).unwrap();
        for topic in 0..case.topics.len() {
            assert_close(scores.topics[topic].c_v, case.c_v[topic], 1e-9);
            assert_close(scores.topics[topic].c_npmi, case.c_npmi[topic], 1e-9);
        }
        assert_close(scores.c_v, case.c_v.iter().sum::<f64>() / case.c_v.len() as f64, 1e-9);
    }
}

#[test]
fn matching_is_as_good_as_scipys() {
    #[derive(Deserialize)]
    struct Case {
        first: Vec<Vec<u32>>,
        second: Vec<Vec<u32>>,
        total: f64,
    }
    for Case { first, second, total } in cases(include_str!("recorded/agreement.jsonl")) {
        let found = agreement(&first, &second).unwrap();
        assert_eq!(found.matches.len(), first.len().min(second.len()));
        assert_close(found.mean, total / first.len().max(second.len()) as f64, 1e-13);
    }
}
