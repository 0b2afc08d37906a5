use crate::Folder;

const PAIRS: &str = "lemma,text1,text2,annotator,rating\n\
                     bar,wine at the bar,bars with beer,a,5\n\
                     bar,wine at the bar,a chocolate bar,a,1\n\
                     bar,wine at the bar,bars with beer,b,4\n\
                     bar,wine at the bar,Barcelona,a,1\n\
                     bar,nuts in a bar,bar of sugar,a,4\n";

fn folder() -> Folder {
    let posts =
        "beer wine pub bar\nbar with vodka wine beer\nchocolate nuts bar snack\nsugar chocolate nuts bar\n";
    Folder::new()
        .with_file("stop.txt", "with")
        .with_file("pairs.csv", PAIRS)
        .with_file("posts.csv", format!("text\n{}", posts.repeat(100)))
}

#[test]
fn every_method_prints_a_line_for_each_row() {
    for method in ["best", "lda --topics 2", "shared-lda --topics 2", "hdp", "wtmf", "cooccurrence"] {
        let printed =
            folder().succeeds(&format!("usim pairs.csv --background posts.csv --method {method}"), "");
        let [same, other, again, absent, _] = &printed.json_lines()[..] else { panic!("{}", printed.stdout) };
        assert_eq!([&again["id"], &absent["id"]], ["3", "4"]);
        assert_eq!(again["similarity"], same["similarity"]);
        assert_eq!(same["lemma"], "bar");
        assert!(same["similarity"].as_f64().unwrap() > other["similarity"].as_f64().unwrap(), "{method}");
        assert!((1.0..=5.0).contains(&other["rating"].as_f64().unwrap()));
        assert!(absent["similarity"].is_null() && absent["error"].as_str().unwrap().contains("does not use"));
        assert!(printed.stderr.contains("1 of 5 pairs have no similarity"));
    }
}

#[test]
fn rows_keep_their_ids() {
    let pairs = "id,lemma,text1,text2\n007,bar,wine bar,nuts bar\nx,bar,wine bar,nuts bar\n";
    let lines = folder().succeeds("usim - --background posts.csv", pairs).json_lines();
    assert_eq!([&lines[0]["id"], &lines[1]["id"]], ["007", "x"]);
}

#[test]
fn a_saved_model_prints_the_same() {
    let folder = folder();
    let fitted = folder.succeeds("usim pairs.csv --background posts.csv --out bar.usim --threads 3", "");
    assert_eq!(folder.succeeds("usim - --model bar.usim", PAIRS).stdout, fitted.stdout);
}

#[test]
fn a_sweep_prints_a_line_for_each_value() {
    let command =
        "usim pairs.csv --background posts.csv --method lda --topics 2,3 --evaluate --drop-outliers";
    let lines = folder().succeeds(command, "").json_lines();
    assert_eq!([&lines[0]["setting"], &lines[1]["setting"]], [2, 3]);
    assert_eq!([&lines[0]["lemmas"]["bar"]["pairs"], &lines[0]["skipped"]], [3, 1]);
    assert!(lines[0]["spearman"].as_f64().unwrap() > 0.4);
}

#[test]
fn mistakes_are_named() {
    for (flags, cause) in [
        ("--out ./posts.csv", "would overwrite"),
        ("--out pairs.csv", "would overwrite"),
        ("--stop-words stop.txt --out stop.txt", "would overwrite"),
        ("--max-posts 0", "1 or more"),
        ("--expand hashtags --hashtag-band 9 2", "not 9 to 2"),
        ("--topics 5", "--method lda"),
        ("--method lda --topics 2,3", "--evaluate"),
        ("--method lda --topics 0", "number of topics"),
        ("--method wtmf --missing-weight 7", "missing weight"),
    ] {
        let printed = folder().fails(&format!("usim pairs.csv --background posts.csv {flags}"), "");
        assert!(printed.stderr.contains(cause), "{flags}: {}", printed.stderr);
    }
}
