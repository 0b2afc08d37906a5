//! What corpora and labels teach.

use tm_sentiment::Error;
use tm_sentiment::Sentiment::{Negative, Neutral, Positive};

use super::*;

/// Posts in which `zorp` keeps positive company and `blick` negative.
fn jargon(repeats: usize) -> Corpus {
    let texts = ["zorp is lovely", "zorp, so happy", "blick is horrible", "sad about blick"].repeat(repeats);
    Corpus::from_texts(texts.into_iter().enumerate().map(|(at, text)| format!("{text} w{at}"))).unwrap()
}

#[test]
fn planted_sentiments_are_recovered() {
    let (_, readings) = learn(&demo(5000, 4));
    let planted = sample::generate(5000, 4).map(|one| Sentiment::ALL[(one.sentiment + 1) as usize]);
    let right = planted.zip(readings).filter(|(planted, reading)| reading.sentiment() == *planted).count();
    assert!(right > 4750, "{right}");
}

#[test]
fn a_word_leans_by_the_log_odds_of_its_company() {
    // `good` scores 1.6 and votes 12/4 * r/sqrt(1 + r^2), with r = 1.6/3, for the word beside it.
    let lexicon = Lexicon::from_pairs([("good", 1.0), ("bad", -1.0)]).unwrap();
    let texts = [
        "zorp good",
        "zorp good",
        "zorp good",
        "zorp bad",
        "blick bad",
        "blick bad",
        "blick bad",
        "blick good",
    ];
    // A word of its own keeps each post from being a repeat.
    let texts = texts.repeat(2000).into_iter().enumerate().map(|(at, text)| format!("{text} w{at}"));
    let corpus = Corpus::from_texts(texts).unwrap();
    let (evidence, _) = Evidence::learn(&corpus, &lexicon, &Settings::default(), &[]).unwrap();
    // With this many posts smoothing vanishes, and three votes to one make the lean ln 3.
    let lean = 3.0_f32.ln();
    let score = 2.0 * lean / (1.0 + lean * lean).sqrt();
    let expected = 1.2 * score / (1.0 + score + 0.065 * 0.065).sqrt();
    assert!((read(&evidence, "zorp").polarity - expected).abs() < 0.01);
    assert!((read(&evidence, "blick").polarity + expected).abs() < 0.01);
}

#[test]
fn a_corpus_of_one_sign_does_not_turn_its_words_to_the_other() {
    let (evidence, _) = learn(&corpus(["the kettle is lovely", "a wonderful teapot"].repeat(500)));
    assert!((0.0..0.5).contains(&read(&evidence, "kettle teapot").polarity));
    assert_eq!(sentiment(&evidence, "kettle teapot"), Neutral);
}

#[test]
fn an_update_adds_new_terms_and_keeps_the_old() {
    let (mut evidence, _) = learn(&demo(2000, 5));
    let before = read(&evidence, "luggage").polarity;
    assert_eq!(read(&evidence, "zorp").polarity, 0.0);

    evidence = load(&save(&evidence)).unwrap();
    let readings = evidence.update(&jargon(20), &[]).unwrap();
    assert_eq!(readings[0], read(&evidence, "zorp is lovely w0"));
    assert!(read(&evidence, "zorp").polarity > 0.5 && read(&evidence, "blick").polarity < -0.5);
    assert!(before < -0.5 && (read(&evidence, "luggage").polarity - before).abs() < 0.05);
}

#[test]
fn duplicates_that_are_not_trained_on_teach_nothing() {
    let texts =
        |adverts| ["zorp is lovely"].repeat(adverts).into_iter().chain(["zorp is awful", "blick is sad"]);
    let polarity = |adverts| {
        let corpus = Corpus::builder().deduplicate(true).build(texts(adverts)).unwrap();
        let (evidence, readings) = learn(&corpus);
        assert_eq!(readings.len(), adverts + 2);
        read(&evidence, "zorp").polarity
    };
    assert_eq!(polarity(500), polarity(1));
}

#[test]
fn labels_teach_what_the_lexicon_lacks_or_gets_wrong() {
    let taught = [("the gig was sick", Positive), ("train rescheduled", Negative), ("free parking", Neutral)];
    let corpus = corpus(taught.map(|post| post.0).repeat(60));
    let (untaught, _) = learn(&corpus);
    // The last three posts have no label.
    let mut labels = taught.map(|post| Some(post.1)).repeat(59);
    labels.resize(corpus.len(), None);
    let (evidence, readings) =
        Evidence::learn(&corpus, &Lexicon::vader(), &Settings::default(), &labels).unwrap();
    for (place, (text, label)) in taught.into_iter().enumerate() {
        assert_ne!(sentiment(&untaught, text), label);
        assert_eq!(sentiment(&evidence, text), label);
        assert!(readings[place].log_probabilities()[label as usize] > -1e-6);
        assert_eq!(readings[177 + place], read(&evidence, text));
    }
    assert_eq!(read(&evidence, "").polarity, 0.0);
    assert_eq!(sentiment(&evidence, "unheard wordage"), Neutral);
}

#[test]
fn labels_of_one_kind_do_not_spread_to_every_post() {
    let corpus = jargon(50);
    let labels = [Some(Positive), None, None, None].repeat(50);
    let (_, readings) = Evidence::learn(&corpus, &Lexicon::vader(), &Settings::default(), &labels).unwrap();
    assert_eq!(readings[1..4], learn(&corpus).1[1..4]);
}

#[test]
fn labels_must_match_the_posts() {
    let (mut evidence, _) = learn(&jargon(1));
    let before = evidence.clone();
    assert!(matches!(evidence.update(&jargon(1), &[None]), Err(Error::LabelCount { labels: 1, posts: 4 })));
    assert_eq!(evidence, before);
}

#[test]
fn the_thread_count_changes_no_bit() {
    let corpus = demo(3001, 6);
    let [one, three, twelve] = [1, 3, 12].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let (evidence, readings) = pool.install(|| learn(&corpus));
        (save(&evidence), readings)
    });
    assert!(one == three && one == twelve);
}
