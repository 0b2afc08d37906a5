use tm_gibbs::{
    Context, Error, Kind, MAX_COMPONENTS, MAX_PRIOR, MIN_PRIOR, Mixing, Options, Sampler, Schedule, Spec,
    Unit, testkit,
};

use crate::{shape, specs, trained};

#[test]
fn bad_priors_and_shapes_are_refused() {
    let new = |topics, alpha, beta| {
        Sampler::new(
            Spec::bags(Mixing::symmetric(topics, alpha), [Kind::symmetric(2, beta)]),
            &[],
            Options::default(),
        )
    };
    for bad in [0.0, -1.0, f64::NAN, f64::INFINITY, 1e300] {
        assert!(matches!(new(2, bad, 0.1), Err(Error::Prior { name: "alpha", .. })));
        assert!(matches!(new(2, 0.1, bad), Err(Error::Prior { .. })));
    }
    for topics in [0, MAX_COMPONENTS + 1] {
        assert_eq!(new(topics, 0.1, 0.1).unwrap_err(), Error::Components(topics));
    }
    let spec = Spec::bags(Mixing::symmetric(2, 0.1), [Kind::symmetric(2, 0.1)]);
    let good = Unit::new(0, [vec![1]]);
    let far = Unit::new(1_999_999_999, [vec![1]]);
    for bad in [Unit::new(0, [vec![2]]), Unit::new(0, []), Unit { tilt: vec![f32::NAN], ..good.clone() }, far]
    {
        let result = Sampler::new(spec.clone(), &[good.clone(), bad], Options::default());
        assert!(matches!(result, Err(Error::Unit { index: 1, .. })));
    }
}

#[test]
fn extreme_priors_and_sizes_stay_finite() {
    for (name, plain) in specs(1, 5).into_iter().chain(specs(2_048, 5)) {
        let (units, _) = testkit::generate(&plain, &[(0, 300), (0, 0), (1, 2)], 1).unwrap();
        for (scale, units) in [(MIN_PRIOR, &units[..]), (MAX_PRIOR, &units), (1.0, &units[1..2]), (1.0, &[])]
        {
            let mut spec = plain.clone();
            spec.kinds[0].prior.fill(scale);
            let (Mixing::Topic { alpha }
            | Mixing::TopicThenLabel { alpha, .. }
            | Mixing::LabelThenTopic { alpha, .. }) = &mut spec.mixing;
            alpha.fill(scale);
            let sampler = trained(&spec, units, 1, Schedule::Blocked, 2);
            assert!(sampler.statistics().log_likelihood().is_finite(), "{name} at {scale}");
            let estimates = sampler.estimates().unwrap();
            let mut inferencer = estimates.inferencer();
            let sum: f32 = inferencer.distribution(Context::Corpus, units).unwrap().iter().sum();
            assert!((sum - 1.0).abs() < 1e-3, "{name} at {scale}: {sum}");
            assert!(
                inferencer.log_likelihood(Context::Prior, units, 2, 1).unwrap().is_finite(),
                "{name} at {scale}"
            );
        }
    }
}

#[test]
fn a_word_is_counted_past_two_to_the_twenty_fourth() {
    let spec = Spec::bags(Mixing::symmetric(1, 1.0), [Kind::symmetric(2, 0.1)]);
    let units = [vec![Unit::new(0, [vec![0; 1 << 20]]); 16], vec![Unit::new(0, [vec![0]])]].concat();
    let estimates = trained(&spec, &units, 1, Schedule::Auto, 0).estimates().unwrap();
    estimates.occurrences(0, 0, |_, count| assert_eq!(count, f64::from((1 << 24) + 1)));
    assert_eq!(estimates.token_count(0, 0), f64::from((1 << 24) + 1));
}

#[test]
fn only_priors_can_change_in_a_running_sampler() {
    let spec = |topics| Spec::tokens(Mixing::symmetric(topics, 0.1), Kind::symmetric(9, 0.1));
    let (units, _) = testkit::generate(&spec(2), &shape(2, 2, 5), 1).unwrap();
    assert!(trained(&spec(2), &units, 1, Schedule::Auto, 1).set_priors(spec(3)).is_err());
}

#[test]
fn estimates_know_nothing_of_what_the_model_lacks() {
    let spec = Spec::bags(Mixing::symmetric(2, 0.1), [Kind::symmetric(2, 0.1)]).kind_prior([1.0]);
    let estimates = trained(&spec, &[Unit::new(0, [vec![0, 1]])], 1, Schedule::Auto, 1).estimates().unwrap();
    for (kind, token, component) in [(1, 0, 0), (0, 2, 0), (0, 0, 2), (usize::MAX, u32::MAX, usize::MAX)] {
        assert_eq!(estimates.probability(kind, token, component), 0.0);
    }
    assert_eq!([estimates.size(2), estimates.token_count(1, 0), estimates.kind_share(0, 2)], [0.0; 3]);
    estimates.occurrences(0, 2, |_, _| panic!("there is no such token"));
    estimates.group_occurrences(usize::MAX, |_, _| panic!("there is no such group"));

    let (mut inferencer, good) = (estimates.inferencer(), Unit::new(0, [vec![1]]));
    let long = Unit::new(0, [vec![0; tm_gibbs::MAX_INFERRED_TOKENS + 1]]);
    for bad in [Unit::new(0, [vec![2]]), Unit::new(0, []), Unit { tilt: vec![1.0; 2], ..good.clone() }, long]
    {
        let document = [good.clone(), bad];
        assert!(matches!(
            inferencer.proportions(Context::Prior, &document),
            Err(Error::Unit { index: 1, .. })
        ));
        assert!(inferencer.log_likelihood(Context::Prior, &document, 1, 1).is_err());
    }
    let shrunk = Spec::bags(Mixing::symmetric(2, 0.1), [Kind::symmetric(1, 0.1)]);
    assert!(estimates.carry_over(&shrunk, 1.0, 1).is_err());
    let other = trained(&shrunk, &[Unit::new(0, [vec![0]])], 1, Schedule::Auto, 1);
    assert!(other.add_counts_to(&mut estimates.counts().clone()).is_err());
}

#[test]
fn debug_output_fits_a_screen() {
    for (name, spec) in specs(300, 2_000) {
        let (units, _) = testkit::generate(&spec, &shape(100, 2, 5), 1).unwrap();
        let sampler = trained(&spec, &units, 1, Schedule::Auto, 1);
        let (estimates, assignment) = (sampler.estimates().unwrap(), sampler.assignment());
        let all: [&dyn std::fmt::Debug; 5] =
            [&sampler, &sampler.statistics(), &assignment, &estimates.inferencer(), &spec.kinds[0].leanings];
        for text in all.map(|value| format!("{value:#?}")) {
            assert!(text.lines().count() <= 25 && text.len() < 1_000, "{name}: {text}");
        }
    }
}
