//! Every stage from a post's text to the page does linear work on a long run of any kind of character.
//!
//! The work is the instructions that each function executes, as Valgrind counts them. So the code needs no counters,
//! and the machine's load does not matter.

use std::collections::HashMap;
use std::env;
use std::process::Command;

use tm_corpus::{Cleaner, Cleanup, Corpus, Normalization, Post, Scratch};
use tm_models::{Listing, Mstm, Mtm};
use tm_report::Report;

use crate::default_page;

const TEST: &str = "linear::every_stage_is_linear";
/// Tells the test that it is the one being counted, and how many characters a run has.
const LENGTH: &str = "MICROTOPIC_RUN_LENGTH";
/// With four times the length, linear work grows 4 times, sorting 5 and quadratic work 16.
const LENGTHS: [usize; 2] = [2_000, 8_000];
const MOST_GROWTH: u64 = 6;
/// A function that does less is not at work on the runs.
const NEGLIGIBLE: u64 = 1_000_000;

const CHARACTERS: &str = "aA1 \t\n\0\x1b!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~\
    éß’…＠＃\u{9b}\u{a0}\u{301}\u{200d}\u{fe0f}\u{1f3fd}\u{e0061}😀🇩中あกمـ\u{64e}क\u{94d}한𝐙ﷺ";
#[rustfmt::skip]
const PATTERNS: [&str; 32] = [
    "a ", "a.", "a-", "a'", "a_", "a@", "a/", "a1", "aA", "ha", "1.", "1,", "1:", "@a", "@.", "@a..", "@a ", "#a",
    ":)", "<a", "<a>", "&#", "&amp;", "\\x", "www.", "a.co/", "😀\u{200d}", "RT @a: ", "not ", "very ", "good ", "but ",
];
/// What a run follows. Each sets the scanners off in another state.
const OPENINGS: [&str; 4] = ["", "@a", "#a", "http://a"];

fn texts(length: usize) -> Vec<String> {
    let units = CHARACTERS.chars().map(String::from).chain(PATTERNS.map(String::from));
    let runs = units.map(|unit| unit.chars().cycle().take(length).collect::<String>());
    runs.flat_map(|run| OPENINGS.map(|opening| format!("good coffee {opening}{run}"))).collect()
}

fn pass_through_every_stage(length: usize) {
    // Threads that wait for one another spin, which would count as work.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let texts = texts(length);
    let thorough = Cleanup {
        normalization: Normalization::Nfkc,
        keep_mentions: true,
        keep_numbers: true,
        mark_negation: true,
        ..Cleanup::default()
    };
    for cleaner in [thorough, Cleanup::pretokenized()].map(Cleaner::new) {
        assert!(texts.iter().all(|text| cleaner.clean(text, &mut Scratch::default()).len() >= 2));
    }
    let corpus = Corpus::builder().min_count(1).build(texts.iter().map(String::as_str)).unwrap();
    let trained = Mstm::params(3).sweeps(1).fit(&corpus).unwrap();
    // Every page lists its model's words, so those must be short. Without sentiment, any post can be typical.
    let plain = Corpus::from_texts(["good coffee", "bad tea"].repeat(9)).unwrap();
    let model = Mtm::params(1).sweeps(1).fit(&plain).unwrap();
    let (evidence, terms) = (trained.evidence().unwrap(), &mut Scratch::default());
    // A long run of another script makes a post one that cannot be read.
    let explained =
        texts.iter().filter(|text| !evidence.explain(trained.cleaner().clean(text, terms)).is_empty());
    assert!(10 * explained.count() > 9 * texts.len());
    for text in texts {
        // A typical post is cut short, but a group's name is searched for names and links to its end.
        let post =
            Post { extra: vec![text.clone()], ..Post::from(text.as_str()).by(text.replace("good", "")) };
        let report = Report::builder(&model).groups(0).read([post]).unwrap();
        assert!(
            !report.topics(Listing::default())[0].examples.is_empty() && !default_page(&report).is_empty()
        );
    }
}

/// The instructions of each function, on runs of that length.
fn work(length: usize) -> HashMap<String, u64> {
    let counts = tempfile::NamedTempFile::new().unwrap();
    let run = Command::new("valgrind")
        .args(["--tool=cachegrind", "--cache-sim=no"])
        .arg(format!("--cachegrind-out-file={}", counts.path().display()))
        .arg(env::current_exe().unwrap())
        .args(["--ignored", "--exact", TEST])
        .env(LENGTH, length.to_string())
        .output()
        .expect("valgrind is on the PATH");
    assert!(String::from_utf8_lossy(&run.stdout).contains(" 1 passed"), "{run:?}");

    let (mut work, mut function) = (HashMap::new(), "");
    let counts = std::fs::read_to_string(counts).unwrap();
    for line in counts.lines() {
        if let Some(name) = line.strip_prefix("fn=") {
            function = name;
        } else if let Some((_, count)) = line.split_once(' ').filter(|(line, _)| line.parse::<u32>().is_ok())
        {
            *work.entry(function.into()).or_default() += count.parse::<u64>().unwrap();
        }
    }
    work
}

#[test]
#[ignore = "needs valgrind"]
fn every_stage_is_linear() {
    if let Ok(length) = env::var(LENGTH) {
        return pass_through_every_stage(length.parse().unwrap());
    }
    let [short, long] = LENGTHS.map(work);
    // The survey is inlined into the pipeline, and its typical posts show that it ran.
    for stage in ["tokenizer", "cleanup", "tm_sentiment", "privacy"] {
        assert!(
            long.iter().any(|(function, &work)| function.contains(stage) && work > NEGLIGIBLE / 10),
            "{stage}"
        );
    }
    let growth =
        long.iter().map(|(function, &long)| (function, short.get(function).copied().unwrap_or(0), long));
    let steep: Vec<_> = growth.filter(|&(_, short, long)| long > MOST_GROWTH * short + NEGLIGIBLE).collect();
    assert!(steep.is_empty(), "{steep:#?}");
}
