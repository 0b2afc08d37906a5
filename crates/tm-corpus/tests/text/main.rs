//! The tokenizer, cleanup and the corpus.

mod cleanup;
mod conformance;
mod corpus;
mod ids;
mod languages;
mod matrix_files;
mod pipeline;
mod properties;
mod tokenizer;

use tm_corpus::{Cleaner, Scratch, Term, TermKind};

/// Terms in one line: stop terms in brackets, and `|` before each sentence but the first.
fn show<'a>(terms: impl Iterator<Item = Term<'a>>) -> String {
    let show = |(place, term): (usize, Term)| {
        assert!(place > 0 || term.starts_sentence, "the first term starts no sentence");
        assert_eq!(term.kind == TermKind::Hashtag, term.kind != TermKind::Stop && is_hashtag(term.text));
        let bar = if place > 0 && term.starts_sentence { "| " } else { "" };
        if term.kind == TermKind::Stop {
            format!("{bar}[{}]", term.text)
        } else {
            format!("{bar}{}", term.text)
        }
    };
    terms.enumerate().map(show).collect::<Vec<_>>().join(" ")
}

fn is_hashtag(text: &str) -> bool {
    text.starts_with('#') && !["#", "#\u{20E3}"].contains(&text)
}

fn clean(cleaner: impl Into<Cleaner>, text: &str) -> String {
    show(cleaner.into().clean(text, &mut Scratch::default()))
}

fn to_bytes(value: &impl serde::Serialize) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, bincode::config::standard()).unwrap()
}

fn from_bytes<T: serde::de::DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    let decoded = bincode::serde::decode_from_slice(bytes, bincode::config::standard());
    decoded.map(|(value, _)| value).map_err(|error| error.to_string())
}
