//! Plainer spellings of a term, for looking it up.

/// No lexicon entry is spelled with more bytes, however stretched.
const MAX_BYTES: usize = 64;

/// Tries `look_up` on `term` in lower case and without `#` or skin tone: with each stretch cut to two characters
/// (`good`), then to one (`love`).
pub(super) fn find_plainer<T>(term: &str, look_up: impl Fn(&str) -> Option<T>) -> Option<T> {
    let term = term.strip_prefix('#').unwrap_or(term);
    let is_stretched = term.as_bytes().array_windows().any(|[a, b, c]| a == b && b == c);
    if !is_stretched && term.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return look_up(term);
    }
    [2, 1].into_iter().find_map(|stretch| look_up(plain(term, stretch, &mut [0; MAX_BYTES])?))
}

fn plain<'a>(term: &str, stretch: usize, buffer: &'a mut [u8]) -> Option<&'a str> {
    let mut chars =
        term.chars().filter(|c| !('🏻'..='🏿').contains(c)).flat_map(char::to_lowercase).peekable();
    let mut len = 0;
    while let Some(c) = chars.next() {
        let run = 1 + std::iter::from_fn(|| chars.next_if_eq(&c)).count();
        // A doubled letter is ordinary spelling, but a doubled mouth is not.
        let kept = if run > 2 || !c.is_alphabetic() { run.min(stretch) } else { run };
        for _ in 0..kept {
            len += c.encode_utf8(buffer.get_mut(len..len + c.len_utf8())?).len();
        }
    }
    // `lll` and `kkk` are not the `l` and `kk` of chat.
    let is_one_letter = term.chars().all(|c| c.is_ascii_alphabetic() && term.starts_with(c));
    std::str::from_utf8(&buffer[..len]).ok().filter(|_| !is_one_letter)
}
