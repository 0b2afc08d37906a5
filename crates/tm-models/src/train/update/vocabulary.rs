//! How a model's vocabularies grow, within the limits that its corpus had.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tm_corpus::{Corpus, Filter, TokenKind, Vocabulary, is_hashtag};

use crate::dictionary::Dictionary;
use crate::params::Origin;
use crate::{Error, Params};

const COUNTED: [TokenKind; 3] = [TokenKind::Word, TokenKind::Hashtag, TokenKind::Rare];
/// The most terms whose counts wait for later updates.
const MOST_WAITING: usize = 1 << 20;

/// A term whose count has faded below this is as good as unseen.
const FADED_OUT: f64 = 0.05;

/// The terms that a model has met and left out. It holds their checksums, since a rare word may be a secret.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Unlearned {
    /// How often updates have had each term that is too rare so far.
    waiting: BTreeMap<u32, f32>,
    /// The terms that were in too many of the first posts. A few new posts could not show that.
    too_common: BTreeSet<u32>,
}

impl Unlearned {
    /// Without any trace of rare terms.
    pub fn for_sharing(&self) -> Self {
        Self { waiting: BTreeMap::new(), too_common: self.too_common.clone() }
    }

    fn fade(&mut self, keep: f64) {
        self.waiting.values_mut().for_each(|count| *count *= keep as f32);
        self.waiting.retain(|_, count| f64::from(*count) >= FADED_OUT);
    }

    /// Forgets the rarest terms until there is room.
    fn trim(&mut self) {
        while self.waiting.len() > MOST_WAITING {
            let least = self.waiting.values().copied().fold(f32::MAX, f32::min);
            self.waiting.retain(|_, count| *count > 2.0 * least);
        }
    }
}

/// A run's vocabularies, and what is known of the terms outside them.
#[derive(Debug)]
pub(in crate::train) struct Vocabularies {
    pub dictionary: Dictionary,
    pub filter: Filter,
    pub unlearned: Unlearned,
    /// The kinds and ids that have gone to new terms from terms that faded out or had to make room.
    pub replaced: Vec<(usize, u32)>,
}

impl Vocabularies {
    pub fn new(params: &Params, corpus: &Corpus) -> Result<Self, Error> {
        let Params { config, origin, .. } = params;
        let Some(model) = origin.model() else {
            let too_common = too_common(corpus, corpus.filter(), 0.0).into_iter().map(checksum).collect();
            return Ok(Self {
                dictionary: Dictionary::of(config, corpus),
                filter: corpus.filter().clone(),
                unlearned: Unlearned { too_common, ..Unlearned::default() },
                replaced: Vec::new(),
            });
        };
        let mut own = Self {
            dictionary: model.dictionary().clone(),
            filter: corpus.filter().or(model.filter()),
            unlearned: model.annex().unlearned.clone(),
            replaced: Vec::new(),
        };
        let (words, most) =
            (model.words().iter().filter(|name| !is_hashtag(name)).count(), own.filter.limits().2);
        Error::unless(words <= most || params.is_format_1, || {
            format!(
                "the model has {words} words, and an update cannot bring them down to {most}: train afresh"
            )
        })?;
        let keep = if let Origin::Updating { keep, .. } = origin { *keep } else { 0.0 };
        own.unlearned.fade(keep);
        let (spec, estimates) = (model.estimates().spec(), model.estimates());
        // A token that a lexicon or a seed has tied to some component keeps its place.
        let tied = |kind: usize| {
            spec.kinds[kind].leanings.iter().flat_map(move |it| it.tokens.iter().map(move |&id| (kind, id)))
        };
        let tied: BTreeSet<_> = (0..spec.kinds.len()).flat_map(tied).collect();
        let old_count = |kind: usize, id: u32| {
            let mut count =
                if params.is_format_1 || tied.contains(&(kind, id)) { f64::INFINITY } else { 0.0 };
            estimates.occurrences(kind, id, |_, more| count += more);
            count
        };
        let (hashtags, words) = own
            .candidates(corpus, keep * estimates.total_tokens())
            .into_iter()
            .partition(|(name, _)| is_hashtag(name));
        own.admit(words, false, corpus, keep, old_count);
        own.admit(hashtags, true, corpus, keep, old_count);
        own.unlearned.trim();
        Ok(own)
    }

    /// The new terms that have now been seen often enough, with their counts. All new terms join the waiting ones.
    fn candidates<'a>(&mut self, corpus: &'a Corpus, old_tokens: f64) -> Vec<(&'a str, f32)> {
        let (too_common, (min_count, ..)) =
            (too_common(corpus, &self.filter, old_tokens), self.filter.limits());
        let terms = COUNTED.iter().flat_map(|&kind| corpus.vocabulary(kind).iter().zip(corpus.counts(kind)));
        let mut candidates = Vec::new();
        for (name, &count) in
            terms.filter(|&(name, &count)| count > 0 && self.dictionary.find(name).known().is_none())
        {
            if !too_common.contains(name) && !self.unlearned.too_common.contains(&checksum(name)) {
                let seen = self.unlearned.waiting.entry(checksum(name)).or_default();
                *seen += count as f32;
                candidates.extend((*seen as u64 >= min_count).then_some((name, *seen)));
            }
        }
        candidates
    }

    /// Adds words or hashtags, the commonest first. They take the ids of terms that have faded out, then new ids,
    /// and once there is no room, those of rarer terms.
    fn admit(
        &mut self,
        mut candidates: Vec<(&str, f32)>,
        hashtags: bool,
        corpus: &Corpus,
        keep: f64,
        old_count: impl Fn(usize, u32) -> f64,
    ) {
        let kind = if hashtags { self.dictionary.hashtag_kind() } else { 0 };
        let names = &mut self.dictionary.0[kind];
        let ids: Vec<_> =
            (0..names.len() as u32).filter(|&id| is_hashtag(names.name(id)) == hashtags).collect();
        candidates.sort_by(|a, b| b.1.total_cmp(&a.1));
        let new_count = |id: u32| {
            let count =
                |&kind| Some(corpus.counts(kind)[corpus.vocabulary(kind).id(names.name(id))? as usize]);
            COUNTED.iter().find_map(count).unwrap_or(0) as f64
        };
        let mut room = self.filter.limits().2.saturating_sub(ids.len());
        let mut rarest: Vec<_> = ids.into_iter().map(|id| (old_count(kind, id), new_count(id), id)).collect();
        let count = |&(old, new, _): &(f64, f64, u32)| if old.is_finite() { keep * old + new } else { old };
        rarest.sort_by(|a, b| count(a).total_cmp(&count(b)).then(a.0.total_cmp(&b.0)));

        let (mut rarest, mut successors, mut added) = (rarest.iter().peekable(), BTreeMap::new(), Vec::new());
        for (name, seen) in candidates {
            let gives_way = |term: &&(f64, f64, u32)| {
                term.0 + term.1 < FADED_OUT || room == 0 && count(term) < seen.into()
            };
            match rarest.next_if(gives_way) {
                Some(&(.., id)) => _ = successors.insert(id, name),
                None if room == 0 => break,
                None => {
                    added.push(name);
                    room -= 1;
                }
            }

            self.unlearned.waiting.remove(&checksum(name));
        }
        if !successors.is_empty() {
            *names = (0..)
                .zip(names.iter())
                .map(|(id, name)| successors.get(&id).copied().unwrap_or(name))
                .collect::<Vocabulary>();
            self.replaced.extend(successors.keys().map(|&id| (kind, id)));
        }
        names.extend(added);
    }
}

fn checksum(term: &str) -> u32 {
    crc32fast::hash(term.as_bytes())
}

/// The terms in more of the posts than `filter` allows, counting also earlier posts with so many `old_tokens`.
/// One post does not make a term common.
fn too_common<'a>(corpus: &'a Corpus, filter: &Filter, old_tokens: f64) -> BTreeSet<&'a str> {
    let share = filter.limits().1 * (1.0 + old_tokens / corpus.token_count().max(1) as f64);
    let (mut posts_with, mut posts, mut terms) = (BTreeMap::<_, u32>::new(), 0, Vec::new());
    for post in corpus.posts().filter(|post| share < 1.0 && post.is_trained()) {
        // Only a term with enough tokens can be in enough posts.
        let least = share * f64::from(posts);
        terms.clear();
        terms.extend(
            post.tokens()
                .filter(|token| corpus.counts(token.kind)[token.id as usize] as f64 > least)
                .map(|token| (token.kind as usize, token.id)),
        );
        terms.sort_unstable();
        terms.dedup();
        terms.iter().for_each(|&term| *posts_with.entry(term).or_default() += 1);
        posts += 1;
    }
    let common =
        posts_with.into_iter().filter(|&(_, count)| f64::from(count) > (share * f64::from(posts)).max(1.0));
    common.filter_map(|((kind, id), _)| Some(corpus.vocabulary(*COUNTED.get(kind)?).name(id))).collect()
}
