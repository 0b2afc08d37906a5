//! Finds pairs of words that belong together.

use hashbrown::HashMap;

use super::names::Names;
use super::stream::{Code, MAX_IDS};
use super::{CorpusError, Draft, Stream, Token, TokenKind};
use crate::Vocabulary;
use crate::cleanup::PHRASE_JOINER;

type PairMap<T> = HashMap<(u32, u32), T>;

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

    /// Learns phrases from the posts that are trained on, joins them in all, and returns them in a fixed order.
    pub(super) fn learn_and_join(
        self,
        draft: &mut Draft,
        names: &mut Names,
        given: &[(String, String)],
    ) -> Result<Vec<(String, String)>, CorpusError> {
        let name = |id| names.of_kind(TokenKind::Word).name(id).to_owned();
        let mut pairs: Vec<_> =
            self.learn(draft, names).into_iter().map(|(first, second)| (name(first), name(second))).collect();
        // The `given` phrases are joined already. A cleaner would let such a pair take the first word of one.
        let given_starts: Vocabulary = given.iter().map(|(first, _)| first).collect();
        pairs.retain(|(_, second)| given_starts.id(second).is_none());
        pairs.sort_unstable();
        // The cleaner is saved with a model, and must not hold a phrase that the limits leave out. The words of
        // such a phrase count by themselves again, and may push out another.
        while draft.limits_common_words() {
            let apart = draft.stream.clone();
            join(&mut draft.stream, names, &pairs)?;
            let (kept, before) = (draft.kept_words(names.strings()), pairs.len());
            draft.stream = apart;
            pairs.retain(|pair| kept.id(&joined(pair)).is_some());
            if pairs.len() == before {
                break;
            }
        }
        join(&mut draft.stream, names, &pairs)?;
        Ok(pairs)
    }

    fn learn(self, draft: &Draft, names: &Names) -> Vec<(u32, u32)> {
        let [counts, ..] = draft.counts(names.strings());
        let total = counts.iter().sum::<u64>() as f64;
        // Emoji are no part of a phrase, nor is a phrase that the cleaner has joined already.
        let can_pair: Vec<bool> = (names.of_kind(TokenKind::Word).iter().zip(&counts))
            .map(|(word, &count)| {
                count >= self.min_count
                    && word.starts_with(char::is_alphanumeric)
                    && !word.contains(PHRASE_JOINER)
            })
            .collect();

        let mut pair_counts = PairMap::<u64>::default();
        for post in draft.trained() {
            let tokens = draft.stream.tokens(post);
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

fn joined((first, second): &(String, String)) -> String {
    format!("{first}{PHRASE_JOINER}{second}")
}

/// Joins `pairs` from left to right, as the cleaner does.
pub(super) fn join(
    stream: &mut Stream,
    names: &mut Names,
    pairs: &[(String, String)],
) -> Result<(), CorpusError> {
    if names.len() + pairs.len() > MAX_IDS {
        return Err(CorpusError::TooLarge);
    }
    let code = |pair: &(String, String)| {
        let words = names.of_kind(TokenKind::Word);
        Some((words.id(&pair.0).zip(words.id(&pair.1))?, names.intern(TokenKind::Word, &joined(pair))))
    };
    let phrases: PairMap<Code> = pairs.iter().filter_map(code).collect();
    if phrases.is_empty() {
        return Ok(());
    }
    stream.rewrite(|tokens, codes| {
        let mut tokens = tokens.peekable();
        while let Some(token) = tokens.next() {
            let phrase = tokens.peek().and_then(|&next| phrases.get(&word_pair(token, next)?)).copied();
            tokens.next_if(|_| phrase.is_some());
            let code = phrase.unwrap_or(Code::new(token.kind, token.id));
            codes.push(code.starting_sentence_if(token.starts_sentence));
        }
    });
    Ok(())
}
