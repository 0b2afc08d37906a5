//! Terms that are read as one, such as `passed away`.

use std::collections::BTreeMap;

use tm_corpus::Vocabulary;

use crate::cue::Cue;

/// The id of a term that the table does not hold.
pub(crate) const UNKNOWN: u32 = u32::MAX;

/// A term as it stands in a post.
#[derive(Clone, Copy)]
pub(crate) struct Occurrence<T> {
    /// Whatever its reader knows it by.
    pub(crate) tag: T,
    pub(crate) id: u32,
    pub(crate) starts_sentence: bool,
}

/// The cue of every term of a table. A phrase is a term with spaces, and its beginnings are terms too.
#[derive(Clone, Debug)]
pub(crate) struct Cues {
    pub(crate) by_id: Vec<Cue>,
    /// The phrase that a term or a shorter phrase makes with the next term.
    phrases: BTreeMap<(u32, u32), u32>,
    /// For each id, the [`bit`] of every term that goes on from it. It spares nearly every pair a search.
    next_terms: Vec<u64>,
}

impl Cues {
    pub(crate) fn new(mut by_id: Vec<Cue>, terms: &Vocabulary) -> Self {
        let parts = |phrase: &str| {
            let (start, last) = phrase.rsplit_once(' ')?;
            terms.id(start).zip(terms.id(last))
        };
        let phrases: BTreeMap<_, _> =
            terms.iter().zip(0..).filter_map(|(term, id)| Some((parts(term)?, id))).collect();
        let mut next_terms = vec![0; phrases.keys().next_back().map_or(0, |last| last.0 as usize + 1)];
        for &(start, last) in phrases.keys() {
            next_terms[start as usize] |= bit(last);
            [start, last].into_iter().for_each(|id| by_id[id as usize].is_in_phrase = true);
        }
        Self { by_id, phrases, next_terms }
    }

    /// The terms of a post, with each phrase in place of its words.
    #[inline(always)]
    pub(crate) fn joined<T: Copy>(
        &self,
        mut terms: impl Iterator<Item = Occurrence<T>>,
    ) -> impl Iterator<Item = Occurrence<T>> {
        let mut ahead = terms.next();
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let mut term = ahead?;
                loop {
                    ahead = terms.next();
                    match ahead.and_then(|next| self.phrase(term.id, next)) {
                        Some(phrase) => term.id = phrase,
                        None => return Some(term),
                    }
                }
            },
        )
    }

    #[inline(always)]
    fn phrase<T>(&self, start: u32, next: Occurrence<T>) -> Option<u32> {
        let mask = self.next_terms.get(start as usize).copied().unwrap_or(0);
        let may_go_on = (mask & bit(next.id) != 0) & !next.starts_sentence;
        if may_go_on { self.phrases.get(&(start, next.id)).copied() } else { None }
    }
}

#[inline(always)]
fn bit(id: u32) -> u64 {
    1 << (id % 64)
}
