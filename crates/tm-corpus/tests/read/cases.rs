//! One small file for each kind of fault that real files showed. All text and names in them are invented.

use tm_corpus::{Cleaner, Scratch, Skipped, TermKind};

use crate::*;

fn case(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/read/cases/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Each post's words and hashtags.
fn terms(name: &str) -> Vec<String> {
    let (cleaner, mut scratch) = (Cleaner::default(), Scratch::default());
    let of_post = |text: &String| {
        let counted = cleaner.clean(text, &mut scratch).filter(|term| term.kind != TermKind::Stop);
        counted.map(|term| term.text).collect::<Vec<_>>().join(" ")
    };
    texts(case(name)).iter().map(of_post).collect()
}

fn authors(name: &str) -> Vec<String> {
    read(case(name)).into_iter().map(|post| post.author.unwrap()).collect()
}

#[test]
fn private_posts_stay_out() {
    let archive = texts(case("mastodon-archive.tar.gz"));
    assert!(archive.len() == 500 && !archive.concat().contains("secret"));
    for name in ["notifications.json", "visibility-nested.csv"] {
        assert_eq!(texts_with(case(name), &text_column("status.content")), ["open hello"]);
    }
    for name in ["notifications.json", "visibility-nested.csv", "visibility.csv", "activitypub-notes.json"] {
        assert_eq!(texts(case(name)), ["open hello"], "{name}");
    }
    let outbox = "type,to,object.content\nCreate,['https://www.w3.org/ns/activitystreams#Public'],open\n\
        Create,['https://x.example/bob'],secret\nCreate,,unaddressed\nAnnounce,as:Public,\n";
    assert_eq!(texts(outbox), ["open"]);
    assert_eq!(texts("status_visibility,content\npublic,open\n,secret\n"), ["open"]);
    assert_eq!(texts("username,to,text\nkim,lee,a public reply\n"), ["a public reply"]);
    assert_eq!(texts("actor,content\nkim,a line of a play\n"), ["a line of a play"]);
}

#[test]
fn no_post_is_lost() {
    assert_eq!(texts(case("outbox-two-keys.json")), ["the ferry sailed early", "plums are ripe"]);
    assert_eq!(texts(case("short-rows.csv")).len(), 7);
    for options in [text_column("3"), defaults()] {
        assert_eq!(
            texts_with(case("pipes-extra-pipe.txt"), &options)[4],
            "choir seeks tenors | Harbour News"
        );
        assert_eq!(
            texts_with(case("pipes-trailing-tabs.txt"), &options)[5],
            "market moves indoors http://news.example/5"
        );
    }
    assert_eq!(
        texts(case("reddit-title-body.csv")),
        ["ferry fares double in spring", "plum harvest begins\nphotos below"]
    );
    assert_eq!(texts(case("note-tweet.js")), ["the start of a long post and its terrible ending"]);
    assert_eq!(texts(case("grailbird.js")), ["old archive coffee"]);
}

#[test]
fn escapes_are_undone() {
    assert_eq!(
        texts(case("python-bytes.csv")),
        ["Ferry wasn’t good today 😡\nnever again…", "Güzel bir gün"]
    );
    assert_eq!(texts(case("r-escapes.csv")), ["the ferry left early 😡", "plums again 😂", "नमस्ते harbour"]);
    let meant =
        ["i don’t love the ferry, sadly", "plums are ripe\nharvest starts\n#orchard", "the bus came 😡"];
    assert_eq!(texts(case("backslash-escapes.txt")), meant);
    assert_eq!(texts(case("twarc.csv")), ["Flight cancelled\nterrible service\n\nhate it"]);
    assert_eq!(texts("one\\ntwo\nthree\\nfour\n"), ["one\ntwo", "three\nfour"]);
    assert_eq!(texts(r"b'saved\\ntwice \\xe2\\x80\\x99 and cut"), ["saved\ntwice ’ and cut"]);
    assert_eq!(texts(r"caf\u00e9\u00a0\u00bb"), ["café\u{a0}»"]);
    assert_eq!(texts(case("html-comments.csv")), ["ferry was late\nagain", "1:03 lovely gull"]);
    assert_eq!(texts(case("mojibake.csv")), ["i don’t love the ferry", "i don’t love the ferry 😡"]);
    assert_eq!(texts("<p>i <3 it: a<b</p>"), ["i <3 it: a<b"]);
}

#[test]
fn ordinary_text_is_not_taken_for_escapes() {
    let posts = [
        r"saved in C:\new\table\xab12",
        r"¯\_(ツ)_/¯",
        r"yes\no",
        "i <3 it: a<b and c>d",
        "use a <div>",
        "to <be> or not",
        "SÃO PAULO, «AMANHÃ» à 5°",
        "b'cause it is",
    ];
    assert_eq!(texts(posts.join("\n")), posts);
    posts.iter().for_each(|post| assert_eq!(texts(post), [*post]));
}

#[test]
fn placeholders_and_spellings() {
    assert_eq!(terms("placeholders.txt"), ["ferry late", "plums ripe", "", "ferry"]);
    assert_eq!(terms("arabic-spellings.txt"), ["كتاب كتاب كتاب"]);
}

#[test]
fn no_encoding_is_recommended() {
    let message = try_read(case("gbk.csv"), &defaults()).unwrap_err().to_string();
    assert!(message.contains("line 2 ") && message.ends_with("`ReadOptions::encoding`"), "{message}");
}

#[test]
fn bluesky() {
    assert_eq!(terms("bsky-facets.jsonl"), ["read", "read", "read", "read", "outline tags #coffee", "hi"]);
    assert_eq!(texts(case("bsky-feed-repost.json")), ["my own coffee"]);
    assert_eq!(summary(case("bsky-feed-repost.json")).skipped, [(Skipped::Repost, 2)].into());
}

#[test]
fn an_author_is_an_account() {
    assert_eq!(authors("bsky-invalid-handle.json"), ["did:plc:alice", "did:plc:bob"]);
    assert_eq!(authors("flattened-user-name.csv"), ["wren_a", "tavi_b"]);
    assert_eq!(authors("user-dict.csv"), ["wren", "wren"]);
    assert_eq!(authors("telegram.json"), ["user1", "user2"]);
    assert_eq!(authors("zeeschuimer.ndjson"), ["wren", "wren"]);
    assert_eq!(read("user.name,user.id,text\nSam,7,hi\n")[0].author.as_deref(), Some("7"));
    assert_eq!(read("author,body\n[deleted],hi\n")[0].author, None);
}

#[test]
fn zones_and_compact_times() {
    let times = |name| read(case(name)).iter().map(|post| post.time.unwrap()).collect::<Vec<_>>();
    assert_eq!(times("times.tsv"), [1_706_178_605, 1_706_207_400]);
    assert_eq!(times("zone-cet.csv")[0], 1_709_281_800);
}

#[test]
fn the_only_running_text_is_found() {
    for title in ["", "sep=,\n", "Export,\n"] {
        assert_eq!(texts([title.as_bytes(), &case("headerless.csv")].concat()).len(), 6);
    }
    assert_eq!(texts(case("text-tweet.csv")), ["ferry sailed early", "plums went sour"]);
    assert_eq!(texts(case("telegram.json")), ["ferry sailed early", "plums are ripe #orchard"]);
    assert_eq!(texts(case("zeeschuimer.ndjson")), ["ferry timetable changes", "plum harvest begins"]);
    let said = ["the ferry is late", "plums are ripe"];
    assert_eq!(texts("n,Isi\n1,the ferry is late\n2,plums are ripe\n"), said);
    assert_eq!(
        texts(r#"{"a": {"said": "the ferry is late"}, "n": "x"} {"a": {"said": "plums are ripe"}}"#),
        said
    );
    assert_eq!(texts(r#"{"rows": [{"said": "the ferry is late"}, {"said": "plums are ripe"}]}"#), said);
    assert_refused(
        "q,a\nis it late,yes it is\nare they ripe,no not yet\n",
        &defaults(),
        &["several", "\"q\", \"a\""],
    );
}

#[test]
#[cfg(feature = "parquet")]
fn parquet_is_read_as_json_is() {
    assert_eq!(
        texts(case("nested-tweet.parquet")),
        ["cut short but whole terrible", "RT @bob: cut original whole"]
    );
    assert_eq!(authors("nested-tweet.parquet"), ["kim", "2"]);
    assert_eq!(texts(case("nested-note.parquet")), ["cut short but whole terrible"]);
    for options in [defaults(), text_column("content")] {
        assert_eq!(texts_with(case("struct-text.parquet"), &options), ["coffee morning"]);
    }
    assert_eq!(authors("mastodon-accounts.parquet"), ["kim@a.social", "kim@b.social"]);
    assert_eq!(read(case("decimal-id.parquet"))[0].id, "1050118621198921728");
    assert_eq!(read(case("uuid-id.parquet"))[0].id, "9f1c2e4a-8b7d-4c3e-a1f0-abcdef012345");
}
