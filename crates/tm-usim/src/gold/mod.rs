//! Pairs of posts, people's ratings of them, and how well a model agrees with those.

mod annotators;
mod evaluation;

use std::collections::HashMap;
use std::fmt;
use std::io::Read;
use std::path::Path;

pub use evaluation::{Evaluation, Score, Sweep};
use tm_corpus::{Post, ReadError, ReadOptions, Reader, Vocabulary, is_missing};

use crate::error::require;
use crate::{Error, Target, Usage, target};

/// Two posts that use one word.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Pair {
    /// The word's dictionary form.
    pub lemma: String,
    /// The first post.
    pub text1: String,
    /// The second post.
    pub text2: String,
}

impl Pair {
    /// A pair of these texts.
    pub fn new(lemma: impl Into<String>, text1: impl Into<String>, text2: impl Into<String>) -> Self {
        Self { lemma: lemma.into(), text1: text1.into(), text2: text2.into() }
    }

    pub(crate) fn usages(&self) -> [Usage<'_>; 2] {
        [&self.text1, &self.text2].map(|text| Usage::new(&self.lemma, text))
    }
}

/// One judgement of a pair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rating<'a> {
    /// On any scale on which higher is more alike.
    pub value: f64,
    /// Who gave it, if that is known.
    pub annotator: Option<&'a str>,
    /// The set of pairs with which it was handed out, if that is known.
    pub batch: Option<&'a str>,
}

impl From<f64> for Rating<'_> {
    fn from(value: f64) -> Self {
        Self { value, annotator: None, batch: None }
    }
}

/// One row of the table that [`Pairs`] were read from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// From the table's column of ids, or else the row's number.
    pub id: String,
    /// The index of its pair in [`Pairs::as_slice`].
    pub pair: usize,
}

/// A [`Rating`] with numbers for names.
#[derive(Clone, Copy, Debug)]
struct Judgement {
    pair: usize,
    value: f64,
    annotator: Option<u32>,
    batch: Option<u32>,
}

/// Distinct pairs in the order in which they came, with any ratings.
///
/// ```
/// let table = "lemma,text1,text2,annotator,rating\n\
///              bar,a gold bar,the hotel bar,a,1\n\
///              bar,a gold bar,the hotel bar,b,2\n";
/// let pairs = tm_usim::Pairs::read(table.as_bytes(), &Default::default())?;
/// assert_eq!(pairs.as_slice().len(), 1);
/// assert!(pairs.rows().iter().map(|row| (&*row.id, row.pair)).eq([("1", 0), ("2", 0)]));
/// assert_eq!(pairs.mean_ratings(), [Some(1.5)]);
/// # Ok::<(), tm_usim::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Pairs {
    pairs: Vec<Pair>,
    numbers: HashMap<Pair, usize>,
    rows: Vec<Row>,
    judgements: Vec<Judgement>,
    annotators: Vocabulary,
    batches: Vocabulary,
}

impl fmt::Debug for Pairs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pairs")
            .field("pairs", &self.pairs.len())
            .field("ratings", &self.rating_count())
            .field("annotators", &self.annotators.len())
            .finish_non_exhaustive()
    }
}

impl Pairs {
    /// Reads a table with the columns `lemma`, `text1` and `text2`, and perhaps `id`, `rating`, `annotator` and
    /// `batch`, in any format that [`Reader`] knows. A rating that is empty, `NA`, `N/A`, `#N/A`, `NaN` or `null` is
    /// none. The columns that `options` names are ignored.
    ///
    /// # Errors
    /// If the file cannot be read, lacks a column, or has a rating that is no number.
    pub fn from_path(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, Error> {
        Self::from_rows(Reader::open(path, &with_columns(options))?)
    }

    /// Reads such a table from any source.
    ///
    /// # Errors
    /// As [`from_path`](Self::from_path).
    pub fn read(source: impl Read + Send, options: &ReadOptions) -> Result<Self, Error> {
        Self::from_rows(Reader::new(source, &with_columns(options))?)
    }

    fn from_rows(rows: impl Iterator<Item = Result<Post, ReadError>>) -> Result<Self, Error> {
        let mut pairs = Self::default();
        for (row, post) in (1..).zip(rows) {
            let Post { id, text, extra, .. } = post?;
            let cell =
                |column: usize| extra.get(column).map(|cell| cell.trim()).filter(|cell| !cell.is_empty());
            let pair = Pair::new(cell(0).unwrap_or_default(), text.trim(), cell(1).unwrap_or_default());
            let number = pairs.insert(pair.clone());
            pairs.rows.push(Row { id, pair: number });
            if let Some(rating) = cell(2).filter(|cell| !is_missing(cell)) {
                let refusal = || Error::Rating { row, found: rating.chars().take(40).collect() };
                let value = rating.replace(',', ".").parse().map_err(|_| refusal())?;
                pairs
                    .rate(pair, Rating { value, annotator: cell(3), batch: cell(4) })
                    .map_err(|_| refusal())?;
            }
        }
        Ok(pairs)
    }

    /// Adds a pair unless it is there, and returns its index. The order of the two texts matters.
    pub fn insert(&mut self, pair: Pair) -> usize {
        *self.numbers.entry(pair).or_insert_with_key(|pair| {
            self.pairs.push(pair.clone());
            self.pairs.len() - 1
        })
    }

    /// Adds a rating, which may be a bare number, and its pair if that is new.
    ///
    /// # Errors
    /// If the rating is not a number, or is beyond a billion either way.
    pub fn rate<'a>(&mut self, pair: Pair, rating: impl Into<Rating<'a>>) -> Result<(), Error> {
        let Rating { value, annotator, batch } = rating.into();
        require(value.abs() <= 1e9, "a rating", "a number within a billion of 0", value)?;
        let pair = self.insert(pair);
        let annotator = annotator.map(|name| self.annotators.intern(name));
        let batch = batch.map(|name| self.batches.intern(name));
        self.judgements.push(Judgement { pair, value, annotator, batch });
        Ok(())
    }

    /// The pairs.
    pub fn as_slice(&self) -> &[Pair] {
        &self.pairs
    }

    /// Every row that was read, in order, whether or not an earlier one has the same pair.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// A [`Target::new`] for each lemma, in order of appearance.
    pub fn targets(&self) -> Vec<Target> {
        let lemmas: Vocabulary = self.pairs.iter().map(|pair| target::key(&pair.lemma)).collect();
        lemmas.iter().map(Target::new).collect()
    }

    /// The distinct texts, in order of appearance. They are uses of the targets, so they make good background.
    pub fn texts(&self) -> impl Iterator<Item = &str> + Send {
        let mut seen = std::collections::HashSet::new();
        self.pairs
            .iter()
            .flat_map(Pair::usages)
            .map(|usage| usage.text)
            .filter(move |&text| seen.insert(text))
    }

    /// How many ratings there are.
    pub fn rating_count(&self) -> usize {
        self.judgements.len()
    }

    /// Each pair's mean rating, if it has any.
    pub fn mean_ratings(&self) -> Vec<Option<f64>> {
        let mut means = vec![Mean::default(); self.pairs.len()];
        self.judgements.iter().for_each(|judgement| means[judgement.pair].add(judgement.value, 1.0));
        means.into_iter().map(Mean::get).collect()
    }
}

fn with_columns(options: &ReadOptions) -> ReadOptions {
    ReadOptions {
        text: Some("text1".into()),
        author: None,
        id: None,
        time: None,
        extra: vec!["lemma".into(), "text2".into()],
        optional: vec!["rating".into(), "annotator".into(), "batch".into()],
        header: Some(true),
        plain_text: false,
        ignore_time: true,
        ..options.clone()
    }
}

/// A weighted mean in the making.
#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f64,
    weight: f64,
}

impl Mean {
    fn add(&mut self, value: f64, weight: f64) {
        self.sum += value * weight;
        self.weight += weight;
    }

    fn get(self) -> Option<f64> {
        (self.weight > 0.0).then(|| self.sum / self.weight)
    }
}
