//! Terms that are read as one, such as `passed away`.

use std::collections::BTreeMap;

use tm_corpus::Vocabulary;

use crate::cue::Cue;

/// The id of a term that the table does not hold.
pub(crate) const UNKNOWN: u32 = u32::MAX;

/// A term as it stands in a post.
#[derive(Clone, Copy)]
pub(crate) struct Occurrence {
    pub(crate) id: u32,
    pub(crate) cue: Cue,
    pub(crate) starts_sentence: bool,
}

/// The cue of every term of a table. A phrase is a term with spaces, and its beginnings are terms too.
#[derive(Clone, Debug)]
pub(crate) struct Cues {
    pub(crate) by_id: Vec<Cue>,
    /// The phrase that a term or a shorter phrase makes with the next term.
    phrases: BTreeMap<(u32, u32), u32>,
}

impl Cues {
    pub(crate) fn new(mut by_id: Vec<Cue>, terms: &Vocabulary) -> Self {
        let parts = |phrase: &str| {
            let (start, last) = phrase.rsplit_once(' ')?;
            terms.id(start).zip(terms.id(last))
        };
        let phrases: BTreeMap<_, _> =
            terms.iter().zip(0..).filter_map(|(term, id)| Some((parts(term)?, id))).collect();
        for &(start, last) in phrases.keys() {
            by_id[start as usize].starts_phrase = true;
            by_id[last as usize].extends_phrase = true;
        }
        Self { by_id, phrases }
    }

    /// The terms of a post, with each phrase in place of its words.
    #[inline]
    pub(crate) fn joined<T>(
        &self,
        terms: impl Iterator<Item = (T, Occurrence)>,
    ) -> impl Iterator<Item = (T, Occurrence)> {
        let mut terms = terms.peekable();
        std::iter::from_fn(move || {
            let (tag, mut term) = terms.next()?;
            while let Some((_, next)) = terms.peek()
                && term.cue.starts_phrase & next.cue.extends_phrase & !next.starts_sentence
                && let Some(&id) = self.phrases.get(&(term.id, next.id))
            {
                (term.id, term.cue) = (id, self.by_id[id as usize]);
                terms.next();
            }
            Some((tag, term))
        })
    }
}
