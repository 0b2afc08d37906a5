//! What a sentence encoder knows of a corpus's posts.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use ndarray::Array2;
use tm_corpus::{Corpus, RawKind, decode_entities, tokenize};
use tm_sentiment::Teacher;

use crate::Error;
use crate::file::Fingerprint;

/// A sentence encoder's vectors of a corpus's posts, or of some of them. Give them to [`Params::vectors`](crate::Params::vectors).
///
/// Training regresses the words' vectors from them, so the model needs no encoder afterwards. They come from any tool
/// as an array, or from a [`TextSample`].
#[derive(Clone)]
pub struct Vectors(Arc<Rows>);

struct Rows {
    /// How many posts the corpus must have.
    corpus_posts: usize,
    /// The index of each row's post, in rising order.
    posts: Vec<usize>,
    rows: Array2<f32>,
    teacher: Teacher,
}

impl Vectors {
    /// A row for each post of the corpus, in order.
    ///
    /// # Errors
    /// If it has no columns, or a value is not finite.
    pub fn new(rows: Array2<f32>) -> Result<Self, Error> {
        let (corpus_posts, rows) = (rows.nrows(), checked(rows)?);
        Ok(Self(Arc::new(Rows {
            corpus_posts,
            posts: (0..corpus_posts).collect(),
            rows,
            teacher: Teacher::default(),
        })))
    }

    pub(crate) fn check(&self, corpus: &Corpus) -> Result<(), Error> {
        let (rows, posts) = (self.0.corpus_posts, corpus.len());
        Error::unless(rows == posts, || {
            format!(
                "the vectors are of {rows} posts and the corpus has {posts}: give a row for each post, in order"
            )
        })
    }

    /// How many posts have a vector.
    pub(crate) fn len(&self) -> usize {
        self.0.posts.len()
    }

    /// The vector of the post at `index`, if it has one.
    pub(crate) fn get(&self, index: usize) -> Option<&[f32]> {
        self.0.rows.row(self.0.posts.binary_search(&index).ok()?).to_slice()
    }

    pub(crate) fn teacher(&self) -> &Teacher {
        &self.0.teacher
    }

    pub(crate) fn checksum(&self) -> u32 {
        Fingerprint::of(&(&self.0.posts, self.0.rows.as_slice())).finish()
    }
}

impl fmt::Debug for Vectors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Vectors").field("shape", &self.0.rows.dim()).finish_non_exhaustive()
    }
}

/// The same rows, each in one piece of memory.
fn checked(rows: Array2<f32>) -> Result<Array2<f32>, Error> {
    Error::unless(rows.ncols() > 0, || "the vectors have no columns".into())?;
    if let Some(((row, column), value)) = rows.indexed_iter().find(|(_, value)| !value.is_finite()) {
        return Err(Error::Parameter(format!(
            "the vectors have {value} in row {row}, column {column}, counting from 0"
        )));
    }
    Ok(if rows.is_standard_layout() { rows } else { rows.as_standard_layout().into_owned() })
}

/// A bounded sample of a corpus's texts, so that an encoder's time does not grow with the corpus. Push the text of
/// every post in the corpus's order, and then [`encode`](Self::encode).
///
/// ```
/// use tm_corpus::Corpus;
/// use tm_models::{Mstm, TextSample};
///
/// let texts = ["my flight is late", "the plane was delayed", "lovely cake"];
/// let mut sample = TextSample::default();
/// texts.iter().for_each(|text| sample.push(text));
/// // With `tm-encoder`, this is `encoder.encode(texts)`.
/// let lengths = |texts: &[&str]| ndarray::Array2::from_shape_fn((texts.len(), 1), |(row, _)| texts[row].len() as f32);
/// let vectors = sample.encode(|texts| Ok::<_, tm_models::Error>(lengths(texts)))?;
/// Mstm::params(2).vectors(vectors).fit(&Corpus::builder().min_count(1).build(texts)?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct TextSample {
    size: usize,
    posts: usize,
    /// The texts with the least hashes, each with its first post. So copies take one place, and no seed is needed.
    texts: BTreeMap<u32, (usize, String)>,
}

impl Default for TextSample {
    fn default() -> Self {
        Self::new(Self::DEFAULT_SIZE)
    }
}

impl TextSample {
    /// How many texts the default sample holds.
    pub const DEFAULT_SIZE: usize = 10_000;

    /// A sample of at most `size` distinct texts.
    pub fn new(size: usize) -> Self {
        Self { size, posts: 0, texts: BTreeMap::new() }
    }

    /// Offers the text of the next post.
    pub fn push(&mut self, text: &str) {
        let (post, hash) = (self.posts, Fingerprint::of(&text).finish());
        self.posts += 1;
        if self.texts.len() < self.size || self.texts.last_key_value().is_some_and(|(&last, _)| hash < last) {
            self.texts.entry(hash).or_insert_with(|| (post, without_addresses(text)));
            if self.texts.len() > self.size {
                self.texts.pop_last();
            }
        }
    }

    /// The vectors that `encode` gives the sample, a row for each text. It also gets a few hundred built-in texts, by
    /// which the vectors teach sentiment too.
    ///
    /// # Errors
    /// That of `encode`, or if it gives another number of rows, or as [`Vectors::new`].
    pub fn encode<E: From<Error>>(
        &self,
        encode: impl FnOnce(&[&str]) -> Result<Array2<f32>, E>,
    ) -> Result<Vectors, E> {
        let mut sample: Vec<_> = self.texts.values().map(|(post, text)| (*post, text.as_str())).collect();
        sample.sort_unstable();
        let (posts, mut texts): (Vec<_>, Vec<_>) = sample.into_iter().unzip();
        Teacher::anchors().for_each(|anchor| texts.push(anchor));
        let rows = checked(encode(&texts)?)?;
        Error::unless(rows.nrows() == texts.len(), || {
            format!("the encoder gave {} vectors for {} texts", rows.nrows(), texts.len())
        })?;
        let vectors: Vec<_> = rows.rows().into_iter().filter_map(|row| row.to_slice()).collect();
        let (of_posts, of_anchors) = vectors.split_at(posts.len());
        let teacher = Teacher::new(of_anchors, posts.iter().copied().zip(of_posts.iter().copied()))
            .map_err(Error::from)?;
        Ok(Vectors(Arc::new(Rows { corpus_posts: self.posts, posts, rows, teacher })))
    }
}

/// A text without its links and mentions, which cost an encoder many tokens and tell it nothing.
fn without_addresses(text: &str) -> String {
    let (text, mut kept, mut end) = (decode_entities(text), String::new(), 0);
    for address in tokenize(&text).filter(|token| matches!(token.kind, RawKind::Link | RawKind::Mention)) {
        kept.push_str(&text[end..address.start]);
        end = address.span().end;
    }
    kept + &text[end..]
}
