use tm_gibbs::{
    Context, Estimates, Grain, GroupPriors, Kind, Learn, Learning, Mixing, Options, Sampler, Schedule, Spec,
    Unit, Unweighted, testkit,
};

use crate::{shape, specs, trained, uneven_priors, uneven_weights};

#[test]
fn conditionals_and_the_likelihood_use_each_groups_prior() {
    for (name, spec) in specs(9, 6) {
        // Groups 2 and 4 have one unit each, and so no row in the table of groups.
        let (units, _) =
            testkit::generate(&spec, &[(0, 3), (1, 2), (0, 5), (2, 4), (1, 1), (4, 2)], 1).unwrap();
        let (mut sampler, priors) = (trained(&spec, &units, 1, Schedule::Blocked, 1), uneven_priors(&spec));
        sampler.set_group_priors(priors.clone()).unwrap();
        sampler.set_priors(spec.clone()).unwrap();
        sampler.sweep();
        assert!(testkit::conditional_error(&sampler, &units).unwrap() < 2e-5, "{name}");
        assert!(testkit::conditional_error_with(&sampler, &units, &uneven_weights).unwrap() < 2e-5, "{name}");
        let joint =
            testkit::log_joint_with(&spec, &units, &sampler.assignment(), &Unweighted, &priors).unwrap();
        assert!((sampler.statistics().log_likelihood() - joint).abs() < 1e-9, "{name}");
    }
}

#[test]
fn every_piece_of_a_batch_has_its_own_groups_prior() {
    for (name, spec) in specs(3, 2) {
        // Group `g` all but insists on topic `g % 3`, in any label.
        let len = spec.mixing.alpha().len();
        let alpha = |topic| (0..len).map(|at| if at % 3 == topic { 1e9 } else { 1e-9 }).collect();
        let priors = GroupPriors {
            alphas: (0..3).map(alpha).collect(),
            rows: (0..900).map(|g| Some(g % 3)).collect(),
        };
        let shape: Vec<_> = (0..1_300).map(|at| (at % 900, 1 + at as usize % 4)).collect();
        let (units, _) = testkit::generate(&spec, &shape, 1).unwrap();
        let mut sampler = trained(&spec, &units, 1, Schedule::Blocked, 0);
        sampler.set_group_priors(priors).unwrap();
        sampler.sweep();
        let topics = sampler.assignment().components.into_iter().map(|component| u32::from(component) % 3);
        let sites = |unit: &Unit| if spec.grain == Grain::Bag { 1 } else { unit.token_count() };
        assert!(topics.eq(units.iter().flat_map(|unit| vec![unit.group % 3; sites(unit)])), "{name}");
    }
}

#[test]
fn one_prior_for_every_group_samples_as_if_it_were_shared() {
    for (name, spec) in specs(20, 300) {
        let (units, _) = testkit::generate(&spec, &shape(200, 2, 9), 1).unwrap();
        let mut other = spec.clone();
        other.mixing.alpha_mut().fill(50.0);
        let mut sampler = trained(&other, &units, 1, Schedule::Blocked, 0);
        let priors = GroupPriors { alphas: vec![spec.mixing.alpha().to_vec()], rows: vec![Some(0); 200] };
        sampler.set_group_priors(priors).unwrap();
        (0..2).for_each(|_| _ = sampler.sweep());
        assert_eq!(
            sampler.assignment(),
            trained(&spec, &units, 1, Schedule::Blocked, 2).assignment(),
            "{name}"
        );
    }
}

#[test]
fn groups_with_their_own_prior_do_not_teach_the_shared_one() {
    let spec = Spec::tokens(Mixing::symmetric(3, 0.4), Kind::symmetric(5, 0.1));
    let (units, mut assignment) = testkit::generate(&spec, &shape(40, 1, 10), 1).unwrap();
    let learning = Learning { alpha: Learn::Each, ..Learning::default() };
    let mut all = Sampler::resume(spec.clone(), &units, Options::default(), &assignment).unwrap();
    let rows = (0..40).map(|group| (group >= 25).then_some(0)).collect();
    all.set_group_priors(GroupPriors { alphas: vec![vec![9.0; 3]], rows }).unwrap();
    assignment.components.truncate(250);
    let sharing = Sampler::resume(spec, &units[..25], Options::default(), &assignment).unwrap();
    assert_eq!(all.statistics().fitted(learning), sharing.statistics().fitted(learning));
}

#[test]
fn a_groups_context_has_its_prior_even_without_counts() {
    for (name, spec) in specs(3, 6) {
        let (units, _) = testkit::generate(&spec, &shape(2, 3, 4), 1).unwrap();
        let (mut sampler, priors) = (trained(&spec, &units, 1, Schedule::Auto, 1), uneven_priors(&spec));
        sampler.set_group_priors(priors.clone()).unwrap();
        for (group, context) in [(0, Context::Group(0)), (1, Context::Group(1)), (2, Context::Prior)] {
            let mut shared = spec.clone();
            shared.mixing.alpha_mut().copy_from_slice(priors.alpha(group).unwrap_or(spec.mixing.alpha()));
            let expected = Estimates::new(shared, sampler.counts()).unwrap().shares(context);
            assert_eq!(sampler.estimates().unwrap().shares(Context::Group(group)), expected, "{name}");
        }
    }
}

#[test]
fn priors_that_do_not_fit_are_refused() {
    let spec = Spec::bags(Mixing::symmetric(2, 1.0), [Kind::symmetric(2, 0.1)]);
    let mut sampler = trained(&spec, &[], 1, Schedule::Auto, 0);
    for (alpha, row) in [(vec![1.0], 0), (vec![1.0, f64::NAN], 0), (vec![1.0, 0.0], 0), (vec![1.0; 2], 1)] {
        let priors = GroupPriors { alphas: vec![alpha], rows: vec![Some(row)] };
        assert!(sampler.set_group_priors(priors.clone()).is_err());
        assert!(sampler.estimates().unwrap().with_group_priors(priors).is_err());
    }
}
