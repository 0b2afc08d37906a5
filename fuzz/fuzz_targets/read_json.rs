//! Any text in each place where a JSON format has parsing of its own.
#![no_main]

use tm_corpus::ReadOptions;

const FRAMES: [&str; 9] = [
    "{\"text\": \"\"}\n_",
    "window.YTD._",
    r#"{"text": "_"}"#,
    r#"{"said": _"#,
    r#"{"record": {"text": "é @a.b #c-d e.f/g", "facets": [{"features": [{"tag": "t"}], "index": {"byteStart": 2, "byteEnd": _}}]}}"#,
    r#"{"orderedItems": [_"#,
    r#"{"type": "Create", "actor": "a", "to": "Public", "object": {"content": "_"}}"#,
    r#"{"did": "d", "time_us": 1, "commit": {"operation": "create", "collection": "app.bsky.feed.post", "record": _}}"#,
    r#"{"data": [{"text": "RT @a: b", "referenced_tweets": [{"type": "retweeted", "id": 1}]}], "includes": {"tweets": _}}"#,
];

libfuzzer_sys::fuzz_target!(|input: &str| {
    for frame in FRAMES {
        let (before, after) = frame.rsplit_once('_').unwrap();
        let options = ReadOptions { skip_bad_rows: true, ..ReadOptions::default() };
        _ = tm_fuzz::read([before, input, after].concat().as_bytes(), &options);
    }
});
