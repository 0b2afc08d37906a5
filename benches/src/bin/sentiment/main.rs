//! Measures sentiment on labelled tweets. `PYTHON` names an interpreter that has vaderSentiment.
//!
//!     sentiment evidence|shares|calibration|labels|speed|models|strength [SET...]

mod models;
mod sets;

use std::hint::black_box;
use std::time::Instant;

use anyhow::{Result, bail};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use sets::{Guess, Set, print_head, print_row};
use tm_benches::data;
use tm_corpus::{Corpus, Lexicon, ReadOptions, Reader};
use tm_sentiment::{Evidence, Reading, Sentiment, Settings};

/// Settings were chosen on the first three.
const SETS: [&str; 5] = ["sentiment140", "semeval2017", "airline", "sts-gold", "debate08"];

fn main() -> Result<()> {
    let mut names: Vec<String> = std::env::args().skip(2).collect();
    if names.is_empty() {
        names.extend(SETS.map(String::from));
    }
    let sets: Vec<Set> = names.iter().map(|name| Set::open(name)).collect::<Result<_>>()?;
    match std::env::args().nth(1).as_deref() {
        Some("evidence") => evidence(&sets),
        Some("shares") => shares(&sets),
        Some("calibration") => calibration(&sets),
        Some("labels") => labels(&sets),
        Some("speed") => speed(),
        Some("models") => models::compare(&sets),
        Some("strength") => models::strength(&sets),
        _ => bail!("usage: sentiment evidence|shares|calibration|labels|speed|models|strength [SET...]"),
    }
}

fn tweets(file: &str) -> Result<Corpus> {
    Ok(Corpus::from_path(data(&format!("tweets/{file}"))?)?)
}

fn learn(corpus: &Corpus, labels: &[Option<Sentiment>]) -> Result<(Evidence, Vec<Reading>)> {
    Ok(Evidence::learn(corpus, &Lexicon::vader(), &Settings::default(), labels)?)
}

fn read(evidence: &Evidence, set: &Set) -> Result<Vec<Guess>> {
    Ok(set.corpus.posts().map(|post| evidence.read(post.terms()).into()).collect())
}

/// The evidence alone, with no label used.
fn evidence(sets: &[Set]) -> Result<()> {
    print_head(sets);
    print_row("VADER", sets, Set::vader)?;
    let (unadapted, _) = learn(&Corpus::from_texts([""; 0])?, &[])?;
    print_row("Evidence, no corpus", sets, |set| read(&unadapted, set))?;
    print_row("Evidence, the set's own texts", sets, |set| read(&learn(&set.corpus, &[])?.0, set))?;
    for file in ["general.tsv.gz", "congress.csv.gz"] {
        let (evidence, _) = learn(&tweets(file)?, &[])?;
        print_row(&format!("Evidence, {file}"), sets, |set| read(&evidence, set))?;
    }
    Ok(())
}

/// The shares of negative, neutral and positive posts as people found them and as the evidence does.
fn shares(sets: &[Set]) -> Result<()> {
    println!("| Set | People | Evidence | Error |\n|{}", "---|".repeat(4));
    for set in sets.iter().filter(|set| set.labels.contains(&Sentiment::Neutral)) {
        let found: Vec<_> = learn(&set.corpus, &[])?.1.iter().map(Reading::sentiment).collect();
        let [people, evidence] = [&set.labels, &found].map(|labels| {
            Sentiment::ALL
                .map(|class| 100.0 * sets::mean(labels.iter().map(|&label| f64::from(label == class))))
        });
        let error = people.iter().zip(evidence).map(|(a, b)| (a - b).abs()).sum::<f64>() / 2.0;
        println!("| {} | {people:.0?} | {evidence:.0?} | {error:.1} |", set.name);
    }
    Ok(())
}

/// How often a reading is right, by how sure it is. The classes of a set are weighted equally.
fn calibration(sets: &[Set]) -> Result<()> {
    let (evidence, _) = learn(&tweets("general.tsv.gz")?, &[])?;
    println!("| Said / right | under 60% | 60-70% | 70-80% | 80-90% | over 90% |\n|{}", "---|".repeat(6));
    let polar = [Sentiment::Negative, Sentiment::Positive];
    for (set, classes) in sets.iter().flat_map(|set| [(set, &polar[..]), (set, &Sentiment::ALL[..])]) {
        let sizes = Sentiment::ALL.map(|class| set.labels.iter().filter(|&&label| label == class).count());
        if classes.iter().any(|&class| sizes[class as usize] == 0) {
            continue;
        }
        let mut bins = [[0.0; 3]; 5];
        for (post, label) in set.corpus.posts().zip(&set.labels).filter(|(_, label)| classes.contains(label))
        {
            let chances = evidence.read(post.terms()).log_probabilities().map(f32::exp);
            let chances_of_classes = || classes.iter().map(|&class| chances[class as usize]);
            let best = chances_of_classes().fold(0.0, f32::max);
            let ties = chances_of_classes().filter(|&chance| chance == best).count();
            let said = best / chances_of_classes().sum::<f32>();
            let right = f32::from(chances[*label as usize] == best) / ties as f32;
            let bin = &mut bins[((10.0 * said) as usize).clamp(5, 9) - 5];
            for (sum, value) in bin.iter_mut().zip([1.0, said, right]) {
                *sum += value / sizes[*label as usize] as f32;
            }
        }
        let cell = |[all, said, right]: [f32; 3]| match all {
            0.0 => " |".into(),
            _ => format!(" {:.0} / {:.0} |", 100.0 * said / all, 100.0 * right / all),
        };
        println!("| {}, {} classes |{}", set.name, classes.len(), bins.map(cell).concat());
    }
    Ok(())
}

/// Accuracy against the number of labels. Each fifth of a set is held out in turn, texts and all.
fn labels(sets: &[Set]) -> Result<()> {
    const FOLDS: usize = 5;
    print_head(sets);
    for count in [0, 30, 100, 300, 1000, 3000, 10_000] {
        print_row(&format!("up to {count} labels"), sets, |set| {
            let mut order: Vec<usize> = (0..set.posts.len()).collect();
            order.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(1));
            let mut guesses = vec![None; order.len()];
            for _ in 0..FOLDS {
                let (held_out, train) = order.split_at(order.len().div_ceil(FOLDS));
                let given = train
                    .iter()
                    .enumerate()
                    .map(|(place, &post)| (place < count).then_some(set.labels[post]));
                let (evidence, _) =
                    learn(&set.corpus.select(train.iter().copied())?, &given.collect::<Vec<_>>())?;
                for &post in held_out {
                    guesses[post] = set.corpus.get(post).map(|post| evidence.read(post.terms()).into());
                }
                let fold = held_out.len();
                order.rotate_left(fold);
            }
            Ok(guesses.into_iter().flatten().collect())
        })?;
    }
    Ok(())
}

/// The time to learn from all the tweets and to read one, and the size of what is saved.
fn speed() -> Result<()> {
    let mut readers = Vec::new();
    for file in ["general.tsv.gz", "congress.csv.gz", "bots.tsv.gz"] {
        readers.push(Reader::open(data(&format!("tweets/{file}"))?, &ReadOptions::default())?);
    }
    let corpus = Corpus::builder().try_build(readers.into_iter().flatten())?;
    for threads in [1, 2] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let start = Instant::now();
        black_box(pool.install(|| learn(&corpus, &[]))?);
        println!("learn from {} posts on {threads} threads: {:.2?}", corpus.len(), start.elapsed());
    }

    let (evidence, _) = learn(&tweets("general.tsv.gz")?, &[])?;
    let saved = bincode::serde::encode_to_vec(&evidence, bincode::config::legacy())?;
    println!("saved after general.tsv.gz: {:.1} MB", saved.len() as f64 / 1e6);
    for name in ["semeval2017", "airline"] {
        let set = Set::open(name)?;
        let posts: Vec<Vec<_>> = set.corpus.posts().map(|post| post.terms().collect()).collect();
        let start = Instant::now();
        for terms in &posts {
            black_box(evidence.read(terms.iter().copied()));
        }
        println!("read an unseen post of {name}: {:.0?}", start.elapsed() / posts.len() as u32);
    }
    Ok(())
}
