//! Files of any names and contents in a tar archive, and any changes to the bytes of a zip archive or of Parquet.
#![no_main]

use std::io::{Cursor, Write};

use tm_corpus::ReadOptions;

const PARQUET: &[u8] = include_bytes!("../../crates/tm-corpus/tests/read/cases/nested-tweet.parquet");

// The reader catches the parquet crate's panics, so only one that escapes it is to abort.
libfuzzer_sys::fuzz_target!(init: drop(std::panic::take_hook()), |input: (Vec<(&str, &[u8])>, Vec<(u16, u8)>)| {
    let (files, changes) = input;
    let (mut tar, mut zip) = (tar::Builder::new(Vec::new()), zip::ZipWriter::new(Cursor::new(Vec::new())));
    let usual = ["data/tweets.js", "data/note-tweet.js", "outbox.json", "a=1/part-0.csv"];
    for (name, content) in files {
        let name = usual.get(name.len()).unwrap_or(&name);
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        _ = tar.append_data(&mut header, name, content);
        if zip.start_file(*name, zip::write::SimpleFileOptions::default()).is_ok() {
            zip.write_all(content).unwrap();
        }
    }
    for mut file in [tar.into_inner().unwrap(), zip.finish().unwrap().into_inner(), PARQUET.to_vec()] {
        let length = file.len();
        changes.iter().for_each(|&(at, byte)| file[usize::from(at) % length] = byte);
        _ = tm_fuzz::read(&file, &ReadOptions::default());
    }
});
