use tm_gibbs::{Grain, Kind, Mixing, Options, Sampler, Schedule, SimdLevel, Spec, Unit, testkit};

use crate::{shape, specs, trained, uneven_priors, uneven_weights};

/// Large enough for several tasks a block.
fn corpus(spec: &Spec) -> Vec<Unit> {
    let seed_shape: Vec<_> = (0..3_000).map(|at| (at % 400, 1 + at as usize * 7 % 90)).collect();
    let (units, _) = testkit::generate(spec, &seed_shape, 1).unwrap();
    [&units[..]; 3].concat()
}

#[test]
fn threads_and_simd_levels_change_nothing() {
    for (name, spec) in specs(11, 300) {
        let units = corpus(&spec);
        let run = |threads, simd| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                let mut sampler =
                    Sampler::new(spec.clone(), &units, Options { simd, ..Options::default() }).unwrap();
                sampler.sweep();
                sampler.sweep_with(&uneven_weights).unwrap();
                sampler.set_group_priors(uneven_priors(&spec)).unwrap();
                sampler.sweep();
                (sampler.assignment(), sampler.counts(), sampler.statistics().log_likelihood())
            })
        };
        let expected = run(1, SimdLevel::default());
        for (simd, threads) in SimdLevel::available().into_iter().zip([8, 2, 3, 1]) {
            assert!(run(threads, simd) == expected, "{name} on {threads} threads at {simd:?}");
        }
    }
}

#[test]
fn a_resumed_sampler_carries_on_as_if_it_had_not_stopped() {
    for (name, spec) in specs(40, 200) {
        let (units, _) = testkit::generate(&spec, &shape(30, 10, 12), 1).unwrap();
        let mut whole = trained(&spec, &units, 0, Schedule::Auto, 3);
        let mut resumed =
            Sampler::resume(spec.clone(), &units, Options::default(), &whole.assignment()).unwrap();
        assert_eq!(resumed.counts(), whole.counts(), "{name}");
        for _ in 0..3 {
            assert_eq!(resumed.sweep(), whole.sweep(), "{name}");
        }
        assert_eq!(resumed.assignment(), whole.assignment(), "{name}");
        assert!(
            Sampler::resume(spec, &units[1..], Options::default(), &whole.assignment()).is_err(),
            "{name}"
        );
    }
}

/// Past half a million units a block has several strips, and past two million there are more blocks.
#[test]
fn in_a_large_corpus_every_unit_is_drawn_under_its_own_tilt_and_counted() {
    let mixing = || Mixing::LabelThenTopic { gamma: vec![1.0; 2], alpha: vec![1.0; 4] };
    let models = [
        (Spec::bags(mixing(), [Kind::symmetric(5, 0.1)]), 2_100_000),
        (Spec::tokens(mixing(), Kind::symmetric(5, 0.1)), 700_000),
    ];
    for (spec, len) in models {
        // Every unit starts in label 0, and every third after the first 600,000 is held to label 1.
        let is_held = |at: u32| at >= 600_000 && at.is_multiple_of(3);
        let unit = |at: u32| Unit {
            tilt: if is_held(at) { vec![0.0, 1.0] } else { Vec::new() },
            start_label: Some(0),
            ..Unit::new(at % 1_000, [vec![at % 5; 1 + at as usize % 2]])
        };
        let units: Vec<_> = (0..len).map(unit).collect();
        let sampler = trained(&spec, &units, 1, Schedule::Auto, 1);
        let (assignment, mut expected) = (sampler.assignment(), [[0.0; 4]; 5]);
        let mut components = assignment.components.iter().map(|&component| usize::from(component));
        for (at, unit) in (0..).zip(&units) {
            let (sites, tokens_a_site) =
                if spec.grain == Grain::Bag { (1, unit.token_count()) } else { (unit.token_count(), 1) };
            for component in components.by_ref().take(sites) {
                assert!(component >= 2 || !is_held(at), "{at}");
                expected[at as usize % 5][component] += tokens_a_site as f64;
            }
        }
        let (estimates, mut found) = (sampler.estimates().unwrap(), [[0.0; 4]; 5]);
        (0..)
            .zip(&mut found)
            .for_each(|(token, row)| estimates.occurrences(0, token, |at, count| row[at] = count));
        assert_eq!(found, expected);
        let resumed = Sampler::resume(spec, &units, Options::default(), &assignment).unwrap();
        assert_eq!(resumed.counts(), sampler.counts());
    }
}
