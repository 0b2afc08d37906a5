//! What exact perplexity costs, in training sweeps over the same posts.

use anyhow::Result;
use tm_corpus::Corpus;
use tm_models::Family;

use crate::print_head;
use crate::split::{self, CONGRESS, GENERAL};

const POSTS: usize = 50_000;
/// Sweeps get quicker as fewer posts move, so the last ones are timed.
const SWEEPS: u64 = 20;
const REPEATS: usize = 3;

pub fn run() -> Result<()> {
    print_head("Perplexity over a sweep", "Tweets | Model | K | Sweep, ms | Perplexity, ms | Ratio");
    for file in [GENERAL, CONGRESS] {
        let corpus = Corpus::from_texts(split::read(file)?.into_iter().take(POSTS))?;
        for family in [Family::Mtm, Family::Mstm, Family::Dmm, Family::TwitterLda] {
            for topics in [20, 100] {
                let mut trainer = family.paper(topics).start(&corpus)?;
                while trainer.sweeps() < SWEEPS {
                    trainer.step()?;
                }
                let sweep = quickest(|| trainer.step())?;
                let model = trainer.finish()?;
                let perplexity = quickest(|| model.likelihood(&corpus))?;
                let ratio = perplexity / sweep;
                println!("| {file} | {family} | {topics} | {sweep:.1} | {perplexity:.1} | {ratio:.2} |");
            }
        }
    }
    Ok(())
}

/// In milliseconds.
fn quickest<T>(mut work: impl FnMut() -> Result<T, tm_models::Error>) -> Result<f64> {
    (0..REPEATS).try_fold(f64::MAX, |quickest, _| {
        let (result, seconds) = tm_benches::timed(&mut work);
        std::hint::black_box(result?);
        Ok(quickest.min(1e3 * seconds))
    })
}
