//! What is planted in generated posts is found again.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tm_corpus::{Corpus, sample};
use tm_gibbs::testkit;
use tm_models::{Family, Hdp, Model, Mstm, Sentiment};

use crate::{corpus, every_model, generated, sentiment};

const POSTS: usize = 1_500;

/// Posts of `topics` topics in turn, each of which draws evenly from twelve words of its own.
fn separate_topics(topics: usize) -> Corpus {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut word = |post: usize| format!("t{}w{} ", post % topics, rng.random_range(0..12));
    corpus((0..100 * topics).map(|post| (0..8).map(|_| word(post)).collect::<String>()))
}

fn topics_of(model: &Model) -> Vec<u16> {
    model.placements().map(|placement| placement.unwrap().topic as u16).collect()
}

#[test]
fn every_model_finds_separate_topics() {
    let (corpus, planted) = (separate_topics(3), [0, 1, 2].repeat(100));
    for (name, params) in every_model(3) {
        // With two labels that no word tells apart, a label could stand for a topic.
        let params = params.sentiments(1).sweeps(100);
        let found = |seed| topics_of(&params.clone().seed(seed).fit(&corpus).unwrap());
        assert!((0..5).any(|seed| testkit::agreement(&planted, &found(seed)) > 0.98), "{name}");
    }
}

#[test]
fn the_defaults_find_the_topics_and_sentiments_of_readable_posts() {
    let (corpus, planted): (_, Vec<_>) = (generated(POSTS), sample::generate(POSTS, 1).collect());
    let planted_topics: Vec<_> = planted.iter().map(|post| post.topic as u16).collect();
    let mut misses = Vec::new();
    for &family in Family::ALL {
        let model = family.params(sample::TOPICS).fit(&corpus).unwrap();
        let topics = testkit::agreement(&planted_topics, &topics_of(&model));
        let right = model.placements().zip(&planted).filter(|(found, planted)| {
            found.unwrap().sentiment == Sentiment::ALL[(planted.sentiment + 1) as usize]
        });
        let sentiments = right.count() as f64 / POSTS as f64;
        if topics < 0.7 || family.has_sentiment() && sentiments < 0.85 {
            misses.push((family, topics, sentiments));
        }
    }
    assert_eq!(misses, []);
}

#[test]
fn seed_words_say_which_topic_gets_which_number() {
    let corpus = separate_topics(3);
    for (name, params) in every_model(3) {
        let params = params.seed_words(2, ["t0w1", "T0W4", "absent"]).seed_words(0, ["t1w1", "t1w4"]);
        let model = params.sweeps(60).fit(&corpus).unwrap();
        assert_eq!(
            ["t0w0 t0w5 t0w9", "t1w0 t1w5 t1w9"].map(|text| model.infer(text).topic),
            [2, 0],
            "{name}"
        );
    }
    let refusal =
        |topic, word: &str| Mstm::params(3).seed_words(topic, [word]).fit(&corpus).unwrap_err().to_string();
    assert!(refusal(3, "t0w1").contains("no topic 3"));
    assert!(refusal(1, "absent").contains("no seed word of topic 1"));
}

#[test]
fn hdp_uses_more_topics_for_more_themes_and_fewer_than_its_ceiling() {
    for params in [Hdp::paper(30).sweeps(300), Hdp::params(30)] {
        let used = |themes| {
            let shares = params.fit(&separate_topics(themes)).unwrap().topic_shares();
            shares.iter().filter(|&&share| share > 0.01).count()
        };
        let (few, many) = (used(2), used(8));
        assert!((2..many).contains(&few) && (8..=20).contains(&many), "{few} and {many}");
    }
}

#[test]
fn any_number_of_sentiments_keeps_negative_first_and_positive_last() {
    let corpus = generated(600);
    for family in [Family::Mstm, Family::Jst, Family::Asum] {
        for labels in [1, 2, 3, 5] {
            assert_eq!(
                family.paper(2).sentiments(labels).sweeps(3).fit(&corpus).unwrap().labels().len(),
                labels
            );
            let model = family.params(4).sentiments(labels).sweeps(15).fit(&corpus).unwrap();
            assert!((model.psi(0).unwrap().sum() - 1.0).abs() < 1e-9);
            let ends = [model.labels()[0], model.labels()[labels - 1]];
            let expected = if labels == 1 {
                [Sentiment::Neutral; 2]
            } else {
                [Sentiment::Negative, Sentiment::Positive]
            };
            let found =
                ["awful terrible flight", "wonderful delicious coffee"].map(|text| sentiment(&model, text));
            assert_eq!((ends, found), (expected, expected), "{family} with {labels}");
        }
    }
}
