//! One seed gives one file, whatever the threads, the instructions and the interruptions.

use tm_models::{Checkpoint, Error, Learn, Learning, Mstm, Params, PriorLearning, SimdLevel, Trainer};

use crate::{bytes, every_model, generated, to_the_end};

/// A run that searches, fits its priors, gains its labels and averages its states, all in a few sweeps.
fn brief(params: Params, sweeps: u64) -> Params {
    let learning = Learning { alpha: Learn::Each, tokens: Learn::Scale, ..Learning::default() };
    params.sweeps(sweeps).learn_priors(PriorLearning { learning, after: 2, every: 3 })
}

fn saved(trainer: &Trainer<'_>) -> Checkpoint {
    let mut file = Vec::new();
    trainer.checkpoint().write_to(&mut file).unwrap();
    Checkpoint::read_from(&file[..]).unwrap()
}

#[test]
fn threads_change_no_byte() {
    // Large enough for several tasks a block.
    let corpus = generated(40_000);
    for &family in tm_models::Family::ALL {
        let file = |threads| bytes(&brief(family.params(5), 3).threads(threads).fit(&corpus).unwrap());
        let one = file(1);
        assert!(file(2) == one && file(8) == one, "{family}");
    }
}

#[test]
fn simd_levels_change_no_byte_and_seeds_do() {
    let corpus = generated(400);
    for (name, params) in every_model(19) {
        let file = |simd| bytes(&brief(params.clone(), 6).simd(simd).fit(&corpus).unwrap());
        let best = file(SimdLevel::default());
        assert!(SimdLevel::available().into_iter().all(|simd| file(simd) == best), "{name}");
        let placements =
            |seed| params.clone().sweeps(2).seed(seed).fit(&corpus).unwrap().placements().collect::<Vec<_>>();
        assert!(placements(0) != placements(1), "{name}");
    }
}

#[test]
fn a_run_resumes_to_the_same_bytes_after_any_sweep() {
    let (old, new) = (generated(100), generated(350));
    for (name, params) in every_model(4) {
        let model = params.clone().sweeps(3).fit(&old).unwrap();
        for (origin, params) in
            [("new", params), ("updating", model.updating(0.5)), ("continuing", model.continuing())]
        {
            let params = brief(params, 12);
            let (whole, mut trainer) = (bytes(&params.fit(&new).unwrap()), params.start(&new).unwrap());
            // Each step is made by a trainer that has only the file to go by.
            loop {
                trainer = params.resume(&new, saved(&trainer)).unwrap();
                if trainer.step().unwrap().is_none() {
                    break;
                }
            }
            let last = params.resume(&new, saved(&trainer)).unwrap();
            assert!(bytes(&last.finish().unwrap()) == whole, "{name}, {origin}");
        }
    }
}

#[test]
fn the_stopping_rule_survives_a_checkpoint() {
    let (corpus, params) = (generated(400), Mstm::params(9));
    let whole = params.fit(&corpus).unwrap();
    let mut trainer = params.start(&corpus).unwrap();
    while let Some(progress) = trainer.step().unwrap() {
        // Around the sweep at which the extra topics are merged, and then now and again.
        if (14..=16).contains(&progress.sweep)
            || (progress.sweep as usize).is_multiple_of(whole.trace().len() / 7)
        {
            let resumed = to_the_end(params.resume(&corpus, saved(&trainer)).unwrap());
            assert!(bytes(&resumed.finish().unwrap()) == bytes(&whole), "after {}", progress.sweep);
        }
    }
}

#[test]
fn a_checkpoint_of_another_run_is_refused() {
    let (corpus, params) = (generated(100), Mstm::params(4));
    let checkpoint = params.start(&corpus).unwrap().checkpoint();
    let others = [
        params.clone().seed(1),
        params.clone().beta(0.2),
        params.clone().seed_words(0, ["coffee"]),
        Mstm::paper(4),
    ];
    for other in others {
        assert!(matches!(other.resume(&corpus, checkpoint.clone()), Err(Error::OtherRun)));
    }
    assert!(matches!(
        params.resume(&corpus.select((0..100).rev()).unwrap(), checkpoint),
        Err(Error::OtherRun)
    ));
}
