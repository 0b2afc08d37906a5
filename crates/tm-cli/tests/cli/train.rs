use std::collections::HashSet;
use std::fs;

use serde_json::Value;
use tm_models::{Document, Family, Model};

use crate::{Folder, PLAIN};

#[test]
fn the_demo_says_that_it_is_synthetic_and_finds_its_topics() {
    let folder = Folder::new();
    let printed = folder.succeeds("demo --out m", "").stdout;
    for expected in ["synthetic", "topic 8 (", "flight", "negative  My flight", "positive  Best espresso"] {
        assert!(printed.contains(expected), "{expected} is not in {printed}");
    }
    // Each planted topic has come out by itself.
    let posts = "flight\nespresso\nforecast\nmarathon\nconcert\nfirmware\ntram\nderby\nallotment";
    let rows = folder.succeeds("infer m - --plain-text", posts).json_lines();
    assert_eq!(rows.iter().map(|row| row["topic"].as_u64()).collect::<HashSet<_>>().len(), 9);
}

#[test]
fn every_model_and_preset_trains_lists_infers_and_updates() {
    let folder = Folder::with_sample(300);
    for (family, preset) in Family::ALL.iter().flat_map(|family| [(family, "default"), (family, "paper")]) {
        folder.succeeds(
            &format!("train posts.csv -o m --model {family} --preset {preset} -k 4 --sweeps 6"),
            "",
        );
        let topics = folder.topics("m");
        let shares: f64 = topics.iter().map(|topic| topic["share"].as_f64().unwrap()).sum();
        assert!(topics.len() == 4 && (shares - 1.0).abs() < 1e-6, "{family}");

        folder.succeeds("update m posts.csv -o m --keep 0.5", "");
        let rows = folder.succeeds("infer m posts.csv", "").json_lines();
        assert_eq!((rows.len(), rows[0].get("sentiment").is_some()), (300, family.has_sentiment()));
    }
}

#[test]
fn the_seed_fixes_the_file_on_any_number_of_threads() {
    let folder = Folder::with_sample(3_000);
    let train = |flags| {
        let printed = folder.succeeds(&format!("train posts.csv -o m --sweeps 12 {flags}"), "");
        assert!(printed.stdout.is_empty() && !printed.stderr.contains(['\r', '\x1b']), "a bar was drawn");
        folder.read("m")
    };
    let first = train("--threads 1");
    assert!(train("--threads 2") == first && train("--threads 8") == first);
    assert!(train("--seed 1") != first);
}

#[test]
fn every_flag_of_the_model_changes_it() {
    let folder = Folder::with_sample(600);
    let mut files = Vec::new();
    for flags in [
        "",
        "--alpha 0.3",
        "--alpha 1,2,3",
        "--beta 0.3",
        "--epsilon 0.3",
        "--kind-prior 9,1",
        "--sentiment-prior 0.3",
        "--fixed-priors",
        "--learn alpha-scale",
        "--learn-after 2",
        "--learn-every 1",
        "--samples 2",
        "--schedule exact",
        "--background",
        "--sentiments 2",
        "--evidence-strength 3",
        "--negators hardly",
        "--intensifiers hardly",
        "--contrasts hardly",
        "--min-count 30",
    ] {
        folder.succeeds(&format!("train posts.csv -o m -k 3 --sweeps 12 {flags}"), "");
        let file = folder.read("m");
        assert!(!files.contains(&file), "{flags} changed nothing");
        files.push(file);
    }
    folder.succeeds("train posts.csv -o m --model LDA --document hashtag --sweeps 7", "");
    let model = Model::load(folder.path("m")).unwrap();
    assert_eq!((model.document(), model.trace().len(), model.topic_count()), (Document::Hashtag, 7, 6));
}

#[test]
fn seed_words_steer_topics_in_order() {
    let folder = Folder::with_sample(2_000);
    folder.succeeds(
        "train posts.csv -o m -k 9 --sweeps 30 --seed-words flight,airport --seed-words espresso",
        "",
    );
    let rows = folder.succeeds("infer m - --plain-text", "flight to the airport\nan espresso").json_lines();
    assert!(rows[0]["topic"] == 0 && rows[1]["topic"] == 1);
}

#[test]
fn authors_can_be_left_out() {
    let folder = Folder::new().with_file("p.csv", format!("author,text\n{}", "user_42,cat dog\n".repeat(5)));
    let has_author = |flags| {
        folder.succeeds(&format!("train p.csv -o m --sweeps 3 {flags}"), "");
        folder.read("m").windows(7).any(|bytes| bytes == b"user_42")
    };
    assert!(has_author("") && !has_author("--without-authors"));
}

#[test]
fn errors_name_the_flag() {
    let folder = Folder::with_sample(100);
    for (flags, cause) in [
        ("--topics 0", "--topics"),
        ("--topics 9000", "topics times sentiments"),
        ("--alpha NaN", "--alpha"),
        ("--beta -1", "--beta"),
        ("--threads 0", "--threads"),
        ("--model bert", "twitter-lda"),
        ("--model lda --lexicon words.txt", "--lexicon needs --model mstm"),
        ("--preset paper --negators no", "--negators needs"),
        ("--model dmm --label-column id", "--label-column needs"),
        ("--min-count 9999", "--min-count"),
        ("--max-post-share 2", "--max-post-share"),
        ("--lexicon words.txt", "words.txt"),
    ] {
        let stderr = folder.fails(&format!("train posts.csv -o m {flags}"), "").stderr;
        assert!(stderr.contains(cause), "{flags}: {stderr}");
    }
    assert!(folder.fails("train - -o m", "id,text\n").stderr.contains("no posts"));
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1, "a failure left a file behind");
}

/// The sentiment that the model `m` gives each line.
fn sentiments(folder: &Folder, lines: &str) -> Vec<Value> {
    let rows = folder.succeeds("infer m - --plain-text", lines).json_lines();
    rows.iter().map(|row| row["sentiment"].clone()).collect()
}

#[test]
fn sentiment_follows_negation_emoticons_and_hashtags() {
    let folder = Folder::with_sample(2_000);
    assert!(folder.succeeds("train posts.csv -o m", "").stderr.contains("the lexicon covers"));
    assert_eq!(
        sentiments(&folder, "nothing left today :(\nnot good\nisn’t good\nisn't good\n#awful"),
        ["negative"; 5]
    );
    assert_eq!(sentiments(&folder, "the meeting is at five\ngood"), ["neutral", "positive"]);
}

const SPANISH: &str = "comida buena\ncomida mala\ntren bueno\ntren malo\nreunión mañana\n";

#[test]
fn another_language_takes_a_lexicon_and_negators() {
    let folder = Folder::new()
        .with_file("p.txt", SPANISH.repeat(20))
        .with_file("scores.tsv", "buena\t1\nbueno\t1\nmala\t-1\nmalo\t-1\n")
        .with_file("good.txt", "buena\nbueno\n")
        .with_file("bad.txt", "mala\nmalo\n");
    let train = |flags| folder.succeeds(&format!("train p.txt {PLAIN} {flags}"), "").stderr;
    let posts = "comida buena\ncomida mala\nnunca buena";

    assert!(
        train("--lexicon scores.tsv --negators nunca,jamás").contains("40.0% of tokens and 80.0% of posts")
    );
    assert_eq!(sentiments(&folder, posts), ["positive", "negative", "negative"]);
    train("--positive-words bad.txt --negative-words good.txt --negators nunca");
    assert_eq!(sentiments(&folder, posts), ["negative", "positive", "positive"]);

    assert!(train("").contains("lexicon matched no word"));
    assert_eq!(sentiments(&folder, posts), ["neutral"; 3]);
    assert!(folder.succeeds("topics m", "").stderr.contains("--lexicon"));
    let unmatched = folder.fails(&format!("train - {PLAIN} --lexicon scores.tsv"), "cat dog\ncat dog");
    assert!(unmatched.stderr.contains("matches no word"));
}

#[test]
fn a_mixed_corpus_needs_no_flag() {
    let posts = "I love the coffee in this town\nel tren de la mañana no llega a la estación\n\
                 no sé por qué los precios de la comida son tan altos\n";
    let folder = Folder::new().with_file("p.txt", posts.repeat(20));
    let notes = folder.succeeds(&format!("train p.txt {PLAIN}"), "").stderr;
    assert!(
        notes.contains("40 training posts have no sentiment") && notes.contains("in Spanish, the model"),
        "{notes}"
    );
    let topics = folder.succeeds("topics m --format csv", "").stdout;
    assert!(topics.contains("precios") && !topics.contains(" la "), "{topics}");
    assert!(!folder.succeeds("tokenize p.txt --plain-text", "").stdout.contains("\"la\""));

    let rows = folder.succeeds("infer m - --plain-text", posts);
    assert_eq!(rows.stdout.matches(r#""sentiment":null,"positive":null"#).count(), 2);
    assert!(rows.stdout.contains(r#""sentiment":"positive""#) && rows.stderr.contains("their language: 2"));
    assert!(folder.succeeds("infer m - --plain-text --format csv", posts).stdout.ends_with(",,\n"));
}

#[test]
fn known_sentiments_teach_words_that_no_lexicon_has() {
    let rows = |[negative, neutral, positive]: [&str; 3]| {
        format!(
            "text,mood\n{}",
            format!("train glorp,{negative}\ntrain zindle,{positive}\ntrain snerk,{neutral}\ntrain,\n")
                .repeat(40)
        )
    };
    let folder = Folder::new();
    let train = "train - -o m -k 2 --label-column mood";
    for (values, flags) in
        [(["Negative", "neutral", "pos"], ""), (["-1.0", "0", "1.0"], "--label-values -1,0,1")]
    {
        assert!(
            folder.succeeds(&format!("{train} {flags}"), &rows(values)).stderr.contains("120 posts have")
        );
        assert_eq!(sentiments(&folder, "glorp\nsnerk\nzindle"), ["negative", "neutral", "positive"]);
    }
    let folder = folder.with_file("words.tsv", "bueno\t1\nmalo\t-1\n");
    let unmatched = folder.fails(&format!("{train} --lexicon words.tsv"), &rows(["neg", "", "pos"]));
    assert!(unmatched.stderr.contains("matches no word"));
    assert!(folder.fails(train, &rows(["0", "2", "4"])).stderr.contains("--label-values"));
}

#[test]
fn a_duplicate_trains_once_and_still_gets_its_row() {
    let folder = Folder::new().with_file("p.txt", "win a prize\n".repeat(500) + "cat dog\n");
    let stderr = folder.succeeds(&format!("train p.txt {PLAIN} --deduplicate --min-count 1"), "").stderr;
    assert!(stderr.contains("training on 4 tokens"), "{stderr}");
    assert_eq!(folder.succeeds("infer m p.txt --plain-text", "").json_lines().len(), 501);
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn real_tweets_give_a_topic_that_people_recognise() {
    let data = std::path::PathBuf::from(std::env::var_os("MICROTOPIC_DATA").unwrap());
    let folder = Folder::new().with_file("posts.csv", fs::read(data.join("sentiment/airline.csv")).unwrap());
    folder.succeeds("train posts.csv -o m -k 20 --sweeps 60", "");
    let topics = folder.topics("m");
    let waiting = topics.iter().find(|topic| {
        let has = |word| topic["words"].as_array().unwrap().iter().any(|entry| entry["token"] == word);
        has("hold") && has("phone")
    });
    let share = |side: &str| waiting.unwrap()["sentiment"][side]["share"].as_f64().unwrap();
    assert!(share("negative") > share("positive"));
    assert_eq!(folder.succeeds("infer m posts.csv", "").stdout.lines().count(), 14_640);
}
