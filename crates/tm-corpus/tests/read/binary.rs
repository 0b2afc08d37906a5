//! Compression, workbooks and Parquet.

use crate::*;

#[test]
fn gzip_members_are_joined_and_damage_is_reported() {
    let file = [gzip("text\none\n"), gzip("two\n")].concat();
    assert_eq!(texts(&file), ["one", "two"]);
    assert_refused(&file[..file.len() - 6], &defaults(), &["gzip file is damaged"]);
}

#[test]
fn other_kinds_of_file_are_named() {
    assert_refused(b"BZh91AY&SY", &defaults(), &["bzip2"]);
    assert_refused(b"\xd0\xcf\x11\xe0\xa1\xb1", &defaults(), &["save it as xlsx"]);
    assert_refused("<!DOCTYPE html>\n<p>Sign in</p>", &defaults(), &["HTML"]);
    assert_refused(gzip(gzip("text\n")), &defaults(), &["twice"]);
    assert_eq!(texts("PAR1 is a hole in one"), ["PAR1 is a hole in one"]);
}

#[test]
#[cfg(feature = "zstd")]
fn zstd() {
    let file = zstd::encode_all(&b"{\"text\": \"one\"}\n"[..], 3).unwrap();
    assert_eq!(texts(file.repeat(2)), ["one", "one"]);
    assert_refused(&file[..file.len() - 2], &defaults(), &["zstd file is damaged"]);
}

/// openpyxl wrote the workbooks, and pandas the Parquet file.
#[cfg(any(feature = "xlsx", feature = "parquet"))]
fn assert_holds_the_sample(name: &str) -> Vec<u8> {
    let path = format!("{}/tests/read/files/{name}", env!("CARGO_MANIFEST_DIR"));
    let options = ReadOptions { extra: vec!["label".into()], ..defaults() };
    let csv = "id,author,date,label,text\n1234567890123456789,kim,2024-01-25 18:30,1,\"late, again\"\n2,,2024-01-26,0,\n";
    let expected = read_with(csv, &options);
    assert_eq!(Reader::open(&path, &options).unwrap().collect::<Result<Vec<_>, _>>().unwrap(), expected);
    let bytes = std::fs::read(path).unwrap();
    assert_eq!(read_with(&bytes, &options), expected);
    assert_eq!(read_with(gzip(&bytes), &options), expected);
    assert_refused(&bytes[..bytes.len() / 2], &options, &["damaged"]);
    bytes
}

#[test]
#[cfg(feature = "xlsx")]
fn the_sheet_with_posts_is_found_below_its_title() {
    let file = assert_holds_the_sample("notes-then-posts.xlsx");
    assert_eq!(summary(file).skipped[&tm_corpus::Skipped::Title], 1);
}

#[test]
#[cfg(feature = "xlsx")]
fn one_of_two_sheets_of_posts_must_be_chosen() {
    let file = include_bytes!("files/two-sheets.xlsx");
    assert_refused(file, &defaults(), &["`ReadOptions::sheet`", "\"May\", \"June\""]);
    assert_eq!(texts_with(file, &ReadOptions { sheet: Some("june".into()), ..defaults() }), ["in June"]);
}

#[test]
#[cfg(feature = "parquet")]
fn parquet() {
    assert_refused(assert_holds_the_sample("posts.parquet"), &text_column("body"), &["no column \"body\""]);
}

/// pyarrow wrote both. In the second, a million rows share one value of a mebibyte.
#[test]
#[cfg(feature = "parquet")]
fn parquet_keeps_the_rules_of_other_tables() {
    assert_eq!(texts(include_bytes!("files/numeric-tweet.parquet")), ["hello"]);
    let mut reader = Reader::new(&include_bytes!("files/one-huge-value.parquet")[..], &defaults()).unwrap();
    assert!(matches!(reader.find_map(Result::err), Some(ReadError::TooCompressed)));
}

#[test]
#[cfg(feature = "parquet")]
fn a_page_that_asks_for_too_much_memory_is_refused() {
    let mut file = include_bytes!("files/posts.parquet").to_vec();
    // The first page is a dictionary. Its expanded size becomes 2 GiB.
    assert_eq!(file[4..7], [0x15, 0x04, 0x15]);
    file[7..15].copy_from_slice(&[0xfe, 0xff, 0xff, 0xff, 0x0f, 0x15, 0x02, 0x4c]);
    file[15..17].copy_from_slice(&[0x15, 0x02]);
    assert!(matches!(try_read(file, &defaults()), Err(ReadError::TooCompressed)));
}
