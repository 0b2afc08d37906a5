//! The steps of learning from one corpus.

use rayon::prelude::*;
use tm_corpus::{Corpus, Language, TokenKind};

use crate::cue::{Cue, Role};
use crate::distil::distil;
use crate::phrases::{Cues, UNKNOWN};
use crate::posts::{Posts, TASK_POSTS};
use crate::reach::Reach;
use crate::reader::Reader;
use crate::table::{Entry, Table, weights};
use crate::votes::{CooccurrenceVotes, VoteCounts, count_votes};
use crate::{Reading, Sentiment, Teacher, labels};

/// The first round's votes come from the lexicon, the second's also from what the first taught. More rounds
/// drift from sentiment toward topic.
const ROUNDS: usize = 2;
const KINDS: [TokenKind; 4] = [TokenKind::Word, TokenKind::Hashtag, TokenKind::Rare, TokenKind::Stop];

/// What is known of the sentiment of some posts.
#[derive(Clone, Copy)]
pub(crate) struct Supervision<'a> {
    /// Empty, or one for each post.
    pub(crate) labels: &'a [Option<Sentiment>],
    pub(crate) teacher: &'a Teacher,
}

/// Adds to a `reader`'s table what its own posts in `corpus` and their supervision teach, and sets their `readings`.
/// Only a term that `is_kept` joins the table, which is saved.
pub(crate) fn learn(
    reader: &mut Reader,
    corpus: &Corpus,
    is_own: &(dyn Fn(usize) -> bool + Sync),
    Supervision { labels, teacher }: Supervision,
    is_kept: &dyn Fn(&str, TokenKind) -> bool,
    readings: &mut [Reading],
) {
    let knows_language = match reader.language {
        Language::ENGLISH => true,
        Language::UNKNOWN => false,
        _ => teacher.is_multilingual,
    };
    let taught = teacher.readings.iter().filter_map(|&(post, reading)| Some((corpus.get(post)?, reading)));
    let taught: Vec<_> = taught.filter(|(post, _)| knows_language && is_own(post.index())).collect();
    let own_labels = (0..labels.len()).filter(|&post| is_own(post)).map(|post| labels[post]);
    let untaught_reach = reader.reach;
    reader.reach =
        if taught.is_empty() { reader.reach.max(Reach::of_labels(own_labels)) } else { Reach::All };
    let (reach, table) = (reader.reach, reader.table_mut());
    for kind in KINDS {
        corpus
            .vocabulary(kind)
            .iter()
            .filter(|term| is_kept(term, kind))
            .for_each(|term| _ = table.intern(term));
    }
    // Evidence that has learned before needs no copies to make up a small corpus.
    let repeats = if table.total == CooccurrenceVotes::default() {
        corpus.repeats().clone()
    } else {
        corpus.repeats().all()
    };
    let mut posts = Posts { corpus, is_own, repeats, constants: table.constants, ids: Default::default() };
    let mut cues = look_up(table, &mut posts);
    let labelled: Vec<_> = corpus
        .posts()
        .zip(labels)
        .filter(|(post, _)| is_own(post.index()))
        .filter_map(|(post, &label)| Some((post, label?)))
        .collect();
    table.lexicon_matched |= !labelled.is_empty()
        || !taught.is_empty()
        || posts.ids.iter().flatten().any(|&id| cues.by_id[id as usize].priors[0] != 0.0);

    learn_from_votes(table, &mut cues, &posts);
    if !taught.is_empty() {
        distil(table, &posts, &cues, untaught_reach, &taught);
    }
    if !labelled.is_empty() {
        labels::teach(table, &posts, &cues, labelled);
    }
    forget_weightless(table, &cues);

    let cues = look_up(table, &mut posts);
    readings.par_chunks_mut(TASK_POSTS).enumerate().for_each(|(task, readings)| {
        let posts_and_readings = corpus.posts().skip(task * TASK_POSTS).zip(readings);
        for (post, reading) in posts_and_readings.filter(|(post, _)| is_own(post.index())) {
            *reading = reach.reading(&posts.tally(post, &cues), table.shared.gains());
        }
    });
}

/// Points the corpus's tokens at their cues. Those of terms that the table lacks come after the table's own.
fn look_up(table: &Table, posts: &mut Posts) -> Cues {
    let (mut cues, scale) = (table.cues(), table.prior_scale());
    let unknown = cues.by_id.len() as u32;
    cues.by_id.push(Cue::default());
    posts.ids = KINDS.map(|kind| {
        let terms = posts.corpus.vocabulary(kind);
        let find = |id| match table.terms.id(terms.name(id)) {
            Some(id) => id,
            None if table.unseen_cue(terms.name(id), scale) == Cue::default() => unknown,
            None => UNKNOWN,
        };
        let mut ids: Vec<_> = (0..terms.len() as u32).into_par_iter().map(find).collect();
        for (id, term) in ids.iter_mut().zip(terms.iter()).filter(|(id, _)| **id == UNKNOWN) {
            *id = cues.by_id.len() as u32;
            cues.by_id.push(table.unseen_cue(term, scale));
        }
        ids
    });
    cues
}

/// Each round's votes replace those of the round before, and only the last round's are kept.
fn learn_from_votes(table: &mut Table, cues: &mut Cues, posts: &Posts) {
    let mut votes = vec![VoteCounts::default(); cues.by_id.len()];
    for round in 1..=ROUNDS {
        count_votes(posts, cues, &mut votes);
        let total =
            table.total.plus([0, 1].map(|sign| votes.as_flattened().iter().map(|pair| pair[sign]).sum()));
        (&mut table.entries, &mut cues.by_id, &votes).into_par_iter().for_each(|(entry, cue, votes)| {
            let sums = [0, 1].map(|form| entry.votes[form].plus(votes[form]).unless_slight());
            cue.weights = weights(cue, sums, total, &posts.constants);
            if round == ROUNDS {
                entry.votes = sums;
            }
        });
        if round == ROUNDS {
            table.total = total;
        }
    }
}

/// Drops the terms of which nothing is known.
fn forget_weightless(table: &mut Table, cues: &Cues) {
    let is_known = |(term, (entry, cue)): (&str, (&Entry, &Cue))| {
        cue.is_in_lexicon()
            || entry.posteriors.is_some()
            || entry.votes != [CooccurrenceVotes::default(); 2]
            || is_grammar(term, entry, cue)
    };
    let known: Vec<bool> =
        table.terms.iter().zip(table.entries.iter().zip(&cues.by_id)).map(is_known).collect();
    table.retain(&known);
}

/// Whether a term is in the table for its role or for a phrase, and not because a post had it.
pub(crate) fn is_grammar(term: &str, entry: &Entry, cue: &Cue) -> bool {
    !matches!(entry.role, Role::Word | Role::Symbol) || cue.is_in_phrase || term.contains(' ')
}
