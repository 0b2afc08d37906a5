//! The crate through its public API, on generated posts unless a test says otherwise.

mod backgrounds;
mod gold;
mod methods;
mod real_data;
mod saving;
mod senses;
mod targets;
mod wtmf;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use tm_corpus::Corpus;

/// The company that `bar` keeps in each of its three senses.
const SENSES: [&str; 3] = [
    "beer wine cocktail pub bartender drinks vodka stool lounge whisky",
    "chocolate candy snack granola caramel wrapper protein nuts cereal sugar",
    "lawyer exam attorney court judge legal counsel trial statute ethics",
];

/// Posts that use `bar`, in each sense by turns.
fn posts(count: usize, seed: u64) -> Vec<String> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let post = |i: usize| {
        let sense: Vec<&str> = SENSES[i % 3].split(' ').collect();
        let words: Vec<&str> = sense.sample(&mut rng, 5).copied().collect();
        format!("{} the bar with {}", words[..2].join(" "), words[2..].join(" "))
    };
    (0..count).map(post).collect()
}

fn corpus() -> Corpus {
    Corpus::from_texts(posts(300, 1)).unwrap()
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(7);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

#[test]
fn errors_and_results_cross_threads() {
    fn is_shareable<T: Send + Sync + 'static>() {}
    is_shareable::<tm_usim::Error>();
    is_shareable::<tm_usim::Usim>();
    is_shareable::<tm_usim::UsimParams>();
    is_shareable::<tm_usim::Wtmf>();
}
