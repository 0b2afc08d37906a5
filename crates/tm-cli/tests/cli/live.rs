//! Posts that come slowly, down a pipe that stays open.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use crate::{Folder, send};

/// Only keeps a failure from hanging.
const PATIENCE: Duration = Duration::from_secs(60);

fn trained() -> Folder {
    let folder = Folder::with_sample(100);
    folder.succeeds("train posts.csv -o m --sweeps 2", "");
    folder
}

fn start(folder: &Folder, arguments: &str) -> Child {
    let mut command = folder.command(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
}

fn lines_of(child: &mut Child) -> Receiver<String> {
    let (stdout, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
    thread::spawn(move || stdout.lines().try_for_each(|line| sender.send(line.unwrap())));
    lines
}

#[test]
fn each_post_is_answered_before_the_next_comes() {
    let folder = trained();
    for (arguments, header, post) in [
        ("infer m - --threads 1", "", "{\"text\": \"my flight\"}\n"),
        ("infer m -", "id,text\n", "7,my flight\n"),
        ("infer m - --plain-text", "", "my flight\n"),
        ("tokenize - --plain-text", "", "my flight\n"),
    ] {
        let at_once = folder.succeeds(arguments, &[header, &post.repeat(3)].concat()).stdout;
        let mut child = start(&folder, arguments);
        let (lines, mut stdin) = (lines_of(&mut child), child.stdin.take().unwrap());
        stdin.write_all(header.as_bytes()).unwrap();
        for row in at_once.lines() {
            stdin.write_all(post.as_bytes()).unwrap();
            assert_eq!(lines.recv_timeout(PATIENCE).as_deref(), Ok(row), "{arguments}");
        }
        send(2, &child);
        assert_eq!(child.wait().unwrap().signal(), Some(2));
    }
}

#[test]
fn bursts_and_pauses_keep_the_order() {
    let folder = trained();
    for threads in [1, 3] {
        let mut child = start(&folder, &format!("infer m - --plain-text --format csv --threads {threads}"));
        let (lines, mut stdin) = (lines_of(&mut child), child.stdin.take().unwrap());
        let mut ids = ["id".to_owned()].into_iter().chain((1..).map(|id: u32| id.to_string()));
        for (posts, rows) in [(4_096, 4_097), (1, 1), (9_000, 9_000)] {
            stdin.write_all("my flight\n".repeat(posts).as_bytes()).unwrap();
            for id in ids.by_ref().take(rows) {
                assert_eq!(lines.recv_timeout(PATIENCE).unwrap().split(',').next(), Some(&*id));
            }
        }
        drop(stdin);
        assert!(child.wait().unwrap().success() && lines.recv().is_err());
    }
}

#[test]
fn a_signal_leaves_whole_rows_and_does_not_wait_for_a_reader_that_has_stopped() {
    let folder = trained().with_file("many.txt", "my flight\n".repeat(100_000));
    for reads_on in [true, false] {
        let mut child = start(&folder, "infer m many.txt --plain-text");
        let (mut stdout, mut printed) = (child.stdout.take().unwrap(), String::new());
        stdout.by_ref().take(1).read_to_string(&mut printed).unwrap();
        send(15, &child);
        if reads_on {
            stdout.read_to_string(&mut printed).unwrap();
            assert!(printed.ends_with("}\n") && (1..100_000).contains(&printed.lines().count()));
        }
        assert_eq!(child.wait().unwrap().signal(), Some(15));
    }
}

#[test]
fn a_closed_output_ends_it_without_waiting_for_more_posts() {
    let folder = trained();
    let mut child = start(&folder, "infer m - --plain-text");
    drop(child.stdout.take());
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b"my flight\n").unwrap();
    assert!(child.wait().unwrap().success());
}
