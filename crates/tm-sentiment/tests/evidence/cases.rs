//! Posts and lexicons that other tools get wrong.

use tm_corpus::{Cleanup, Phrases, Step};
use tm_sentiment::Error;
use tm_sentiment::Sentiment::{Negative, Neutral, Positive};

use super::*;

const CASES: [(&str, Sentiment); 18] = [
    ("nothing left today :(", Negative),
    ("not good", Negative),
    ("isn’t good", Negative),
    ("isn't good", Negative),
    ("not a very good day", Negative),
    ("awful", Negative),
    ("#awful", Negative),
    ("lost D:", Negative),
    ("the food was good but the service was awful", Negative),
    ("the meeting is at five", Neutral),
    ("", Neutral),
    ("of the", Neutral),
    ("good", Positive),
    ("Not today. Wonderful", Positive),
    ("no 😍", Positive),
    ("looooove", Positive),
    ("👍🏽", Positive),
    (":)))", Positive),
];

pub fn check_cases(corpus: &Corpus) {
    let (evidence, _) = learn(corpus);
    for (text, expected) in CASES {
        assert_eq!(sentiment(&evidence, text), expected, "{text:?} after {corpus:?}");
    }
    assert_eq!(read(&evidence, "").polarity, 0.0);
}

#[test]
fn the_cases_hold_after_any_small_corpus() {
    check_cases(&corpus([]));
    check_cases(&corpus(["cat dog"]));
    check_cases(&corpus(CASES.map(|case| case.0)));
    check_cases(&corpus(CASES.map(|case| case.0).repeat(50)));
    check_cases(&corpus(["the meeting today is great, I love it"; 500]));
    check_cases(&corpus(["the meeting at five is awful", "nothing left to do today, wonderful"].repeat(200)));
    check_cases(&demo(5000, 1));
}

#[test]
fn the_cases_hold_under_other_cleanups() {
    let stemmer = Step::new("first five letters", |word: &mut String| *word = word.chars().take(5).collect());
    let builders = [
        Corpus::builder().cleanup(Cleanup { mark_negation: true, ..Cleanup::default() }),
        Corpus::builder().cleanup(Cleanup { lowercase: false, stop_words: Vec::new(), ..Cleanup::default() }),
        Corpus::builder().cleanup(Cleaner::default().with_step(stemmer)),
        Corpus::builder().phrases(Phrases::default()).deduplicate(true),
    ];
    for builder in builders {
        let corpus = builder.build(sample::generate(2000, 2)).unwrap();
        let (evidence, _) = learn(&corpus);
        for (text, expected) in [("not good", Negative), ("at five", Neutral), ("Wonderful", Positive)] {
            let reading = evidence.read(corpus.cleaner().clean(text, &mut Scratch::default()));
            assert_eq!(reading.sentiment(), expected, "{text:?} under {builder:?}");
        }
    }
}

#[test]
fn grammar_changes_weights_by_the_stated_factors() {
    let lexicon = Lexicon::from_pairs([("good", 1.0), ("thanks", 1.0)]).unwrap();
    let (evidence, _) = Evidence::learn(&corpus(["good"]), &lexicon, &Settings::default(), &[]).unwrap();
    let ratio = |text| {
        let mut scratch = Scratch::default();
        let parts = evidence.explain(Cleaner::default().clean(text, &mut scratch));
        let weight = |term| parts.iter().find(|part| part.term == term).unwrap().weight;
        // The lexicon gives the two words one score.
        weight("good") / weight("thanks")
    };
    for (text, factor) in [
        ("good, thanks", 1.0),
        ("thanks, very good", 1.5),
        ("thanks, not good", -0.75),
        ("thanks, not so very good", -0.75 * 1.5),
        ("thanks, not sold in the good shops", 1.0),
        ("good but thanks", 0.35),
    ] {
        assert!((ratio(text) - factor).abs() < 1e-6, "{text:?}: {}", ratio(text));
    }
}

#[test]
fn swapped_signs_give_swapped_readings() {
    let corpus = demo(2000, 3);
    let [plain, mirrored] = [1.0, -1.0].map(|sign| {
        let lexicon = Lexicon::from_pairs(Lexicon::vader().iter().map(|(word, score)| (word, sign * score)));
        Evidence::learn(&corpus, &lexicon.unwrap(), &Settings::default(), &[]).unwrap().1
    });
    for (plain, mirrored) in plain.iter().zip(mirrored) {
        assert!((plain.polarity + mirrored.polarity).abs() < 1e-4);
        assert!((plain.subjectivity - mirrored.subjectivity).abs() < 1e-4);
    }
}

#[test]
fn a_lexicon_in_another_language_works_on_any_scale() {
    let settings = Settings { negators: vec!["Nunca".into()], intensifiers: vec![], contrasts: vec![] };
    let corpus = corpus(["un día fantástico", "un día pésimo", "nunca es fantástico", "la mesa"]);
    for scale in [1e-30, 1.0, 1e30] {
        let lexicon = Lexicon::from_pairs([("FANTÁSTICO", scale), ("pe\u{301}simo", -scale)]).unwrap();
        let (_, readings) = Evidence::learn(&corpus, &lexicon, &settings, &[]).unwrap();
        let found: Vec<_> = readings.iter().map(Reading::sentiment).collect();
        assert_eq!(found, [Positive, Negative, Negative, Neutral]);
    }
}

#[test]
fn matching_nothing_is_an_error_only_for_the_callers_own_lexicon() {
    let corpus = corpus(["el gato no duerme!!!!", "el perro corre"]);
    let own = Lexicon::from_pairs([("zzyzx", 1.0)]).unwrap();
    let refusal = Evidence::learn(&corpus, &own, &Settings::default(), &[]);
    assert!(matches!(refusal, Err(Error::LexiconMatchesNothing)));

    let (evidence, readings) = learn(&corpus);
    assert!(!evidence.lexicon_matched());
    assert!(readings.iter().all(|reading| reading.sentiment() == Neutral && reading.polarity == 0.0));
}

#[test]
fn a_callers_lexicon_keeps_the_faces_that_it_has_no_score_for() {
    let corpus = corpus(["un día bueno :(", "bueno bueno 😡", "malo :)"].repeat(20));
    let lexicon = Lexicon::from_pairs([("bueno", 100.0), ("malo", -100.0), ("😂", -100.0)]).unwrap();
    let (evidence, _) = Evidence::learn(&corpus, &lexicon, &Settings::default(), &[]).unwrap();
    for (text, expected) in [(":(", Negative), ("😡", Negative), ("😍", Positive), ("😂", Negative)] {
        assert_eq!(sentiment(&evidence, text), expected, "{text}");
    }
    let only_faces = Evidence::learn(&super::corpus(["hola :("]), &lexicon, &Settings::default(), &[]);
    assert!(matches!(only_faces, Err(Error::LexiconMatchesNothing)));
}

#[test]
fn negated_stop_words_learn_nothing() {
    let praise =
        ["market", "garden", "library", "bridge"].map(|it| format!("don't miss this {it}, wonderful"));
    let others = ["the tram was awful", "the ferry was late", "can't beat this, amazing"];
    let (evidence, _) = learn(&corpus(praise.iter().map(String::as_str).chain(others).cycle().take(140)));
    for text in ["i don't like this soup", "i do n't love the ferry", "i don`t love the ferry"] {
        assert_eq!(sentiment(&evidence, text), Negative, "{text}");
    }
}

#[test]
fn what_the_corpus_leaves_out_is_not_saved() {
    let texts = ["zyxsecret is lovely", "zyxsecret, so happy"].into_iter().chain(["the kettle is awful"; 9]);
    let is_saved = |min_count| {
        let corpus = Corpus::builder().min_count(min_count).build(texts.clone()).unwrap();
        let labels: Vec<_> =
            (0..corpus.len()).map(|at| Some(if at < 2 { Positive } else { Negative })).collect();
        let (evidence, _) =
            Evidence::learn(&corpus, &Lexicon::vader(), &Settings::default(), &labels).unwrap();
        save(&evidence).windows(9).any(|bytes| bytes == b"zyxsecret")
    };
    assert_eq!([2, 3].map(is_saved), [true, false]);
}

#[test]
fn sentiments_parse_from_their_names() {
    for sentiment in Sentiment::ALL {
        assert_eq!(sentiment.to_string().to_uppercase().parse::<Sentiment>().unwrap(), sentiment);
    }
    assert_eq!(" neg".parse::<Sentiment>().unwrap(), Negative);
    assert!("4".parse::<Sentiment>().unwrap_err().to_string().contains("\"4\""));
}
