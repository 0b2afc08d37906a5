//! Streams that are slow.

use std::io::Write;

use crate::*;

/// The pipe stays open, so a reader that waited for more would never return.
#[test]
fn each_post_comes_before_the_next_line_is_written() {
    for (start, line) in
        [("", "_\n"), ("id,text\n", "1,_\r\n"), ("text\n", "\"_\"\n"), ("", "{\"text\":\"_\"}\n")]
    {
        let (source, mut sink) = std::io::pipe().unwrap();
        sink.write_all((start.to_owned() + &line.replace('_', "a")).as_bytes()).unwrap();
        let mut reader = Reader::live(source, &defaults()).unwrap();
        for text in ["a", "b", "c"] {
            assert_eq!(reader.next().unwrap().unwrap().text.trim_matches('"'), text);
            sink.write_all(line.replace('_', if text == "a" { "b" } else { "c" }).as_bytes()).unwrap();
        }
        drop(sink);
        assert_eq!(reader.count(), 1);
    }
}

#[test]
fn a_fast_stream_is_read_as_a_file_is() {
    let file = format!("Export\n\nid,text\n{}", "7,\"late,\nagain\"\n".repeat(50_000));
    for bytes in [gzip(&file), file.clone().into_bytes()] {
        let reader = Reader::live(std::io::Cursor::new(bytes), &defaults()).unwrap();
        assert!(reader.map(Result::unwrap).eq(read(&file)));
    }
}
