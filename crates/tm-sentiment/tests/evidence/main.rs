//! What the evidence promises, tested through its public API.

mod behaviour;
mod cases;
mod languages;
mod learning;
mod properties;
mod real_tweets;

use tm_corpus::{Cleaner, Corpus, Lexicon, Scratch, sample};
use tm_sentiment::{Evidence, Reading, Sentiment, Settings};

fn learn(corpus: &Corpus) -> (Evidence, Vec<Reading>) {
    Evidence::learn(corpus, &Lexicon::vader(), &Settings::default(), &[]).unwrap()
}

fn real(file: &str) -> std::path::PathBuf {
    std::path::PathBuf::from(std::env::var_os("MICROTOPIC_DATA").unwrap()).join(file)
}

fn corpus<'a>(texts: impl IntoIterator<Item = &'a str>) -> Corpus {
    Corpus::from_texts(texts).unwrap()
}

fn demo(count: usize, seed: u64) -> Corpus {
    Corpus::from_texts(sample::generate(count, seed)).unwrap()
}

fn read(evidence: &Evidence, text: &str) -> Reading {
    evidence.read(Cleaner::default().clean(text, &mut Scratch::default()))
}

fn sentiment(evidence: &Evidence, text: &str) -> Sentiment {
    read(evidence, text).sentiment()
}

fn save(evidence: &Evidence) -> Vec<u8> {
    bincode::serde::encode_to_vec(evidence, bincode::config::legacy()).unwrap()
}

fn load(bytes: &[u8]) -> Result<Evidence, bincode::error::DecodeError> {
    let config = bincode::config::legacy().with_limit::<{ 1 << 24 }>();
    bincode::serde::decode_from_slice(bytes, config).map(|(evidence, _)| evidence)
}
