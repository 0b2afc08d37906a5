use tm_gibbs::{Options, Sampler, Schedule, SimdLevel, Spec, Unit, testkit};

use crate::{shape, specs, trained};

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
