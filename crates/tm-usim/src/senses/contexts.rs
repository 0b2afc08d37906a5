//! The uses of a word in a corpus, as numbers.

use std::cell::OnceCell;

use fearless_simd::{Level, dispatch};
use tm_algebra::{Dense, kernel};
use tm_corpus::Token;

use super::SenseFinder;
use crate::Target;
use crate::context::REACH;
use crate::target_index::TargetIndex;
use crate::word_vectors::{WordVectors, salience};

/// One target of an index.
pub(super) struct Word<'a> {
    pub finder: &'a SenseFinder<'a>,
    pub index: &'a TargetIndex,
    pub number: usize,
    pub target: &'a Target,
}

/// Some uses of a word.
pub(super) struct Contexts<'a> {
    pub vectors: &'a WordVectors,
    pub posts: Vec<usize>,
    /// The words round each use that have vectors, with how far after it they stand.
    pub neighbours: Vec<Vec<(isize, u32)>>,
    /// The direction of those words.
    pub topics: Dense,
    features: OnceCell<Vec<Vec<(usize, f32)>>>,
}

impl Contexts<'_> {
    /// A word is one feature anywhere in a context, another just before the use, and a third just after it.
    pub fn feature_count(&self) -> usize {
        3 * self.vectors.len()
    }

    /// The features of each use, once each, with their weights. A word with one topic never needs them.
    pub fn features(&self) -> &[Vec<(usize, f32)>] {
        let of_use = |neighbours: &Vec<(isize, u32)>| {
            let mut features = Vec::with_capacity(neighbours.len() + 2);
            for &(offset, word) in neighbours {
                features.push((3 * word as usize, salience(self.vectors.row(word).0, offset, 0.0, 0.0)));
                if offset.abs() == 1 {
                    features.push((3 * word as usize + 1 + usize::from(offset > 0), 1.0));
                }
            }
            features.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
            features.dedup_by_key(|feature| feature.0);
            features
        };
        self.features.get_or_init(|| self.neighbours.iter().map(of_use).collect())
    }
}

impl<'a> Word<'a> {
    pub fn matches(&self, token: Token) -> bool {
        self.index.matches(self.number, token)
    }

    /// The posts that use it.
    pub fn posts(&self) -> Vec<usize> {
        let is_trained = |&post: &usize| self.finder.corpus.get(post).is_some_and(|post| post.is_trained());
        self.index.posts[self.number].iter().copied().filter(is_trained).collect()
    }

    /// An even spread of those posts. It has no repeats, since the copies of one advert would pass for a sense, unless
    /// there is nothing else.
    pub fn sample(&self, most: usize) -> Vec<usize> {
        let (mut posts, repeats) = (self.posts(), self.finder.corpus.repeats());
        if posts.iter().any(|&post| !repeats.contains(post)) {
            posts.retain(|&post| !repeats.contains(post));
        }
        let count = posts.len().min(most);
        (0..count).map(|nth| posts[nth * posts.len() / count]).collect()
    }

    /// Of its first use in each of the posts.
    pub fn contexts(&self, posts: &[usize]) -> Contexts<'a> {
        let vectors = &self.finder.vectors;
        let neighbours: Vec<_> = posts.iter().map(|&post| self.neighbours(post)).collect();
        let id = self.target.forms().find_map(|form| vectors.id(form));
        let (target_rarity, target) = id.map(|id| vectors.row(id)).unwrap_or_default();
        let (mut topics, mut sum) =
            (Dense::zeros(posts.len(), vectors.dimensions()), Dense::zeros(1, vectors.dimensions()));
        let mut cosines = Vec::new();
        dispatch!(Level::new(), simd => {
            for (at, neighbours) in neighbours.iter().enumerate() {
                // All the cosines first, so that the vectors come from memory together.
                cosines.clear();
                for &(_, word) in neighbours {
                    cosines.push(kernel::dot(simd, vectors.row(word).1, target));
                }
                let sum = sum.row_mut(0);
                sum.fill(0.0);
                for (&(offset, word), &cosine) in neighbours.iter().zip(&cosines) {
                    let (rarity, vector) = vectors.row(word);
                    kernel::add_scaled(simd, sum, salience(rarity, offset, target_rarity, cosine), vector);
                }
                let length = kernel::dot(simd, sum, sum).sqrt().max(f32::MIN_POSITIVE);
                kernel::add_scaled(simd, topics.row_mut(at), length.recip(), sum);
            }
        });
        Contexts { vectors, posts: posts.to_vec(), neighbours, topics, features: OnceCell::new() }
    }

    fn neighbours(&self, post: usize) -> Vec<(isize, u32)> {
        let (mut words, mut position) = (Vec::with_capacity(64), None);
        let Some(post) = self.finder.corpus.get(post) else { return words };
        for (at, token) in (0_isize..).zip(post.tokens()) {
            if self.matches(token) {
                position = position.or(Some(at));
            } else if let Some(id) = *self.finder.ids.get(token) {
                words.push((at, id));
            }
        }
        words.retain_mut(|(at, _)| {
            *at -= position.unwrap_or(0);
            at.unsigned_abs() <= REACH
        });
        words
    }
}
