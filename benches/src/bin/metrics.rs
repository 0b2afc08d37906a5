//! Measures tm-eval on one thread.
//!
//! - `metrics gensim FILE POSTS TOPICS`: NPMI beside gensim's, on the first posts of a file in the data folder.
//!   `PYTHON` names an interpreter that has gensim.
//! - `metrics scale ITEMS TOPICS`: every metric, on generated input.

use std::cmp::Reverse;

use anyhow::{Result, bail, ensure};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tm_corpus::{Corpus, PostView, ReadOptions, Reader, TermKind, TokenKind};
use tm_eval::{Bootstrap, Confusion};

const TOP_WORDS: usize = 10;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["gensim", file, posts, topics] => beside_gensim(file, posts.parse()?, topics.parse()?),
        ["scale", items, topics] => at_scale(items.parse()?, topics.parse()?),
        _ => bail!("usage: metrics gensim FILE POSTS TOPICS, or metrics scale ITEMS TOPICS"),
    }
}

/// Runs `metric` once, prints how long it took, and returns its result and the seconds.
fn timed<T>(name: &str, metric: impl FnOnce() -> Result<T, tm_eval::Error>) -> Result<(T, f64)> {
    let (result, seconds) = tm_benches::timed(|| std::hint::black_box(metric()));
    println!("{name:<20}{:>10.2} ms", seconds * 1e3);
    Ok((result?, seconds))
}

fn beside_gensim(file: &str, posts: usize, topics: usize) -> Result<()> {
    let reader = Reader::open(tm_benches::data(file)?, &ReadOptions::default())?;
    let corpus = Corpus::builder().try_build(reader.take(posts))?;
    let topics = hashtag_topics(&corpus, topics);
    let documents: Vec<Vec<&str>> = corpus
        .posts()
        .map(|post| post.terms().filter(|term| term.kind != TermKind::Stop).map(|term| term.text).collect())
        .collect();
    println!("{} posts, {} topics", documents.len(), topics.len());

    let (ours, from_corpus) = timed("from a corpus", || tm_eval::corpus_coherence(&topics, &corpus))?;
    let (_, from_strings) = timed("from strings", || tm_eval::coherence(&topics, &documents))?;
    let (gensim, theirs): (f64, Vec<f64>) =
        tm_benches::ask_peer("gensim_coherence.py", &(&documents, &topics))?;
    let gap = ours.topics.iter().zip(&theirs).map(|(a, b)| (a.npmi - b).abs()).fold(0.0, f64::max);
    println!("{:<20}{:>10.2} ms", "gensim", gensim * 1e3);
    println!("{:.0}x from a corpus, {:.0}x from strings", gensim / from_corpus, gensim / from_strings);
    println!("mean NPMI {:.4}; largest difference in a topic {gap:.1e}", ours.npmi);
    ensure!(theirs.len() == topics.len() && gap < 1e-6, "the scores differ from gensim's");
    Ok(())
}

/// Topics that need no model: the commonest words beside each of the commonest hashtags.
fn hashtag_topics(corpus: &Corpus, topics: usize) -> Vec<Vec<&str>> {
    let ids = |post: PostView, kind| -> Vec<usize> {
        post.tokens().filter(|token| token.kind == kind).map(|token| token.id as usize).collect()
    };
    let mut posts_with = vec![Vec::new(); corpus.hashtags().len()];
    for post in corpus.posts() {
        ids(post, TokenKind::Hashtag).into_iter().for_each(|hashtag| posts_with[hashtag].push(post));
    }
    posts_with.sort_by_key(|posts| Reverse(posts.len()));
    let top_words = |posts: &Vec<PostView>| {
        let mut counts: Vec<(&str, usize)> = corpus.words().iter().map(|word| (word, 0)).collect();
        posts.iter().flat_map(|&post| ids(post, TokenKind::Word)).for_each(|word| counts[word].1 += 1);
        counts.sort_by_key(|&(_, count)| Reverse(count));
        counts.iter().take(TOP_WORDS).map(|&(word, _)| word).collect()
    };
    posts_with.iter().take(topics).map(top_words).collect()
}

fn at_scale(items: usize, topics: usize) -> Result<()> {
    ensure!(topics > 0, "there must be a topic");
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);

    let [x, y] = [(); 2].map(|()| Vec::from_iter((0..items).map(|_| rng.random::<f64>())));
    timed("pearson", || tm_eval::pearson(&x, &y))?;
    timed("spearman", || tm_eval::spearman(&x, &y))?;

    let [truth, predicted, classes, clusters] =
        [3, 3, 100, topics].map(|labels| Vec::from_iter((0..items).map(|_| rng.random_range(0..labels))));
    let (confusion, _) = timed("confusion", || Confusion::new(&truth, &predicted))?;
    timed("its intervals", || confusion.intervals(&Bootstrap::default()))?;
    timed("clustering", || tm_eval::clustering(&classes, &clusters))?;

    // Word frequencies follow Zipf's law, and topics draw their top words by it too.
    let vocabulary = 100_000;
    let mut word = || f64::from(vocabulary).powf(rng.random()) as u32;
    let documents: Vec<[u32; 12]> = (0..items).map(|_| std::array::from_fn(|_| word())).collect();
    let mut topic = || {
        let mut words = Vec::new();
        while words.len() < TOP_WORDS {
            // Stop words would be the first twenty or so.
            words.extend(Some(word()).filter(|word| *word > 20 && !words.contains(word)));
        }
        words
    };
    let [first, second] = [(); 2].map(|()| Vec::from_iter((0..topics).map(|_| topic())));
    timed("coherence", || tm_eval::coherence(&first, &documents))?;
    timed("diversity", || tm_eval::diversity(&first))?;
    timed("agreement", || tm_eval::agreement(&first, &second))?;
    let weights: Vec<f64> = (0..vocabulary).map(|_| rng.random()).collect();
    timed("exclusivity", || tm_eval::exclusivity(std::iter::repeat_n(&weights, topics), TOP_WORDS))?;
    Ok(())
}
