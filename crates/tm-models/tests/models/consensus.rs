//! What the search of a default run gives: the same topics on any seed, and figures that say how far to trust them.

use std::path::PathBuf;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tm_corpus::{Corpus, Post, ReadOptions, Reader};
use tm_models::{Inference, Lda, Model, Mstm, Mtm};

use crate::{bytes, generated, to_the_end};

/// A post of 8 words, of which so many are the theme's `own` and the rest are anyone's.
fn post(theme: usize, own: usize, rng: &mut Xoshiro256PlusPlus) -> String {
    let word = |at: usize| match at < own {
        true => format!("t{theme}w{}", rng.random_range(0..20)),
        false => format!("any{}", rng.random_range(0..400)),
    };
    Vec::from_iter((0..8).map(word)).join(" ")
}

fn themed(posts: usize, theme_of: impl Fn(usize) -> usize, own: usize) -> Vec<String> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    (0..posts).map(|at| post(theme_of(at), own, &mut rng)).collect()
}

fn stabilities(model: &Model) -> Vec<f32> {
    model.topics().iter().map(|topic| topic.stability.unwrap()).collect()
}

#[test]
fn the_number_of_topics_comes_from_the_posts() {
    for themes in [3, 7, 23] {
        let corpus = Corpus::from_texts(themed(3_000, |at| at % themes, 4)).unwrap();
        assert_eq!(Mtm::params(2).choose_topics().fit(&corpus).unwrap().topic_count(), themes);
        assert_eq!(Mtm::params(30).choose_topics().fit(&corpus).unwrap().topic_count(), 30);
    }
}

#[test]
fn themes_are_stable_and_noise_is_not() {
    let fit = |own| Mtm::params(6).fit(&Corpus::from_texts(themed(900, |at| at % 6, own)).unwrap()).unwrap();
    let (themes, noise) = (fit(4), fit(0));
    assert!(stabilities(&themes).iter().all(|&it| it > 0.8), "{:?}", stabilities(&themes));
    assert!(stabilities(&noise).iter().all(|&it| it < 0.4), "{:?}", stabilities(&noise));
    assert_eq!(themes.too_few_posts(), None);
    assert_eq!(noise.too_few_posts().map(|it| (it.posts, it.unstable_topics, it.topics)), Some((900, 6, 6)));
}

#[test]
fn a_single_chain_has_no_stability_and_an_update_keeps_the_old() {
    let corpus = generated(500);
    for params in [Mstm::params(9).sweeps(30), Mstm::paper(9).sweeps(30), Lda::params(9)] {
        assert_eq!(params.fit(&corpus).unwrap().stability(0), None);
    }
    let model = Mstm::params(9).fit(&corpus).unwrap();
    assert_eq!(stabilities(&model.update(&generated(50)).unwrap()), stabilities(&model));
    let others = Corpus::from_texts(themed(3_000, |at| at % 9, 6)).unwrap();
    let changed = model.updating(0.1).fit(&others).unwrap();
    assert!(changed.topics().iter().any(|topic| topic.stability.is_none()));
}

#[test]
fn a_seeded_topic_takes_in_no_other_theme() {
    // Three topics for twelve themes: without its bars, the seeded one would have four of them.
    let texts = themed(2_400, |at| at % 12, 4);
    let params = Mtm::params(3).seed_words(1, ["t5w0", "t5w1"]);
    let model = params.fit(&Corpus::from_texts(&texts).unwrap()).unwrap();
    let is_right = |(at, post): &(usize, Inference)| (post.topic == 1) == (at % 12 == 5);
    let right = model.infer_all(&texts).into_iter().enumerate().filter(is_right).count();
    assert!(right > 2_350, "{right}");
}

#[test]
fn a_rare_theme_of_a_corpus_that_is_sampled_gets_its_topic_on_any_threads_and_after_a_checkpoint() {
    let texts = themed(250_000, |at| if at % 500 == 0 { 9 } else { at % 9 }, 4);
    let (corpus, params) = (Corpus::from_texts(&texts).unwrap(), Mtm::params(10));
    let mut trainer = params.clone().threads(1).start(&corpus).unwrap();
    trainer.step().unwrap();
    let checkpoint = trainer.checkpoint();
    let model = to_the_end(trainer).finish().unwrap();
    let topic = model.infer("t9w0 t9w1 t9w2").topic;
    assert!((model.topics()[topic].share - 0.002).abs() < 0.0002, "{}", model.topics()[topic]);
    let resumed = to_the_end(params.threads(3).resume(&corpus, checkpoint).unwrap());
    assert!(bytes(&resumed.finish().unwrap()) == bytes(&model));
}

fn real(file: &str) -> impl Iterator<Item = Post> {
    let path = PathBuf::from(std::env::var_os("MICROTOPIC_DATA").unwrap()).join(file);
    Reader::open(path, &ReadOptions::default()).unwrap().map(Result::unwrap)
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn two_seeds_agree_on_real_tweets_about_as_often_as_they_say() {
    let posts: Vec<_> = real("tweets/congress.csv.gz").take(60_000).collect();
    let corpus = Corpus::from_texts(&posts).unwrap();
    let [one, other] = [1, 2].map(|seed| Mtm::params(50).seed(seed).fit(&corpus).unwrap().infer_all(&posts));
    // Both start from one partition, so matching topics have the same number.
    let mut by_tenths = [[0.0; 3]; 11];
    for (one, other) in one.iter().zip(&other).filter(|(one, _)| one.known_tokens > 0) {
        let [posts, said, agreed] = &mut by_tenths[(one.topic_probability * 10.0) as usize];
        (*posts, *said) = (*posts + 1.0, *said + f64::from(one.topic_probability));
        *agreed += f64::from(one.topic == other.topic);
    }
    let agreement = by_tenths.iter().map(|[.., agreed]| agreed).sum::<f64>() / posts.len() as f64;
    println!("agreement {agreement:.3}; posts, said and agreed: {by_tenths:.0?}");
    assert!(agreement > 0.8);
    let mut common = by_tenths.iter().filter(|[posts, ..]| *posts > 500.0);
    assert!(common.all(|[posts, said, agreed]| (said - agreed).abs() < 0.1 * posts));
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn a_few_hundred_tweets_are_too_few_and_the_airline_file_is_not() {
    let fit =
        |posts: Vec<Post>| Mtm::params(2).choose_topics().fit(&Corpus::from_texts(posts).unwrap()).unwrap();
    assert!(fit(real("sentiment/airline.csv").take(300).collect()).too_few_posts().is_some());
    let airline = fit(real("sentiment/airline.csv").collect());
    assert!(airline.too_few_posts().is_none() && (6..=15).contains(&airline.topic_count()), "{airline:?}");
}
