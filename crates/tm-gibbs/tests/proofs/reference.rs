use tm_gibbs::{Error, Options, Sampler, Schedule, Spec, Unit, Unweighted, reference, testkit};

use crate::{specs, uneven_priors, uneven_weights};

/// A sampler with tilts, weights and group priors, after one sweep.
fn swept(spec: &Spec, shape: &[(u32, usize)]) -> (Sampler, Vec<Unit>) {
    let (mut units, _) = testkit::generate(spec, shape, 1).unwrap();
    units[0].tilt = [1.0, 0.2][..spec.mixing.labels()].to_vec();
    let options = Options { schedule: Schedule::Blocked, ..Options::default() };
    let mut sampler = Sampler::new_with(spec.clone(), &units, options, &uneven_weights).unwrap();
    sampler.set_group_priors(uneven_priors(spec)).unwrap();
    sampler.sweep_with(&uneven_weights).unwrap();
    (sampler, units)
}

#[test]
fn the_reference_is_a_ratio_of_joints() {
    for (name, spec) in specs(3, 4) {
        let (sampler, units) = swept(&spec, &[(0, 5), (1, 0), (0, 3), (2, 6), (1, 2), (1, 4)]);
        let (assignment, priors) = (sampler.assignment(), sampler.group_priors());
        for site in 0..assignment.components.len() {
            let joint = |component| {
                let mut moved = assignment.clone();
                moved.components[site] = component;
                testkit::log_joint_with(&spec, &units, &moved, &uneven_weights, priors).unwrap().exp()
            };
            let joints: Vec<_> = (0..spec.mixing.components() as u16).map(joint).collect();
            let found =
                reference::conditional(&spec, &units, &assignment, site, &uneven_weights, priors).unwrap();
            for (found, joint) in found.iter().zip(&joints) {
                assert!((found - joint / joints.iter().sum::<f64>()).abs() < 1e-7, "{name} at {site}");
            }
        }
        let past = reference::conditional(&spec, &units, &assignment, usize::MAX, &Unweighted, priors);
        assert!(matches!(past, Err(Error::Counts(_))), "{name}");
    }
}

/// Larger than the oracle can check quickly: several tiles, rare tokens in listed rows, and units cut into pieces.
#[test]
fn the_kernels_agree_with_the_reference() {
    let shape: Vec<_> = (0..100).map(|at| (at % 70, if at == 0 { 100 } else { at as usize % 12 })).collect();
    for (name, spec) in specs(10, 60).into_iter().chain(specs(230, 200)) {
        let (sampler, units) = swept(&spec, &shape);
        let (assignment, priors) = (sampler.assignment(), sampler.group_priors());
        for site in (0..assignment.components.len()).step_by(assignment.components.len() / 12) {
            let expected =
                reference::conditional(&spec, &units, &assignment, site, &uneven_weights, priors).unwrap();
            let found = sampler.conditional_with(site, &uneven_weights).unwrap().unwrap();
            assert_eq!(found.len(), expected.len());
            assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 2e-5), "{name} at {site}");
        }
    }
}
