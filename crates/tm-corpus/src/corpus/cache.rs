//! Text to tokens, remembering the tokens of what stands between two spaces.
//!
//! A few thousand such pieces (`the`, `today!`, `#news`) make up most of any corpus. A piece that was seen
//! before costs one look-up in place of tokenizing, cleaning and finding each of its terms. The cache only ever
//! repeats what the cleaner said, so the tokens do not depend on what it holds.
//!
//! Each stage runs over many posts before the next begins. That keeps branches that cannot be predicted out of
//! the loops, and lets their waits for memory overlap.

use std::ops::Range;

use prefetch_index::prefetch_index;

use super::names::{Names, NewTerms};
use super::stream::Code;
use crate::cleanup::Seam;
use crate::{Cleaner, Scratch};

/// The bytes of a key. Longer pieces, mostly links, are not remembered.
const KEY_BYTES: usize = 16;
/// What follows each post, so that a key is always one load.
pub(super) const PADDING: &str = "                ";
const _: () = assert!(PADDING.len() == KEY_BYTES);

const MAX_SLOTS: usize = 1 << 17;
const SLOTS_A_NAME: usize = 8;
const SLOT_TOKENS: usize = 3;

/// The length of a slot whose piece has more tokens than it can hold.
const OVERFLOW: u8 = u8::MAX;

/// One piece and its tokens, in half a cache line.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Slot {
    /// The piece's bytes, each XOR a space, and then zeros. So a key of 0 is the empty piece.
    key: u128,
    codes: [Code; SLOT_TOKENS],
    length: u8,
    /// The token that begins a sentence if one has just ended, or `length` if it has none.
    first_word: u8,
    ends_sentence: bool,
}

impl Slot {
    const EMPTY: Self =
        Self { key: 0, codes: [Code::BLANK; SLOT_TOKENS], length: 0, first_word: 0, ends_sentence: false };
}

#[derive(Clone, Copy)]
struct Piece {
    key: u128,
    slot: u32,
    /// Its bytes in the batch.
    start: u32,
    end: u32,
}

/// The tokens of some posts.
pub(super) struct Encoded {
    pub(super) codes: Vec<Code>,
    /// Where each post ends in `codes`.
    pub(super) ends: Vec<usize>,
    /// The terms that have only provisional codes.
    pub(super) new_terms: NewTerms,
}

/// One thread's cache and working memory.
#[derive(Default)]
pub(super) struct Cache {
    /// The table, in which a piece takes over its slot from whatever was there. Then, while posts are being
    /// encoded, a slot for each piece that the table lacks.
    slots: Vec<Slot>,
    table_size: usize,
    pieces: Vec<Piece>,
    /// The pieces that the table lacks: their places in `pieces`, their text, and what cleaning made of them.
    missed: Vec<u32>,
    missed_text: String,
    missed_spans: Vec<Range<usize>>,
    seams: Vec<Seam>,
    scratch: Scratch,
}

impl Cache {
    /// The tokens of some `posts` of a `batch` of text. Each post has its entities decoded and ends in [`PADDING`].
    pub(super) fn encode(
        &mut self,
        batch: &str,
        posts: impl Iterator<Item = Range<usize>>,
        cleaner: &Cleaner,
        names: &Names,
    ) -> Encoded {
        self.grow_with(names);
        self.pieces.clear();
        let is_one_piece = cleaner.looks_across_spaces();
        let mut ends: Vec<usize> = posts.map(|post| self.split(batch, post, is_one_piece)).collect();
        self.gather_missed(batch);
        let terms =
            cleaner.clean_pieces(&self.missed_text, &self.missed_spans, &mut self.seams, &mut self.scratch);
        let (missed_codes, new_terms) = names.find_all(terms);
        self.add_missed_slots(&missed_codes);
        let codes = self.join(&mut ends, &missed_codes);
        self.remember_missed();
        Encoded { codes, ends, new_terms }
    }

    /// Starts a larger table as the names grow, so that a small corpus does not pay for a large one.
    fn grow_with(&mut self, names: &Names) {
        let size = (names.len() * SLOTS_A_NAME).next_power_of_two().min(MAX_SLOTS);
        if size > self.table_size {
            (self.slots, self.table_size) = (vec![Slot::EMPTY; size], size);
        }
    }

    /// Adds a post's pieces, and returns how many there are now.
    fn split(&mut self, batch: &str, post: Range<usize>, is_one_piece: bool) -> usize {
        let (bytes, mut start) = (&batch.as_bytes()[..post.end], post.start);
        if is_one_piece {
            self.pieces.push(Piece { key: u128::MAX, slot: 0, start: start as u32, end: post.end as u32 });
            return self.pieces.len();
        }
        while let Some(&window) = bytes[start..].first_chunk() {
            let (key, length) = first_piece(window);
            let mut end = start + length;
            if length == KEY_BYTES {
                while let Some(&window) = bytes[end..].first_chunk()
                    && window[0] != b' '
                {
                    end += first_piece(window).1;
                }
            }
            let slot = slot_of(key, self.table_size);
            prefetch_index(&self.slots, slot);
            self.pieces.push(Piece { key, slot: slot as u32, start: start as u32, end: end as u32 });
            start = end + 1;
        }
        self.pieces.len()
    }

    /// Lists the pieces that the table lacks, and copies their text together.
    fn gather_missed(&mut self, batch: &str) {
        self.missed.resize(self.pieces.len(), 0);
        let mut count = 0;
        for (index, piece) in (0..).zip(&self.pieces) {
            self.missed[count] = index;
            count += usize::from(self.slots[piece.slot as usize].key != piece.key);
        }
        self.missed.truncate(count);

        self.missed_text.clear();
        self.missed_spans.clear();
        for &index in &self.missed {
            let Piece { start, end, .. } = self.pieces[index as usize];
            let at = self.missed_text.len();
            self.missed_text.push_str(&batch[start as usize..end as usize]);
            self.missed_spans.push(at..self.missed_text.len());
            self.missed_text.push(' ');
        }
    }

    /// Points each missed piece at a new slot, past the table, that holds its part of `codes`.
    fn add_missed_slots(&mut self, codes: &[Code]) {
        for (&index, seam) in self.missed.iter().zip(&self.seams) {
            let piece = &mut self.pieces[index as usize];
            piece.slot = self.slots.len() as u32;
            let Range { start, end } = seam.terms;
            self.slots.push(Slot {
                key: piece.key,
                codes: std::array::from_fn(|token| codes.get(start + token).copied().unwrap_or(Code::BLANK)),
                length: if end - start <= SLOT_TOKENS { (end - start) as u8 } else { OVERFLOW },
                first_word: (seam.first_word - start) as u8,
                ends_sentence: seam.ends_sentence,
            });
        }
    }

    /// Strings the pieces' tokens together, and turns the posts' `ends` from pieces into tokens.
    fn join(&self, ends: &mut [usize], missed_codes: &[Code]) -> Vec<Code> {
        let mut codes = vec![Code::BLANK; self.pieces.len() * SLOT_TOKENS + missed_codes.len() + 1];
        let (mut at, mut first_piece) = (0, 0);
        for end in ends {
            let post_start = at;
            let mut sentence_ended = false;
            for piece in &self.pieces[first_piece..*end] {
                let slot = &self.slots[piece.slot as usize];
                let (length, first_word) = if slot.length == OVERFLOW {
                    let Seam { terms, first_word, .. } =
                        self.seams[piece.slot as usize - self.table_size].clone();
                    codes[at..at + terms.len()].copy_from_slice(&missed_codes[terms.clone()]);
                    (terms.len(), first_word - terms.start)
                } else {
                    // What is written past the piece's end is overwritten by the next.
                    codes[at..at + SLOT_TOKENS].copy_from_slice(&slot.codes);
                    (slot.length.into(), slot.first_word.into())
                };
                codes[at + first_word] = codes[at + first_word].starting_sentence_if(sentence_ended);
                sentence_ended = slot.ends_sentence | (sentence_ended & (first_word >= length));
                at += length;
            }
            codes[post_start] = codes[post_start].starting_sentence_if(true);
            first_piece = std::mem::replace(end, at);
        }
        codes.truncate(at);
        codes
    }

    /// Moves to the table the missed pieces that fit a slot and have final codes.
    fn remember_missed(&mut self) {
        let (table, missed) = self.slots.split_at_mut(self.table_size);
        for slot in missed {
            let is_short = slot.key.leading_zeros() >= u8::BITS;
            let is_final = |token: usize| (token >= slot.length.into()) | !slot.codes[token].is_provisional();
            if is_short
                & (slot.length != OVERFLOW)
                & (0..SLOT_TOKENS).fold(true, |all, token| all & is_final(token))
            {
                table[slot_of(slot.key, self.table_size)] = *slot;
            }
        }
        self.slots.truncate(self.table_size);
    }
}

#[inline]
fn slot_of(key: u128, table_size: usize) -> usize {
    // Constants with well-spread bits. Text that collides on purpose only misses the cache.
    let product = u128::from(key as u64 ^ 0x9E37_79B9_7F4A_7C15)
        * u128::from((key >> 64) as u64 ^ 0xD1B5_4A32_D192_ED03);
    ((product >> 64) as usize ^ (product >> 40) as usize) & (table_size - 1)
}

/// The key and the length of what stands before the first space, or of the whole window.
#[inline]
fn first_piece(window: [u8; KEY_BYTES]) -> (u128, usize) {
    const EACH: u128 = u128::MAX / 255;
    let bytes = u128::from_le_bytes(window) ^ (EACH * b' ' as u128);
    // The lowest bit set is the top bit of the first zero byte.
    let spaces = bytes.wrapping_sub(EACH) & !bytes & (EACH * 0x80);
    (bytes & (spaces.wrapping_sub(1) ^ spaces), spaces.trailing_zeros() as usize / 8)
}
