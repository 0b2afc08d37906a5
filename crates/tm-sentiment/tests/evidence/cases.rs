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

fn check_cases(corpus: &Corpus) {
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
#[ignore = "needs MICROTOPIC_DATA"]
fn the_cases_hold_after_real_tweets() {
    let folder = std::path::PathBuf::from(std::env::var_os("MICROTOPIC_DATA").unwrap());
    for file in ["tweets/general.tsv.gz", "tweets/congress.csv.gz", "sentiment/airline.csv"] {
        check_cases(&Corpus::from_path(folder.join(file)).unwrap());
    }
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
    let (evidence, _) = learn(&corpus([]));
    let ratio = |text| {
        let mut scratch = Scratch::default();
        let parts = evidence.explain(Cleaner::default().clean(text, &mut scratch));
        let weight = |term| parts.iter().find(|part| part.term == term).unwrap().weight;
        // VADER gives the two words one score.
        weight("good") / weight("thanks")
    };
    for (text, factor) in [
        ("good, thanks", 1.0),
        ("thanks, very good", 1.5),
        ("thanks, not good", -0.75),
        ("thanks, not so very good", -0.75 * 1.5),
        ("thanks, not sold in good shops", 1.0),
        ("good but thanks", 0.5),
    ] {
        assert!((ratio(text) - factor).abs() < 1e-6, "{text:?}: {}", ratio(text));
    }
}

#[test]
fn swapped_signs_give_swapped_readings() {
    let corpus = demo(2000, 3);
    let swapped = Lexicon::from_pairs(Lexicon::vader().iter().map(|(word, score)| (word, -score))).unwrap();
    let (_, mirrored) = Evidence::learn(&corpus, &swapped, &Settings::default(), &[]).unwrap();
    for (plain, mirrored) in learn(&corpus).1.iter().zip(mirrored) {
        assert_eq!((plain.polarity, plain.subjectivity), (-mirrored.polarity, mirrored.subjectivity));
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
fn sentiments_parse_from_their_names() {
    for sentiment in Sentiment::ALL {
        assert_eq!(sentiment.to_string().to_uppercase().parse::<Sentiment>().unwrap(), sentiment);
    }
    assert_eq!(" neg".parse::<Sentiment>().unwrap(), Negative);
    assert!("4".parse::<Sentiment>().unwrap_err().to_string().contains("\"4\""));
}
