//! Every post's tokens in one array of 16-bit units.
//!
//! From its lowest bit up, a token is: whether it takes a second unit, whether it starts a sentence, two bits
//! of kind, and its id. Ids under 4,096, which are most tokens, fit one unit.

use std::iter::FusedIterator;

const ID_SHIFT: u32 = 4;
/// How many ids fit two units.
pub(super) const MAX_IDS: usize = 1 << (32 - ID_SHIFT);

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

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Stream {
    units: Vec<u16>,
    /// Where each post ends.
    ends: Vec<usize>,
}

impl Stream {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(super) fn push_post(&mut self, tokens: impl Iterator<Item = Token>) {
        for Token { kind, id, starts_sentence } in tokens {
            let is_long = id >= 1 << (16 - ID_SHIFT);
            let code =
                id << ID_SHIFT | (kind as u32) << 2 | u32::from(starts_sentence) << 1 | u32::from(is_long);
            // Writing both units and taking one back spares a branch that cannot be predicted.
            self.units.extend_from_slice(&[code as u16, (code >> 16) as u16]);
            self.units.truncate(self.units.len() - usize::from(!is_long));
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
        Tokens { units: self.units(post), at: 0 }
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
    at: usize,
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Token> {
        let low = u32::from(*self.units.get(self.at)?);
        let is_long = low & 1;
        // A short token reads its own unit again and ignores it, which spares a branch.
        self.at += is_long as usize;
        let code = low | (u32::from(*self.units.get(self.at)?) << 16 & is_long.wrapping_neg());
        self.at += 1;
        let kind = match code >> 2 & 3 {
            0 => TokenKind::Word,
            1 => TokenKind::Hashtag,
            2 => TokenKind::Rare,
            _ => TokenKind::Stop,
        };
        Some(Token { kind, id: code >> ID_SHIFT, starts_sentence: code & 2 != 0 })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let units = self.units.len() - self.at;
        (units.div_ceil(2), Some(units))
    }
}

impl FusedIterator for Tokens<'_> {}
