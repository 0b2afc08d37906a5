//! Posts as token ids.
//!
//! A [`CorpusBuilder`] cleans posts into a `Draft`, whose terms are numbered as they were met. Finishing the
//! draft finds duplicates, counts the terms, applies the frequency limits and numbers the terms for good.
//!
//! `intake` spreads the cleaning over threads, `cache` is what one thread does, and `names` numbers new terms.
//! `stream` stores the tokens, and `details` all else that is known of a post. `repeats` finds near copies.
//! `languages` and `phrases` do what needs a whole post.
//! `ids` and `matrix_file` take words that are numbered already, and need no draft.

mod builder;
mod cache;
mod details;
mod draft;
mod error;
mod filter;
mod ids;
mod intake;
mod languages;
#[cfg(feature = "read")]
mod matrix_file;
mod names;
mod phrases;
mod repeats;
mod split;
mod stream;
mod view;

use std::fmt;
use std::sync::OnceLock;

pub use builder::CorpusBuilder;
use details::Details;
use draft::Draft;
pub use error::CorpusError;
pub use filter::Filter;
pub use phrases::Phrases;
pub use repeats::Repeats;
use stream::Stream;
pub use stream::{Token, TokenKind, Tokens};
pub use view::{PostView, Posts};

use crate::{Cleaner, Post, Vocabulary};

/// Posts as token ids, with their vocabularies. It holds every post that it was given, in order, and no raw
/// text. Ids go by falling frequency, and equally frequent terms by their bytes, unless the caller
/// [gave them](Self::from_ids).
///
/// ```
/// use tm_corpus::{Corpus, TokenKind};
///
/// let corpus = Corpus::from_texts(["The rain again #weather", "Rain, rain and wind #weather"])?;
/// assert_eq!(corpus.words().iter().collect::<Vec<_>>(), ["rain"]);
/// assert_eq!(corpus.counts(TokenKind::Word), [3]);
/// assert_eq!(corpus.vocabulary(TokenKind::Rare).name(0), "wind");
/// assert_eq!(corpus.token_count(), 5);
/// # Ok::<(), tm_corpus::CorpusError>(())
/// ```
#[derive(Clone)]
pub struct Corpus {
    cleaner: Cleaner,
    filter: Filter,
    /// One for each [`TokenKind`].
    vocabularies: [Vocabulary; 4],
    counts: [Vec<u64>; 4],
    stream: Stream,
    details: Details,
    has_text: bool,
    repeats: OnceLock<Repeats>,
}

impl Corpus {
    /// The longest text that a post may have: 4 MiB.
    pub const MAX_POST_BYTES: usize = 4 << 20;

    /// A builder with the default cleanup, under which terms that are seen once are rare.
    pub fn builder() -> CorpusBuilder {
        CorpusBuilder::default()
    }

    /// A corpus of texts or [`Post`]s, with the default settings.
    ///
    /// # Errors
    /// As [`CorpusBuilder::build`].
    pub fn from_texts(texts: impl IntoIterator<Item = impl Into<Post>>) -> Result<Self, CorpusError> {
        Self::builder().build(texts)
    }

    /// A corpus of the posts in a file of any format that [`Reader`](crate::Reader) knows, with the default settings.
    ///
    /// # Errors
    /// If the file cannot be read, or as [`CorpusBuilder::build`].
    #[cfg(feature = "read")]
    pub fn from_path(path: impl AsRef<std::path::Path>) -> Result<Self, CorpusError> {
        let reader = crate::Reader::open(&path, &crate::ReadOptions::default())
            .map_err(|error| CorpusError::Source(error.into()));
        let corpus = reader.and_then(|reader| Self::builder().try_build(reader));
        corpus.map_err(|error| error.in_file(path.as_ref()))
    }

    /// The number of posts.
    #[inline]
    pub fn len(&self) -> usize {
        self.stream.len()
    }

    /// Whether it has no posts.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether it was made of text. If it was made of [ids](Self::from_ids) or counts, all its tokens are words,
    /// whatever their names look like.
    pub fn has_text(&self) -> bool {
        self.has_text
    }

    /// The number of word and hashtag tokens in the posts that are trained on.
    pub fn token_count(&self) -> usize {
        self.counts(TokenKind::Word).iter().chain(self.counts(TokenKind::Hashtag)).sum::<u64>() as usize
    }

    /// The words within the frequency limits.
    pub fn words(&self) -> &Vocabulary {
        self.vocabulary(TokenKind::Word)
    }

    /// The hashtags within the frequency limits, each with its `#`.
    pub fn hashtags(&self) -> &Vocabulary {
        self.vocabulary(TokenKind::Hashtag)
    }

    /// The authors, in the order of their first posts. The anonymous author has the empty name.
    pub fn authors(&self) -> &Vocabulary {
        &self.details.authors.names
    }

    /// The names of one kind of token.
    #[inline]
    pub fn vocabulary(&self, kind: TokenKind) -> &Vocabulary {
        &self.vocabularies[kind as usize]
    }

    /// How often each id of one kind stands in the posts that are trained on.
    pub fn counts(&self, kind: TokenKind) -> &[u64] {
        &self.counts[kind as usize]
    }

    /// The cleaner that gives a new post the terms that it would have here, learned phrases included.
    pub fn cleaner(&self) -> &Cleaner {
        &self.cleaner
    }

    /// The settings that chose its posts and terms.
    pub fn filter(&self) -> &Filter {
        &self.filter
    }

    /// The posts that repeat an earlier one, among those that are [trained on](PostView::is_trained). The first
    /// call finds them, on rayon's current pool.
    pub fn repeats(&self) -> &Repeats {
        // Not found under the lock: a thread that waits for its tasks may take up another that asks again.
        self.repeats.get().unwrap_or_else(|| {
            let found = Repeats::of(self);
            self.repeats.get_or_init(|| found)
        })
    }

    /// The post at `index`, if there is one.
    #[inline]
    pub fn get(&self, index: usize) -> Option<PostView<'_>> {
        (index < self.len()).then_some(PostView { corpus: self, index })
    }

    /// Every post, in order. Skipping any number of them takes no time.
    #[inline]
    pub fn posts(&self) -> Posts<'_> {
        Posts { corpus: self, indices: 0..self.len() }
    }

    /// A corpus of some posts, in the order given. Duplicates, frequency limits and ids are worked out afresh,
    /// as if this corpus's [`cleaner`](Self::cleaner) had built it from those posts alone. Ids that the caller gave
    /// stay as they are.
    ///
    /// # Errors
    /// If an index is not less than [`len`](Self::len), or there are more than 2³² − 1 of them.
    pub fn select(&self, indices: impl IntoIterator<Item = usize>) -> Result<Self, CorpusError> {
        let check = |(place, index): (usize, usize)| match self.get(index) {
            None => Err(CorpusError::NoSuchPost { index, posts: self.len() }),
            Some(_) if place >= u32::MAX as usize => Err(CorpusError::TooLarge),
            Some(_) => Ok(index),
        };
        Ok(self.subset(&indices.into_iter().enumerate().map(check).collect::<Result<Vec<_>, _>>()?))
    }

    /// This corpus without the posts that it sets aside as duplicates or for their language. Split that, and no
    /// duplicate is scored, even in a split by author or by time.
    #[must_use]
    pub fn into_trained(self) -> Self {
        let trained: Vec<_> = (0..self.len()).filter(|&post| self.details.is_trained(post)).collect();
        if trained.len() == self.len() { self } else { self.subset(&trained) }
    }

    /// As [`select`](Self::select), of indices that are known to be in range.
    fn subset(&self, indices: &[usize]) -> Self {
        let (stream, details) = rayon::join(|| self.stream.select(indices), || self.details.select(indices));
        if !self.has_text {
            return Self::with_given_ids(self.words().clone(), stream, details, self.cleaner.clone());
        }
        let names = self.vocabularies.each_ref().map(Vocabulary::strings);
        Draft::new(stream, details, self.filter.clone()).finish(names, self.cleaner.clone())
    }
}

impl<'a> IntoIterator for &'a Corpus {
    type Item = PostView<'a>;
    type IntoIter = Posts<'a>;

    fn into_iter(self) -> Posts<'a> {
        self.posts()
    }
}

impl PartialEq for Corpus {
    fn eq(&self, other: &Self) -> bool {
        let Self { cleaner, filter, vocabularies, counts: _, stream, details, has_text, repeats: _ } = self;
        (cleaner, filter, vocabularies) == (&other.cleaner, &other.filter, &other.vocabularies)
            && (stream, details, has_text) == (&other.stream, &other.details, &other.has_text)
    }
}

impl fmt::Debug for Corpus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Corpus")
            .field("posts", &self.len())
            .field("tokens", &self.token_count())
            .field("words", &self.words().len())
            .field("hashtags", &self.hashtags().len())
            .field("authors", &self.authors().len())
            .finish_non_exhaustive()
    }
}
