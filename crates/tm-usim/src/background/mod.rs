//! Chooses the posts that each target's model learns from.

mod filter;
mod hashtags;

use std::collections::HashMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub use filter::PostFilter;
use hashtags::MediumHashtags;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use tm_corpus::{Corpus, PostView};

use crate::context::Context;
use crate::error::require;
use crate::token_table::TokenTable;
use crate::{Error, PartOfSpeech, RuleTagger, Tagger, Target, target};

/// What is added to the posts that use a target: the paper's three backgrounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
/// let selection = Selection { expansion: Expansion::Hashtags, uses: 2..=9, ..Selection::default() };
/// let background = &selection.backgrounds(&corpus, &[Target::new("paper")], 7)?[0];
/// assert_eq!((&background.original[..], &background.added[..]), (&[0][..], &[1][..]));
/// # Ok::<(), tm_usim::Error>(())
/// ```
#[derive(Clone)]
pub struct Selection {
    /// Count only the uses that the tagger calls nouns, as the paper does. Off by default.
    pub nouns_only: bool,
    /// Take only the posts that pass. The default is none.
    pub filter: Option<PostFilter>,
    /// Serves `nouns_only` and `filter`. The default is [`RuleTagger`].
    pub tagger: Arc<dyn Tagger>,
    /// A target that more posts use gets a random sample of this size. The default is 100,000.
    pub max_posts: usize,
    /// What is added to those posts.
    pub expansion: Expansion,
    /// The most that is added, as a share of those posts, rounded up. The default is the paper's 0.04.
    pub added_share: f64,
    /// A hashtag's medium frequency if most posts have times. The default is the paper's 10 to 35.
    pub uses_an_hour: RangeInclusive<f64>,
    /// A hashtag's medium frequency otherwise, in the whole corpus. The default is 10 to 500.
    pub uses: RangeInclusive<u64>,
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

/// One target's posts, as rising indices into the corpus.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Background {
    /// Posts that use the target.
    pub original: Vec<usize>,
    /// Posts that the [`Expansion`] added.
    pub added: Vec<usize>,
}

impl Selection {
    /// The background of each target. The seed decides the random samples.
    ///
    /// # Errors
    /// If `added_share` is negative or not finite.
    pub fn backgrounds(
        &self,
        corpus: &Corpus,
        targets: &[Target],
        seed: u64,
    ) -> Result<Vec<Background>, Error> {
        let share = self.added_share;
        require(share.is_finite() && share >= 0.0, "the added share", "0 or more", share)?;
        let targets: Vec<Target> = targets.iter().map(|target| target.cleaned(corpus.cleaner())).collect();
        let hashtags = (self.expansion != Expansion::None).then(|| MediumHashtags::new(corpus, self));

        let background = |(target, mut posts): (&Target, Vec<usize>)| {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
            let accepts = |post: &usize| self.accepts(corpus.post(*post));
            posts.retain(|post| accepts(post) && self.position(target, corpus.post(*post)).is_some());
            let mut shuffled = posts.clone();
            shuffled.shuffle(&mut rng);
            let spare = shuffled.split_off(self.max_posts.min(posts.len()));
            let original = sorted(shuffled);

            let mut added = hashtags.as_ref().map_or_else(Vec::new, |tags| tags.related(corpus, &original));
            added.retain(accepts);
            added.shuffle(&mut rng);
            added.truncate((share * original.len() as f64).ceil() as usize);
            if self.expansion == Expansion::Random {
                let mut others: Vec<usize> = (0..corpus.len()).collect();
                others.shuffle(&mut rng);
                let others =
                    others.into_iter().filter(|post| posts.binary_search(post).is_err() && accepts(post));
                added = spare.into_iter().chain(others).take(added.len()).collect();
            }
            Background { original, added: sorted(added) }
        };
        Ok(targets.par_iter().zip(posts_with(corpus, &targets)).map(background).collect())
    }

    /// The context of a post's first use of the target, or the post's beginning if it has none.
    pub(crate) fn context<'a>(&self, target: &Target, post: PostView<'a>) -> Context<'a> {
        Context::new(target, &post.terms().collect::<Vec<_>>(), self.position(target, post).unwrap_or(0))
    }

    fn accepts(&self, post: PostView) -> bool {
        post.is_trained() && self.filter.as_ref().is_none_or(|filter| filter.accepts(post, &*self.tagger))
    }

    fn position(&self, target: &Target, post: PostView) -> Option<usize> {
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

fn sorted(mut posts: Vec<usize>) -> Vec<usize> {
    posts.sort_unstable();
    posts
}

/// The posts that have each target, found in one pass however many targets there are.
fn posts_with(corpus: &Corpus, targets: &[Target]) -> Vec<Vec<usize>> {
    let mut by_form = HashMap::<&str, Vec<usize>>::new();
    for (number, target) in targets.iter().enumerate() {
        target.forms().for_each(|form| by_form.entry(form).or_default().push(number));
    }
    let by_token = TokenTable::new(corpus, |name, _| {
        let name = name.to_lowercase();
        target::parts(&name).filter_map(|part| by_form.get(part)).flatten().copied().collect::<Vec<_>>()
    });
    let mut posts = vec![Vec::new(); targets.len()];
    for post in corpus.posts() {
        post.tokens()
            .flat_map(|token| by_token.get(token))
            .for_each(|&number| posts[number].push(post.index()));
    }
    posts.iter_mut().for_each(Vec::dedup);
    posts
}
