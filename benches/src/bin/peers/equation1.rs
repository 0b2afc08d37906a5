//! MTM's conditional as the paper prints it, in scalar `f64`: what a careful programmer would write first.
//!
//! It has the advantages that cost no thought: word-major rows, no logarithms, and repeats counted beforehand.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tm_corpus::{Corpus, PostView, TokenKind};

const ALPHA: f64 = 1.0;
/// For words and for hashtags.
const BETA: f64 = 0.05;
const GAMMA: f64 = 5.0;
const KINDS: [TokenKind; 2] = [TokenKind::Word, TokenKind::Hashtag];

struct Post {
    author: usize,
    topic: usize,
    /// By kind: each token's id, and how often it came earlier in the post.
    tokens: [Vec<(usize, f64)>; 2],
}

struct Counts {
    topics: usize,
    by_author: Vec<i32>,
    by_token: [Vec<i32>; 2],
    totals: [Vec<i32>; 2],
}

impl Counts {
    fn add(&mut self, post: &Post, change: i32) {
        self.by_author[post.author * self.topics + post.topic] += change;
        for (kind, tokens) in post.tokens.iter().enumerate() {
            for &(id, _) in tokens {
                self.by_token[kind][id * self.topics + post.topic] += change;
                self.totals[kind][post.topic] += change;
            }
        }
    }

    fn weight(&self, post: &Post, topic: usize, prior_sums: [f64; 2]) -> f64 {
        let mut weight = f64::from(self.by_author[post.author * self.topics + topic]) + ALPHA;
        let mut of_both_kinds = f64::from(self.totals[0][topic] + self.totals[1][topic]);
        for (kind, tokens) in post.tokens.iter().enumerate() {
            let mut of_kind = f64::from(self.totals[kind][topic]);
            for &(id, repeats) in tokens {
                let count = f64::from(self.by_token[kind][id * self.topics + topic]);
                weight *= (count + repeats + BETA) / (of_kind + prior_sums[kind]);
                weight *= (of_kind + GAMMA) / (of_both_kinds + 2.0 * GAMMA);
                of_kind += 1.0;
                of_both_kinds += 1.0;
            }
        }
        weight
    }
}

pub struct PlainMtm {
    posts: Vec<Post>,
    counts: Counts,
    prior_sums: [f64; 2],
    rng: Xoshiro256PlusPlus,
}

impl PlainMtm {
    /// Starts the posts that have tokens in the topics of `start`.
    pub fn new(corpus: &Corpus, topics: usize, start: &[u16]) -> Self {
        let tokens = |post: PostView<'_>, kind| -> Vec<_> {
            let ids: Vec<_> =
                post.tokens().filter(|token| token.kind == kind).map(|token| token.id).collect();
            let repeats = |at: usize| ids[..at].iter().filter(|&&id| id == ids[at]).count();
            (0..ids.len()).map(|at| (ids[at] as usize, repeats(at) as f64)).collect()
        };
        let posts: Vec<_> = corpus
            .posts()
            .map(|post| (post.author() as usize, KINDS.map(|kind| tokens(post, kind))))
            .filter(|(_, tokens)| tokens.iter().any(|tokens| !tokens.is_empty()))
            .zip(start)
            .map(|((author, tokens), &topic)| Post { author, topic: topic.into(), tokens })
            .collect();
        let sizes = KINDS.map(|kind| corpus.vocabulary(kind).len());
        let mut counts = Counts {
            topics,
            by_author: vec![0; corpus.authors().len() * topics],
            by_token: sizes.map(|size| vec![0; size * topics]),
            totals: sizes.map(|_| vec![0; topics]),
        };
        posts.iter().for_each(|post| counts.add(post, 1));
        let prior_sums = sizes.map(|size| size as f64 * BETA);
        Self { posts, counts, prior_sums, rng: Xoshiro256PlusPlus::seed_from_u64(1) }
    }

    /// Returns the share of posts that moved.
    pub fn sweep(&mut self) -> f64 {
        let (mut sums, mut moved) = (vec![0.0; self.counts.topics], 0);
        for post in &mut self.posts {
            self.counts.add(post, -1);
            let mut total = 0.0;
            for (topic, sum) in sums.iter_mut().enumerate() {
                total += self.counts.weight(post, topic, self.prior_sums);
                *sum = total;
            }
            let mark = self.rng.random::<f64>() * total;
            let topic = sums.iter().position(|&sum| sum > mark).unwrap_or(post.topic);
            moved += usize::from(std::mem::replace(&mut post.topic, topic) != topic);
            self.counts.add(post, 1);
        }
        moved as f64 / self.posts.len() as f64
    }
}
