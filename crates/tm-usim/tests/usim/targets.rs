use tm_corpus::{Cleaner, Cleanup, Corpus, Step};
use tm_usim::{PartOfSpeech, RuleTagger, Selection, Tagger, Target};

#[test]
fn inflections_follow_english_spelling() {
    for (lemma, forms, others) in [
        ("bar", "bars barred barring", "bared baring bare barn"),
        ("charge", "charges charged charging", "charger chargeing"),
        ("rally", "rallies rallied rallying", "rallys"),
        ("play", "plays played playing", "plaies player"),
        ("virus", "viruses", "virue"),
        ("analysis", "analyses", "analysises"),
        ("knife", "knives", "knit"),
        ("chairman", "chairmen", "chair"),
        ("child", "children", "chill"),
        ("tie", "ties tied tying", "ting"),
        ("see", "sees saw seen seeing", "seed"),
        ("visit", "visited visiting", "visitor"),
        ("submit", "submitted", "sub"),
        ("panic", "panicked", "panicing"),
        ("Café", "cafés CAFÉ", "caf"),
        ("Cafe\u{301}", "café cafés", "cafe"),
        ("can", "can's #can tin-can", "can't @can"),
    ] {
        let target = Target::new(lemma);
        forms.split(' ').for_each(|form| assert!(target.matches(form), "{lemma}: {form}"));
        others.split(' ').for_each(|other| assert!(!target.matches(other), "{lemma}: {other}"));
    }
}

#[test]
fn a_target_is_found_after_replacements_and_a_stemmer() {
    let cleanup = Cleanup { replacements: vec![("papr".into(), "paper".into())], ..Cleanup::default() };
    let stem = Step::new("four letters", |word| *word = word.chars().take(4).collect());
    let builder = Corpus::builder().cleanup(Cleaner::new(cleanup).with_step(stem));
    let corpus = builder.build(["my papr", "my pen", "Papers!"]).unwrap();
    let backgrounds = Selection::default().backgrounds(&corpus, &[Target::new("paper")], 0).unwrap();
    assert_eq!(backgrounds[0].original, [0, 2]);
}

#[test]
fn the_tagger_tells_nouns_from_verbs_by_their_neighbours() {
    let tagger = RuleTagger::new();
    for (text, is_noun) in [
        ("what a match", true),
        ("great match tonight", true),
        ("tickets for matches", true),
        ("they never match", false),
        ("trying to match it", false),
        ("shoes match the bag", false),
        ("he matched", false),
    ] {
        let corpus = Corpus::from_texts([text]).unwrap();
        let at = corpus.get(0).unwrap().terms().position(|term| term.text.starts_with("match")).unwrap();
        assert_eq!(tagger.tag(corpus.get(0).unwrap())[at] == PartOfSpeech::Noun, is_noun, "{text}");
    }
}
