//! Each function word of a post is a vote for the languages that have it.

use super::Language;
use crate::Vocabulary;

pub(super) const MOST_CANDIDATES: usize = u64::BITS as usize;

/// The votes for each candidate of a [`Ballot`].
pub(super) type Votes = [u8; MOST_CANDIDATES];

#[derive(Default)]
pub(super) struct Ballot {
    pub(super) candidates: Vec<Language>,
    words: Vocabulary,
    /// For each word, a bit for every candidate that has it.
    owners: Vec<u64>,
    /// A bit for every candidate that [elides](Language::elides).
    eliding: u64,
}

impl Ballot {
    pub(super) fn add<'a>(&mut self, language: Language, function_words: impl Iterator<Item = &'a str>) {
        let bit = 1 << self.candidates.len();
        self.candidates.push(language);
        self.eliding |= bit * u64::from(language.elides());
        for word in function_words {
            let id = self.words.intern(word) as usize;
            self.owners.resize(self.words.len(), 0);
            self.owners[id] |= bit;
        }
    }

    /// A bit for every candidate that `word` votes for.
    #[inline]
    pub(super) fn owners(&self, word: &str) -> u64 {
        let find = |word| self.words.id(word).map(|id| self.owners[id as usize]);
        // `d'un` is no more French than `trump's` is English, unless what is elided is a French word.
        let elided =
            || word.split_once('\'').filter(|(_, rest)| *rest != "s").and_then(|(start, _)| find(start));
        find(word).unwrap_or_else(|| elided().unwrap_or(0) & self.eliding)
    }

    #[inline]
    pub(super) fn count<'a>(&self, words: impl Iterator<Item = &'a str>) -> Votes {
        let mut votes = [0_u8; MOST_CANDIDATES];
        for word in words {
            let mut owners = self.owners(word);
            while owners != 0 {
                let votes = &mut votes[owners.trailing_zeros() as usize];
                *votes = votes.saturating_add(1);
                owners &= owners - 1;
            }
        }
        votes
    }
}
