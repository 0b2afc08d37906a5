//! Any bytes, with the options that the first two bytes choose.
#![no_main]

use tm_corpus::{Column, ReadOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [low, high, file @ ..] = bytes else { return };
    let chosen = |bit: u8| u16::from_le_bytes([*low, *high]) >> bit & 1 == 1;
    let options = ReadOptions {
        text: chosen(0).then_some(Column::Number(2)),
        time: chosen(1).then_some(Column::Number(1)),
        header: chosen(2).then_some(chosen(3)),
        delimiter: chosen(4).then_some(b' '),
        encoding: chosen(5).then(|| "shift_jis".into()),
        optional: if chosen(6) { vec!["a.b".into()] } else { Vec::new() },
        skip_bad_rows: chosen(7),
        quoted: chosen(8).then_some(chosen(9)),
        ..ReadOptions::default()
    };
    _ = tm_fuzz::read(file, &options);
});
