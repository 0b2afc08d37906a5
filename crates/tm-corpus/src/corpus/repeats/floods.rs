//! Floods: one template or quotation in a good part of the corpus.
//!
//! Two copies with many slots, or with long comments, may share under half of their bigrams. But so many copies make
//! their fixed part stand out from the whole corpus.

use hashbrown::{HashMap, HashSet};
use rayon::prelude::*;

use super::has_a_say;
use super::hashes::{TermHashes, mix};
use crate::{Corpus, PostView};

/// A bigram is *fixed* if it is in so many of the posts and such a share of them, and if one of its terms hardly
/// comes without the other. Common bigrams such as `of the` fail the last.
const LEAST_POSTS: usize = 20;
const LEAST_SHARE: f64 = 0.03;
const LEAST_COHESION: f64 = 0.5;
/// A post belongs to a flood if it has so many fixed bigrams, and they are such a share of its own.
const LEAST_FIXED: usize = 5;
const LEAST_FIXED_SHARE: f32 = 0.34;
/// What nearly every post has is the form of the corpus, such as a signature, and no flood.
const MOST_SHARE: f64 = 0.95;
const SAMPLE_POSTS: usize = 4_000;

/// Gives each post of a flood the flood's first post as its predecessor.
pub(super) fn join(corpus: &Corpus, hashes: &TermHashes, predecessors: &mut [u32]) {
    loop {
        let is_open =
            |post: &PostView| predecessors[post.index()] as usize == post.index() && has_a_say(*post);
        let posts: Vec<u32> = corpus.posts().filter(is_open).map(|post| post.index() as u32).collect();
        let post = |index: &u32| PostView { corpus, index: *index as usize };
        let is_sampled = |index: &&u32| mix(**index, 1) as usize % posts.len() < SAMPLE_POSTS;
        let fixed = fixed_bigrams(posts.iter().filter(is_sampled).map(post), hashes);
        if fixed.len() < LEAST_FIXED {
            return;
        }
        let fixed_part = |index: &u32| {
            let mut found: Vec<_> = hashes.bigrams(post(index)).collect();
            let least = (LEAST_FIXED_SHARE * found.len() as f32) as usize;
            found.retain(|bigram| fixed.contains(bigram));
            found.sort_unstable();
            found.dedup();
            (found.len() >= LEAST_FIXED.max(least)).then_some((*index, found))
        };
        let flooding: Vec<_> = posts.par_iter().filter_map(fixed_part).collect();
        if flooding.is_empty() || flooding.len() as f64 > MOST_SHARE * posts.len() as f64 {
            return;
        }
        // Each fixed bigram belongs to the flood of the first post that had it.
        let (mut owners, mut floods, mut joined) = (HashMap::new(), Vec::new(), 0);
        for (index, bigrams) in flooding {
            floods.clear();
            floods.extend(bigrams.iter().filter_map(|bigram| owners.get(bigram).copied()));
            floods.sort_unstable();
            let first =
                floods.chunk_by(u32::eq).find(|same| same.len() >= LEAST_FIXED).map_or(index, |same| same[0]);
            predecessors[index as usize] = first;
            joined += usize::from(first != index);
            bigrams.into_iter().for_each(|bigram| _ = owners.entry(bigram).or_insert(first));
        }
        // A flood that was most of the corpus may have hidden a smaller one.
        if 2 * joined <= posts.len() {
            return;
        }
    }
}

fn fixed_bigrams<'a>(sample: impl Iterator<Item = PostView<'a>>, hashes: &TermHashes) -> HashSet<u32> {
    let (mut posts_with_pair, mut posts_with_term) = (HashMap::<_, usize>::new(), HashMap::<_, usize>::new());
    let (mut posts, mut pairs) = (0, Vec::new());
    for post in sample {
        pairs.clear();
        pairs.extend(hashes.pairs(post));
        pairs.sort_unstable();
        pairs.dedup();
        pairs.iter().for_each(|&pair| *posts_with_pair.entry(pair).or_default() += 1);
        pairs
            .chunk_by(|a, b| a.0 == b.0)
            .for_each(|same| *posts_with_term.entry(same[0].0).or_default() += 1);
        posts += 1;
    }
    let least = LEAST_POSTS.max((LEAST_SHARE * f64::from(posts)) as usize);
    let is_fixed = |&((first, second), count): &((u32, u32), usize)| {
        count >= least
            && count as f64 > LEAST_COHESION * posts_with_term[&first].min(posts_with_term[&second]) as f64
    };
    posts_with_pair.into_iter().filter(is_fixed).map(|((first, second), _)| mix(first, second)).collect()
}
