//! A corpus before its terms are counted and numbered for good.

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::sync::OnceLock;

use hashbrown::{DefaultHashBuilder, HashTable};
use rayon::prelude::*;

use super::stream::Code;
use super::{Corpus, Details, Filter, Stream, Token, TokenKind};
use crate::strings::Strings;
use crate::{Cleaner, TermKind, Vocabulary};

/// A value for each id of each [`TokenKind`].
pub(super) type ByToken<T> = [Vec<T>; 4];
/// The names of a draft's tokens, for each [`TokenKind`]. Some may be in no post.
pub(super) type DraftNames<'a> = [&'a Strings; 4];

pub(super) struct Draft {
    pub(super) stream: Stream,
    details: Details,
    filter: Filter,
}

/// The terms in the order of their final ids.
#[derive(Default)]
struct Ranking {
    names: [Strings; 4],
    counts: ByToken<u64>,
    /// What each token of the draft becomes.
    codes: ByToken<Code>,
}

impl Draft {
    pub(super) fn new(stream: Stream, mut details: Details, filter: Filter) -> Self {
        details.shrink_to_fit();
        if filter.deduplicate {
            details.originals = originals(&stream, &details);
        }
        Self { stream, details, filter }
    }

    /// The posts that models learn from.
    pub(super) fn trained(&self) -> impl Iterator<Item = usize> {
        (0..self.stream.len()).filter(|&post| self.details.is_trained(post))
    }

    /// How often each term stands in the posts that are trained on.
    pub(super) fn counts(&self, names: DraftNames) -> ByToken<u64> {
        let mut counts = table(names, 0);
        for post in self.trained() {
            for Token { kind, id, .. } in self.stream.tokens(post) {
                counts[kind as usize][id as usize] += 1;
            }
        }
        counts
    }

    /// Whether the limits can leave out a word that is common enough.
    pub(super) fn limits_common_words(&self) -> bool {
        self.filter.max_post_share.is_some() || self.filter.max_vocabulary.is_some()
    }

    /// The words that would be within the limits.
    pub(super) fn kept_words(&self, names: DraftNames) -> Vocabulary {
        let [words, ..] = self.rank(names).names;
        Vocabulary::of_distinct(words)
    }

    /// Gives each term its final kind and id.
    pub(super) fn finish(mut self, names: DraftNames, cleaner: Cleaner) -> Corpus {
        let Ranking { names, mut counts, codes } = self.rank(names);
        counts.iter_mut().for_each(Vec::shrink_to_fit);
        self.stream.rewrite(|tokens, new| {
            new.extend(tokens.map(|Token { kind, id, starts_sentence }| {
                codes[kind as usize][id as usize].starting_sentence_if(starts_sentence)
            }));
        });
        let vocabularies = names.map(Vocabulary::of_distinct);
        let Self { stream, details, filter } = self;
        Corpus {
            cleaner,
            filter,
            vocabularies,
            counts,
            stream,
            details,
            has_text: true,
            repeats: OnceLock::new(),
        }
    }

    fn rank(&self, names: DraftNames) -> Ranking {
        let (min_count, max_post_share, max_vocabulary) = self.filter.limits();
        let post_counts = (max_post_share < 1.0).then(|| self.post_counts(names));
        let most_posts = max_post_share * self.trained().count() as f64;

        let mut ranking = Ranking { codes: table(names, Code::BLANK), ..Ranking::default() };
        let counts = self.counts(names);
        for Token { kind, id, .. } in self.sorted(names, &counts).into_iter().map(Code::token) {
            let (old_kind, id) = (kind as usize, id as usize);
            let (name, count) = (names[old_kind].get(id), counts[old_kind][id]);
            // A draft that was selected from a corpus has rare terms, which may not be rare here.
            let kind = if kind == TokenKind::Rare { TermKind::of_counted(name).into() } else { kind };
            let is_within_limits = count >= min_count
                && ranking.counts[kind as usize].len() < max_vocabulary
                && post_counts.as_ref().is_none_or(|posts| f64::from(posts[old_kind][id]) <= most_posts);
            let kind = if is_within_limits || kind == TokenKind::Stop { kind } else { TokenKind::Rare };
            ranking.codes[old_kind][id] = Code::new(kind, ranking.counts[kind as usize].len() as u32);
            ranking.names[kind as usize].push(name);
            ranking.counts[kind as usize].push(count);
        }
        ranking
    }

    /// The terms that are in any post, by falling count and then by name.
    fn sorted(&self, names: DraftNames, counts: &ByToken<u64>) -> Vec<Code> {
        let mut is_in_other_post = table(names, false);
        for post in (0..self.stream.len()).filter(|&post| !self.details.is_trained(post)) {
            for Token { kind, id, .. } in self.stream.tokens(post) {
                is_in_other_post[kind as usize][id as usize] = true;
            }
        }

        let codes = |kind| (0..names[kind as usize].len() as u32).map(move |id| Code::new(kind, id));
        let count = |code: &Code| code.look_up(counts);
        let name = |code: &Code| names[code.token().kind as usize].get(code.token().id as usize);
        let mut terms: Vec<Code> = TokenKind::ALL.into_iter().flat_map(codes).collect();
        terms.retain(|code| count(code) > 0 || code.look_up(&is_in_other_post));
        terms.sort_by_key(|code| Reverse(count(code)));
        terms.par_chunk_by_mut(|a, b| count(a) == count(b)).for_each(|ties| {
            // The first bytes break most ties, and spare the sort a visit to the names.
            let mut keyed: Vec<_> = ties.iter().map(|code| (prefix(name(code)), *code)).collect();
            keyed.sort_unstable_by_key(|&(prefix, _)| prefix);
            for same in keyed.chunk_by_mut(|a, b| a.0 == b.0) {
                same.sort_unstable_by_key(|(_, code)| name(code));
            }
            ties.iter_mut().zip(keyed).for_each(|(place, (_, code))| *place = code);
        });
        terms
    }

    /// In how many of the posts that are trained on each term stands.
    fn post_counts(&self, names: DraftNames) -> ByToken<u32> {
        let mut counts = table(names, 0);
        let mut last_seen = table(names, usize::MAX);
        for post in self.trained() {
            for Token { kind, id, .. } in self.stream.tokens(post) {
                let last = std::mem::replace(&mut last_seen[kind as usize][id as usize], post);
                counts[kind as usize][id as usize] += u32::from(last != post);
            }
        }
        counts
    }
}

/// A number that orders names as their first eight bytes do.
fn prefix(name: &str) -> u64 {
    let mut bytes = [0; 8];
    bytes.iter_mut().zip(name.bytes()).for_each(|(place, byte)| *place = byte);
    u64::from_be_bytes(bytes)
}

fn table<T: Clone>(names: DraftNames, value: T) -> ByToken<T> {
    names.map(|names| vec![value.clone(); names.len()])
}

/// The first post with the same tokens as each post. Empty and foreign posts stand for themselves.
fn originals(stream: &Stream, details: &Details) -> Vec<u32> {
    let hasher = DefaultHashBuilder::default();
    let units = |post: &u32| stream.units(*post as usize);
    let hash = |post: &u32| hasher.hash_one(units(post));
    let mut firsts = HashTable::with_capacity(stream.len());
    let original = |post: u32| match units(&post) {
        own if own.is_empty() || details.is_foreign(post as usize) => post,
        own => *firsts.entry(hash(&post), |first| units(first) == own, hash).or_insert(post).get(),
    };
    (0..stream.len() as u32).map(original).collect()
}
