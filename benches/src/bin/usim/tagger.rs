//! The default tagger against the gold tags of Gimpel et al.

use anyhow::Result;
use tm_corpus::{Cleaner, Corpus, Scratch};
use tm_usim::{PartOfSpeech, RuleTagger, Tagger};

/// Common and proper nouns, and those with a possessive.
const NOUN_TAGS: [&str; 4] = ["N", "^", "S", "Z"];

pub fn run() -> Result<()> {
    let (tagger, cleaner, mut scratch) = (RuleTagger::new(), Cleaner::default(), Scratch::default());
    // Indexed by whether the gold says noun, and whether the tagger does.
    let (mut counts, mut unaligned) = ([[0_u32; 2]; 2], 0);
    for line in std::fs::read_to_string(tm_benches::data("tokens/ark-oct27.jsonl")?)?.lines() {
        let tweet: serde_json::Value = serde_json::from_str(line)?;
        let [tokens, tags] =
            ["tokens", "tags"].map(|key| serde_json::from_value::<Vec<String>>(tweet[key].clone()));
        let (tokens, tags) = (tokens?, tags?);
        // Each term takes the tag of the gold token that it comes from.
        let mut gold = Vec::new();
        for (token, tag) in tokens.iter().zip(&tags) {
            gold.extend(cleaner.clean(token, &mut scratch).map(|_| NOUN_TAGS.contains(&tag.as_str())));
        }
        let guesses =
            Vec::from_iter(Corpus::from_texts([tokens.join(" ")])?.posts().flat_map(|post| tagger.tag(post)));
        if guesses.len() != gold.len() {
            unaligned += 1;
            continue;
        }
        for (gold, guess) in gold.into_iter().zip(guesses) {
            counts[usize::from(gold)][usize::from(guess == PartOfSpeech::Noun)] += 1;
        }
    }
    let [[_, wrong], [missed, right]] = counts.map(|row| row.map(f64::from));
    let (precision, recall) = (right / (right + wrong), right / (right + missed));
    println!(
        "Tagger: precision {precision:.3} and recall {recall:.3} on {} nouns; {unaligned} tweets did not align",
        right + missed
    );
    Ok(())
}
