use crate::Folder;

/// `bar` is a pub in 2020, and a snack in 2021.
fn folder() -> Folder {
    let senses = [
        ["beer", "wine", "pub", "vodka", "stool", "gin"],
        ["nuts", "sugar", "candy", "snack", "oats", "milk"],
    ];
    let row = |at: usize| {
        let [a, b, c] = [2, 12, 72].map(|step| senses[at % 2][at / step % 6]);
        format!("p{at},202{}-05-01,{},{a} {b} bar {c}\n", at % 2, ["=x", "y"][at / 2 % 2])
    };
    Folder::new()
        .with_file("posts.csv", format!("id,date,side,text\n{}", String::from_iter((0..432).map(row))))
}

#[test]
fn a_word_has_senses_by_period_and_by_group() {
    let folder = folder();
    let run = |flags: &str| folder.succeeds(&format!("senses posts.csv --word bar {flags}"), "");
    let answer = &run("--period year --json").json_lines()[0];
    assert_eq!([&answer["senses"][1]["share"], &answer["p_value"]], [0.5, 0.001]);
    assert_eq!(answer["slices"][1]["name"], "2021");
    assert!(answer["senses"][0]["posts"][0]["text"].as_str().unwrap().contains(" bar "));
    assert!(run("--background posts.csv").stdout.starts_with("bar: 2 senses in 432 posts"));
    assert!(run("--group-column side --format csv").stdout.contains("\n'=x,0,108,0.5,"));

    let uses = run("--each").json_lines();
    assert!(uses.len() == 432 && uses[3]["id"] == "p3");
    assert!(uses[0]["sense"] == uses[2]["sense"] && uses[0]["sense"] != uses[1]["sense"]);
}

#[test]
fn without_a_word_the_most_changed_comes_first() {
    assert_eq!(
        folder().succeeds("senses posts.csv --min-uses 20 --json", "").json_lines()[0][0]["word"],
        "bar"
    );
}

#[test]
fn mistakes_are_named() {
    for (flags, cause) in [
        ("posts.csv --word yak", "no post uses \"yak\""),
        ("posts.csv --each", "--word"),
        ("posts.csv --min-uses 999", "lower --min-uses"),
        ("posts.csv --group-column party", "party"),
        ("-", "no post has a time"),
    ] {
        let printed = folder().fails(&format!("senses {flags}"), "text\nwine bar\n");
        assert!(printed.stderr.contains(cause), "{flags}: {}", printed.stderr);
    }
}
