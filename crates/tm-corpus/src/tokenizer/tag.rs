//! Hashtags, mentions and cashtags, by the rules of Twitter's conformance cases.

use super::chars::{Class, Text};
use super::{RawKind, emoji, link};

#[inline]
pub(super) fn scan(text: Text, start: usize, sign: char) -> Option<(RawKind, usize)> {
    let name = start + sign.len_utf8();
    match sign {
        '#' | '＃' => Some((RawKind::Hashtag, hashtag_end(text, start, name)?)),
        '@' | '＠' => mention(text, start, name),
        '$' => Some((RawKind::Cashtag, cashtag_end(text, start, name)?)),
        _ => None,
    }
}

fn hashtag_end(text: Text, sign: usize, name: usize) -> Option<usize> {
    let follows_word = match text.char_before(sign) {
        // The end of a keycap, which is a mark by category.
        None | Some('\u{20E3}') => false,
        Some(before) => before == '&' || is_in_hashtag(before, Class::of(before)),
    };
    if follows_word {
        return None;
    }
    let mut end = text.skip_ascii_letters(name);
    let mut has_letter = end > name;
    while let Some(next) = text.char_at(end) {
        let class = Class::of(next);
        if !is_in_hashtag(next, class) || (class == Class::Digit && emoji::end(text, end, next).is_some()) {
            break;
        }
        has_letter |= matches!(class, Class::Letter | Class::Unspaced(_));
        end += next.len_utf8();
    }
    (has_letter && !text.has(end, "://")).then_some(end)
}

fn is_in_hashtag(c: char, class: Class) -> bool {
    match class {
        Class::Space => false,
        // Punctuation that some script spells its words with.
        Class::Symbol => {
            matches!(
                c,
                '_' | '·' | '־' | '׳' | '״' | '་' | '༌' | '〃' | '〜' | '～' | '゛' | '゜' | '゠' | '・'
            )
        }
        _ => true,
    }
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn mention(text: Text, sign: usize, name: usize) -> Option<(RawKind, usize)> {
    let before = text.byte_before(sign);
    if (is_in_name(before) || b"!@#$%&*".contains(&before)) && !follows_retweet_mark(text, sign) {
        return None;
    }
    let end = text.skip_bytes(text.skip_ascii_alphanumeric(name), is_in_name);
    match text.byte(end) {
        _ if end == name => None,
        // Mastodon's `@name@example.social` is an address, and to Twitter's rules no mention.
        b'@' => Some((RawKind::Link, link::known_host_end(text, end + 1)?)),
        // Bluesky's `@name.example.social`.
        b'.' | b'-' => Some((RawKind::Mention, link::known_host_end(text, name).unwrap_or(end))),
        _ => {
            let runs_on = text.char_at(end).is_some_and(|next| next < 'Ͱ' && Class::of(next).is_in_word());
            (!runs_on && !text.has(end, "://")).then_some((RawKind::Mention, end))
        }
    }
}

fn follows_retweet_mark(text: Text, at: usize) -> bool {
    at.checked_sub(2).is_some_and(|start| {
        text.0.as_bytes()[start..at].eq_ignore_ascii_case(b"rt") && !is_in_name(text.byte_before(start))
    })
}

/// One to six letters, and perhaps a class of share: `$BRK.A`.
fn cashtag_end(text: Text, sign: usize, name: usize) -> Option<usize> {
    let letters_end = |from, most| {
        let end = text.skip_ascii_letters(from);
        ((1..=most).contains(&(end - from)) && !text.class_at(end).is_in_word()).then_some(end)
    };
    if text.class_before(sign) != Class::Space && text.byte_before(sign) != b'(' {
        return None;
    }
    let end = letters_end(name, 6).filter(|&end| !text.has(end, "://"))?;
    let has_class = matches!(text.byte(end), b'.' | b'_');
    has_class.then(|| letters_end(end + 1, 2)).flatten().or(Some(end))
}
