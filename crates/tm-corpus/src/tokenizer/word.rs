//! Words and numbers.

use super::chars::{Class, Script, Text};
use super::{RawKind, emoji};

/// Abbreviations that a name follows.
const TITLES: [&str; 16] =
    ["mr", "mrs", "ms", "dr", "prof", "st", "jr", "sr", "vs", "sen", "rep", "gov", "sgt", "lt", "mt", "rev"];
const LONGEST_TITLE: usize = 4;

/// ASCII letters and then a space or a mark that plainly ends them: most tokens.
#[inline(always)]
pub(super) fn plain(text: Text, start: usize) -> Option<usize> {
    let end = text.skip_ascii_letters(start);
    let has_ended = match text.bytes_from(end) {
        [] | [b' ' | b',' | b'!' | b'?' | b'"' | b')', ..] => true,
        [b'.'] | [b'.', b' ', ..] => end - start > LONGEST_TITLE,
        _ => false,
    };
    // `xD` is no word.
    (has_ended && end > start && !text.byte(start).eq_ignore_ascii_case(&b'x')).then_some(end)
}

pub(super) fn word(text: Text, start: usize) -> (RawKind, usize) {
    let end = text.skip_ascii_letters(start);
    let abbreviation = if text.byte(end) == b'.' { abbreviation_end(text, start, end) } else { None };
    (RawKind::Word, abbreviation.unwrap_or_else(|| word_end(text, end)))
}

/// A number, or a word that begins with one, such as `27th` or `5-star`.
pub(super) fn number(text: Text, start: usize) -> (RawKind, usize) {
    let digits_end = |from| text.skip_chars(from, |c| Class::of(c) == Class::Digit);
    let mut end = digits_end(start);
    while matches!(text.byte(end), b'.' | b',' | b':' | b'/' | b'-') && text.class_at(end + 1) == Class::Digit
    {
        end = digits_end(end + 1);
    }
    match word_end(text, end) {
        longer if longer > end => (RawKind::Word, longer),
        _ => (RawKind::Number, end + usize::from(text.byte(end) == b'%')),
    }
}

/// A number with a sign before it: `$5`, `#1`.
pub(super) fn amount(text: Text, start: usize, sign: char) -> Option<(RawKind, usize)> {
    let digits = start + sign.len_utf8();
    if !matches!(sign, '$' | '£' | '€' | '¥' | '₹' | '#') || !text.byte(digits).is_ascii_digit() {
        return None;
    }
    Some(number(text, digits)).filter(|&(kind, _)| sign != '#' || kind == RawKind::Number)
}

/// A Korean word, one Chinese character, or a run of one kind of kana: better would take a dictionary.
pub(super) fn unspaced(text: Text, start: usize, first: char, script: Script) -> (RawKind, usize) {
    let continues = |c| match Class::of(c) {
        Class::Unspaced(next) => script != Script::Han && (next == script || c == 'ー'),
        class => class == Class::Mark,
    };
    (RawKind::Word, text.skip_chars(start + first.len_utf8(), continues))
}

/// Where the word that has reached `end` stops.
fn word_end(text: Text, mut end: usize) -> usize {
    while let Some(next) = text.char_at(end) {
        let after = end + next.len_utf8();
        let class = Class::of(next);
        end = match next {
            '0'..='9' | '*' if emoji::end(text, end, next).is_some() => break,
            _ if class.is_in_word() => text.skip_ascii_letters(after),
            '\'' | '’' | '‘' | '´' | '·' | '׳' | '״' if text.class_at(after) == Class::Letter => {
                after
            }
            '-' | '‐' | '‑' | '_' if text.class_at(after).is_in_word() => after,
            _ if class == Class::Joiner && text.class_at(after).is_in_word() => after,
            // `AT&T`, but not `salt&pepper`.
            '&' if is_short_word(text, after) => after,
            // `w/o` and `b/c`, but not `and/or`.
            '/' if is_lone_letter(text, end) && is_short_word(text, after) => after,
            '*' => match text.skip_bytes(end, |byte| byte == b'*') {
                stars_end if text.byte(stars_end).is_ascii_alphabetic() => stars_end,
                _ => break,
            },
            _ => break,
        };
    }
    end
}

fn is_short_word(text: Text, start: usize) -> bool {
    (1..=2).contains(&(text.skip_ascii_letters(start) - start))
}

fn is_lone_letter(text: Text, end: usize) -> bool {
    text.byte_before(end).is_ascii_alphabetic() && !text.class_before(end - 1).is_in_word()
}

/// The end of `U.S.`, `p.m` or `Dr.`, whose full stops end no sentence. `dot` is the first of them.
fn abbreviation_end(text: Text, start: usize, dot: usize) -> Option<usize> {
    let is_last_dot = |at| text.byte(at) == b'.' && text.byte(at + 1) != b'.';
    if dot - start > 1 {
        let word = &text.0[start..dot];
        let is_title =
            word.len() <= LONGEST_TITLE && TITLES.iter().any(|title| title.eq_ignore_ascii_case(word));
        return (is_title && is_last_dot(dot)).then_some(dot + 1);
    }
    let mut end = dot;
    while text.byte(end) == b'.'
        && text.byte(end + 1).is_ascii_alphabetic()
        && !text.class_at(end + 2).is_in_word()
    {
        end += 2;
    }
    (end > dot).then(|| if is_last_dot(end) { end + 1 } else { word_end(text, end) })
}
