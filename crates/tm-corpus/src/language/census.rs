//! Finds the languages of a corpus in a sample of its posts.
//!
//! The library is often wrong about one short post, and hardly ever about many together. So its guesses only sort the
//! posts into groups, and a group counts once its text as a whole is given the same name.

use std::cmp::Reverse;

use hashbrown::{HashMap, HashSet};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use whatlang::{Lang, Script};

use super::lists::{self, List};
use super::post::text;
use super::votes::{Ballot, Votes};
use super::{Language, Languages, Profile, learn};

/// The first sample is all that an English corpus pays for.
const SAMPLES: [usize; 2] = [500, 5_000];
/// A language has at least one in so many of the sample's posts.
const RAREST: usize = 50;
/// A shorter post says little of its language.
const LEAST_BYTES: usize = 12;
/// A listed language shows in so many of its function words in a post, and in so many among so many of its
/// commonest words. Neither `las vegas` nor the chance likenesses of an unlisted language do that.
const LEAST_VOTES: u8 = 2;
const LEAST_LISTED: usize = 3;
const COMMONEST_WORDS: usize = 7;
/// What the lists leave unexplained in their scripts may be names, codes or keywords. To be a language it must be in one of so
/// many posts and, unless the library agrees on their name, have one function word in so many words.
const RAREST_UNLISTED: usize = 20;
const WORDS_PER_FUNCTION_WORD: usize = 8;
/// The library reads so many posts of a group.
const POOLED_POSTS: usize = 500;
/// The place of English among the lists.
const ENGLISH: usize = 0;

struct Sampled<'a> {
    words: Vec<&'a str>,
    /// For each of the lists.
    votes: Votes,
    guess: Lang,
    script: Script,
}

struct Census<'a, 'c> {
    lists: &'c [List],
    ballot: &'c Ballot,
    posts: Vec<Sampled<'a>>,
}

/// A language, the number of its posts in the sample, and its function words.
struct Found<'a> {
    language: Language,
    posts: usize,
    is_latin: bool,
    function_words: Vec<&'a str>,
}

impl Languages {
    /// The languages of so many `posts`. `words` gives those of a post, and `spell` the term for a listed word.
    /// A function word is learned only if it is seen `min_count` times.
    pub(crate) fn find<'a>(
        posts: usize,
        words: impl Fn(usize) -> Vec<&'a str>,
        spell: impl Fn(&str) -> String,
        min_count: u64,
    ) -> Self {
        let (lists, mut ballot) = (lists::all(), Ballot::default());
        lists.iter().for_each(|list| ballot.add(list.language, list.words.iter().copied()));
        let mut found = Vec::new();
        for size in SAMPLES.map(|size| size.min(posts)) {
            let sample = rand::seq::index::sample(&mut Xoshiro256PlusPlus::seed_from_u64(0), posts, size);
            let census = Census::new(&lists, &ballot, sample.into_iter().map(&words).collect());
            found = census.languages(min_count.saturating_mul(size as u64).div_ceil(posts.max(1) as u64));
            if found.iter().all(|found| found.language == Language::ENGLISH) {
                return Self::default();
            }
        }
        found.sort_by_key(|found| Reverse(found.posts));
        let profile = |Found { language, is_latin, function_words, .. }: Found| match language {
            Language::ENGLISH => Profile::english(),
            _ => Profile {
                language,
                is_latin,
                function_words: function_words.into_iter().map(&spell).collect(),
            },
        };
        Self::new(found.into_iter().take(Self::MOST).map(profile).collect())
    }
}

impl<'a, 'c> Census<'a, 'c> {
    fn new(lists: &'c [List], ballot: &'c Ballot, mut posts: Vec<Vec<&'a str>>) -> Self {
        // One retweet must not speak for the corpus, nor one template with a serial number.
        posts.iter_mut().for_each(|words| words.retain(|word| !word.contains(char::is_numeric)));
        let mut seen = HashSet::new();
        posts.retain(|words| {
            words.iter().map(|word| word.len()).sum::<usize>() >= LEAST_BYTES && seen.insert(words.clone())
        });
        let guess = |words: Vec<&'a str>| {
            let votes = ballot.count(words.iter().copied());
            let is_plain_english =
                votes[1..].iter().all(|&other| votes[ENGLISH].saturating_sub(other) >= LEAST_VOTES);
            let (guess, script) = if is_plain_english {
                (Lang::Eng, Script::Latin)
            } else {
                whatlang::detect(&text(words.iter().copied())).map(|info| (info.lang(), info.script()))?
            };
            Some(Sampled { words, votes, guess, script })
        };
        Self { lists, ballot, posts: posts.into_par_iter().filter_map(guess).collect() }
    }

    fn languages(&self, min_count: u64) -> Vec<Found<'a>> {
        let listed = self.listed();
        let mut found: Vec<_> = listed.iter().map(|&(list, posts)| self.found(list, posts)).collect();
        let explains = |post: &Sampled, list: usize| {
            Some(post.guess) == self.lists[list].language.0
                || 5 * usize::from(post.votes[list]) >= post.words.len()
        };
        for &script in Script::all() {
            let is_left = |post: &&Sampled| {
                post.script == script && !listed.iter().any(|&(list, _)| explains(post, list))
            };
            let rest =
                self.unexplained(&self.posts.iter().filter(is_left).collect::<Vec<_>>(), &found, min_count);
            found.extend(rest);
        }
        found
    }

    /// The lists that the posts bear out, each with the number of those posts.
    fn listed(&self) -> Vec<(usize, usize)> {
        let guessed = |list: usize| {
            self.posts.iter().filter(move |post| Some(post.guess) == self.lists[list].language.0)
        };
        let mut order: Vec<_> = (0..self.lists.len()).collect();
        order.sort_by_cached_key(|&list| Reverse(guessed(list).count()));
        let mut listed: Vec<(usize, usize)> = Vec::new();
        for list in order {
            // Some of any language's posts are taken for its neighbours, whose lists then fit them less well.
            let rivals =
                || listed.iter().map(|&(rival, _)| rival).chain([ENGLISH]).filter(|&rival| rival != list);
            let fits_best = |post: &&Sampled| {
                post.votes[list] >= LEAST_VOTES && rivals().all(|rival| post.votes[list] > post.votes[rival])
            };
            let posts: Vec<_> = guessed(list).filter(fits_best).collect();
            if RAREST * posts.len() >= self.posts.len()
                && self.commonest_on_list(&posts, list) >= LEAST_LISTED
                && (list == ENGLISH || pooled(&posts) == self.lists[list].language)
            {
                listed.push((list, posts.len()));
            }
        }
        listed
    }

    /// How many of the commonest words of `posts` are on a list.
    fn commonest_on_list(&self, posts: &[&Sampled], list: usize) -> usize {
        let mut counts = HashMap::<_, usize>::new();
        posts.iter().flat_map(|post| &post.words).for_each(|word| *counts.entry(word).or_default() += 1);
        let mut words: Vec<_> =
            counts.iter().map(|(word, &count)| (count, self.ballot.owners(word) >> list & 1 == 1)).collect();
        words.sort_unstable();
        words.iter().rev().take(COMMONEST_WORDS).filter(|(_, is_listed)| *is_listed).count()
    }

    fn found(&self, list: usize, posts: usize) -> Found<'a> {
        let list = &self.lists[list];
        Found {
            language: list.language,
            posts,
            is_latin: list.is_latin(),
            function_words: list.words.clone(),
        }
    }

    /// The language of `posts` in one script that none of those `found` explains, if they have one.
    fn unexplained(&self, posts: &[&Sampled<'a>], found: &[Found], min_count: u64) -> Option<Found<'a>> {
        let script = posts.first()?.script;
        let is_latin = script == Script::Latin;
        let is_doubtful =
            is_latin || 2 * posts.len() < self.posts.iter().filter(|post| post.script == script).count();
        if posts.len() * if is_doubtful { RAREST_UNLISTED } else { RAREST } < self.posts.len() {
            return None;
        }
        let language = pooled(posts);
        if found.iter().any(|found| found.language == language) {
            return None;
        }
        // The library gives a language that it does not know many names.
        let is_named = 2 * posts.iter().filter(|post| Some(post.guess) == language.0).count() > posts.len();
        let list = self.lists.iter().position(|list| list.language == language);
        if let Some(list) = list.filter(|&list| list == ENGLISH || is_named && !is_doubtful) {
            return Some(self.found(list, posts.len()));
        }
        let texts: Vec<_> = posts.iter().map(|post| &post.words[..]).collect();
        let function_words = learn::function_words(&texts, min_count);
        let words = || texts.iter().copied().flatten();
        let uses = words().filter(|word| function_words.contains(word)).count();
        // A language whose list did not fit is not the right name.
        let language = if is_named && list.is_none() { language } else { Language::UNKNOWN };
        let is_prose = is_named && uses > 0 || WORDS_PER_FUNCTION_WORD * uses >= words().count();
        (!is_doubtful || is_prose).then_some(Found { language, posts: posts.len(), is_latin, function_words })
    }
}

/// The language of some posts as one text.
fn pooled(posts: &[&Sampled]) -> Language {
    let words = posts.iter().take(POOLED_POSTS).flat_map(|post| post.words.iter().copied());
    Language(whatlang::detect_lang(&text(words)))
}
