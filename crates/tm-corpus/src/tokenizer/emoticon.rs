//! Faces and hearts made of punctuation.

use super::chars::{Class, Text};

/// Emoticons that follow no pattern.
const OTHERS: [&str; 9] = ["¯\\_(ツ)_/¯", "\\o/", "\\m/", "8-)", "8-D", "B-)", "^-^", "^o^", "^w^"];

#[inline]
pub(super) fn end(text: Text, start: usize, first: char) -> Option<usize> {
    let patterned = match first {
        ':' | ';' | '=' => sideways(text, start),
        '>' => sideways(text, start + 1),
        '<' => heart(text, start),
        '(' | ')' | '[' | 'D' => mirrored(text, start),
        'x' | 'X' => laugh(text, start),
        '^' if text.byte(start + 1) == b'^' => Some(text.skip_bytes(start, |byte| byte == b'^')),
        '¯' | '\\' | '8' | 'B' | '^' => {
            let other = OTHERS.iter().find(|face| text.has(start, face));
            other.and_then(|face| if_word_ends(text, start + face.len()))
        }
        _ => None,
    };
    patterned.or_else(|| upright(text, start, first))
}

fn if_word_ends(text: Text, end: usize) -> Option<usize> {
    (!text.class_at(end).is_in_word()).then_some(end)
}

/// Eyes, perhaps a tear and a nose, and a mouth: `:)`, `;-P`, `:'(`.
fn sideways(text: Text, eyes: usize) -> Option<usize> {
    if !matches!(text.byte(eyes), b':' | b';' | b'=') {
        return None;
    }
    let mut at = eyes + 1;
    at += ["'", "’"].iter().find(|tear| text.has(at, tear)).map_or(0, |tear| tear.len());
    let has_nose = match text.byte(at) {
        b'-' | b'^' => true,
        b'o' => matches!(text.byte(at + 1), b')' | b'('),
        _ => false,
    };
    at += usize::from(has_nose);
    let mouth = text.byte(at);
    let end = || text.skip_bytes(at, |byte| byte == mouth);
    let before = text.class_before(eyes);
    match mouth {
        b')' | b']' => Some(end()),
        // `sad:(` and `:(so sad` are faces, `see:(below)` is not.
        b'(' if before == Class::Space => Some(end()),
        b'/' if text.byte(at + 1) == b'/' && before != Class::Space => None,
        b'(' | b'[' | b'{' | b'}' | b'/' | b'\\' | b'|' | b'*' | b'D' | b'P' | b'p' => {
            if_word_ends(text, end())
        }
        // These are more often a value or a label, as in `x=3` and `size:S`.
        b'3' | b'O' | b'o' | b'S' | b's' | b'X' | b'x' | b'd' | b'b' | b'c' | b'$' | b'@' | b'>' | b'<'
            if !before.is_in_word() && (text.byte(eyes) == b':' || mouth.is_ascii_alphabetic()) =>
        {
            if_word_ends(text, end())
        }
        _ => None,
    }
}

/// Mouth first: `(:`, `D:`. It must stand apart, or `(see this):` would end in a face.
fn mirrored(text: Text, mouth: usize) -> Option<usize> {
    let eyes = mouth + 1 + usize::from(matches!(text.byte(mouth + 1), b'-' | b'\''));
    let is_face = matches!(text.byte(eyes), b':' | b';' | b'=')
        && (text.class_before(mouth) == Class::Space || text.byte(mouth) == b'(')
        && sideways(text, eyes).is_none();
    if_word_ends(text, eyes + 1).filter(|_| is_face)
}

/// `<3`, `<333` and `</3`, but not `<30` or `<3.5`.
fn heart(text: Text, start: usize) -> Option<usize> {
    let threes = start + 1 + usize::from(text.byte(start + 1) == b'/');
    let end = text.skip_bytes(threes, |byte| byte == b'3');
    let is_number = match text.byte(end) {
        b'.' | b',' => text.byte(end + 1).is_ascii_digit(),
        next => next.is_ascii_digit() || next == b'%',
    };
    (end > threes && !is_number).then_some(end)
}

/// `xD`, `XDDD`
fn laugh(text: Text, start: usize) -> Option<usize> {
    let end = text.skip_bytes(start + 1, |byte| byte == b'D');
    if_word_ends(text, end).filter(|_| end > start + 1)
}

/// Two eyes with a mouth between them: `^_^`, `o.O`, `>.<`, `-___-`.
#[inline]
fn upright(text: Text, start: usize, left: char) -> Option<usize> {
    let mouth = start + left.len_utf8();
    let (eyes, mouth_end) = match text.byte(mouth) {
        b'_' => ("^-oO0T><;*xXuU=@.¬ಠ•", text.skip_bytes(mouth, |byte| byte == b'_')),
        b'.' => ("^-oOT><*¬", mouth + 1),
        _ => return None,
    };
    let right = text.char_at(mouth_end)?;
    let is_pair =
        left == right || ["oO0", "><"].iter().any(|eyes| eyes.contains(left) && eyes.contains(right));
    if_word_ends(text, mouth_end + right.len_utf8()).filter(|_| is_pair && eyes.contains(left))
}
