//! Every post's tokens in one array of 16-bit units.
//!
//! A token whose id is under 4,096, as most are, takes one unit, and any other takes two. A post holds the low
//! units of its tokens in order, and then the high units in reverse. So the place of the next token never waits
//! for a load, and one offset a post is enough.

use std::iter::FusedIterator;

use crate::TermKind;

const ID_SHIFT: u32 = 4;
/// How many ids fit two units.
pub(super) const MAX_IDS: usize = 1 << (32 - ID_SHIFT);
const STARTS_SENTENCE: u32 = 2;

/// One term of a post in a [`Corpus`](super::Corpus).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Token {
    /// Which vocabulary `id` belongs to.
    pub kind: TokenKind,
    /// Its number in that vocabulary.
    pub id: u32,
    /// Whether it is the first token of a sentence, counting tokens of every kind.
    pub starts_sentence: bool,
}

/// The kinds of [`Token`]. Models count the first two and skip the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenKind {
    /// A word, emoticon, emoji or cashtag.
    Word,
    /// A hashtag.
    Hashtag,
    /// A word or hashtag outside the frequency limits.
    Rare,
    /// A stop word, `!` or `?`.
    Stop,
}

impl TokenKind {
    pub(super) const ALL: [Self; 4] = [Self::Word, Self::Hashtag, Self::Rare, Self::Stop];
}

impl From<TermKind> for TokenKind {
    /// The kind of a term that is within the frequency limits.
    #[inline]
    fn from(kind: TermKind) -> Self {
        match kind {
            TermKind::Word => Self::Word,
            TermKind::Hashtag => Self::Hashtag,
            TermKind::Stop => Self::Stop,
        }
    }
}

/// A [`Token`] in 32 bits. From the lowest up: whether it takes two units, whether it starts a sentence, two
/// bits of kind, and its id.
#[derive(Clone, Copy, Debug)]
pub(super) struct Code(u32);

impl Code {
    /// Fills memory that is about to be written.
    pub(super) const BLANK: Self = Self(0);

    /// Stands for a new term until it has an id. It borrows the one kind that no draft has.
    #[inline]
    pub(super) fn provisional(number: usize) -> Self {
        Self::new(TokenKind::Rare, number as u32)
    }

    #[inline]
    pub(super) fn is_provisional(self) -> bool {
        self.token().kind == TokenKind::Rare
    }

    #[inline]
    pub(super) fn new(kind: TokenKind, id: u32) -> Self {
        Self(id << ID_SHIFT | (kind as u32) << 2 | u32::from(id >= 1 << (16 - ID_SHIFT)))
    }

    #[inline]
    pub(super) fn starting_sentence_if(self, starts_sentence: bool) -> Self {
        Self(self.0 | (u32::from(starts_sentence) * STARTS_SENTENCE))
    }

    #[inline]
    pub(super) fn token(self) -> Token {
        let kind = match self.0 >> 2 & 3 {
            0 => TokenKind::Word,
            1 => TokenKind::Hashtag,
            2 => TokenKind::Rare,
            _ => TokenKind::Stop,
        };
        Token { kind, id: self.0 >> ID_SHIFT, starts_sentence: self.0 & STARTS_SENTENCE != 0 }
    }

    #[inline]
    fn high_units(self) -> usize {
        self.0 as usize & 1
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Stream {
    units: Vec<u16>,
    /// Where each post ends.
    ends: Vec<usize>,
}

impl Stream {
    /// An empty stream with room for the posts of `other`.
    pub(super) fn with_room_for(other: &Self) -> Self {
        Self { units: Vec::with_capacity(other.units.len()), ends: Vec::with_capacity(other.ends.len()) }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(super) fn push_post(&mut self, codes: &[Code]) {
        let start = self.units.len();
        let mut end = codes.len() + codes.iter().map(|code| code.high_units()).sum::<usize>();
        self.units.resize(start + end, 0);
        let units = &mut self.units[start..];
        for (at, code) in codes.iter().enumerate() {
            // A high unit that is not needed is overwritten later, which spares a branch.
            units[end - 1] = (code.0 >> 16) as u16;
            units[at] = code.0 as u16;
            end -= code.high_units();
        }
        self.ends.push(self.units.len());
    }

    /// A post's encoded tokens. Two posts have the same tokens exactly when these are the same.
    #[inline]
    pub(super) fn units(&self, post: usize) -> &[u16] {
        let start = self.ends.get(post.wrapping_sub(1)).copied().unwrap_or(0);
        self.ends.get(post).map_or(&[], |&end| &self.units[start..end])
    }

    #[inline]
    pub(super) fn tokens(&self, post: usize) -> Tokens<'_> {
        Tokens { units: self.units(post) }
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.units.shrink_to_fit();
        self.ends.shrink_to_fit();
    }
}

/// The iterator that [`PostView::tokens`](super::PostView::tokens) returns.
#[derive(Clone, Debug)]
pub struct Tokens<'a> {
    units: &'a [u16],
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Token> {
        let (&high, (&low, rest)) = (self.units.last()?, self.units.split_first()?);
        let is_long = low & 1;
        self.units = &rest[..rest.len() - usize::from(is_long)];
        Some(Code(u32::from(low) | u32::from(high * is_long) << 16).token())
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.units.len().div_ceil(2), Some(self.units.len()))
    }
}

impl FusedIterator for Tokens<'_> {}
