use tm_gibbs::{
    Context, Error, Grain, Kind, Mixing, Options, Sampler, Schedule, Spec, Unit, Unweighted, Weights, testkit,
};

use crate::{shape, specs, trained, uneven_priors, uneven_weights};

/// The unit and the component of every site.
fn sites(sampler: &Sampler, units: &[Unit]) -> Vec<(usize, usize)> {
    let sites = |unit: &Unit| if sampler.spec().grain == Grain::Bag { 1 } else { unit.token_count() };
    let owners = units.iter().enumerate().flat_map(|(index, unit)| vec![index; sites(unit)]);
    owners.zip(sampler.assignment().components.into_iter().map(usize::from)).collect()
}

fn row(weights: &dyn Weights, unit: usize, spec: &Spec) -> Vec<f32> {
    let mut row = vec![1.0; spec.mixing.components()];
    weights.write(unit, &mut row);
    row
}

#[test]
fn weighted_conditionals_are_ratios_of_joints_at_any_scale() {
    for (name, spec) in specs(9, 6) {
        let (mut units, _) = testkit::generate(&spec, &[(0, 3), (1, 0), (0, 5), (2, 4), (4, 2)], 1).unwrap();
        units[2].tilt = [0.0, 1.0][2 - spec.mixing.labels()..].to_vec();
        units[3].tilt = [1.0, 0.2][..spec.mixing.labels()].to_vec();
        for (schedule, scale) in
            [(Schedule::Exact, 1.0), (Schedule::Blocked, 1e-42), (Schedule::Blocked, 4e37)]
        {
            let weights = |unit: usize, weights: &mut [f32]| {
                weights.fill(scale);
                uneven_weights(unit, weights);
            };
            // Trained without the weights, so some sites sit where they are ruled out.
            let sampler = trained(&spec, &units, 1, schedule, 2);
            let error = testkit::conditional_error_with(&sampler, &units, &weights).unwrap();
            assert!(error < 2e-5, "{name} at {scale}: {error}");
        }
    }
}

#[test]
fn weighted_sweeps_visit_states_as_the_posterior_does() {
    for (name, spec) in specs(2, 3) {
        let (units, _) = testkit::generate(&spec, &[(0, 1), (0, 2), (2, 1)], 1).unwrap();
        let priors = uneven_priors(&spec);
        let distance = testkit::posterior_distance_with(&spec, &units, 40_000, 1, &uneven_weights, &priors);
        assert!(distance.clone().unwrap() < 0.03, "{name}: {distance:?}");
    }
}

#[test]
fn weights_of_one_change_nothing() {
    for (name, spec) in specs(20, 50) {
        let (units, _) = testkit::generate(&spec, &shape(30, 10, 12), 1).unwrap();
        let mut weighted = Sampler::new_with(spec.clone(), &units, Options::default(), &Unweighted).unwrap();
        (0..2).for_each(|_| _ = weighted.sweep_with(&Unweighted).unwrap());
        assert_eq!(
            weighted.assignment(),
            trained(&spec, &units, 0, Schedule::Auto, 2).assignment(),
            "{name}"
        );
    }
}

#[test]
fn no_site_starts_or_stays_where_it_is_ruled_out() {
    for (name, spec) in specs(20, 5) {
        // Empty units and long ones, so that pieces and units do not pair off.
        let shape: Vec<_> = (0..200).map(|at| (at % 50, [3, 0, 150, 20, 0][at as usize % 5])).collect();
        let (mut units, _) = testkit::generate(&spec, &shape, 1).unwrap();
        units.iter_mut().step_by(3).for_each(|unit| unit.start_topic = Some(0));
        let assert_allowed = |sampler: &Sampler, weights: &dyn Weights| {
            for (unit, component) in sites(sampler, &units) {
                assert!(row(weights, unit, &spec)[component] > 0.0, "{name}: unit {unit}");
            }
        };
        let mut sampler =
            Sampler::new_with(spec.clone(), &units, Options::default(), &uneven_weights).unwrap();
        assert_allowed(&sampler, &uneven_weights);
        let others = |unit: usize, weights: &mut [f32]| uneven_weights(unit + 1, weights);
        sampler.sweep_with(&others).unwrap();
        assert_allowed(&sampler, &others);
    }
}

#[test]
fn a_start_that_is_ruled_out_keeps_what_it_can_of_the_wish() {
    let spec = Spec::bags(
        Mixing::TopicThenLabel { alpha: vec![1.0; 4], lambda: vec![1.0; 2] },
        [Kind::symmetric(1, 1.0)],
    );
    let units = vec![Unit { start_label: Some(1), ..Unit::new(0, [vec![0]]) }; 100];
    let weights = |_: usize, weights: &mut [f32]| weights[4..6].fill(0.0);
    let mut starts =
        Sampler::new_with(spec, &units, Options::default(), &weights).unwrap().assignment().components;
    starts.sort_unstable();
    starts.dedup();
    assert_eq!(starts, [6, 7]);
}

#[test]
fn a_long_post_is_ruled_out_of_a_far_likelier_component() {
    let spec = Spec::bags(Mixing::symmetric(3, 1.0), [Kind::symmetric(2, 0.1)]);
    let placed = |topic, tokens| Unit { start_topic: Some(topic), ..Unit::new(0, [tokens]) };
    let units = [
        placed(0, vec![0; 9_000]),
        placed(1, vec![1; 9_000]),
        placed(2, [0, 1].repeat(4_500)),
        placed(0, vec![0; 3_000]),
    ];
    let weights = [0.0, 1.0, 1e-30];
    let sampler = trained(&spec, &units, 1, Schedule::Exact, 0);
    let found = sampler.conditional_with(3, &|_: usize, row: &mut [f32]| row.copy_from_slice(&weights));
    let found = found.unwrap().unwrap();
    assert!(found[0] == 0.0 && found[2] > 0.999, "{found:?}");
    let estimates = trained(&spec, &units[..3], 1, Schedule::Exact, 0).estimates().unwrap();
    let found =
        estimates.inferencer().distribution_with(Context::Corpus, &units[3..], &weights).unwrap().to_vec();
    assert!(found[0] == 0.0 && found[2] > 0.999, "{found:?}");
}

#[test]
fn invalid_weights_name_the_first_unit_and_leave_the_sampler_sound() {
    for (name, spec) in specs(3, 20) {
        let (units, _) = testkit::generate(&spec, &shape(30, 10, 12), 1).unwrap();
        let mut sampler = trained(&spec, &units, 0, Schedule::Blocked, 0);
        for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
            let weights = |unit: usize, weights: &mut [f32]| {
                if unit >= 59 {
                    weights.fill(0.0);
                    weights[1] = bad;
                }
            };
            let started = Sampler::new_with(spec.clone(), &units, Options::default(), &weights);
            assert!(matches!(started, Err(Error::Unit { index: 59, .. })), "{name}");
            assert!(matches!(sampler.sweep_with(&weights), Err(Error::Unit { index: 59, .. })), "{name}");
            let estimates = sampler.estimates().unwrap();
            for (document, row) in
                [(&units[..1], row(&weights, 59, &spec)), (&[], row(&weights, 59, &spec)), (&[], vec![1.0])]
            {
                assert!(
                    estimates.inferencer().proportions_with(Context::Prior, document, &row).is_err(),
                    "{name}"
                );
            }
        }
        let recounted = Sampler::resume(spec, &units, Options::default(), &sampler.assignment()).unwrap();
        assert_eq!(sampler.counts(), recounted.counts(), "{name}");
    }
}

#[test]
fn a_tilt_and_weights_may_not_rule_out_everything_between_them() {
    for (name, spec) in specs(2, 3).into_iter().filter(|(_, spec)| spec.mixing.labels() == 2) {
        let (mut units, _) = testkit::generate(&spec, &shape(1, 2, 3), 1).unwrap();
        units[1].tilt = vec![1.0, 0.0];
        let weights = |_: usize, weights: &mut [f32]| weights[..2].fill(0.0);
        let mut sampler = trained(&spec, &units, 0, Schedule::Auto, 0);
        assert!(matches!(sampler.sweep_with(&weights), Err(Error::Unit { index: 1, .. })), "{name}");
        let estimates = sampler.estimates().unwrap();
        let found =
            estimates.inferencer().distribution_with(Context::Prior, &units, &row(&weights, 0, &spec)).err();
        assert!(matches!(found, Some(Error::Unit { index: 1, .. })), "{name}");
    }
}

#[test]
fn inference_multiplies_by_the_weights() {
    for (name, spec) in specs(9, 6) {
        let (mut units, _) = testkit::generate(&spec, &[(0, 1), (0, 8), (1, 8), (1, 5)], 1).unwrap();
        units[0].tilt = [1.0, 0.2][..spec.mixing.labels()].to_vec();
        let estimates = trained(&spec, &units, 1, Schedule::Auto, 3).estimates().unwrap();
        let (mut inferencer, weights) = (estimates.inferencer(), row(&uneven_weights, 0, &spec));
        // With at most one site it is exact.
        for document in [&units[..0], &units[..1]] {
            let plain = inferencer.distribution(Context::Corpus, document).unwrap();
            let expected: Vec<_> = plain.iter().zip(&weights).map(|(plain, weight)| plain * weight).collect();
            let found = inferencer.distribution_with(Context::Corpus, document, &weights).unwrap();
            for (found, product) in found.iter().zip(&expected) {
                assert!((found - product / expected.iter().sum::<f32>()).abs() < 1e-5, "{name}");
            }
        }
        for document in [&units[..0], &units[..]] {
            let distribution =
                inferencer.distribution_with(Context::Corpus, document, &weights).unwrap().to_vec();
            for found in
                [&distribution, inferencer.proportions_with(Context::Corpus, document, &weights).unwrap()]
            {
                assert!((found.iter().sum::<f32>() - 1.0).abs() < 1e-5, "{name}");
                assert!(
                    found.iter().zip(&weights).all(|(&found, &weight)| (found > 0.0) == (weight > 0.0)),
                    "{name}"
                );
            }
        }
    }
}
