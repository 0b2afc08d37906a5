use proptest::prelude::*;
use tm_corpus::Corpus;
use tm_usim::{Error, Method, Pair, Pairs, Target, Usage, UsageModel, Usim, UsimParams, Wtmf};

use crate::{corpus, on_threads, posts};

pub fn every_method() -> impl Iterator<Item = UsimParams> {
    let methods = [
        Method::Best,
        Method::Cooccurrence,
        Method::Wtmf(Wtmf::params().dimensions(3).missing_weight(0.05)),
        Method::Lda { topics: 3 },
        Method::SharedLda { topics: 3 },
        Method::Hdp { max_topics: 8 },
    ];
    methods.into_iter().map(|method| Usim::params().method(method))
}

fn bar() -> [Target; 1] {
    [Target::new("bar")]
}

/// Unseen posts, rated 1 if they have the same sense.
fn pairs() -> Pairs {
    let (posts, mut pairs) = (posts(12, 2), Pairs::default());
    for (a, b) in (0..12).flat_map(|a| (0..a).map(move |b| (a, b))) {
        pairs.rate(Pair::new("bar", &posts[a], &posts[b]), f64::from(a % 3 == b % 3)).unwrap();
    }
    pairs
}

#[test]
fn every_method_ranks_uses_of_one_sense_above_all_others() {
    let (corpus, pairs) = (corpus(), pairs());
    for params in every_method() {
        let model = params.fit(&corpus, &bar()).unwrap();
        let results = model.compare_pairs(pairs.as_slice()).into_iter().map(|result| result.unwrap().cosine);
        let (same, other): (Vec<_>, Vec<_>) =
            results.zip(pairs.mean_ratings()).partition(|r| r.1 == Some(1.0));
        assert!(same.iter().all(|same| other.iter().all(|other| same.0 > other.0)), "{params:?}");

        let Pair { text1, text2, .. } = &pairs.as_slice()[0];
        assert_eq!(model.compare("Bar", text2, text1).unwrap().cosine, other[0].0, "{params:?}");
        assert!((model.compare("bar", text1, text1).unwrap().rating() - 5.0).abs() < 1e-9);
    }
}

#[test]
fn threads_do_not_change_a_bit() {
    let (corpus, targets) = (corpus(), ["bar", "beer", "exam"].map(Target::new));
    for params in every_method() {
        let vector =
            || params.fit(&corpus, &targets).unwrap().vector(Usage::new("beer", "wine beer pub")).unwrap();
        assert_eq!(on_threads(1, vector), on_threads(4, vector), "{params:?}");
    }
}

#[test]
fn what_cannot_be_compared_says_why() {
    for params in every_method() {
        let model = params.fit(&corpus(), &["bar", "zebra"].map(Target::new)).unwrap();
        let error = |usage| model.vector(usage).unwrap_err();
        assert!(matches!(error(Usage::new("zebra", "a zebra")), Error::TooLittleBackground { posts: 0, .. }));
        assert!(matches!(error(Usage::new("beer", "a beer")), Error::UnknownLemma(_)));
        assert!(matches!(error(Usage::new("bar", "Barcelona")), Error::TargetAbsent { .. }));
        assert!(matches!(
            error(Usage::new("bar", "bar bars").nth(2)),
            Error::NoSuchOccurrence { found: 2, .. }
        ));
        assert!(model.compare_usages(Usage::new("bar", "a bar"), Usage::new("zebra", "a zebra")).is_err());
    }
}

#[test]
fn cooccurrence_sums_the_context_words_mutual_information() {
    // ale meets bun in 8 posts and cod in 2, and cod meets dip in 6: totals of 10, 8, 8 and 6, of 32.
    let posts =
        [["bar ale bun"; 8].as_slice(), &["bar ale cod"; 2], &["bar cod dip"; 6], &["ale dip"; 9]].concat();
    let corpus = Corpus::from_texts(posts).unwrap();
    let model = Usim::params().method(Method::Cooccurrence).fit(&corpus, &bar()).unwrap();
    let pmi = |both: f64, a: f64, b: f64| (both * 32.0 / (a * b)).ln() as f32;
    let expected = [0.0, pmi(8.0, 10.0, 8.0), pmi(6.0, 8.0, 6.0), 0.0];
    assert_eq!(model.vector(Usage::new("bar", "ale in a bar with dip")).unwrap(), expected);
    assert!(!model.compare("bar", "a bar", "ale bar").unwrap().is_informed);
}

#[test]
fn best_rates_unrelated_senses_near_1_and_one_sense_near_5() {
    let (model, pairs) = (Usim::params().fit(&corpus(), &bar()).unwrap(), pairs());
    for (result, is_same) in model.compare_pairs(pairs.as_slice()).into_iter().zip(pairs.mean_ratings()) {
        let rating = result.unwrap().rating();
        assert!(if is_same == Some(1.0) { rating > 4.5 } else { rating < 1.5 }, "{rating}");
    }
}

#[test]
fn best_discounts_what_the_uses_of_all_targets_share() {
    // Every target stands in the same mix of posts about drink, and none in the other posts.
    let names = ["ash", "elm", "fir", "oak", "yew"];
    let named =
        |(at, post): (usize, String)| if at % 3 == 0 { post.replace("the bar", names[at % 5]) } else { post };
    let corpus = Corpus::from_texts(posts(600, 1).into_iter().enumerate().map(named)).unwrap();
    let cosine = |targets: &[&str]| {
        let model =
            Usim::params().fit(&corpus, &Vec::from_iter(targets.iter().copied().map(Target::new))).unwrap();
        model.compare("ash", "wine beer ash", "ash vodka pub").unwrap().cosine
    };
    assert!(cosine(&names) < cosine(&names[..1]) - 0.01, "{} {}", cosine(&names), cosine(&names[..1]));
}

#[test]
fn a_sweep_finds_the_setting_that_separates_the_senses() {
    let params = |dimensions| Usim::params().method(Method::Wtmf(Wtmf::params().dimensions(dimensions)));
    let sweep = pairs().sweep(&corpus(), &bar(), &[1, 3], params).unwrap();
    assert_eq!([sweep.best().unwrap().0, sweep.best_for("bar").unwrap().0], [&3, &3]);
}

proptest! {
    #![proptest_config(crate::seeded(24))]

    #[test]
    fn any_posts_give_a_number_or_an_error(
        posts in prop::collection::vec("((bar|#bar|bars|the|[a-d]x|[a-d]y|é|!|\\PC) ){0,9}", 0..40),
        lemma in "bar|bar|bar|the||\\PC{1,3}",
    ) {
        let corpus = Corpus::from_texts(posts.iter().map(String::as_str)).unwrap();
        for params in every_method() {
            let Ok(model) = params.fit(&corpus, &[Target::new(&lemma)]) else { continue };
            for vector in posts.iter().filter_map(|post| model.vector(Usage::new(&lemma, post)).ok()) {
                prop_assert!(vector.iter().all(|value| value.is_finite()), "{params:?}");
            }
        }
    }
}
