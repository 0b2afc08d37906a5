//! Web and e-mail addresses.

use super::chars::{Class, Text};

/// The longest host name and the longest local part of an e-mail address. They bound the look ahead.
const MAX_HOST: usize = 253;
const MAX_LOCAL_PART: usize = 64;

/// Endings that make a link of a bare name. Those that are also common words (`it`, `so`, `to`, `news`) are
/// left out, since `done.so` is more often a missing space; with a path or `www.` any ending will do.
#[rustfmt::skip]
const KNOWN_ENDINGS: [&str; 55] = [
    "com", "org", "net", "edu", "gov", "mil", "info", "biz", "app", "dev", "xyz", "social", "io", "co", "tv",
    "fm", "ly", "gl", "gg", "ai", "eu", "uk", "ca", "au", "nz", "ie", "de", "fr", "es", "nl",
    "ch", "se", "dk", "fi", "pl", "ru", "ua", "cz", "pt", "gr", "tr", "br", "mx", "ar", "cl",
    "jp", "cn", "kr", "tw", "hk", "sg", "za", "ng", "ke", "pk",
];

/// The end of the address that begins with the letter or digit at `start`.
#[inline]
pub(super) fn end(text: Text, start: usize) -> Option<usize> {
    let letters_end = text.skip_ascii_letters(start);
    match text.byte(letters_end) {
        b':' => with_scheme(text, start, letters_end),
        b'.' | b'@' | b'-' | b'_' | b'+' if text.class_at(letters_end + 1).is_in_word() => bare(text, start),
        b'0'..=b'9' => bare(text, start),
        0xC3..=0xC9 => bare(text, start), // an accented Latin letter
        _ => None,
    }
}

/// Whatever follows `http://` is a link, valid or not: retweets cut links short, and no piece is a word.
fn with_scheme(text: Text, start: usize, colon: usize) -> Option<usize> {
    const SHORTENER: &str = "://t.co/";
    let scheme = &text.0[start..colon];
    if text.byte(colon + 1) != b'/'
        || !["https", "http", "ftp"].iter().any(|s| s.eq_ignore_ascii_case(scheme))
    {
        return None;
    }
    if text.has(colon, SHORTENER) {
        // Twitter's own links are letters and digits, so text that touches them is not swallowed.
        let end = text.skip_ascii_alphanumeric(colon + SHORTENER.len());
        return Some(if text.byte(end) == b'?' { path_end(text, end) } else { end });
    }
    let host = text.skip_bytes(colon + 1, |byte| byte == b'/');
    let mut previous = '/';
    let host_end = text.skip_chars(host, |c| {
        // Chinese and Japanese text follows `.com` with no space.
        let starts_label = !std::mem::replace(&mut previous, c).is_ascii_alphabetic();
        match Class::of(c) {
            Class::Unspaced(_) => starts_label,
            class => class.is_in_word() || matches!(c, '.' | '-' | '_'),
        }
    });
    let host_end = host + text.0[host..host_end].trim_end_matches(['.', '-', '_']).len();
    Some(after_host(text, host_end))
}

/// An e-mail address, or a link with no scheme.
fn bare(text: Text, start: usize) -> Option<usize> {
    let is_local = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'+' | b'-');
    let sign = start + text.bytes_from(start).iter().take(MAX_LOCAL_PART).take_while(is_local).count();
    if text.byte(sign) == b'@'
        && let Some((end, _)) = host(text, sign + 1)
    {
        return Some(end);
    }
    let (end, ending) = host(text, start)?;
    let has_path = text.byte(end) == b'/' && text.byte(end + 1).is_ascii_alphanumeric();
    let is_link = is_known(ending) || (has_path && ending.len() == 2) || text.has(start, "www.");
    is_link.then(|| after_host(text, end))
}

/// The end of a host name that has a well-known ending.
pub(super) fn known_host_end(text: Text, start: usize) -> Option<usize> {
    host(text, start).filter(|(_, ending)| is_known(ending)).map(|(end, _)| end)
}

fn is_known(ending: &str) -> bool {
    KNOWN_ENDINGS.iter().any(|known| known.eq_ignore_ascii_case(ending))
}

/// The end and the last label of a name such as `news.example.org`.
fn host<'a>(text: Text<'a>, start: usize) -> Option<(usize, &'a str)> {
    let mut end = start;
    let mut last_dot = None;
    while let Some(next) = text.char_at(end) {
        let is_in_label = |c: char| c < 'ɐ' && Class::of(c).is_in_word();
        match next {
            _ if end - start > MAX_HOST => return None,
            '.' if end > start && text.char_at(end + 1).is_some_and(is_in_label) => last_dot = Some(end),
            '-' if end > start => {}
            _ if is_in_label(next) => {}
            _ => break,
        }
        end += next.len_utf8();
    }
    let ending = &text.0[last_dot? + 1..end];
    (ending.len() >= 2 && ending.bytes().all(|byte| byte.is_ascii_alphabetic())).then_some((end, ending))
}

/// Takes in a port, path, query and fragment.
fn after_host(text: Text, mut end: usize) -> usize {
    if text.byte(end) == b':' && text.byte(end + 1).is_ascii_digit() {
        end = text.skip_bytes(end + 1, |byte| byte.is_ascii_digit());
    }
    if matches!(text.byte(end), b'/' | b'?') { path_end(text, end) } else { end }
}

/// A path keeps the brackets that it opens, and leaves closing punctuation to the sentence.
fn path_end(text: Text, start: usize) -> usize {
    let mut open_brackets = 0_usize;
    let end = text.skip_chars(start, |c| match c {
        '(' | '[' => {
            open_brackets += 1;
            true
        }
        ')' | ']' => open_brackets.checked_sub(1).map(|fewer| open_brackets = fewer).is_some(),
        '<' | '>' | '"' => false,
        _ => c.is_ascii_graphic() || c == '–' || (c < '\u{1100}' && Class::of(c).is_in_word()),
    });
    start
        + text.0[start..end].trim_end_matches(['.', ',', '!', '?', ':', ';', '\'', '(', '[', '*', '–']).len()
}
