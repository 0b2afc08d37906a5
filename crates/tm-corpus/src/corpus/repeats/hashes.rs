//! Posts as hashes of their bigrams, stop words included, since those are what a template is made of.

use crate::{Corpus, PostView, TokenKind};

/// A hash of each term's text. Ids would not do: they change with the rest of the corpus.
pub(super) struct TermHashes([Vec<u32>; 4]);

impl TermHashes {
    pub fn of(corpus: &Corpus) -> Self {
        let hash = |term: &str| term.bytes().fold(1, |hash, byte| mix(hash, byte.into()));
        Self(TokenKind::ALL.map(|kind| corpus.vocabulary(kind).iter().map(hash).collect()))
    }

    /// The hashes of a post's neighbouring terms, with 0 before the first and after the last.
    #[inline]
    pub fn pairs(&self, post: PostView) -> impl Iterator<Item = (u32, u32)> {
        let terms = post.tokens().map(|token| self.0[token.kind as usize][token.id as usize]);
        let mut last = 0;
        terms.chain([0]).map(move |term| (std::mem::replace(&mut last, term), term))
    }

    #[inline]
    pub fn bigrams(&self, post: PostView) -> impl Iterator<Item = u32> {
        self.pairs(post).map(|(first, second)| mix(first, second))
    }
}

/// A hash of two numbers in order, the same in every run.
#[inline]
pub(super) fn mix(first: u32, second: u32) -> u32 {
    let both = (u64::from(first) << 32 | u64::from(second)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    ((both ^ both >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 32) as u32
}
