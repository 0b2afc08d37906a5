use serde_json::{Value, json};

use crate::Folder;

/// Two hundred posts on two subjects by twenty authors, and the word `novel` in the twenty latest.
fn folder() -> Folder {
    let row = |nth: usize| {
        let (kind, text) = [("pet", "cat dog"), ("sky", "rain wind")][nth % 2];
        let novel = if nth < 20 { " novel" } else { "" };
        format!("{}-01-01,a{},{kind},{text}{novel}\n", 2200 - nth, nth % 20)
    };
    Folder::new()
        .with_file("posts.csv", format!("date,author,kind,text\n{}", (0..200).map(row).collect::<String>()))
}

fn compare(flags: &str) -> Value {
    folder().succeeds(&format!("compare posts.csv --json {flags}"), "").json_lines().remove(0)
}

fn runs(compared: &Value) -> Vec<&Value> {
    compared["results"].as_array().unwrap().iter().flat_map(|row| row["runs"].as_array().unwrap()).collect()
}

#[test]
fn every_model_topic_count_and_seed_scores_the_same_tokens() {
    let compared = compare("--models mtm,lda,mstm --topics 1,2,2 --seeds 4,5 --sweeps 20 --split time");
    let runs = runs(&compared);
    assert_eq!((runs.len(), &runs[1]["seed"]), (12, &json!(5)));
    // The word that only the held-out posts have is in no vocabulary.
    assert!(runs.iter().all(|run| run["tokens"] == 40 && run["unknown_tokens"] == 20), "{compared}");
}

#[test]
fn it_recommends_the_fewest_topics_that_fit() {
    let flags = "--model dmm --preset paper --split time --topics";
    assert_eq!(compare(&format!("{flags} 1,2,4"))["recommended"], json!({ "dmm": 2 }));
    let text = folder().succeeds(&format!("compare posts.csv {flags} 1,2"), "").stdout;
    assert!(text.contains("Recommended for dmm: 2 topics, the most tried"), "{text}");
}

#[test]
fn csv_has_a_row_for_each_candidate_and_no_empty_column() {
    let csv = folder().succeeds("compare posts.csv --models dmm,mtm -k 1 --seed 0 --format csv", "").stdout;
    let lines: Vec<_> = csv.lines().collect();
    assert_eq!(lines[0], "model,topics,perplexity,coherence,diversity,author_known,estimator");
    assert!(lines.len() == 3 && lines[2].starts_with("mtm,1,") && lines[2].ends_with(",1.0,exact"), "{csv}");
}

#[test]
fn a_mistake_in_the_last_model_is_found_before_any_is_trained() {
    let notes = folder().fails("compare posts.csv --models mtm,lda -k 2 --background", "").stderr;
    assert!(notes.contains("lda has no background") && !notes.contains("perplexity"), "{notes}");
}

#[test]
fn a_split_by_author_holds_out_strangers() {
    let known =
        |split| runs(&compare(&format!("--model mtm -k 2 --split {split}")))[0]["known_author_posts"].clone();
    assert_eq!((known("post"), known("author")), (json!(20), json!(0)));
}

#[test]
fn labels_are_scored_and_change_nothing_else() {
    let (with, without) = (compare("-k 2 --split time --label-column kind"), compare("-k 2 --split time"));
    assert_eq!(runs(&with)[0]["labelled_posts"], 20);
    assert_eq!(runs(&with)[0]["nmi"], 1.0);
    assert_eq!(with["results"][0]["perplexity"], without["results"][0]["perplexity"]);
}

#[test]
fn duplicates_that_are_not_trained_on_are_not_scored() {
    let compared = compare("--model dmm -k 1 --deduplicate --min-count 1 --test-share 0.25");
    assert_eq!((&compared["training_posts"], &runs(&compared)[0]["posts"]), (&json!(3), &json!(1)));
}

#[test]
fn a_split_that_cannot_be_made_is_refused() {
    assert!(folder().fails("compare posts.csv --test-share 1.5", "").stderr.contains("test share"));
    assert!(
        folder().fails("compare - --split author", "text\ncat dog\ncat dog\n").stderr.contains("authors")
    );
    assert!(folder().fails("compare - --split time", "text\ncat dog\ncat dog\n").stderr.contains("time"));
}
