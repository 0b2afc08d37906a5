use std::error::Error;

use super::{Corpus, CorpusError, Draft, Filter, Phrases, intake, languages, phrases};
use crate::{Cleaner, Cleanup, Post};

/// The settings of a [`Corpus`]. Building runs on rayon's current pool, holds the text of only a few thousand
/// posts at a time, and gives the same corpus on any number of threads.
///
/// ```
/// use tm_corpus::Corpus;
///
/// let posts = ["Win a prize! https://example.com/1", "Lovely rain", "WIN a prize! https://example.com/2"];
/// let corpus = Corpus::builder().min_count(1).deduplicate(true).build(posts)?;
/// assert_eq!(corpus.len(), 3);
/// assert_eq!(corpus.get(2).and_then(|post| post.duplicate_of()), Some(0));
/// assert_eq!(corpus.token_count(), 4);
/// # Ok::<(), tm_corpus::CorpusError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct CorpusBuilder {
    cleaner: Option<Cleaner>,
    filter: Filter,
    phrases: Option<Phrases>,
}

impl CorpusBuilder {
    /// How text becomes terms: a [`Cleanup`], or a [`Cleaner`] such as a model's, which keeps the languages that it
    /// has.
    pub fn cleanup(mut self, cleanup: impl Into<Cleaner>) -> Self {
        self.cleaner = Some(cleanup.into());
        self
    }

    /// Words and hashtags that are seen fewer times are rare. The default is 2.
    pub fn min_count(mut self, count: u64) -> Self {
        self.filter.min_count = Some(count);
        self
    }

    /// Words and hashtags that stand in a larger share of the posts are set aside with the rare ones.
    /// The default is 1, which keeps all.
    pub fn max_post_share(mut self, share: f64) -> Self {
        self.filter.max_post_share = Some(share);
        self
    }

    /// Keeps only the most frequent `size` words, and as many hashtags. The others are rare.
    pub fn max_vocabulary(mut self, size: usize) -> Self {
        self.filter.max_vocabulary = Some(size);
        self
    }

    /// Trains on only the first of the posts that have the same terms. Links, mentions and retweet marks are
    /// gone by then, so a retweet is a duplicate of its source. Off by default.
    pub fn deduplicate(mut self, deduplicate: bool) -> Self {
        self.filter.deduplicate = deduplicate;
        self
    }

    /// Takes every setting of `filter` that this builder has not been given.
    pub fn or_filter(mut self, filter: &Filter) -> Self {
        self.filter = self.filter.or(filter);
        self
    }

    /// Learns which pairs of words belong together, and makes one term of each: `new_york`.
    pub fn phrases(mut self, phrases: Phrases) -> Self {
        self.phrases = Some(phrases);
        self
    }

    /// Trains only on posts in these languages, and on those too short to tell. An empty list keeps all.
    ///
    /// The codes are those of [`Language`](crate::Language), such as `eng` and `cmn`.
    pub fn languages(mut self, codes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.filter.languages = codes.into_iter().map(Into::into).collect();
        self
    }

    /// Builds a corpus of texts or [`Post`]s.
    ///
    /// # Errors
    /// If a setting is out of range, a post is longer than [`Corpus::MAX_POST_BYTES`], or there are more than
    /// 2³² − 1 posts or 2²⁸ distinct terms.
    pub fn build(&self, posts: impl IntoIterator<Item = impl Into<Post>>) -> Result<Corpus, CorpusError> {
        self.build_with(
            self.cleaner.clone().unwrap_or_default(),
            posts.into_iter().map(|post| Ok(post.into())),
        )
    }

    /// Builds a corpus from a source that can fail, such as a reader.
    ///
    /// # Errors
    /// The source's first error, or as [`build`](Self::build).
    pub fn try_build<P: Into<Post>, E: Into<Box<dyn Error + Send + Sync>>>(
        &self,
        posts: impl IntoIterator<Item = Result<P, E>>,
    ) -> Result<Corpus, CorpusError> {
        let posts =
            posts.into_iter().map(|post| post.map(P::into).map_err(|e| CorpusError::Source(e.into())));
        self.build_with(self.cleaner.clone().unwrap_or_default(), posts)
    }

    /// Builds a corpus of posts that are lists of tokens. Unless a cleanup was set it is
    /// [`Cleanup::pretokenized`]. White space inside a token becomes `_`.
    ///
    /// ```
    /// let corpus = tm_corpus::Corpus::builder().min_count(1).build_from_tokens([["New York", "#travel"]])?;
    /// assert_eq!((corpus.words().name(0), corpus.hashtags().name(0)), ("New_York", "#travel"));
    /// # Ok::<(), tm_corpus::CorpusError>(())
    /// ```
    ///
    /// # Errors
    /// As [`build`](Self::build).
    pub fn build_from_tokens<T: IntoIterator<Item = impl AsRef<str>>>(
        &self,
        posts: impl IntoIterator<Item = T>,
    ) -> Result<Corpus, CorpusError> {
        let posts = posts.into_iter().map(|tokens| {
            let mut text = String::new();
            for token in tokens {
                text.extend(token.as_ref().trim().chars().map(|c| if c.is_whitespace() { '_' } else { c }));
                text.push(' ');
            }
            Ok(text.into())
        });
        self.build_with(self.cleaner.clone().unwrap_or_else(|| Cleanup::pretokenized().into()), posts)
    }

    fn build_with(
        &self,
        mut cleaner: Cleaner,
        posts: impl Iterator<Item = Result<Post, CorpusError>>,
    ) -> Result<Corpus, CorpusError> {
        let (min_count, share, _) = self.filter.limits();
        CorpusError::unless(share > 0.0 && share <= 1.0, "max_post_share", "above 0 and at most 1", share)?;
        self.phrases.map_or(Ok(()), Phrases::check)?;
        let wanted = languages::parse(&self.filter.languages)?;
        let (mut names, mut stream, mut details) = intake::take_in(posts.fuse(), &cleaner)?;
        if !cleaner.knows_languages() {
            let found = languages::find(&stream, &names, &cleaner, min_count);
            cleaner = cleaner.with_languages(found);
        }
        details.foreign = languages::unwanted(&stream, &names, &cleaner.languages(), &wanted);
        if let Some(languages) = cleaner.marked_languages() {
            languages::mark_function_words(&mut stream, &mut names, languages)?;
        }
        phrases::join(&mut stream, &mut names, &cleaner.options().phrases)?;
        let mut draft = Draft::new(stream, details, self.filter.clone());
        if let Some(phrases) = self.phrases {
            // The cleaner is saved with a model, and must not hold words that are too rare for it.
            let phrases = Phrases { min_count: phrases.min_count.max(min_count), ..phrases };
            let learned = phrases.learn_and_join(&mut draft, &mut names, &cleaner.options().phrases)?;
            cleaner = cleaner.with_phrases(learned);
        }
        Ok(draft.finish(names.into_strings().each_ref(), cleaner))
    }
}
