use serde_json::{Value, json};

use crate::Folder;

/// A model of two topics whose words never meet: `pets.model`.
fn trained(flags: &str) -> Folder {
    let posts = format!("author,text\n{}", "vet,cat dog\nsailor,rain wind\n".repeat(50));
    let folder = Folder::new().with_file("train.csv", posts);
    folder.succeeds(&format!("train train.csv --out pets.model --topics 2 {flags}"), "");
    folder
}

fn eval(folder: &Folder, flags: &str, posts: &str) -> Value {
    folder.succeeds(&format!("eval pets.model - --json {flags}"), posts).json_lines().remove(0)
}

#[test]
fn twenty_equally_frequent_words_have_a_perplexity_of_twenty_under_every_model() {
    let post = |nth: usize| (0..20).map(|at| format!("w{}x ", (nth + at) % 20)).collect::<String>() + "\n";
    let folder = Folder::new().with_file("posts.txt", (0..200).map(post).collect::<String>());
    for family in tm_models::Family::ALL {
        folder.succeeds(&format!("train posts.txt --out one.model --topics 1 --model {family}"), "");
        let scores = &folder.succeeds("eval one.model posts.txt --json", "").json_lines()[0];
        assert!((19.99..20.5).contains(&scores["perplexity"].as_f64().unwrap()), "{family}: {scores}");
        assert_eq!((&scores["tokens"], &scores["coherence"]), (&json!(4_000), &json!(1.0)));
    }
}

#[test]
fn it_says_what_was_scored_and_how() {
    let posts = "author,text\nvet,the cat dog axolotl\nstranger,rain wind\n";
    let folder = trained("--model mtm");
    let scores = eval(&folder, "", posts);
    let fields = ["tokens", "unknown_tokens", "estimator", "known_author_posts", "coherence", "diversity"];
    assert_eq!(json!(fields.map(|field| &scores[field])), json!([4, 1, "exact", 1, 1.0, 1.0]));
    let text = folder.succeeds("eval pets.model -", posts).stdout;
    assert!(text.contains("4 scored, 1 unknown") && text.contains("2, 1 by authors"), "{text}");

    let scores = eval(&trained("--model lda"), "--particles 7", posts);
    assert_eq!(scores["estimator"], "left to right, 7 particles");
    assert_eq!(scores["known_author_posts"], Value::Null);
}

#[test]
fn a_top_word_that_the_posts_lack_gives_the_lowest_coherence_and_a_note() {
    let (folder, posts) = (trained("--model dmm"), "text\ncat dog\nrain\n");
    let printed = folder.succeeds("eval pets.model - --json", posts);
    // One topic scores 1, as it does beside a topic that has all its words, and the other -1.
    assert_eq!(printed.json_lines()[0]["coherence"], 0.0);
    assert!(printed.stderr.contains("--reference"));
    assert_eq!(eval(&folder, "--reference train.csv", posts)["coherence"], 1.0);
}

#[test]
fn classes_are_scored_against_the_topics() {
    let scores = eval(&trained(""), "--label-column kind", "kind,text\npet,cat\nPet,dog\nsky,rain\n,wind\n");
    let fields = ["labelled_posts", "nmi", "adjusted_rand", "purity", "accuracy"];
    assert_eq!(json!(fields.map(|field| &scores[field])), json!([3, 1.0, 1.0, 1.0, null]));
}

#[test]
fn sentiments_are_scored_by_name_or_by_the_values_given() {
    let posts = "I love my wonderful cat\nawful rain, I hate it\nthe wind at five\n".repeat(50);
    let folder = Folder::new().with_file("posts.txt", posts);
    folder.succeeds("train posts.txt --plain-text --out pets.model --topics 2", "");

    let named = "label,text\npositive,I love it\nnegative,awful\nneutral,at five\npositive,I hate it\n";
    let scores = eval(&folder, "--label-column label", named);
    assert_eq!(
        (&scores["accuracy"], &scores["confusion"]["positive"]["negative"]),
        (&json!(0.75), &json!(1))
    );
    assert_eq!(scores["polar"]["balanced_accuracy"], 0.75);
    let text = folder.succeeds("eval pets.model - --label-column label", named).stdout;
    assert!(text.contains("accuracy           0.750 (95%"), "{text}");

    let numbered = "label,text\n1,I love it\n-1,awful rain\n1,wonderful cat\n";
    assert_eq!(eval(&folder, "--label-column label --label-values -1,1", numbered)["accuracy"], 1.0);
    let unsaid = folder.succeeds("eval pets.model - --label-column label", numbered);
    assert!(unsaid.stderr.contains("--label-values") && unsaid.stdout.contains("NMI"));
    let wrong = folder.fails("eval pets.model - --label-column label --label-values 0,4", numbered);
    assert!(wrong.stderr.contains("is not a sentiment"));
}

#[test]
fn nothing_to_score_is_an_error_that_says_so() {
    let folder = trained("--model mtm");
    assert!(folder.fails("eval pets.model -", "text\naxolotl\n").stderr.contains("knows no word"));
    assert!(folder.fails("eval pets.model - --label-column kind", "text\ncat\n").stderr.contains("kind"));
}
