//! The posts here are model-written.

use tm_corpus::TokenKind::{Stop, Word};
use tm_corpus::{Cleaner, Cleanup, Corpus, Language, Phrases, sample};

use crate::{clean, from_bytes, show, to_bytes};

/// Each language's code, two posts, a function word of the first, and words of sentiment.
const LANGUAGES: &str = include_str!("languages.txt");

fn languages() -> impl Iterator<Item = [&'static str; 5]> {
    let fields = |line: &'static str| Vec::from_iter(line.split(" | ")).try_into().unwrap();
    let is_split =
        |[code, ..]: &[&str; 5]| cfg!(feature = "language") || !["cmn", "jpn", "tha"].contains(code);
    LANGUAGES.lines().map(fields).filter(is_split)
}

fn posts(code: &str) -> [&'static str; 2] {
    languages().find(|[own, ..]| *own == code).map(|[_, first, second, ..]| [first, second]).unwrap()
}

fn codes(corpus: &Corpus) -> Vec<&'static str> {
    corpus.cleaner().languages().iter().map(Language::code).collect()
}

fn real(file: &str) -> Corpus {
    Corpus::from_path(std::path::Path::new(&std::env::var_os("MICROTOPIC_DATA").unwrap()).join(file)).unwrap()
}

#[test]
fn a_language_brings_its_function_words_and_none_is_a_word_of_sentiment() {
    for [code, first, second, function_word, feelings] in languages() {
        let corpus = Corpus::builder().min_count(1).build([first, second]).unwrap();
        assert_eq!(codes(&corpus), [code]);
        assert!(corpus.vocabulary(Stop).id(function_word).is_some(), "{code}: {function_word}");
        for feeling in feelings.split(' ') {
            let terms = clean(corpus.cleaner().clone(), feeling);
            assert!(terms.split(' ').any(|term| !term.starts_with('[')), "{code}: {terms}");
        }
    }
}

#[test]
fn each_post_of_a_mixed_corpus_has_the_stop_words_of_its_own_language() {
    let english = ["they will die in the war that he has started", "my son has a hat and he is proud of it"];
    let texts = [english, posts("deu"), posts("spa"), posts("fra"), posts("rus")].concat();
    let phrases = Phrases { min_count: 1, min_score: 0.0 };
    for builder in [Corpus::builder().min_count(1), Corpus::builder().min_count(1).phrases(phrases)] {
        let corpus = builder.build(&texts).unwrap();
        let (cleaner, languages) = (corpus.cleaner(), corpus.cleaner().languages());
        let found: Vec<_> = corpus.posts().step_by(2).map(|post| languages.of(post.terms()).code()).collect();
        assert_eq!(found, ["eng", "deu", "spa", "fra", "rus"]);
        assert!(corpus.words().id("war").is_some() && corpus.vocabulary(Stop).id("war").is_some());

        let loaded: Cleaner = from_bytes(&to_bytes(cleaner)).unwrap();
        for (text, post) in texts.iter().zip(&corpus) {
            assert_eq!(show(post.terms()), clean(loaded.clone(), text));
        }
        assert_eq!(Corpus::builder().min_count(1).cleanup(loaded).build(&texts).unwrap(), corpus);
        assert_eq!(Corpus::builder().cleanup(cleaner.clone()).build(english).unwrap().cleaner(), cleaner);
    }
}

#[test]
fn an_elided_article_is_no_part_of_its_word() {
    let cleaner = Corpus::from_texts(posts("fra")).unwrap().cleaner().clone();
    assert_eq!(clean(cleaner, "C’est l'hiver aujourd'hui"), "[est] hiver aujourd'hui");
}

#[test]
fn the_callers_own_stop_words_are_not_added_to() {
    let own = Cleaner::new(Cleanup { stop_words: vec!["el".into()], ..Cleanup::default() });
    for (cleaner, code) in [(own, "spa"), (Cleaner::default().english_only(), "eng")] {
        let corpus = Corpus::builder().cleanup(cleaner).min_count(1).build(posts("spa")).unwrap();
        assert_eq!(codes(&corpus), [code]);
        assert!(corpus.words().id("que").is_some());
    }
}

#[test]
fn an_english_corpus_keeps_the_default_cleaner_and_knows_a_stray_post() {
    let texts = sample::generate(2_000, 1).map(|post| tm_corpus::Post::from(post).text);
    let strays = [posts("spa")[0], posts("rus")[0], "Las Vegas to Los Angeles"];
    let corpus = Corpus::from_texts(strays.map(String::from).into_iter().chain(texts)).unwrap();
    assert_eq!(corpus.cleaner(), &Cleaner::default());
    let languages = corpus.cleaner().languages();
    let found: Vec<_> = corpus.posts().map(|post| languages.of(post.terms()).code()).collect();
    assert_eq!(found[..3], ["spa", "und", "eng"]);
    assert!(found[3..].iter().all(|&code| code == "eng"));
}

/// An invented language: each post has words of one of eight subjects, and `particles` between them.
fn invented(particles: &[&str]) -> Corpus {
    let mut state = 1_u64;
    let mut draw = |below: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % below
    };
    let syllables = ["kwa", "mbu", "zo", "nyi", "tsha", "gu", "wele", "pfi"];
    let mut post = |subject: usize| {
        let pair = |_| {
            let word = [subject, draw(4), draw(4)].map(|at| syllables[at]).concat();
            format!("{word} {} ", particles.get(draw(6)).unwrap_or(&""))
        };
        (0..6).map(pair).collect::<String>()
    };
    Corpus::from_texts((0..600).map(|at| post(at % 8))).unwrap()
}

#[test]
fn function_words_are_found_in_a_language_with_no_list_but_not_among_keywords() {
    let particles = ["ka", "ngu", "uk", "wo", "yi", "zu"];
    let corpus = invented(&particles);
    let mut stop_words: Vec<_> = corpus.vocabulary(Stop).iter().collect();
    stop_words.sort_unstable();
    assert_eq!((stop_words, corpus.counts(Word).len()), (particles.to_vec(), 128));
    assert_eq!(codes(&invented(&[])), ["eng"]);
}

#[cfg(feature = "language")]
#[test]
fn scripts_without_spaces_are_split_into_words() {
    let words = |text| clean(Cleaner::default(), text);
    assert_eq!(words("我们喜欢音乐[笑哭]iPhone手机"), "我们 喜欢 音乐 [笑哭] iphone 手机");
    assert_eq!(words("東京の天気予報"), "東京 [の] 天気 予報");
    assert_eq!(words("อาหารอร่อย"), "อาหาร อร่อย");
    assert_eq!(clean(Cleaner::default().english_only(), "音乐"), "音 乐");
}

#[test]
#[ignore = "needs the corpora in MICROTOPIC_DATA"]
fn the_filter_keeps_english_tweets_and_turns_others_away() {
    let data = std::path::PathBuf::from(std::env::var_os("MICROTOPIC_DATA").unwrap());
    let posts = |file| tm_corpus::Reader::open(data.join(file), &Default::default()).unwrap().take(3_000);
    let files = ["sentiment/semeval2017.csv", "languages/spanish.csv", "languages/arabic.csv"];
    let corpus = Corpus::builder().languages(["eng"]).try_build(files.into_iter().flat_map(posts)).unwrap();
    let kept = [0, 1, 2]
        .map(|file| corpus.posts().skip(3_000 * file).take(3_000).filter(|post| post.is_trained()).count());
    println!("{kept:?}");
    assert!(kept[0] > 2_950 && kept[1] < 150 && kept[2] < 150, "{kept:?}");
}

#[test]
#[ignore = "needs the corpora in MICROTOPIC_DATA"]
fn real_corpora_have_their_languages() {
    let foreign =
        [("arabic", "ara"), ("chinese", "cmn"), ("german", "deu"), ("portuguese", "por"), ("spanish", "spa")];
    for (file, code) in foreign {
        let corpus = real(&format!("languages/{file}.csv"));
        let languages = corpus.cleaner().languages();
        let own = corpus.posts().filter(|post| languages.of(post.terms()).code() == code).count();
        assert!(codes(&corpus)[0] == code && 100 * own > 85 * corpus.len(), "{file}: {languages:?} {own}");
    }
    for file in ["sentiment/airline", "clusters/finance", "clusters/stackoverflow", "clusters/tweet89"] {
        let corpus = real(&format!("{file}.csv"));
        let languages = corpus.cleaner().languages();
        let strays = corpus.posts().filter(|post| languages.of(post.terms()) != Language::ENGLISH).count();
        assert!(languages.is_english() && 400 * strays < corpus.len(), "{file}: {languages:?} {strays}");
    }
}
