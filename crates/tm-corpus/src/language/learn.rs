//! Finds the function words of a language that has no list.
//!
//! They are common, mostly short, and say nothing of a post's subject: the other words of their posts are like those of
//! any post.

use std::cmp::Reverse;

use crate::Vocabulary;

/// With fewer posts or distinct words, a common word may as well be the subject.
const LEAST_POSTS: usize = 40;
const LEAST_WORDS: usize = 60;
/// A function word is in one of so many posts, and in so many.
const RAREST: usize = 125;
const FEWEST_POSTS: usize = 5;
/// Every language has so many. Fewer are the fixed words of a template.
const FEWEST_FUNCTION_WORDS: usize = 5;
const MOST_CANDIDATES: usize = 200;
/// So many of the commonest words show how topical a function word looks in this corpus. In prose that is
/// about 1, and in lists of keywords, which have no function words, far more.
const BASELINE_WORDS: usize = 9;
const HIGHEST_BASELINE: f64 = 2.0;
/// A short word has at most this share of the mean length of the distinct words.
const SHORT: f64 = 0.62;
/// The most that a short word and a long one may be more topical than the baseline.
const MOST_TOPICALITY: [f64; 2] = [1.6, 1.05];
/// Added to each word's count, so that two rare words that meet twice do not make a topic.
const SMOOTHING: f64 = 5.0;

/// The function words of `posts`, the commonest first. Each is in at least `min_count` of them.
pub(super) fn function_words<'a>(posts: &[&[&'a str]], min_count: u64) -> Vec<&'a str> {
    let (mut ids, mut names) = (Vocabulary::new(), Vec::new());
    let mut intern = |&word: &&'a str| {
        let id = ids.intern(word) as usize;
        names.extend((id == names.len()).then_some(word));
        id
    };
    let posts: Vec<Vec<usize>> = posts.iter().map(|words| words.iter().map(&mut intern).collect()).collect();
    if posts.len() < LEAST_POSTS || names.len() < LEAST_WORDS {
        return Vec::new();
    }
    let mut counts = vec![0; names.len()];
    posts.iter().flat_map(|post| distinct(post.iter().copied())).for_each(|word| counts[word] += 1);

    let least = FEWEST_POSTS.max(posts.len() / RAREST).max(min_count as usize);
    let mut common: Vec<_> = (0..names.len()).filter(|&word| counts[word] >= least).collect();
    common.sort_by_key(|&word| (Reverse(counts[word]), names[word]));
    common.truncate(MOST_CANDIDATES);
    let topicalities: Vec<_> = common.iter().map(|&word| topicality(word, &posts, &counts)).collect();
    let mut commonest: Vec<_> = topicalities.iter().copied().take(BASELINE_WORDS).collect();
    commonest.sort_by(f64::total_cmp);
    let baseline = commonest.get(commonest.len() / 2).map_or(1.0, |median| median.max(1.0));
    if baseline > HIGHEST_BASELINE {
        return Vec::new();
    }

    let length = |word: &str| word.chars().count() as f64;
    let short = SHORT * names.iter().map(|word| length(word)).sum::<f64>() / names.len() as f64;
    let is_function_word = |&(word, topicality): &(&str, f64)| {
        topicality <= baseline * MOST_TOPICALITY[usize::from(length(word) > short)]
    };
    let candidates = common.into_iter().map(|word| names[word]).zip(topicalities);
    let found: Vec<_> = candidates.filter(is_function_word).map(|(word, _)| word).collect();
    if found.len() >= FEWEST_FUNCTION_WORDS { found } else { Vec::new() }
}

/// How unlike the whole corpus the other words of `word`'s posts are: the sum of p² / q, by an estimate that does not
/// grow as the posts get fewer, over what chance would give. Its neighbours are left out, since grammar chooses those.
fn topicality(word: usize, posts: &[Vec<usize>], counts: &[usize]) -> f64 {
    let mut together = vec![0.0; counts.len()];
    for post in posts.iter().filter(|post| post.contains(&word)) {
        let is_apart = |&at: &usize| !post[at.saturating_sub(1)..post.len().min(at + 2)].contains(&word);
        distinct((0..post.len()).filter(is_apart).map(|at| post[at]))
            .for_each(|other| together[other] += 1.0);
    }
    let ratio = |pairs: &dyn Fn(usize) -> f64, total_pairs: f64| {
        let sum: f64 = (0..counts.len()).map(|other| pairs(other) / (counts[other] as f64 + SMOOTHING)).sum();
        sum / total_pairs.max(1.0)
    };
    let (all, total) = (counts.iter().sum::<usize>() as f64, together.iter().sum::<f64>());
    ratio(&|other| together[other] * (together[other] - 1.0), total * (total - 1.0))
        / ratio(&|other| (counts[other] as f64).powi(2), all * all)
}

fn distinct(words: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
    let mut words: Vec<_> = words.collect();
    words.sort_unstable();
    words.dedup();
    words.into_iter()
}
