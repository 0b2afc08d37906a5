//! Trends and bursts.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tm_corpus::Post;
use tm_report::{Period, Report};

use crate::{MODEL, POSTS, REPORT, topic_of};

const DAY: i64 = 86_400;
/// Monday, 1 January 2024.
const START: i64 = 1_704_067_200;

fn at(time: i64) -> Post {
    Post { time: Some(time), ..Post::from("espresso") }
}

#[test]
fn periods_follow_the_calendar() {
    // Thursday, 29 February 2024 at 23:59:59; a second later; and the last second of 1969.
    let times = [START + 60 * DAY - 1, START + 60 * DAY, -1];
    let expected = [
        (Period::Minute, "1969-12-31T23:59 2024-02-29T23:59 2024-03-01T00:00"),
        (Period::Hour, "1969-12-31T23:00 2024-02-29T23:00 2024-03-01T00:00"),
        (Period::Day, "1969-12-31 2024-02-29 2024-03-01"),
        (Period::Week, "1969-12-29 2024-02-26"),
        (Period::Month, "1969-12 2024-02 2024-03"),
        (Period::Year, "1969 2024"),
    ];
    for (period, names) in expected {
        let moments =
            Report::builder(&MODEL).period(period).read(times.map(at)).unwrap().trends().unwrap().moments;
        assert_eq!(moments.iter().map(|moment| &*moment.name).collect::<Vec<_>>().join(" "), names);
        assert!(moments[0].gap == 0 && moments[1].gap >= 54 && moments[2..].iter().all(|last| last.gap == 0));
    }
}

#[test]
fn the_step_suits_the_span_whatever_stray_dates_there_are() {
    let spans = [
        (3_600, Period::Minute),
        (3 * DAY, Period::Hour),
        (60 * DAY, Period::Day),
        (600 * DAY, Period::Week),
    ];
    for (span, period) in spans {
        let times = (0..4_000).map(|post| START + post * span / 4_000).chain([0, i64::MAX, i64::MIN]);
        let trends = Report::builder(&MODEL).read(times.map(at)).unwrap().trends().unwrap();
        assert_eq!(trends.period, period);
        assert_eq!(trends.moments.iter().map(|moment| moment.total.posts).sum::<u64>(), 4_001);
    }
}

#[test]
fn the_order_of_the_posts_does_not_matter() {
    let backwards = Report::builder(&MODEL).read(POSTS.iter().rev().cloned()).unwrap();
    assert_eq!(backwards.trends().unwrap(), REPORT.trends().unwrap());
}

#[test]
fn the_planted_trend_and_burst_are_found_and_no_other() {
    let moments = REPORT.trends().unwrap().moments;
    let running = |days: &[tm_report::Moment]| {
        days.iter().map(|day| day.topic(topic_of("marathon")).posts).sum::<u64>()
    };
    assert!(running(&moments[90..]) > 2 * running(&moments[..30]));

    let bursts = REPORT.trends().unwrap().bursts();
    let found: Vec<_> = bursts.iter().map(|it| (it.topic, &*it.first, &*it.last, it.ongoing)).collect();
    assert_eq!(found, [(topic_of("rain"), "2024-03-11", "2024-03-17", false)]);
}

#[test]
fn busy_days_are_no_bursts_and_one_on_the_last_day_is_ongoing() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut posts = POSTS.clone();
    for post in &mut posts {
        let day = if rng.random_bool(0.5) { 20 } else { rng.random_range(0..40) };
        post.time = Some(START + day * DAY);
    }
    let bursts =
        |posts: &[Post]| Report::builder(&MODEL).read(posts.to_vec()).unwrap().trends().unwrap().bursts();
    assert_eq!(bursts(&posts), []);

    posts.extend(vec![at(START + 39 * DAY); 100]);
    let found: Vec<_> = bursts(&posts).iter().map(|burst| (burst.topic, burst.ongoing)).collect();
    assert_eq!(found, [(topic_of("espresso"), true)]);
}
