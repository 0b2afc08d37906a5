//! Any text is refused, or gives a lexicon whose entries can be looked up and cleaned.

#![no_main]

use std::sync::LazyLock;

use tm_corpus::{Cleaner, Lexicon};

static CLEANER: LazyLock<Cleaner> = LazyLock::new(Cleaner::default);

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(read) = text.parse::<Lexicon>() else { return };
    for lexicon in [read.cleaned(&CLEANER), read] {
        for (word, score) in lexicon.iter() {
            assert!(score.is_finite() && score != 0.0);
            assert_eq!(lexicon.score(word), Some(score));
        }
        assert!(text.split_whitespace().filter_map(|term| lexicon.score(term)).all(f32::is_finite));
    }
});
