//! Other people's test sets.

use serde_norway::Value;
use tm_corpus::{RawKind, tokenize};

fn read(file: &str) -> String {
    let folder = std::env::var("MICROTOPIC_DATA").expect("MICROTOPIC_DATA names the data folder");
    std::fs::read_to_string(format!("{folder}/tokens/{file}")).unwrap()
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn every_emoji_sequence_is_one_token() {
    let file = read("emoji-test.txt");
    let lines: Vec<_> =
        file.lines().filter(|line| !line.starts_with('#')).filter_map(|l| l.split_once(';')).collect();
    assert!(lines.len() > 4000);
    for (points, _) in lines {
        let character = |hex| char::from_u32(u32::from_str_radix(hex, 16).unwrap()).unwrap();
        let emoji: String = points.split_whitespace().map(character).collect();
        for text in [emoji.clone(), format!("one{emoji}two"), format!("one {emoji} {emoji}!")] {
            let found: Vec<_> =
                tokenize(&text).filter(|t| t.kind == RawKind::Emoji).map(|t| t.text).collect();
            assert_eq!(found, text.matches(&emoji).collect::<Vec<_>>(), "{points}");
        }
    }
}

/// The descriptions of the twitter-text cases in `sections` that fail, and how many cases there are.
fn failures(sections: &[&str], kind: RawKind) -> (Vec<String>, usize) {
    let file: Value = serde_norway::from_str(&read("twitter-text-extract.yml")).unwrap();
    let cases: Vec<_> =
        sections.iter().flat_map(|&name| file["tests"][name].as_sequence().unwrap()).collect();
    let fails = |case: &&&Value| {
        let fields = ["screen_name", "hashtag", "cashtag", "url"];
        let expected = case["expected"].as_sequence().unwrap().iter();
        let expected =
            expected.map(|item| item.as_str().or(fields.iter().find_map(|&f| item[f].as_str())).unwrap());
        let tokens = tokenize(case["text"].as_str().unwrap()).filter(|token| token.kind == kind);
        // Tags are expected without their signs, and e-mail addresses are no links to Twitter.
        let found = tokens.filter_map(|token| match kind {
            RawKind::Link => Some(token.text).filter(|link| link.contains('/') || !link.contains('@')),
            _ => token.text.strip_prefix(|_| true),
        });
        !found.eq(expected)
    };
    (
        cases.iter().filter(fails).map(|case| case["description"].as_str().unwrap().into()).collect(),
        cases.len(),
    )
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn twitter_text_tags() {
    for (sections, kind) in [
        (
            ["mentions", "mentions_with_indices", "mentions_or_lists_with_indices"].as_slice(),
            RawKind::Mention,
        ),
        (&["hashtags", "hashtags_from_astral", "hashtags_with_indices"], RawKind::Hashtag),
        (&["cashtags", "cashtags_with_indices"], RawKind::Cashtag),
    ] {
        assert_eq!(failures(sections, kind).0, [""; 0]);
    }
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn twitter_text_links() {
    let sections = ["urls", "urls_with_indices", "urls_with_directional_markers", "tco_urls_with_params"];
    let (failed, cases) = failures(&sections, RawKind::Link);
    println!("{} of {cases} pass; these do not: {failed:#?}", cases - failed.len());
    assert!(cases - failed.len() >= 80);
}
