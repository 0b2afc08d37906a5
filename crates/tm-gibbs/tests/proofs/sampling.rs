use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tm_gibbs::{Grain, Kind, Mixing, Schedule, Spec, Unit, testkit};

use crate::{shape, specs, trained};

const WORDS: u32 = 12;

/// A post: its group, words, hashtags and tilt. Words repeat, and either list may be empty.
fn post() -> impl Strategy<Value = (u32, Vec<u32>, Vec<u32>, f32)> {
    let words = prop_oneof![prop::collection::vec(0..WORDS, 0..6), prop::collection::vec(0..3u32, 0..24)];
    (0..4u32, words, prop::collection::vec(0..3u32, 0..3), 0.01..50f32)
}

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn conditionals_are_ratios_of_joints(
        posts in prop::collection::vec(post(), 1..6),
        topics in prop::sample::select(vec![1, 2, 9, 17]),
        blocked: bool,
    ) {
        for (name, spec) in specs(topics, WORDS as usize) {
            let unit = |(group, words, hashtags, tilt): &(u32, Vec<u32>, Vec<u32>, f32)| Unit {
                tilt: [1.0, *tilt][..spec.mixing.labels()].to_vec(),
                ..Unit::new(*group, &[words.clone(), hashtags.clone()][..spec.kinds.len()])
            };
            let units: Vec<_> = posts.iter().map(unit).collect();
            let sampler = trained(&spec, &units, 3, if blocked { Schedule::Blocked } else { Schedule::Exact }, 2);
            let error = testkit::conditional_error(&sampler, &units).unwrap();
            prop_assert!(error < 2e-5, "{name}: {error}");
        }
    }
}

#[test]
fn conditionals_hold_across_tiles_of_components() {
    for (name, spec) in specs(70, 6) {
        let (units, _) = testkit::generate(&spec, &shape(2, 2, 9), 1).unwrap();
        let error =
            testkit::conditional_error(&trained(&spec, &units, 1, Schedule::Auto, 1), &units).unwrap();
        assert!(error < 2e-5, "{name}: {error}");
    }
}

#[test]
fn a_long_post_whose_halves_disagree_keeps_both_topics_in_play() {
    // Each half alone favours its topic by far more than a float's range.
    let spec = Spec::bags(Mixing::symmetric(2, 1.0), [Kind::symmetric(4_000, 0.01)]);
    let (first, second): (Vec<_>, Vec<_>) = ((0..2_000).collect(), (2_000..4_000).collect());
    let start = |topic, tokens: &[u32]| Unit { start_topic: Some(topic), ..Unit::new(0, [tokens.repeat(3)]) };
    let units = [start(0, &first), start(1, &second), Unit::new(1, [[first, second].concat()])];
    let sampler = trained(&spec, &units, 1, Schedule::Exact, 0);
    assert!((sampler.conditional(2).unwrap()[0] - 0.5).abs() < 0.01);
    assert!(testkit::conditional_error(&sampler, &units).unwrap() < 0.01);
}

#[test]
fn conditionals_hold_for_counts_past_sixteen_bits() {
    let spec = Spec::bags(Mixing::symmetric(2, 1.0), [Kind::symmetric(2, 0.5)]);
    let start = |topic, tokens| Unit { start_topic: Some(topic), ..Unit::new(0, [tokens]) };
    let heavy = |zeros, ones| [vec![0; zeros], vec![1; ones]].concat();
    let units =
        [start(0, heavy(70_000, 30_000)), start(1, heavy(66_000, 50_000)), start(0, vec![0, 0, 1, 0])];
    let sampler = trained(&spec, &units, 1, Schedule::Exact, 0);
    let weight = |zero: f64, share: f64| zero.powi(3) * (1.0 - zero) * share;
    let expected = weight(0.7, 2.0) / (weight(0.7, 2.0) + weight(66.0 / 116.0, 2.0));
    assert!((sampler.conditional(2).unwrap()[0] - expected).abs() < 1e-4);
}

#[test]
fn the_exact_schedule_visits_states_as_the_posterior_does() {
    for (name, spec) in specs(2, 3) {
        let short = spec.grain == Grain::Token || spec.background.is_some();
        let words = if short { vec![vec![1, 1], vec![0]] } else { vec![vec![1, 1, 2], vec![0, 1], vec![2]] };
        let unit = |(at, words): (usize, Vec<u32>)| Unit {
            tilt: [1.0, 2.5][..spec.mixing.labels()].to_vec(),
            ..Unit::new(at as u32 / 2, &[words, vec![0; at % 2]][..spec.kinds.len()])
        };
        let units: Vec<_> = words.into_iter().enumerate().map(unit).collect();
        let distance = testkit::posterior_distance(&spec, &units, 100_000, 1).unwrap();
        assert!(distance < 0.02, "{name}: {distance}");
    }
}

#[test]
fn sweeps_keep_to_the_joint_distribution() {
    for (name, spec) in specs(3, 4) {
        let z = testkit::geweke(&spec, &[(0, 3), (0, 2), (1, 4), (0, 1)], 4_000, 1).unwrap();
        assert!(z < 4.0, "{name}: {z}");
    }
}

#[test]
fn the_likelihood_is_the_joint() {
    for (name, spec) in specs(5, 40) {
        let shape = [shape(6, 30, 14), vec![(6, 3), (7, 200)]].concat();
        let (units, _) = testkit::generate(&spec, &shape, 2).unwrap();
        let sampler = trained(&spec, &units, 1, Schedule::Blocked, 5);
        let (found, expected) = (
            sampler.statistics().log_likelihood(),
            testkit::log_joint(&spec, &units, &sampler.assignment()).unwrap(),
        );
        assert!((found - expected).abs() < 1e-6, "{name}: {found} against {expected}");
    }
}

#[test]
fn planted_topics_are_recovered() {
    let bags = Spec::bags(Mixing::symmetric(6, 0.5), [Kind::symmetric(500, 0.05), Kind::symmetric(50, 0.05)]);
    let tokens = Spec::tokens(Mixing::symmetric(6, 0.1), Kind::symmetric(500, 0.02));
    for (spec, shape) in [(bags.kind_prior([5.0, 5.0]), shape(100, 20, 5)), (tokens, shape(600, 1, 30))] {
        let (units, planted) = testkit::generate(&spec, &shape, 1).unwrap();
        let runs = (0..4).map(|seed| trained(&spec, &units, seed, Schedule::Blocked, 150));
        let likelihood = |sampler: &tm_gibbs::Sampler| sampler.statistics().log_likelihood();
        let best = runs.max_by(|a, b| likelihood(a).total_cmp(&likelihood(b))).unwrap();
        let agreement = testkit::agreement(&planted.components, &best.assignment().components);
        assert!(agreement > 0.93, "{:?}: {agreement}", spec.grain);
    }
}

#[test]
fn merging_joins_the_parts_of_each_planted_topic() {
    let spec = |topics| Spec::bags(Mixing::symmetric(topics, 50.0), [Kind::symmetric(300, 0.05)]);
    let (mut units, planted) = testkit::generate(&spec(4), &shape(1, 600, 8), 1).unwrap();
    for (at, (unit, &topic)) in units.iter_mut().zip(&planted.components).enumerate() {
        unit.start_topic = Some(usize::from(topic) * 3 + at % 3);
    }
    let merged = trained(&spec(12), &units, 1, Schedule::Auto, 0).counts().merged(4);
    assert_eq!(merged, [0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3]);
}

#[test]
fn a_label_that_is_ruled_out_stays_so_however_well_it_fits() {
    let mixing = Mixing::TopicThenLabel { alpha: vec![1.0; 2], lambda: vec![1.0; 2] };
    let spec = Spec::bags(mixing, [Kind::symmetric(2, 0.1)]);
    let placed = |label, topic, tokens| Unit {
        start_label: Some(label),
        start_topic: Some(topic),
        ..Unit::new(0, [tokens])
    };
    let held = Unit { tilt: vec![0.0, 1.0], ..placed(1, 0, vec![0; 3_000]) };
    let units = [
        placed(0, 0, vec![0; 9_000]),
        placed(1, 0, vec![1; 9_000]),
        placed(1, 1, [0, 1].repeat(4_500)),
        held,
    ];
    let sampler = trained(&spec, &units, 1, Schedule::Exact, 0);
    assert!(sampler.conditional(3).unwrap()[3] > 0.999);
    let estimates = trained(&spec, &units[..3], 1, Schedule::Exact, 0).estimates().unwrap();
    assert!(estimates.inferencer().distribution(tm_gibbs::Context::Corpus, &units[3..]).unwrap()[3] > 0.999);
}
