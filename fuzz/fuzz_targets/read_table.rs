//! Posts that the csv crate wrote come back as they were, and an unquoted TSV never loses a row.
#![no_main]

use tm_corpus::{ReadError, ReadOptions};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let posts: Vec<_> = input.split('\0').map(|post| post.trim().replace('\r', "\n")).collect();
    // Escapes, tags and garbled letters are meant to change.
    if input.contains(|c| matches!(c, '\'' | '>' | '\u{80}'..='ÿ'))
        || input.contains("b\"")
        || input.contains('\\') && input.contains(['n', 'x', 'u', 'U'])
    {
        return;
    }
    // This accepts a file of empty posts. A row that it skipped would still be missed below.
    let options = ReadOptions { skip_bad_rows: true, ..ReadOptions::default() };
    let texts = |file: &[u8]| -> Vec<_> {
        let posts = match tm_fuzz::read(file, &options) {
            Err(ReadError::AmbiguousQuotes { .. }) => {
                tm_fuzz::read(file, &ReadOptions { quoted: Some(true), ..options.clone() })
            }
            posts => posts,
        };
        posts.unwrap().into_iter().map(|post| post.text).collect()
    };
    for delimiter in *b",;\t" {
        // Tabs on both sides of a line break make a quoted cell look like two unquoted rows.
        if delimiter == b'\t' && posts.iter().any(|post| post.contains('\n') && post.contains('\t')) {
            continue;
        }
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
        writer.write_record(["author", "text"]).unwrap();
        posts.iter().for_each(|post| writer.write_record(["kim", post]).unwrap());
        assert_eq!(texts(&writer.into_inner().unwrap()), posts);
    }
    let rows: String =
        posts.iter().map(|post| format!("kim\t{}\n", post.replace(['\t', '\n'], " "))).collect();
    assert_eq!(texts(format!("author\ttext\n{rows}").as_bytes()).len(), posts.len());
});
