//! Every post's tokens, as 16-bit units.
//!
//! A token whose id is under 4,096, as most are, takes one unit, and any other takes two. A post holds the low
//! units of its tokens in order, and then the high units in reverse. So the place of the next token never waits
//! for a load, and one offset a post is enough.
//!
//! Posts lie in small blocks, so that neither growing nor renumbering ever needs a second copy of them all.

use std::iter::FusedIterator;

use rayon::prelude::*;

use crate::TermKind;
use crate::ends::Ends;

const BLOCK_POSTS: usize = 1024;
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

    /// Its token's value in a table.
    #[inline]
    pub(super) fn look_up<T: Copy>(self, table: &[Vec<T>; 4]) -> T {
        table[self.token().kind as usize][self.token().id as usize]
    }

    #[inline]
    fn high_units(self) -> usize {
        self.0 as usize & 1
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Stream {
    /// All but the last have [`BLOCK_POSTS`] posts.
    blocks: Vec<Block>,
    posts: usize,
}

impl Stream {
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.posts
    }

    #[inline]
    pub(super) fn push_post(&mut self, codes: &[Code]) {
        self.next_block().push_post(codes);
    }

    /// The block for one more post.
    #[inline]
    fn next_block(&mut self) -> &mut Block {
        let block = self.posts / BLOCK_POSTS;
        if block == self.blocks.len() {
            // A full block is copied to memory of its own size, and its buffers go on to the next.
            let mut next = Block::default();
            if let Some(full) = self.blocks.last_mut() {
                next = std::mem::replace(full, full.clone());
                next.clear();
            }
            self.blocks.push(next);
        }
        self.posts += 1;
        &mut self.blocks[block]
    }

    /// A post's encoded tokens. Two posts have the same tokens exactly when these are the same.
    #[inline]
    pub(super) fn units(&self, post: usize) -> &[u16] {
        self.blocks.get(post / BLOCK_POSTS).map_or(&[], |block| block.units(post % BLOCK_POSTS))
    }

    #[inline]
    pub(super) fn tokens(&self, post: usize) -> Tokens<'_> {
        Tokens { units: self.units(post) }
    }

    /// A stream of some `posts`.
    pub(super) fn select(&self, posts: &[usize]) -> Self {
        let mut chosen = Self::default();
        for &post in posts {
            let block = chosen.next_block();
            block.units.extend_from_slice(self.units(post));
            block.ends.push(block.units.len());
        }
        chosen
    }

    /// Replaces each post's tokens with the codes that `change` appends for them.
    pub(super) fn rewrite(&mut self, change: impl Fn(Tokens, &mut Vec<Code>) + Sync) {
        self.blocks.par_iter_mut().for_each_init(<(Block, Vec<Code>)>::default, |(new, codes), block| {
            new.clear();
            for post in 0..block.ends.len() {
                codes.clear();
                change(Tokens { units: block.units(post) }, codes);
                new.push_post(codes);
            }
            // Copied back, since memory that one thread frees is often of no use to another.
            block.clear();
            block.units.reserve_exact(new.units.len());
            block.units.extend_from_slice(&new.units);
            block.units.shrink_to_fit();
            (0..new.ends.len()).for_each(|post| block.ends.push(new.ends.span(post).end));
        });
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Block {
    units: Vec<u16>,
    ends: Ends,
}

impl Block {
    fn clear(&mut self) {
        self.units.clear();
        self.ends.clear();
    }

    #[inline]
    fn push_post(&mut self, codes: &[Code]) {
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

    #[inline]
    fn units(&self, post: usize) -> &[u16] {
        &self.units[self.ends.span(post)]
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
