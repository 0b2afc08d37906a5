//! Turns a post's tokens into the terms that models count.

mod options;
mod pass;
mod rules;
mod spelling;
mod step;

use std::ops::Range;
use std::sync::Arc;

pub use options::{Cleanup, Normalization};
use rules::Rules;
pub use step::{SavedCleaner, Step, StepError};

use crate::{Term, TermKind};

/// What stands between the two words of a phrase.
pub(crate) const PHRASE_JOINER: char = '_';

/// Applies a [`Cleanup`]. It is cheap to clone and to share between threads, and is saved with a model so that
/// new posts are cleaned as the training posts were.
///
/// ```
/// use tm_corpus::{Cleaner, Scratch, TermKind::*};
///
/// let mut scratch = Scratch::default();
/// let terms = Cleaner::default().clean("@air It isn’t GOOD! #Fail https://example.com", &mut scratch);
/// let terms: Vec<_> = terms.map(|term| (term.text, term.kind)).collect();
/// assert_eq!(terms, [("it", Stop), ("isn't", Stop), ("good", Word), ("!", Stop), ("#fail", Hashtag)]);
/// ```
#[derive(Clone, Debug)]
pub struct Cleaner {
    rules: Arc<Rules>,
    step: Option<Step>,
}

impl Cleaner {
    /// Prepares the options' word lists for use.
    pub fn new(options: Cleanup) -> Self {
        Self { rules: Arc::new(Rules::new(options)), step: None }
    }

    /// Sets the caller's own step.
    #[must_use]
    pub fn with_step(self, step: Step) -> Self {
        Self { step: Some(step), ..self }
    }

    /// The options that it applies.
    pub fn options(&self) -> &Cleanup {
        &self.rules.options
    }

    /// The caller's own step, if it has one.
    pub fn step(&self) -> Option<&Step> {
        self.step.as_ref()
    }

    /// The terms of `text`, in order. They live in `scratch`; reuse it, and nothing is allocated.
    pub fn clean<'s>(&self, text: &str, scratch: &'s mut Scratch) -> Terms<'s> {
        pass::run(&self.rules, self.step.as_ref(), text, scratch);
        Terms { text: &scratch.text, spans: scratch.terms.iter() }
    }

    /// This cleaner with more phrases.
    pub(crate) fn with_phrases(&self, phrases: impl Iterator<Item = (String, String)>) -> Self {
        let mut options = self.options().clone();
        options.phrases.extend(phrases);
        Self { step: self.step.clone(), ..Self::new(options) }
    }
}

impl Default for Cleaner {
    fn default() -> Self {
        Self::new(Cleanup::default())
    }
}

impl From<Cleanup> for Cleaner {
    fn from(options: Cleanup) -> Self {
        Self::new(options)
    }
}

impl PartialEq for Cleaner {
    /// Steps are compared by name.
    fn eq(&self, other: &Self) -> bool {
        self.options() == other.options() && self.step().map(Step::name) == other.step().map(Step::name)
    }
}

impl Eq for Cleaner {}

/// Working memory for [`Cleaner::clean`]. Keep one a thread.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    /// The post with its entities decoded.
    decoded: String,
    /// The post in ASCII lower case, which holds most terms as they are, and then the terms that it does not.
    text: String,
    terms: Vec<TermSpan>,
    /// One word that is being changed.
    word: String,
}

#[derive(Clone, Debug)]
struct TermSpan {
    span: Range<usize>,
    kind: TermKind,
    starts_sentence: bool,
}

/// The iterator that [`Cleaner::clean`] returns.
#[derive(Clone, Debug)]
pub struct Terms<'a> {
    text: &'a str,
    spans: std::slice::Iter<'a, TermSpan>,
}

impl<'a> Iterator for Terms<'a> {
    type Item = Term<'a>;

    #[inline]
    fn next(&mut self) -> Option<Term<'a>> {
        let TermSpan { span, kind, starts_sentence } = self.spans.next()?.clone();
        Some(Term { text: &self.text[span], kind, starts_sentence })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.spans.size_hint()
    }
}

impl ExactSizeIterator for Terms<'_> {}
