//! Treats each post of a draft by its language, as the cleaner treats a new one.

use rayon::prelude::*;

use super::names::Names;
use super::stream::{Code, MAX_IDS};
use super::{CorpusError, Stream, Token, TokenKind, Tokens};
use crate::language::words;
use crate::{Cleaner, Language, Languages};

/// The languages with these codes.
pub(super) fn parse(codes: &[String]) -> Result<Vec<Language>, CorpusError> {
    let language = |code: &String| {
        Language::from_code(code).ok_or_else(|| CorpusError::Setting {
            name: "a language",
            expected: "a three-letter code such as eng, spa, por, ara, jpn or cmn",
            value: format!("{code:?}"),
        })
    };
    codes.iter().map(language).collect()
}

fn words_of<'a>(tokens: Tokens<'a>, names: &'a Names) -> impl Iterator<Item = &'a str> + Clone {
    words(tokens.map(|token| names.of_kind(token.kind).name(token.id)))
}

pub(super) fn find(stream: &Stream, names: &Names, cleaner: &Cleaner, min_count: u64) -> Languages {
    let words = |post| words_of(stream.tokens(post), names).collect();
    Languages::find(stream.len(), words, |word| cleaner.spell(word), min_count)
}

/// Whether each post is in none of the `wanted` languages. Empty if all are wanted.
pub(super) fn unwanted(
    stream: &Stream,
    names: &Names,
    languages: &Languages,
    wanted: &[Language],
) -> Vec<bool> {
    let posts = (0..if wanted.is_empty() { 0 } else { stream.len() }).into_par_iter();
    posts.map(|post| languages.is_unwanted(words_of(stream.tokens(post), names), wanted)).collect()
}

/// Makes stop words of the function words of each post's language.
pub(super) fn mark_function_words(
    stream: &mut Stream,
    names: &mut Names,
    languages: &Languages,
) -> Result<(), CorpusError> {
    // For each language, the few words that it changes.
    let mut changes = vec![hashbrown::HashMap::new(); languages.profiles().len()];
    for (profile, changes) in languages.profiles().iter().zip(&mut changes) {
        let words = names.of_kind(TokenKind::Word).clone();
        for (id, word) in (0_u32..).zip(words.iter()) {
            match profile.parse(word) {
                (rest, true) => changes.insert(id, names.intern(TokenKind::Stop, rest)),
                (rest, false) if rest != word => changes.insert(id, names.intern(TokenKind::Word, rest)),
                _ => None,
            };
        }
    }
    if names.len() > MAX_IDS {
        return Err(CorpusError::TooLarge);
    }
    let names = &*names;
    stream.rewrite(|tokens, codes| {
        let changes = languages.nearest(words_of(tokens.clone(), names)).map(|profile| &changes[profile]);
        codes.extend(tokens.map(|Token { kind, id, starts_sentence }| {
            let changed = changes.filter(|_| kind == TokenKind::Word).and_then(|changes| changes.get(&id));
            changed.copied().unwrap_or(Code::new(kind, id)).starting_sentence_if(starts_sentence)
        }));
    });
    Ok(())
}
