//! How often intervals hold the truth on real tweets. `MICROTOPIC_REPLICATES` asks for more than a quick check.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use tm_corpus::{Corpus, Post, ReadOptions, Reader};
use tm_eval::Interval;
use tm_models::{Mstm, Sentiment};
use tm_report::{Mood, Period, Report, draw_posts};

use crate::intervals::Coverage;

const CHECKED: usize = 200;
/// A quick check has so many replicates, and a twentieth of the congress tweets.
const QUICK: u64 = 12;

fn replicates() -> u64 {
    std::env::var("MICROTOPIC_REPLICATES").map_or(QUICK, |count| count.parse().unwrap())
}

fn read(file: &str, column: &str) -> impl Iterator<Item = Post> {
    let path = PathBuf::from(std::env::var_os("MICROTOPIC_DATA").unwrap()).join(file);
    Reader::open(path, &ReadOptions { extra: vec![column.into()], ..Default::default() })
        .unwrap()
        .map(Result::unwrap)
}

/// The accounts stand for a population. Each replicate draws as many from them, and deals those into four groups.
#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn intervals_hold_when_members_of_congress_are_drawn_at_random() {
    let posts: Vec<_> =
        read("tweets/congress.csv.gz", "party").step_by(if replicates() > QUICK { 1 } else { 20 }).collect();
    // A model that knew the authors would treat their copies otherwise.
    let model = Mstm::params(30)
        .sweeps(30)
        .fit(&Corpus::from_texts(&posts).unwrap())
        .unwrap()
        .without_authors()
        .unwrap();
    let builder = || Report::builder(&model).examples(0).period(Period::Month);
    let whole = builder().read(&posts).unwrap();
    let (truth, months) = (whole.shares(), whole.trends().unwrap().moments);
    let mut authors = BTreeMap::<_, Vec<_>>::new();
    posts.iter().for_each(|post| authors.entry(&post.author).or_default().push(post));
    let (authors, mut rng) = (Vec::from_iter(authors.values()), Xoshiro256PlusPlus::seed_from_u64(1));

    let (mut coverages, mut false_alarms) = (BTreeMap::<_, Coverage>::new(), 0);
    let mut add = |name, interval, truth| coverages.entry(name).or_default().add(interval, truth);
    let net = |mood: Option<Mood>| mood.map(|mood| mood.net_sentiment);
    for _ in 0..replicates() {
        let drawn = (0..authors.len()).flat_map(|author| {
            let (posts, group) = (authors.choose(&mut rng).unwrap(), rng.random_range(0..4).to_string());
            posts
                .iter()
                .map(move |&post| Post { extra: vec![group.clone()], ..post.clone().by(author.to_string()) })
        });
        let report = builder().groups(0).read(drawn).unwrap();
        let groups = report.groups().unwrap();
        false_alarms += u64::from(groups.iter().flat_map(|group| &group.topics).any(|part| part.sets_apart));
        for part in groups.iter().flat_map(|group| &group.topics) {
            let truth = truth.topic(part.topic);
            add("group: share", part.share_interval, truth.share.value);
            add("group: difference", part.difference.interval(), 0.0);
            net(part.mood)
                .zip(net(truth.mood))
                .inspect(|(net, truth)| add("group: net", net.interval(), truth.value));
        }
        for (month, truth) in report.trends().unwrap().moments.iter().zip(&months) {
            for truth in truth.shares.topics() {
                let part = month.shares.topic(truth.topic);
                add("month: share", part.share.interval(), truth.share.value);
                net(part.mood)
                    .zip(net(truth.mood))
                    .inspect(|(net, truth)| add("month: net", net.interval(), truth.value));
            }
        }
    }
    coverages.iter().for_each(|(name, coverage)| println!("{name}: {:.3}", coverage.rate()));
    let naive = builder().cluster_by_author(false).read(&posts).unwrap().shares();
    let width = |it: &tm_report::TopicEstimate| it.share.high - it.share.low;
    let ratios = truth.topics().iter().zip(naive.topics()).map(|(own, naive)| width(own) / width(naive));
    println!("{:.1} times as wide as without clusters", ratios.sum::<f64>() / truth.topics().len() as f64);
    println!("a group is set apart in {false_alarms} of {} reports", replicates());
    coverages.values().for_each(Coverage::assert_nominal);
    assert!(4 * false_alarms <= replicates());
}

#[test]
#[ignore = "needs MICROTOPIC_DATA"]
fn two_hundred_checked_posts_give_the_mood_that_people_found() {
    let english =
        ["airline", "semeval2017", "debate08", "sentiment140"].map(|name| format!("sentiment/{name}.csv"));
    let others = ["spanish", "german", "arabic", "portuguese"].map(|name| format!("languages/{name}.csv"));
    let mut overall = Coverage::default();
    for file in english.iter().chain(&others) {
        let posts: Vec<_> = read(file, "label").collect();
        let model = Mstm::params(10).sweeps(30).fit(&Corpus::from_texts(&posts).unwrap()).unwrap();
        let builder = || Report::builder(&model).examples(0).checked(0);
        let share = |posts: &[Post], of: Sentiment| {
            posts.iter().filter(|post| post.extra[0] == of.name()).count() as f64
        };
        let topics = builder().read(&posts).unwrap().shares();

        let [mut corrected, mut alone, mut by_topic] = [Coverage::default(); 3];
        for seed in 0..replicates() {
            let mut sample = posts.clone();
            let undrawn = sample
                .iter_mut()
                .zip(draw_posts(posts.len(), CHECKED, seed))
                .filter(|(_, is_drawn)| !is_drawn);
            undrawn.for_each(|(post, _)| post.extra[0].clear());
            let report = builder().read(&sample).unwrap();
            let mood = report.mood().unwrap();
            for (sentiment, estimate) in
                Sentiment::ALL.into_iter().zip([mood.negative, mood.neutral, mood.positive])
            {
                let (truth, own) = (
                    share(&posts, sentiment) / posts.len() as f64,
                    share(&sample, sentiment) / CHECKED as f64,
                );
                let radius = 1.96 * (own * (1.0 - own) / CHECKED as f64).sqrt();
                alone.add(Interval { low: own - radius, high: own + radius }, truth);
                [&mut corrected, &mut overall].into_iter().for_each(|it| it.add(estimate.interval(), truth));
            }
            for (part, truth) in report.shares().topics().iter().zip(topics.topics()) {
                by_topic.add(
                    part.mood.unwrap().net_sentiment.interval(),
                    truth.mood.unwrap().net_sentiment.value,
                );
            }
        }
        let ratio = corrected.width() / alone.width();
        println!(
            "{file}: covers {:.3} at {ratio:.3} of the labels' width; topics {:.3}",
            corrected.rate(),
            by_topic.rate()
        );
        assert!(ratio < if english.contains(file) { 0.97 } else { 1.0 } && by_topic.rate() > 0.88, "{file}");
    }
    assert!(overall.rate() > 0.92, "{overall:?}");
}
