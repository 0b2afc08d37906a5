//! Folders and archives.

use std::io::{Cursor, Write};

use serde_json::json;

use crate::*;

type Files<'a> = [(&'a str, String)];

fn zip(files: &Files<'_>) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(content.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn tar(files: &Files<'_>, mut header: tar::Header) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, content) in files {
        header.set_size(content.len() as u64);
        builder.append_data(&mut header, name, content.as_bytes()).unwrap();
    }
    builder.into_inner().unwrap()
}

/// The texts or the error, which must be the same in a folder and in each kind of archive.
fn read_packed(files: &Files<'_>) -> Result<Vec<String>, String> {
    let texts = |reader: Result<Reader<'_>, ReadError>| {
        let texts = reader.and_then(|reader| reader.map(|post| Ok(post?.text)).collect());
        texts.map_err(|error| crate::chain(&error))
    };
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }
    let unpacked = texts(Reader::open(folder.path(), &defaults()));
    for archive in [zip(files), tar(files, tar::Header::new_old()), gzip(tar(files, tar::Header::new_gnu()))]
    {
        assert_eq!(texts(Reader::new(&archive[..], &defaults())), unpacked);
    }
    unpacked
}

fn tweets(name: &str, text: &str) -> String {
    let tweet = json!({"tweet": {"full_text": text, "created_at": "Wed Oct 10 20:19:25 +0000 2018"}});
    format!("window.YTD.{name}.part0 = [{tweet}]")
}

#[test]
fn a_twitter_archive_gives_each_tweet_whole_and_nothing_else() {
    let note = |text| json!({"noteTweet": {"createdAt": "2018-10-10T20:19:24.000Z", "core": {"text": text}}});
    let notes = json!([note("secret, since its tweet was deleted"), note("Fish & chips by the sea")]);
    let files = [
        ("data/tweets-part1.js", tweets("tweets", "@lee Fish &amp; chips by… https://t.co/x")),
        ("data/tweets.js", tweets("tweets", "short")),
        ("data/note-tweet.js", format!("window.YTD.note_tweet.part0 = {notes}")),
        ("data/deleted-tweets.js", tweets("deleted_tweets", "secret")),
        ("data/twitter-circle-tweet.js", tweets("twitter_circle_tweet", "secret")),
        ("data/direct-messages.js", tweets("direct_messages", "secret")),
        ("data/like.js", tweets("like", "secret")),
        ("assets/manifest.json", "[\"secret\"]".into()),
    ];
    assert_eq!(read_packed(&files).unwrap(), ["short", "Fish & chips by the sea"]);
    for (_, file) in &files[3..7] {
        assert_refused(file, &defaults(), &["there are no posts", "not public"]);
    }
    let older =
        [("data/js/tweets/2013_01.js", "Grailbird.data.tweets_2013_01 = [{\"text\": \"old\"}]".into())];
    assert_eq!(read_packed(&[older[0].clone(), ("tweets.csv", "text\nold\n".into())]).unwrap(), ["old"]);
}

#[test]
fn a_mastodon_archive_gives_its_outbox() {
    let outbox = json!({"orderedItems": [{"type": "Note", "to": "as:Public", "content": "<p>hi</p>"}]});
    let files = [("bookmarks.json", "[\"secret\"]".into()), ("outbox.json", outbox.to_string())];
    assert_eq!(read_packed(&files).unwrap(), ["hi"]);
}

#[test]
fn parts_are_read_in_the_order_of_their_numbers() {
    let part = |text| format!("id,text\n1,{text}\n");
    let mut files = vec![
        ("day=2/part-10.csv", part("d")),
        ("day=2/part-9.csv", part("c")),
        ("day=1/part-0.csv", part("a")),
        ("day=1/part-1.csv", "id,text\n".into()),
        ("day=2/part-11.csv", String::new()),
        ("day=1/.part-0.csv.crc", "crc".into()),
        ("_SUCCESS", String::new()),
        ("_temporary/part-0.csv", part("unfinished")),
        ("README.txt", "about".into()),
    ];
    assert_eq!(read_packed(&files).unwrap(), ["a", "c", "d"]);
    files.push(("day=3/part-0.csv", "id,text\n1\n".into()));
    assert!(read_packed(&files).unwrap_err().starts_with("cannot read day=3/part-0.csv: line 2:"));
}

#[test]
fn files_that_are_not_parts_of_one_table_are_listed() {
    let files = [("messages/inbox.json", "[\"secret\"]".into()), ("posts/all.json", "[\"hi\"]".into())];
    assert!(read_packed(&files).unwrap_err().contains(r#""messages/inbox.json", "posts/all.json""#));
    assert!(read_packed(&[("photo.jpg", "x".into())]).unwrap_err().contains("found none"));
}

#[test]
fn a_damaged_or_swollen_archive_is_refused() {
    let files = [("posts.txt", "a post\n".repeat(1000))];
    assert_refused(&zip(&files)[..100], &defaults(), &["zip file is damaged"]);
    assert_refused(&tar(&files, tar::Header::new_gnu())[..2000], &defaults(), &["tar file is damaged"]);
    let swollen = zip(&[("posts.txt", "x".repeat(257 << 20))]);
    assert!(matches!(try_read(swollen, &defaults()), Err(ReadError::TooCompressed)));
}
