//! What a save may replace, and what it keeps.

use std::fs;

use tm_models::{Model, Mtm};

use crate::awkward_corpus;

fn model() -> Model {
    Mtm::paper(2).sweeps(2).fit(&awkward_corpus()).unwrap()
}

#[test]
fn a_save_replaces_only_an_empty_file_or_its_own_kind() {
    let (folder, corpus) = (tempfile::tempdir().unwrap(), awkward_corpus());
    let (path, checkpoint) = (folder.path().join("file"), Mtm::paper(2).start(&corpus).unwrap().checkpoint());
    let mut run = Vec::new();
    checkpoint.write_to(&mut run).unwrap();
    for other in [&b"id,text\n1,rain\n"[..], b"m", b"microtopic notes", &run] {
        fs::write(&path, other).unwrap();
        for error in [model().save(&path).unwrap_err(), Model::reserve(&path).unwrap_err()] {
            assert!(error.to_string().contains("file: the file there is not a microtopic model"), "{error}");
        }
        assert_eq!(fs::read(&path).unwrap(), other);
    }
    for replaceable in ["", "microtopmodl, cut short"] {
        fs::write(&path, replaceable).unwrap();
        model().save(&path).unwrap();
        assert!(checkpoint.save(&path).is_err() && Model::load(&path).is_ok());
    }
}

#[test]
#[cfg(unix)]
fn a_file_is_reserved_by_one_at_a_time_under_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let [path, link] = ["model", "link"].map(|name| folder.path().join(name));
    std::os::unix::fs::symlink("model", &link).unwrap();
    model().save(&path).unwrap();
    let reserved = Model::reserve(&path).unwrap();
    assert!(Model::reserve(&link).unwrap_err().to_string().contains("another run"));
    drop(reserved);
    let _reserved = Model::reserve(&link).unwrap();
    Model::load(&path).unwrap().save(&path).unwrap();
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
#[cfg(unix)]
fn a_save_keeps_the_owner_and_the_permissions() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    model().save(&path).unwrap();
    // Only root can give it away. Anyone else stays its owner.
    _ = chown(&path, Some(1234), Some(5678));
    fs::set_permissions(&path, PermissionsExt::from_mode(0o640)).unwrap();
    let access = || fs::metadata(&path).map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
    let before = access();
    model().save(&path).unwrap();
    assert_eq!(access(), before);

    fs::set_permissions(&path, PermissionsExt::from_mode(0o440)).unwrap();
    assert!(model().save(&path).unwrap_err().to_string().contains("read-only"));
}
