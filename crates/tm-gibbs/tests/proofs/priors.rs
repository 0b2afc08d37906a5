use rand::SeedableRng;
use tm_gibbs::{Kind, Learn, Learning, Mixing, Options, Sampler, Spec, Unit, testkit};

use crate::shape;

/// A state drawn from `planted`, under the priors of `guess`.
fn drawn(planted: &Spec, guess: &Spec, shape: &[(u32, usize)]) -> Sampler {
    let (units, assignment) = testkit::generate(planted, shape, 1).unwrap();
    Sampler::resume(guess.clone(), &units, Options::default(), &assignment).unwrap()
}

fn assert_near(found: &[f64], planted: &[f64], tolerance: f64) {
    let near = |(found, planted): (&f64, &f64)| (found / planted - 1.0).abs() < tolerance;
    assert!(found.iter().zip(planted).all(near), "{found:?} against {planted:?}");
}

const EVERYTHING: Learning =
    Learning { alpha: Learn::Each, labels: Learn::Each, tokens: Learn::Scale, kinds: Learn::Each };

#[test]
fn planted_priors_are_recovered_where_labels_come_first() {
    let model = |gamma, alpha, beta| {
        Spec::tokens(Mixing::LabelThenTopic { gamma, alpha }, Kind::symmetric(2_000, beta))
    };
    let planted = model(vec![0.5, 1.5], vec![0.1, 0.3, 0.9, 0.6, 0.2, 0.4], 0.07);
    let fitted = drawn(&planted, &model(vec![1.0; 2], vec![1.0; 6], 0.5), &shape(4_000, 1, 20))
        .statistics()
        .fitted(EVERYTHING);
    assert_near(fitted.mixing.alpha(), planted.mixing.alpha(), 0.12);
    assert_near(fitted.mixing.label_prior().unwrap(), &[0.5, 1.5], 0.1);
    assert_near(&fitted.kinds[0].prior[..1], &[0.07], 0.1);
}

#[test]
fn planted_priors_are_recovered_where_topics_come_first() {
    let model = |alpha, lambda, beta, gamma: [f64; 2]| {
        let kinds = [Kind::symmetric(300, beta), Kind::symmetric(100, 4.0 * beta)];
        Spec::bags(Mixing::TopicThenLabel { alpha: vec![alpha; 200], lambda }, kinds).kind_prior(gamma)
    };
    let planted = model(0.05, vec![2.0, 6.0], 0.03, [8.0, 2.0]);
    let sampler = drawn(&planted, &model(1.0, vec![1.0; 2], 0.5, [1.0; 2]), &shape(500, 30, 6));
    let statistics = sampler.statistics();
    let fitted = statistics.fitted(Learning { alpha: Learn::Scale, ..EVERYTHING });
    assert_near(fitted.mixing.alpha(), planted.mixing.alpha(), 0.1);
    assert_near(fitted.mixing.label_prior().unwrap(), &[2.0, 6.0], 0.25);
    assert_near(fitted.kind_prior.as_ref().unwrap(), &[8.0, 2.0], 0.25);
    assert_near(&[fitted.kinds[0].prior[0], fitted.kinds[1].prior[0]], &[0.03, 0.12], 0.1);
    assert_eq!(statistics.fitted(Learning::default()), model(1.0, vec![1.0; 2], 0.5, [1.0; 2]));
}

#[test]
fn a_prior_for_each_token_climbs_to_the_planted_one() {
    let prior: Vec<_> = (1..=8).map(|rank| 2.0 / f64::from(rank)).collect();
    let model = |kind| Spec::bags(Mixing::symmetric(1_000, 5.0), [kind]);
    let planted = model(Kind { prior: prior.clone(), leanings: Vec::new() });
    let (units, assignment) = testkit::generate(&planted, &shape(1, 5_000, 8), 1).unwrap();
    let mut sampler =
        Sampler::resume(model(Kind::symmetric(8, 0.3)), &units, Options::default(), &assignment).unwrap();
    for _ in 0..60 {
        let before = sampler.statistics().log_likelihood();
        sampler
            .set_priors(sampler.statistics().fitted(Learning { tokens: Learn::Each, ..Learning::default() }))
            .unwrap();
        assert!(sampler.statistics().log_likelihood() >= before - 1e-6);
    }
    assert_near(&sampler.spec().kinds[0].prior, &prior, 0.15);
}

#[test]
fn one_group_and_an_empty_topic_keep_alpha_in_bounds() {
    let units = vec![Unit { start_topic: Some(0), ..Unit::new(0, [vec![0]]) }; 50];
    let spec = Spec::bags(Mixing::symmetric(2, 1.0), [Kind::symmetric(1, 0.1)]);
    let mut sampler = Sampler::new(spec, &units, Options::default()).unwrap();
    for _ in 0..50 {
        sampler.set_priors(sampler.statistics().fitted(EVERYTHING)).unwrap();
    }
    assert!(sampler.spec().mixing.alpha().iter().all(|alpha| (1e-5..=1e3).contains(alpha)));
}

#[test]
fn tables_have_the_mean_of_antoniaks_distribution() {
    let units: Vec<_> = (0..2_000).map(|group| Unit::new(group, [vec![0; 10]])).collect();
    let spec = Spec::tokens(Mixing::symmetric(1, 0.7), Kind::symmetric(1, 0.1));
    let sampler = Sampler::new(spec, &units, Options::default()).unwrap();
    let tables = sampler.statistics().draw_tables(&mut rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1));
    let expected: f64 = (0..10).map(|seated| 0.7 / (0.7 + f64::from(seated))).sum();
    assert_near(&[tables[0] as f64 / 2_000.0], &[expected], 0.03);
}
