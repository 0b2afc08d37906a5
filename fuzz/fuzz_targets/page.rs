//! Any post gives a page that has no control character, and not the name of its author.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use tm_corpus::{Corpus, Post};
use tm_models::{Model, Mtm};
use tm_report::{PageOptions, Report};

static MODEL: LazyLock<Model> =
    LazyLock::new(|| Mtm::params(1).sweeps(1).fit(&Corpus::from_texts(["coffee"; 2]).unwrap()).unwrap());

fuzz_target!(|text: &str| {
    let (name, rest) = text.split_once('~').unwrap_or(("", text));
    // The name is known by its first letters. A post's entities are decoded, and an author's are not.
    let author = format!("zqzq{}", name.replace('&', ""));
    let post = Post::from(format!("coffee {author} {rest}")).by(author);
    let post = Post { extra: vec![rest.into()], ..post };
    let Ok(report) = Report::builder(&MODEL).groups(0).read([post]) else { return };
    let page = report.page(&PageOptions::default()).unwrap();
    assert!(!page.contains(|c: char| c.is_control() && c != '\n'));
    assert!(text.contains(['z', '&']) || !page.contains("zqzq"));
});
