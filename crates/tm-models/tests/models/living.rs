//! Models that keep learning.

use tm_corpus::{Cleanup, Corpus, Post};
use tm_gibbs::testkit;
use tm_models::{Error, Model, Mtm};

use crate::{corpus, every_model, generated};

fn tokens_held(model: &Model) -> f64 {
    let (estimates, mut sum) = (model.estimates(), 0.0);
    for (kind, tokens) in estimates.spec().kinds.iter().enumerate() {
        (0..tokens.prior.len() as u32)
            .for_each(|id| estimates.occurrences(kind, id, |_, count| sum += count));
    }
    sum
}

#[test]
fn an_update_grows_the_vocabulary_and_keeps_the_topics_numbers() {
    let old = corpus([["cat dog"; 50], ["rain wind"; 50]].concat());
    let new = corpus(vec![Post::from("cat axolotl #pets").by("newcomer"); 20]);
    for (name, params) in every_model(2) {
        let before = params.background(false).sweeps(60).fit(&old).unwrap();
        let after = before.update(&new).unwrap();
        assert!(before.words().iter().eq(after.words().iter().take(4)), "{name}");
        assert_eq!(
            [&before, &after].map(|model| model.infer("axolotl #pets").known_tokens),
            [0, 2],
            "{name}"
        );
        for text in ["cat dog", "rain wind"] {
            assert_eq!(after.infer(text).topic, before.infer(text).topic, "{name}: {text}");
        }
        assert_eq!(after.theta("newcomer").is_some(), before.theta("").is_some(), "{name}");
    }
}

#[test]
fn old_counts_stay_fade_or_are_replaced() {
    let (old, new) = (generated(500), generated(200));
    for (name, params) in every_model(5) {
        let model = params.sweeps(9).fit(&old).unwrap();
        let ways = [1.0, 0.3, 0.0].map(|keep| (keep, model.updating(keep)));
        for (keep, params) in ways.into_iter().chain([(0.0, model.continuing())]) {
            // A word that is rare among the new posts counts if the model knows it.
            let after = params.fit(&new).unwrap();
            let expected = keep * old.token_count() as f64 + after.likelihood(&new).unwrap().tokens as f64;
            assert!((tokens_held(&after) / expected - 1.0).abs() < 0.02, "{name}, keeping {keep}");
        }
    }
}

#[test]
fn continuing_starts_where_the_model_was() {
    let corpus = generated(1_000);
    let model = Mtm::params(9).fit(&corpus).unwrap();
    let further = model.continuing().sweeps(2).fit(&corpus).unwrap();
    let [before, after] = [&model, &further]
        .map(|model| model.placements().map(|at| at.unwrap().topic as u16).collect::<Vec<_>>());
    assert!(testkit::agreement(&before, &after) > 0.95);
    assert!(before.iter().zip(&after).filter(|(before, after)| before == after).count() > 950);
}

#[test]
fn what_does_not_fit_the_model_is_refused() {
    let corpus = generated(100);
    let model = Mtm::paper(3).sweeps(2).fit(&corpus).unwrap();
    let other = Corpus::builder().cleanup(Cleanup::pretokenized()).build(["coffee"; 2]).unwrap();
    assert!(matches!(model.update(&other), Err(Error::OtherCleanup)));
    assert!(matches!(model.likelihood(&other), Err(Error::OtherCleanup)));
    assert!(model.continuing().beta(0.3).fit(&corpus).is_err());
    for keep in [-0.1, 1.1, f64::NAN] {
        assert!(model.updating(keep).fit(&corpus).is_err());
    }
}

#[test]
fn a_small_update_on_one_theme_leaves_the_rest_as_it_was() {
    let posts: Vec<_> = tm_corpus::sample::generate(1_400, 1).collect();
    let (old, test) =
        (corpus(posts[..1_000].to_vec()), corpus(posts[1_000..].iter().map(|at| at.post.text.as_str())));
    let one_theme = posts.iter().filter(|planted| planted.topic == 0).take(20);
    let new = corpus(one_theme.map(|planted| planted.post.text.as_str()));
    for &family in tm_models::Family::ALL {
        let before = family.params(9).sweeps(60).fit(&old).unwrap();
        let after = before.update(&new).unwrap();
        let [was, is] = [&before, &after].map(|model| model.likelihood(&test).unwrap().perplexity().unwrap());
        assert!(is < 1.05 * was, "{family}: {was} became {is}");
        let shift = (before.topic_shares() - after.topic_shares()).abs().sum();
        assert!(shift < 0.1, "{family}: {shift}");
    }
}
