//! What the page says, and how a reader finds it.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::json;
use tm_corpus::Post;
use tm_models::Mtm;
use tm_report::{PageOptions, Report};

use super::{Chromium, DESKTOP};
use crate::{MODEL, POSTS, REPORT, default_page, fit, topic_of};

fn search(browser: &mut Chromium, query: &str) -> Vec<String> {
    browser.evaluate(&format!("(search.value = {query:?}, search.dispatchEvent(new Event('input')))"));
    browser.texts("#topics .label")
}

#[test]
#[ignore = "needs chromium on PATH"]
fn search_ranks_by_whole_words_and_says_why() {
    let texts = [
        ("Ukraine war invasion café https://example.com/a", 20),
        ("town hall tonight, looking forward https://example.com/b", 60),
        ("town hall tonight on the #Ukraine war", 1),
    ];
    let posts: Vec<_> = texts.iter().flat_map(|&(text, count)| vec![Post::from(text); count]).collect();
    let model =
        fit(Mtm::paper(2).sweeps(20).seed_words(0, ["invasion"]).seed_words(1, ["town", "hall"]), &posts);
    let model = model.name_topic(0, "Abroad").unwrap().name_topic(1, "Meetings").unwrap();
    let mut browser = Chromium::start();
    browser.open(&default_page(&Report::builder(&model).read(posts).unwrap()), DESKTOP);

    for query in ["#ukraine", "Ukraine war", "CAFE", "invas", "abroad", "0"] {
        assert_eq!(search(&mut browser, query)[0], "Abroad", "{query}");
    }
    assert!(search(&mut browser, "link").is_empty() && search(&mut browser, "ward").is_empty());
    assert_eq!(search(&mut browser, "cafe"), ["Abroad"]);
    assert!(browser.texts(".why")[0].starts_with("“cafe” in its"));
    assert!(browser.texts("#found")[0].starts_with("1 of 2\u{a0}topics, with 25% ("));
}

#[test]
#[ignore = "needs chromium on PATH"]
fn the_address_holds_the_search_the_order_and_the_view() {
    let mut browser = Chromium::start();
    browser.open(&default_page(&REPORT), DESKTOP);
    browser.evaluate("(order.value = 'negative', order.dispatchEvent(new Event('change')))");
    let percents = browser.texts("#topics .value");
    let percents: Vec<f64> =
        percents.iter().map(|text| text.trim_end_matches('%').parse().unwrap()).collect();
    assert!(percents[0] > 50.0 && percents.is_sorted_by(|a, b| a >= b), "{percents:?}");
    assert_eq!(browser.texts("#headings .value"), ["Share negative"]);
    assert_eq!(browser.texts("#headings .legend span").len(), 3);
    assert_eq!(browser.evaluate("[...document.querySelectorAll('#topics a')].every((a) => a.title)"), true);

    search(&mut browser, "flight");
    for (step, scroll) in [
        ("scrollTo(0, 300)", 300),
        ("location.hash = 'topic-1'", 0),
        ("scrollTo(0, 200)", 200),
        ("location.hash = 'topic-99'", 0),
        ("history.back()", 200),
        ("history.back()", 300),
        ("history.go(2)", 0),
    ] {
        browser.evaluate(step);
        browser.wait_for(&format!("scrollY === {scroll}"));
    }
    assert!(browser.texts("main")[0].contains("no topic 99"));
    browser.evaluate("location.hash = 'topic-1'");
    let address = browser.evaluate("location.href");
    browser.go_to("about:blank");
    browser.go_to(address.as_str().unwrap());
    let title = format!("1: {} · Topic report", REPORT.label(1));
    assert_eq!(
        browser.evaluate("[search.value, order.value, document.title]"),
        json!(["flight", "negative", title])
    );
    assert!(browser.complaints.is_empty(), "{:?}", browser.complaints);
}

#[test]
#[ignore = "needs chromium on PATH"]
fn unstable_topics_are_marked() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut noise = |_| Post::from([(); 8].map(|()| format!("w{}x", rng.random_range(0..80))).join(" "));
    let model = fit(Mtm::params(6), &Vec::from_iter((0..200).map(&mut noise)));
    let topic = model.shown_topics().find(|&topic| model.is_unstable(topic)).unwrap();
    let stability = format!("{:.2}", model.stability(topic).unwrap());
    let mut browser = Chromium::start();
    browser.open(&default_page(&Report::new(&model)), DESKTOP);
    assert!(browser.texts(".warning")[0].starts_with("The corpus is too small"));
    assert!(browser.texts("#topics .stability").contains(&format!("! {stability}")));
    browser.evaluate(&format!("location.hash = 'topic-{topic}'"));
    assert!(
        browser.texts(".warning").concat().contains("unstable")
            && browser.texts(".tiles")[0].contains(&stability)
    );
}

#[test]
#[ignore = "needs chromium on PATH"]
fn the_page_claims_no_more_than_it_knows() {
    let mut browser = Chromium::start();
    browser.open(&REPORT.page(&PageOptions::default().group_column("purpose")).unwrap(), DESKTOP);
    assert!(
        browser.texts("dt").contains(&"Negative (estimate)".into())
            && browser.texts(".moods small")[0].contains('–')
    );
    assert!(browser.texts("h3").contains(&"What sets each purpose apart".into()));

    // Groups by chance, five bursts of coffee that nobody is neutral about, and a few checked posts.
    let burst =
        |at: i64| Post { time: Some(1_704_067_200 + at % 5 * 20 * 86_400), ..Post::from("awful espresso") };
    let others = POSTS.iter().filter(|post| MODEL.infer_post(post).topic != topic_of("espresso")).cloned();
    let posts = (0..300).map(burst).chain(others).enumerate();
    let posts = posts.map(|(at, post)| Post {
        extra: vec![(at % 2).to_string(), "neg".repeat(usize::from(at % 20 == 0))],
        ..post
    });
    let builder = Report::builder(&MODEL).groups(0);
    browser.open(&default_page(&builder.clone().checked(1).read(posts.clone()).unwrap()), DESKTOP);
    assert!(browser.texts("dt").contains(&"Negative (corrected)".into()));
    browser.open(&default_page(&builder.read(posts).unwrap()), DESKTOP);
    assert_eq!(browser.texts("main")[0].matches("No topic is commoner here").count(), 2);
    browser.evaluate(&format!("location.hash = 'topic-{}'", topic_of("espresso")));
    assert_eq!(
        browser.evaluate("document.querySelector('.shade').getAttribute('d').split('z').length - 1"),
        5
    );
    assert_eq!([".bursts li", ".mood"].map(|it| browser.texts(it).len()), [5, 1]);
    assert!(browser.texts("h3").contains(&"Random posts".into()));

    let colour = "getComputedStyle(document.querySelector('.bar i:last-child')).backgroundColor";
    browser.open(&default_page(&REPORT), DESKTOP);
    let positive = browser.evaluate(colour);
    browser.open(&default_page(&Report::new(&fit(Mtm::params(2).sweeps(5), &POSTS[..200]))), DESKTOP);
    assert_ne!(browser.evaluate(colour), positive);
}
