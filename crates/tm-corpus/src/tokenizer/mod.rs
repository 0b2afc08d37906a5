//! Splits a post into typed tokens, in one pass and without copying.
//!
//! Each submodule knows one kind of token. Its functions take the text and a position, and return where such
//! a token that starts there would end. None looks further ahead than a fixed distance, or than the run that
//! is then consumed, which keeps the whole pass linear.

mod chars;
mod emoji;
mod emoticon;
mod entities;
mod link;
mod tag;
mod word;

use std::iter::FusedIterator;
use std::ops::Range;

#[cfg(feature = "language")]
pub(crate) use chars::is_unspaced;
use chars::{Class, Text};
pub use entities::decode_entities;
pub(crate) use entities::push_decoded;

/// Splits `text` into tokens as they were typed. Only white space and invisible characters are left out.
///
/// HTML entities are not decoded, so that spans point into `text`: see [`decode_entities`].
///
/// ```
/// use tm_corpus::{RawKind, tokenize};
///
/// let tokens: Vec<_> = tokenize("Late again:( #fail").map(|token| (token.text, token.kind)).collect();
/// assert_eq!(tokens[2..], [(":(", RawKind::Emoticon), ("#fail", RawKind::Hashtag)]);
/// ```
#[inline]
pub fn tokenize(text: &str) -> RawTokens<'_> {
    RawTokens { text: Text(text), at: 0, stop: text.len(), sentence: Sentence::NotBegun }
}

/// A piece of a post, as typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct RawToken<'a> {
    /// The token's text.
    pub text: &'a str,
    /// What it is.
    pub kind: RawKind,
    /// Its byte offset in the post.
    pub start: usize,
    /// Whether a sentence begins here. Marks, emoticons and emoji after a full stop stay with its sentence.
    pub starts_sentence: bool,
}

impl RawToken<'_> {
    /// The token's bytes in the post.
    #[inline]
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

/// The kinds of [`RawToken`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RawKind {
    /// `word`, `isn't`, `covid-19`, `U.S.`, `27th`
    Word,
    /// `#topic`
    Hashtag,
    /// `:-)`, `<3`, `o_O`
    Emoticon,
    /// One emoji sequence, with its modifiers and joined parts.
    Emoji,
    /// `@name`, `@name.example.social`
    Mention,
    /// `$AAPL`
    Cashtag,
    /// A web, e-mail or Mastodon address.
    Link,
    /// `42`, `3.5%`, `$5`, `10:30`
    Number,
    /// Marks and symbols.
    Punctuation,
}

/// The iterator that [`tokenize`] returns.
#[derive(Clone, Debug)]
pub struct RawTokens<'a> {
    text: Text<'a>,
    at: usize,
    /// No token starts here or later.
    stop: usize,
    sentence: Sentence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Sentence {
    /// Any token begins one: this is the start of the post.
    NotBegun,
    Open,
    /// A full stop or a line end has passed, and the next word begins one.
    Closed,
}

impl<'a> Iterator for RawTokens<'a> {
    type Item = RawToken<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<RawToken<'a>> {
        let start = self.at;
        if start >= self.stop {
            return None;
        }
        let Some(end) = word::plain(self.text, start) else { return self.next_of_any_kind() };
        self.at = end + usize::from(self.text.byte(end) == b' ');
        let starts_sentence = std::mem::replace(&mut self.sentence, Sentence::Open) != Sentence::Open;
        Some(RawToken { text: &self.text.0[start..end], kind: RawKind::Word, start, starts_sentence })
    }
}

impl FusedIterator for RawTokens<'_> {}

impl<'a> RawTokens<'a> {
    /// The tokens of a `piece` of `text` that lies between spaces, and goes on with a sentence.
    #[inline]
    pub(crate) fn within_sentence(text: &'a str, piece: Range<usize>) -> Self {
        Self { text: Text(text), at: piece.start, stop: piece.end, sentence: Sentence::Open }
    }

    /// Passes over the letters of scripts without spaces that follow the last token's `end`, and says where they end.
    #[cfg(feature = "language")]
    pub(crate) fn skip_unspaced(&mut self, end: usize) -> usize {
        let end = self.text.skip_chars(end, |c| is_unspaced(c) || Class::of(c) == Class::Mark);
        self.at = self.at.max(end);
        end
    }

    /// Whether the next word would begin a sentence.
    pub(crate) fn has_ended_sentence(&self) -> bool {
        self.sentence == Sentence::Closed
    }

    #[inline(always)]
    fn next_of_any_kind(&mut self) -> Option<RawToken<'a>> {
        let (first, class) = self.skip_space()?;
        let start = self.at;
        let (kind, end) = scan(self.text, start, first, class);
        let text = &self.text.0[start..end];
        self.at = end + usize::from(self.text.byte(end) == b' ');

        let trails = matches!(kind, RawKind::Punctuation | RawKind::Emoticon | RawKind::Emoji);
        let starts_sentence =
            self.sentence == Sentence::NotBegun || (self.sentence == Sentence::Closed && !trails);
        if kind == RawKind::Punctuation && text.contains(chars::ends_sentence) {
            self.sentence = Sentence::Closed;
        } else if starts_sentence {
            self.sentence = Sentence::Open;
        }
        Some(RawToken { text, kind, start, starts_sentence })
    }

    /// Moves to the first character of the next token.
    #[inline(always)]
    fn skip_space(&mut self) -> Option<(char, Class)> {
        loop {
            let next = self.text.char_at(self.at).filter(|_| self.at < self.stop)?;
            match Class::of(next) {
                // A mark with no letter to sit on shows nothing.
                Class::Space | Class::Joiner | Class::Mark => self.at += next.len_utf8(),
                class => return Some((next, class)),
            }
            if matches!(next, '\n' | '\r' | '\u{2028}' | '\u{2029}') && self.sentence == Sentence::Open {
                self.sentence = Sentence::Closed;
            }
        }
    }
}

/// The kind and the end of the token that begins at `start` with the character `first`.
#[inline(always)]
fn scan(text: Text, start: usize, first: char, class: Class) -> (RawKind, usize) {
    let is_alphanumeric = matches!(class, Class::Letter | Class::Digit);
    if let Some(end) = emoji::end(text, start, first) {
        (RawKind::Emoji, end)
    } else if let Some(tag) = tag::scan(text, start, first) {
        tag
    } else if is_alphanumeric && let Some(end) = link::end(text, start) {
        (RawKind::Link, end)
    } else if let Some(end) = emoticon::end(text, start, first) {
        (RawKind::Emoticon, end)
    } else {
        match class {
            Class::Letter => word::word(text, start),
            Class::Digit => word::number(text, start),
            Class::Unspaced(script) => word::unspaced(text, start, first, script),
            _ => word::amount(text, start, first)
                .unwrap_or_else(|| (RawKind::Punctuation, punctuation_end(text, start, first))),
        }
    }
}

/// A run of sentence marks such as `?!`, an arrow, or one symbol repeated.
fn punctuation_end(text: Text, start: usize, first: char) -> usize {
    let family = |mark| match mark {
        '.' | ',' | '!' | '?' | '…' => '.',
        '-' | '=' | '>' | '<' => '-',
        other => other,
    };
    let mut end = start + first.len_utf8();
    while let Some(next) = text.char_at(end).filter(|&next| family(next) == family(first)) {
        if text.has(end, "<3") || emoji::end(text, end, next).is_some() {
            break;
        }
        end += next.len_utf8();
    }
    end
}
