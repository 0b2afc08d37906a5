//! The language of one post.

use whatlang::{Detector, Info};

use super::votes::{Ballot, Votes};
use super::{Language, Languages, lists};
use crate::{Term, TermKind};

/// A lead of so many function words settles a post's language. One alone may be a name or a word of another.
const CLEAR_LEAD: u8 = 2;
/// How sure the library must be to overrule the function words.
const OVERRULING_CONFIDENCE: f64 = 0.3;
/// A post of an English corpus is English if at least one term in so many is a stop word.
const TERMS_PER_STOP_WORD: usize = 5;
/// So many words show a language. The rest of a long text would only cost time.
pub(super) const MOST_WORDS: usize = 100;
/// Under this many bytes of words, about five English ones, a guess is too often wrong to turn a post away.
const LEAST_BYTES: usize = 24;

/// The terms that show a language. Tags and pictures are much the same in every one.
#[inline]
pub(crate) fn words<'a>(
    terms: impl Iterator<Item = &'a str> + Clone,
) -> impl Iterator<Item = &'a str> + Clone {
    let unmarked = terms.map(|term| term.strip_prefix("not_").unwrap_or(term));
    unmarked.filter(|term| term.starts_with(char::is_alphabetic)).take(MOST_WORDS)
}

#[inline]
pub(super) fn is_latin(word: &str) -> bool {
    word.starts_with(|c| c < 'Ͱ' || matches!(c, '\u{1D00}'..='\u{1EFF}'))
}

/// The words as the library reads them.
pub(super) fn text<'a>(words: impl Iterator<Item = &'a str>) -> String {
    words.flat_map(|word| [word, " "]).collect()
}

/// The library's choice among `candidates`, or among all that it knows if one of them is not known to it.
fn detect<'a>(
    words: impl Iterator<Item = &'a str>,
    candidates: impl Iterator<Item = Language>,
) -> Option<Info> {
    let known: Option<Vec<_>> = candidates.map(|language| language.0).collect();
    known.map_or_else(Detector::new, Detector::with_allowlist).detect(&text(words))
}

impl Languages {
    /// The language of a post, given the terms that the corpus's cleaner made of it.
    ///
    /// It is the nearest of these, unless the post's script or function words are plainly those of another. A post
    /// with no words is in the commonest.
    #[inline]
    pub fn of<'a>(&self, terms: impl Iterator<Item = Term<'a>> + Clone) -> Language {
        if self.is_english() {
            // Nearly every post ends here, at the cost of no look-up.
            let is_stop_word =
                |term: Term| (term.kind == TermKind::Stop) & matches!(term.text.as_bytes(), [0..0x80, _, ..]);
            let count = |(stop, all), term| (stop + usize::from(is_stop_word(term)), all + 1);
            let (stop_words, all) = terms.clone().fold((0, 0), count);
            if TERMS_PER_STOP_WORD * stop_words >= all {
                return Language::ENGLISH;
            }
        }
        self.of_words(words(terms.map(|term| term.text)))
    }

    fn of_words<'a>(&self, words: impl Iterator<Item = &'a str> + Clone) -> Language {
        let ballot = self.ballot();
        let votes = ballot.count(words.clone());
        let Some(own) = self.elect(words.clone(), &votes) else { return Language::UNKNOWN };
        let others = self.profiles().len()..ballot.candidates.len();
        let rival = others.rev().max_by_key(|&other| votes[other]).unwrap_or(own);
        let [own_language, rival_language] = [own, rival].map(|at| ballot.candidates[at]);
        let is_stray = votes[rival].saturating_sub(votes[own]) >= CLEAR_LEAD
            && detect(words, [own_language, rival_language].into_iter()).is_some_and(|info| {
                Some(info.lang()) == rival_language.0 && info.confidence() > OVERRULING_CONFIDENCE
            });
        if is_stray { rival_language } else { own_language }
    }

    /// The place of the profile that is nearest to a post's `words`, unless none has their script.
    pub(crate) fn nearest<'a>(&self, words: impl Iterator<Item = &'a str> + Clone) -> Option<usize> {
        if self.profiles().len() == 1 {
            Some(0)
        } else {
            self.elect(words.clone(), &self.ballot().count(words))
        }
    }

    fn elect<'a>(&self, words: impl Iterator<Item = &'a str> + Clone, votes: &Votes) -> Option<usize> {
        let (latin, all) =
            words.clone().fold((0, 0), |(latin, all), word| (latin + usize::from(is_latin(word)), all + 1));
        if all == 0 {
            return Some(0);
        }
        let profiles = self.profiles();
        // Latin words turn up in every script, so they must be well over half.
        let in_script = (0..profiles.len()).filter(|&at| profiles[at].is_latin == (3 * latin > 2 * all));
        let in_script_or_latin =
            || (0..profiles.len()).filter(|&at| profiles[at].is_latin && 2 * latin >= all);
        // English takes a tie: its headlines and names turn up everywhere, and do without function words.
        let rank = |&at: &usize| (votes[at], profiles[at].language == Language::ENGLISH);
        let Some(leader) = in_script.clone().rev().max_by_key(rank) else {
            return in_script_or_latin().rev().max_by_key(rank);
        };
        let close = in_script.filter(|&at| votes[leader] - votes[at] < CLEAR_LEAD);
        if close.clone().count() == 1 {
            return Some(leader);
        }
        let choice = detect(words, close.clone().map(|at| profiles[at].language)).and_then(|info| {
            let find = |language| close.clone().find(|&at| profiles[at].language == language);
            let choice = find(Language(Some(info.lang()))).or_else(|| find(Language::UNKNOWN))?;
            // The library has no confidence to give in a language that it does not know.
            let is_tied = rank(&choice) == rank(&leader)
                || profiles[choice].language == Language::UNKNOWN && votes[choice] == votes[leader];
            (is_tied || info.confidence() > OVERRULING_CONFIDENCE).then_some(choice)
        });
        choice.or(Some(leader))
    }

    /// Whether a post is long enough to tell, and in none of the `wanted` languages, which the corpus may lack.
    pub(crate) fn is_unwanted<'a>(
        &self,
        words: impl Iterator<Item = &'a str> + Clone,
        wanted: &[Language],
    ) -> bool {
        if words.clone().map(|word| word.len() + 1).sum::<usize>() <= LEAST_BYTES {
            return false;
        }
        let (ballot, nearest) = (self.ballot(), self.of_words(words.clone()));
        let mut votes = ballot.candidates.iter().zip(ballot.count(words.clone()));
        if votes.any(|(&language, votes)| language == nearest && votes >= CLEAR_LEAD) {
            return !wanted.contains(&nearest);
        }
        let named = whatlang::detect(&text(words)).filter(Info::is_reliable);
        !wanted.contains(&named.map_or(nearest, |info| Language(Some(info.lang()))))
    }

    fn ballot(&self) -> &Ballot {
        self.0.ballot.get_or_init(|| {
            let (mut ballot, lists) = (Ballot::default(), lists::all());
            for profile in self.profiles() {
                let english =
                    lists[0].words.iter().copied().filter(|_| profile.language == Language::ENGLISH);
                ballot.add(profile.language, profile.function_words.iter().chain(english));
            }
            // A stray post in another script needs no list to give it away.
            for list in
                lists.iter().filter(|list| list.is_latin() && self.iter().all(|own| own != list.language))
            {
                ballot.add(list.language, list.words.iter().copied());
            }
            ballot
        })
    }
}
