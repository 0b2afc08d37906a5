//! The time and memory that a corpus takes, and each thing that is done with one.
//!
//! - `corpus_size`: all tweets of the data folder, read from their files.
//! - `corpus_size POSTS [AUTHORS]`: so many generated posts, with a vocabulary that keeps growing.

use std::hint::black_box;

use anyhow::Result;
use peak_alloc::PeakAlloc;
use tm_benches::{TWEET_FILES, data, growing_posts, peak_megabytes, timed};
use tm_corpus::{Corpus, CorpusBuilder, Lexicon, Phrases, Post, ReadOptions, Reader, TokenKind};
use tm_sentiment::{Evidence, Sentiment, Settings};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

fn main() -> Result<()> {
    let numbers = std::env::args().skip(1).map(|number| number.parse()).collect::<Result<Vec<usize>, _>>()?;
    let build = |builder| build(&builder, &numbers);
    println!("| operation | seconds | MB of heap at the peak | MB kept | peak MB resident so far |");
    println!("|---|---|---|---|---|");
    let corpus = row("read or generate, and build", || build(Corpus::builder()))?;
    let held = HEAP.current_usage();

    let lexicon = row("the built-in lexicon", || anyhow::Ok(Lexicon::vader_for(&corpus)))?;
    row("its coverage", || anyhow::Ok(lexicon.coverage(&corpus)))?;
    let learn = |labels: &[_]| Evidence::learn(&corpus, &lexicon, &Settings::default(), labels);
    let (_, readings) = row("learn sentiment", || learn(&[]))?;
    let labels: Vec<Option<Sentiment>> = readings.into_iter().map(|one| Some(one.sentiment())).collect();
    row("learn with a label on every post", || learn(&labels))?;
    row("select every other post", || corpus.select((0..corpus.len()).step_by(2)))?;
    row("split by post", || corpus.split_by_post(0.1, 1))?;
    row("split by author", || corpus.split_by_author(0.1, 1))?;
    if corpus.posts().all(|post| post.time().is_some()) {
        row("split by time", || corpus.split_by_time(0.1))?;
    }
    let summary = summary(&corpus, held);
    drop((corpus, labels));
    row("build with de-duplication", || build(Corpus::builder().deduplicate(true)))?;
    row("build with phrases", || build(Corpus::builder().phrases(Phrases::default())))?;
    println!("\n{summary}");
    Ok(())
}

fn build(builder: &CorpusBuilder, numbers: &[usize]) -> Result<Corpus> {
    Ok(match *numbers {
        [] => {
            let open = |file| Ok(Reader::open(data(file)?, &ReadOptions::default())?);
            let readers = TWEET_FILES.into_iter().map(open).collect::<Result<Vec<_>>>()?;
            builder.try_build(readers.into_iter().flatten())?
        }
        [posts] => builder.build(growing_posts(posts, 1))?,
        [posts, authors, ..] => {
            let credit = |(number, post): (usize, Post)| post.by(format!("user{}", number % authors.max(1)));
            builder.build(growing_posts(posts, 1).enumerate().map(credit))?
        }
    })
}

/// Where `all` the bytes of `corpus` go.
fn summary(corpus: &Corpus, all: usize) -> String {
    let kinds = [TokenKind::Word, TokenKind::Hashtag, TokenKind::Rare, TokenKind::Stop];
    // A clone shares its memory until it is changed.
    let copy = |kind| {
        let mut names = corpus.vocabulary(kind).clone();
        names.retain(|_| true);
        (names, corpus.counts(kind).to_vec())
    };
    let vocabularies = heap_bytes(|| kinds.map(copy));
    let indices = heap_bytes(|| kinds.map(|kind| corpus.vocabulary(kind).id("")));
    let terms: usize = kinds.iter().map(|&kind| corpus.vocabulary(kind).len()).sum();
    let tokens: u64 = kinds.iter().flat_map(|&kind| corpus.counts(kind)).sum();
    let ids: usize = corpus.posts().map(|post| post.id().len()).sum();
    let rest = (all - vocabularies - ids) as f64;
    format!(
        "{corpus:?}\n{terms} terms take {:.1} bytes each, and {:.1} more once looked up. A post has {:.1} tokens of all kinds and takes {:.1} \
         bytes besides its id's text: {:.0}% of 6 bytes a word or hashtag and 32 a post.",
        vocabularies as f64 / terms as f64,
        indices as f64 / terms as f64,
        tokens as f64 / corpus.len() as f64,
        rest / corpus.len() as f64,
        100.0 * rest / (6 * corpus.token_count() + 32 * corpus.len()) as f64,
    )
}

fn row<T, E: Into<anyhow::Error>>(operation: &str, work: impl FnOnce() -> Result<T, E>) -> Result<T> {
    HEAP.reset_peak_usage();
    let before = HEAP.current_usage();
    let (result, seconds) = timed(work);
    let [peak, kept] =
        [HEAP.peak_usage(), HEAP.current_usage()].map(|bytes| bytes.saturating_sub(before) / 1_000_000);
    println!("| {operation} | {seconds:.3} | {peak} | {kept} | {:.0} |", peak_megabytes()?);
    result.map_err(Into::into)
}

/// The heap memory that the result of `make` holds.
fn heap_bytes<T>(make: impl FnOnce() -> T) -> usize {
    let before = HEAP.current_usage();
    let _made = black_box(make());
    HEAP.current_usage() - before
}
