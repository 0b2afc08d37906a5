//! Where a model may be written, and checkpoints.
#![cfg(unix)]

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::{Folder, send};

/// What passes for a model until it is loaded.
const OLDER: &str = "microtopmodl, an older one";

#[test]
fn no_input_is_overwritten_under_any_name() {
    let folder = Folder::with_sample(50).with_file("stop.txt", "the");
    let posts = folder.read("posts.csv");
    folder.succeeds("train posts.csv -o m --sweeps 1", "");
    fs::create_dir(folder.path("sub")).unwrap();
    fs::hard_link(folder.path("posts.csv"), folder.path("hard")).unwrap();
    std::os::unix::fs::symlink("posts.csv", folder.path("soft")).unwrap();
    for arguments in [
        "train posts.csv -o posts.csv",
        "train posts.csv -o sub/../posts.csv",
        "train posts.csv -o hard",
        "train posts.csv -o soft",
        "train soft -o posts.csv",
        "train posts.csv -o m --checkpoint soft",
        "train posts.csv -o new --checkpoint sub/../new",
        "train posts.csv -o stop.txt --stop-words stop.txt",
        "update m posts.csv -o ./posts.csv",
    ] {
        assert!(folder.fails(arguments, "").stderr.contains("would overwrite"), "{arguments}");
    }
    let open = || File::options().read(true).append(true).open(folder.path("posts.csv")).unwrap();
    assert!(!folder.command("train - -o posts.csv").stdin(open()).output().unwrap().status.success());
    assert!(!folder.command("infer m posts.csv").stdout(open()).output().unwrap().status.success());
    assert!(
        folder.fails("train posts.csv -o m --checkpoint stop.txt", "").stderr.contains("not a microtopic")
    );
    assert!(folder.read("posts.csv") == posts && folder.read("stop.txt") == b"the");
}

/// A folder with a file of each kind, and what those hold.
fn every_kind() -> (Folder, impl Fn(&Folder) -> [Vec<u8>; 7]) {
    let folder = Folder::with_sample(50)
        .with_file("more.csv", "text\nrain\n")
        .with_file("lexicon.tsv", "good\t2\n")
        .with_file("pairs.csv", "lemma,text1,text2\nflight,a flight,my flight\n");
    for arguments in
        ["train posts.csv -o a --sweeps 1", "train posts.csv -o b --sweeps 1", "report a -o page"]
    {
        folder.succeeds(arguments, "");
    }
    let names = ["posts.csv", "more.csv", "lexicon.tsv", "pairs.csv", "a", "b", "page"];
    (folder, move |folder| names.map(|name| folder.read(name)))
}

#[test]
fn a_file_of_another_kind_is_refused_before_any_work() {
    let (folder, contents) = every_kind();
    let before = contents(&folder);
    for arguments in [
        "train --out more.csv absent.csv",
        "train absent.csv -o lexicon.tsv",
        "train absent.csv -o page",
        "train absent.csv -o new --checkpoint a",
        "update a absent.csv -o more.csv",
        "report a absent.csv -o more.csv",
        "report a absent.csv -o b",
        "demo --out more.csv",
        "usim pairs.csv --background absent.csv --out a",
    ] {
        assert!(
            folder.fails(arguments, "").stderr.contains("the file there is not a microtopic"),
            "{arguments}"
        );
    }
    assert!(contents(&folder) == before);
    folder.succeeds("report b -o page", "");
}

#[test]
#[cfg(target_os = "linux")]
fn nothing_is_printed_into_a_model_or_an_input() {
    let (folder, contents) = every_kind();
    let before = contents(&folder);
    for line in [
        "topics a >> a",
        "topics a >> b",
        "topics a >> a 2>&1",
        "infer a posts.csv 2>> a",
        "infer a posts.csv more.csv >> more.csv",
        "infer a . >> more.csv",
        "infer a - < more.csv >> more.csv",
        "eval a posts.csv --reference more.csv >> more.csv",
        "compare posts.csv --lexicon lexicon.tsv >> lexicon.tsv",
        "train posts.csv -o new 2>> posts.csv",
        "train posts.csv -o /dev/stdout >> more.csv",
        "train posts.csv -o /dev/stdout > new 2>&1",
        "report a -o /dev/fd/3 3>> b",
        "demo -o new > new",
    ] {
        assert_eq!(folder.shell(&format!("microtopic {line}")).status.code(), Some(1), "{line}");
        assert!(contents(&folder) == before, "{line}");
        _ = fs::remove_file(folder.path("new"));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_descriptor_is_written_as_the_shell_opened_it() {
    let (folder, _) = every_kind();
    let script = "{ echo one; microtopic report a -o /dev/stdout; echo two; } > log
        microtopic report a -o /dev/stdout >> log
        microtopic report a -o /dev/fd/3 3>> log
        microtopic train posts.csv --sweeps 1 -o /dev/stdout > c";
    assert!(folder.shell(script).status.success());
    let page = folder.read("page");
    assert!(folder.read("log") == [&b"one\n"[..], &page, b"two\n", &page, &page].concat());
    assert!(folder.read("c") == folder.read("a"));
}

#[test]
fn a_second_run_on_one_model_is_refused_while_the_first_lasts() {
    let (folder, _) = every_kind();
    let mut command = folder.command("update a more.csv - -o a --sweeps 2");
    let mut first = command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // Its note on the first file says that it has begun.
    BufReader::new(first.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    for arguments in ["update a posts.csv -o a", "train posts.csv -o a", "demo -o a"] {
        assert!(folder.fails(arguments, "").stderr.contains("a: another run"), "{arguments}");
    }
    folder.succeeds("topics a", "");
    first.stdin.take().unwrap().write_all(b"text\nrain\n").unwrap();
    assert!(first.wait().unwrap().success());
    folder.succeeds("update a posts.csv -o a --sweeps 2", "");
}

#[test]
fn an_unwritable_destination_fails_before_any_post_is_read() {
    let folder = Folder::new().with_file("file", "");
    for out in ["missing/m", ".", "new/", "file/m"] {
        let stderr = folder.fails(&format!("train absent.csv -o {out}"), "").stderr;
        assert!(stderr.contains("cannot write --out"), "{stderr}");
    }
}

/// A limit on the size of files stands for a full disk. Unless its signal is ignored, it kills the run in mid-save.
#[test]
fn a_save_that_fails_or_is_killed_leaves_the_old_model_whole() {
    let folder = Folder::with_sample(500).with_file("m", OLDER);
    let train = |prelude: &str| {
        folder.shell(&format!(
            "{prelude} ulimit -c 0; ulimit -f 8; exec microtopic train posts.csv -o m --sweeps 2"
        ))
    };
    let failed = train("trap '' XFSZ;");
    assert!(
        failed.status.code() == Some(1) && String::from_utf8_lossy(&failed.stderr).contains("error: m: ")
    );
    assert_eq!(folder.path("").read_dir().unwrap().count(), 2);
    assert!(train("").status.signal().is_some());
    assert_eq!(folder.read("m"), OLDER.as_bytes());
}

const TRAIN: &str = "train posts.csv -k 9 --sweeps 300 --threads 1";

/// Sends `signal` to a run as soon as it has saved `checkpoint`, and gives what the run said.
fn stop(folder: &Folder, flags: &str, checkpoint: &str, signal: i32) -> String {
    let mut command = folder.command(&format!("{TRAIN} {flags} --checkpoint-every 0"));
    let child = command.stderr(Stdio::piped()).spawn().unwrap();
    let started = Instant::now();
    while !folder.path(checkpoint).exists() && started.elapsed() < Duration::from_secs(60) {
        std::thread::sleep(Duration::from_millis(2));
    }
    send(signal, &child);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(signal));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn an_interrupted_or_killed_run_resumes_to_the_same_bytes() {
    let folder = Folder::with_sample(3_000).with_file("m", OLDER);
    folder.succeeds(&format!("{TRAIN} -o whole"), "");

    assert!(stop(&folder, "-o m", "m.checkpoint", 2).contains("m.checkpoint: repeat the command"));
    assert_eq!(folder.read("m"), OLDER.as_bytes());
    assert!(folder.succeeds(&format!("{TRAIN} -o m"), "").stderr.contains("resuming after sweep"));
    assert!(folder.read("m") == folder.read("whole") && !folder.path("m.checkpoint").exists());

    stop(&folder, "-o killed --checkpoint run", "run", 9);
    fs::copy(folder.path("run"), folder.path("other.checkpoint")).unwrap();
    let named = format!("{TRAIN} -o killed --checkpoint run");
    assert!(folder.fails(&format!("{named} --seed 1"), "").stderr.contains("other parameters"));
    assert!(folder.succeeds(&named, "").stderr.contains("resuming after sweep"));
    assert!(folder.read("killed") == folder.read("whole"));
    assert!(folder.succeeds("train posts.csv -o other --sweeps 2", "").stderr.contains("starting anew"));
}

#[test]
fn a_signal_after_the_last_sweep_ends_the_program() {
    let folder = Folder::with_sample(6_000);
    assert!(folder.shell("mkfifo pipe").status.success());
    for signal in [2, 15] {
        let mut command = folder.command("train posts.csv -k 50 --sweeps 1 -o pipe --checkpoint run");
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        // This opens when the save begins. The model is more than a pipe holds, so the save cannot end.
        let _pipe = File::open(folder.path("pipe")).unwrap();
        send(signal, &child);
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
    }
}
