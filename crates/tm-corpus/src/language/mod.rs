//! The languages of a corpus, and which of them a post is in.
//!
//! `whatlang` names the languages in a sample of the corpus (`census`). It is too slow to ask about every post, and
//! unsure of short ones, so a post's function words vote first (`votes`) and it decides the close calls. Function
//! words come from `lists`, or for any other language from the corpus (`learn`).

mod census;
mod learn;
mod lists;
mod post;
mod votes;

use std::fmt;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use whatlang::Lang;

use crate::Vocabulary;
pub(crate) use post::words;
use votes::Ballot;

/// One of 70 languages, or [`UNKNOWN`](Self::UNKNOWN). It is saved as its code, and displayed by its English name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Language(Option<Lang>);

impl Language {
    /// The language of the built-in lexicon, and of any corpus that shows no other.
    pub const ENGLISH: Self = Self(Some(Lang::Eng));
    /// A language that cannot be named. Its code is `und`.
    pub const UNKNOWN: Self = Self(None);

    /// The language with an ISO 639-3 code such as `spa`, in any letter case.
    pub fn from_code(code: &str) -> Option<Self> {
        if code == Self::UNKNOWN.code() {
            Some(Self::UNKNOWN)
        } else {
            Lang::from_code(code).map(Some).map(Self)
        }
    }

    /// Its ISO 639-3 code.
    pub fn code(self) -> &'static str {
        self.0.map_or("und", |lang| lang.code())
    }

    /// Whether `l'eau` is two words.
    fn elides(self) -> bool {
        matches!(self.0, Some(Lang::Fra | Lang::Ita | Lang::Cat))
    }

    /// Whether it is written without spaces between its words.
    pub(crate) fn is_unspaced(self) -> bool {
        matches!(self.0, Some(Lang::Cmn | Lang::Jpn | Lang::Tha | Lang::Khm | Lang::Mya))
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self.0 {
            None => "an unknown language",
            // The script is all that is recognised.
            Some(Lang::Cmn) => "Chinese",
            Some(lang) => lang.eng_name(),
        })
    }
}

impl Serialize for Language {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}

impl<'de> Deserialize<'de> for Language {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let code = String::deserialize(deserializer)?;
        Self::from_code(&code)
            .ok_or_else(|| de::Error::custom(format_args!("no language has the code {code:?}")))
    }
}

/// The languages that were found in a corpus, with their function words. The default is English alone.
///
/// ```
/// use tm_corpus::{Corpus, Language};
///
/// let corpus = Corpus::from_texts(["the war is over and we are all glad", "das war ein Tag, den ich nicht vergesse"])?;
/// let languages = corpus.cleaner().languages();
/// assert!(corpus.posts().map(|post| languages.of(post.terms()).code()).eq(["eng", "deu"]));
/// assert!(languages.function_words(Language::from_code("deu").unwrap()).any(|word| word == "war"));
/// # Ok::<(), tm_corpus::CorpusError>(())
/// ```
#[derive(Clone)]
pub struct Languages(Arc<Shared>);

struct Shared {
    /// The commonest first. There is at least one.
    profiles: Vec<Profile>,
    /// The profiles, and then the listed languages that the corpus lacks. Made when a post is first in doubt.
    ballot: OnceLock<Ballot>,
}

/// A language as a corpus has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Profile {
    language: Language,
    is_latin: bool,
    /// Spelled as the corpus's terms are. English has none here: its own are the cleanup's stop words.
    function_words: Vocabulary,
}

impl Profile {
    fn english() -> Self {
        Self { language: Language::ENGLISH, is_latin: true, function_words: Vocabulary::new() }
    }

    /// A word without its elided article or pronoun, and whether it is then a function word.
    #[inline]
    pub(crate) fn parse<'a>(&self, mut word: &'a str) -> (&'a str, bool) {
        let is_listed = |word| self.function_words.id(word).is_some();
        if self.language.elides()
            && let Some((elided, rest)) = word.split_once('\'')
            && is_listed(elided)
            && rest.starts_with(char::is_alphabetic)
        {
            word = rest;
        }
        (word, is_listed(word))
    }
}

impl Languages {
    /// With the listed languages that it lacks, a corpus's own must fit a [`Ballot`].
    const MOST: usize = 32;

    fn new(profiles: Vec<Profile>) -> Self {
        Self(Arc::new(Shared { profiles, ballot: OnceLock::new() }))
    }

    /// The languages, the commonest first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Language> + Clone {
        self.profiles().iter().map(|profile| profile.language)
    }

    /// Whether English is the only one.
    #[inline]
    pub fn is_english(&self) -> bool {
        matches!(self.profiles(), [Profile { language: Language::ENGLISH, .. }])
    }

    /// The words that are stop words in the posts of `language`, besides those of the [`Cleanup`](crate::Cleanup).
    pub fn function_words(&self, language: Language) -> impl Iterator<Item = &str> {
        let profiles = self.profiles().iter().filter(move |profile| profile.language == language);
        profiles.flat_map(|profile| profile.function_words.iter())
    }

    #[inline]
    pub(crate) fn profiles(&self) -> &[Profile] {
        &self.0.profiles
    }
}

impl Default for Languages {
    fn default() -> Self {
        Self::new(vec![Profile::english()])
    }
}

impl PartialEq for Languages {
    fn eq(&self, other: &Self) -> bool {
        self.profiles() == other.profiles()
    }
}

impl Eq for Languages {}

impl fmt::Debug for Languages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(Language::code)).finish()
    }
}

impl Serialize for Languages {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.profiles().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Languages {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let profiles = Vec::deserialize(deserializer)?;
        match profiles.len() {
            1..=Self::MOST => Ok(Self::new(profiles)),
            count => Err(de::Error::invalid_length(count, &"1 to 32 languages")),
        }
    }
}
