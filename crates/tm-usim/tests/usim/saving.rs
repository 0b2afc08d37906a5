use std::path::{Path, PathBuf};

use tm_corpus::{Cleaner, Corpus, Step};
use tm_usim::{Target, Usage, UsageModel, Usim, Wtmf};

use crate::methods::every_method;
use crate::{corpus, posts};

const USAGE: Usage = Usage::new("bar", "wine at the bar with nuts");

fn bytes(model: &Usim) -> Vec<u8> {
    let mut bytes = Vec::new();
    model.write_to(&mut bytes).unwrap();
    bytes
}

#[test]
fn a_loaded_model_gives_the_same_vectors() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    for params in every_method() {
        let model = params.fit(&corpus(), &["bar", "zebra"].map(Target::new)).unwrap();
        model.save(&path).unwrap();
        let loaded = Usim::load(&path).unwrap();
        assert_eq!(loaded.vector(USAGE).unwrap(), model.vector(USAGE).unwrap(), "{params:?}");
        assert!(loaded.compare("zebra", "", "").unwrap_err().to_string().contains("too little background"));
    }
    assert!(Wtmf::load(&path).unwrap_err().to_string().contains("not a microtopic WTMF model"));
    let model = Wtmf::params().dimensions(5).fit(&corpus()).unwrap();
    assert!(model.save(&path).unwrap_err().to_string().contains("not a microtopic WTMF model"));
    let path = folder.path().join("wtmf");
    model.save(&path).unwrap();
    assert_eq!(Wtmf::load(&path).unwrap().vector(USAGE.text), model.vector(USAGE.text));
}

#[test]
fn a_model_with_a_step_opens_only_with_it() {
    let step = Step::new("three letters", |word| word.truncate(3));
    let corpus =
        Corpus::builder().cleanup(Cleaner::default().with_step(step.clone())).build(posts(60, 1)).unwrap();
    let model = Usim::params().fit(&corpus, &[Target::new("bar")]).unwrap();
    assert!(Usim::read_from(&bytes(&model)[..]).is_err());
    assert_eq!(
        Usim::read_with_step(&bytes(&model)[..], step.clone()).unwrap().vector(USAGE).unwrap(),
        model.vector(USAGE).unwrap()
    );

    let (model, mut bytes) =
        (Wtmf::params().dimensions(3).regularisation(1.0).fit(&corpus).unwrap(), Vec::new());
    model.write_to(&mut bytes).unwrap();
    assert!(Wtmf::read_from(&bytes[..]).is_err());
    assert_eq!(Wtmf::read_with_step(&bytes[..], step).unwrap().vector("wine"), model.vector("wine"));
}

#[test]
fn a_damaged_file_is_refused_with_its_name_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bar.usim");
    let sound = bytes(&Usim::params().fit(&corpus(), &[Target::new("bar")]).unwrap());
    let mut flipped = sound.clone();
    flipped[sound.len() / 2] ^= 1;
    for (bytes, cause) in
        [(&sound[..sound.len() / 2], "cut short"), (&flipped, "checksum"), (b"lemma,", "not a")]
    {
        std::fs::write(&path, bytes).unwrap();
        let error = Usim::load(&path).unwrap_err().to_string();
        assert!(error.contains("bar.usim") && error.contains(cause), "{error}");
    }
}

/// The checksum is made right again, so that the damage reaches the checks behind it.
#[test]
fn a_changed_byte_gives_an_error_or_a_model_that_works() {
    let corpus = Corpus::builder().cleanup(tm_corpus::Cleanup::pretokenized()).build(posts(15, 1)).unwrap();
    for params in every_method().take(4) {
        let sound = bytes(&params.fit(&corpus, &[Target::new("bar")]).unwrap());
        let (end, mut refused) = (sound.len() - 4, 0);
        for (at, flip) in (24..end).step_by(end / 1500 * 2 + 1).flat_map(|at| [(at, 1), (at, 0x40)]) {
            let mut changed = sound.clone();
            changed[at] ^= flip;
            let checksum = crc32fast::hash(&changed[..end]);
            changed[end..].copy_from_slice(&checksum.to_le_bytes());
            match Usim::read_from(&changed[..]).and_then(|model| model.compare_usages(USAGE, USAGE)) {
                Ok(similarity) => assert!(similarity.cosine.is_finite()),
                Err(_) => refused += 1,
            }
        }
        assert!(refused > 50, "{params:?}");
    }
}

/// The path of a file that an earlier release wrote, and the vector that its model gave. A file that is missing
/// is written, to be committed, and fails the test this once.
fn saved(name: &str, write: impl FnOnce(&Path) -> Vec<f32>) -> Option<(PathBuf, Vec<f32>)> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saved").join(name);
    let vector = path.with_extension("json");
    if !path.exists() {
        std::fs::write(vector, serde_json::to_vec(&write(&path)).unwrap()).unwrap();
        return None;
    }
    Some((path, serde_json::from_slice(&std::fs::read(vector).unwrap()).unwrap()))
}

#[test]
fn the_files_of_earlier_releases_still_open() {
    let corpus = Corpus::from_texts(posts(60, 1)).unwrap();
    let is_close =
        |a: &[f32], b: &[f32]| a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-4);
    let mut results = Vec::new();
    let first = ["best", "cooccurrence", "wtmf", "lda", "shared-lda", "hdp"].into_iter().zip(every_method());
    for (name, params) in first.chain([("best-2", Usim::params())]) {
        let file = saved(&format!("{name}.usim"), |path| {
            let model = params.fit(&corpus, &[Target::new("bar")]).unwrap();
            model.save(path).and_then(|()| model.vector(USAGE)).unwrap()
        });
        results
            .push(file.map(|(path, old)| is_close(&Usim::load(path).unwrap().vector(USAGE).unwrap(), &old)));
    }
    let file = saved("texts.wtmf", |path| {
        let model = Wtmf::params().dimensions(3).regularisation(1.0).fit(&corpus).unwrap();
        model.save(path).map(|()| model.vector(USAGE.text)).unwrap()
    });
    results.push(file.map(|(path, old)| is_close(&Wtmf::load(path).unwrap().vector(USAGE.text), &old)));
    assert_eq!(results, [Some(true); 8]);
}

#[test]
fn a_file_of_format_1_keeps_its_ratings() {
    let model = Usim::load(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saved/best.usim")).unwrap();
    let similarity = model.compare("bar", "wine bar", "beer bar with nuts").unwrap();
    assert!(similarity.cosine > 0.1 && similarity.rating() == 1.0 + 4.0 * similarity.cosine);
}
