//! `microtopic tokenize`, and through it the flags that commands share.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::Folder;

fn words(folder: &Folder, flags: &str, text: &str) -> Value {
    folder.succeeds(&format!("tokenize - {flags}"), text).json_lines()[0]["words"].take()
}

#[test]
fn every_post_of_every_file_gets_a_line() {
    let folder = Folder::new().with_file("a.csv", "user,text\nkim,The train is LATE @rail #Fail\nlee,\n");
    let printed = folder.succeeds("tokenize a.csv -", "coffee :)\n");
    let expected = [
        json!({"id": "1", "author": "kim", "words": ["train", "late"], "hashtags": ["#fail"]}),
        json!({"id": "2", "author": "lee", "words": [], "hashtags": []}),
        json!({"id": "3", "author": null, "words": ["coffee", ":)"], "hashtags": []}),
    ];
    assert_eq!(printed.json_lines(), expected);
    let summaries = "a.csv: 2 posts from CSV (text: \"text\", author: \"user\"); 1 with no text\n\
                     standard input: 1 post from plain text\n";
    assert_eq!(printed.stderr, summaries);
}

#[test]
fn raw_tokens_are_as_typed() {
    let printed = Folder::new().succeeds("tokenize --raw -", "The Fish &amp; @kim!");
    assert_eq!(printed.json_lines(), [json!({"id": "1", "tokens": ["The", "Fish", "&", "@kim", "!"]})]);
}

#[test]
fn reading_flags_reach_the_reader() {
    let folder = Folder::new().with_file("old.txt", b"a7^kim^01/02/2024^caf\xe9\n");
    let columns = "--no-header --delimiter ^ --id-column 1 --author-column 2 --text-column 4";
    let error = folder.fails(&format!("tokenize old.txt {columns}"), "").stderr;
    assert!(error.starts_with("error: old.txt: line 1 ") && error.contains("--encoding"), "{error}");
    let command = format!("tokenize old.txt {columns} --encoding latin1 --time-column 3");
    assert!(folder.fails(&command, "").stderr.contains("--date-order"));
    let printed = folder.succeeds(&format!("{command} --date-order dmy"), "");
    assert_eq!(
        printed.json_lines(),
        [json!({"id": "a7", "author": "kim", "words": ["café"], "hashtags": []})]
    );
    assert!(folder.fails("tokenize missing.csv", "").stderr.starts_with("error: missing.csv: "));
}

#[test]
fn cleanup_flags_reach_the_cleaner() {
    let folder = Folder::new()
        .with_file("stop.txt", "\u{feff}# train words\r\nLate\r\n")
        .with_file("forms.tsv", "trn\ttrain\n")
        .with_file("broken.tsv", "trn\ttrain\n\nalone\n");
    for (flags, expected) in [
        ("", json!(["trn", "late"])),
        ("--pretokenized", json!(["The", "trn", "late,", "@kim", "45"])),
        ("--stop-words stop.txt", json!(["the", "trn"])),
        ("--more-stop-words stop.txt --dictionary forms.tsv", json!(["train"])),
        ("--no-stop-words --keep case,mentions,numbers", json!(["The", "trn", "late", "@kim", "45"])),
    ] {
        assert_eq!(words(&folder, flags, "The trn late, @kim 45"), expected, "{flags}");
    }
    assert!(folder.fails("tokenize - --dictionary broken.tsv", "").stderr.contains("broken.tsv: line 3"));
    let posts = "san marino\n".repeat(20) + &"rain\n".repeat(200);
    assert_eq!(words(&folder, "--phrases", &posts), json!(["san_marino"]));
}

#[test]
fn control_characters_are_escaped() {
    let printed = Folder::new().succeeds("tokenize - --pretokenized", "\u{1b}[2J\u{9b}2J");
    assert!(printed.stdout.contains(r"\u001b[2J\u009b2J"), "{}", printed.stdout);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let folder = Folder::new().with_file("many.txt", "late train\n".repeat(100_000));
    let mut child =
        folder.command("tokenize many.txt").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn lines_keep_their_order_and_come_before_a_later_error() {
    let rows: String = (1..=10_000).map(|id| format!("{id},new york\n")).collect();
    let folder = Folder::new().with_file("a.csv", format!("id,text\n{rows}cut\n"));
    let printed = folder.fails("tokenize a.csv", "");
    let ids: Vec<_> = printed.json_lines().iter_mut().map(|line| line["id"].take()).collect();
    assert_eq!(ids, (1..=10_000).map(|id| id.to_string()).collect::<Vec<_>>());
    assert!(printed.stderr.contains("line 10002"), "{}", printed.stderr);
}

#[test]
fn flags_settle_what_quotes_mean() {
    let (folder, file) = (Folder::new(), "id,text\n1,\"opens\n2,closes\"\n");
    assert!(folder.fails("tokenize -", file).stderr.contains("--unquoted"));
    assert_eq!(folder.succeeds("tokenize - --quoted", file).json_lines().len(), 1);
    assert_eq!(folder.succeeds("tokenize - --unquoted", file).json_lines().len(), 2);
}
