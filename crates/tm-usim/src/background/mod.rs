//! Chooses the posts that each target's model learns from.

mod filter;
mod hashtags;
mod selection;

use std::collections::HashMap;
use std::fmt;

pub use filter::PostFilter;
use hashtags::MediumHashtags;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
pub use selection::{Expansion, Selection};
use tm_corpus::Corpus;

use crate::target_index::TargetIndex;
use crate::{Error, Target};

/// One target's posts, as rising indices into the corpus.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Background {
    /// Posts that use the target.
    pub original: Vec<usize>,
    /// Posts that the [`Expansion`] added.
    pub added: Vec<usize>,
}

impl fmt::Debug for Background {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Background")
            .field("original", &self.original.len())
            .field("added", &self.added.len())
            .finish()
    }
}

impl Selection {
    /// The background of each target. The seed decides the random samples.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn backgrounds(
        &self,
        corpus: &Corpus,
        targets: &[Target],
        seed: u64,
    ) -> Result<Vec<Background>, Error> {
        self.check()?;
        let targets: Vec<Target> = targets.iter().map(|target| target.cleaned(corpus.cleaner())).collect();
        let hashtags = (self.expansion != Expansion::None).then(|| MediumHashtags::new(corpus, self));
        let accepts = |&post: &usize| corpus.get(post).is_some_and(|post| self.accepts(post));

        let background = |(target, mut posts): (&Target, Vec<usize>)| {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
            let is_noun = |post| corpus.get(post).and_then(|post| self.position(target, post)).is_some();
            posts.retain(|post| accepts(post) && (!self.nouns_only || is_noun(*post)));
            let mut shuffled = posts.clone();
            shuffled.shuffle(&mut rng);
            let spare = shuffled.split_off(self.max_posts.min(posts.len()));
            let original = sorted(shuffled);

            let related = hashtags.as_ref().map_or_else(Vec::new, |tags| tags.related(corpus, &original));
            let wanted = (self.added_share * original.len() as f64).ceil() as usize;
            let drawn = in_random_order(related.len(), &mut rng).map(|at| related[at]);
            let mut added: Vec<_> = drawn.filter(accepts).take(wanted).collect();
            if self.expansion == Expansion::Random {
                let others = in_random_order(corpus.len(), &mut rng);
                let others = others.filter(|post| posts.binary_search(post).is_err() && accepts(post));
                added = spare.into_iter().chain(others).take(added.len()).collect();
            }
            Background { original, added: sorted(added) }
        };
        Ok(targets.par_iter().zip(TargetIndex::new(corpus, &targets).posts).map(background).collect())
    }
}

fn sorted(mut posts: Vec<usize>) -> Vec<usize> {
    posts.sort_unstable();
    posts.shrink_to_fit();
    posts
}

/// The numbers below `count`, shuffled. It costs as much as is taken of it, however large `count` is.
fn in_random_order(count: usize, rng: &mut impl Rng) -> impl Iterator<Item = usize> {
    // Fisher and Yates's shuffle, with only the places that it has changed written down.
    let mut moved = HashMap::new();
    (0..count).map(move |next| {
        let drawn = rng.random_range(next..count);
        let displaced = moved.get(&next).copied().unwrap_or(next);
        moved.insert(drawn, displaced).unwrap_or(drawn)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_random_order_is_any_of_the_permutations() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let orders: Vec<Vec<_>> = (0..600).map(|_| in_random_order(4, &mut rng).collect()).collect();
        assert!(orders.iter().all(|order| sorted(order.clone()) == [0, 1, 2, 3]));
        assert_eq!(std::collections::HashSet::<_>::from_iter(orders).len(), 24);
    }
}
