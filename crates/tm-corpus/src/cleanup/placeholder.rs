//! What looks like a word, but was put there or cut short by a program.

use std::ops::Range;

/// Whether the `word` of `post` stands for a link, a name or a deleted post. It looks no further than the spaces
/// around the word, since posts are cleaned in pieces.
#[inline(always)]
pub(super) fn is_placeholder(post: &str, word: Range<usize>) -> bool {
    const IN_BRACKETS: [&str; 8] =
        ["url", "link", "user", "username", "mention", "email", "deleted", "removed"];
    let (before, after) = (&post.as_bytes()[..word.start], &post.as_bytes()[word.end..]);
    match (before, &post[word], after) {
        (_, "HTTPURL" | "URL" | "http", _) => true,
        ([.., b'{'], word, [b'}', ..]) | ([.., b'['], word, [b']', ..]) | ([.., b'<'], word, [b'>', ..]) => {
            IN_BRACKETS.iter().any(|placeholder| placeholder.eq_ignore_ascii_case(word))
        }
        _ => false,
    }
}

/// `post` up to the word that a final `…` cuts off. From Thai on, scripts have no spaces to show where that starts.
#[inline]
pub(super) fn without_cut_word(post: &str) -> &str {
    let is_in_word =
        |c: char| c.is_alphanumeric() && (c < 'ก' || ('Ḁ'..='ῼ').contains(&c)) || "'’_".contains(c);
    post.strip_suffix('…').map_or(post, |cut| cut.trim_end_matches(is_in_word))
}
