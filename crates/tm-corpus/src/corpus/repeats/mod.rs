//! Finds the posts that repeat an earlier one: retweets, adverts and filled-in templates.
//!
//! Posts are compared by their bigrams, and MinHash picks the pairs that are worth comparing.

mod floods;
mod hashes;

use std::fmt;
use std::sync::Arc;

use rayon::prelude::*;

use super::{Corpus, PostView};
use hashes::TermHashes;

/// A near copy shares more than this much of the two posts' bigrams (Dice's coefficient).
const LEAST_SIMILARITY: f32 = 0.6;
/// Shorter posts are alike by chance, so they must be the same to count.
const LEAST_SHARED_BIGRAMS: usize = 6;
/// A corpus with fewer distinct texts keeps as many copies of each as bring it to this size: a sampler can make
/// nothing of three posts.
const FEWEST_POSTS: usize = 100;

/// A sketch has the least hash of a post's bigrams in each bin, and then a hash of the whole post.
const BINS: usize = 8;
type Sketch = [u32; BINS + 1];
const EMPTY_BIN: u32 = u32::MAX;

/// Which posts of a [`Corpus`] say again what an earlier one said, word for word or nearly. Default models count
/// them in their shares, and do not learn from them.
///
/// ```
/// let news = "the harbour bridge is closed to all traffic until further notice";
/// let corpus = tm_corpus::Corpus::from_texts([news, "lovely rain", &format!("RT @desk: {news} #ugh")])?;
/// assert!(corpus.repeats().all().iter().eq([2]));
/// # Ok::<(), tm_corpus::CorpusError>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Repeats {
    /// How many earlier copies each post has, up to 255.
    earlier_copies: Arc<[u8]>,
    /// With fewer earlier copies than this, a post is no repeat.
    allowed: u8,
}

impl Repeats {
    pub(super) fn of(corpus: &Corpus) -> Self {
        let mut copies = vec![0_u8; corpus.len()];
        let mut earlier_copies = Vec::with_capacity(corpus.len());
        for original in originals(corpus) {
            let copies = &mut copies[original as usize];
            earlier_copies.push(std::mem::replace(copies, copies.saturating_add(1)));
        }
        let distinct = corpus.posts().filter(|&post| earlier_copies[post.index()] == 0 && has_a_say(post));
        let allowed = FEWEST_POSTS / distinct.take(FEWEST_POSTS).count().max(1);
        Self { earlier_copies: earlier_copies.into(), allowed: allowed as u8 }
    }

    /// Every later copy. Otherwise a corpus of 50 distinct texts or fewer keeps some, so as to have about 100 posts.
    #[must_use]
    pub fn all(&self) -> Self {
        Self { allowed: 1, ..self.clone() }
    }

    /// Whether the post at `index` is a repeat.
    #[inline]
    pub fn contains(&self, index: usize) -> bool {
        self.earlier_copies.get(index).is_some_and(|&copies| copies >= self.allowed)
    }

    /// The indices of the repeats, in order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        (0..self.earlier_copies.len()).filter(|&index| self.contains(index))
    }
}

impl fmt::Debug for Repeats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Repeats").field("count", &self.iter().count()).finish_non_exhaustive()
    }
}

fn has_a_say(post: PostView) -> bool {
    post.is_trained() && post.tokens().next().is_some()
}

/// For each post the first of its chain of copies, which may be itself.
pub(super) fn originals(corpus: &Corpus) -> Vec<u32> {
    if !corpus.has_text {
        return (0..corpus.len() as u32).collect();
    }
    let mut originals = predecessors(corpus);
    (0..corpus.len()).for_each(|post| originals[post] = originals[originals[post] as usize]);
    originals
}

/// For each post an earlier one that it repeats, or else itself.
fn predecessors(corpus: &Corpus) -> Vec<u32> {
    let hashes = TermHashes::of(corpus);
    let post = |index: u32| PostView { corpus, index: index as usize };
    let posts = || (0..corpus.len() as u32).into_par_iter();
    let sketches: Vec<_> = posts().map(|index| hashes.sketch(post(index))).collect();
    let mut predecessors: Vec<_> = posts().collect();
    floods::join(corpus, &hashes, &mut predecessors);
    let (mut keyed, mut candidates) = (Vec::new(), Vec::new());
    // Exact copies go first, and then need no more comparing.
    for bin in (0..=BINS).rev() {
        let key = |index: u32| u64::from(sketches[index as usize][bin]) << 32 | u64::from(index);
        keyed.clear();
        keyed.extend((0..corpus.len() as u32).map(key));
        keyed.retain(|key| (key >> 32) as u32 != EMPTY_BIN);
        keyed.par_sort_unstable();
        // Each post meets only the last one with the same hash, which keeps the work linear.
        candidates.clear();
        candidates.resize(corpus.len(), None);
        for pair in keyed.windows(2).filter(|pair| pair[0] >> 32 == pair[1] >> 32) {
            candidates[pair[1] as u32 as usize] = Some(pair[0] as u32);
        }
        // In the order of the corpus both posts of a pair are mostly in the cache.
        (posts(), &mut predecessors, &candidates).into_par_iter().for_each_init(
            Default::default,
            |scratch, (later, predecessor, candidate)| {
                if let Some(earlier) = *candidate
                    && *predecessor == later
                    && may_be_alike([earlier, later].map(|index| &sketches[index as usize]))
                    && hashes.are_alike([earlier, later].map(post), scratch)
                {
                    *predecessor = earlier;
                }
            },
        );
    }
    predecessors
}

/// Near copies agree in about half of their bins. Other posts agree in one or two by a common bigram.
fn may_be_alike([a, b]: [&Sketch; 2]) -> bool {
    // No branch waits for a sketch, so those of many pairs are on their way from memory at once.
    let (mut filled, mut same) = (0, 0);
    for (&a, &b) in a.iter().zip(b) {
        filled += u32::from(a & b != EMPTY_BIN);
        same += u32::from((a == b) & (a != EMPTY_BIN));
    }
    (same >= 2) & (3 * same >= filled)
}

impl TermHashes {
    fn sketch(&self, post: PostView) -> Sketch {
        let mut sketch = [EMPTY_BIN; BINS + 1];
        if has_a_say(post) {
            sketch[BINS] = self.bigrams(post).fold(0, |whole: u32, hash| {
                let least = &mut sketch[hash as usize % BINS];
                *least = hash.min(*least);
                whole.wrapping_add(hash)
            });
        }
        sketch
    }

    fn are_alike(&self, posts: [PostView; 2], bigrams: &mut [Vec<u32>; 2]) -> bool {
        for (post, bigrams) in posts.into_iter().zip(&mut *bigrams) {
            bigrams.clear();
            bigrams.extend(self.bigrams(post));
            bigrams.sort_unstable();
        }
        let [a, b] = bigrams;
        let (mut i, mut j, mut shared) = (0, 0, 0);
        while i < a.len() && j < b.len() {
            shared += usize::from(a[i] == b[j]);
            (i, j) = (i + usize::from(a[i] <= b[j]), j + usize::from(b[j] <= a[i]));
        }
        let similarity = 2.0 * shared as f32 / (a.len() + b.len()) as f32;
        a == b || shared >= LEAST_SHARED_BIGRAMS && similarity > LEAST_SIMILARITY
    }
}
