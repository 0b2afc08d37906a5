//! A model or a checkpoint with any bytes changed, and its checksum made right, is refused or can be used.

#![no_main]

#[path = "../../crates/tm-models/tests/models/tamper.rs"]
mod tamper;

use std::sync::LazyLock;

static ORIGINALS: LazyLock<tamper::Originals> = LazyLock::new(tamper::Originals::new);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&file, edits)) = input.split_first() else { return };
    let edit = |&[low, high, byte]: &[u8; 3]| (u16::from_le_bytes([low, high]).into(), byte);
    ORIGINALS.try_edited(file.into(), edits.as_chunks().0.iter().map(edit));
});
