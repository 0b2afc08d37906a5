//! `sample`, `sentiment`, `edit` and `infer --keep-columns`.

use serde_json::{Value, json};

use crate::Folder;

fn trained() -> Folder {
    let folder = Folder::with_sample(1_000);
    folder.succeeds("train posts.csv -o m -k 4 --sweeps 10", "");
    folder
}

fn records(csv: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(csv.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

#[test]
fn a_checked_sample_corrects_the_sentiment() {
    let folder = trained();
    folder.succeeds("sample posts.csv --posts 50 --out s.csv", "");
    let sample = String::from_utf8(folder.read("s.csv")).unwrap();
    assert!(sample == folder.succeeds("sample posts.csv --posts 50", "").stdout);
    assert!(sample != folder.succeeds("sample posts.csv --posts 50 --seed 1", "").stdout);
    let rows = records(&sample);
    assert_eq!((rows[0].join(" "), rows.len()), ("id author text checked".into(), 1_001));
    assert_eq!(rows.iter().filter(|row| row[3] == "?").count(), 50);

    let folder = folder.with_file("done.csv", sample.replace(",?\n", ",-1\n"));
    let mood = |flags| folder.succeeds(&format!("sentiment m {flags} --json"), "").json_lines().remove(0);
    assert_eq!(mood("done.csv"), mood("posts.csv"));
    assert!(mood("posts.csv")["negative"]["high"].as_f64().unwrap() < 0.6);
    assert!(
        mood("done.csv --checked-column checked --checked-values -1,0,1")["negative"]["low"]
            .as_f64()
            .unwrap()
            > 0.8
    );
    for (command, cause) in [
        ("sentiment m done.csv --checked-column checked", "\"-1\" is not a sentiment"),
        ("sentiment m s.csv --checked-column checked", "no post has been checked"),
        ("sample posts.csv --out done.csv", "exists already"),
        ("sample done.csv", "--column"),
    ] {
        assert!(folder.fails(command, "").stderr.contains(cause), "{command}");
    }
}

#[test]
fn every_command_follows_the_edits() {
    let folder = trained();
    folder.succeeds("edit m posts.csv --split 0 --merge 2,1 --name 1==Delays --name 4=New --hide 3 -o m", "");
    let topics = Value::from_iter(folder.topics("m").iter().map(|it| json!([it["topic"], it["name"]])));
    assert_eq!(topics, json!([[0, null], [2, "=Delays"], [4, "New"]]));
    for command in ["topics m", "describe m", "infer m posts.csv", "groups m posts.csv --group-column author"]
    {
        assert!(folder.succeeds(command, "").stdout.contains("=Delays"), "{command}");
        assert!(
            folder.succeeds(&format!("{command} --format csv"), "").stdout.contains(",'=Delays"),
            "{command}"
        );
    }
    for (command, cause) in [
        ("describe m --topic 1", "merged into topic 2"),
        ("edit m -o n", "--name"),
        ("edit m -o n --name Delays", "3=Delays"),
        ("edit m -o n --merge 0,9", "no topic 9"),
        ("edit m -o n --split 0", "needs files"),
        ("edit m -o n --hide 0,2,4", "no topic to show"),
        ("edit m posts.csv --split 0 -o posts.csv", "would overwrite"),
    ] {
        assert!(folder.fails(command, "").stderr.contains(cause), "{command}");
    }
    assert!(!folder.path("n").exists());
}

#[test]
fn kept_columns_come_back_as_they_were() {
    let folder =
        trained().with_file("t.csv", "topic;text;zip;score;note\nx;\"=great; \"\"coffee\"\"\";007;-1.5;\n");
    let rows = records(&folder.succeeds("infer m t.csv --keep-columns --format csv", "").stdout);
    let results = "topic_2 topic_probability known_tokens sentiment positive topic_name";
    let probabilities = "negative_probability neutral_probability positive_probability";
    assert_eq!(rows[0].join(" "), format!("topic text zip score note {results} {probabilities}"));
    assert_eq!(rows[1][..5], ["x", "'=great; \"coffee\"", "007", "-1.5", ""]);
    assert!((rows[1][11..].iter().map(|cell| cell.parse::<f64>().unwrap()).sum::<f64>() - 1.0).abs() < 1e-5);
    let row = folder.succeeds("infer m t.csv --keep-columns", "").json_lines().remove(0);
    assert!(
        row["text"] == "=great; \"coffee\""
            && row["zip"] == "007"
            && row["topic"] == "x"
            && row["topic_2"].is_u64()
    );
    assert_eq!(
        folder.succeeds("infer m - --keep-columns", "my flight\n").json_lines()[0]["text"],
        "my flight"
    );
}

#[test]
fn kept_json_keeps_its_types_and_loses_no_key() {
    let posts = "[{\"text\": \"rain\u{9b}\",\n \"n\": [1,\n 2]},\n{\"text\": \"sun\", \"geo\": {\"id\": 123456789012345678901}}]";
    let folder = trained().with_file("t.json", posts);
    let printed = folder.succeeds("infer m t.json --keep-columns", "");
    assert!(printed.json_lines()[0]["n"] == json!([1, 2]) && !printed.stdout.contains('\u{9b}'));
    let rows = records(&folder.succeeds("infer m t.json --keep-columns --format csv", "").stdout);
    assert_eq!(
        [&rows[0][..3], &rows[2][..3]],
        [["text", "n", "geo.id"], ["sun", "", "123456789012345678901"]]
    );
    assert!(folder.fails("infer m - --keep-columns --format csv", posts).stderr.contains("\"geo.id\""));
}
