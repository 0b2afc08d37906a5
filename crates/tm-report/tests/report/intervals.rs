//! How often intervals hold the truth, by simulation.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tm_corpus::Post;
use tm_eval::Interval;
use tm_models::Sentiment::{Negative, Positive};
use tm_report::{Error, Period, Report, ReportBuilder, draw_posts};

use crate::{MODEL, POSTS, REPORT, topic_of};

/// Two topics, each in two moods.
const TEXTS: [&str; 4] = [
    "I love this espresso coffee cafe barista",
    "awful terrible espresso coffee cafe barista",
    "I love this flight airport airline",
    "awful terrible flight airport airline",
];

/// Some intervals, and how many of them held the truth.
#[derive(Clone, Copy, Debug, Default)]
pub struct Coverage {
    held: u32,
    count: u32,
    widths: f64,
}

impl Coverage {
    pub fn add(&mut self, Interval { low, high }: Interval, truth: f64) {
        self.held += u32::from((low..=high).contains(&truth));
        self.count += 1;
        self.widths += high - low;
    }

    pub fn rate(&self) -> f64 {
        f64::from(self.held) / f64::from(self.count)
    }

    pub fn width(&self) -> f64 {
        self.widths / f64::from(self.count)
    }

    #[track_caller]
    pub fn assert_nominal(&self) {
        assert!((0.92..=0.98).contains(&self.rate()), "{self:?}");
    }
}

fn builder() -> ReportBuilder<'static> {
    Report::builder(&MODEL).examples(0)
}

/// Authors of unequal output, each with a taste and a temper. Over all authors, half is coffee and half is positive.
fn opinionated(authors: usize, rng: &mut Xoshiro256PlusPlus) -> Vec<Post> {
    let mut posts = Vec::new();
    for author in 0..authors {
        let [taste, temper] = [(); 2].map(|()| *[0.1, 0.5, 0.9].choose(rng).unwrap());
        for _ in 0..*[1, 3, 8, 16].choose(rng).unwrap() {
            let text = TEXTS[2 * usize::from(rng.random_bool(taste)) + usize::from(rng.random_bool(temper))];
            posts.push(Post {
                extra: vec![(author % 2).to_string()],
                ..Post::from(text).by(format!("a{author}"))
            });
        }
    }
    posts
}

#[test]
fn clustered_intervals_hold_the_truth_and_others_do_not() {
    let (mut rng, coffee) = (Xoshiro256PlusPlus::seed_from_u64(1), topic_of("espresso"));
    let [mut share, mut net, mut difference, mut within, mut naive] = [Coverage::default(); 5];
    let mut false_alarms = 0;
    for _ in 0..250 {
        let mut posts = opinionated(60, &mut rng);
        let lead = |report: &Report<'_>| {
            report.groups().unwrap()[0].topics.iter().find(|it| it.topic == coffee).copied().unwrap()
        };
        let report = builder().groups(0).read(posts.clone()).unwrap();
        let part = report.shares().topic(coffee);
        share.add(part.share.interval(), 0.5);
        net.add(part.mood.unwrap().net_sentiment.interval(), 0.0);
        difference.add(lead(&report).difference.interval(), 0.0);
        false_alarms += u32::from(lead(&report).sets_apart);

        // Every author now posts in both groups, so that tastes cancel.
        posts.iter_mut().for_each(|post| post.extra[0] = rng.random_bool(0.5).to_string());
        within.add(lead(&builder().groups(0).read(posts.clone()).unwrap()).difference.interval(), 0.0);
        naive.add(
            builder().cluster_by_author(false).read(posts).unwrap().shares().topic(coffee).share.interval(),
            0.5,
        );
    }
    [share, net, difference, within].iter().for_each(Coverage::assert_nominal);
    assert!(
        naive.rate() < 0.8 && within.width() < 0.6 * difference.width() && false_alarms < 10,
        "{naive:?} {false_alarms}"
    );
}

#[test]
fn checked_posts_correct_a_model_that_misses_sarcasm() {
    // A third of what sounds positive is not.
    let truth = |at: usize| if at % 2 == 1 || at.is_multiple_of(6) { "negative" } else { "Positive" };
    let [mut negative, mut net] = [Coverage::default(); 2];
    for seed in 0..200 {
        let posts = draw_posts(1_800, 100, seed).into_iter().enumerate().map(|(at, is_drawn)| Post {
            extra: vec![if is_drawn { truth(at) } else { "" }.into()],
            ..Post::from(TEXTS[at % 4])
        });
        let mood = builder().checked(0).read(posts).unwrap().mood().unwrap();
        assert!((mood.negative.value + mood.neutral.value + mood.positive.value - 1.0).abs() < 1e-9);
        negative.add(mood.negative.interval(), 2.0 / 3.0);
        net.add(mood.net_sentiment.interval(), -1.0 / 3.0);
    }
    let labels_alone = 2.0 * 1.96 * (2.0 / 9.0 / 100.0_f64).sqrt();
    assert!(
        negative.rate() > 0.92 && net.rate() > 0.92 && negative.width() < 0.85 * labels_alone,
        "{negative:?}"
    );
}

#[test]
fn where_every_post_is_checked_the_labels_are_the_answer() {
    let checked = |label: &str| Post { id: "p7".into(), extra: vec![label.into()], ..Post::from(TEXTS[0]) };
    let numbers = builder().checked_as(0, [("0", Negative), ("4", Positive)]);
    let mood = numbers.read(["0", "0.0", "0", "4"].map(checked)).unwrap().mood().unwrap();
    assert!((mood.negative.value - 0.75).abs() < 1e-9 && mood.checked == 4);

    let read = |labels: [&str; 2]| builder().checked(0).read(labels.map(checked));
    assert_eq!(read(["neg", "?"]).unwrap().unchecked(), 1);
    let one_of_many = (0..100).map(|at| checked(if at == 0 { "neg" } else { "" }));
    assert!(matches!(builder().checked(0).read(one_of_many), Err(Error::TooFewChecks(1))));
    assert!(matches!(read(["?", "NA"]), Err(Error::NoChecks)));
    assert!(matches!(read(["neg", "sad"]), Err(Error::BadCheck { post, .. }) if post == "p7"));
}

#[test]
fn one_author_among_others_says_nothing_of_authors_but_a_lone_account_has_intervals() {
    let by = |author: &str| vec![Post { extra: vec![author.into()], ..Post::from(TEXTS[0]).by(author) }; 100];
    assert!(builder().read(by("ann")).unwrap().mood().unwrap().positive.low > 0.95);
    let report = builder().groups(0).read([by("ann"), by("bo")].concat()).unwrap();
    assert_eq!(report.groups().unwrap()[0].mood.unwrap().positive.low, 0.0);
}

#[test]
fn a_group_has_the_trends_that_it_would_have_alone() {
    let monthly = || builder().period(Period::Month);
    let report = monthly().groups(0).read(POSTS.clone()).unwrap();
    let (name, trends) = report.group_trends().unwrap().remove(1);
    let alone = monthly().read(POSTS.iter().filter(|post| post.extra[0] == name)).unwrap();
    assert_eq!(trends, alone.trends().unwrap());
    assert!(
        REPORT.groups().unwrap().iter().all(|group| group.topics.len() == 9 && group.topics[0].sets_apart)
    );
}

#[test]
fn checks_that_favour_a_topic_are_refused() {
    let posts: Vec<_> = tm_corpus::sample::generate(2_000, 1).map(tm_corpus::Post::from).collect();
    let model = tm_models::Mstm::params(9).fit(&tm_corpus::Corpus::from_texts(&posts).unwrap()).unwrap();
    let read = |is_checked: &(dyn Fn(usize, &tm_corpus::Post) -> bool + Sync)| {
        let label = |at, post| if is_checked(at, post) { "negative" } else { "" };
        let posts = posts
            .iter()
            .enumerate()
            .map(|(at, post)| tm_corpus::Post { extra: vec![label(at, post).into()], ..post.clone() });
        Report::builder(&model).checked(0).read(posts).map(drop)
    };
    assert!(read(&|at, _| at % 10 == 0).is_ok());
    assert!(matches!(read(&|_, post| model.infer_post(post).topic == 0), Err(Error::UnevenChecks)));
}
