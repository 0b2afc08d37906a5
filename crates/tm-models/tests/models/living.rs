//! Models that keep learning.

use tm_corpus::{Cleanup, Corpus, Post};
use tm_gibbs::testkit;
use tm_models::{Error, Model, Mstm, Mtm};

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
    let (old, new) = (generated(2_000), generated(200));
    for (name, params) in every_model(5) {
        let model = params.fixed_priors().sweeps(9).fit(&old).unwrap();
        let ways = [1.0, 0.4, 0.0].map(|keep| (keep, model.updating(keep)));
        for (keep, params) in ways.into_iter().chain([(0.0, model.continuing())]) {
            let after = params.fit(&new).unwrap();
            let expected =
                keep * tokens_held(&model) + params.start(&new).unwrap().sampler().token_count() as f64;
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

fn posts(count: usize, seed: u64) -> impl Iterator<Item = Post> {
    tm_corpus::sample::generate(count, seed).map(Post::from)
}

fn updated(model: &Model, keep: f64, posts: impl IntoIterator<Item = impl Into<Post>>) -> Model {
    model.updating(keep).sweeps(9).fit(&model.corpus_builder().build(posts).unwrap()).unwrap()
}

#[test]
fn one_more_post_changes_only_its_own_tokens() {
    for &family in tm_models::Family::ALL {
        let before = family.params(20).sweeps(60).fit(&generated(1_000)).unwrap();
        let after = before.update(&corpus(["espresso"])).unwrap();
        let counts = |model: &Model, id| {
            let mut counts = Vec::new();
            model.estimates().occurrences(0, id, |component, count| counts.push((component, count)));
            counts
        };
        let changed =
            (0..before.words().len() as u32).filter(|&id| counts(&before, id) != counts(&after, id));
        assert!(changed.map(|id| before.words().name(id)).eq(["espresso"]), "{family}");
        assert_eq!(before.estimates().spec().kinds, after.estimates().spec().kinds, "{family}");
    }
}

#[test]
fn topics_outlast_any_number_of_small_fading_updates() {
    let first = Mstm::params(9).fit(&generated(2_000)).unwrap();
    let last = posts(60, 2).fold(first.clone(), |model, post| updated(&model, 0.5, [post]));
    assert!(posts(100, 3).all(|post| last.infer(&post.text).topic == first.infer(&post.text).topic));
    assert!(last.changes_since(&first).iter().all(|topic| topic.change < 0.5 && !topic.is_new));
    let negative = |model: &Model, text| model.psi(model.infer(text).topic).unwrap()[0];
    assert!(negative(&last, "my flight") > negative(&last, "the band") + 0.2);
}

#[test]
fn updates_keep_to_the_first_limits() {
    let limited = Corpus::builder().max_vocabulary(50).max_post_share(0.5);
    let first = posts(500, 1).map(|post| post.text + " everywhere");
    let model = Mstm::params(5).sweeps(9).fit(&limited.build(first).unwrap()).unwrap();
    let news = (0..200).map(|at| format!("lovely axolotl w{at} {}", ["everywhere", "", ""][at % 3]));
    // The limits are the model's, however the new corpus was built.
    let after =
        model.update(&Corpus::from_texts(news.chain(posts(400, 2).map(|post| post.text))).unwrap()).unwrap();
    assert_eq!((after.words().len(), after.words().id("everywhere")), (50, None));
    let axolotl = after.words().id("axolotl").unwrap();
    let mut uses = 0.0;
    after.estimates().occurrences(0, axolotl, |_, count| uses += count);
    assert!((uses - 200.0).abs() < 1e-6, "{uses}");
    assert_eq!(after.filter().max_vocabulary, Some(50));
}

#[test]
fn a_word_that_comes_once_an_update_is_learned_and_not_saved_before() {
    let corpus = Corpus::builder().min_count(3).build(posts(300, 1)).unwrap();
    let mut model = Mstm::params(3).sweeps(9).fit(&corpus).unwrap();
    for is_learned in [false, false, true] {
        let bytes = crate::bytes(&updated(&model, 1.0, ["a lovely axolotl at the cafe"]));
        model = Model::read_from(&bytes[..]).unwrap();
        assert_eq!(bytes.windows(7).any(|bytes| bytes == b"axolotl"), is_learned);
        assert_eq!(model.infer("axolotl").known_tokens == 1, is_learned);
    }
}

#[test]
fn a_new_theme_gets_a_topic_and_old_themes_get_none() {
    const WORDS: [&str; 7] = ["comet", "orbit", "telescope", "nebula", "eclipse", "planet", "galaxy"];
    let theme = (0..120).map(|at| [at, at / 7, at / 49 + 3, at + 2].map(|word| WORDS[word % 7]).join(" "));
    let (usual, with_theme) = (corpus(posts(600, 2)), corpus(posts(600, 2).chain(theme.map(Post::from))));
    for (name, params) in every_model(9) {
        let model = params.sweeps(60).fit(&generated(1_500)).unwrap();
        let update = |corpus| model.updating(0.8).new_topics(3).sweeps(30).fit(corpus).unwrap();
        assert_eq!(update(&usual).topic_count(), 9, "{name}");
        let after = Model::read_from(&crate::bytes(&update(&with_theme))[..]).unwrap();
        assert_eq!((after.topic_count(), after.infer("a comet in the telescope").topic), (10, 9), "{name}");
        let first = &after.changes_since(&model)[0];
        assert!(first.is_new && first.words.iter().all(|word| WORDS.contains(word)), "{name}: {first:?}");
    }
    assert!(Mtm::params(2).new_topics(1).fit(&usual).is_err());
}

#[test]
fn an_update_with_new_topics_resumes_to_the_same_bytes() {
    let model = Mstm::params(9).sweeps(30).fit(&generated(600)).unwrap();
    let news = corpus(posts(100, 2).chain((0..60).map(|at| format!("comet orbit nebula w{at}").into())));
    let params = model.updating(0.5).new_topics(1);
    let mut trainer = params.start(&news).unwrap();
    (0..25).for_each(|_| _ = trainer.step().unwrap());
    let resumed = crate::to_the_end(params.resume(&news, trainer.checkpoint()).unwrap()).finish().unwrap();
    assert_eq!(resumed.topic_count(), 10);
    assert!(crate::bytes(&resumed) == crate::bytes(&params.fit(&news).unwrap()));
}
