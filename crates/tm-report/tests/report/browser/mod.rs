//! The page in a real browser.
#![cfg(unix)]

mod chromium;
mod paper;
mod reading;

use serde_json::json;
use tm_corpus::{Cleanup, Corpus, Post};
use tm_models::{Family, Mstm, Mtm};
use tm_report::{PageOptions, Report};

use crate::{MODEL, REPORT, default_page, fit, topic_of, with_adverts};
use chromium::Chromium;

const DESKTOP: u32 = 1280;
const PHONE: u32 = 360;

/// The page in the font that Linux falls back on, whichever others there are.
fn in_a_wide_font(report: &Report<'_>) -> String {
    default_page(report).replace("Inter,", "'DejaVu Sans',")
}

/// Opens the overview and the first topics, and checks that each fits the screen and shows no broken value.
fn tour(browser: &mut Chromium, page: &str, width: u32) {
    const FAULT: &str = r"document.documentElement.scrollWidth > innerWidth ? 'too wide'
        : document.querySelector('#panes').outerHTML.match(/.{0,60}(NaN|undefined|null|Infinity|\[object).{0,60}/)?.[0]";
    browser.open(page, width);
    let topics = browser.evaluate("document.querySelectorAll('#topics a').length").as_u64().unwrap();
    assert_eq!(browser.evaluate(FAULT), json!(null));
    for topic in 0..topics.clamp(1, 4) {
        browser.evaluate(&format!("location.hash = 'topic-{topic}'"));
        assert_eq!(browser.evaluate("document.querySelector('h2 .badge').textContent"), topic.to_string());
        assert_eq!(browser.evaluate(FAULT), json!(null));
    }
    assert!(browser.complaints.is_empty(), "{:?}", browser.complaints);
}

#[test]
#[ignore = "needs chromium on PATH"]
fn every_kind_of_page_draws_on_a_desktop_and_a_phone() {
    let mut browser = Chromium::start();
    let (full, _) = with_adverts();
    let bare = ["plain words", "more plain words"].map(Post::from);
    for (at, family) in Family::ALL.iter().enumerate() {
        for (posts, topics) in [(&full[..], 14), (&bare[..], 1 + at % 2 * 5)] {
            let model = fit(family.params(topics).sweeps(20), posts);
            let report = Report::builder(&model).groups(0).read(posts.to_vec()).unwrap();
            tour(&mut browser, &default_page(&report), [DESKTOP, PHONE][at % 2]);
        }
    }
    tour(&mut browser, &default_page(&Report::new(&MODEL)), PHONE);
    tour(&mut browser, &default_page(&Report::new(&fit(Mstm::paper(2).sweeps(1), &full))), DESKTOP);
}

#[test]
#[ignore = "needs chromium on PATH"]
fn in_a_wide_font_nothing_overlaps_or_scrolls_sideways() {
    const OVERLAPS: &str = "[...document.querySelectorAll('.top, .entry, .ends, .rows li')].filter((row) => {
        const boxes = [...row.children].filter((it) => !it.matches('.unseen')).map((it) => it.getBoundingClientRect());
        const meet = (a, b) => a.left + 1 < b.right && b.left + 1 < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
        return row.scrollWidth > row.clientWidth + 1 || boxes.some((a, at) => boxes.slice(0, at).some((b) => meet(a, b)));
    }).map((row) => row.textContent)";
    let mut browser = Chromium::start();
    browser.open(&in_a_wide_font(&REPORT), DESKTOP);
    for view in ["overview", "topic-0"] {
        browser.evaluate(&format!("location.hash = '{view}'"));
        for width in [320, 480, 600, 768, 920, 1024, DESKTOP] {
            browser.resize(width);
            let faults =
                browser.evaluate(&format!("[document.documentElement.scrollWidth > innerWidth, {OVERLAPS}]"));
            assert_eq!(faults, json!([false, []]), "{view} at {width}");
        }
    }
}

#[test]
#[ignore = "needs chromium on PATH"]
fn the_keyboard_searches_opens_reads_and_goes_back() {
    let mut browser = Chromium::start();
    let address = format!("#topic-{}", topic_of("espresso"));
    for width in [DESKTOP, PHONE] {
        browser.open(&default_page(&REPORT), width);
        ["Tab", "Tab", "Tab", "Tab", "ArrowDown"].iter().for_each(|key| browser.press(key));
        assert_eq!(
            browser.evaluate("document.activeElement === document.querySelectorAll('#topics a')[1]"),
            true
        );

        // Two cards' buttons come before the first chart.
        ["Tab", "Tab", "Tab", "Tab", "Tab", "ArrowRight"].iter().for_each(|key| browser.press(key));
        let readout = browser.evaluate("document.querySelector('.readout').textContent");
        assert!(readout.as_str().unwrap().starts_with("2 Jan 2024"), "{readout}");

        "/Espresso".chars().for_each(|key| browser.press(&key.to_string()));
        assert!(browser.texts("#found")[0].starts_with("1 of 9\u{a0}topics"));
        assert_eq!(browser.evaluate("document.querySelectorAll('.map.lying a:not(.faint)').length"), 1);
        browser.press("Enter");
        assert_eq!(browser.evaluate("location.hash"), address);
        assert_eq!(browser.evaluate("document.querySelector('main').innerText.includes('coffee')"), true);

        browser.press("Escape");
        assert_eq!(browser.evaluate("document.querySelector('.card:has(.map)').checkVisibility()"), true);
        assert_eq!(browser.evaluate("document.activeElement.hash"), address);
    }
    assert!(browser.complaints.is_empty(), "{:?}", browser.complaints);
}

#[test]
#[ignore = "needs chromium on PATH"]
fn markup_in_posts_stays_text() {
    let text = format!("</script><script>ran=1</script> <img/src=x/onerror=ran=1> {}", "long".repeat(60));
    let post =
        |group| Post { extra: vec![format!("<img/src={group}>")], ..Post::from(&*text).by("<img/src=y>") };
    let posts = [post(1), post(2)];
    let corpus = Corpus::builder().cleanup(Cleanup::pretokenized()).build(posts.clone()).unwrap();
    let model = Mtm::params(1).fit(&corpus).unwrap();
    let options = PageOptions::default().title("<img src=z>").names(true);
    let page = Report::builder(&model).groups(0).read(posts).unwrap().page(&options).unwrap();

    let mut browser = Chromium::start();
    tour(&mut browser, &page, PHONE);
    assert_eq!(browser.evaluate("document.querySelector('blockquote p').textContent"), text);
    assert_eq!(browser.evaluate("[typeof ran, document.images.length]"), json!(["undefined", 0]));
}
