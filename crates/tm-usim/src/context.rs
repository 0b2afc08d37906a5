use tm_corpus::{Term, TermKind};

use crate::Target;

/// How many terms on each side of a use count as its context. It bounds the work for a very long post.
pub(crate) const REACH: usize = 100;

/// The terms round one use of a target.
pub(crate) struct Context<'a> {
    pub(crate) target: &'a Target,
    /// Which of the target's forms is used.
    pub(crate) form: usize,
    pub(crate) neighbours: Vec<Neighbour<'a>>,
}

/// A term of a [`Context`]. Other uses of the target are left out.
pub(crate) struct Neighbour<'a> {
    /// How many terms after the use it stands; negative before it.
    pub(crate) offset: isize,
    pub(crate) word: &'a str,
    pub(crate) is_stop: bool,
}

impl<'a> Context<'a> {
    /// The context of the term at `position`.
    pub(crate) fn new(target: &'a Target, terms: &[Term<'a>], position: usize) -> Self {
        let near = terms.iter().enumerate().take(position + REACH + 1).skip(position.saturating_sub(REACH));
        let neighbours = near.filter(|(_, term)| !target.matches(term.text)).map(|(at, term)| Neighbour {
            offset: at as isize - position as isize,
            word: as_word(term.text),
            is_stop: term.kind == TermKind::Stop,
        });
        let form = terms.get(position).and_then(|term| target.form_of(term.text));
        Self { target, form: form.unwrap_or(0), neighbours: neighbours.collect() }
    }

    /// The bag of words that the paper's methods see.
    pub(crate) fn content_words(&self) -> Vec<&'a str> {
        self.neighbours
            .iter()
            .filter(|neighbour| !neighbour.is_stop)
            .map(|neighbour| neighbour.word)
            .collect()
    }
}

/// A hashtag means what its word means.
pub(crate) fn as_word(term: &str) -> &str {
    term.strip_prefix('#').unwrap_or(term)
}
