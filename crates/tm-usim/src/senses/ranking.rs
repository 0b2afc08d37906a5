//! The words whose use has changed most.

use rayon::prelude::*;
use tm_corpus::Vocabulary;

use super::contexts::Word;
use super::{SenseFinder, Slice, Slices, induction, uses};
use crate::Target;
use crate::target_index::TargetIndex;

// Both are fewer than for one word, since thousands are measured.
const SAMPLE: usize = 500;
const PERMUTATIONS: usize = 199;

/// How much one word's use differs between periods or groups.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WordChange {
    /// As the corpus spells it, in lower case.
    pub word: String,
    /// How many posts use it.
    pub uses: usize,
    /// How many senses it has.
    pub senses: usize,
    /// As [`Change::bits`](crate::Change::bits).
    pub bits: f64,
    /// As [`Change::p_value`](crate::Change::p_value), from 199 permutations. It is not corrected for the number of
    /// words.
    pub p_value: f64,
    /// What has changed, if anything has.
    pub shift: Option<Shift>,
}

/// The sense and the slice in which a word has most uses beyond what the other slices lead one to expect.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shift {
    /// The slice's name.
    pub slice: String,
    /// The sense's share of the uses in that slice.
    pub share: f64,
    /// Its share of the uses in all the others.
    pub share_elsewhere: f64,
    /// Its telling words.
    pub words: Vec<String>,
}

impl SenseFinder<'_> {
    /// Ranks the words that at least `min_uses` posts use, stop words aside, from the most changed. Each spelling is a
    /// word of its own, and is measured on up to 500 of its uses.
    pub fn changed_words(&self, slices: &Slices, min_uses: usize) -> Vec<WordChange> {
        let words = self.corpus.words().iter().zip(self.corpus.counts(tm_corpus::TokenKind::Word));
        let frequent = words.filter(|&(_, &count)| count >= min_uses as u64);
        let spellings: Vocabulary = frequent.map(|(word, _)| crate::target::key(word)).collect();
        let targets: Vec<_> = spellings.iter().map(|word| Target::with_forms(word, [word])).collect();
        let index = TargetIndex::new(self.corpus, &targets);
        let change =
            |(number, target)| Word { finder: self, index: &index, number, target }.change(slices, min_uses);
        let mut changes: Vec<_> = targets.par_iter().enumerate().with_max_len(1).filter_map(change).collect();
        changes.sort_by(|a, b| b.bits.total_cmp(&a.bits).then(b.uses.cmp(&a.uses)));
        changes
    }
}

impl Word<'_> {
    fn change(&self, slices: &Slices, min_uses: usize) -> Option<WordChange> {
        let count = Some(self.posts().len()).filter(|&count| count >= min_uses.max(1))?;
        let posts = self.sample(SAMPLE);
        let senses = induction::senses(&self.contexts(&posts));
        let change = self.finder.change_of(&uses(&posts, &senses), slices, PERMUTATIONS);
        let shift = || {
            let (slice, sense, share_elsewhere) = largest_excess(&change.slices)?;
            let words = self.telling_words(&posts, &senses).swap_remove(sense);
            Some(Shift { slice: slice.name.clone(), share: slice.shares[sense], share_elsewhere, words })
        };
        Some(WordChange {
            word: self.target.lemma().into(),
            uses: count,
            senses: induction::sizes(&senses).len(),
            bits: change.bits,
            p_value: change.p_value,
            shift: (change.bits > 0.0).then(shift).flatten(),
        })
    }
}

/// Of two or more slices, the one and the sense with the largest excess of uses, and that sense's share elsewhere.
fn largest_excess(slices: &[Slice]) -> Option<(&Slice, usize, f64)> {
    let total: usize = slices.iter().map(|slice| slice.uses).sum();
    let count = |slice: &Slice, sense: usize| (slice.shares[sense] * slice.uses as f64).round();
    let of_sense = |sense| {
        let all: f64 = slices.iter().map(|slice| count(slice, sense)).sum();
        slices
            .iter()
            .map(move |slice| (slice, sense, (all - count(slice, sense)) / (total - slice.uses) as f64))
    };
    let excess = |&(slice, sense, elsewhere): &(&Slice, usize, f64)| {
        count(slice, sense) - elsewhere * slice.uses as f64
    };
    (0..slices.first()?.shares.len()).flat_map(of_sense).max_by(|a, b| excess(a).total_cmp(&excess(b)))
}
