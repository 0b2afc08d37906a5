//! Small inputs on which other tools go wrong.

use rand::{RngExt, SeedableRng};
use tm_corpus::{Corpus, Lexicon};
use tm_models::{Dmm, Family, Mstm, Mtm, Polarity, Sentiment, TwitterLda};

use crate::{assert_close, corpus, every_model, generated, sentiment};

const WITH_SENTIMENT: [Family; 3] = [Family::Mstm, Family::Jst, Family::Asum];

fn opinions(copies: usize) -> Corpus {
    let texts = [
        "good day, great coffee",
        "good good team, love it",
        "awful rain today",
        "bad train, sad day",
        "the meeting is at noon",
        "lovely meeting today :)",
    ];
    corpus(texts.repeat(copies))
}

#[test]
fn a_post_gets_the_same_numbers_alone_and_in_a_batch() {
    let corpus = generated(200);
    let texts = ["The espresso was awful. My flight landed early #travel", "", "coffee", "not a good train"];
    for (name, params) in every_model(5) {
        let model = params.sweeps(6).fit(&corpus).unwrap();
        let mut batch = model.inferencer();
        for text in texts.iter().chain(texts.iter().rev()) {
            assert_eq!(*batch.infer(text, None), model.infer(text), "{name}");
        }
    }
}

#[test]
fn an_empty_post_keeps_its_row_and_gets_the_prior() {
    let corpus = corpus(["rain wind", "the of and", "rain coffee"]);
    for (name, params) in every_model(2) {
        let model = params.sweeps(3).fit(&corpus).unwrap();
        assert!(model.placements().map(|at| at.is_some()).eq([true, false, true]), "{name}");
        let empty = model.infer("the of and");
        let prior = match model.document() {
            tm_models::Document::Post => vec![0.5; 2],
            _ => model.theta("").unwrap_or_else(|| model.topic_shares()).to_vec(),
        };
        assert_eq!(empty.known_tokens, 0, "{name}");
        assert_close(empty.distribution.into_iter().map(f64::from), &prior, &name);
    }
}

#[test]
fn very_long_posts_stay_finite_and_favour_the_right_topic() {
    let (long, repeated) = ("cat dog mouse ".repeat(100), "rain ".repeat(5_000));
    let corpus = corpus([&["cat dog mouse"; 50][..], &["rain wind"; 50], &[&long, &repeated]].concat());
    for params in [Mtm::paper(2), Mtm::params(2), Dmm::paper(2), Mstm::params(2), TwitterLda::paper(2)] {
        let model = params.sweeps(30).fit(&corpus).unwrap();
        assert!(model.trace().last().unwrap().log_likelihood.unwrap().is_finite());
        let placed: Vec<_> = model.placements().skip(100).map(|at| at.unwrap().topic).collect();
        assert_ne!(placed[0], placed[1], "{model:?}");
        for (text, topic) in [&long, &repeated].into_iter().zip(placed) {
            let found = model.infer(text);
            assert_close([found.distribution.iter().sum::<f32>().into()], &[1.0], "the sum");
            assert_eq!(found.topic, topic, "{model:?}");
        }
    }
}

#[test]
fn twenty_equally_frequent_words_have_a_perplexity_of_twenty() {
    let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    let mut post = |_| (0..10).map(|_| format!("w{} ", rng.random_range(0..20))).collect::<String>();
    let (train, test) = (corpus((0..600).map(&mut post)), corpus((0..100).map(&mut post)));
    for (name, params) in every_model(1) {
        let perplexity =
            params.sweeps(15).fit(&train).unwrap().likelihood(&test).unwrap().perplexity().unwrap();
        assert!((19.5..21.0).contains(&perplexity), "{name}: {perplexity}");
    }
}

#[test]
fn negation_emoticons_and_hashtags_get_their_sentiment() {
    for family in WITH_SENTIMENT {
        for copies in [1, 100, 1_000] {
            let model = family.params(3).sweeps(30).fit(&opinions(copies)).unwrap();
            for text in ["nothing left today :(", "not good", "isn’t good", "isn't good", "#awful", "awful"]
            {
                assert_eq!(sentiment(&model, text), Sentiment::Negative, "{family} x{copies}: {text}");
            }
            assert_eq!(sentiment(&model, "the meeting is at five"), Sentiment::Neutral, "{family} x{copies}");
        }
    }
}

#[test]
fn a_lexicon_with_its_signs_swapped_swaps_the_labels() {
    let corpus = corpus(["good great coffee", "bad awful rain"].repeat(30));
    for params in WITH_SENTIMENT.iter().flat_map(|family| [family.paper(1), family.params(1)]) {
        let labels = |sign: f32| {
            let pairs = [("good", 2.0), ("great", 2.0), ("bad", -2.0), ("awful", -2.0)];
            let lexicon = Lexicon::from_pairs(pairs.map(|(word, score)| (word, sign * score))).unwrap();
            let model = params.clone().lexicon(lexicon).sweeps(20).fit(&corpus).unwrap();
            ["good great coffee", "bad awful rain"].map(|text| sentiment(&model, text))
        };
        assert_eq!(labels(1.0), [Sentiment::Positive, Sentiment::Negative]);
        assert_eq!(labels(-1.0), [Sentiment::Negative, Sentiment::Positive]);
    }
}

#[test]
fn a_lexicon_that_matches_nothing_is_an_error_unless_it_is_built_in() {
    let corpus = corpus(["zug bahnhof gleis", "kaffee tasse milch"].repeat(20));
    for params in WITH_SENTIMENT.iter().flat_map(|family| [family.paper(2), family.params(2)]) {
        let own = Lexicon::from_pairs([("splendid", 1.0)]).unwrap();
        let error = params.clone().lexicon(own).fit(&corpus).unwrap_err().to_string();
        assert!(error.contains("lexicon") && error.contains("match"), "{error}");
        let model = params.sweeps(20).fit(&corpus).unwrap();
        assert!(!model.lexicon_matched());
        assert_eq!(sentiment(&model, "zug bahnhof"), Sentiment::Neutral);
        assert!(
            model.topics().into_iter().all(|topic| topic.sentiment.unwrap().polarity == Polarity::Neutral)
        );
        assert!(model.placements().all(|at| at.unwrap().sentiment == Sentiment::Neutral), "{model:?}");
    }
}

#[test]
fn the_largest_topic_has_one_number_everywhere() {
    let corpus = corpus([&["cat dog"; 10][..], &["rain wind"; 20], &["tea milk"; 70]].concat());
    let params = Mtm::params(3).seed_words(0, ["cat"]).seed_words(1, ["rain"]).seed_words(2, ["tea"]);
    let model = params.fit(&corpus).unwrap();
    let listed = &model.topics()[2];
    assert!(listed.topic == 2 && listed.share > 0.6 && model.topic_shares()[2] == listed.share);
    assert!(["tea", "milk"].contains(&listed.words[0].token) && listed.to_string().starts_with("topic 2 "));
    assert_eq!((model.infer("milk").topic, model.placements().last().unwrap().unwrap().topic), (2, 2));
}

#[test]
fn a_repeated_advert_trains_once_and_keeps_its_rows() {
    let posts = [&["buy cheap pills"; 500][..], &["rain wind"]].concat();
    let corpus = Corpus::builder().min_count(1).deduplicate(true).build(posts).unwrap();
    for (name, params) in every_model(2) {
        let trainer = crate::to_the_end(params.sweeps(3).start(&corpus).unwrap());
        assert_eq!(trainer.sampler().token_count(), 5, "{name}");
        let rows: Vec<_> = trainer.finish().unwrap().placements().flatten().collect();
        assert!(rows.len() == 501 && rows[..500].iter().all(|row| *row == rows[0]), "{name}");
    }
}

#[test]
fn one_post_without_an_author_does_not_speak_for_all_such_posts() {
    let named = tm_corpus::sample::generate(600, 1).map(tm_corpus::Post::from);
    let model = tm_models::Mtm::params(9).fit(&corpus(named.chain(["flight delayed".into()]))).unwrap();
    assert_eq!(model.infer("rain"), model.infer_post(&tm_corpus::Post::from("rain").by("unseen")));
}

#[test]
fn another_language_is_not_read_with_english_words() {
    let posts = ["ich liebe die Berge", "das war ein wunderbarer Tag", "die Sonne ist nicht da"];
    let model = tm_models::Mstm::params(2).fit(&corpus(posts.repeat(10))).unwrap();
    assert!(posts.iter().all(|post| model.infer(post).sentiment.is_none()));
    assert!(model.topics().iter().all(|topic| topic.sentiment.is_none()) && model.unreadable_posts() == 30);
}

#[test]
fn posts_that_cannot_be_read_are_left_out_of_the_shares() {
    let posts = ["I love the pizza and it is the best pizza", "ich habe die Pizza mit der Gabel gegessen"];
    for params in [Mstm::params(1), Mstm::paper(1), Mstm::params(1).evidence_strength(16.0)] {
        let model = params.sweeps(30).fit(&corpus(posts.repeat(100))).unwrap();
        let updated = model.update(&model.corpus_builder().build([posts[1]; 200]).unwrap()).unwrap();
        assert!(model.infer(posts[0]).sentiment.is_some() && model.infer(posts[1]).sentiment.is_none());
        for (model, unreadable) in [(model, 100), (updated, 300)] {
            let sentiment = model.topics().remove(0).sentiment.unwrap();
            assert_eq!(model.unreadable_posts(), unreadable);
            assert!((sentiment.unreadable - unreadable as f64 / (unreadable + 100) as f64).abs() < 0.03);
            assert!(sentiment.positive.share > 0.9, "{model:?} {sentiment:?}");
        }
    }
}

#[test]
fn the_emoji_of_the_hash_key_is_a_word_everywhere() {
    let corpus = corpus(["#\u{fe0f}\u{20e3} coffee #cafe", "flight delay"].repeat(20));
    for params in [tm_models::Mtm::params(2), tm_models::Lda::params(2)] {
        let model = params.fit(&corpus).unwrap();
        let guess = model.infer("#\u{fe0f}\u{20e3}");
        assert_eq!(guess.known_tokens, 1);
        assert!(model.topics()[guess.topic].words.iter().any(|word| word.token == "#\u{20e3}"));
    }
}
