//! Tells posts in other languages apart.

use whichlang::{LANGUAGES, Lang, detect_language};

use super::CorpusError;
use crate::{RawKind, tokenize};

/// Under this many bytes of words, about five English ones, a guess is too often wrong to act on.
const LEAST_BYTES: usize = 24;

/// A test of whether a text is in none of the languages with these `codes`.
pub(super) fn is_foreign(codes: &[String]) -> Result<impl Fn(&str) -> bool + Sync, CorpusError> {
    let language = |code: &String| {
        let known = LANGUAGES.into_iter().find(|known| known.three_letter_code().eq_ignore_ascii_case(code));
        known.ok_or_else(|| CorpusError::Setting {
            name: "a language",
            expected: "ara, cmn, deu, eng, fra, hin, ita, jpn, kor, nld, por, rus, spa, swe, tur or vie",
            value: format!("{code:?}"),
        })
    };
    let wanted: Vec<Lang> = codes.iter().map(language).collect::<Result<_, _>>()?;
    Ok(move |text: &str| {
        // Links, names and tags are much the same in every language.
        let mut words = String::with_capacity(text.len());
        let mut end = 0;
        for word in tokenize(text).filter(|token| token.kind == RawKind::Word) {
            words.extend([if word.start > end { " " } else { "" }, word.text]);
            end = word.span().end;
        }
        words.len() >= LEAST_BYTES && !wanted.contains(&detect_language(&words))
    })
}
