//! `report`, and the commands that print its answers.

use std::fmt::Write;
use std::fs;

use serde_json::Value;
use tm_corpus::sample;

use crate::Folder;

/// Every command that prints an answer.
const QUESTIONS: [&str; 11] = [
    "describe m posts.tsv",
    "trends m posts.tsv",
    "trends m posts.tsv --topic 0",
    "trends m posts.tsv --group-column side --period month",
    "sentiment m posts.tsv",
    "bursts m posts.tsv",
    "groups m posts.tsv --group-column side",
    "author m user001 posts.tsv",
    "hashtag m coffee",
    "suggest m my espresso",
    "spam m posts.tsv",
];

/// The demo sample in `posts.tsv`, with adverts whose every column is awkward, and a model of it in `m`.
fn trained() -> Folder {
    let mut posts = String::from("author\tcreated_at\tside\ttext\n");
    for planted in sample::generate(5_000, 1) {
        let (side, post) = (if planted.topic_name() == "coffee" { "cafe" } else { "other" }, &planted.post);
        _ = writeln!(
            posts,
            "{}\t{}\t{side}\t{}",
            post.author.as_ref().unwrap(),
            post.time.unwrap(),
            post.text
        );
    }
    posts +=
        &"@bot\u{1b}[2J\t1704067200\t+side\u{9b}\t=Hiring nurses \u{1b}[31m #jobs #nursing #hiring #care\n"
            .repeat(60);
    let folder = Folder::new().with_file("posts.tsv", posts);
    // Seed words keep the tests from depending on the sampler's luck.
    let seeds =
        "coffee flight league weather phone run concert train garden hiring".replace(' ', " --seed-words ");
    folder.succeeds(&format!("train posts.tsv --out m --topics 10 --sweeps 20 --seed-words {seeds}"), "");
    folder
}

fn json(folder: &Folder, command: &str) -> Value {
    folder.succeeds(&format!("{command} --json"), "").json_lines().remove(0)
}

#[test]
fn the_answers_find_what_was_planted() {
    let folder = trained();
    let topic_of = |text| folder.succeeds("infer m - --plain-text", text).json_lines()[0]["topic"].clone();
    let coffee = topic_of("espresso coffee cafe barista");

    let described = json(&folder, &format!("describe m posts.tsv --topic {coffee} --examples 2"));
    assert_eq!((&described[0]["topic"], described[0]["examples"].as_array().unwrap().len()), (&coffee, 2));
    assert_eq!(json(&folder, "author m @USER001")["topics"][0]["topic"], coffee);
    assert_eq!(json(&folder, "hashtag m #coffee")[0]["topic"], coffee);
    assert_eq!(json(&folder, "suggest m my espresso")[0]["hashtag"], "#coffee");
    assert_eq!(json(&folder, "spam m posts.tsv")["accounts"][0]["posts"], 60);

    let groups = json(&folder, "groups m posts.tsv --group-column side --top 1");
    assert_eq!((&groups[1]["group"], &groups[1]["topic"]), (&"cafe".into(), &coffee));
    let months = json(&folder, "trends m posts.tsv --period month");
    assert_eq!((months.as_array().unwrap().len(), &months[1]["period"]), (4 * 10, &"2024-02".into()));
    assert_eq!(
        months.as_array().unwrap().iter().map(|row| row["posts"].as_u64().unwrap()).sum::<u64>(),
        5_060
    );
    let is_within = |row: &Value, name: &str| {
        ["_low", "", "_high"].map(|end| row[format!("{name}{end}")].as_f64().unwrap()).is_sorted()
    };
    assert!(["share", "net_sentiment", "difference"].iter().all(|name| is_within(&groups[1], name)));
    assert!(
        is_within(&months[0], "share")
            && is_within(&months[0], "net_sentiment")
            && groups[1]["sets_apart"] == true
    );
    let sides =
        json(&folder, &format!("trends m posts.tsv --period month --group-column side --topic {coffee}"));
    assert!(
        sides[4]["group"] == "cafe"
            && sides[4]["share_low"].as_f64() > Some(0.8)
            && sides[0]["posts"].as_u64() < Some(20)
    );
    let bursts = json(&folder, "bursts m posts.tsv --period week");
    let weather = topic_of("rain wind weather coast");
    assert!(
        bursts.as_array().unwrap().iter().any(|it| it["topic"] == weather && it["first"] == "2024-03-11")
    );
}

#[test]
fn users_text_stays_text_in_a_terminal_and_a_spreadsheet() {
    let folder = trained();
    let mut guarded = Vec::new();
    for question in QUESTIONS {
        let printed = ["text", "json", "csv"]
            .map(|to| folder.succeeds(&format!("{question} --format {to}"), "").stdout);
        assert!(
            printed.iter().all(|text| text.len() > 9 && !text.contains(['\u{1b}', '\u{9b}'])),
            "{question}"
        );
        for record in csv::Reader::from_reader(printed[2].as_bytes()).records() {
            for cell in record.unwrap().iter().filter(|cell| cell.parse::<f64>().is_err()) {
                assert!(!cell.starts_with(['=', '+', '-', '@']), "{question}: {cell}");
                guarded.extend(cell.strip_prefix('\'').and_then(|rest| rest.chars().next()));
            }
        }
    }
    assert!(['=', '+', '@'].iter().all(|sign| guarded.contains(sign)), "{guarded:?}");
}

#[test]
fn the_page_has_what_the_flags_ask_for() {
    let folder = trained();
    let page = |flags: &str| {
        folder.succeeds(&format!("report m {flags} --out page.html"), "");
        fs::read_to_string(folder.0.path().join("page.html")).unwrap()
    };
    let plain = page("posts.tsv --threads 1");
    assert!(plain.contains("=Hiring") && plain.contains("2024-03-11") && !plain.contains("\"user0"));
    assert!(plain == page("posts.tsv --threads 3"));
    assert!(page("posts.tsv --show-names").contains("\"user0"));
    assert!(page("posts.tsv --group-column side --title Spring").contains("<title>Spring<"));
    assert!(!page("posts.tsv --no-examples").contains("=Hiring"));
    assert!(!page("posts.tsv --no-times").contains("2024-01"));
    assert!(page("").contains("espresso"));
}

#[test]
fn refusals_name_their_cause() {
    let folder =
        trained().with_file("bare.csv", "text,side\nespresso,\n").with_file("odd.csv", "text\naxolotl\n");
    for (command, cause) in [
        ("report m posts.tsv --out ./posts.tsv", "would overwrite"),
        ("report m posts.tsv --out m", "would overwrite"),
        ("report m odd.csv --out page.html", "that the model knows"),
        ("report m posts.tsv --out page.html --period minute", "choose a longer period"),
        ("report m absent.csv --out page.html", "absent.csv"),
        ("report m bare.csv --out page.html --group-column side", "no post has a group"),
        ("trends m", "<FILE>"),
        ("trends m bare.csv", "--time-column"),
        ("bursts m posts.tsv --period fortnight", "choose from"),
        ("groups m posts.tsv --group-column party", "party"),
        ("describe m --topic 10", "0 to 9"),
        ("author m nobody", "no author \"nobody\""),
        ("hashtag m tea", "#tea"),
    ] {
        let message = folder.fails(command, "").stderr;
        assert!(message.contains(cause), "{command}: {message}");
    }
    assert!(!folder.0.path().join("page.html").exists());
}
