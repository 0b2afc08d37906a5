//! What the page's source holds, and what it must not.

use tm_corpus::{Cleanup, Corpus, Post};
use tm_models::{Family, Mtm};
use tm_report::{PageOptions, Report};

use crate::{REPORT, data_of, default_page, fit, topic_of, with_adverts};

/// Every name here has `zq` in it, and nothing else does.
fn posts_with_names() -> Vec<Post> {
    let written = [
        ("Zq_Anna", "coffee with zq_anna and #ZqAnna and #TeamZqAnna"),
        ("Bell Zqs", "tea says #BellZqs, bell_zqs and Zq_Anna's cat"),
        ("zqc", "RT @zqdora: cake thanks@zqemil .@zqfay ＠zqgus &#64;zqhal"),
        ("zqc", "bread by zqc and zqdora #zqfay at https://example.com/zqivy/status/1"),
        ("zqjo@example.social", "jam from zqjo, @zqkim@example.social and zqlee@example.com"),
        ("zqmo.bsky.social", "milk for zqmo and @zqned.bsky.social and 𝐙𝐪𝐀𝐧𝐧𝐚"),
        ("ΖΟΕzq", "honey ζοεzq example.com/zqpat (@zqrae)"),
        ("zqquiet", ""),
        ("zqc", "butter from zqquiet"),
    ];
    written
        .map(|(author, text)| Post {
            id: "zq1".into(),
            extra: vec![author.into()],
            ..Post::from(text).by(author)
        })
        .into()
}

#[test]
fn no_name_is_in_the_source_unless_asked_for() {
    let posts = posts_with_names();
    let keeping = Cleanup { keep_mentions: true, mark_negation: true, ..Cleanup::default() };
    for cleanup in [Cleanup::default(), keeping, Cleanup::pretokenized()] {
        let corpus = Corpus::builder().cleanup(cleanup).min_count(1).build(posts.clone()).unwrap();
        for family in Family::ALL {
            let model = family.params(4).sweeps(5).fit(&corpus).unwrap();
            let report = Report::builder(&model).groups(0).examples(9).read(posts.clone()).unwrap();
            let page = default_page(&report).to_lowercase();
            for name in ["zq", "𝐙𝐪"] {
                let leak = page.find(name).map(|at| page[at..].chars().take(30).collect::<String>());
                assert_eq!(leak, None, "{family}");
            }
            assert!(page.contains("rt [name]: cake thanks[name]") && page.contains("at [link]"), "{family}");

            let named = report.page(&PageOptions::default().names(true)).unwrap();
            assert!(named.contains("RT @zqdora") && named.contains("\"zqjo@example.social\""));
        }
    }
}

#[test]
fn the_models_authors_and_spammers_are_hidden_too() {
    let (_, model) = with_adverts();
    let page = default_page(&Report::new(&model));
    assert!(page.contains("espresso") && !page.contains("barista") && !page.contains("jobs_bot"));
    assert_eq!(data_of(&page)["spam"]["accountCount"], 1);
}

#[test]
fn a_name_of_two_words_is_not_spelled_out_by_a_topic() {
    let posts =
        [Post::from("thanks JANE  Zqdoe").by("Jane Zqdoe"), Post::from("good news").by("Football News")];
    let model = fit(Mtm::params(1), &posts);
    let page = default_page(&Report::builder(&model).read(posts).unwrap());
    assert!(
        !page.to_lowercase().contains("zqdoe") && page.contains("thanks [name]") && page.contains("\"news\"")
    );
}

/// The page of a model of one topic, in which every word of `text` is a topic word.
fn page_of(author: &str, text: &str) -> String {
    let posts = [Post::from(text).by(author)];
    default_page(&Report::builder(&fit(Mtm::params(1), &posts)).read(posts).unwrap())
}

#[test]
fn a_name_is_hidden_whatever_its_punctuation() {
    for (author, written) in [
        ("Zqkate O’Zqbrien", "Zqkate O'Zqbrien"),
        ("Zqkate O'Zqbrien", "Zqkate OʼZqbrien"),
        ("Zqkate O´Zqbrien", "Zqkate O‘Zqbrien"),
        ("Zqjane Zqdoe", "Zqjane–Zqdoe"),
        ("Zqjane Zqdoe 🌻", "Zqjane·Zqdoe"),
        ("Zqjane_Zqdoe", "Zqjane Zqdoe"),
        ("zqjanezqdoe", "Zqjane Zqdoe"),
        ("zqjane.zqdoe@example.social", "Zqjane Zqdoe"),
        ("zqjane-zqdoe.bsky.social", "Zqjane − Zqdoe"),
        ("Zqjosé Zqweiß", "ZQJOSE ZQWEISS"),
        ("🌻", "🌻"),
    ] {
        let page = page_of(author, &format!("coffee with {written} today")).to_lowercase();
        assert!(page.contains("coffee with [name] today") && !page.contains("zq"), "{author}");
    }
}

#[test]
fn a_name_longer_than_its_key_is_hidden() {
    let name = "Александра Константиновна Преображенская";
    assert!(page_of(name, &format!("coffee with {name}")).contains("coffee with [name]"));
}

#[test]
fn a_topic_does_not_spell_a_name_without_its_middle() {
    for author in ["Zqkate M. O'Zqbrien", "zqkate_m_ozqbrien"] {
        let topic = &data_of(&page_of(author, "Zqkate thanks O'Zqbrien"))["topics"][0];
        assert_eq!(topic["label"], "thanks", "{author}");
    }
}

#[test]
fn a_link_is_hidden_whatever_its_ending_or_scheme() {
    for link in
        ["shop.store/jane", "my-shop.coffee:8080/a/b?c=d", "at://did:plc:abc/post", "bücher.berlin/~jo"]
    {
        let page = page_of("bob", &format!("coffee ({link}), tea and/or 1.5/2 U.S./UK"));
        assert!(page.contains("coffee ([link]), tea and/or 1.5/2 U.S./UK") && !page.contains(link), "{link}");
    }
}

#[test]
fn no_control_character_is_in_the_source_or_reaches_the_scripts() {
    let text = "cake\u{9b}2J tea\x1b[0m \x08\x7fjam\nbread";
    let post = Post { extra: vec![text.into()], ..Post::from(text).by(text.replace("a", "o")) };
    let corpus = Corpus::builder().cleanup(Cleanup::pretokenized()).min_count(1).build([text]).unwrap();
    let model = Mtm::params(1).fit(&corpus).unwrap();
    let report = Report::builder(&model).groups(0).read([post]).unwrap();
    for names in [false, true] {
        let page = report.page(&PageOptions::default().title(text).names(names)).unwrap();
        assert!(!page.contains(|c: char| c.is_control() && c != '\n') && !page.contains("\\u001b"));
        assert_eq!(data_of(&page)["topics"][0]["examples"][0][0], "cake�2J tea�[0m ��jam\nbread");
    }
}

#[test]
fn a_common_word_is_no_name_because_somebody_mentioned_it() {
    let posts = ["stay home today", "home again", "working @home"].map(Post::from);
    let model = fit(Mtm::params(1), &posts);
    let page = default_page(&Report::builder(&model).read(posts).unwrap());
    assert!(page.contains("stay home today") && page.contains("working [name]"));
}

#[test]
fn examples_can_be_left_out() {
    let data = data_of(&REPORT.page(&PageOptions::default().examples(false)).unwrap());
    assert!(
        data["topics"].as_array().unwrap().iter().all(|topic| ["examples", "randomExamples"]
            .iter()
            .all(|list| topic[list] == serde_json::json!([])))
    );
}

#[test]
fn markup_stays_text() {
    let text = "cake </script><!-- <script>alert(1)</script> <img src=x onerror=alert(1)> {data} </noscript>";
    let corpus = Corpus::builder().cleanup(Cleanup::pretokenized()).min_count(1).build([text]).unwrap();
    let model = Mtm::params(1).fit(&corpus).unwrap();
    let options = PageOptions::default().title("</title><img>");
    let page = Report::builder(&model).read([text]).unwrap().page(&options).unwrap();
    assert_eq!(data_of(&page)["topics"][0]["examples"][0][0], text);
    assert_eq!(
        ["<script", "</script", "<img", "<!--", "</title"].map(|tag| page.matches(tag).count()),
        [2, 2, 0, 0, 1]
    );
}

#[test]
fn the_training_chart_ends_before_sentiments_join_the_run() {
    let model = fit(tm_models::Mstm::params(9).evidence_strength(16.0), &crate::POSTS[..1_500]);
    let data = data_of(&default_page(&Report::new(&model)));
    let drawn: Vec<_> =
        data["trace"].as_array().unwrap().iter().filter_map(|point| point[2].as_f64()).collect();
    let (last, best) = (drawn[drawn.len() - 1], drawn.iter().copied().fold(f64::MIN, f64::max));
    let at_the_end = model.trace().last().unwrap().log_likelihood.unwrap();
    assert!(best - last < 0.01 && (at_the_end - last).abs() > 0.01, "{drawn:?} {at_the_end}");
}

#[test]
fn topics_keep_the_models_numbers() {
    let data = data_of(&default_page(&REPORT));
    assert!(data["topics"][topic_of("flight")]["label"].as_str().unwrap().contains("flight"));
    assert_eq!(data["bursts"][0]["topic"], topic_of("rain"));
}

#[test]
fn the_map_keeps_kindred_topics_together_and_circles_apart() {
    // Six families of five topics. A topic has four words of its own and three of its family's.
    let text = |topic: usize| {
        let own = ["a", "b", "c", "d"].map(|word| format!("{word}{topic}x")).join(" ");
        format!("{own} {}", ["e", "f", "g"].map(|word| format!("{word}{}x", topic % 6)).join(" "))
    };
    let model =
        fit(Mtm::params(60).sweeps(30), &(0..900).map(|post| text(post % 30).into()).collect::<Vec<_>>());
    let data = data_of(&default_page(&Report::new(&model)));
    let circle = |topic| -> [f64; 3] {
        serde_json::from_value(data["topics"][model.infer(&text(topic)).topic]["circle"].clone()).unwrap()
    };
    let (mut within, mut between) = (0.0, 0.0);
    for (a, b) in (0..30).flat_map(|a| (0..a).map(move |b| (a, b))) {
        let ([x, y, radius], [x2, y2, radius2]) = (circle(a), circle(b));
        let distance = (x - x2).hypot(y - y2);
        assert!(circle(a) == circle(b) || distance > 0.99 * (radius + radius2));
        *(if a % 6 == b % 6 { &mut within } else { &mut between }) += distance;
    }
    assert!(within / 60.0 < 0.5 * between / 375.0, "{within} {between}");
}

#[test]
fn a_saved_page_replaces_only_a_page_or_an_empty_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("page.html");
    let save_over = |old: &str| {
        std::fs::write(&path, old).unwrap();
        let is_saved = REPORT.save_page(&path, &PageOptions::default()).is_ok();
        assert_eq!(
            std::fs::read_to_string(&path).unwrap(),
            if is_saved { default_page(&REPORT) } else { old.into() }
        );
        is_saved
    };
    let older = REPORT.page(&PageOptions::default().title("Older")).unwrap();
    assert!(save_over("") && save_over(&older));
    assert!(
        !save_over("id,text\n") && !save_over("<!doctype html>\n<html lang=\"en\">\n<head>\n<title>Home")
    );
}
