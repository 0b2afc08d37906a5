//! Finds pairs of words that belong together.

use hashbrown::HashMap;

use super::names::Names;
use super::{CorpusError, Draft, Stream, Token, TokenKind};
use crate::Vocabulary;
use crate::cleanup::PHRASE_JOINER;

type PairMap<T> = HashMap<(u32, u32), T, foldhash::fast::RandomState>;

/// Which pairs of words [`CorpusBuilder::phrases`](super::CorpusBuilder::phrases) joins into one term.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Phrases {
    /// How often a pair must be seen. The default is 10.
    pub min_count: u64,
    /// Its least normalised pointwise mutual information: 0 is chance, and 1 is two words that are never
    /// apart. The default is 0.6.
    pub min_score: f64,
}

impl Default for Phrases {
    fn default() -> Self {
        Self { min_count: 10, min_score: 0.6 }
    }
}

impl Phrases {
    pub(super) fn check(self) -> Result<(), CorpusError> {
        let score = self.min_score;
        CorpusError::unless((-1.0..=1.0).contains(&score), "a phrase's min_score", "from -1 to 1", score)
    }

    /// Learns phrases from the `trained` posts, joins them in all posts, and returns them in a fixed order.
    pub(super) fn learn_and_join(
        self,
        draft: &mut Draft,
        trained: &[u32],
        given: &[(String, String)],
    ) -> Vec<(String, String)> {
        let name = |id| draft.names.of_kind(TokenKind::Word).name(id).to_owned();
        let mut pairs: Vec<_> =
            self.learn(draft, trained).into_iter().map(|ids| ((name(ids.0), name(ids.1)), ids)).collect();
        // The `given` phrases are joined already. A cleaner would let such a pair take the first word of one.
        let given_starts: Vocabulary = given.iter().map(|(first, _)| first).collect();
        pairs.retain(|((_, second), _)| given_starts.id(second).is_none());
        pairs.sort_unstable();
        let texts =
            pairs.iter().map(|((first, second), ids)| (*ids, format!("{first}{PHRASE_JOINER}{second}")));
        join(draft, &texts.collect());
        pairs.into_iter().map(|(words, _)| words).collect()
    }

    fn learn(self, draft: &Draft, trained: &[u32]) -> Vec<(u32, u32)> {
        let counts = std::mem::take(&mut draft.counts(trained)[TokenKind::Word as usize]);
        let total = counts.iter().sum::<u64>() as f64;
        // Emoji are no part of a phrase, nor is a phrase that the cleaner has joined already.
        let can_pair: Vec<bool> = (draft.names.of_kind(TokenKind::Word).iter().zip(&counts))
            .map(|(word, &count)| {
                count >= self.min_count
                    && word.starts_with(char::is_alphanumeric)
                    && !word.contains(PHRASE_JOINER)
            })
            .collect();

        let mut pair_counts = PairMap::<u64>::default();
        for &post in trained {
            let tokens = draft.stream.tokens(post as usize);
            for (a, b) in tokens.clone().zip(tokens.skip(1)).filter_map(|(a, b)| word_pair(a, b)) {
                if a != b && can_pair[a as usize] && can_pair[b as usize] {
                    *pair_counts.entry((a, b)).or_default() += 1;
                }
            }
        }
        let surprise = |count: u64| (total / count as f64).ln();
        pair_counts.retain(|&(a, b), &mut both| {
            let score = (surprise(counts[a as usize]) + surprise(counts[b as usize])) / surprise(both) - 1.0;
            both >= self.min_count && score >= self.min_score
        });
        pair_counts.into_keys().collect()
    }
}

/// The ids of two neighbouring tokens, if they are words of one sentence.
fn word_pair(first: Token, second: Token) -> Option<(u32, u32)> {
    let are_words = first.kind == TokenKind::Word && second.kind == TokenKind::Word;
    (are_words && !second.starts_sentence).then_some((first.id, second.id))
}

/// Joins from left to right, as the cleaner does. Terms are numbered anew, since a word may be left unused.
fn join(draft: &mut Draft, phrases: &PairMap<String>) {
    let (mut names, mut stream) = (Names::default(), Stream::default());
    let mut known = draft.names.table(None);
    let mut codes = Vec::new();
    for post in 0..draft.stream.len() {
        let mut tokens = draft.stream.tokens(post).peekable();
        codes.clear();
        codes.extend(std::iter::from_fn(|| {
            let token = tokens.next()?;
            let Token { kind, id, starts_sentence } = token;
            if let Some(text) = tokens.peek().and_then(|&next| phrases.get(&word_pair(token, next)?)) {
                tokens.next();
                return Some(names.intern(TokenKind::Word, text).starting_sentence_if(starts_sentence));
            }
            let new_code = || names.intern(kind, draft.names.of_kind(kind).name(id));
            let code = known[kind as usize][id as usize].get_or_insert_with(new_code);
            Some(code.starting_sentence_if(starts_sentence))
        }));
        stream.push_post(&codes);
    }
    (draft.names, draft.stream) = (names, stream);
}
