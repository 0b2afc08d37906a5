//! The settings by which backgrounds are chosen.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use tm_corpus::PostView;

use crate::context::Context;
use crate::error::require;
use crate::{Error, PartOfSpeech, PostFilter, RuleTagger, Tagger, Target};

/// What is added to the posts that use a target: the paper's three backgrounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Expansion {
    /// Nothing: ORIGINAL.
    #[default]
    None,
    /// Posts that share a hashtag of medium frequency with them: EXPANDED.
    Hashtags,
    /// As many posts as `Hashtags` would add, drawn at random: RANDEXPANDED. They are further uses of the
    /// target as long as [`Selection::max_posts`] has left some over, and then any posts.
    Random,
}

/// How each target's background is chosen from a corpus.
///
/// The corpus's own settings see to the rest of the paper's preparation: its language filter and its
/// replacements. Posts that it does not train on are never chosen.
///
/// ```
/// use tm_usim::{Expansion, Selection, Target};
///
/// let posts = ["papers due #exams", "no sleep #exams", "no sleep #cats", "loud #cats"];
/// let corpus = tm_corpus::Corpus::from_texts(posts)?;
/// let selection = Selection::default().expansion(Expansion::Hashtags).uses(2..=9);
/// let background = &selection.backgrounds(&corpus, &[Target::new("paper")], 7)?[0];
/// assert_eq!((&background.original[..], &background.added[..]), (&[0][..], &[1][..]));
/// # Ok::<(), tm_usim::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Selection {
    pub(super) nouns_only: bool,
    filter: Option<PostFilter>,
    tagger: Arc<dyn Tagger>,
    pub(super) max_posts: usize,
    pub(super) expansion: Expansion,
    pub(super) added_share: f64,
    pub(super) uses_an_hour: RangeInclusive<f64>,
    pub(super) uses: RangeInclusive<u64>,
}

impl Default for Selection {
    fn default() -> Self {
        Self {
            nouns_only: false,
            filter: None,
            tagger: Arc::new(RuleTagger::new()),
            max_posts: 100_000,
            expansion: Expansion::None,
            added_share: 0.04,
            uses_an_hour: 10.0..=35.0,
            uses: 10..=500,
        }
    }
}

impl Selection {
    /// Whether only the uses that the tagger calls nouns count, as in the paper. Off by default.
    pub fn nouns_only(self, nouns_only: bool) -> Self {
        Self { nouns_only, ..self }
    }

    /// Takes only the posts that pass.
    pub fn filter(self, filter: PostFilter) -> Self {
        Self { filter: Some(filter), ..self }
    }

    /// What serves [`nouns_only`](Self::nouns_only) and the [`filter`](Self::filter). The default is [`RuleTagger`].
    pub fn tagger(self, tagger: impl Tagger + 'static) -> Self {
        Self { tagger: Arc::new(tagger), ..self }
    }

    /// A target that more posts use gets a random sample of this size. The default is 100,000.
    pub fn max_posts(self, max_posts: usize) -> Self {
        Self { max_posts, ..self }
    }

    /// What is added to those posts. The default is nothing.
    pub fn expansion(self, expansion: Expansion) -> Self {
        Self { expansion, ..self }
    }

    /// The most that is added, as a share of those posts, rounded up. The default is the paper's 0.04.
    pub fn added_share(self, added_share: f64) -> Self {
        Self { added_share, ..self }
    }

    /// A hashtag's medium frequency if most posts have times. The default is the paper's 10 to 35.
    pub fn uses_an_hour(self, uses_an_hour: RangeInclusive<f64>) -> Self {
        Self { uses_an_hour, ..self }
    }

    /// A hashtag's medium frequency otherwise, in the whole corpus. The default is 10 to 500.
    pub fn uses(self, uses: RangeInclusive<u64>) -> Self {
        Self { uses, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let Self { max_posts, added_share: share, uses_an_hour: band, .. } = self;
        require(*max_posts > 0, "the most posts of a background", "1 or more", max_posts)?;
        require(share.is_finite() && *share >= 0.0, "the added share", "0 or more", share)?;
        let found = format_args!("{} to {}", band.start(), band.end());
        require(!band.is_empty(), "a hashtag's medium frequency", "from a number up to another", found)
    }

    /// The context of a post's first use of the target, or the post's beginning if it has none.
    pub(crate) fn context<'a>(&self, target: &'a Target, post: PostView<'a>) -> Context<'a> {
        Context::new(target, &post.terms().collect::<Vec<_>>(), self.position(target, post).unwrap_or(0))
    }

    pub(super) fn accepts(&self, post: PostView<'_>) -> bool {
        post.is_trained() && self.filter.as_ref().is_none_or(|filter| filter.accepts(post, &*self.tagger))
    }

    pub(super) fn position(&self, target: &Target, post: PostView<'_>) -> Option<usize> {
        let tags = self.nouns_only.then(|| self.tagger.tag(post));
        let counts = |at| tags.as_ref().is_none_or(|tags| tags.get(at) == Some(&PartOfSpeech::Noun));
        post.terms().enumerate().position(|(at, term)| counts(at) && target.matches(term.text))
    }
}

impl fmt::Debug for Selection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Selection")
            .field("nouns_only", &self.nouns_only)
            .field("max_posts", &self.max_posts)
            .field("expansion", &self.expansion)
            .finish_non_exhaustive()
    }
}
