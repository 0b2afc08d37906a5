use std::fmt;

use serde::{Deserialize, Serialize};

pub(crate) const ENGLISH_STOP_WORDS: &str = include_str!("stop_words.txt");

/// How a post's text becomes terms. The default is the usual cleanup for tweets: links, mentions, retweet
/// marks, numbers and punctuation go; hashtags, emoticons and emoji stay; words are put in lower case.
///
/// ```
/// use tm_corpus::{Cleaner, Cleanup, Scratch};
///
/// let cleaner = Cleaner::new(Cleanup { shorten_stretched: true, ..Cleanup::default() });
/// let mut scratch = Scratch::default();
/// let terms: Vec<_> = cleaner.clean("RT @cafe: Goooood #Coffee", &mut scratch).map(|t| t.text).collect();
/// assert_eq!(terms, ["good", "#coffee"]);
/// ```
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cleanup {
    /// Split at white space instead of running the tokenizer. A leading `#` marks a hashtag, and every
    /// other token is a word, so nothing is dropped as a link, mention, number or retweet mark.
    pub pretokenized: bool,
    /// Decode HTML entities such as `&amp;`. On by default.
    pub decode_entities: bool,
    /// Put words and tags in lower case. Emoticons keep theirs, since `:D` is not `:d`. On by default.
    pub lowercase: bool,
    /// The Unicode form of words and tags, and what else is normalised.
    pub normalization: Normalization,
    /// Cut a letter that stands three times or more in a row to two: `soooo` becomes `soo`.
    pub shorten_stretched: bool,
    /// Count `Canada's` as `canada`. On by default.
    pub strip_possessives: bool,
    /// Keep `RT` as a word.
    pub keep_retweet_marks: bool,
    /// Keep mentions, as words that begin with `@`.
    pub keep_mentions: bool,
    /// Keep bare numbers as words.
    pub keep_numbers: bool,
    /// Put `not_` before the first three words after a negation, up to the end of its clause.
    pub mark_negation: bool,
    /// The words that come out as [`TermKind::Stop`](crate::TermKind::Stop), spelled as the options above
    /// spell the text. The default is [`Cleanup::english_stop_words`]. While all of those are here, a corpus
    /// adds the function words of each post's own [language](crate::Languages).
    pub stop_words: Vec<String>,
    /// Variants and their standard forms, such as `("tmrw", "tomorrow")`. A form may be several words.
    /// The first entry for a variant counts, and a form is not looked up again.
    pub replacements: Vec<(String, String)>,
    /// Pairs of words that become one term, `new_york`, where they stand side by side.
    /// [`CorpusBuilder::phrases`](crate::CorpusBuilder::phrases) adds those that it learns.
    pub phrases: Vec<(String, String)>,
}

impl fmt::Debug for Cleanup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cleanup")
            .field("pretokenized", &self.pretokenized)
            .field("decode_entities", &self.decode_entities)
            .field("lowercase", &self.lowercase)
            .field("normalization", &self.normalization)
            .field("shorten_stretched", &self.shorten_stretched)
            .field("strip_possessives", &self.strip_possessives)
            .field("keep_retweet_marks", &self.keep_retweet_marks)
            .field("keep_mentions", &self.keep_mentions)
            .field("keep_numbers", &self.keep_numbers)
            .field("mark_negation", &self.mark_negation)
            .field("stop_words", &self.stop_words.len())
            .field("replacements", &self.replacements.len())
            .field("phrases", &self.phrases.len())
            .finish()
    }
}

/// How far the spellings of a word are made to agree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Normalization {
    /// Characters stay as typed.
    None,
    /// Composed and decomposed accents agree.
    Nfc,
    /// So do full-width, bold and other styled letters with plain ones.
    Nfkc,
    /// NFKC, and what is no part of a word goes: Arabic's vowel marks and tatweel, the placeholders that data sets
    /// put for links, names and deleted posts, and a word that a final `…` cuts off.
    #[default]
    Full,
}

impl Cleanup {
    /// For text that is tokenized already: split at white space, and change and drop nothing.
    pub fn pretokenized() -> Self {
        Self {
            pretokenized: true,
            decode_entities: false,
            lowercase: false,
            normalization: Normalization::None,
            strip_possessives: false,
            keep_retweet_marks: true,
            keep_mentions: true,
            keep_numbers: true,
            stop_words: Vec::new(),
            ..Self::default()
        }
    }

    /// English function words, their contractions and chat forms, and single letters.
    pub fn english_stop_words() -> Vec<String> {
        ENGLISH_STOP_WORDS.split_whitespace().map(String::from).collect()
    }
}

impl Default for Cleanup {
    fn default() -> Self {
        Self {
            pretokenized: false,
            decode_entities: true,
            lowercase: true,
            normalization: Normalization::default(),
            shorten_stretched: false,
            strip_possessives: true,
            keep_retweet_marks: false,
            keep_mentions: false,
            keep_numbers: false,
            mark_negation: false,
            stop_words: Self::english_stop_words(),
            replacements: Vec::new(),
            phrases: Vec::new(),
        }
    }
}
