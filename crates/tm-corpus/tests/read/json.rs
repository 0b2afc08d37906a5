//! JSON that is no network's own.

use tm_corpus::Skipped;

use crate::*;

#[test]
fn every_framing_gives_the_same_posts() {
    let (a, b) =
        (r#"{"Text": "one", "id": 1234567890123456789012}"#, r#"{"user": "kim", "text": "caf\u00e9"}"#);
    let expected = [
        Post { id: "1234567890123456789012".into(), ..Post::from("one") },
        Post { id: "2".into(), ..Post::from("café").by("kim") },
    ];
    for frame in [
        "A\nB\n",
        "\u{feff}A\r\n\r\nB",
        "AB",
        "[A,B]",
        "[\n A,\n B,\n]\n",
        "[A]\n[B]",
        "// export\nA\nB",
        r#"{"posts": [A, B]}"#,
        r#"{"message": "ok", "data": [A, B]}"#,
        r#"{"orderedItems": [A, B], "more": {"n": 2}}"#,
    ] {
        assert_eq!(read(frame.replace('A', a).replace('B', b)), expected, "{frame}");
    }
    assert_eq!(texts(r#"["one", null, "two"]"#), ["one", "", "two"]);
}

#[test]
fn a_null_or_missing_text_is_an_empty_post() {
    let file = "{\"text\": null}\n{\"id\": 5}\n{\"text\": \"a\"}\n";
    assert_eq!(texts(file), ["", "", "a"]);
    assert_eq!(summary(file).empty, 2);
    assert_refused(r#"{"words": "a"}"#, &defaults(), &["`ReadOptions::text`", "\"words\""]);
    assert_refused(r#"{"text": {"0": "a"}}"#, &defaults(), &["line 1:", "where the text should be"]);
}

#[test]
fn columns_can_be_paths() {
    let options = ReadOptions {
        author: Some("by".into()),
        extra: vec!["meta.label".into()],
        ..text_column("doc.words")
    };
    let posts =
        read_with(r#"{"doc": {"words": "hi"}, "by": {"username": "kim"}, "meta": {"Label": 1}}"#, &options);
    assert_eq!(posts, [Post { id: "1".into(), extra: vec!["1".into()], ..Post::from("hi").by("kim") }]);
    assert_refused(r#"{"doc": {"words": "hi"}, "by": "kim"}"#, &options, &["no column \"meta.label\""]);
}

#[test]
fn half_an_emoji_does_not_lose_the_post() {
    let text = &texts(r#"{"text": "\ud83d\ude00 cut \ud83d"}"#)[0];
    assert_eq!(text.trim_end_matches('\u{fffd}'), "😀 cut ");
}

#[test]
fn broken_json_names_its_line() {
    let file = "{\"text\": \"a\"}\n{\"text\": \"cut\n{\"text\": \"b\"}\n7\n{\"text\":";
    assert_refused(file, &defaults(), &["line 2:", "not valid JSON"]);
    let (posts, summary) = try_read(file, &ReadOptions { skip_bad_rows: true, ..defaults() }).unwrap();
    assert_eq!((posts.len(), summary.skipped[&Skipped::Bad]), (2, 3));
    assert_refused("[\n{\"text\": \"a\"},\n", &defaults(), &["line 3:", "ends before"]);
    assert_refused("[\n{\n\"text\": oops}]", &defaults(), &["line 3:"]);
    assert_refused("{\"text\": \"é\", \"geo\": NaN}", &defaults(), &["line 1:", "at \"NaN}"]);
    assert_refused("{'text': 'a'}\n", &defaults(), &["line 1:", "not valid JSON"]);
}

#[test]
fn json_lines_under_a_title_are_not_plain_text() {
    for first in ["Export of May", "of a post\"}"] {
        let file = format!("{first}\n{{\"text\": \"a\"}}\n{{\"text\": \"b\"}}\n");
        assert_refused(&file, &defaults(), &["line 1:", "not valid JSON"]);
        assert_eq!(texts_with(&file, &ReadOptions { skip_bad_rows: true, ..defaults() }), ["a", "b"]);
    }
}

#[test]
fn posts_grouped_by_author_keep_their_author() {
    let posts = read(r#"{"user": "kim", "tweets": ["a", {"text": "b", "user": "lee"}]} {"tweets": ["c"]}"#);
    let authors: Vec<_> = posts.iter().map(|post| post.author.as_deref()).collect();
    assert_eq!(authors, [Some("kim"), Some("lee"), None]);
}

#[test]
fn the_id_of_a_post_wins_over_that_of_a_database() {
    assert_eq!(read(r#"{"_id": {"$oid": "abc"}, "id": "123", "text": "a"}"#)[0].id, "123");
    assert_eq!(read("_id,id,text\nabc,123,a\n")[0].id, "123");
    assert_eq!(read("_id,text\nabc,a\n")[0].id, "abc");
}

#[test]
fn a_list_of_posts_inside_a_post_is_not_passed_over() {
    let file = r#"{"content": "about", "posts": [{"text": "a"}, {"text": "b"}]}"#;
    assert_refused(file, &defaults(), &["line 1:", "`ReadOptions::text`"]);
    assert_eq!(texts_with(file, &crate::text_column("text")), ["a", "b"]);
    assert_eq!(texts_with(file, &crate::text_column("content")), ["about"]);
}

#[test]
fn marks_of_mongodb_types_are_taken_off() {
    let file = r#"{"_id": {"$oid": "65b2"}, "id": {"$numberLong": "1234567890123456789"}, "text": "late",
        "user": {"id": {"$numberInt": "7"}}, "created_at": {"$date": {"$numberLong": "1706207400000"}}}
        {"_id": {"$oid": "65b3"}, "text": "again", "created_at": {"$date": "2024-01-25T18:30:00Z"}}"#;
    let post = |id: &str, text: &str| Post { id: id.into(), time: Some(1_706_207_400), ..Post::from(text) };
    assert_eq!(read(file), [post("1234567890123456789", "late").by("7"), post("65b3", "again")]);
}

#[test]
fn a_number_is_no_text() {
    for tweet in ["12", "\"1234567890123456789\""] {
        assert_eq!(texts(format!(r#"{{"tweet": {tweet}, "body": "hello"}}"#)), ["hello"]);
    }
    assert_eq!(texts(r#"{"tweet": "42", "body": "hello"}"#), ["42"]);
}
