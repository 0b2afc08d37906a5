//! Any model and any posts give an answer or a clear error, and the same on any number of threads.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tm_corpus::Post;
use tm_models::{Family, Listing, Mstm};
use tm_report::{Error, PageOptions, Period, Report, suggest_hashtags};

use crate::{MODEL, POSTS, data_of, default_page, fit};

#[test]
fn threads_change_nothing() {
    let page_on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| default_page(&Report::builder(&MODEL).groups(0).read(POSTS.clone()).unwrap()))
    };
    std::sync::LazyLock::force(&MODEL);
    assert!(page_on(1) == page_on(2) && page_on(1) == page_on(7));
}

#[test]
fn a_thousand_topics_fit_a_page() {
    let posts = &POSTS[..4_000];
    let model = fit(Mstm::params(1_000).sweeps(2), posts);
    let page = default_page(&Report::builder(&model).groups(0).read(posts.to_vec()).unwrap());
    assert_eq!(data_of(&page)["topics"].as_array().unwrap().len(), 1_000);
    assert!(page.len() < 5_000_000);
}

#[test]
fn what_is_missing_is_named() {
    let report = Report::builder(&MODEL).groups(3).read(["espresso", "", "axolotl"]).unwrap();
    assert_eq!((report.total().posts, report.unplaced()), (1, 2));
    assert!(matches!(report.trends(), Err(Error::NoTimes)));
    assert!(matches!(report.groups(), Err(Error::NoGroups)));
    assert!(matches!(Report::builder(&MODEL).read(["axolotl"]), Err(Error::NothingKnown(1))));

    assert!(matches!(Report::builder(&MODEL).read([""; 0]), Err(Error::NoPosts)));

    let failing = Report::builder(&MODEL).try_read([Ok("espresso".into()), Err("row 2 is broken")]);
    assert_eq!(failing.unwrap_err().to_string(), "row 2 is broken");
}

#[test]
fn too_many_groups_or_periods_are_refused() {
    let post = |at: i64| Post { time: Some(60 * at), extra: vec![at.to_string()], ..Post::from("espresso") };
    assert!(matches!(Report::builder(&MODEL).groups(0).read((0..).map(post)), Err(Error::TooManyGroups)));
    let report = Report::builder(&MODEL).period(Period::Minute).read((0..2_001).map(post)).unwrap();
    assert!(matches!(report.page(&PageOptions::default()), Err(Error::TooManyPeriods(2_001))));
}

fn any_post() -> impl Strategy<Value = Post> {
    let name = || "[a-cé@/. _😀]{0,7}";
    let text = "((cat|dog|good|bad|#pets|@cab|a.com/b|[a-cé@＠#.<&😀ﬃ]{1,5}|\\PC{1,3})[ .]){0,8}";
    let time = prop_oneof![any::<i64>(), -70_000_000_000..260_000_000_000_i64, 0..9_999_i64];
    (text, prop::option::of(name()), prop::option::of(time), name()).prop_map(
        |(text, author, time, group)| Post { text, author, time, extra: vec![group], ..Post::default() },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_number_is_finite_and_every_post_is_counted(
        mut posts in prop::collection::vec(any_post(), 0..20),
        family in prop::sample::select(Family::ALL),
        topics in 1..30_usize,
    ) {
        posts.push("cat".into());
        let model = fit(family.params(topics).sweeps(3), &posts);
        let read = Report::builder(&model).groups(0).read(posts.clone()).unwrap();
        prop_assert_eq!(read.total().posts + read.unplaced(), posts.len() as u64);
        for report in [read, Report::new(&model)] {
            let answers = format!(
                "{:?}",
                (
                    report.topics(Listing::default()),
                    (report.trends().map(|trends| trends.bursts()), report.groups(), report.spam()),
(report.shares(), report.mood(), report.group_trends()),
                    report.author(posts[0].author.as_deref().unwrap_or_default(), 3),
                    suggest_hashtags(&model, &posts[0].text, 3),
                )
            );
            prop_assert!(!answers.contains(": NaN") && !answers.contains(": inf"), "{answers}");
            // JSON has null for a number that is not finite.
            for topic in data_of(&default_page(&report))["topics"].as_array().unwrap() {
                let lists = [&topic["share"], &topic["mood"][3], &topic["change"], &topic["circle"]].map(|list| list.as_array().cloned().unwrap_or_default());
                prop_assert!(lists.concat().iter().all(|value| value.is_f64()));
            }
        }
    }
}
