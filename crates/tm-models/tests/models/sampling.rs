//! The test kit's proofs, on the sampler that each family really builds.

use tm_corpus::{Lexicon, Post};
use tm_gibbs::{Spec, Unit, testkit};
use tm_models::{Family, Schedule};
use tm_sentiment::{Evidence, Settings};

use crate::{all_units, awkward_corpus, corpus, to_the_end, units};

#[test]
fn published_conditionals_are_ratios_of_joints() {
    let corpus = awkward_corpus();
    for &family in Family::ALL {
        for schedule in [Schedule::Exact, Schedule::Blocked] {
            let params = family.paper(3).schedule(schedule).seed_words(1, ["train"]).sweeps(6);
            let (trainer, units) = (to_the_end(params.start(&corpus).unwrap()), all_units(family, &corpus));
            let error = testkit::conditional_error(trainer.sampler(), &units).unwrap();
            assert!(error < 2e-5, "{family}: {error}");
            let joint = testkit::log_joint(trainer.sampler().spec(), &units, &trainer.sampler().assignment())
                .unwrap();
            assert!(
                (trainer.log_likelihood() - joint / corpus.token_count() as f64).abs() < 1e-6,
                "{family}"
            );
        }
    }
}

#[test]
fn default_conditionals_follow_the_learned_priors_and_the_evidence() {
    const STRENGTH: f32 = 2.0;
    let corpus = awkward_corpus();
    let (_, readings) = Evidence::learn(&corpus, &Lexicon::vader(), &Settings::default(), &[]).unwrap();
    for &family in Family::ALL {
        let mut tilted = Vec::new();
        for (post, reading) in corpus.posts().zip(&readings) {
            let tilt = reading.log_probabilities().map(|log| (STRENGTH * log).exp());
            let tilt = if family.has_sentiment() { &tilt[..] } else { &[] };
            tilted.extend(
                units(family, post, &corpus).into_iter().map(|unit| Unit { tilt: tilt.to_vec(), ..unit }),
            );
        }
        let params = family.params(3);
        let params = if family.has_sentiment() { params.evidence_strength(STRENGTH) } else { params };
        let trainer = to_the_end(params.sweeps(60).start(&corpus).unwrap());
        let error = testkit::conditional_error(trainer.sampler(), &tilted).unwrap();
        assert!(error < 2e-5, "{family}: {error}");
    }
}

/// A model small enough to enumerate, with priors flat enough for its chain to mix.
fn tiny(family: Family) -> (Spec, Vec<Unit>) {
    let corpus = corpus([Post::from("good rain").by("ann"), Post::from("#wet").by("ann")]);
    // ASUM multiplies the prior of `good` by 100, which would make it nearly every positive token.
    let good = if family == Family::Asum { 0.003 } else { 0.3 };
    let params = family.paper(2).alpha(0.7).beta([good, 0.3]).epsilon(0.3).sentiment_prior(0.8);
    (params.start(&corpus).unwrap().sampler().spec().clone(), all_units(family, &corpus))
}

#[test]
fn states_are_visited_as_often_as_the_posterior_says() {
    for &family in Family::ALL {
        let (spec, units) = tiny(family);
        let distance = testkit::posterior_distance(&spec, &units, 30_000, 1).unwrap();
        assert!(distance < 0.03, "{family}: {distance}");
    }
}

#[test]
fn sweeps_keep_to_the_joint_distribution() {
    for &family in Family::ALL {
        let z = testkit::geweke(&tiny(family).0, &[(0, 2), (0, 1), (1, 1)], 4_000, 1).unwrap();
        assert!(z < 4.0, "{family}: {z}");
    }
}
