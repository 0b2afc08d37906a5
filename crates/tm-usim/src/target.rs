use serde::{Deserialize, Serialize};
use tm_corpus::{Cleaner, Scratch, Vocabulary};
use unicode_normalization::UnicodeNormalization;

use crate::inflection;

/// A word whose uses are compared, with the forms that it takes.
///
/// A term uses the target if it is one of the forms in any letter case, also as a hashtag, as a possessive or
/// as part of a hyphenated word.
///
/// ```
/// let target = tm_usim::Target::new("match");
/// assert!(["Matches", "#match", "matched", "post-match"].iter().all(|term| target.matches(term)));
/// assert!(!target.matches("matchbox"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    lemma: String,
    forms: Vocabulary,
}

impl Target {
    /// A lemma with its English inflections as a noun and as a verb.
    pub fn new(lemma: &str) -> Self {
        Self::with_forms(lemma, inflection::forms(&key(lemma)))
    }

    /// A lemma with exactly these forms. The lemma is no form unless it is listed.
    pub fn with_forms(lemma: &str, forms: impl IntoIterator<Item: AsRef<str>>) -> Self {
        Self { lemma: key(lemma), forms: forms.into_iter().map(|form| key(form.as_ref())).collect() }
    }

    /// The lemma, in lower case.
    pub fn lemma(&self) -> &str {
        &self.lemma
    }

    /// The forms, in lower case.
    pub fn forms(&self) -> impl ExactSizeIterator<Item = &str> {
        self.forms.iter()
    }

    /// Whether a term uses the target.
    pub fn matches(&self, term: &str) -> bool {
        self.form_of(term).is_some()
    }

    /// The number of the form that a term uses.
    pub(crate) fn form_of(&self, term: &str) -> Option<usize> {
        let is_plain = term.bytes().all(|byte| byte.is_ascii_lowercase());
        let id = match is_plain && !term.is_empty() {
            true => self.forms.id(term),
            false => parts(&term.to_lowercase()).find_map(|part| self.forms.id(part)),
        };
        id.map(|id| id as usize)
    }

    /// This target with one more form, if the cleaner respells or stems its first.
    pub(crate) fn cleaned(&self, cleaner: &Cleaner) -> Self {
        let (mut target, mut scratch) = (self.clone(), Scratch::default());
        if let [term] = cleaner.clean(self.forms.name(0), &mut scratch).collect::<Vec<_>>()[..] {
            target.forms.intern(term.text);
        }
        target
    }
}

/// The spelling by which lemmas and forms are compared.
pub(crate) fn key(word: &str) -> String {
    word.trim().to_lowercase().nfc().collect()
}

/// What in a lower-case term may be a form: the whole of it, and each word of it.
pub(crate) fn parts(term: &str) -> impl Iterator<Item = &str> {
    let words = term.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|_| !term.starts_with('@'));
    // `bar's` and `bar'll`, but not `can't`.
    let words = words
        .map(|word| word.split_once('\'').filter(|(_, end)| *end != "t").map_or(word, |(start, _)| start));
    [term, term.trim_start_matches('#')].into_iter().chain(words).filter(|part| !part.is_empty())
}
