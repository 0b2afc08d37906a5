use std::io::Read;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::{Folder, PLAIN};

/// A folder with `posts.csv`, and its model `m`.
fn trained(posts: usize) -> Folder {
    let folder = Folder::with_sample(posts);
    folder.succeeds("train posts.csv -o m -k 9 --sweeps 20", "");
    folder
}

fn distribution(row: &Value) -> Vec<f64> {
    serde_json::from_value(row["distribution"].clone()).unwrap()
}

#[test]
fn rows_come_in_order_and_do_not_depend_on_batches_or_threads() {
    let folder = trained(5_000);
    let printed = folder.succeeds("infer m posts.csv --threads 1", "");
    assert!(printed.stdout == folder.succeeds("infer m posts.csv --threads 3", "").stdout);
    let rows = printed.json_lines();
    assert!(rows.iter().map(|row| row["id"].clone()).eq((0..5_000).map(|id| json!(id.to_string()))));

    let posts = String::from_utf8(folder.read("posts.csv")).unwrap();
    let alone = format!("id,author,text\n{}", posts.lines().last().unwrap());
    assert_eq!(folder.succeeds("infer m -", &alone).json_lines(), rows[4_999..]);
}

#[test]
fn a_post_with_no_known_token_gets_the_topics_shares() {
    let folder = trained(500);
    let posts = "id,text\n1234567890123456789,flight delayed\nb,\nc,the of and\n";
    let rows = folder.succeeds("infer m - --distribution", posts).json_lines();
    assert!(rows.len() == 3 && rows[0]["id"] == "1234567890123456789" && rows[0]["known_tokens"] == 2);
    assert!(
        rows[1]["known_tokens"] == 0 && rows[1]["sentiment"] == "neutral" && rows[2]["known_tokens"] == 0
    );
    for (probability, topic) in distribution(&rows[1]).iter().zip(folder.topics("m")) {
        assert!((probability - topic["share"].as_f64().unwrap()).abs() < 0.05);
    }
    let json = r#"{"id": 1234567890123456789, "text": "flight delayed"}"#;
    assert_eq!(folder.succeeds("infer m - --distribution", json).json_lines(), rows[..1]);
}

#[test]
fn a_very_long_post_has_probabilities_that_sum_to_one() {
    let long = "cat ".repeat(5_000);
    let folder = Folder::new();
    let posts = "cat dog\nrain snow\n".repeat(30) + &long + "\n" + &"snow ".repeat(5_000);
    folder.succeeds(&format!("train - {PLAIN}"), &posts);
    let rows =
        folder.succeeds("infer m - --plain-text --distribution", &format!("{long}\ncat\nsnow")).json_lines();
    assert!((distribution(&rows[0]).iter().sum::<f64>() - 1.0).abs() < 1e-5);
    assert!(rows[0]["topic"] == rows[1]["topic"] && rows[0]["topic"] != rows[2]["topic"]);
}

#[test]
fn csv_has_the_same_numbers_and_holds_no_formula() {
    let folder = trained(500);
    let posts = "id,text\n=1+1,awful flight\n\"@a,b\",fine\n-2\x1b[0m,\n";
    let rows = folder.succeeds("infer m - --distribution", posts).json_lines();
    let printed = folder.succeeds("infer m - --distribution --explain --format csv", posts).stdout;
    assert!(
        printed
            .starts_with("id,topic,topic_probability,known_tokens,sentiment,positive,explanation,topic_0,")
    );
    let records: Vec<_> =
        csv::Reader::from_reader(printed.as_bytes()).records().map(Result::unwrap).collect();
    assert!(records.iter().map(|record| &record[0]).eq(["'=1+1", "'@a,b", "'-2\\u{1b}[0m"]));
    assert!(records[0].iter().skip(7).map(|cell| cell.parse::<f64>().unwrap()).eq(distribution(&rows[0])));
    assert!(&records[0][4] == "negative" && records[0][6].starts_with("awful -"));
    assert_eq!(folder.succeeds("infer m - --format csv", "").stdout.lines().count(), 1);
}

#[test]
fn an_explanation_names_the_negated_word() {
    let folder = trained(500);
    let reason =
        &folder.succeeds("infer m - --plain-text --explain", "not great").json_lines()[0]["explanation"];
    let great = reason.as_array().unwrap().iter().find(|reason| reason["token"] == "great").unwrap();
    assert!(great["negated"] == true && great["weight"].as_f64() < Some(0.0));
    folder.succeeds("train posts.csv -o m --model lda --sweeps 2", "");
    assert!(folder.fails("infer m posts.csv --explain", "").stderr.contains("--explain needs"));
}

#[test]
fn pretokenized_text_is_split_at_spaces_and_spelled_as_the_model_spells() {
    let folder = Folder::new();
    folder.succeeds(&format!("train - {PLAIN}"), &"cat dog :D\n".repeat(5));
    let known = |flags, text| {
        folder.succeeds(&format!("infer m - --plain-text {flags}"), text).json_lines()[0]["known_tokens"]
            .clone()
    };
    assert_eq!([known("", "Cat cat,dog :D"), known("--pretokenized", "Cat cat,dog :D")], [4, 2]);
    assert!(
        folder.fails("update m - -o m --pretokenized", "cat").stderr.contains("leave out --pretokenized")
    );

    folder.succeeds(&format!("train - {PLAIN} --pretokenized"), "The a,b 7");
    assert_eq!([known("", "The a,b 7 the"), known("--pretokenized", "The a,b 7 the")], [3, 3]);
}

#[test]
fn rows_before_a_bad_one_are_delivered() {
    let folder = trained(100);
    let printed = folder.fails("infer m -", &("{\"text\": \"flight\"}\n".repeat(3_000) + "{\"text\": ]\n"));
    assert!(printed.stdout.lines().count() == 3_000 && printed.stderr.contains("line 3001"));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let folder = trained(3_000);
    let mut command = folder.command("infer m posts.csv --distribution");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("error"));
}
