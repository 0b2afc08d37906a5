//! From a post's terms to the engine's units.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tm_corpus::{Corpus, PostView, Term, TermKind, TokenKind, Vocabulary, is_hashtag};
use tm_gibbs::{MAX_INFERRED_TOKENS, Unit};

use crate::Site;
use crate::config::{ModelConfig, SentimentPrior};

/// The tokens of a pair are fewer than this apart, as in the biterm model's own program.
const PAIR_WINDOW: usize = 15;

/// A model's vocabularies, one for each of the engine's kinds: words and hashtags, or the two together.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Dictionary(pub Vec<Vocabulary>);

/// What a term is to a model: an id in one of the engine's kinds, or one of two kinds more that have no ids.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Code {
    kind: u8,
    id: u32,
}

impl Code {
    const UNKNOWN: Self = Self { kind: 2, id: 0 };
    const STOP: Self = Self { kind: 3, id: 0 };

    /// Its kind and id, if the model knows it.
    pub fn known(self) -> Option<(u8, u32)> {
        (self.kind < Self::UNKNOWN.kind).then_some((self.kind, self.id))
    }
}

impl Dictionary {
    pub fn new(config: &ModelConfig) -> Self {
        Self(vec![Vocabulary::new(); if config.definition.hashtags_apart { 2 } else { 1 }])
    }

    /// The kind that hashtags are of.
    pub fn hashtag_kind(&self) -> usize {
        self.0.len() - 1
    }

    /// The corpus's own words and hashtags.
    pub fn of(config: &ModelConfig, corpus: &Corpus) -> Self {
        let mut kinds = vec![corpus.words().clone(), corpus.hashtags().clone()];
        if !config.definition.hashtags_apart {
            kinds.truncate(1);
            kinds[0].extend(corpus.hashtags().iter());
        }
        Self(kinds)
    }

    #[inline]
    pub fn find(&self, name: &str) -> Code {
        let within = |kind: usize| Some(Code { kind: kind as u8, id: self.0[kind].id(name)? });
        // In a corpus of token ids, a name that begins with `#` is a word like any other.
        let hashtag = if self.0.len() > 1 && is_hashtag(name) { within(1) } else { None };
        hashtag.or_else(|| within(0)).unwrap_or(Code::UNKNOWN)
    }

    #[inline]
    pub fn code(&self, term: Term<'_>) -> (Code, bool) {
        (if term.kind == TermKind::Stop { Code::STOP } else { self.find(term.text) }, term.starts_sentence)
    }
}

/// The code of each of a corpus's ids, by kind of token. A word that is rare there may well be known to the model.
#[derive(Clone, Debug)]
pub(crate) struct Codes([Vec<Code>; 4]);

impl Codes {
    pub fn new(dictionary: &Dictionary, corpus: &Corpus) -> Self {
        Self([TokenKind::Word, TokenKind::Hashtag, TokenKind::Rare, TokenKind::Stop].map(|kind| {
            let names = corpus.vocabulary(kind);
            let code =
                |id| if kind == TokenKind::Stop { Code::STOP } else { dictionary.find(names.name(id)) };
            (0..names.len() as u32).into_par_iter().map(code).collect()
        }))
    }

    /// Each token's code, and whether it starts a sentence.
    #[inline]
    pub fn of(&self, post: PostView<'_>) -> impl Iterator<Item = (Code, bool)> {
        post.tokens().map(|token| (self.0[token.kind as usize][token.id as usize], token.starts_sentence))
    }
}

/// One post as the engine takes it: a unit, or one for each sentence or pair of words. It is refilled to save allocating.
#[derive(Clone, Debug)]
pub(crate) struct Encoded {
    config: ModelConfig,
    /// Whether a model of word pairs gets each token by itself, so that each is scored once.
    single_tokens: bool,
    units: Vec<Unit>,
    len: usize,
    /// Room for the ids of each kind in the unit being read.
    room: [Vec<u32>; 2],
    pub known: usize,
    pub unknown: usize,
}

impl Encoded {
    pub fn new(config: &ModelConfig) -> Self {
        let unit = Unit::new(0, vec![Vec::new(); Dictionary::new(config).0.len()]);
        Self {
            config: config.clone(),
            single_tokens: false,
            units: vec![unit],
            len: 0,
            room: Default::default(),
            known: 0,
            unknown: 0,
        }
    }

    pub fn for_scoring(config: &ModelConfig) -> Self {
        Self { single_tokens: true, ..Self::new(config) }
    }

    /// A post with no known token has no unit. Terms past the engine's limit for inference are not read.
    #[inline]
    pub fn fill(&mut self, codes: impl Iterator<Item = (Code, bool)>) {
        let (splits, mut lens, mut unknown) = (self.config.site() == Site::Sentence, [0; 2], 0);
        (self.len, self.known) = (0, 0);
        for (code, starts_sentence) in codes.take(MAX_INFERRED_TOKENS) {
            if splits && starts_sentence {
                self.close_unit(std::mem::take(&mut lens));
            }
            // Every id is written, and stays if it is of that kind. A test would be mispredicted several times a post.
            for ((room, len), kind) in self.room.iter_mut().zip(&mut lens).zip(0..) {
                match room.get_mut(*len) {
                    Some(next) => *next = code.id,
                    None => room.push(code.id),
                }
                *len += usize::from(code.kind == kind);
            }
            unknown += usize::from(code.kind == Code::UNKNOWN.kind);
        }
        self.close_unit(lens);
        self.unknown = unknown;
        if self.config.site() == Site::WordPair {
            self.pair_up(lens);
        }
    }

    /// Replaces the post's one unit, which has so many ids of each kind, with a unit for each pair of them.
    fn pair_up(&mut self, lens: [usize; 2]) {
        let kinds = self.units[0].tokens.len();
        let token =
            |at: usize| if at < lens[0] { (0, self.room[0][at]) } else { (1, self.room[1][at - lens[0]]) };
        let is_single = self.single_tokens || self.known == 1;
        self.len = 0;
        for first in 0..self.known {
            let partners =
                if is_single { first..first + 1 } else { first + 1..self.known.min(first + PAIR_WINDOW) };
            for second in partners {
                self.units.resize_with(self.units.len().max(self.len + 1), || {
                    Unit::new(0, vec![Vec::new(); kinds])
                });
                let tokens = &mut self.units[self.len].tokens;
                tokens.iter_mut().for_each(Vec::clear);
                let pair = [first, second].into_iter().take(if is_single { 1 } else { 2 });
                pair.map(token).for_each(|(kind, id)| tokens[kind].push(id));
                self.len += 1;
            }
        }
    }

    /// Makes a unit of so many ids of each kind, if there are any.
    #[inline]
    fn close_unit(&mut self, lens: [usize; 2]) {
        if lens == [0; 2] {
            return;
        }
        if self.len == self.units.len() {
            self.units.push(Unit::new(0, vec![Vec::new(); self.units[0].tokens.len()]));
        }
        for ((tokens, room), len) in self.units[self.len].tokens.iter_mut().zip(&self.room).zip(lens) {
            room[..len].clone_into(tokens);
        }
        self.len += 1;
        self.known += lens[0] + lens[1];
    }

    #[inline]
    pub fn units(&self) -> &[Unit] {
        &self.units[..self.len]
    }

    #[inline]
    pub fn units_mut(&mut self) -> &mut [Unit] {
        &mut self.units[..self.len]
    }

    /// Tilts every unit by the log-probabilities that the evidence gives the post's sentiments.
    pub fn tilt(&mut self, log_probabilities: [f32; 3]) {
        let SentimentPrior::Evidence { strength } = self.config.sentiment else { return };
        let logs =
            (0..self.config.labels).map(|label| log_probabilities[self.config.sentiment_of(label) as usize]);
        let top = logs.clone().fold(f32::MIN, f32::max);
        if let Some((first, others)) = self.units[..self.len].split_first_mut() {
            first.tilt.clear();
            first.tilt.extend(logs.map(|log| libm::expf(strength * (log - top))));
            others.iter_mut().for_each(|unit| unit.tilt.clone_from(&first.tilt));
        }
    }
}
