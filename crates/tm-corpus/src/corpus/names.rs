//! The terms of a draft, numbered as they were met.

use super::TokenKind;
use super::draft::DraftNames;
use super::stream::Code;
use crate::strings::Strings;
use crate::{TermKind, Terms, Vocabulary};

/// One vocabulary for each [`TokenKind`]. No term is rare yet.
#[derive(Default)]
pub(super) struct Names([Vocabulary; 4]);

/// Terms that [`Names`] lacked. A provisional [`Code`] is a place in this list.
#[derive(Default)]
pub(super) struct NewTerms {
    kinds: Vec<TermKind>,
    names: Strings,
}

impl Names {
    pub(super) fn len(&self) -> usize {
        self.0.iter().map(Vocabulary::len).sum()
    }

    #[inline]
    pub(super) fn of_kind(&self, kind: TokenKind) -> &Vocabulary {
        &self.0[kind as usize]
    }

    pub(super) fn strings(&self) -> DraftNames<'_> {
        self.0.each_ref().map(Vocabulary::strings)
    }

    /// The names without the tables that find them, which are most of their memory.
    pub(super) fn into_strings(self) -> [Strings; 4] {
        self.0.map(Vocabulary::into_strings)
    }

    pub(super) fn intern(&mut self, kind: TokenKind, name: &str) -> Code {
        Code::new(kind, self.0[kind as usize].intern(name))
    }

    /// The code of each term, which is provisional if the term is new.
    pub(super) fn find_all(&self, terms: Terms) -> (Vec<Code>, NewTerms) {
        let probes: Vec<_> =
            terms.map(|term| (term, self.of_kind(term.kind.into()).probe(term.text))).collect();
        let mut new = NewTerms::default();
        let codes = probes.iter().map(|(term, probe)| {
            let code = match self.of_kind(term.kind.into()).find(probe) {
                Some(id) => Code::new(term.kind.into(), id),
                None => {
                    new.kinds.push(term.kind);
                    new.names.push(term.text);
                    Code::provisional(new.kinds.len() - 1)
                }
            };
            code.starting_sentence_if(term.starts_sentence)
        });
        (codes.collect(), new)
    }

    /// Adds the new terms, and replaces the provisional codes that stand for them.
    pub(super) fn add_new(&mut self, new: &NewTerms, codes: &mut [Code]) {
        let terms = new.kinds.iter().zip(new.names.iter());
        let added: Vec<Code> = terms.map(|(&kind, name)| self.intern(kind.into(), name)).collect();
        for code in codes.iter_mut().filter(|code| code.is_provisional()) {
            let token = code.token();
            *code = added[token.id as usize].starting_sentence_if(token.starts_sentence);
        }
    }
}
