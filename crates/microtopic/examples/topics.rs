//! Prints the topics of a file of posts, or of a synthetic sample.
//!
//! `cargo run --release -p microtopic --example topics -- tweets.csv`

use microtopic::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (corpus, topics) = match std::env::args_os().nth(1) {
        Some(path) => (Corpus::from_path(path)?, 30),
        None => (Corpus::from_texts(sample::generate(5_000, 1))?, sample::TOPICS),
    };
    for topic in Mstm::params(topics).fit(&corpus)?.topics() {
        println!("{topic}");
    }
    Ok(())
}
