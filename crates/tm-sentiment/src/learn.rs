//! The steps of learning from one corpus.

use rayon::prelude::*;
use tm_corpus::{Corpus, PostView, TokenKind};

use crate::company::{Company, Votes, count_votes};
use crate::grammar::{Grammar, Role, Use};
use crate::score::{Cue, Tally};
use crate::table::{Entry, Table};
use crate::{Reading, Sentiment, labels};

/// The first round's votes come from the lexicon, the second's also from what the first taught. More rounds
/// drift from sentiment toward topic.
const ROUNDS: usize = 2;
/// The posts that a thread takes at a time.
pub(crate) const TASK_POSTS: usize = 512;
/// The id of a term that the table does not hold.
const UNKNOWN: u32 = u32::MAX;

/// A corpus whose tokens can be looked up in a [`Table`].
pub(crate) struct Posts<'a> {
    pub(crate) corpus: &'a Corpus,
    /// For each kind of token, the table's id of each of the corpus's.
    ids: [Vec<u32>; 4],
}

impl<'a> Posts<'a> {
    /// Adds to `table` those terms of `corpus` that could earn a weight.
    fn new(corpus: &'a Corpus, table: &mut Table, labelled: &[(PostView, Sentiment)]) -> Self {
        const KINDS: [TokenKind; 4] = [TokenKind::Word, TokenKind::Hashtag, TokenKind::Rare, TokenKind::Stop];
        let mut is_labelled = KINDS.map(|kind| vec![false; corpus.vocabulary(kind).len()]);
        for token in labelled.iter().flat_map(|(post, _)| post.tokens()) {
            is_labelled[token.kind as usize][token.id as usize] = true;
        }
        let ids = KINDS.map(|kind| {
            let terms =
                corpus.vocabulary(kind).iter().zip(corpus.counts(kind)).zip(&is_labelled[kind as usize]);
            let ids = terms.map(|((term, &count), &is_labelled)| {
                if count > 1 || is_labelled || table.lexicon.score(term).is_some() {
                    table.intern(term)
                } else {
                    table.terms.id(term).unwrap_or(UNKNOWN)
                }
            });
            ids.collect()
        });
        Self { corpus, ids }
    }

    /// The uses of a post's terms, each with its index in `cues`, whose last is that of every unknown term.
    #[inline]
    pub(crate) fn uses(&self, post: PostView, cues: &[Cue]) -> impl Iterator<Item = (usize, Use)> {
        let mut grammar = Grammar::START;
        post.tokens().map(move |token| {
            let id = (self.ids[token.kind as usize][token.id as usize] as usize).min(cues.len() - 1);
            (id, grammar.next(&cues[id], token.starts_sentence))
        })
    }
}

/// Adds what `corpus` and its `labels` teach to `table`, and reads its posts.
pub(crate) fn learn(table: &mut Table, corpus: &Corpus, labels: &[Option<Sentiment>]) -> Vec<Reading> {
    let labelled: Vec<_> =
        corpus.posts().zip(labels).filter_map(|(post, &label)| Some((post, label?))).collect();
    let posts = Posts::new(corpus, table, &labelled);
    let mut cues = table.cues();
    table.lexicon_matched |= !labelled.is_empty()
        || posts.ids.iter().flatten().any(|&id| cues.get(id as usize).is_some_and(Cue::is_in_lexicon));
    cues.reserve_exact(1);
    cues.push(Cue::default());

    learn_company(table, &mut cues, &posts);
    if !labelled.is_empty() {
        labels::teach(table, &posts, &cues, labelled);
        cues.iter_mut().zip(&table.entries).for_each(|(cue, entry)| cue.taught = table.taught(entry));
    }

    forget_weightless(table, &mut cues);
    let read = |post: PostView| match labels.get(post.index()) {
        Some(&Some(label)) => Reading::given(label),
        _ => posts.uses(post, &cues).map(|(_, one)| one).collect::<Tally>().reading(table.shared.gains()),
    };
    let mut readings = vec![Reading::given(Sentiment::Neutral); corpus.len()];
    readings.par_chunks_mut(TASK_POSTS).enumerate().for_each(|(task, readings)| {
        let posts = corpus.posts().skip(task * TASK_POSTS);
        readings.iter_mut().zip(posts).for_each(|(reading, post)| *reading = read(post));
    });
    readings
}

/// Each round's votes replace those of the round before, and only the last round's are kept.
fn learn_company(table: &mut Table, cues: &mut [Cue], posts: &Posts) {
    let mut votes = vec![Votes::default(); cues.len()];
    for round in 1..=ROUNDS {
        count_votes(posts, cues, &mut votes);
        let total =
            table.total.plus([0, 1].map(|sign| votes.as_flattened().iter().map(|pair| pair[sign]).sum()));
        (&mut table.entries, &mut *cues, &votes).into_par_iter().for_each(|(entry, cue, votes)| {
            let company = [0, 1].map(|form| entry.company[form].plus(votes[form]).unless_slight());
            cue.weigh(company, total);
            if round == ROUNDS {
                entry.company = company;
            }
        });
        if round == ROUNDS {
            table.total = total;
        }
    }
}

/// Drops the terms of which nothing is known, and gives them the cue of an unknown term.
fn forget_weightless(table: &mut Table, cues: &mut [Cue]) {
    let is_known = |(Entry { role, company, lessons }, cue): (&Entry, &Cue)| {
        cue.is_in_lexicon()
            || lessons.is_some()
            || *company != [Company::default(); 2]
            || !matches!(role, Role::Word | Role::Symbol)
    };
    let known: Vec<bool> = table.entries.iter().zip(&*cues).map(is_known).collect();
    cues.iter_mut()
        .zip(&known)
        .filter(|&(_, &is_known)| !is_known)
        .for_each(|(cue, _)| *cue = Cue::default());
    table.terms.retain(|id| known[id as usize]);
    let mut known = known.into_iter();
    table.entries.retain(|_| known.next() == Some(true));
    table.entries.shrink_to_fit();
}
