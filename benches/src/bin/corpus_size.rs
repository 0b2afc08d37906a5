//! The time and memory that a corpus takes.
//!
//! - `corpus_size`: all tweets of the data folder, read from their files.
//! - `corpus_size POSTS`: so many generated posts, with a vocabulary that keeps growing.

use std::time::Instant;

use anyhow::Result;
use peak_alloc::PeakAlloc;
use tm_benches::{TWEET_FILES, data, growing_posts};
use tm_corpus::{Corpus, ReadOptions, Reader, TokenKind};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn main() -> Result<()> {
    let start = Instant::now();
    let corpus = match std::env::args().nth(1) {
        Some(posts) => Corpus::from_texts(growing_posts(posts.parse()?, 1))?,
        None => {
            let open = |file| Ok(Reader::open(data(file)?, &ReadOptions::default())?);
            let readers = TWEET_FILES.into_iter().map(open).collect::<Result<Vec<_>>>()?;
            Corpus::builder().try_build(readers.into_iter().flatten())?
        }
    };
    let (seconds, held, peak) = (start.elapsed().as_secs_f64(), HEAP.current_usage(), HEAP.peak_usage());
    println!(
        "{corpus:?}\nbuilt in {seconds:.3} s; holds {} MB, after a peak of {} MB",
        held >> 20,
        peak >> 20
    );

    let kinds = [TokenKind::Word, TokenKind::Hashtag, TokenKind::Rare, TokenKind::Stop];
    let vocabularies =
        heap_bytes(|| kinds.map(|kind| (corpus.vocabulary(kind).clone(), corpus.counts(kind).to_vec())));
    let ids: usize = corpus.posts().map(|post| post.id().len()).sum();
    let rest = held - vocabularies - ids;
    let budget = 6 * corpus.token_count() + 32 * corpus.len();
    println!("vocabularies {} MB, ids {} MB, the rest {} MB", vocabularies >> 20, ids >> 20, rest >> 20);
    println!("which is {:.0}% of 6 bytes a token and 32 a post", 100.0 * rest as f64 / budget as f64);

    let start = Instant::now();
    corpus.split_by_post(0.1, 1)?;
    println!("split in {:.3} s", start.elapsed().as_secs_f64());
    Ok(())
}

/// The heap memory that the result of `make` holds.
fn heap_bytes<T>(make: impl FnOnce() -> T) -> usize {
    let before = HEAP.current_usage();
    let _made = std::hint::black_box(make());
    HEAP.current_usage() - before
}
