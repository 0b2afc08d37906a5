//! Input past a limit is refused, however much more of it there is.

use std::io::{Read, repeat};

use crate::*;

fn error_of(source: impl Read + Send) -> ReadError {
    Reader::new(source, &defaults())
        .and_then(|mut reader| reader.try_for_each(|post| post.map(drop)))
        .unwrap_err()
}

#[test]
fn an_endless_row_is_refused() {
    for start in ["one\ntwo ", "id,text\n1,\"", "{\"text\": \"a\"}\n{\"text\": \""] {
        let error = error_of(start.as_bytes().chain(repeat(b'x')));
        assert!(matches!(error, ReadError::TooLong { line: 2 }), "{start}: {error}");
    }
}

#[test]
fn a_long_post_is_read() {
    let post = "word ".repeat(400_000) + "end";
    for file in [post.clone(), format!("id,text\n1,\"{post}\""), format!("{{\"text\": \"{post}\"}}")] {
        assert!(texts(file) == [post.as_str()]);
    }
}

#[test]
fn deep_json_is_refused() {
    let nested = |depth| {
        format!("{{\"text\": \"{}\", \"a\": {}{}}}", "[".repeat(200), "[".repeat(depth), "]".repeat(depth))
    };
    assert_eq!(read(nested(127)).len(), 1);
    assert_refused(nested(128), &defaults(), &["line 1:", "128 levels"]);
    assert!(matches!(error_of(repeat(b'[')), ReadError::TooDeep { line: 1 }));
}

#[test]
fn a_page_of_too_many_posts_is_refused() {
    assert_refused(
        format!("{{\"data\": [{}{{}}]}}", "{},".repeat(1_000_000)),
        &defaults(),
        &["1000000 posts"],
    );
}

#[test]
fn a_decompression_bomb_is_refused() {
    let member = gzip("x".repeat(1 << 20) + "\n");
    assert!(matches!(error_of(&member.repeat(300)[..]), ReadError::TooCompressed));
}

#[test]
fn a_reader_ends_at_its_first_error() {
    let mut reader = Reader::new(&b"id,text\n1\n2,fine\n"[..], &defaults()).unwrap();
    assert!(reader.next().unwrap().is_err() && reader.next().is_none());
}
