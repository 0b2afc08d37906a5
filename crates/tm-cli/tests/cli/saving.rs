//! Where a model may be written, and checkpoints.
#![cfg(unix)]

use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::Folder;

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
    let folder = Folder::with_sample(500).with_file("m", "an older file");
    let train = |prelude: &str| {
        let script =
            format!("{prelude} ulimit -c 0; ulimit -f 8; exec \"$0\" train posts.csv -o m --sweeps 2");
        let mut shell = Command::new("sh");
        shell
            .current_dir(folder.path(""))
            .args(["-c", &script, env!("CARGO_BIN_EXE_microtopic")])
            .output()
            .unwrap()
    };
    let failed = train("trap '' XFSZ;");
    assert!(
        failed.status.code() == Some(1) && String::from_utf8_lossy(&failed.stderr).contains("error: m: ")
    );
    assert_eq!(folder.path("").read_dir().unwrap().count(), 2);
    assert!(train("").status.signal().is_some());
    assert_eq!(folder.read("m"), b"an older file");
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
    Command::new("sh").arg("-c").arg(format!("kill -{signal} {}", child.id())).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(signal));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn an_interrupted_or_killed_run_resumes_to_the_same_bytes() {
    let folder = Folder::with_sample(3_000).with_file("m", "an older file");
    folder.succeeds(&format!("{TRAIN} -o whole"), "");

    assert!(stop(&folder, "-o m", "m.checkpoint", 2).contains("m.checkpoint: repeat the command"));
    assert_eq!(folder.read("m"), b"an older file");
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
