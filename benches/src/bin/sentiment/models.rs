//! The sentiment of the full models.

use std::time::Instant;

use anyhow::{Context, Result};
use tm_corpus::Corpus;
use tm_models::{Family, Model, Mstm, Params};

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

/// The default MSTM, the published one, and the other models that follow the evidence.
pub fn compare(sets: &[Set]) -> Result<()> {
    let general = tweets("general.tsv.gz")?;
    print_head(sets);
    print_row("VADER", sets, Set::vader)?;
    print_rows("mstm", &Mstm::params(TOPICS), &general, sets)?;
    let general = general.select(0..FEWER_TWEETS)?;
    print_rows("mstm as published", &Mstm::paper(TOPICS).sweeps(200), &general, sets)?;
    for family in [Family::Asum, Family::Jst] {
        print_rows(&family.to_string(), &family.params(TOPICS).sweeps(100), &general, sets)?;
    }
    Ok(())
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

/// Whether MSTM keeps its sentiment as it samples.
pub fn decay(sets: &[Set]) -> Result<()> {
    let general = tweets("general.tsv.gz")?.select(0..FEWER_TWEETS)?;
    print_head(sets);
    for topics in [5, 100] {
        for sweeps in [50, 800] {
            print_rows(
                &format!("K = {topics}, {sweeps} sweeps"),
                &Mstm::params(topics).sweeps(sweeps),
                &general,
                sets,
            )?;
        }
    }
    Ok(())
}

/// The cost of a sweep of the default MSTM and of the published one, with as many components, on one thread.
pub fn cost() -> Result<()> {
    const SWEEPS: u64 = 40;
    /// The default finds its topics before it splits them by sentiment: only the last sweeps have every component.
    const TIMED: u64 = 5;
    let general = tweets("general.tsv.gz")?.select(0..FEWER_TWEETS)?;
    for components in [60, 300] {
        let mut seconds = [0.0; 2];
        for (params, seconds) in
            [Mstm::params(components / 3), Mstm::paper(components / 2)].into_iter().zip(&mut seconds)
        {
            let mut trainer = params.sweeps(SWEEPS + 1).threads(1).start(&general)?;
            let mut times = Vec::new();
            for _ in 0..SWEEPS {
                let start = Instant::now();
                trainer.step()?;
                times.push(start.elapsed().as_secs_f64());
            }
            let last = &mut times[(SWEEPS - TIMED) as usize..];
            last.sort_by(f64::total_cmp);
            *seconds = last[last.len() / 2];
        }
        let [default, paper] = seconds.map(|seconds| 1e3 * seconds);
        println!("{components} components: {default:.1} ms against {paper:.1} ms, {:.2}x", default / paper);
    }
    Ok(())
}
