//! From a post's terms to the engine's units.

use serde::{Deserialize, Serialize};
use tm_corpus::{Corpus, PostView, Term, TermKind, Token, TokenKind, Vocabulary, is_hashtag};
use tm_gibbs::{MAX_INFERRED_TOKENS, Unit};

use crate::settings::{Design, Guidance};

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
    pub fn new(design: &Design) -> Self {
        Self(vec![Vocabulary::new(); if design.family.keeps_hashtags_apart() { 2 } else { 1 }])
    }

    /// The kind that hashtags are of.
    pub fn hashtag_kind(&self) -> usize {
        self.0.len() - 1
    }

    /// The corpus's own words and hashtags.
    pub fn of(design: &Design, corpus: &Corpus) -> Self {
        let mut kinds = vec![corpus.words().clone(), corpus.hashtags().clone()];
        if !design.family.keeps_hashtags_apart() {
            kinds.truncate(1);
            kinds[0].extend(corpus.hashtags().iter());
        }
        Self(kinds)
    }

    #[inline]
    pub fn find(&self, name: &str) -> Code {
        let kind = if is_hashtag(name) { self.hashtag_kind() } else { 0 };
        self.0[kind].id(name).map_or(Code::UNKNOWN, |id| Code { kind: kind as u8, id })
    }

    #[inline]
    pub fn code(&self, term: Term<'_>) -> (Code, bool) {
        (if term.kind == TermKind::Stop { Code::STOP } else { self.find(term.text) }, term.starts_sentence)
    }
}

/// The code of each of a corpus's ids. A word that is rare there may well be known to the model.
#[derive(Clone, Debug)]
pub(crate) enum Codes {
    /// The dictionary is this corpus's own, so each kind of token counts up from one code.
    Own([Code; 4]),
    Listed([Vec<Code>; 4]),
}

impl Codes {
    pub fn new(dictionary: &Dictionary, corpus: &Corpus) -> Self {
        let (words, hashtags) = (corpus.words(), corpus.hashtags());
        let kind = dictionary.hashtag_kind();
        if (kind == 0 || dictionary.0[kind].len() == hashtags.len())
            && dictionary.0.iter().flat_map(Vocabulary::iter).eq(words.iter().chain(hashtags.iter()))
        {
            let first_hashtag =
                Code { kind: kind as u8, id: (dictionary.0[kind].len() - hashtags.len()) as u32 };
            return Self::Own([Code { kind: 0, id: 0 }, first_hashtag, Code::UNKNOWN, Code::STOP]);
        }
        Self::Listed([TokenKind::Word, TokenKind::Hashtag, TokenKind::Rare, TokenKind::Stop].map(|kind| {
            let code = |name| if kind == TokenKind::Stop { Code::STOP } else { dictionary.find(name) };
            corpus.vocabulary(kind).iter().map(code).collect()
        }))
    }

    /// Each token's code, and whether it starts a sentence.
    #[inline]
    pub fn of(&self, post: PostView<'_>) -> impl Iterator<Item = (Code, bool)> {
        post.tokens().map(move |Token { kind, id, starts_sentence, .. }| match self {
            Self::Own(firsts) => {
                (Code { id: firsts[kind as usize].id + id, ..firsts[kind as usize] }, starts_sentence)
            }
            Self::Listed(codes) => (codes[kind as usize][id as usize], starts_sentence),
        })
    }
}

/// One post as the engine takes it: a unit, or one for each sentence. It is refilled to save allocating.
#[derive(Clone, Debug)]
pub(crate) struct Encoded {
    design: Design,
    units: Vec<Unit>,
    len: usize,
    /// Room for the ids of each kind in the unit being read.
    room: [Vec<u32>; 2],
    pub known: usize,
    pub unknown: usize,
}

impl Encoded {
    pub fn new(design: &Design) -> Self {
        let unit = Unit::new(0, vec![Vec::new(); Dictionary::new(design).0.len()]);
        Self { design: *design, units: vec![unit], len: 0, room: Default::default(), known: 0, unknown: 0 }
    }

    /// A post with no known token has no unit. Terms past the engine's limit for inference are not read.
    #[inline]
    pub fn fill(&mut self, codes: impl Iterator<Item = (Code, bool)>) {
        let (splits, mut lens, mut unknown) = (self.design.splits_sentences(), [0; 2], 0);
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
        let (Guidance::Evidence { strength }, design) = (self.design.guidance, self.design) else { return };
        let logs = (0..design.labels).map(|label| log_probabilities[design.sentiment_of(label) as usize]);
        let top = logs.clone().fold(f32::MIN, f32::max);
        if let Some((first, others)) = self.units_mut().split_first_mut() {
            first.tilt.clear();
            first.tilt.extend(logs.map(|log| libm::expf(strength * (log - top))));
            others.iter_mut().for_each(|unit| unit.tilt.clone_from(&first.tilt));
        }
    }
}
