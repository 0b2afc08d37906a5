//! Files that a release has saved, which every later one must open with the same predictions.
//!
//! They are never written again. To add those of a new format version, add it to `VERSIONS` and run this test
//! with `MICROTOPIC_SAVE_SAMPLES` set.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use tm_corpus::{Cleanup, Corpus, Lexicon, Post};
use tm_models::{Checkpoint, Family, Model, Mtm, Params};

use crate::every_model;

const VERSIONS: [&str; 1] = ["1"];
const POSTS: [&str; 4] =
    ["good cat dog #pets", "bad rain snow #weather", "dog bad vet cat", "good sun after rain #weather"];

fn corpus() -> Corpus {
    let posts = (0..40).map(|at| Post::from(POSTS[at % 4]).by(["user1", "user2"][at % 2]));
    Corpus::builder().cleanup(Cleanup::pretokenized()).build(posts).unwrap()
}

fn unfinished() -> Params {
    Mtm::params(2).sweeps(30)
}

fn folder(version: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saved").join(version)
}

/// A line for each post: the first topic's probability, and that of positive sentiment.
fn predictions(model: &Model) -> String {
    let mut lines = String::new();
    for post in [Post::from("bad cat"), Post::from("good rain axolotl #pets").by("user2"), Post::from("")] {
        let guess = model.infer_post(&post);
        writeln!(lines, "{} {}", guess.distribution[0], guess.sentiment.map_or(0.5, |of| of.positive))
            .unwrap();
    }
    lines
}

fn save_samples(folder: &Path) {
    std::fs::create_dir(folder).unwrap();
    let (corpus, lexicon) = (corpus(), Lexicon::from_pairs([("good", 1.0), ("bad", -1.0)]).unwrap());
    for ((name, params), family) in every_model(2).zip(Family::ALL.iter().flat_map(|family| [family; 2])) {
        let params = if family.has_sentiment() { params.lexicon(lexicon.clone()) } else { params };
        let (model, path) = (params.sweeps(12).fit(&corpus).unwrap(), folder.join(name.replace(' ', "-")));
        model.save(path.with_extension("bin")).unwrap();
        std::fs::write(path.with_extension("txt"), predictions(&model)).unwrap();
    }
    let mut trainer = unfinished().start(&corpus).unwrap();
    (0..25).for_each(|_| _ = trainer.step().unwrap());
    trainer.checkpoint().save(folder.join("checkpoint")).unwrap();
}

#[test]
fn saved_files_open_with_the_same_predictions() {
    for folder in VERSIONS.map(folder) {
        if !folder.exists() && std::env::var_os("MICROTOPIC_SAVE_SAMPLES").is_some() {
            save_samples(&folder);
        }
        let files = std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
        let models: Vec<_> = files.filter(|path| path.extension().is_some_and(|end| end == "bin")).collect();
        assert!(models.len() >= 18);
        for path in models {
            let numbers =
                |text: String| text.split_whitespace().map(|n| n.parse().unwrap()).collect::<Vec<f64>>();
            let found = numbers(predictions(&Model::load(&path).unwrap()));
            let expected = numbers(std::fs::read_to_string(path.with_extension("txt")).unwrap());
            let same = found.len() == expected.len()
                && found.iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-4);
            assert!(same, "{}: {found:?} against {expected:?}", path.display());
        }
        let corpus = corpus();
        let trainer =
            unfinished().resume(&corpus, Checkpoint::load(folder.join("checkpoint")).unwrap()).unwrap();
        assert_eq!(trainer.sweeps(), 25);
        let model = crate::to_the_end(trainer).finish().unwrap();
        assert_ne!(model.infer("cat dog").topic, model.infer("rain snow").topic);
    }
}
