//! Undoes what programs do to a post's text on its way to a file: escapes, HTML, and UTF-8 shown as Windows-1252.

use encoding_rs::WINDOWS_1252;

/// Whether `text` has a byte with which any of those starts. Few posts do.
pub(super) fn may_be_needed(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr::memchr3(b'\\', b'<', 0xc3, bytes).or_else(|| memchr::memchr(0xc2, bytes)).is_some()
        || matches!(bytes, [b'b', b'\'' | b'"', ..])
}

/// Whether what `text` means depends on how its file uses backslashes.
pub(super) fn is_in_doubt(text: &str) -> bool {
    memchr::memchr_iter(b'\\', text.as_bytes()).any(|at| letter(text, at).is_some())
}

/// The text that was meant. `is_escaped` says that the post's file writes a line break as `\n`.
pub(super) fn repair(mut text: String, is_escaped: bool) -> String {
    if let [b'b', open @ (b'\'' | b'"'), .., last] = *text.as_bytes()
        && (open == last || text.contains("\\x"))
    {
        text = unescape(text[2..].strip_suffix(char::from(open)).unwrap_or(&text[2..]), true);
    } else if memchr::memchr2(b'\\', b'<', text.as_bytes()).is_some() {
        let has_code = text.match_indices('\\').any(|(at, _)| code(&text, at).is_some());
        text = unescape(&text, is_escaped || has_code);
    }
    if is_garbled(&text) {
        let mut bytes = Vec::new();
        for typed in text.split_inclusive(|_| true) {
            match (typed.chars().next().map(u8::try_from), WINDOWS_1252.encode(typed)) {
                (Some(Ok(byte)), _) => bytes.push(byte),
                (_, (byte, _, false)) => bytes.extend(&*byte),
                _ => bytes.extend(typed.bytes()),
            }
        }
        text = decode(&bytes);
    }
    let is_html = text.match_indices('<').filter_map(|(at, _)| tag(&text[at..])).any(|(name, source)| {
        source.starts_with("</") || source.contains('=') || ["br", "p"].contains(&name)
    });
    if is_html { without_tags(&text) } else { text }
}

/// Whether `text` has what quotation marks, emoji and the commonest letters become in Windows-1252 or Latin-1.
fn is_garbled(text: &str) -> bool {
    memchr::memchr2_iter(0xc2, 0xc3, text.as_bytes()).any(|at| {
        let mut chars = text[at..].chars();
        match (chars.next(), chars.next().unwrap_or(' ')) {
            (Some('Â' | 'Ã' | 'Ð' | 'Ø'), next) => {
                matches!(next, '\u{80}'..='¿') && !"\u{a0}»".contains(next)
            }
            (Some('â'), '€' | '\u{80}') | (Some('ð'), 'Ÿ' | '\u{9f}') => true,
            (first, _) => matches!(first, Some('\u{91}'..='\u{94}')),
        }
    })
}

/// By how many the escapes of a file's posts so far outnumber their other backslashes.
#[derive(Default)]
pub(super) struct Backslashes(i64);

impl Backslashes {
    pub fn count(&mut self, text: &str) {
        let mut done = 0;
        for at in memchr::memchr_iter(b'\\', text.as_bytes()) {
            if at >= done {
                let escape = letter(text, at).or_else(|| code(text, at));
                // `\theta`, `\rho` and `\\server` show nothing.
                let is_telling = text[at + 1..].starts_with(['n', '\'', 'x', 'u', 'U']);
                self.0 += escape.map_or(-1, |_| is_telling.into());
                done = at + escape.map_or(1, |(_, length)| length);
            }
        }
    }

    /// One alone may be `yes\no`.
    pub fn are_escapes(&self) -> bool {
        self.0 >= 2
    }
}

/// Undoes escapes of codes, and those of letters too if `has_letters`.
fn unescape(text: &str, has_letters: bool) -> String {
    let (mut bytes, mut at) = (Vec::with_capacity(text.len()), 0);
    while at < text.len() {
        // What was saved twice has each backslash doubled.
        let is_doubled = text.as_bytes()[at..].starts_with(b"\\\\");
        if has_letters && is_doubled && code(text, at + 1).or(letter(text, at + 1)).is_some() {
            at += 1;
            continue;
        }
        let escape = code(text, at).or_else(|| letter(text, at).filter(|_| has_letters));
        let (value, length) = escape.unwrap_or((text.as_bytes()[at].into(), 1));
        match (value, char::from_u32(value)) {
            // Python and R write the bytes of UTF-8 one by one.
            (..0x100, _) if !text.as_bytes()[at..].starts_with(b"\\u") => bytes.push(value as u8),
            (_, Some(c)) => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
            // Half of a surrogate pair, as R's bytes have it.
            (_, None) => bytes.extend([0xed, 0x80 | (value >> 6 & 0x3f) as u8, 0x80 | (value & 0x3f) as u8]),
        }
        at += length;
    }
    decode(&bytes)
}

/// The value and length of `\n`, `\"` or the like at `at`.
fn letter(text: &str, at: usize) -> Option<(u32, usize)> {
    let value = match text.as_bytes()[at..] {
        [b'\\', b'n', ..] => b'\n',
        [b'\\', b'r' | b't', ..] => b' ',
        [b'\\', mark @ (b'"' | b'\'' | b'\\' | b'/'), ..] => mark,
        _ => return None,
    };
    (!is_in_path(text, at)).then_some((value.into(), 2))
}

/// The value and length of `\xe2`, `\u2019` or `\U0001f621` at `at`, or of R's `<U+2019>` or `<e2>`.
fn code(text: &str, at: usize) -> Option<(u32, usize)> {
    let rest = &text.as_bytes()[at..];
    let (before, digits, after) = match rest {
        [b'\\', b'x', ..] => (2, 2, 0),
        [b'\\', b'u', ..] => (2, 4, 0),
        [b'\\', b'U', ..] => (2, 8, 0),
        [b'<', b'U', b'+', _, _, _, _, b'>', ..] => (3, 4, 1),
        [b'<', b'U', b'+', _, _, _, _, _, _, _, _, b'>', ..] => (3, 8, 1),
        // `<be>` by itself is a word.
        [b'<', b'a'..=b'f', b'0'..=b'9', b'>', ..] | [b'<', b'8' | b'9' | b'a'..=b'f', _, b'>', b'<', ..] => {
            (1, 2, 1)
        }
        [b'<', b'8' | b'9' | b'a'..=b'f', _, b'>', ..] if text[..at].ends_with('>') => (1, 2, 1),
        _ => return None,
    };
    let hex = rest.get(before..before + digits)?;
    let value = hex.iter().try_fold(0, |value, &digit| Some(value << 4 | char::from(digit).to_digit(16)?))?;
    (value <= char::MAX.into() && !is_in_path(text, at)).then_some((value, before + digits + after))
}

/// Whether `at` is in a word that starts as `C:\` does.
fn is_in_path(text: &str, at: usize) -> bool {
    const MAX_PATH: usize = 260;
    let word =
        text.as_bytes()[at.saturating_sub(MAX_PATH)..=at].rsplit(|byte| b" \n\"(".contains(byte)).next();
    matches!(word, Some([b'C'..=b'H' | b'c'..=b'h', b':', b'\\', ..]))
}

/// Reads `bytes` as UTF-8, with surrogate pairs, and what is left over as Windows-1252.
fn decode(mut bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    while let Some(chunk) = bytes.utf8_chunks().next() {
        text += chunk.valid();
        bytes = &bytes[chunk.valid().len()..];
        let half = |high: u8, low: u8| 0xd000 | u16::from(high & 0x3f) << 6 | u16::from(low & 0x3f);
        let length = match *bytes {
            [0xed, a @ 0xa0..=0xaf, b, 0xed, c @ 0xb0..=0xbf, d, ..] => {
                text += &String::from_utf16_lossy(&[half(a, b), half(c, d)]);
                6
            }
            // A post was cut inside an emoji, or inside another character of three or four bytes.
            [0xed, 0xa0..=0xbf, 0x80..=0xbf, ..] => 3,
            _ if chunk.invalid().len() > 1 && matches!(bytes[0], 0xe2 | 0xf0) => chunk.invalid().len(),
            _ => {
                text += &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0;
                chunk.invalid().len()
            }
        };
        bytes = &bytes[length..];
    }
    text
}

const BLOCKS: &str = "br p li ul ol div pre blockquote h1 h2 h3 h4 h5 h6 hr table tr td th";
const INLINE: &str = "a span b i u s em strong code del sub sup img font small ruby rt rp";

/// The name and the source of the HTML tag that starts `text`. In `a<b and c>d` no attribute has a value.
fn tag(text: &str) -> Option<(&'static str, &str)> {
    let end = 1 + text[1..].find(['<', '>']).filter(|&end| text[1 + end..].starts_with('>'))?;
    let inside = text[1..end].trim_matches('/');
    let (name, attributes) = inside.split_once(char::is_whitespace).unwrap_or((inside, ""));
    let name = BLOCKS.split(' ').chain(INLINE.split(' ')).find(|known| known.eq_ignore_ascii_case(name))?;
    (attributes.trim().is_empty() || attributes.contains('=')).then_some((name, &text[..=end]))
}

/// Inline tags leave nothing, since Mastodon puts them inside hashtags, mentions and links.
fn without_tags(mut html: &str) -> String {
    let mut text = String::new();
    while let Some(start) = html.find('<') {
        text += &html[..start];
        let found = tag(&html[start..]);
        match found {
            None => text.push('<'),
            Some((name, _)) if BLOCKS.split(' ').any(|block| block == name) && !text.ends_with('\n') => {
                text.push('\n')
            }
            Some(_) => {}
        }
        html = &html[start + found.map_or(1, |(_, source)| source.len())..];
    }
    html_escape::decode_html_entities((text + html).trim()).into_owned()
}
