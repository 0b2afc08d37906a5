//! Random posts, written by other code, come back as they were.

use std::io::{self, Read};

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::*;

const IN_ONE_LINE: [&str; 12] = ["\"", "\"", ",", ";", "|", " ", "\\", "late ", "again", "é", "😀", "#"];

/// Many small sets of posts, where a reader has little to go on, and one that is longer than its buffer.
fn sets_of_posts(more_pieces: &[&str]) -> Vec<Vec<String>> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let pieces = [&IN_ONE_LINE, more_pieces].concat();
    let mut post =
        || (0..rng.random_range(0..8)).map(|_| *pieces.choose(&mut rng).unwrap()).collect::<String>();
    let sizes = (0..300).map(|set| 1 + set % 12).chain([40_000]);
    let sets = sizes.map(|size| Vec::from_iter((0..size).map(|_| post().trim().to_owned())));
    // A file of mostly empty posts is refused.
    sets.filter(|posts| 2 * posts.iter().filter(|post| post.is_empty()).count() <= posts.len()).collect()
}

#[test]
fn quoted_tables() {
    for posts in sets_of_posts(&["\n"]) {
        for delimiter in *b",;\t" {
            for style in [csv::QuoteStyle::Necessary, csv::QuoteStyle::Always] {
                let mut builder = csv::WriterBuilder::new();
                builder.delimiter(delimiter).quote_style(style).terminator(csv::Terminator::CRLF);
                let mut writer = builder.from_writer(Vec::new());
                writer.write_record(["author", "text"]).unwrap();
                posts.iter().for_each(|post| writer.write_record(["kim", post]).unwrap());
                let file = writer.into_inner().unwrap();
                let is_ambiguous =
                    matches!(try_read(&file, &defaults()), Err(ReadError::AmbiguousQuotes { .. }));
                let options = ReadOptions { quoted: is_ambiguous.then_some(true), ..defaults() };
                assert_eq!(texts_with(file, &options), posts);
            }
        }
    }
}

#[test]
fn unquoted_tsv() {
    for posts in sets_of_posts(&[]) {
        let rows: String = posts.iter().map(|post| format!("kim\t{post}\n")).collect();
        let found = texts(format!("author\ttext\n{rows}"));
        assert_eq!(found.len(), posts.len(), "{rows}");
        // If every quote could be a quoting program's, a post that is all in quotes may lose them.
        if posts.iter().filter(|post| post.contains('"') && !post.starts_with('"')).count() > 2 {
            assert_eq!(found, posts);
        }
    }
}

#[test]
fn json() {
    for posts in sets_of_posts(&["\n", "\t", "{", "["]) {
        let objects: Vec<_> = posts.iter().map(|post| serde_json::json!({"text": post})).collect();
        assert_eq!(texts(serde_json::to_string_pretty(&objects).unwrap()), posts);
        assert_eq!(texts(objects.iter().map(|object| format!("{object}\n")).collect::<String>()), posts);
    }
}

#[test]
fn a_source_may_give_one_byte_at_a_time() {
    struct Trickle<'a>(&'a [u8]);
    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.by_ref().take(1).read(buffer)
        }
    }
    let file = gzip("id,text\n7,café\n");
    let posts: Result<Vec<_>, _> = Reader::new(Trickle(&file), &defaults()).unwrap().collect();
    assert_eq!(posts.unwrap(), [Post { id: "7".into(), ..Post::from("café") }]);
}
