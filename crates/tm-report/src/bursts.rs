//! What is bursting?

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use crate::{Moment, Trends};

/// A period is held against so many before it; one of the first, against the first so many others.
const WINDOW: usize = 28;
/// A period bursts with at least so many posts, so many times the expected number, and this score, which chance
/// reaches less than once in a million times.
const MIN_POSTS: u64 = 10;
const MIN_RATIO: f64 = 2.0;
const MIN_SCORE: f64 = 12.0;

/// A run of periods in which a topic had far more than its usual share of the posts.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Burst {
    /// The topic's number.
    pub topic: usize,
    /// The name of the first period.
    pub first: String,
    /// The name of the last period.
    pub last: String,
    /// Whether that is the last period of the report.
    pub ongoing: bool,
    /// The topic's posts in those periods.
    pub posts: u64,
    /// How many it would have had at its usual share.
    pub expected: f64,
    /// The log of how much likelier the posts are at their own rate than at the expected one, by Poisson's law.
    pub score: f64,
}

impl Trends {
    /// The bursts of all topics, the strongest first. A busy day for every topic is no burst, nor is slow growth.
    pub fn bursts(&self) -> Vec<Burst> {
        // Most topics are too small in most periods, and a short period may come a million times.
        let mut candidates = BTreeMap::<usize, Vec<usize>>::new();
        for (at, moment) in self.moments.iter().enumerate() {
            let large = moment.topics().filter(|(_, tally)| tally.posts >= MIN_POSTS);
            large.for_each(|(topic, _)| candidates.entry(topic).or_default().push(at));
        }
        let of_topic = |(topic, candidates)| bursts_of(topic, candidates, &self.moments);
        let mut bursts: Vec<_> = candidates.into_par_iter().flat_map_iter(of_topic).collect();
        bursts.sort_by(|a, b| b.score.total_cmp(&a.score));
        bursts
    }
}

fn bursts_of(topic: usize, candidates: Vec<usize>, moments: &[Moment]) -> Vec<Burst> {
    let mut bursts: Vec<Burst> = Vec::new();
    for at in candidates {
        let moment = &moments[at];
        let posts = moment.topic(topic).posts;
        let window = (at.saturating_sub(WINDOW)..moments.len()).filter(|&other| other != at).take(WINDOW);
        let counts = window.map(|other| (moments[other].topic(topic).posts, moments[other].total.posts));
        let Some((share, window_posts)) = usual_share(counts.collect()) else { continue };
        let (seen, expected) = (posts as f64, share * moment.total.posts as f64);
        // A usual share that rests on few posts is itself in doubt, which widens the variance by this factor.
        let doubt = 1.0 + moment.total.posts as f64 / window_posts;
        let score = (seen * libm::log(seen / expected) - (seen - expected)) / doubt;
        if seen < MIN_RATIO * expected || score < MIN_SCORE {
            continue;
        }
        let (name, ongoing) = (moment.name.clone(), at + 1 == moments.len());
        let mut burst = Burst { topic, first: name.clone(), last: name, ongoing, posts, expected, score };
        if let Some(run) = bursts.pop_if(|run| moment.gap == 0 && run.last == moments[at - 1].name) {
            burst.first = run.first;
            burst.posts += run.posts;
            burst.expected += run.expected;
            burst.score += run.score;
        }
        bursts.push(burst);
    }
    bursts
}

/// Given a topic's posts and all posts in each period: its median share, with periods weighed by their size, and the
/// number of posts behind that. A rare topic's median is 0, so it is raised to half the mean.
fn usual_share(mut counts: Vec<(u64, u64)>) -> Option<(f64, f64)> {
    let share = |&(posts, all): &(u64, u64)| posts as f64 / all as f64;
    counts.sort_by(|a, b| share(a).total_cmp(&share(b)));
    let (posts, all) = counts.iter().fold((0, 0), |sum, count| (sum.0 + count.0, sum.1 + count.1));
    let mut passed = 0;
    let median = counts.iter().find(|(_, size)| {
        passed += size;
        2 * passed >= all
    })?;
    Some((share(median).max(share(&(posts + 1, all)) / 2.0), all as f64))
}
