//! What holds for any posts, labels and saved bytes.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn text() -> impl Strategy<Value = String> {
    let known = "good|bad|love|awful|not|no|very|but|cat|dog|the|\\.|!|:\\(|😍|🐈|#fail|#cat|goood|not_bad";
    let term = prop_oneof![4 => proptest::string::string_regex(known).unwrap(), 1 => "\\PC{1,4}"];
    prop::collection::vec(term, 0..12).prop_map(|terms| terms.join(" "))
}

fn small_lexicon() -> Lexicon {
    Lexicon::from_pairs([("good", 1.0), ("bad", -1.0), ("love", 3.0), (":(", -2.0), ("fail", -0.1)]).unwrap()
}

fn is_a_distribution(reading: Reading) -> bool {
    let logs = reading.log_probabilities();
    logs.iter().all(|log| log.is_finite())
        && (logs.iter().map(|log| log.exp()).sum::<f32>() - 1.0).abs() < 1e-5
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn learning_reading_explaining_and_loading_agree(
        posts in prop::collection::vec((text(), prop::option::weighted(0.3, 0..3_usize)), 0..30),
    ) {
        let texts = posts.iter().map(|post| post.0.as_str()).chain(["good"]);
        let labels: Vec<_> = posts.iter().map(|post| post.1.map(|label| Sentiment::ALL[label])).chain([None]).collect();
        let corpus = corpus(texts);
        let (evidence, readings) = Evidence::learn(&corpus, &small_lexicon(), &Settings::default(), &labels).unwrap();
        prop_assert_eq!(&load(&save(&evidence)).unwrap(), &evidence);

        for ((post, learned), label) in corpus.posts().zip(readings).zip(labels) {
            let reading = evidence.read(post.terms());
            match label {
                Some(label) => prop_assert_eq!(learned.sentiment(), label),
                None => prop_assert_eq!(learned, reading),
            }
            prop_assert!(is_a_distribution(reading) && is_a_distribution(learned));
            let [negative, _, positive] = reading.log_probabilities();
            prop_assert!((positive - negative - reading.polarity).abs() < 1e-4);

            let parts = evidence.explain(post.terms());
            prop_assert!(parts.is_sorted_by(|a, b| a.weight.abs() >= b.weight.abs()));
            prop_assert!((parts.iter().map(|part| part.weight).sum::<f32>() - reading.polarity).abs() < 1e-4);
        }
    }
}

#[test]
fn damaged_bytes_are_refused_or_read_soundly() {
    let corpus = corpus(["good cat", "bad dog", "not good, dog", "love cat!"]);
    let labels = [Some(Sentiment::Positive), Some(Sentiment::Negative), None, Some(Sentiment::Neutral)];
    let settings = Settings { negators: vec!["not".into()], intensifiers: vec![], contrasts: vec![] };
    let bytes = save(&Evidence::learn(&corpus, &small_lexicon(), &settings, &labels).unwrap().0);
    let mut refused = 0;
    // Most of the bytes are the names of faces and stop words, and what posts have taught comes last.
    let places: Vec<_> = (0..bytes.len() - 500).step_by(37).chain(bytes.len() - 500..bytes.len()).collect();
    for &place in &places {
        assert!(load(&bytes[..place]).is_err());
        for value in [0x00, 0x01, 0x70, 0x7F, 0xFF] {
            let mut damaged = bytes.clone();
            damaged[place] = value;
            let Ok(mut evidence) = load(&damaged) else {
                refused += 1;
                continue;
            };
            evidence.update(&corpus, &labels).unwrap();
            assert!(corpus.posts().all(|post| is_a_distribution(evidence.read(post.terms()))));
        }
    }
    assert!(refused > places.len());
}

#[test]
fn a_huge_post_stays_finite() {
    let huge = "so awful but ".repeat(300_000);
    let (_, readings) = learn(&corpus([huge.as_str(), "so lovely"]));
    assert!(is_a_distribution(readings[0]));
    assert_eq!(readings[0].sentiment(), Sentiment::Negative);
}

#[test]
fn evidence_is_shared_between_threads() {
    let (evidence, readings) = learn(&corpus(["lovely"]));
    let evidence = std::sync::Arc::new(evidence);
    assert_eq!(std::thread::spawn(move || read(&evidence, "lovely")).join().unwrap(), readings[0]);
}
