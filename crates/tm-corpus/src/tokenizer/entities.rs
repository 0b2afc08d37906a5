//! HTML entities, which Twitter leaves in its text.

use std::borrow::Cow;

/// The longest name of an entity, `CounterClockwiseContourIntegral`.
const MAX_NAME: usize = 31;

/// Decodes HTML entities, also those that were escaped twice. An entity needs its semicolon, so `R&reg` stays.
///
/// ```
/// assert_eq!(tm_corpus::decode_entities("fish &amp; chips &amp;lt;3"), "fish & chips <3");
/// ```
pub fn decode_entities(text: &str) -> Cow<'_, str> {
    if !text.contains('&') {
        return Cow::Borrowed(text);
    }
    let mut decoded = String::with_capacity(text.len());
    push_decoded(text, &mut decoded);
    Cow::Owned(decoded)
}

/// Appends `text` to `out` with its entities decoded.
pub(crate) fn push_decoded(mut text: &str, out: &mut String) {
    while let Some(sign) = memchr::memchr(b'&', text.as_bytes()) {
        out.push_str(&text[..sign]);
        text = text[sign + 1..].trim_start_matches("amp;");
        let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'#';
        let length = text.bytes().take(MAX_NAME).take_while(is_in_name).count();
        if text.as_bytes().get(length) != Some(&b';') {
            out.push('&');
            continue;
        }
        let mut entity = [b'&'; MAX_NAME + 2];
        entity[1..length + 2].copy_from_slice(&text.as_bytes()[..=length]);
        html_escape::decode_html_entities_to_string(String::from_utf8_lossy(&entity[..length + 2]), out);
        text = &text[length + 1..];
    }
    out.push_str(text);
}
