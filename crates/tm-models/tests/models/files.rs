//! Saving, loading, and files that are not what they should be.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tm_models::file::atomically;
use tm_models::{Checkpoint, Model, Mtm};

use crate::tamper::{Originals, seal};
use crate::{awkward_corpus, bytes, every_model, generated};

fn small_file() -> Vec<u8> {
    bytes(&Mtm::paper(2).sweeps(2).fit(&awkward_corpus()).unwrap())
}

fn refusal(file: &[u8]) -> String {
    Model::read_from(file).unwrap_err().to_string()
}

#[test]
fn a_loaded_model_gives_the_same_answers() {
    let (corpus, folder) = (generated(200), tempfile::tempdir().unwrap());
    let (path, text) = (folder.path().join("model"), "The espresso wasn't good. Lovely flight #travel");
    for (name, params) in every_model(4) {
        let model = params.sweeps(12).fit(&corpus).unwrap();
        model.save(&path).unwrap();
        let loaded = Model::load(&path).unwrap();
        assert_eq!((loaded.infer(text), loaded.topics()), (model.infer(text), model.topics()), "{name}");
        assert!(bytes(&loaded.update(&corpus).unwrap()) == bytes(&model.update(&corpus).unwrap()), "{name}");
    }
}

#[test]
fn a_model_without_its_authors_holds_no_name() {
    let model = Mtm::paper(4).sweeps(2).fit(&generated(200)).unwrap();
    let names = |model: &Model| bytes(model).windows(7).any(|window| window == b"user001");
    assert!(names(&model) && !names(&model.without_authors().unwrap()));
}

#[test]
fn every_cut_and_a_flipped_bit_in_every_byte_are_refused() {
    let file = small_file();
    for at in 0..file.len() {
        assert!(refusal(&file[..at]).contains("cut short"), "{at}");
        let mut flipped = file.clone();
        flipped[at] ^= 1 << (at % 8);
        let error = refusal(&flipped);
        assert!(
            ["damaged", "cut short", "not a microtopic"].iter().any(|cause| error.contains(cause)),
            "{error}"
        );
    }
}

#[test]
fn huge_lengths_newer_versions_and_other_files_are_named() {
    let with = |at: usize, bytes: &[u8]| {
        let mut file = small_file();
        file[at..][..bytes.len()].copy_from_slice(bytes);
        seal(&mut file);
        refusal(&file)
    };
    assert!(with(16, &u64::MAX.to_le_bytes()).contains("cut short"));
    assert!(with(12, &99u32.to_le_bytes()).contains("version 99"));
    assert!(refusal(b"id,text\n1,rain\n").contains("not a microtopic model"));
    assert!(
        Checkpoint::read_from(&small_file()[..])
            .unwrap_err()
            .to_string()
            .contains("not a microtopic checkpoint")
    );
    assert!(Model::load("absent.model").unwrap_err().to_string().contains("absent.model"));
}

#[test]
fn a_failed_save_leaves_the_old_file_whole_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    std::fs::write(&path, "old").unwrap();
    let saved = atomically(&path, |file| {
        file.write_all(&[0; 100_000]).and(Err(io::Error::from(io::ErrorKind::StorageFull)))
    });
    assert!(saved.is_err());
    assert_eq!(std::fs::read(&path).unwrap(), b"old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
#[cfg(unix)]
fn a_link_stays_a_link_and_a_file_ends_with_its_model() {
    let (folder, file) = (tempfile::tempdir().unwrap(), small_file());
    let [link, target] = ["link", "target"].map(|name| folder.path().join(name));
    std::os::unix::fs::symlink("target", &link).unwrap();
    for _ in ["with no target yet", "over it"] {
        Model::read_from(&file[..]).unwrap().save(&link).unwrap();
        assert!(link.is_symlink() && std::fs::read(&target).unwrap() == file);
    }
    std::fs::write(&target, [&file[..], b"more"].concat()).unwrap();
    assert!(Model::load(&link).unwrap_err().to_string().contains("after its end"));
}

#[test]
fn edited_contents_are_refused_or_work() {
    let (originals, mut rng) = (Originals::new(), Xoshiro256PlusPlus::seed_from_u64(1));
    let (mut loaded, mut panicked) = (0, Vec::new());
    for file in 0..10_000 {
        let byte = [0, 1, 2, 3, 0x7f, 0xff, rng.random()][rng.random_range(0..7usize)];
        let edit = (rng.random_range(0..1_000_000), byte);
        match catch_unwind(AssertUnwindSafe(|| originals.try_edited(file, [edit]))) {
            Ok(loads) => loaded += usize::from(loads),
            Err(_) => panicked.push((file, edit)),
        }
    }
    assert_eq!(panicked, []);
    assert!((1_000..9_000).contains(&loaded), "{loaded}");
}

#[test]
fn a_checkpoint_is_refused_once_a_stop_word_has_changed() {
    let corpus = |word: &str| crate::corpus([format!("the coffee is {word} good"), "rain all day".into()]);
    let params = tm_models::Mstm::params(2);
    let (first, negated) = (corpus("very"), corpus("not"));
    let checkpoint = params.start(&first).unwrap().checkpoint();
    assert!(params.resume(&first, checkpoint.clone()).is_ok());
    assert!(matches!(params.resume(&negated, checkpoint), Err(tm_models::Error::OtherRun)));
}
