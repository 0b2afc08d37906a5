//! Files that a release has saved, which every later one must open with the same predictions.
//!
//! They are never written again. To add those of a new format version, add it to `VERSIONS` and run this test
//! with `MICROTOPIC_SAVE_SAMPLES` set.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use tm_corpus::{Cleanup, Corpus, Lexicon, Post};
use tm_models::{Checkpoint, Family, Lda, Model, Mstm, Params, TopicModel, TwitterLda};

use crate::every_model;

const VERSIONS: [&str; 2] = ["1", "2"];
const POSTS: [&str; 4] =
    ["good cat dog #pets", "bad rain snow #weather", "dog bad vet cat", "good sun after rain #weather"];
const NEW_POSTS: [(&str, &str); 4] = [
    ("", "bad cat"),
    ("user2", "good rain axolotl #pets"),
    ("", ""),
    ("user1", "The DOG isn't goooood, w2050!"),
];

fn posts() -> impl Iterator<Item = Post> {
    (0..40).map(|at| Post::from(POSTS[at % 4]).by(["user1", "user2"][at % 2]))
}

fn corpus() -> Corpus {
    Corpus::builder().cleanup(Cleanup::pretokenized()).build(posts()).unwrap()
}

/// The default cleanup, more words than one part of a matrix holds, and a count past 16 bits.
fn larger_corpus() -> Corpus {
    let many_words = (0..2_100).map(|word| Post::from(format!("The dog w{word}")));
    crate::corpus(posts().chain(many_words).chain([Post::from("snow ".repeat(70_000))]))
}

fn with_lexicon(params: Params) -> Params {
    params.lexicon(Lexicon::from_pairs([("good", 1.0), ("bad", -1.0)]).unwrap())
}

/// Runs that were stopped after 25 of their sweeps, when they had begun to average.
fn unfinished() -> [(&'static str, Params); 3] {
    [("mstm", with_lexicon(Mstm::params(2))), ("lda", Lda::params(2)), ("twitter-lda", TwitterLda::params(2))]
        .map(|(name, params)| (name, params.sweeps(30)))
}

fn finished(params: &Params, checkpoint: &Path) -> Model {
    let corpus = corpus();
    let trainer = params.resume(&corpus, Checkpoint::load(checkpoint).unwrap()).unwrap();
    assert_eq!(trainer.sweeps(), 25);
    trainer.finish().unwrap()
}

/// The first word of each topic. Then for each post, the first topic's probability and that of positive sentiment.
fn predictions(model: &Model) -> String {
    let mut lines = model.top_words(1).concat().join(" ") + "\n";
    for (author, text) in NEW_POSTS {
        let guess = model.infer_post(&Post::from(text).by(author));
        writeln!(lines, "{} {}", guess.distribution[0], guess.sentiment.map_or(0.5, |of| of.positive))
            .unwrap();
    }
    lines
}

fn assert_predicts_as_saved(model: &Model, path: &Path, tolerance: [f64; 2]) {
    let (found, saved) = (predictions(model), std::fs::read_to_string(path.with_extension("txt")).unwrap());
    let same =
        |(at, (found, saved)): (usize, (&str, &str))| match (found.parse::<f64>(), saved.parse::<f64>()) {
            (Ok(found), Ok(saved)) => (found - saved).abs() < tolerance[at % 2],
            _ => found == saved,
        };
    let [a, b] = [&found, &saved].map(|text| text.split_whitespace());
    assert!(
        a.clone().count() == b.clone().count() && a.zip(b).enumerate().all(same),
        "{path:?}: {found} against {saved}"
    );
}

fn save_samples(folder: &Path) {
    std::fs::create_dir(folder).unwrap();
    let save = |name: &str, model: Model| {
        let path = folder.join(name.replace(' ', "-"));
        model.save(path.with_extension("bin")).unwrap();
        std::fs::write(path.with_extension("txt"), predictions(&model)).unwrap();
    };
    let corpus = corpus();
    for ((name, params), family) in every_model(2).zip(Family::ALL.iter().flat_map(|family| [family; 2])) {
        let params = if family.has_sentiment() { with_lexicon(params) } else { params };
        save(&name, params.sweeps(12).fit(&corpus).unwrap());
    }
    save("larger mstm", with_lexicon(Mstm::params(2)).sweeps(12).fit(&larger_corpus()).unwrap());
    for (name, params) in unfinished() {
        let (mut trainer, path) =
            (params.start(&corpus).unwrap(), folder.join(format!("unfinished-{name}.run")));
        (0..25).for_each(|_| _ = trainer.step().unwrap());
        trainer.checkpoint().save(&path).unwrap();
        std::fs::write(path.with_extension("txt"), predictions(&trainer.finish().unwrap())).unwrap();
    }
}

#[test]
fn saved_files_open_with_the_same_predictions() {
    for version in VERSIONS {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saved").join(version);
        if !folder.exists() && std::env::var_os("MICROTOPIC_SAVE_SAMPLES").is_some() {
            save_samples(&folder);
        }
        let files = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
        let models: Vec<PathBuf> =
            files.filter(|path| path.extension().is_some_and(|end| end == "bin")).collect();
        assert!(models.len() >= 19);
        models.iter().for_each(|path| assert_predicts_as_saved(&Model::load(path).unwrap(), path, [1e-4; 2]));
        for (name, params) in unfinished() {
            let path = folder.join(format!("unfinished-{name}.run"));
            // A checkpoint holds the topics. The evidence of sentiment is worked out again, by today's rules.
            assert_predicts_as_saved(&finished(&params, &path), &path, [1e-4, 0.05]);
        }
    }
}
