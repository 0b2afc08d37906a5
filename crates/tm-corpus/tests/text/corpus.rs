use tm_corpus::TokenKind::{Hashtag, Rare, Stop, Word};
use tm_corpus::{Cleanup, Corpus, CorpusError, Phrases, Post, TokenKind, Vocabulary, sample};

use crate::{clean, from_bytes, show, to_bytes};

fn names(corpus: &Corpus, kind: TokenKind) -> Vec<&str> {
    corpus.vocabulary(kind).iter().collect()
}

fn ids(corpus: &Corpus) -> Vec<&str> {
    corpus.posts().map(|post| post.id()).collect()
}

/// Twenty posts by five authors, the latest first.
fn dated() -> Corpus {
    let post = |n: i64| Post {
        id: n.to_string(),
        time: Some(-n),
        ..Post::from(format!("rain w{n}x")).by((n % 5).to_string())
    };
    Corpus::from_texts((0..20).map(post)).unwrap()
}

#[test]
fn ids_go_by_frequency_and_then_by_name() {
    let corpus =
        Corpus::from_texts(["the pear #b fig #a #once", "", "fig pear #b plum #a plum plum! kiwi"]).unwrap();
    assert_eq!((names(&corpus, Word), corpus.counts(Word)), (vec!["plum", "fig", "pear"], &[3, 2, 2][..]));
    assert_eq!(names(&corpus, Hashtag), ["#a", "#b"]);
    assert_eq!(names(&corpus, Rare), ["#once", "kiwi"]);
    assert_eq!(names(&corpus, Stop), ["!", "the"]);
    assert_eq!((corpus.len(), corpus.token_count(), corpus.get(1).unwrap().tokens().count()), (3, 11, 0));
    assert_eq!(show(corpus.get(0).unwrap().terms()), "[the] pear #b fig #a #once");
}

#[test]
fn no_posts_make_an_empty_corpus() {
    let corpus = Corpus::builder().deduplicate(true).phrases(Phrases::default()).build([""; 0]).unwrap();
    assert!(corpus.is_empty() && corpus.words().is_empty() && corpus.select([]).unwrap().is_empty());
}

#[test]
fn posts_keep_their_details() {
    let extra = vec![String::new(), "label".into()];
    let full = Post { id: "1234567890123456789".into(), time: Some(-5), extra, ..Post::from("b").by("ann") };
    let corpus = Corpus::from_texts([Post::from("a"), full, Post::from("c")]).unwrap();
    let details: Vec<_> =
        corpus.posts().map(|p| (p.id(), p.author(), p.time(), p.extra(1), p.extra(2))).collect();
    let bare = ("", 0, None, Some(""), None);
    assert_eq!(details, [bare, ("1234567890123456789", 1, Some(-5), Some("label"), None), bare]);
    assert_eq!(corpus.authors().iter().collect::<Vec<_>>(), ["", "ann"]);
}

#[test]
fn frequency_limits() {
    let texts = ["ad cat cat cat cat", "ad dog", "ad dog", "eel"];
    let words = |builder: tm_corpus::CorpusBuilder| names(&builder.build(texts).unwrap(), Word).join(" ");
    assert_eq!(words(Corpus::builder().min_count(0)), "cat ad dog eel");
    assert_eq!(words(Corpus::builder().min_count(3)), "cat ad");
    assert_eq!(words(Corpus::builder().max_post_share(0.5)), "cat dog");
    assert_eq!(words(Corpus::builder().max_vocabulary(1)), "cat");
}

#[test]
fn an_advert_trains_once_and_every_row_comes_back() {
    let adverts = (0..500).map(|n| format!("RT @bot{n}: Buy pills! https://example.com/{n}"));
    let texts = adverts.chain(["", "", "buy bread"].map(String::from));
    let corpus = Corpus::builder().deduplicate(true).build(texts).unwrap();
    let trained: Vec<_> = corpus.posts().filter(|post| post.is_trained()).map(|post| post.index()).collect();
    assert_eq!((corpus.len(), trained), (503, vec![0, 500, 501, 502]));
    assert_eq!(
        (corpus.get(499).unwrap().duplicate_of(), corpus.get(0).unwrap().duplicate_of()),
        (Some(0), None)
    );
    assert_eq!((names(&corpus, Word), corpus.counts(Word)), (vec!["buy"], &[2][..]));
    assert!(corpus.select([7, 9]).unwrap().get(0).unwrap().is_trained());
    for seed in 0..10 {
        let (train, test) = corpus.split_by_post(0.5, seed).unwrap();
        assert!(train.len().max(test.len()) >= 500, "the copies were parted");
    }
    assert!(corpus.into_trained().posts().all(|post| post.is_trained()));
}

#[test]
fn learned_phrases_go_with_the_cleaner() {
    let fruit = ["fig", "pear", "plum", "kiwi", "lime"];
    let texts = (0..50).map(|n| format!("{} New York {} {}", fruit[n % 5], fruit[n / 5 % 5], fruit[n / 10]));
    let corpus = Corpus::builder().phrases(Phrases::default()).build(texts).unwrap();
    assert_eq!(corpus.cleaner().options().phrases, [("new".into(), "york".into())]);
    assert_eq!(show(corpus.get(1).unwrap().terms()), "pear new_york fig fig");
    assert_eq!(clean(corpus.cleaner().clone(), "new york"), "new_york");
}

#[test]
fn a_phrase_that_the_limits_leave_out_is_not_in_the_cleaner() {
    let texts = [&["zyxone zyxtwo"; 12][..], &["rain"; 40], &["new york"; 45]].concat();
    let builder = Corpus::builder().phrases(Phrases::default());
    for (builder, kept) in
        [(builder.clone().max_vocabulary(2), "new"), (builder.max_post_share(0.2), "zyxone")]
    {
        let corpus = builder.build(&texts).unwrap();
        assert!(corpus.cleaner().options().phrases.iter().map(|pair| &pair.0).eq([kept]));
        for (text, post) in texts.iter().zip(&corpus) {
            assert_eq!(show(post.terms()), clean(corpus.cleaner().clone(), text));
        }
    }
}

#[test]
fn a_learned_phrase_takes_no_word_from_a_given_one() {
    let cleanup = Cleanup { phrases: vec![("york".into(), "city".into())], ..Cleanup::default() };
    let texts = ["new york", "new york", "new york city"];
    let phrases = Phrases { min_count: 2, min_score: 0.0 };
    let corpus = Corpus::builder().cleanup(cleanup).phrases(phrases).build(texts).unwrap();
    assert_eq!(show(corpus.get(2).unwrap().terms()), "new york_city");
    assert_eq!(clean(corpus.cleaner().clone(), texts[2]), "new york_city");
}

#[test]
fn a_name_has_one_kind() {
    let cleanup = Cleanup { replacements: vec![("tag".into(), "#7up".into())], ..Cleanup::default() };
    let corpus = Corpus::builder().cleanup(cleanup).min_count(9).build(["#7up x#7up tag"]).unwrap();
    assert_eq!((names(&corpus, Rare), corpus.counts(Rare)), (vec!["#7up", "7up"], &[2, 1][..]));
}

#[test]
fn other_languages_are_kept_but_not_trained_on() {
    let texts = [
        "The train to the airport is late again this morning",
        "El tren al aeropuerto llega tarde otra vez esta mañana",
        "Der Zug zum Flughafen hat heute wieder Verspätung",
        "今朝も空港行きの電車が遅れています",
        "hola @a_very_long_name_indeed https://example.com",
    ];
    let corpus = Corpus::builder().min_count(1).languages(["eng", "DEU"]).build(texts).unwrap();
    assert_eq!(
        corpus.posts().map(|post| post.is_trained()).collect::<Vec<_>>(),
        [true, false, true, false, true]
    );
    assert!(corpus.words().id("tren").is_none() && corpus.vocabulary(Rare).id("tren").is_some());
    assert!(!corpus.select([0, 1]).unwrap().get(1).unwrap().is_trained());
    assert!(Corpus::builder().languages(["en"]).build(texts).unwrap_err().to_string().contains("eng"));
}

/// Enough posts for several batches, and enough words for ids of both lengths and for evictions from the cache.
#[test]
fn a_large_corpus_is_its_cleaned_posts_on_any_number_of_threads() {
    let posts = sample::generate(12_000, 1).map(Post::from).enumerate();
    let posts: Vec<_> = posts
        .map(|(n, post)| Post {
            text: format!("{} w{}. a{n}/b/c/d #t{}", post.text, n % 5000, n % 4500),
            ..post
        })
        .collect();
    let build = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Corpus::from_texts(posts.clone())).unwrap()
    };
    let corpus = build(1);
    assert!(corpus.words().len() > 5000 && corpus == build(2) && corpus == build(8));
    for (post, view) in posts.iter().zip(corpus.posts()) {
        assert_eq!(show(view.terms()), clean(corpus.cleaner().clone(), &post.text));
    }
}

#[test]
fn splits_part_the_posts() {
    let corpus = dated();
    let (train, test) = corpus.split_by_post(0.25, 1).unwrap();
    assert_eq!((train.len(), test.len()), (15, 5));
    assert!(ids(&corpus).iter().all(|id| ids(&train).contains(id) != ids(&test).contains(id)));
    assert_eq!(test, corpus.split_by_post(0.25, 1).unwrap().1);
    assert_ne!(test, corpus.split_by_post(0.25, 2).unwrap().1);
    assert_eq!(corpus.split_by_post(1e-9, 1).unwrap().1.len(), 1);

    let (train, test) = corpus.split_by_author(0.4, 1).unwrap();
    assert_eq!((train.len(), test.len(), test.authors().len()), (12, 8, 2));
    assert!(test.authors().iter().all(|author| train.authors().id(author).is_none()));

    assert_eq!(ids(&corpus.split_by_time(0.15).unwrap().1), ["0", "1", "2"]);
}

#[test]
fn near_copies_stay_with_their_original() {
    let story = |n: usize| (0..12).map(|at| format!("w{n}x{at} ")).collect::<String>();
    let copies = |n| [story(n), format!("RT @desk: {}", story(n)), format!("{} #wow", story(n))];
    let advert = std::iter::repeat_n("buy now".to_owned(), 40);
    let corpus = Corpus::from_texts((0..20).flat_map(copies).chain(advert)).unwrap();
    for seed in 0..10 {
        let (train, test) = corpus.split_by_post(0.3, seed).unwrap();
        assert_eq!((train.len(), test.len()), (70, 30));
        assert!(test.words().iter().all(|word| train.words().id(word).is_none()));
    }
    assert_eq!(corpus.split_by_post(0.001, 0).unwrap().1.len(), 3);
    assert!(Corpus::from_texts(["rain"; 9]).unwrap().split_by_post(0.5, 0).is_err());
}

#[test]
fn debug_output_fits_a_screen() {
    let corpus = Corpus::from_texts(sample::generate(2_000, 1)).unwrap();
    let builder = Corpus::builder().cleanup(Cleanup::default());
    for value in [&corpus as &dyn std::fmt::Debug, corpus.words(), corpus.repeats(), &builder] {
        assert!(format!("{value:#?}").lines().count() <= 40, "{value:?}");
    }
}

#[test]
fn posts_may_be_borrowed() {
    let texts = ["rain rain", "sun"];
    let (strings, posts) = (Vec::from(texts.map(String::from)), texts.map(Post::from));
    let owned = Corpus::from_texts(texts).unwrap();
    for borrowed in
        [Corpus::from_texts(&texts[..]), Corpus::from_texts(&strings), Corpus::from_texts(&posts[..])]
    {
        assert_eq!(borrowed.unwrap(), owned);
    }
}

#[test]
fn refusals_name_their_cause() {
    fn message<T: std::fmt::Debug>(result: Result<T, CorpusError>) -> String {
        result.unwrap_err().to_string()
    }
    for share in [0.0, -1.0, 1.5, f64::NAN] {
        assert!(message(dated().split_by_post(share, 0)).contains("test share"));
        assert!(message(Corpus::builder().max_post_share(share).build(["a"])).contains("max_post_share"));
    }
    let phrases = Phrases { min_score: f64::NAN, ..Phrases::default() };
    assert!(message(Corpus::builder().phrases(phrases).build(["a"])).contains("min_score"));

    let anonymous = Corpus::from_texts(["a", "b"]).unwrap();
    assert!(message(anonymous.split_by_author(0.5, 0)).contains("two distinct authors"));
    assert!(message(anonymous.split_by_time(0.5)).contains("post 1 has no time"));

    let too_long = "a".repeat(Corpus::MAX_POST_BYTES + 1);
    assert!(message(Corpus::from_texts(["a", &too_long])).contains("post 2"));
    assert_eq!(message(Corpus::builder().try_build([Ok("a"), Err("disk on fire")])), "disk on fire");
}

#[test]
fn a_vocabulary_is_checked_when_it_is_loaded() {
    let vocabulary: Vocabulary = ["b", "", "a"].into_iter().collect();
    assert_eq!(from_bytes::<Vocabulary>(&to_bytes(&vocabulary)), Ok(vocabulary));
    assert!(from_bytes::<Vocabulary>(&to_bytes(&vec!["a", "b", "a"])).unwrap_err().contains("twice"));
}

#[test]
fn posts_are_reached_by_index_or_by_skipping() {
    let corpus = Corpus::from_texts(sample::generate(3000, 1)).unwrap();
    assert!(corpus.get(3000).is_none() && corpus.posts().nth(usize::MAX).is_none());
    assert_eq!(corpus.posts().skip(2047).map(|post| post.id()).take(2).collect::<Vec<_>>(), ["2048", "2049"]);
    assert!(corpus.select(0..).unwrap_err().to_string().contains("index 3000"));
    assert_eq!(corpus.posts().next_back().map(|post| post.index()), Some(2999));
}

#[test]
fn a_post_may_lack_an_extra_column_that_others_have() {
    let extras: [&[&str]; 4] = [&[], &["a", "x"], &["b"], &[]];
    let post =
        |extra: &[&str]| Post { extra: extra.iter().map(|&value| value.into()).collect(), ..Post::default() };
    let corpus = Corpus::from_texts(extras.map(post)).unwrap();
    let values = |corpus: &Corpus| -> Vec<_> {
        corpus.posts().map(|post| [0, 1].map(|column| post.extra(column).unwrap()).join("/")).collect()
    };
    assert_eq!(values(&corpus), ["/", "a/x", "b/", "/"]);
    assert_eq!(values(&corpus.select([3, 2, 1]).unwrap()), ["/", "b/", "a/x"]);
}

/// Ties in frequency go by the names' bytes, also where the first eight are the same.
#[test]
fn names_that_begin_alike_are_in_order() {
    let corpus =
        Corpus::builder().min_count(1).build(["wonderfully wonderful wonderfullest zoo zoo wonder"]).unwrap();
    assert!(corpus.words().iter().eq(["zoo", "wonder", "wonderful", "wonderfullest", "wonderfully"]));
}

#[test]
fn a_flood_repeats_however_its_slots_are_filled_but_a_signature_does_not() {
    let own = |at: usize| format!("a{at} b{at} c{at} d{at} e{at} f{at}");
    let quoting = |at: usize| format!("{} RT @bob: worst ferry ever, they lost my bag", own(at));
    for copies in [50, 4_000] {
        let corpus = Corpus::from_texts((0..450).map(own).chain((450..450 + copies).map(quoting))).unwrap();
        assert!(corpus.repeats().iter().eq(451..450 + copies), "{copies}");
    }
    assert_eq!(Corpus::from_texts((0..450).map(quoting)).unwrap().repeats().iter().count(), 0);
}
