//! The networks' own formats.

use std::path::PathBuf;

use serde_json::{Value, json};
use tm_corpus::Skipped;

use crate::*;

fn lines(values: &[Value]) -> String {
    values.iter().map(|value| format!("{value}\n")).collect()
}

#[test]
fn twitter_v1_gives_full_texts() {
    let long = json!({"text": "the start…", "extended_tweet": {"full_text": "the start and the end"}});
    let file = lines(&[
        json!({"limit": {"track": 3}}),
        json!({"id": 1, "id_str": "11", "text": "short", "user": {"id": 5, "screen_name": "kim"},
            "created_at": "Thu Jan 25 18:30:00 +0000 2024", "quoted_status": long}),
        long.clone(),
        json!({"text": "RT @lee: the st…", "retweeted_status": long}),
        json!({"delete": {"status": {"id": 1}}}),
    ]);
    assert_eq!(
        read(&file)[0],
        Post { id: "11".into(), time: Some(1_706_207_400), ..Post::from("short").by("kim") }
    );
    assert_eq!(texts(&file), ["short", "the start and the end", "RT @lee: the start and the end"]);
    assert_eq!(texts_with(&file, &text_column("text")), texts(&file));
    assert_eq!(summary(&file).skipped, [(Skipped::NotAPost, 2)].into());
}

#[test]
fn twitter_v2_pages_equal_their_flattened_form() {
    let user = json!({"id": "5", "username": "kim"});
    let original =
        json!({"type": "retweeted", "id": "9", "text": "long…", "note_tweet": {"text": "long indeed"}});
    let mut retweet = json!({"id": "1", "author_id": "5", "text": "RT @lee: lo…",
        "referenced_tweets": [{"type": "retweeted", "id": "9"}]});
    let reply = json!({"id": "2", "author_id": "6", "text": "no", "referenced_tweets": [{"type": "replied_to", "id": "9"}]});
    let pages = lines(&[
        json!({"data": [retweet], "includes": {"users": [user], "tweets": [original]}}),
        json!({"meta": {"result_count": 0}}),
        json!({"data": reply, "includes": {"tweets": [original]}, "matching_rules": []}),
    ]);
    (retweet["author"], retweet["referenced_tweets"]) = (user, json!([original]));
    let post = |id: &str, text: &str, author: &str| Post { id: id.into(), ..Post::from(text).by(author) };
    let expected = [post("1", "RT @lee: long indeed", "kim"), post("2", "no", "6")];
    assert_eq!(read(pages), expected);
    assert_eq!(read(lines(&[retweet, reply])), expected);
}

#[test]
fn twitter_archive() {
    let part = |n| {
        format!(
            "window.YTD.tweets.part{n} = [ {{\"tweet\": {{\"id_str\": \"{n}\", \"full_text\": \"hi\"}}}} ]\n"
        )
    };
    let posts = read(part(0) + &part(1));
    assert_eq!(posts, ["0", "1"].map(|id| Post { id: id.into(), ..Post::from("hi") }));
}

#[test]
fn mastodon_keeps_what_was_not_public_out() {
    let everyone = "https://www.w3.org/ns/activitystreams#Public";
    let create = |to: Value, cc: Value, content: &str| {
        json!({"type": "Create", "actor": "kim", "to": to, "cc": cc, "published": "2024-01-25T18:30:00Z",
            "object": {"id": "n1", "type": "Note", "to": to, "content": content}})
    };
    let html = r#"<p>Fish &amp; chips &lt;3</p><p>by the sea<br /><a href="/t">#<span>Lunch</span></a></p>"#;
    let outbox = json!({"type": "OrderedCollection", "orderedItems": [
        create(json!([everyone]), json!([]), html),
        create(json!("as:Public"), json!([]), "short form"),
        create(json!(["followers"]), json!([everyone]), "unlisted"),
        create(json!(["lee"]), json!([]), "direct"),
        create(Value::Null, Value::Null, "unaddressed"),
        {"type": "Announce", "actor": "kim", "to": [everyone], "object": "elsewhere"},
    ]})
    .to_string();
    let text = "Fish & chips <3\nby the sea\n#Lunch";
    assert_eq!(
        read(&outbox)[0],
        Post { id: "n1".into(), time: Some(1_706_207_400), ..Post::from(text).by("kim") }
    );
    assert_eq!(texts_with(&outbox, &text_column("content")), [text, "short form"]);
    assert_eq!(summary(&outbox).skipped, [(Skipped::Repost, 1), (Skipped::Private, 3)].into());
    assert_eq!(read_with(&outbox, &ReadOptions { include_private: true, ..defaults() }).len(), 5);

    let status = |visibility| json!({"id": "1", "visibility": visibility, "content": "<p>hi</p>", "account": {"acct": "kim"}});
    assert_eq!(
        read(lines(&[status("direct"), status("public")])),
        [Post { id: "1".into(), ..Post::from("hi").by("kim") }]
    );
}

#[test]
fn private_posts_stay_out_of_reshaped_exports() {
    let objects = lines(&[
        json!({"visibility": "direct", "content": "secret", "account": "kim"}),
        json!({"visibility": "public", "content": "hi"}),
    ]);
    for file in [&objects, "Visibility,content\nDirect,secret\npublic,hi\n"] {
        assert_eq!(read(file), [Post { id: "2".into(), ..Post::from("hi") }]);
        assert_eq!(summary(file).skipped, [(Skipped::Private, 1)].into());
        assert_eq!(texts_with(file, &ReadOptions { include_private: true, ..defaults() }), ["secret", "hi"]);
    }
}

#[test]
fn flattened_tweets_give_the_longest_text_that_they_have() {
    for long in ["full_text", "extended_tweet.full_text", "note_tweet.text"] {
        let table = format!("text,{long}\nshort,\nbrief,NA\nthe st…,the start\n");
        let objects = lines(&[
            json!({"text": "short", long: ""}),
            json!({"text": "brief", long: null}),
            json!({"text": "the st…", long: "the start"}),
        ]);
        assert_eq!(texts(&table), ["short", "brief", "the start"]);
        assert_eq!(texts(objects), texts(&table));
        assert_eq!(texts_with(&table, &text_column(long)), ["", "NA", "the start"]);
    }
}

#[test]
fn bluesky_gives_new_posts_only() {
    let record =
        json!({"$type": "app.bsky.feed.post", "text": "hi", "createdAt": "2024-01-25T18:30:00.000Z"});
    let event = |operation: &str, kind: &str| {
        json!({"did": "did:plc:k", "time_us": 1, "kind": "commit", "commit":
            {"operation": operation, "collection": format!("app.bsky.feed.{kind}"), "rkey": "r", "record": record}})
    };
    let account = json!({"did": "did:plc:k", "time_us": 2, "kind": "account"});
    let file = lines(&[account, event("create", "post"), event("update", "post"), event("create", "repost")]);
    let id = "at://did:plc:k/app.bsky.feed.post/r";
    let expected = [Post { id: id.into(), time: Some(1_706_207_400), ..Post::from("hi").by("did:plc:k") }];
    assert_eq!(read(&file), expected);
    assert_eq!(summary(&file).skipped, [(Skipped::Repost, 1), (Skipped::NotAPost, 2)].into());
    let feed = json!({"feed": [{"post": {"uri": id, "author": {"did": "did:plc:k"}, "record": record}}]});
    assert_eq!(read(feed.to_string()), expected);
}

#[test]
fn a_bluesky_post_that_is_deleted_later_is_left_out() {
    let event = |operation: &str, key: &str| {
        json!({"did": "did:plc:k", "time_us": 1, "commit": {"operation": operation, "rkey": key,
            "collection": "app.bsky.feed.post", "record": (operation == "create").then(|| json!({"text": key}))}})
    };
    let file = lines(&[
        event("delete", "c"),
        event("create", "a"),
        event("create", "b"),
        event("delete", "a"),
        event("create", "c"),
    ]);
    assert_eq!(texts(&file), ["b", "c"]);
    assert_eq!(summary(&file).skipped, [(Skipped::NotAPost, 2), (Skipped::Deleted, 1)].into());
}

#[test]
fn facets_make_one_token_of_a_tag_and_leave_a_linked_headline() {
    let facet = |start: usize, end: usize, feature| json!({"index": {"byteStart": start, "byteEnd": end}, "features": [feature]});
    let facets = [
        facet(3, 10, json!({"tag": "sci-fi"})),
        facet(11, 19, json!({"uri": "https://a.example"})),
        facet(1, 99, json!({"tag": "x"})),
    ];
    let post = json!({"record": {"text": "é #sci-fi big news", "facets": facets}});
    assert_eq!(texts(post.to_string()), ["é #sci_fi big news"]);
}

#[test]
fn statuses_are_read_whatever_server_wrote_them() {
    let file = lines(&[
        json!({"visibility": "public", "text": null, "content": "<p>hi</p>", "reblog": null}),
        json!({"visibility": "public", "content": "RT", "reblog": {"id": "1", "content": "other"}}),
    ]);
    assert_eq!(texts(&file), ["hi"]);
    assert_eq!(summary(&file).skipped, [(Skipped::Repost, 1)].into());
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn real_files_give_their_known_counts() {
    let data = PathBuf::from(std::env::var_os("MICROTOPIC_DATA").expect("MICROTOPIC_DATA is set"));
    for (file, posts, has_times) in [
        ("tweets/general.tsv.gz", 600_000, false),
        ("tweets/congress.csv.gz", 647_748, true),
        ("tweets/bots.tsv.gz", 338_000, false),
        ("sentiment/airline.csv", 14_640, false),
        ("sentiment/movie-reviews.csv.gz", 2_000, false),
        ("exports/twitter-v1.jsonl", 28, true),
        ("exports/twitter-v2-pages.jsonl", 100, true),
        ("exports/twitter-v2-flat.jsonl", 20, true),
        ("exports/tweets.js", 30, true),
        ("exports/mastodon-outbox.json", 29, true),
        ("exports/bluesky-jetstream.jsonl", 17, true),
    ] {
        let mut reader = Reader::open(data.join(file), &defaults()).unwrap();
        for post in reader.by_ref().map(Result::unwrap) {
            assert_eq!(post.time.is_some(), has_times, "{file}: {post:?}");
            assert!(!(file.starts_with("exports") && post.text.ends_with('…')), "{file}: {post:?}");
        }
        assert_eq!(reader.summary().posts, posts, "{file}");
    }
}
