//! Turns a post's tokens into the terms that models count.

mod options;
mod pass;
mod placeholder;
mod rules;
mod saved;
#[cfg(feature = "language")]
mod segment;
mod spelling;
mod step;

use std::fmt;
use std::iter::FusedIterator;
use std::ops::Range;
use std::sync::Arc;

pub(crate) use options::ENGLISH_STOP_WORDS;
pub use options::{Cleanup, Normalization};
use pass::Pass;
use rules::Rules;
pub use saved::SavedCleaner;
pub use step::{Step, StepError};

use crate::tokenizer::push_decoded;
use crate::{Languages, Term, TermKind};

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
#[derive(Clone)]
pub struct Cleaner {
    rules: Arc<Rules>,
    step: Option<Step>,
    /// Unknown until a corpus has been built with it.
    languages: Option<Languages>,
    /// Whether Chinese, Japanese and Thai are split by a dictionary.
    segments: bool,
}

impl fmt::Debug for Cleaner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cleaner")
            .field("options", self.options())
            .field("step", &self.step)
            .field("languages", &self.languages)
            .finish()
    }
}

impl Cleaner {
    /// Prepares the options' word lists for use. A corpus that is built with it finds its languages.
    pub fn new(options: Cleanup) -> Self {
        let segments = cfg!(feature = "language");
        Self { rules: Arc::new(Rules::new(options)), step: None, languages: None, segments }
    }

    /// This cleaner with other options, and the same step and languages.
    #[must_use]
    pub fn with_options(&self, options: Cleanup) -> Self {
        Self { rules: Arc::new(Rules::new(options)), ..self.clone() }
    }

    /// This cleaner for text that is all taken for English: a corpus looks for no other language, and no dictionary
    /// splits Chinese, Japanese or Thai.
    #[must_use]
    pub fn english_only(self) -> Self {
        Self { segments: false, ..self.with_languages(Languages::default()) }
    }

    pub(crate) fn with_languages(self, languages: Languages) -> Self {
        Self { languages: Some(languages), ..self }
    }

    /// The languages of the corpus that it was first used for, or until then English.
    pub fn languages(&self) -> Languages {
        self.languages.clone().unwrap_or_default()
    }

    pub(crate) fn knows_languages(&self) -> bool {
        self.languages.is_some()
    }

    /// Its languages, if they have function words to mark.
    #[inline]
    pub(crate) fn marked_languages(&self) -> Option<&Languages> {
        self.languages
            .as_ref()
            .filter(|languages| !languages.is_english() && self.rules.has_built_in_stop_words)
    }

    /// The term for one word of a list.
    pub(crate) fn spell(&self, word: &str) -> String {
        let mut term = String::new();
        spelling::push_spelling(self.options(), word, &mut term);
        self.step.iter().for_each(|step| step.apply(&mut term));
        term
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
        let Scratch { decoded, buffers } = scratch;
        decoded.clear();
        self.push_decoded(text, decoded);
        let mut pass = Pass::new(self, decoded, buffers);
        pass.piece(0..decoded.len());
        if let Some(languages) = self.marked_languages() {
            pass.mark_function_words(languages);
        }
        if !self.options().phrases.is_empty() {
            pass.join_phrases();
        }
        if let Some(first) = buffers.terms.first_mut() {
            first.starts_sentence = true;
        }
        buffers.terms()
    }

    /// The first stage of cleaning: appends `text` to `out`, with its entities decoded and its end trimmed as the
    /// options say.
    #[inline]
    pub(crate) fn push_decoded(&self, text: &str, out: &mut String) {
        let text = if self.rules.drops_placeholders() { placeholder::without_cut_word(text) } else { text };
        if self.options().decode_entities { push_decoded(text, out) } else { out.push_str(text) }
    }

    /// Whether a piece's terms can depend on text beyond the spaces around it. If not, a post may be cleaned in pieces.
    #[inline]
    pub(crate) fn looks_across_spaces(&self) -> bool {
        self.options().mark_negation
    }

    /// The terms of unrelated `pieces` of `decoded` text, each from the middle of a sentence, and their `seams`.
    /// Languages and phrases need the whole post, and are left to the caller.
    pub(crate) fn clean_pieces<'s>(
        &self,
        decoded: &str,
        pieces: &[Range<usize>],
        seams: &mut Vec<Seam>,
        scratch: &'s mut Scratch,
    ) -> Terms<'s> {
        let mut pass = Pass::new(self, decoded, &mut scratch.buffers);
        seams.clear();
        seams.extend(pieces.iter().map(|piece| pass.piece(piece.clone())));
        scratch.buffers.terms()
    }

    /// This cleaner with more phrases.
    pub(crate) fn with_phrases(&self, phrases: Vec<(String, String)>) -> Self {
        let mut options = self.options().clone();
        options.phrases.extend(phrases);
        self.with_options(options)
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
        self.options() == other.options()
            && self.step().map(Step::name) == other.step().map(Step::name)
            && self.languages() == other.languages()
    }
}

impl Eq for Cleaner {}

/// Working memory for [`Cleaner::clean`]. Keep one a thread.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    /// The post with its entities decoded.
    decoded: String,
    buffers: Buffers,
}

#[derive(Clone, Debug, Default)]
struct Buffers {
    /// The post in ASCII lower case, which holds most terms as they are, and then the terms that it does not.
    text: String,
    terms: Vec<TermSpan>,
    /// One word that is being changed.
    word: String,
}

impl Buffers {
    #[inline]
    fn terms(&self) -> Terms<'_> {
        Terms { text: &self.text, spans: self.terms.iter() }
    }
}

/// How the sentences of one piece of a post meet those of the pieces around it.
#[derive(Clone, Debug)]
pub(crate) struct Seam {
    /// The places of its terms among those of all pieces.
    pub(crate) terms: Range<usize>,
    /// The term that begins a sentence if one ended before the piece, or `terms.end` if it has none.
    pub(crate) first_word: usize,
    /// Whether a sentence has ended since the piece's last word.
    pub(crate) ends_sentence: bool,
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

impl FusedIterator for Terms<'_> {}
