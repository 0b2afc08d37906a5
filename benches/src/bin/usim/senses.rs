//! Senses and their change, on pseudo-words whose truth is known. None of these nouns chose a constant.

use anyhow::{Context, Result};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tm_benches::{data, timed};
use tm_corpus::{Corpus, Post, ReadOptions, Reader};
use tm_models::Mstm;
use tm_usim::{SenseFinder, Slices, Target};

use crate::heading;

/// Each two in turn are merged into one word.
const CONGRESS: &str = "diabetes highway afghanistan mortgage tariff library pharmacy drought senior airport opioid \
                        museum cuba childcare pollution filibuster iran hunger census rancher semiconductor \
                        medicaid tornado impeachment";
const GENERAL: &str = "tea guitar cat airport exam chocolate snow president hockey dress bus birthday laptop wine \
                       hospital album weather novel chicken tax";

pub fn run() -> Result<()> {
    println!("\n## Senses");
    let read = |file| -> Result<Vec<Post>> {
        Ok(Reader::open(data(file)?, &ReadOptions::default())?.collect::<Result<_, _>>()?)
    };
    let congress = read("tweets/congress.csv.gz")?;
    induction("Congress tweets", &congress, CONGRESS)?;
    change(&congress, CONGRESS)?;
    induction("General tweets", &read("tweets/general.tsv.gz")?, GENERAL)
}

fn pseudo_word(nouns: &[&str], noun: usize) -> String {
    nouns[noun / 2 * 2..][..2].concat()
}

/// The posts with pseudo-words for the nouns that `is_merged` picks, and those nouns of each post.
fn merged(
    posts: &[Post],
    nouns: &[&str],
    mut is_merged: impl FnMut(usize, usize) -> bool,
) -> (Vec<Post>, Vec<Vec<usize>>) {
    let mut sources = vec![Vec::new(); posts.len()];
    let rewrite = |(at, post): (usize, &Post)| {
        let mut text = String::new();
        for piece in post.text.split_inclusive(|c: char| !c.is_alphanumeric()) {
            let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
            let singular = word.strip_suffix('s').unwrap_or(word);
            match nouns
                .iter()
                .position(|noun| [word, singular].iter().any(|form| noun.eq_ignore_ascii_case(form)))
            {
                Some(noun) if is_merged(at, noun) => {
                    sources[at].push(noun);
                    text.extend([&pseudo_word(nouns, noun), &piece[word.len()..]]);
                }
                _ => text.push_str(piece),
            }
        }
        Post { text, ..post.clone() }
    };
    (posts.iter().enumerate().map(rewrite).collect(), sources)
}

fn induction(name: &str, posts: &[Post], nouns: &str) -> Result<()> {
    let nouns: Vec<_> = nouns.split_whitespace().collect();
    let (merged, sources) = merged(posts, &nouns, |_, _| true);
    let (plain, corpus) = (Corpus::from_texts(posts)?, Corpus::from_texts(merged)?);
    let (plain, finder) = (SenseFinder::new(&plain, 0)?, SenseFinder::new(&corpus, 0)?);
    heading(
        name,
        &["Nouns", "Uses", "Senses", "Purity", "Share of the commoner", "Senses of each noun alone"],
    );
    let (mut purities, mut splits) = (0.0, 0);
    for (number, pair) in nouns.chunks(2).enumerate() {
        let found = finder.senses(&Target::new(&pair.concat()))?;
        let mut counts = vec![[0, 0]; found.senses.len()];
        for it in &found.uses {
            let noun = sources[it.post].iter().find(|&noun| noun / 2 == number).context("no noun")?;
            counts[it.sense][noun % 2] += 1;
        }
        let share = |count: usize| count as f64 / found.uses.len() as f64;
        let purity = share(counts.iter().map(|&[a, b]| usize::max(a, b)).sum());
        let first = share(counts.iter().map(|counts| counts[0]).sum());
        let alone = [
            plain.senses(&Target::new(pair[0]))?.senses.len(),
            plain.senses(&Target::new(pair[1]))?.senses.len(),
        ];
        let (uses, commoner) = (found.uses.len(), first.max(1.0 - first));
        println!(
            "| {} | {uses} | {} | {purity:.3} | {commoner:.3} | {alone:?} |",
            pair.join(", "),
            counts.len()
        );
        purities += purity;
        splits += alone.iter().filter(|&&senses| senses > 1).count();
    }
    println!(
        "\nMean purity {:.3}; {splits} of {} nouns split alone.",
        2.0 * purities / nouns.len() as f64,
        nouns.len()
    );
    Ok(())
}

/// In every second pseudo-word one noun falls from four fifths of the uses to a fifth. The others keep an even mix, and
/// grow four times as frequent.
fn change(posts: &[Post], nouns: &str) -> Result<()> {
    let (nouns, mut rng) = (Vec::from_iter(nouns.split_whitespace()), Xoshiro256PlusPlus::seed_from_u64(1));
    let shifts = |noun: usize| noun % 4 < 2;
    // Real nouns change with time. Random times for their posts leave a pseudo-word no change but what is planted.
    let mut posts = posts.to_vec();
    let (_, sources) = merged(&posts, &nouns, |_, _| true);
    let mut times: Vec<_> = posts.iter().map(|post| post.time).collect();
    times.sort_unstable();
    let uses =
        Vec::from_iter((0..nouns.len()).map(|noun| sources.iter().filter(|it| it.contains(&noun)).count()));
    for (post, _) in posts.iter_mut().zip(sources).filter(|(_, nouns)| !nouns.is_empty()) {
        post.time = times[rng.random_range(0..times.len())];
    }
    let is_merged = |post: usize, noun: usize| {
        let is_late = posts[post].time >= times[times.len() / 2];
        let balance = uses[noun].min(uses[noun ^ 1]) as f64 / uses[noun] as f64;
        rng.random_bool(balance * if is_late != (shifts(noun) && noun % 2 == 1) { 0.8 } else { 0.2 })
    };
    let corpus = Corpus::from_texts(merged(&posts, &nouns, is_merged).0)?;
    let scan = || anyhow::Ok(SenseFinder::new(&corpus, 0)?.changed_words(&Slices::halves(&corpus)?, 100));
    let (ranking, scanning) = timed(scan);
    let (ranking, (model, training)) = (ranking?, timed(|| Mstm::params(20).fit(&corpus)));
    model?;

    heading("Change", &["Pseudo-word", "Its mix", "Rank", "Bits", "p"]);
    for noun in (0..nouns.len()).step_by(2) {
        let word = pseudo_word(&nouns, noun);
        let (rank, it) =
            (1..).zip(&ranking).find(|(_, it)| it.word == word).context("a word is not ranked")?;
        println!(
            "| {word} | {} | {rank} | {:.3} | {:.3} |",
            if shifts(noun) { "shifts" } else { "stays" },
            it.bits,
            it.p_value
        );
    }
    println!("\nRanked {} words in {scanning:.1} s; training 20 topics took {training:.1} s.", ranking.len());
    Ok(())
}
