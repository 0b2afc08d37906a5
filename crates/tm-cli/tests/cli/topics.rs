use crate::{Folder, PLAIN};

#[test]
fn a_topic_has_one_number_in_every_format_and_order() {
    let folder = Folder::with_sample(1_000);
    folder.succeeds("train posts.csv -o m -k 5 --sweeps 20", "");
    let topics = folder.topics("m");
    let share = |topic: usize| topics[topic]["share"].as_f64().unwrap();
    let largest = (0..5).max_by(|&a, &b| share(a).total_cmp(&share(b))).unwrap();
    let topic = &topics[largest];
    assert!(topic["topic"] == largest && topic["hashtag_ratio"].is_f64() && topic["hashtags"].is_array());
    assert!(topic["words"][0]["probability"].as_f64() >= topic["words"][9]["probability"].as_f64());

    let word = topic["words"][0]["token"].as_str().unwrap();
    let text = folder.succeeds("topics m --by-size", "").stdout;
    assert!(text.starts_with(&format!("topic {largest} (")) && text.lines().next().unwrap().contains(word));
    let csv = folder.succeeds("topics m --by-size --format csv", "").stdout;
    let first = csv::Reader::from_reader(csv.as_bytes()).records().next().unwrap().unwrap();
    assert!(first[0] == largest.to_string() && first[2].starts_with(word));
}

#[test]
fn a_word_of_every_topic_leads_only_by_probability() {
    let folder = Folder::new();
    folder.succeeds(
        &format!("train - {PLAIN}"),
        &"news news news cat cat\nnews news news rain rain\n".repeat(50),
    );
    let shows_news = |ranking| {
        folder.succeeds(&format!("topics m --words 1 --ranking {ranking}"), "").stdout.contains("): news")
    };
    assert!(shows_news("probability") && !shows_news("distinctiveness"));
}

#[test]
fn tokens_stay_text() {
    let folder = Folder::new();
    folder.succeeds("train - -o m --plain-text --pretokenized -k 1", "=cmd =cmd \x1b[2J \u{9b}2J");
    for format in ["text", "json", "csv"] {
        let printed = folder.succeeds(&format!("topics m --format {format}"), "").stdout;
        assert!(printed.contains("2J") && !printed.contains(['\x1b', '\u{9b}']), "{printed:?}");
        assert_eq!(printed.contains("'=cmd"), format == "csv");
    }
}

#[test]
fn a_file_that_is_no_whole_model_is_named_with_the_cause() {
    let folder = Folder::new().with_file("p.txt", "cat dog\ncat dog\n");
    folder.succeeds(&format!("train p.txt {PLAIN}"), "");
    let model = folder.read("m");
    let folder = folder.with_file("half", &model[..model.len() / 2]);
    assert!(folder.fails("topics half", "").stderr.contains("half: the file is cut short"));
    assert!(folder.fails("infer p.txt m", "").stderr.contains("p.txt: this is not a microtopic model"));
}
