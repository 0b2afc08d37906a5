//! No corpus and no parameter gives a panic or a number that is none.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use tm_corpus::{Corpus, Post};
use tm_gibbs::{MAX_COMPONENTS, MAX_UNIT_TOKENS};
use tm_models::{Dmm, Document, Error, Family, Model, Mtm, Params, Schedule};

use crate::{awkward_corpus, bytes, corpus, every_model};

#[track_caller]
fn assert_distribution(values: impl IntoIterator<Item = impl Into<f64>>, what: &str) {
    let values: Vec<f64> = values.into_iter().map(Into::into).collect();
    let sum: f64 = values.iter().sum();
    assert!((sum - 1.0).abs() < 1e-3 && values.iter().all(|&value| value >= 0.0), "{what}: {values:?}");
}

fn assert_sound(model: &Model, corpus: &Corpus) {
    assert_eq!(model.placements().len(), corpus.len());
    assert_distribution(model.topic_shares(), "shares");
    assert!(model.trace().iter().all(|sweep| sweep.log_likelihood.is_none_or(f64::is_finite)));
    for topic in model.topics() {
        assert!(topic.hashtag_ratio.is_finite(), "{topic:?}");
        assert_distribution(model.psi(topic.topic).unwrap(), "psi");
        for row in model.phi(topic.topic).unwrap().rows().into_iter().filter(|row| !row.is_empty()) {
            assert_distribution(row.to_vec(), "phi");
        }
    }
    for text in ["", "good rain. bad #tag", &"rain bad ".repeat(40)] {
        let inference = model.infer(text);
        assert_distribution(inference.distribution, text);
        if let Some(sentiment) = inference.sentiment {
            assert_distribution(sentiment.probabilities, text);
            assert!((0.0..=1.0).contains(&sentiment.positive));
        }
    }
    let likelihood = model.likelihood(corpus).unwrap().log_likelihood;
    assert!(likelihood.is_finite() && likelihood < 1e-3, "{likelihood}");
    assert!(bytes(&Model::read_from(&bytes(model)[..]).unwrap()) == bytes(model));
}

fn posts() -> impl Strategy<Value = Vec<Post>> {
    let words =
        prop::collection::vec(select(&["good", "bad", "rain", "not", ".", "#tag", "#other", ":)"][..]), 0..7);
    let post = (words, select(&["", "ann", "bob"][..]))
        .prop_map(|(words, author)| Post::from(words.join(" ")).by(author));
    prop::collection::vec(post, 0..6)
}

fn params() -> impl Strategy<Value = Params> {
    let document = select(&[Document::Post, Document::Author, Document::Hashtag, Document::Corpus][..]);
    let shape =
        (select(Family::ALL), any::<[bool; 3]>(), select(&[1, 2, 17, 40][..]), 1..5usize, document, 0..25u64);
    let priors = prop::array::uniform4(prop::option::of(select(&[1e-9, 1e-4, 0.5, 1e4, 1e9][..])));
    (shape, priors).prop_map(
        |((family, [paper, blocked, background], topics, labels, document, sweeps), priors)| {
            let mut params = if paper { family.paper(topics) } else { family.params(topics) }
                .sentiments(if family.has_sentiment() { labels } else { 1 })
                .background(background && !matches!(family, Family::Lda | Family::Jst | Family::Hdp))
                .schedule(if blocked { Schedule::Blocked } else { Schedule::Exact })
                .document(document)
                .sweeps(sweeps);
            for (set, prior) in SETTERS.iter().zip(priors) {
                params = prior.into_iter().fold(params, set);
            }
            params
        },
    )
}

const SETTERS: [fn(Params, f64) -> Params; 4] =
    [Params::alpha, Params::beta, Params::sentiment_prior, Params::kind_prior];

proptest! {
    #![proptest_config(Config { cases: 400, max_shrink_iters: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_corpus_and_parameters_in_range_give_a_sound_model(params in params(), old in posts(), new in posts()) {
        let (old, new) = (corpus(old), corpus(new));
        if old.token_count() == 0 {
            let refused = matches!(params.fit(&old), Err(Error::NoTokens { .. }));
            prop_assert!(refused);
        } else {
            let model = params.fit(&old).unwrap();
            assert_sound(&model, &old);
            if new.token_count() > 0 {
                assert_sound(&model.updating(0.5).fit(&new).unwrap(), &new);
            }
        }
    }
}

#[test]
fn parameters_out_of_range_are_refused() {
    let corpus = awkward_corpus();
    for value in [0.0, -1.0, f64::NAN, f64::INFINITY, 1e300, 1e-300] {
        for set in SETTERS {
            let error = set(Family::Mstm.params(2), value).fit(&corpus).unwrap_err().to_string();
            assert!(error.contains("prior"), "{error}");
        }
        assert!(Family::Hdp.params(2).concentration(value).fit(&corpus).is_err());
        assert!(Family::Mstm.params(2).evidence_strength(value as f32).fit(&corpus).is_err());
    }
    for (name, params) in [0, MAX_COMPONENTS + 1, usize::MAX].into_iter().flat_map(every_model) {
        assert!(params.fit(&corpus).unwrap_err().to_string().contains("topics"), "{name}");
    }
    for (name, params) in every_model(2) {
        let wrong = [
            params.clone().sentiments(0),
            params.clone().sentiments(usize::MAX),
            params.clone().samples(0),
            params.threads(0),
        ];
        assert!(wrong.iter().all(|params| matches!(params.fit(&corpus), Err(Error::Parameter(_)))), "{name}");
    }
}

#[test]
fn thousands_of_topics_can_share_a_few_posts() {
    let corpus = awkward_corpus();
    for (name, params) in every_model(4_096) {
        assert_distribution(params.sweeps(3).fit(&corpus).unwrap().infer("good coffee").distribution, &name);
    }
}

#[test]
fn a_post_past_the_limit_is_refused_by_name() {
    let corpus = corpus(["zq ".repeat(MAX_UNIT_TOKENS + 1)]);
    assert!(Mtm::paper(2).fit(&corpus).unwrap_err().to_string().contains("split it"));
}

#[test]
fn a_word_can_be_seen_more_often_than_a_float_counts() {
    const USES: usize = (1 << 24) + 4_097;
    let corpus = corpus(std::iter::repeat_n("zq ".repeat(4_097), USES / 4_097 + 1));
    let model = Dmm::paper(1).sweeps(1).fit(&corpus).unwrap();
    assert!(corpus.token_count() > USES && corpus.token_count() % 2 == 1);
    assert_eq!(model.estimates().token_count(0, 0), corpus.token_count() as f64);
}

#[test]
fn a_million_authors_each_keep_their_own_topic() {
    let corpus = corpus((0..1_000_000).map(|author| Post::from("rain").by(author.to_string())));
    let model = Mtm::paper(2).sweeps(1).fit(&corpus).unwrap();
    let last = model.placements().last().unwrap().unwrap().topic;
    assert!((model.theta("999999").unwrap()[last] - 2.0 / 3.0).abs() < 1e-6);
}
