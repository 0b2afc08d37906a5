//! What a reader carries away: a PDF, pictures and numbers.

use std::io::{Seek, Write};
use std::process::Command;

use tm_models::Mstm;
use tm_report::Report;

use super::{Chromium, DESKTOP, in_a_wide_font};
use crate::{MODEL, POSTS, default_page, fit};

/// Each page's words, with the left, top, right and bottom of their boxes.
fn printed_words(browser: &mut Chromium) -> Vec<Vec<(String, [f64; 4])>> {
    let mut pdf = tempfile::tempfile().unwrap();
    pdf.write_all(browser.pdf().as_bytes()).and_then(|()| pdf.rewind()).unwrap();
    let output =
        Command::new("sh").args(["-c", "base64 -d | pdftotext -bbox - -"]).stdin(pdf).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let word = |line: &str| {
        let (attributes, text) =
            line.trim().strip_prefix("<word ")?.strip_suffix("</word>")?.split_once('>')?;
        let edges = attributes.split('"').skip(1).step_by(2).map(|edge| edge.parse().unwrap());
        Some((text.into(), Vec::from_iter(edges).try_into().ok()?))
    };
    String::from_utf8_lossy(&output.stdout)
        .split("<page ")
        .map(|page| page.lines().filter_map(word).collect())
        .collect()
}

#[test]
#[ignore = "needs chromium and pdftotext on PATH"]
fn a_pdf_lists_every_topic_and_no_two_words_collide() {
    let posts = &POSTS[..3_000];
    let name = |model: tm_models::Model, topic| {
        model.name_topic(topic, &format!("Incomprehensibilities no{topic}")).unwrap()
    };
    let model = (0..60).fold(fit(Mstm::paper(60).sweeps(5), posts), name);
    let mut browser = Chromium::start();
    browser.open(&in_a_wide_font(&Report::builder(&model).groups(0).read(posts).unwrap()), DESKTOP);
    // The map cuts so long a name, so only the list has them all.
    let pages = printed_words(&mut browser);
    assert!(pages.iter().flatten().filter(|(word, _)| word == "Incomprehensibilities").count() >= 60);
    for words in &pages {
        for (at, (word, a)) in words.iter().enumerate() {
            let overlap = |b: &[f64; 4], axis: usize| a[axis + 2].min(b[axis + 2]) - a[axis].max(b[axis]);
            let collision = words[..at].iter().find(|(_, b)| overlap(b, 0) > 1.0 && overlap(b, 1) > 1.0);
            assert_eq!(collision, None, "{word}");
        }
    }
}

#[test]
#[ignore = "needs chromium on PATH"]
fn every_chart_saves_as_svg_and_its_numbers_as_csv() {
    let model = MODEL.clone().name_topic(0, "=SUM(\"a\"), <b>").unwrap();
    let report = Report::builder(&model).groups(0).read(POSTS.clone()).unwrap();
    let mut browser = Chromium::start();
    browser.open(&default_page(&report), DESKTOP);
    assert_eq!(browser.evaluate("document.querySelectorAll('.card:has(svg):not(:has(.actions))').length"), 0);

    let csv = browser.download(".actions button:last-child", "map-of-the-topics.csv");
    let share = report.shares().topic(0);
    assert!(
        csv.starts_with("\u{feff}topic,label,posts,share,share_low,share_high,negative,")
            && csv.lines().count() == 10
    );
    assert!(csv.contains(&format!("\n0,\"'=SUM(\"\"a\"\"), <b>\",{},", share.tally.posts)), "{csv}");

    browser.evaluate("location.hash = 'topic-0'");
    let svg = browser.download(".card:has(.chart) .actions button", "topic-0-share-of-posts-by-day.svg");
    assert!(
        svg.contains(">Share of posts by day<") && svg.contains("rgb(213,94,0)") && !svg.contains("NaN"),
        "{svg}"
    );
    let draws = format!(
        "Object.assign(new Image(), {{ src: 'data:image/svg+xml,' + encodeURIComponent({svg:?}) }}).decode()"
    );
    browser.evaluate(&draws);
    assert!(browser.complaints.is_empty(), "{:?}", browser.complaints);
}
