use std::fmt;
use std::io::{Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use tm_corpus::{Cleaner, SavedCleaner, Scratch, Step, Term};
use tm_models::file::{Format, Reservation};

use crate::context::Context;
use crate::methods::Fitted;
use crate::{Error, Similarity, Target, Usage, UsageModel, UsimParams, target};

const FORMAT: Format = Format { name: "usage similarity model", tag: *b"usim", version: 2 };

/// A fitted model of how some words are used. Ask it through [`UsageModel`].
///
/// ```
/// use tm_usim::{Target, Usage, UsageModel, Usim};
///
/// let posts = ["cold beer and wine at the bar", "a bar of dark chocolate with nuts"];
/// let corpus = tm_corpus::Corpus::from_texts(posts.repeat(10))?;
/// let model = Usim::params().fit(&corpus, &[Target::new("bar")])?;
///
/// let both = Usage::new("bar", "beer at the bar, and after that I had a bar of chocolate");
/// let snack = Usage::new("bar", "dark chocolate bars");
/// assert!(model.compare_usages(both.nth(1), snack)?.cosine > model.compare_usages(both, snack)?.cosine);
/// # Ok::<(), tm_usim::Error>(())
/// ```
#[derive(Clone)]
pub struct Usim {
    cleaner: Cleaner,
    parts: Parts,
}

impl fmt::Debug for Usim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Usim")
            .field("targets", &self.targets().len())
            .field("cleaner", &self.cleaner)
            .finish_non_exhaustive()
    }
}

/// What is saved after the cleaner.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Parts {
    /// In the order of their lemmas, as `fitted` numbers them.
    targets: Vec<Target>,
    /// The lemmas with too little background, in order, and how many posts use each.
    lacking: Vec<(String, usize)>,
    fitted: Fitted,
}

/// Parts from a file, which fit together.
#[derive(Deserialize)]
#[serde(try_from = "Parts")]
struct Checked(Parts);

impl TryFrom<Parts> for Checked {
    type Error = &'static str;

    fn try_from(parts: Parts) -> Result<Self, Self::Error> {
        let is_sound = parts.targets.is_sorted_by(|a, b| a.lemma() < b.lemma())
            && parts.lacking.is_sorted()
            && parts.fitted.embedding().is_sound(parts.targets.len());
        if is_sound { Ok(Self(parts)) } else { Err("its tables do not fit together") }
    }
}

impl Usim {
    /// The default settings.
    pub fn params() -> UsimParams {
        UsimParams::default()
    }

    pub(crate) fn new(
        cleaner: Cleaner,
        targets: Vec<Target>,
        lacking: Vec<(String, usize)>,
        fitted: Fitted,
    ) -> Self {
        Self { cleaner, parts: Parts { targets, lacking, fitted } }
    }

    /// The targets that had enough background, in the order of their lemmas.
    pub fn targets(&self) -> &[Target] {
        &self.parts.targets
    }

    /// Writes the model to a file. If that fails, a file that was there stays whole.
    ///
    /// # Errors
    /// If the file cannot be written, or holds something that is no such model.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(FORMAT.save(&(&self.cleaner, &self.parts), path.as_ref())?)
    }

    /// Makes sure, before the work, that [`save`](Self::save) could write to `path`, and keeps others from reserving
    /// the file there.
    ///
    /// # Errors
    /// As [`save`](Self::save), or if the file is reserved already.
    pub fn reserve(path: impl AsRef<Path>) -> Result<Reservation, Error> {
        Ok(FORMAT.reserve(path.as_ref())?)
    }

    /// Reads a model from a file.
    ///
    /// # Errors
    /// If the file cannot be read, is damaged, is no such model, or comes from a later release.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::restore(FORMAT.load(path.as_ref())?, None)
    }

    /// Writes what [`save`](Self::save) does.
    ///
    /// # Errors
    /// If the writer fails.
    pub fn write_to(&self, writer: impl Write) -> Result<(), Error> {
        Ok(FORMAT.write(&(&self.cleaner, &self.parts), writer)?)
    }

    /// Reads a model from any source.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn read_from(reader: impl Read) -> Result<Self, Error> {
        Self::restore(FORMAT.read(reader)?, None)
    }

    /// Reads a model whose corpus was cleaned with a [`Step`] of your own.
    ///
    /// # Errors
    /// If the step is another, or as [`load`](Self::load).
    pub fn read_with_step(reader: impl Read, step: Step) -> Result<Self, Error> {
        Self::restore(FORMAT.read(reader)?, Some(step))
    }

    fn restore(
        (cleaner, Checked(parts)): (SavedCleaner, Checked),
        step: Option<Step>,
    ) -> Result<Self, Error> {
        Ok(Self { cleaner: cleaner.restore(step)?, parts })
    }

    fn number(&self, lemma: &str) -> Result<usize, Error> {
        let (lemma, Parts { targets, lacking, .. }) = (target::key(lemma), &self.parts);
        targets.binary_search_by(|target| target.lemma().cmp(&lemma)).map_err(|_| {
            match lacking.binary_search_by(|(name, _)| name.cmp(&lemma)) {
                Ok(at) => Error::TooLittleBackground { lemma, posts: lacking[at].1 },
                Err(_) => Error::UnknownLemma(lemma),
            }
        })
    }
}

impl UsageModel for Usim {
    fn vector(&self, Usage { lemma, text, occurrence }: Usage) -> Result<Vec<f32>, Error> {
        let number = self.number(lemma)?;
        let (target, mut scratch) = (&self.parts.targets[number], Scratch::default());
        let terms: Vec<Term> = self.cleaner.clean(text, &mut scratch).collect();
        let positions = (0..terms.len()).filter(|&at| target.matches(terms[at].text));
        let position = positions.clone().nth(occurrence).ok_or_else(|| match positions.count() {
            0 => Error::TargetAbsent { lemma: lemma.into(), beginning: text.chars().take(40).collect() },
            found => Error::NoSuchOccurrence { lemma: lemma.into(), occurrence, found },
        })?;
        Ok(self.parts.fitted.embedding().vector(number, &Context::new(target, &terms, position)))
    }

    fn similarity(&self, a: &[f32], b: &[f32]) -> Similarity {
        Similarity { scale: self.parts.fitted.embedding().scale(), ..Similarity::between(a, b) }
    }
}
