//! A tagger that needs no training data: word lists, endings, and the word on either side.

use std::collections::HashMap;
use std::fmt;

use tm_corpus::{PostView, TermKind};

use super::{PartOfSpeech, Tagger};
use crate::inflection;

/// What a word can be, and what it leads one to expect of the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Class {
    Determiner,
    /// A pronoun that starts a clause, a modal or a form of `do`: a verb follows.
    BeforeVerb,
    /// A pronoun that follows a verb.
    Object,
    Be,
    To,
    Preposition,
    Other,
    Adverb,
    Adjective,
    /// Seldom a noun.
    Verb,
    /// Often a verb and often a noun.
    Either,
    Noun,
}

const LISTS: [(Class, &str); 12] = [
    (Class::Determiner, "determiners"),
    (Class::BeforeVerb, "before verbs"),
    (Class::Object, "objects"),
    (Class::Be, "be"),
    (Class::To, "to"),
    (Class::Preposition, "prepositions"),
    (Class::Other, "others"),
    (Class::Noun, "nouns"),
    (Class::Adverb, "adverbs"),
    (Class::Adjective, "adjectives"),
    (Class::Either, "nouns or verbs"),
    (Class::Verb, "verbs"),
];

/// The default [`Tagger`], for English. It works from short word lists, endings and neighbouring words.
///
/// ```
/// use tm_usim::{PartOfSpeech::*, RuleTagger, Tagger};
///
/// let corpus = tm_corpus::Corpus::from_texts(["They charge a small charge"])?;
/// let tags: Vec<_> = corpus.posts().flat_map(|post| RuleTagger::new().tag(post)).collect();
/// assert_eq!(tags, [Other, Verb, Other, Adjective, Noun]);
/// # Ok::<(), tm_corpus::CorpusError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct RuleTagger {
    classes: HashMap<String, Class>,
}

impl fmt::Debug for RuleTagger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RuleTagger").field("words", &self.classes.len()).finish_non_exhaustive()
    }
}

impl Default for RuleTagger {
    fn default() -> Self {
        Self::new()
    }
}

impl RuleTagger {
    /// Prepares the word lists.
    pub fn new() -> Self {
        let mut classes = HashMap::new();
        for (class, title) in LISTS {
            let lists = include_str!("words.txt").split("\n\n");
            let words = lists.filter_map(|list| list.strip_prefix(title)?.strip_prefix(':'));
            for word in words.flat_map(str::split_whitespace) {
                let is_verb = matches!(class, Class::Verb | Class::Either);
                for form in if is_verb { inflection::forms(word) } else { vec![word.to_owned()] } {
                    // Only the bare word and its plural can be the noun.
                    let is_verb_form = is_verb && form != word && !form.ends_with('s');
                    classes.entry(form).or_insert(if is_verb_form { Class::Verb } else { class });
                }
            }
        }
        Self { classes }
    }

    /// `None` if neither the lists nor the ending say.
    fn class(&self, word: &str) -> Option<Class> {
        let has =
            |endings: &[&str]| endings.iter().any(|end| word.len() > end.len() + 2 && word.ends_with(end));
        if let Some(&class) = self.classes.get(word) {
            Some(class)
        } else if !word.starts_with(char::is_alphabetic) || word.chars().count() < 2 || is_exclamation(word) {
            Some(Class::Other)
        } else if has(&["ly"]) {
            Some(Class::Adverb)
        } else if has(&["ous", "ful", "less", "able", "ible", "ical", "ional", "ive", "iest", "ish"]) {
            Some(Class::Adjective)
        } else if has(&["ing", "ed", "ize", "ify"])
            || self.classes.get(&format!("{word}g")) == Some(&Class::Verb)
        {
            Some(Class::Verb)
        } else {
            has(&["tion", "ment", "ness", "ity", "tions", "ments", "ers"]).then_some(Class::Noun)
        }
    }
}

/// Laughter, or a word that is drawn out.
fn is_exclamation(word: &str) -> bool {
    ["haha", "hehe", "lmao", "lmfao", "lolol"].iter().any(|laugh| word.contains(laugh))
        || word.as_bytes().windows(3).any(|run| run[0] == run[1] && run[1] == run[2])
}

impl Tagger for RuleTagger {
    fn tag(&self, post: PostView) -> Vec<PartOfSpeech> {
        let terms: Vec<_> = post.terms().collect();
        let classes: Vec<_> = terms.iter().map(|term| self.class(&term.text.to_lowercase())).collect();
        let mut before = None;
        let mut tags = Vec::with_capacity(terms.len());
        for (at, term) in terms.iter().enumerate() {
            before = before.filter(|_| !term.starts_sentence);
            let next = terms.get(at + 1).filter(|next| !next.starts_sentence);
            let after = next.map(|_| classes[at + 1].unwrap_or(Class::Noun));
            let class = match (term.kind, before) {
                // A hashtag is a label, unless it is part of the sentence.
                (TermKind::Hashtag, Some(Class::Determiner | Class::Preposition)) => Class::Noun,
                _ => resolve(before, classes[at], after),
            };
            // An adverb does not change what is expected: `will never match`.
            if class != Class::Adverb {
                before = Some(class);
            }
            tags.push(match class {
                Class::Noun => PartOfSpeech::Noun,
                Class::Verb => PartOfSpeech::Verb,
                Class::Adjective => PartOfSpeech::Adjective,
                Class::Adverb => PartOfSpeech::Adverb,
                _ => PartOfSpeech::Other,
            });
        }
        tags
    }
}

/// Settles a word's class by its neighbours in the sentence.
fn resolve(before: Option<Class>, class: Option<Class>, after: Option<Class>) -> Class {
    use Class::*;
    let has_object = matches!(after, Some(Determiner | Object));
    let ends_phrase = !matches!(after, Some(Noun | Either | Adjective));
    match (before, class) {
        (Some(Determiner | Adjective), None | Some(Either)) => Noun,
        (Some(Determiner), Some(Verb)) if ends_phrase && !has_object => Noun,
        (Some(BeforeVerb), None | Some(Either)) | (Some(To | Object), Some(Either)) => Verb,
        (Some(To), None) | (_, Some(Either)) if has_object => Verb,
        (None, Some(Either)) if after.is_some() => Verb,
        (Some(Be), None) if ends_phrase => Adjective,
        (_, None | Some(Either)) => Noun,
        (_, Some(class)) => class,
    }
}
