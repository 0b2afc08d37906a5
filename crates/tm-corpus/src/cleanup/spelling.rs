//! The one spelling that all ways to type a word are counted under.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::{Cleanup, Normalization};

/// Appends the standard spelling of a word or tag to `out`.
pub(super) fn push_spelling(options: &Cleanup, word: &str, out: &mut String) {
    // No term may be empty.
    let mut has_letter = None;
    let mut has_letter = || *has_letter.get_or_insert_with(|| !word.chars().all(is_optional_in_arabic));
    let typed = word.chars().filter_map(|c| match c {
        _ if options.pretokenized => Some(c),
        '’' | '‘' | '´' | 'ʼ' => Some('\''),
        '‐' | '‑' => Some('-'),
        '＃' => Some('#'),
        '＠' => Some('@'),
        '\u{AD}' | '\u{2060}' => None,
        _ if options.normalization == Normalization::Full && is_optional_in_arabic(c) && has_letter() => None,
        _ => Some(c),
    });
    // Latin letters with their accents composed are in every form already.
    let is_normal = word.chars().all(|c| c.is_ascii() || matches!(c, 'À'..='ÿ' | '’'));
    match options.normalization {
        Normalization::Nfc if !is_normal => push_folded(options, typed.nfc(), out),
        // Some Arabic ligatures unfold into several words, and no term may hold a space.
        Normalization::Nfkc | Normalization::Full if !is_normal => {
            push_folded(options, typed.nfkc().map(|c| if c == ' ' { '_' } else { c }), out)
        }
        _ => push_folded(options, typed, out),
    }
}

/// Whether it is the tatweel, which stretches a word, or a short vowel, which writers mostly leave out.
fn is_optional_in_arabic(c: char) -> bool {
    matches!(c, '\u{640}' | '\u{64B}'..='\u{652}' | '\u{670}')
}

fn push_folded(options: &Cleanup, chars: impl Iterator<Item = char>, out: &mut String) {
    let start = out.len();
    let mut last_two = [' '; 2];
    let mut push = |c: char| {
        if !(options.shorten_stretched && last_two == [c; 2] && c.is_alphabetic()) {
            out.push(c);
        }
        last_two = [last_two[1], c];
    };
    for c in chars {
        match c {
            _ if !options.lowercase => push(c),
            _ if c.is_ascii() => push(c.to_ascii_lowercase()),
            // Unicode's rule would leave a loose dot above the `i`.
            'İ' => push('i'),
            _ => c.to_lowercase().for_each(&mut push),
        }
    }
    // Greek has another small sigma for the end of a word.
    if options.lowercase && out[start..].ends_with('σ') && out.len() - start > 'σ'.len_utf8() {
        out.pop();
        out.push('ς');
    }
}

/// Whether some byte stands three times in a row.
pub(super) fn is_stretched(word: &str) -> bool {
    word.as_bytes().array_windows().any(|[a, b, c]| a == b && b == c)
}

/// Whether a span of `text` is ASCII. A short one is tested in one load, with no loop whose end is mispredicted.
#[inline(always)]
pub(super) fn is_ascii(text: &str, span: Range<usize>) -> bool {
    match text.as_bytes()[span.start..].first_chunk() {
        Some(&window) if span.len() <= 16 => {
            (u128::from_le_bytes(window) & (u128::MAX / 255 * 0x80)).trailing_zeros() as usize / 8
                >= span.len()
        }
        _ => text[span].is_ascii(),
    }
}
