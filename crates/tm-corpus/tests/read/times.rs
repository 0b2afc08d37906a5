//! Spellings of times. The expected values are from `date -u -d ... +%s`.

use tm_corpus::DateOrder;

use crate::*;

/// 2024-01-25 18:30:00 UTC.
const EVENING: i64 = 1_706_207_400;
const MIDNIGHT: i64 = 1_706_140_800;
const JANUARY_2: i64 = 1_704_153_600;
const FEBRUARY_1: i64 = 1_706_745_600;

fn table(times: &[&str]) -> String {
    times.iter().fold("date\ttext\n".to_owned(), |table, time| table + time + "\thello\n")
}

fn times(cells: &[&str], options: &ReadOptions) -> Vec<Option<i64>> {
    read_with(table(cells), options).iter().map(|post| post.time).collect()
}

#[test]
fn usual_spellings() {
    let evening = "2024-01-25T18:30:00Z|2024-01-25T18:30:00.123Z|2024-01-25 18:30|2024-01-26T00:00:00+05:30|\
        2024-01-25 10:30:00 -0800|2024-01-25 18:30:00 UTC|2024/01/25 18:30:00|Thu Jan 25 18:30:00 +0000 2024|\
        Thu Jan 25 10:30:00 PST 2024|Thu, 25 Jan 2024 19:30:00 +0100|January 25th, 2024 at 6:30 PM|\
        6:30 PM · Jan 25, 2024|25.01.2024 18:30|25/01/2024 18:30|1/25/24 6:30:00 pm|25-Jan-2024 18:30|\
        Thu Jan 25 2024 19:30:00 GMT+0100 (Central European Standard Time)|1706207400|1706207400.0|1706207400000|\
        1706207400000000|1706207400000000000|1.7062074e9|20240125183000|45316.7708333333|\
        202401251830|2024-01-25 19:30:00 CET|Thu, 25 Jan 2024 18:30:00 UT|2024-01-26 02:30:00 +0800 CST|\
        2024-1-25T18:30:0|25/1/2024 18:30 PM";
    let midnight = "2024-01-25|20240125|25 January 2024|2024年1月25日|1/25/2024 12:00 AM|45316";
    for (cells, expected) in [(evening, EVENING), (midnight, MIDNIGHT)] {
        for cell in cells.split('|') {
            assert_eq!(times(&[cell], &defaults()), [Some(expected)], "{cell}");
        }
    }
}

#[test]
fn another_date_settles_the_order() {
    assert_eq!(times(&["01/02/2024", "25/01/2024"], &defaults()), [Some(FEBRUARY_1), Some(MIDNIGHT)]);
    assert_eq!(times(&["01/02/2024", "01/25/2024"], &defaults()), [Some(JANUARY_2), Some(MIDNIGHT)]);
    assert_eq!(times(&["01.02.2024"], &defaults()), [Some(FEBRUARY_1)]);
    assert_refused(table(&["25/01/2024", "01/25/2024"]), &defaults(), &["line 3:", "order of day and month"]);
}

#[test]
fn an_ambiguous_date_is_not_guessed() {
    let cells = ["01/01/2024", "01/02/2024"];
    assert_refused(table(&cells), &defaults(), &["line 3:", "01/02/2024", "`ReadOptions::date_order`"]);
    for (order, expected) in [(DateOrder::DayFirst, FEBRUARY_1), (DateOrder::MonthFirst, JANUARY_2)] {
        assert_eq!(times(&cells, &ReadOptions { date_order: Some(order), ..defaults() })[1], Some(expected));
    }
    assert_eq!(times(&cells, &ReadOptions { ignore_time: true, ..defaults() }), [None, None]);
}

#[test]
fn an_unreadable_time_is_counted_unless_its_column_was_named() {
    let cells =
        ["", "NaT", "0001-01-01 00:00:00", "yesterday", "2024-02-30", "2024-01-25 18:30 IST", "inf", "12:30"];
    assert_eq!(times(&cells, &defaults()), [None; 8]);
    assert_eq!(summary(table(&cells)).unreadable_times, 5);
    let named = ReadOptions { time: Some("date".into()), ..defaults() };
    assert_refused(table(&cells), &named, &["line 5:", "yesterday"]);
}
