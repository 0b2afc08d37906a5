//! The posts here are model-written.

use tm_corpus::{Corpus, Language, Lexicon, Post, Reader, Scratch, sample};
use tm_sentiment::Sentiment::{Negative, Neutral, Positive};
use tm_sentiment::{Evidence, Sentiment, Settings};

use crate::{learn, load, real, save};

const GERMAN: [&str; 3] = [
    "das war ein wunderbarer Tag und die Sonne ist da",
    "ich habe die Karte nicht, aber der Zug war schon weg",
    "wir sind mit dem Essen nicht zufrieden und die Suppe war kalt",
];

fn mixed() -> Corpus {
    let english = sample::generate(60, 1).map(|post| Post::from(post).text);
    Corpus::from_texts(english.chain(GERMAN.map(String::from))).unwrap()
}

fn sentiment(evidence: &Evidence, corpus: &Corpus, text: &str) -> Option<Sentiment> {
    let reading = evidence.read(corpus.cleaner().clean(text, &mut Scratch::default()));
    reading.is_readable.then(|| reading.sentiment())
}

#[test]
fn english_is_read_beside_a_language_that_is_not() {
    let corpus = mixed();
    let (evidence, readings) = learn(&corpus);
    let evidence = load(&save(&evidence)).unwrap();
    assert!(readings.iter().map(|reading| reading.is_readable).eq((0..63).map(|post| post < 60)));
    assert!(corpus.posts().map(|post| evidence.read(post.terms())).eq(readings));
    let read = |text| sentiment(&evidence, &corpus, text);
    assert_eq!(read("they will die in the war"), Some(Negative));
    assert_eq!(read("the meeting is at five"), Some(Neutral));
    assert_eq!(read("die Reise war nicht lang"), None);
    assert_eq!(read("die Reise war nicht lang 😍"), Some(Positive));
    assert_eq!(read("поезд опять опаздывает"), None);
    assert!(evidence.reads(Language::ENGLISH) && !evidence.reads(Language::from_code("deu").unwrap()));
}

#[test]
fn a_lexicon_of_ones_own_reads_its_language_with_that_languages_grammar() {
    let lexicon = Lexicon::from_pairs([("wunderbarer", 1.0), ("zufrieden", 1.0), ("kalt", -1.0)]).unwrap();
    let corpus = mixed();
    let (evidence, _) = Evidence::learn(&corpus, &lexicon, &Settings::default(), &[]).unwrap();
    let read = |text| sentiment(&evidence, &corpus, text);
    assert_eq!(read("ich bin mit dem Hotel zufrieden"), Some(Positive));
    assert_eq!(read("ich bin mit dem Hotel nicht zufrieden"), Some(Negative));
    assert_eq!(read("ich bin um fünf im Hotel"), Some(Neutral));
    assert_eq!(read("I love the view from this hotel"), None);
}

#[test]
fn a_negator_may_follow_its_word() {
    let corpus = Corpus::from_texts([
        "Bu sabah tren yine çok geç kaldı ve bu hiç iyi değil",
        "Bu şehirde bir gün daha kalacağız ama hava çok kötü",
    ])
    .unwrap();
    let lexicon = Lexicon::from_pairs([("iyi", 1.0), ("kötü", -1.0)]).unwrap();
    let (evidence, _) = Evidence::learn(&corpus, &lexicon, &Settings::default(), &[]).unwrap();
    let read = |text| sentiment(&evidence, &corpus, text);
    assert_eq!([read("otel iyi"), read("otel iyi değil")], [Some(Positive), Some(Negative)]);
}

#[test]
fn labels_of_two_signs_read_a_language_and_call_nothing_neutral() {
    let corpus = Corpus::builder().min_count(1).build(GERMAN).unwrap();
    let labels = [Some(Positive), None, Some(Negative)];
    let (evidence, _) = Evidence::learn(&corpus, &Lexicon::vader(), &Settings::default(), &labels).unwrap();
    let read = |text| sentiment(&evidence, &corpus, text);
    assert_eq!([read("Sonne"), read("Suppe"), read("Fahrrad")], [Some(Positive), Some(Negative), None]);
}

#[test]
#[ignore = "needs the corpora in MICROTOPIC_DATA"]
fn spanish_tweets_leave_the_english_ones_as_they_were() {
    let posts = |file| Reader::open(real(file), &Default::default()).unwrap().map(Result::unwrap);
    let english: Vec<_> = posts("sentiment/airline.csv").take(3_000).collect();
    let (_, alone) = learn(&Corpus::from_texts(&english).unwrap());
    let (_, mixed) =
        learn(&Corpus::from_texts(english.into_iter().chain(posts("languages/spanish.csv"))).unwrap());
    let same =
        alone.iter().zip(&mixed).filter(|(a, b)| b.is_readable && a.sentiment() == b.sentiment()).count();
    let neutral = mixed[3_000..].iter().filter(|one| one.is_readable && one.sentiment() == Neutral).count();
    assert!(same > 2_970 && neutral < 30, "{same} {neutral}");
}
