//! Scores of trained models, on corpora whose answers can be worked out.

use tm_corpus::{Corpus, Post, sample};
use tm_eval::{
    AbnormalTopics, Comparison, Error, Estimator, EvaluationError, Evaluator, LabelScores, Labels,
    Perplexity, TopicQuality, topic_authors,
};
use tm_models::Sentiment::{Negative, Neutral, Positive};
use tm_models::{Dmm, Family, Lda, Likelihood, Model, Mstm, Mtm, TopicModel};

use crate::assert_close;
use crate::serialised::round_trip;

fn corpus(posts: impl IntoIterator<Item = impl Into<Post>>) -> Corpus {
    Corpus::from_texts(posts).unwrap()
}

fn planted(posts: usize) -> (Corpus, Corpus) {
    corpus(sample::generate(posts, 1)).split_by_post(0.2, 0).unwrap()
}

/// Two authors with a topic each, whose words never meet the other's.
fn pets_and_weather() -> Corpus {
    corpus(
        [("cat dog", "vet"), ("rain wind", "sailor")]
            .repeat(50)
            .iter()
            .map(|&(text, by)| Post::from(text).by(by)),
    )
}

#[test]
fn twenty_equally_frequent_words_have_a_perplexity_of_twenty_under_every_model() {
    let post = |nth: usize| (0..20).map(|at| format!("w{}x ", (nth + at) % 20)).collect::<String>();
    let (train, test) = (corpus((0..200).map(post)), corpus((0..20).map(post)));
    for family in Family::ALL {
        let evaluation = Evaluator::new(&test).evaluate(&family.params(1).fit(&train).unwrap()).unwrap();
        assert!((19.99..20.5).contains(&evaluation.perplexity), "{family}: {}", evaluation.perplexity);
    }
}

#[test]
fn perplexity_follows_the_counts_and_leaves_unknown_tokens_out() {
    let model = Dmm::paper(1).beta(1.0).fit(&corpus(["cat cat cat dog", "cat cat dog"])).unwrap();
    let evaluation = Evaluator::new(&corpus(["the cat dog axolotl", ""])).evaluate(&model).unwrap();
    assert_close(evaluation.perplexity, (6.0_f64 / 9.0 * 3.0 / 9.0).powf(-0.5), 1e-5);
    assert_eq!((evaluation.tokens, evaluation.unknown_tokens, evaluation.posts), (2, 1, 2));

    let refusal = Evaluator::new(&corpus(["axolotl"])).evaluate(&model);
    assert!(matches!(refusal, Err(EvaluationError::NothingKnown { posts: 1 })));
}

#[test]
fn it_says_which_estimator_was_used_and_whose_authors_were_known() {
    let train = pets_and_weather();
    let test = corpus([Post::from("cat").by("vet"), Post::from("cat").by("stranger"), Post::from("cat")]);
    let evaluator = Evaluator::new(&test).particles(5);
    let mtm = evaluator.evaluate(&Mtm::params(2).fit(&train).unwrap()).unwrap();
    assert_eq!((mtm.estimator, mtm.known_author_posts), (Estimator::Exact, Some(1)));
    let lda = evaluator.evaluate(&Lda::params(2).fit(&train).unwrap()).unwrap();
    assert_eq!((lda.estimator, lda.known_author_posts), (Estimator::LeftToRight { particles: 5 }, None));
}

#[test]
fn a_model_of_your_own_is_scored_and_its_empty_topics_are_left_out() {
    struct Fixed;
    impl TopicModel for Fixed {
        fn name(&self) -> &str {
            "fixed"
        }
        fn top_words(&self, _: usize) -> Vec<Vec<&str>> {
            vec![vec!["cat", "dog"], vec![], vec!["cat", "axolotl"]]
        }
        fn topic_distribution(&self, _: &Post) -> Vec<f32> {
            vec![1.0, 0.0, 0.0]
        }
        fn likelihood(&self, posts: &Corpus) -> Result<Likelihood, tm_models::Error> {
            let tokens = posts.token_count() as u64;
            Ok(Likelihood { log_likelihood: tokens as f64 * 0.25_f64.ln(), tokens, ..Likelihood::default() })
        }
    }
    let posts = pets_and_weather();
    let quality = TopicQuality::of(&Fixed, &posts, 10).unwrap().unwrap();
    assert_eq!((quality.coherence.npmi, quality.diversity, quality.missing_words()), (0.0, 0.75, 1));
    assert_eq!(quality.topics, [0, 2]);
    assert_eq!(round_trip(&quality)["topic_scores"][1]["topic"], 2);
    assert_close(
        Perplexity::try_from(Fixed.likelihood(&posts).unwrap()).unwrap().value().unwrap(),
        4.0,
        1e-12,
    );
}

#[test]
fn classes_are_scored_against_topics_however_they_are_spelt() {
    let model = Dmm::paper(2).fit(&pets_and_weather()).unwrap();
    let posts = corpus(["cat", "dog", "rain", "wind", "cat"]);
    let score = |labels: &[&str]| Labels::new(labels).score(&model, &posts);
    let Ok(LabelScores::Classes { posts, clustering, .. }) = score(&["Pets", " pets", "4", "4.0", " "])
    else {
        panic!("not classes")
    };
    assert_eq!((posts, clustering.adjusted_rand), (4, 1.0));
    assert!(matches!(score(&[""; 5]), Err(EvaluationError::NoLabels)));
    assert!(matches!(score(&["pets"]), Err(EvaluationError::Metric(Error::LengthMismatch { .. }))));
}

#[test]
fn a_model_may_say_neutral_only_if_a_label_does() {
    let model = Mstm::params(9).fit(&planted(1_000).0).unwrap();
    let posts = corpus(["I love it, wonderful", "awful, I hate it", "the meeting is at five", "great"]);
    let score = |labels: Labels| match labels.score(&model, &posts).unwrap() {
        LabelScores::Sentiments { posts, confusion, polar, .. } => (posts, confusion, polar),
        classes => panic!("{classes:?}"),
    };
    let (count, confusion, polar) = score(Labels::new(["POS", "negative", "Neutral", "irrelevant"]));
    assert_eq!((count, confusion.accuracy(), polar.unwrap().accuracy()), (3, 1.0, 1.0));
    assert_eq!(confusion.count(&Neutral, &Neutral), 1);

    let (count, confusion, polar) =
        score(Labels::new(["1", "0", "1", "0"]).sentiments([("0", Negative), ("1", Positive)]).unwrap());
    assert_eq!((count, confusion.labels(), polar), (4, &[Negative, Positive][..], None));
    assert_eq!(confusion.count(&Negative, &Positive), 1);
}

#[test]
fn learning_and_scoring_read_labels_alike() {
    let model = Mstm::params(9).fit(&planted(1_000).0).unwrap();
    let posts = corpus(["wonderful", "I love it", "great", "awful", "rain", "wind"]);
    let values = [("-1", Negative), ("1", Positive)];
    for labels in [
        Labels::new(["+1", "1.00", " 1,0", "-1.0", "NA", "NaN"]).sentiments(values).unwrap(),
        Labels::new(["POS", "Positive ", "pos", "negative", "", "#N/A"]),
    ] {
        let known = [Some(Positive), Some(Positive), Some(Positive), Some(Negative), None, None];
        assert_eq!(labels.known_sentiments().unwrap(), known);
        let scores = labels.score(&model, &posts).unwrap();
        assert!(matches!(scores, LabelScores::Sentiments { posts: 4, others: 0, .. }), "{scores:?}");
    }

    let stray = Labels::new(["1", "1", "2", "-1", "neutral", ""]).sentiments(values).unwrap();
    assert!(matches!(stray.known_sentiments(), Err(EvaluationError::NotASentiment { post: 2, .. })));
    assert!(matches!(stray.score(&model, &posts), Ok(LabelScores::Sentiments { posts: 3, others: 2, .. })));
    let twice = stray.sentiments([("1", Negative), ("1.0", Positive)]);
    assert!(matches!(twice, Err(EvaluationError::AmbiguousLabel(_))));
}

#[test]
fn posts_that_were_cleaned_in_another_way_are_refused() {
    let model = Mtm::params(2).fit(&pets_and_weather()).unwrap();
    let posts = Corpus::builder().build_from_tokens([["cat"]]).unwrap();
    let is_refusal = |error| matches!(error, EvaluationError::Model(tm_models::Error::OtherCleanup));
    assert!(Evaluator::new(&posts).evaluate(&model).is_err_and(is_refusal));
    assert!(topic_authors(&model, &posts, 1).is_err_and(is_refusal));
}

#[test]
fn adverts_are_abnormal_whether_or_not_a_model_keeps_hashtags_apart() {
    let advert = |by: &str| Post::from("Hiring nurses #jobs #nursing #hiring").by(by);
    let adverts = [vec![advert("small"); 20], vec![advert("big"); 60], vec![advert(""); 90]].concat();
    let chat = vec![Post::from("coffee espresso").by("small"); 60];
    let posts = corpus(sample::generate(1_000, 1).map(Post::from).chain(adverts).chain(chat));
    for params in [Mtm::params(16), Mstm::params(16), Dmm::paper(16)] {
        let model: Model = params.fit(&posts).unwrap();
        let [topic] = AbnormalTopics::of(&model).unwrap().topics[..] else { panic!("{model:?}") };
        let leaders = &topic_authors(&model, &posts, 2).unwrap()[topic];
        let leaders: Vec<_> = leaders.iter().map(|part| (part.author, part.posts, part.share)).collect();
        assert_eq!(leaders, [("big", 60, 1.0), ("small", 20, 0.25)]);
    }
}

#[test]
fn a_comparison_gives_the_scores_of_each_seed_and_their_spread() {
    let (train, test) = planted(500);
    let params = Mtm::paper(5).sweeps(10);
    let mut comparison = Comparison::new(&train, Evaluator::new(&test));
    let candidate = comparison.add("mtm", &params, [3, 8]).unwrap();
    let alone =
        |seed| Evaluator::new(&test).evaluate(&params.clone().seed(seed).fit(&train).unwrap()).unwrap();
    let (first, second) = (alone(3).perplexity, alone(8).perplexity);
    assert_eq!((&candidate.runs[1].evaluation, candidate.topics), (&alone(8), 5));
    assert_close(candidate.perplexity.mean, (first + second) / 2.0, 1e-9);
    assert_close(candidate.perplexity.deviation.unwrap(), (first - second).abs() / 2.0_f64.sqrt(), 1e-9);
    assert!(candidate.agreement.unwrap() < 1.0);
    assert_eq!(round_trip(candidate)["perplexity"], candidate.perplexity.mean);
    assert_eq!(comparison.add("twice", &params, [3, 3]).unwrap().agreement, Some(1.0));
    assert!(comparison.add("no seed", &params, []).is_err());
}

#[test]
fn the_fewest_topics_that_fit_are_recommended() {
    let (train, test) = (pets_and_weather(), pets_and_weather());
    let mut comparison = Comparison::new(&train, Evaluator::new(&test));
    for topics in [8, 1, 2, 4] {
        comparison.add("dmm", &Dmm::paper(topics), [0]).unwrap();
    }
    assert_eq!(comparison.recommended("dmm").unwrap().topics, 2);
    assert_eq!(comparison.recommended("lda"), None);
}

#[test]
fn a_model_that_knows_other_words_does_not_compare() {
    let (train, test) = (pets_and_weather(), corpus(["cat axolotl"]));
    let earlier = Dmm::paper(2).fit(&corpus(["axolotl axolotl"])).unwrap();
    let mut comparison = Comparison::new(&train, Evaluator::new(&test));
    comparison.add("fresh", &Dmm::paper(2), [0]).unwrap();
    let refusal = comparison.add("updated", &earlier.updating(1.0), [0]);
    assert!(matches!(refusal, Err(EvaluationError::OtherTokens { tokens: 2, expected: 1, .. })));
}

#[test]
fn an_evaluation_comes_back_from_json() {
    let model = Mstm::params(9).fit(&planted(1_000).0).unwrap();
    let posts = corpus(sample::generate(3, 2));
    let json = |evaluator: Evaluator| round_trip(&evaluator.evaluate(&model).unwrap());
    let labelled = |labels: [&str; 3]| json(Evaluator::new(&posts).labels(Labels::new(labels)));
    assert!(json(Evaluator::new(&posts))["c_v"].is_f64());
    assert!(labelled(["pos", "neg", "neu"])["polar"]["confusion"]["positive"].is_object());
    assert!(labelled(["a", "a", "b"])["nmi"].is_f64());

    let one_word = corpus(["cat cat"]);
    let evaluation = Evaluator::new(&one_word).evaluate(&Dmm::paper(1).fit(&one_word).unwrap()).unwrap();
    assert!(round_trip(&evaluation).get("coherence").is_some_and(|score| score.is_null()));
}

#[test]
fn a_corpus_of_ids_is_trained_on_and_scored_whole() {
    let documents = [[0, 1, 86], [2, 3, 143]].repeat(50);
    let (train, test) = Corpus::from_ids(documents, 0..200).unwrap().split_by_post(0.2, 0).unwrap();
    for family in Family::ALL {
        let model = family.params(2).fit(&train).unwrap();
        let evaluation = Evaluator::new(&test).evaluate(&model).unwrap();
        assert_eq!((model.words(), evaluation.tokens), (train.words(), 60), "{family}");
    }
}
