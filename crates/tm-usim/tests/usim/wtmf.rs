use proptest::prelude::*;
use tm_corpus::{Corpus, sample};
use tm_usim::Wtmf;

use crate::{corpus, on_threads};

#[test]
fn the_objective_never_rises_at_the_papers_weights() {
    let corpus = Corpus::from_texts(sample::generate(600, 2)).unwrap();
    for weight in [0.05, 0.01, 0.005, 0.0005] {
        let mut trainer = Wtmf::params().dimensions(40).missing_weight(weight).trainer(&corpus).unwrap();
        let objectives = Vec::from_iter((0..10).map(|_| (trainer.objective(), trainer.step()).0));
        assert!(objectives.is_sorted_by(|a, b| a > b), "{weight}: {objectives:?}");
    }
}

#[test]
fn threads_do_not_change_a_bit() {
    let corpus = Corpus::from_texts(sample::generate(3000, 2)).unwrap();
    let fit = || {
        let mut bytes = Vec::new();
        Wtmf::params().dimensions(20).iterations(2).fit(&corpus).unwrap().write_to(&mut bytes).unwrap();
        bytes
    };
    assert!(on_threads(1, fit) == on_threads(5, fit));
}

#[test]
fn settings_out_of_range_are_refused() {
    let (params, corpus) = (Wtmf::params(), corpus());
    for params in [
        params.dimensions(0),
        params.dimensions(usize::MAX),
        params.missing_weight(0.0),
        params.missing_weight(f32::NAN),
        params.regularisation(-1.0),
        params.regularisation(f32::INFINITY),
    ] {
        assert!(matches!(params.fit(&corpus), Err(tm_usim::Error::Setting { .. })), "{params:?}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(64))]

    #[test]
    fn vectors_are_finite_at_the_ends_of_every_range(
        posts in prop::collection::vec(("(cat |dog |eel |fox ){0,6}", prop::sample::select(&[1, 1, 1, 3000][..])), 0..12),
        dimensions in 1..40_usize,
        missing in prop::sample::select(&[1e-5, 0.99][..]),
        lambda in prop::sample::select(&[0.01, 1e6][..]),
    ) {
        let corpus = Corpus::from_texts(posts.iter().map(|(text, times)| text.repeat(*times))).unwrap();
        match Wtmf::params().dimensions(dimensions).missing_weight(missing).regularisation(lambda).fit(&corpus) {
            Ok(model) => prop_assert!(model.vector("cat dog dog").iter().all(|value| value.is_finite())),
            Err(_) => prop_assert!(corpus.words().is_empty()),
        }
    }
}
