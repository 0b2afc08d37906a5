//! Sentiment lexicons: words with signed scores.

mod built_in;
mod coverage;
mod error;
mod file;
mod spelling;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::Path;

pub use coverage::Coverage;
pub use error::LexiconError;
use serde::{Deserialize, Serialize};

use crate::cleanup::PHRASE_JOINER;
use crate::{Cleaner, Corpus, Language, RawKind, Scratch, Vocabulary, tokenize};

/// Words, emoticons and emoji with scores: above zero for positive, below for negative.
///
/// Only the signs and the ratios of the scores matter, so any scale centred on zero will do.
///
/// ```
/// use tm_corpus::Lexicon;
///
/// assert!(Lexicon::vader().score("awful") < Some(0.0));
///
/// let own = Lexicon::from_pairs([("bueno", 2.0), ("malo", -2.0)])?;
/// assert_eq!(own.score("#malo"), Some(-2.0));
/// assert_eq!(own.score("mesa"), None);
/// # Ok::<(), tm_corpus::LexiconError>(())
/// ```
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Lexicon {
    words: Vocabulary,
    scores: Vec<f32>,
    built_in: bool,
}

impl Lexicon {
    /// The built-in English lexicon: VADER's 7,500 words and emoticons, and 130 emoji and faces of our own.
    ///
    /// Of a key that VADER repeats, in any letter case, the last row counts, as it does in VADER itself. The
    /// two that it gives both signs, `D:` and `D=`, are read as frowns. Negative scores are 1.5 times VADER's:
    /// complaints are full of polite and positive words, while praise seldom has a negative one. Its six bare
    /// numbers are left out.
    pub fn vader() -> Self {
        Self::new(built_in::scores(), true)
    }

    /// The built-in lexicon, or only its emoticons and emoji if English is none of the languages of `corpus`: in
    /// others, `die`, `war` and `gift` mean something else.
    ///
    /// ```
    /// use tm_corpus::{Corpus, Lexicon};
    ///
    /// let german = Corpus::from_texts(["ich liebe die Berge", "das war ein wunderbarer Tag :)"])?;
    /// assert_eq!(Lexicon::vader_for(&german).score("war"), None);
    /// assert!(Lexicon::vader_for(&german).score(":)") > Some(0.0));
    /// let english = Corpus::from_texts(["the war in Los Angeles is over"])?;
    /// assert!(Lexicon::vader_for(&english).score("war") < Some(0.0));
    /// # Ok::<(), tm_corpus::CorpusError>(())
    /// ```
    pub fn vader_for(corpus: &Corpus) -> Self {
        let has_english = corpus.cleaner().languages().iter().any(|language| language == Language::ENGLISH);
        if has_english { Self::vader() } else { Self::symbols() }
    }

    fn new(entries: BTreeMap<String, f32>, built_in: bool) -> Self {
        Self { words: entries.keys().collect(), scores: entries.into_values().collect(), built_in }
    }

    /// A lexicon of words and scores. A repeated word gets the mean of its scores; zero means no entry.
    ///
    /// # Errors
    ///
    /// If a score is not finite, or if no word is left.
    pub fn from_pairs<W: Into<String>>(
        pairs: impl IntoIterator<Item = (W, f32)>,
    ) -> Result<Self, LexiconError> {
        let scores = means(pairs.into_iter().map(|(word, score)| (word.into(), score)));
        if scores.is_empty() {
            return Err(LexiconError::Empty);
        }
        Self::new(scores, false).checked()
    }

    /// Reads a lexicon, recognising its form:
    ///
    /// - a table with a word and a score on each line, parted by a tab, semicolon, bar, comma or space. A score
    ///   is a number or one of `positive`, `neutral` and `negative`. Other columns, lines above the first entry,
    ///   and comments (`# ` or `; `) are passed over;
    /// - the MPQA subjectivity lexicon, in which strongly subjective words score 2 and the others 1;
    /// - a folder with two [word lists](Self::from_word_lists) whose names start with `pos` and `neg`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is none of these, or has a line that does not fit the rest.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self, LexiconError> {
        let path = path.as_ref();
        if path.is_dir() {
            return Self::from_word_lists(file::list_in(path, "pos")?, file::list_in(path, "neg")?);
        }
        file::text_of(path)?.parse()
    }

    /// Reads a file of positive words and a file of negative ones, a word on each line. They score 1 and -1.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, or both are empty.
    pub fn from_word_lists(
        positive: impl AsRef<Path>,
        negative: impl AsRef<Path>,
    ) -> Result<Self, LexiconError> {
        let (positive, negative) = (file::text_of(positive.as_ref())?, file::text_of(negative.as_ref())?);
        let scored = |text, score| file::words(text).map(move |word| (word, score));
        Self::from_pairs(scored(&positive, 1.0).chain(scored(&negative, -1.0)))
    }

    /// This lexicon with its entries spelled as `cleaner` spells a text.
    ///
    /// An entry that does not come out as one term, such as a phrase, is left out. Entries that come out the
    /// same share the mean of their scores.
    #[must_use]
    pub fn cleaned(&self, cleaner: &Cleaner) -> Self {
        // One word has no language to tell.
        let (cleaner, mut scratch) = (cleaner.clone().with_languages(Default::default()), Scratch::default());
        let entries = self.iter().filter_map(|(entry, score)| {
            // Of a face that the tokenizer does not know, such as `s:`, cleanup would leave a letter.
            let is_whole = cleaner.options().pretokenized
                || tokenize(entry).count() == entry.split_whitespace().count()
                || tokenize(entry).all(|token| token.kind == RawKind::Word);
            let mut terms = cleaner.clean(entry, &mut scratch);
            let term = terms.next().filter(|_| is_whole && terms.len() == 0)?;
            Some((term.text.to_owned(), score))
        });
        Self::new(means(entries), self.built_in)
    }

    /// This lexicon with other scores for some terms, which are taken as they are spelled. Zero removes an entry,
    /// as does a score that is not finite.
    #[must_use]
    pub fn amended<W: Into<String>>(&self, scores: impl IntoIterator<Item = (W, f32)>) -> Self {
        let mut entries: BTreeMap<_, _> = self.iter().map(|(word, score)| (word.to_owned(), score)).collect();
        entries.extend(scores.into_iter().map(|(word, score)| (word.into(), score)));
        entries.retain(|_, &mut score| is_usable(score));
        Self::new(entries, self.built_in)
    }

    /// The built-in lexicon's emoticons and emoji, which belong to every language.
    pub fn symbols() -> Self {
        let is_word =
            |entry: &str| entry.starts_with(char::is_alphabetic) && entry.ends_with(char::is_alphabetic);
        let mut scores = built_in::scores();
        scores.retain(|entry, _| !is_word(entry));
        Self::new(scores, true)
    }

    /// The score of a term. It allocates nothing.
    ///
    /// A term with no entry of its own takes that of a plainer spelling: with no `#`, capital, skin tone or
    /// stretched letter (`#Awful`, `👍🏽`, `looove`, `:)))`). A phrase (`happy_birthday`) has the sum of its words'
    /// scores, and a word marked as negated (`not_good`) the opposite of its own.
    pub fn score(&self, term: &str) -> Option<f32> {
        self.word_score(term).or_else(|| {
            let sign = if term.starts_with("not_") { -1.0 } else { 1.0 };
            let words = term.contains(PHRASE_JOINER).then(|| term.split(PHRASE_JOINER))?;
            let scores = words
                .filter(|&word| word.len() > 1 && word != "not")
                .filter_map(|word| self.word_score(word));
            Some(sign * scores.sum::<f32>()).filter(|&sum| is_usable(sum))
        })
    }

    /// The score of the entry that is spelled exactly so.
    #[inline]
    pub fn entry(&self, word: &str) -> Option<f32> {
        self.words.id(word).map(|id| self.scores[id as usize])
    }

    fn word_score(&self, word: &str) -> Option<f32> {
        let id =
            self.words.id(word).or_else(|| spelling::find_plainer(word, |plain| self.words.id(plain)))?;
        Some(self.scores[id as usize])
    }

    /// The entries, in the order of their bytes.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, f32)> {
        self.words.iter().zip(self.scores.iter().copied())
    }

    /// Whether it comes from [`Lexicon::vader`] or [`Lexicon::vader_for`], cleaned or not.
    pub fn is_built_in(&self) -> bool {
        self.built_in
    }

    fn checked(self) -> Result<Self, LexiconError> {
        if self.words.len() != self.scores.len() {
            return Err(LexiconError::NoScores);
        }
        if let Some((word, score)) = self.iter().find(|&(_, score)| !is_usable(score)) {
            return Err(LexiconError::BadScore { word: word.into(), score });
        }
        Ok(self)
    }
}

impl Default for Lexicon {
    fn default() -> Self {
        Self::vader()
    }
}

impl std::fmt::Debug for Lexicon {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Lexicon")
            .field("entries", &self.scores.len())
            .field("built_in", &self.built_in)
            .finish()
    }
}

/// Parses the text of a table or of an MPQA file, as [`Lexicon::from_path`] does.
impl std::str::FromStr for Lexicon {
    type Err = LexiconError;

    fn from_str(text: &str) -> Result<Self, LexiconError> {
        let entries = file::entries(text)?;
        // Read as signed scores, ratings from 1 to 9 would make every post positive.
        let is_rating_scale = entries.len() >= 20
            && entries.iter().all(|entry| entry.1 >= 0.0)
            && entries.iter().any(|entry| entry.1 != entries[0].1);
        if is_rating_scale { Err(LexiconError::NotCentred) } else { Self::from_pairs(entries) }
    }
}

/// Each word's mean score, unless that is zero.
fn means(entries: impl Iterator<Item = (String, f32)>) -> BTreeMap<String, f32> {
    let mut totals = BTreeMap::<String, (f64, f64)>::new();
    for (word, score) in entries {
        let (sum, count) = totals.entry(word).or_default();
        *sum += f64::from(score);
        *count += 1.0;
    }
    let means = totals.into_iter().map(|(word, (sum, count))| (word, (sum / count) as f32));
    means.filter(|&(_, mean)| mean != 0.0).collect()
}

fn is_usable(score: f32) -> bool {
    score.is_finite() && score != 0.0
}

#[derive(Deserialize)]
struct Unchecked {
    words: Vocabulary,
    scores: Vec<f32>,
    built_in: bool,
}

impl TryFrom<Unchecked> for Lexicon {
    type Error = LexiconError;

    fn try_from(Unchecked { words, scores, built_in }: Unchecked) -> Result<Self, LexiconError> {
        Self { words, scores, built_in }.checked()
    }
}
