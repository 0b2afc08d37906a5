//! The biterm topic model (Yan, Guo, Lan and Cheng, 2013): each pair of words in a post takes a topic, from one set of
//! proportions for the whole corpus. A pair takes topic k with the weight (n_k + α) DM(pair | n_kw, β).
//!
//!     cargo run --release -p microtopic --example biterm -- posts.csv

use microtopic::models::{Definition, Learn, Site};
use microtopic::prelude::*;

/// The model with its authors' priors, and this library's way of training.
pub fn biterm(topics: usize) -> Params {
    let definition = Definition::new("biterm", Site::WordPair);
    let published =
        definition.paper(topics).document(Document::Corpus).alpha(50.0 / topics as f64).beta(0.01);
    published.with_defaults(Learn::Nothing, Learn::Nothing)
}

fn main() -> microtopic::Result<()> {
    let (corpus, topics) = match std::env::args_os().nth(1) {
        Some(path) => (Corpus::from_path(path)?, 30),
        None => (Corpus::from_texts(sample::generate(3_000, 1))?, sample::TOPICS),
    };
    biterm(topics).fit(&corpus)?.topics().iter().for_each(|topic| println!("{topic}"));
    Ok(())
}
