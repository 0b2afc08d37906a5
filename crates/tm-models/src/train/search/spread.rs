//! Which posts are in a sample. That depends on what they say, and neither on the seed nor on their order.

use rayon::prelude::*;
use tm_corpus::{Corpus, TokenKind};

use crate::train::data::Data;

/// 2^32 over the golden ratio, whose multiples are evenly spread.
const GOLDEN: u32 = 0x9E37_79B9;

/// About this `share` of the posts, from a `start` between 0 and 1. A larger share includes a smaller one.
pub(super) fn spread(data: &Data<'_>, start: f64, share: f64) -> Vec<u32> {
    let all = 0..data.corpus.len() as u32;
    if share >= 1.0 {
        return all.collect();
    }
    let [start, share] = [start, share].map(|fraction| fraction * 2f64.powi(32));
    let hashes = data.post_hashes.get_or_init(|| post_hashes(data.corpus));
    all.filter(|&post| f64::from(hashes[post as usize].wrapping_sub(start as u32)) < share).collect()
}

fn post_hashes(corpus: &Corpus) -> Vec<u32> {
    let posts = (0..corpus.len()).into_par_iter();
    if !corpus.has_text() {
        // Such a corpus trains on its copies, which must not all fall on one side.
        return posts.map(|post| (post as u32).wrapping_mul(GOLDEN)).collect();
    }
    let terms = [TokenKind::Word, TokenKind::Hashtag, TokenKind::Rare, TokenKind::Stop].map(|kind| {
        Vec::from_iter(corpus.vocabulary(kind).iter().map(|term| crc32fast::hash(term.as_bytes())))
    });
    let hash = |post: usize| {
        let tokens = corpus.get(post).into_iter().flat_map(|post| post.tokens());
        tokens.fold(0_u32, |hash, token| {
            (hash.rotate_left(13) ^ terms[token.kind as usize][token.id as usize]).wrapping_mul(GOLDEN)
        })
    };
    posts.map(hash).collect()
}
