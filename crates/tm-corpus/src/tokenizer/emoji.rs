//! Emoji sequences, by the grammar of Unicode Technical Standard 51.

use unicode_properties::UnicodeEmoji;
use unicode_properties::emoji::{is_regional_indicator, is_tag_character};

use super::chars::Text;

const JOINER: &str = "\u{200D}";

#[inline]
pub(super) fn end(text: Text, start: usize, first: char) -> Option<usize> {
    if !first.is_ascii() {
        return sequence_end(text, start, first);
    }
    // Digits, `#` and `*` have the Emoji property, but are emoji only on a keycap.
    let after = start + 1;
    if text.byte(after).is_ascii() || !matches!(first, '0'..='9' | '#' | '*') {
        return None;
    }
    ["\u{FE0F}\u{20E3}", "\u{20E3}"].iter().find(|cap| text.has(after, cap)).map(|cap| after + cap.len())
}

fn sequence_end(text: Text, start: usize, first: char) -> Option<usize> {
    let mut end = start + first.len_utf8();
    if is_regional_indicator(first) {
        return Some(end + text.char_at(end).filter(|&c| is_regional_indicator(c)).map_or(0, char::len_utf8));
    }
    if !is_pictograph(first) {
        return None;
    }
    loop {
        end = text.skip_chars(end, is_modifier);
        match text.char_at(end + JOINER.len()) {
            Some(next) if text.has(end, JOINER) && is_pictograph(next) => {
                end += JOINER.len() + next.len_utf8()
            }
            _ => return Some(end),
        }
    }
}

fn is_pictograph(c: char) -> bool {
    // Only these ranges have any, which spares letters the search of the table.
    matches!(c, '©' | '®' | '‼'..='㊙' | '\u{1F000}'..) && c.is_emoji_char()
}

/// A variation selector, a skin tone, or a letter of a regional flag.
fn is_modifier(c: char) -> bool {
    matches!(c, '\u{FE0E}' | '\u{FE0F}' | '\u{1F3FB}'..='\u{1F3FF}') || is_tag_character(c)
}
