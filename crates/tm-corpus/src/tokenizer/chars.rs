//! Characters by the part that they play in a token, and a view of text that is safe to read past its end.

use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    /// White space, controls, and invisible characters that part words.
    Space,
    Letter,
    /// A letter of an East Asian script, which meets words of other scripts with no space between.
    Unspaced(Script),
    Digit,
    /// An accent or a vowel sign, which belongs to the letter before it.
    Mark,
    /// An invisible character that may stand inside a word.
    Joiner,
    Symbol,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Script {
    Han,
    Hangul,
    Hiragana,
    Katakana,
}

impl Class {
    #[inline]
    pub(super) fn of(c: char) -> Self {
        const ASCII: [Class; 128] = {
            let mut classes = [Class::Space; 128];
            let mut byte = b'!';
            while byte <= b'~' {
                classes[byte as usize] = match byte {
                    b'a'..=b'z' | b'A'..=b'Z' => Class::Letter,
                    b'0'..=b'9' => Class::Digit,
                    _ => Class::Symbol,
                };
                byte += 1;
            }
            classes
        };
        ASCII.get(c as usize).copied().unwrap_or_else(|| Self::beyond_ascii(c))
    }

    fn beyond_ascii(c: char) -> Self {
        use GeneralCategory::*;
        match c {
            // The commonest cases, which spares them the search of the Unicode tables.
            '\u{2010}'..='\u{2027}' | '\u{1F300}'..='\u{1FAFF}' => Self::Symbol,
            'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ʯ' | 'Ѐ'..='ҁ' => Self::Letter,
            '가'..='힣' | '\u{1100}'..='\u{11FF}' | 'ㄱ'..='ㆎ' => Self::Unspaced(Script::Hangul),
            '々'..='〇' | '\u{3400}'..='\u{4DBF}' | '\u{4E00}'..='\u{9FFF}' => Self::Unspaced(Script::Han),
            '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{3FFFD}' => Self::Unspaced(Script::Han),
            'ぁ'..='ゖ' | 'ゝ'..='ゟ' => Self::Unspaced(Script::Hiragana),
            'ァ'..='ヺ' | 'ー'..='ヿ' | 'ｦ'..='ﾟ' => Self::Unspaced(Script::Katakana),
            '\u{AD}' | '\u{200C}' | '\u{200D}' | '\u{2060}' => Self::Joiner,
            // Variation selectors are marks by category, but say nothing of a word.
            '\u{FE00}'..='\u{FE0F}' => Self::Space,
            // This one emoji is a letter by category.
            'ℹ' => Self::Symbol,
            _ => match c.general_category() {
                UppercaseLetter | LowercaseLetter | TitlecaseLetter | ModifierLetter | OtherLetter => {
                    Self::Letter
                }
                NonspacingMark | SpacingMark | EnclosingMark => Self::Mark,
                DecimalNumber => Self::Digit,
                SpaceSeparator | LineSeparator | ParagraphSeparator | Control | Format => Self::Space,
                _ => Self::Symbol,
            },
        }
    }

    /// Whether it is a letter, digit or mark of any but the East Asian scripts.
    pub(super) fn is_in_word(self) -> bool {
        matches!(self, Self::Letter | Self::Digit | Self::Mark)
    }
}

/// Whether it is a letter of Chinese, Japanese, Thai, Lao, Burmese or Khmer.
#[cfg(feature = "language")]
pub(crate) fn is_unspaced(c: char) -> bool {
    match Class::of(c) {
        Class::Unspaced(script) => script != Script::Hangul,
        Class::Letter => {
            matches!(c, '\u{E00}'..='\u{EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17FF}')
        }
        _ => false,
    }
}

pub(super) fn ends_sentence(c: char) -> bool {
    matches!(
        c,
        '.' | '!'
            | '?'
            | '…'
            | '。'
            | '｡'
            | '！'
            | '？'
            | '؟'
            | '۔'
            | '।'
            | '॥'
            | '։'
            | '።'
            | '။'
            | '។'
    )
}

/// A post's text. Positions are byte offsets; reading outside the text gives 0 or `None`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Text<'a>(pub(super) &'a str);

impl<'a> Text<'a> {
    #[inline]
    pub(super) fn byte(self, at: usize) -> u8 {
        self.0.as_bytes().get(at).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn byte_before(self, at: usize) -> u8 {
        self.byte(at.wrapping_sub(1))
    }

    #[inline]
    pub(super) fn bytes_from(self, at: usize) -> &'a [u8] {
        self.0.as_bytes().get(at..).unwrap_or_default()
    }

    #[inline]
    pub(super) fn char_at(self, at: usize) -> Option<char> {
        self.0.get(at..)?.chars().next()
    }

    #[inline]
    pub(super) fn char_before(self, at: usize) -> Option<char> {
        self.0.get(..at)?.chars().next_back()
    }

    #[inline]
    pub(super) fn class_at(self, at: usize) -> Class {
        self.char_at(at).map_or(Class::Space, Class::of)
    }

    #[inline]
    pub(super) fn class_before(self, at: usize) -> Class {
        self.char_before(at).map_or(Class::Space, Class::of)
    }

    #[inline]
    pub(super) fn has(self, at: usize, prefix: &str) -> bool {
        self.bytes_from(at).starts_with(prefix.as_bytes())
    }

    /// The end of the run of bytes from `at` that pass `test`.
    #[inline]
    pub(super) fn skip_bytes(self, at: usize, test: impl Fn(u8) -> bool) -> usize {
        at + self.bytes_from(at).iter().take_while(|&&byte| test(byte)).count()
    }

    /// The end of the run of characters from `at` that pass `test`.
    #[inline]
    pub(super) fn skip_chars(self, mut at: usize, mut test: impl FnMut(char) -> bool) -> usize {
        while let Some(next) = self.char_at(at).filter(|&next| test(next)) {
            at += next.len_utf8();
        }
        at
    }

    /// The end of the run of ASCII letters from `at`.
    #[inline(always)]
    pub(super) fn skip_ascii_letters(self, at: usize) -> usize {
        self.skip_eight_at_a_time(at, letters)
    }

    /// The end of the run of ASCII letters and digits from `at`.
    #[inline(always)]
    pub(super) fn skip_ascii_alphanumeric(self, at: usize) -> usize {
        self.skip_eight_at_a_time(at, |bytes| letters(bytes) | between(bytes, b'0', b'9'))
    }

    /// The end of the run of bytes whose top bits `test` sets. It must not set that of a zero.
    #[inline(always)]
    fn skip_eight_at_a_time(self, mut at: usize, test: impl Fn(u64) -> u64) -> usize {
        loop {
            let rest = self.bytes_from(at);
            let bytes = match rest.first_chunk() {
                Some(&eight) => u64::from_le_bytes(eight),
                None => rest.iter().rfold(0, |bytes, &byte| bytes << 8 | u64::from(byte)),
            };
            let others = !test(bytes) & (EACH_BYTE * 0x80);
            if others != 0 {
                return at + others.trailing_zeros() as usize / 8;
            }
            at += 8;
        }
    }
}

const EACH_BYTE: u64 = u64::MAX / 255;

/// Sets the top bit of each byte that is an ASCII letter.
#[inline(always)]
fn letters(bytes: u64) -> u64 {
    between(bytes | (EACH_BYTE * 0x20), b'a', b'z')
}

/// Sets the top bit of each byte from `low` to `high`, which are ASCII.
#[inline(always)]
fn between(bytes: u64, low: u8, high: u8) -> u64 {
    // Each sum carries into its byte's top bit once the byte reaches the bound.
    let reaches = |bound: u8| (bytes & (EACH_BYTE * 0x7F)) + EACH_BYTE * u64::from(0x80 - bound);
    reaches(low) & !reaches(high + 1) & !bytes
}
