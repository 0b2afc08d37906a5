//! The sentiment of the full models.

use anyhow::{Context, Result};
use tm_corpus::Corpus;
use tm_models::{Model, Mstm, Params};

use crate::sets::{Guess, Set, print_head, print_row};
use crate::tweets;

const TOPICS: usize = 20;
/// How many of the general tweets the longer experiments take.
const FEWER_TWEETS: usize = 100_000;

fn infer(model: &Model, set: &Set) -> Result<Vec<Guess>> {
    let mut inferencer = model.inferencer();
    let guesses = set.posts.iter().map(|post| {
        let sentiment =
            inferencer.infer(&post.text, post.author.as_deref()).sentiment.context("no sentiment")?;
        Ok(Guess { polarity: sentiment.positive - 0.5, sentiment: sentiment.label })
    });
    guesses.collect()
}

/// Prints the scores of `params` trained on each set's own texts, and on the `general` tweets.
fn print_rows(name: &str, params: &Params, general: &Corpus, sets: &[Set]) -> Result<()> {
    print_row(&format!("{name}, own texts"), sets, |set| infer(&params.fit(&set.corpus)?, set))?;
    let model = params.fit(general)?;
    print_row(&format!("{name}, {} general tweets", general.len()), sets, |set| infer(&model, set))
}

/// The default MSTM, whose sentiment is that of its evidence, and the published one.
pub fn compare(sets: &[Set]) -> Result<()> {
    let general = tweets("general.tsv.gz")?.select(0..FEWER_TWEETS)?;
    print_head(sets);
    print_rows("mstm", &Mstm::params(TOPICS), &general, sets)?;
    print_rows("mstm as published", &Mstm::paper(TOPICS).sweeps(200), &general, sets)
}

/// MSTM by how much the evidence weighs against the topics' words.
pub fn strength(sets: &[Set]) -> Result<()> {
    let general = tweets("general.tsv.gz")?;
    print_head(sets);
    for strength in [1.0, 2.0, 4.0, 8.0, 16.0] {
        let params = Mstm::params(TOPICS).sweeps(100).evidence_strength(strength);
        print_rows(&format!("strength {strength}"), &params, &general, sets)?;
    }
    Ok(())
}
