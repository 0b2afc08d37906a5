//! The steps of learning from one corpus.

use rayon::prelude::*;
use tm_corpus::{Corpus, TokenKind, Vocabulary};

use crate::company::{self, Company};
use crate::grammar::{Grammar, Role, Use};
use crate::score::{Cue, Tally};
use crate::table::{Entry, Table};
use crate::{Reading, Sentiment, labels};

/// The first round's votes come from the lexicon, the second's also from what the first taught. More rounds
/// drift from sentiment toward topic.
const ROUNDS: usize = 2;
/// Company under about two posts' worth moves a weight too little to be worth saving.
const LEAST_COMPANY: f32 = 1.0;
/// The id of a term that the table does not hold.
const UNKNOWN: u32 = u32::MAX;

/// A corpus whose tokens can be looked up in a [`Table`].
pub(crate) struct Posts<'a> {
    corpus: &'a Corpus,
    /// For each kind of token, the table's id of each of the corpus's.
    ids: [Vec<u32>; 4],
}

impl<'a> Posts<'a> {
    /// Adds to `table` those terms of `corpus` that could earn a weight.
    fn new(corpus: &'a Corpus, table: &mut Table, labelled: &[(usize, Sentiment)]) -> Self {
        for term in labelled.iter().flat_map(|&(post, _)| corpus.post(post).terms()) {
            table.intern(term.text);
        }
        let ids = [TokenKind::Word, TokenKind::Hashtag, TokenKind::Rare, TokenKind::Stop].map(|kind| {
            let terms = corpus.vocabulary(kind).iter().zip(corpus.counts(kind));
            let ids = terms.map(|(term, &count)| {
                if count > 1 || table.lexicon.score(term).is_some() {
                    table.intern(term)
                } else {
                    table.terms.id(term).unwrap_or(UNKNOWN)
                }
            });
            ids.collect()
        });
        Self { corpus, ids }
    }

    pub(crate) fn len(&self) -> usize {
        self.corpus.len()
    }

    pub(crate) fn is_trained(&self, post: usize) -> bool {
        self.corpus.post(post).is_trained()
    }

    /// The uses of a post's terms, each with its index in `cues`, whose last is that of every unknown term.
    #[inline]
    pub(crate) fn uses(&self, post: usize, cues: &[Cue]) -> impl Iterator<Item = (usize, Use)> {
        let mut grammar = Grammar::START;
        self.corpus.post(post).tokens().map(move |token| {
            let id = (self.ids[token.kind as usize][token.id as usize] as usize).min(cues.len() - 1);
            (id, grammar.next(&cues[id], token.starts_sentence))
        })
    }
}

/// Adds what `corpus` and its `labels` teach to `table`, and reads its posts.
pub(crate) fn learn(table: &mut Table, corpus: &Corpus, labels: &[Option<Sentiment>]) -> Vec<Reading> {
    let labelled: Vec<_> =
        labels.iter().enumerate().filter_map(|(post, &label)| Some((post, label?))).collect();
    let posts = Posts::new(corpus, table, &labelled);
    let priors = table.all_priors();
    table.lexicon_matched |= !labelled.is_empty()
        || posts.ids.iter().flatten().any(|&id| id != UNKNOWN && priors[id as usize].is_some());
    let cues = |table: &Table| {
        let mut cues = table.cues(&priors);
        cues.push(Cue::default());
        cues
    };

    let before: Vec<_> = table.entries.iter().map(|entry| entry.company).collect();
    let total_before = table.total;
    for _ in 0..ROUNDS {
        let votes = company::votes(&posts, &cues(table));
        let total = [0, 1].map(|sign| votes.as_flattened().iter().map(|votes| votes[sign]).sum());
        table.total = total_before.plus(total);
        for ((entry, before), votes) in table.entries.iter_mut().zip(&before).zip(votes) {
            let company = [0, 1].map(|form| before[form].plus(votes[form]));
            entry.company =
                company.map(|one| if one.size() < LEAST_COMPANY { Company::default() } else { one });
        }
    }
    if !labelled.is_empty() {
        labels::teach(table, &posts, &cues(table), labelled);
    }

    let mut cues = cues(table);
    drop_weightless(table, &priors, &mut cues);
    let read = |post| match labels.get(post) {
        Some(&Some(label)) => Reading::given(label),
        _ => posts.uses(post, &cues).map(|(_, one)| one).collect::<Tally>().reading(table.shared.gains()),
    };
    (0..corpus.len()).into_par_iter().map(read).collect()
}

/// Forgets the terms of which nothing is known, and gives them the cue of an unknown term.
fn drop_weightless(table: &mut Table, priors: &[Option<[f32; 2]>], cues: &mut [Cue]) {
    let mut terms = Vocabulary::new();
    let mut id = 0;
    table.entries.retain(|Entry { role, company, lessons }| {
        let term = table.terms.name(id as u32);
        let is_kept = priors[id].is_some()
            || lessons.is_some()
            || *company != [Company::default(); 2]
            || !matches!(role, Role::Word | Role::Symbol);
        if is_kept {
            terms.intern(term);
        } else {
            cues[id] = Cue::default();
        }
        id += 1;
        is_kept
    });
    table.entries.shrink_to_fit();
    table.terms = terms;
}
