//! The rated pairs and their backgrounds.

use anyhow::{Context, Result, ensure};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tm_benches::data;
use tm_corpus::{Cleanup, Corpus, Post, ReadOptions, Reader};
use tm_usim::{Pair, Pairs, PostFilter, Selection, Target};

/// Each two are merged into one word.
const NOUNS: [[&str; 2]; 4] =
    [["vaccine", "border"], ["school", "economy"], ["veteran", "election"], ["farmer", "court"]];
const PAIRS_A_PSEUDO_WORD: usize = 300;

pub struct Set {
    pub name: &'static str,
    pub pairs: Pairs,
    pub targets: Vec<Target>,
    pub corpus: Corpus,
    /// For the paper's methods. It samples few posts, to keep the sweeps short.
    pub selection: Selection,
}

/// People's ratings. As on the command line, the background is the general tweets and the pairs' own texts.
pub fn rated(name: &'static str, file: &str) -> Result<Set> {
    let pairs = Pairs::from_path(data(file)?, &ReadOptions::default())?;
    let tweets = Reader::open(data("tweets/general.tsv.gz")?, &ReadOptions::default())?;
    let corpus = Corpus::builder().try_build(tweets.chain(pairs.texts().map(|text| Ok(text.into()))))?;
    Ok(Set { name, targets: pairs.targets(), pairs, corpus, selection: Selection::default().max_posts(300) })
}

/// Pairs of congress tweets, alike if their pseudo-word came from the same noun, prepared as in the paper.
pub fn pseudo_words() -> Result<Set> {
    let posts: Vec<Post> =
        Reader::open(data("tweets/congress.csv.gz")?, &ReadOptions::default())?.collect::<Result<_, _>>()?;
    let mut replacements = Vec::new();
    for nouns in NOUNS {
        for noun in nouns.map(Target::new) {
            replacements.extend(noun.forms().map(|form| (form.to_owned(), nouns.concat())));
        }
    }
    let variants = std::fs::read_to_string(data("lexicons/normalisation.tsv")?)?;
    replacements
        .extend(variants.lines().filter_map(|line| line.split_once('\t')).map(|(a, b)| (a.into(), b.into())));
    let cleanup = Cleanup { replacements, ..Cleanup::default() };
    let corpus = Corpus::builder().cleanup(cleanup).deduplicate(true).build(posts.iter().cloned())?;

    // The frequent words stand in for a spelling dictionary.
    let dictionary =
        corpus.words().iter().take(20_000).map(String::from).chain(Cleanup::english_stop_words());
    let selection = Selection::default().nouns_only(true).filter(PostFilter::new(dictionary)).max_posts(1000);
    // These 519 accounts write about 25 tweets an hour in all, so no hashtag reaches the paper's band.
    let selection = selection.uses_an_hour(0.001..=0.02);
    let targets = NOUNS.map(|nouns| Target::with_forms(&nouns.concat(), [nouns.concat()])).to_vec();
    let eligible = selection.clone().max_posts(usize::MAX).backgrounds(&corpus, &targets, 0)?;

    let (mut pairs, mut rng) = (Pairs::default(), Xoshiro256PlusPlus::seed_from_u64(1));
    for (nouns, mut background) in NOUNS.into_iter().zip(eligible) {
        background.original.shuffle(&mut rng);
        let mut by_noun = [Vec::new(), Vec::new()];
        for &post in background.original.iter().take(10_000) {
            let text = posts[post].text.to_lowercase();
            let found = nouns.map(|noun| text.contains(noun));
            // A noun that survives in a hashtag or a longer word would give the answer away.
            let merged = nouns.concat();
            let survives = |term: &str| term != merged && nouns.iter().any(|noun| term.contains(noun));
            if found[0] != found[1]
                && !corpus.get(post).context("no such post")?.terms().any(|term| survives(term.text))
            {
                by_noun[usize::from(found[1])].push(&posts[post].text);
            }
        }
        ensure!(by_noun.iter().all(|texts| texts.len() >= 300), "too few posts for {nouns:?}");
        for _ in 0..PAIRS_A_PSEUDO_WORD {
            let sources = [rng.random_range(0..2), rng.random_range(0..2)];
            let [a, b] = sources.map(|noun: usize| by_noun[noun].choose(&mut rng).context("no posts"));
            pairs.rate(Pair::new(nouns.concat(), *a?, *b?), f64::from(sources[0] == sources[1]))?;
        }
    }
    Ok(Set { name: "Pseudo-words", pairs, targets, corpus, selection })
}
