//! A corpus before its terms are counted and numbered for good.

use std::cmp::Reverse;

use hashbrown::HashMap;

use super::names::{ByToken, Names};
use super::stream::Code;
use super::{Corpus, Details, Phrases, Stream, Token, TokenKind};
use crate::{Cleaner, Vocabulary};

/// What decides which posts and terms models learn from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Limits {
    pub(super) min_count: u64,
    pub(super) max_post_share: f64,
    pub(super) max_vocabulary: usize,
    pub(super) deduplicate: bool,
}

#[derive(Default)]
pub(super) struct Draft {
    pub(super) names: Names,
    pub(super) stream: Stream,
    pub(super) details: Details,
}

/// A term of the draft on its way to its final id.
#[derive(Clone, Copy)]
struct Entry {
    count: u64,
    /// The first bytes of its name, which settle most ties without a look at the name.
    prefix: u128,
    kind: TokenKind,
    id: u32,
}

impl Draft {
    pub(super) fn finish(mut self, mut cleaner: Cleaner, limits: Limits, phrases: Option<Phrases>) -> Corpus {
        self.stream.shrink_to_fit();
        self.details.shrink_to_fit();
        let originals = if limits.deduplicate { self.originals() } else { Vec::new() };
        let is_original = |post: usize| originals.get(post).is_none_or(|&first| first as usize == post);
        let trained: Vec<u32> = (0..self.stream.len())
            .filter(|&post| is_original(post) && !self.details.is_foreign(post))
            .map(|post| post as u32)
            .collect();
        if let Some(phrases) = phrases {
            let learned = phrases.learn_and_join(&mut self, &trained, &cleaner.options().phrases);
            cleaner = cleaner.with_phrases(learned);
        }

        let ranked = self.rank(&trained, limits);
        let name = |entry: &Entry| self.names.of_kind(entry.kind).name(entry.id);
        let (stream, vocabularies) = rayon::join(
            || self.renumbered(&ranked),
            || ranked.each_ref().map(|entries| Vocabulary::of_distinct(entries.iter().map(name))),
        );

        Corpus {
            cleaner,
            limits,
            vocabularies,
            counts: ranked.each_ref().map(|entries| entries.iter().map(|entry| entry.count).collect()),
            stream,
            details: self.details,
            originals,
        }
    }

    /// The stream with each term's final kind and id.
    fn renumbered(&self, ranked: &ByToken<Entry>) -> Stream {
        let mut final_codes = self.names.table(Code::BLANK);
        for (kind, entries) in TokenKind::ALL.into_iter().zip(ranked) {
            for (id, entry) in (0..).zip(entries) {
                final_codes[entry.kind as usize][entry.id as usize] = Code::new(kind, id);
            }
        }
        let (mut stream, mut codes) = (Stream::with_room_for(&self.stream), Vec::new());
        for post in 0..self.stream.len() {
            codes.clear();
            for Token { kind, id, starts_sentence } in self.stream.tokens(post) {
                codes.push(final_codes[kind as usize][id as usize].starting_sentence_if(starts_sentence));
            }
            stream.push_post(&codes);
        }
        stream.shrink_to_fit();
        stream
    }

    /// The first post with the same tokens as each post. Empty and foreign posts stand for themselves.
    fn originals(&self) -> Vec<u32> {
        let mut firsts = HashMap::with_hasher(foldhash::fast::RandomState::default());
        (0..self.stream.len())
            .map(|post| match self.stream.units(post) {
                units if units.is_empty() || self.details.is_foreign(post) => post as u32,
                units => *firsts.entry(units).or_insert(post as u32),
            })
            .collect()
    }

    /// How often each term stands in `posts`.
    pub(super) fn counts(&self, posts: &[u32]) -> ByToken<u64> {
        let mut counts = self.names.table(0);
        for &post in posts {
            for Token { kind, id, .. } in self.stream.tokens(post as usize) {
                counts[kind as usize][id as usize] += 1;
            }
        }
        counts
    }

    /// In how many of `posts` each term stands.
    fn post_counts(&self, posts: &[u32]) -> ByToken<u32> {
        let mut counts = self.names.table(0);
        let mut last_seen = self.names.table(None);
        for &post in posts {
            for Token { kind, id, .. } in self.stream.tokens(post as usize) {
                let is_first = last_seen[kind as usize][id as usize].replace(post) != Some(post);
                counts[kind as usize][id as usize] += u32::from(is_first);
            }
        }
        counts
    }

    /// The terms of each final kind, in the order of their final ids.
    fn rank(&self, trained: &[u32], limits: Limits) -> ByToken<Entry> {
        let counts = self.counts(trained);
        let post_counts = (limits.max_post_share < 1.0).then(|| self.post_counts(trained));
        let most_posts = limits.max_post_share * trained.len() as f64;

        let mut entries = Vec::with_capacity(self.names.len());
        for kind in TokenKind::ALL {
            for (id, name) in (0..).zip(self.names.of_kind(kind).iter()) {
                let mut prefix = [0; 16];
                prefix.iter_mut().zip(name.bytes()).for_each(|(place, byte)| *place = byte);
                let (count, prefix) = (counts[kind as usize][id as usize], u128::from_be_bytes(prefix));
                entries.push(Entry { count, prefix, kind, id });
            }
        }
        entries.sort_unstable_by(|a, b| {
            let name = |entry: &Entry| self.names.of_kind(entry.kind).name(entry.id);
            (Reverse(a.count), a.prefix).cmp(&(Reverse(b.count), b.prefix)).then_with(|| name(a).cmp(name(b)))
        });

        let mut ranked = ByToken::<Entry>::default();
        for entry in entries {
            let kind = entry.kind as usize;
            let is_within_limits = entry.count >= limits.min_count.max(1)
                && ranked[kind].len() < limits.max_vocabulary
                && post_counts
                    .as_ref()
                    .is_none_or(|posts| f64::from(posts[kind][entry.id as usize]) <= most_posts);
            let is_kept = is_within_limits || entry.kind == TokenKind::Stop;
            ranked[if is_kept { kind } else { TokenKind::Rare as usize }].push(entry);
        }
        ranked
    }
}
