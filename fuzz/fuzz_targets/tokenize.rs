//! Any text has tokens that lie in order, and a corpus holds exactly what its cleaner gives.

#![no_main]

use libfuzzer_sys::fuzz_target;
use tm_corpus::{Cleanup, Corpus, Normalization, Phrases, Scratch, tokenize};

fuzz_target!(|bytes: &[u8]| {
    let Some((&flags, text)) = bytes.split_first() else { return };
    let text = String::from_utf8_lossy(text);

    let mut end = 0;
    for token in tokenize(&text) {
        assert!(token.start >= end && !token.text.is_empty() && !token.text.contains(char::is_whitespace));
        assert!(!text[end..token.start].contains(|c: char| c.is_ascii_graphic()));
        assert_eq!(&text[token.span()], token.text);
        end = token.span().end;
    }

    let is_on = |bit: u8| flags >> bit & 1 == 1;
    let mut builder = Corpus::builder().deduplicate(true).cleanup(Cleanup {
        pretokenized: is_on(0),
        lowercase: is_on(1),
        normalization: if is_on(2) { Normalization::Full } else { Normalization::None },
        shorten_stretched: is_on(3),
        keep_mentions: is_on(4),
        keep_numbers: is_on(5),
        mark_negation: is_on(6),
        stop_words: vec!["a".into(), "no".into()],
        ..Cleanup::default()
    });
    if is_on(7) {
        builder = builder.phrases(Phrases { min_count: 1, min_score: 0.5 });
    }
    let corpus = builder.build(text.split('~')).expect("the posts are short");
    let mut scratch = Scratch::default();
    for (text, post) in text.split('~').zip(corpus.posts()) {
        assert!(post.terms().eq(corpus.cleaner().clean(text, &mut scratch)));
        assert!(post.terms().all(|term| !term.text.is_empty() && !term.text.contains(' ')));
    }
});
