//! Sentiment lexicons: words with signed scores.

mod built_in;
mod file;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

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
    scores: BTreeMap<String, f32>,
    built_in: bool,
}

impl Lexicon {
    /// The built-in English lexicon: VADER's 7,500 words and emoticons, and 130 emoji and faces of our own.
    ///
    /// Of a key that VADER repeats, in any letter case, the last row counts, as it does in VADER itself. The
    /// two that it gives both signs, `D:` and `D=`, are read as frowns.
    pub fn vader() -> Self {
        let mut scores = BTreeMap::new();
        scores.extend(built_in::entries());
        Self { scores, built_in: true }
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
        Unchecked { scores, built_in: false }.try_into()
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

    /// The score of a term. A hashtag with no entry of its own has that of the word that it spells.
    pub fn score(&self, term: &str) -> Option<f32> {
        self.scores.get(term).or_else(|| self.scores.get(term.strip_prefix('#')?)).copied()
    }

    /// The entries, in the order of their bytes.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, f32)> {
        self.scores.iter().map(|(word, &score)| (word.as_str(), score))
    }

    /// Whether this is [`Lexicon::vader`], cleaned or not.
    pub fn is_built_in(&self) -> bool {
        self.built_in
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

#[derive(Deserialize)]
struct Unchecked {
    scores: BTreeMap<String, f32>,
    built_in: bool,
}

impl TryFrom<Unchecked> for Lexicon {
    type Error = LexiconError;

    fn try_from(Unchecked { scores, built_in }: Unchecked) -> Result<Self, LexiconError> {
        match scores.iter().find(|&(_, &score)| !score.is_finite() || score == 0.0) {
            Some((word, &score)) => Err(LexiconError::BadScore { word: word.clone(), score }),
            None => Ok(Self { scores, built_in }),
        }
    }
}

/// Why a [`Lexicon`] could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names say it all")]
pub enum LexiconError {
    /// A file or folder could not be read.
    #[error("cannot read the lexicon {}", path.display())]
    Io { path: PathBuf, source: std::io::Error },
    /// A file is over the limit of 128 MiB.
    #[error("the lexicon {} is over the limit of {} MiB", path.display(), file::MAX_BYTES >> 20)]
    TooLarge { path: PathBuf },
    /// A file is in another encoding.
    #[error("line {line} of the lexicon {} is not UTF-8: save the file as UTF-8", path.display())]
    NotUtf8 { path: PathBuf, line: usize },
    /// A folder does not hold a pair of word lists.
    #[error("the folder {} needs one word list named pos... and one named neg...", path.display())]
    NoWordLists { path: PathBuf },
    /// No column of scores was found.
    #[error(
        "the lexicon has no scores: give a word and a score on each line, or a folder that holds the word \
         lists positive.txt and negative.txt"
    )]
    NoScores,
    /// A line does not fit the rest of its file.
    #[error("line {line} of the lexicon is not a word and a score: {text:?}")]
    BadLine { line: usize, text: String },
    /// A score cannot be used.
    #[error("the lexicon gives {word:?} the score {score}")]
    BadScore { word: String, score: f32 },
    /// A file's scores are ratings on a scale that is not centred on zero.
    #[error("the lexicon has no score below zero: subtract its scale's neutral value from every score")]
    NotCentred,
    /// There is no entry.
    #[error("the lexicon has no word with a score other than zero")]
    Empty,
}
