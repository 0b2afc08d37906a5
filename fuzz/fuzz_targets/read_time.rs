//! Any text as a time never costs the post, and gives no time outside the calendar.
#![no_main]

use tm_corpus::{DateOrder, ReadOptions};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let file = format!("text,date\nhello,\"{}\"\n", input.replace(['"', '\0'], " "));
    let read = |order| {
        tm_fuzz::read(
            file.as_bytes(),
            &ReadOptions { date_order: Some(order), quoted: Some(true), ..Default::default() },
        )
    };
    let posts = read(DateOrder::DayFirst).or_else(|_| read(DateOrder::MonthFirst)).unwrap();
    assert!(posts[0].time.is_none_or(|seconds| seconds.abs() < 12_000 * 366 * 86_400));
});
