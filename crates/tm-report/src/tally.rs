//! Counts of posts.

use std::iter::Sum;
use std::ops::AddAssign;

use serde::Serialize;
use tm_models::Sentiment;

/// A number of posts, and how many the model gives each sentiment. A post to which it gives none is in none of the three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// All of them.
    pub posts: u64,
    /// The negative ones.
    pub negative: u64,
    /// The neutral ones.
    pub neutral: u64,
    /// The positive ones.
    pub positive: u64,
}

impl Tally {
    pub(crate) fn one(sentiment: Option<Sentiment>) -> Self {
        let [negative, neutral, positive] = Sentiment::ALL.map(|label| (sentiment == Some(label)).into());
        Self { posts: 1, negative, neutral, positive }
    }

    /// The share of positive posts less that of negative ones, from -1 to 1, if any post has a sentiment.
    pub fn net_sentiment(&self) -> Option<f64> {
        let labelled = self.negative + self.neutral + self.positive;
        (labelled > 0).then(|| (self.positive as f64 - self.negative as f64) / labelled as f64)
    }

    /// Its posts as a share of those of `whole`; 0 if that has none.
    pub fn share_of(&self, whole: &Self) -> f64 {
        self.posts as f64 / whole.posts.max(1) as f64
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.posts += other.posts;
        self.negative += other.negative;
        self.neutral += other.neutral;
        self.positive += other.positive;
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        let mut sum = Self::default();
        tallies.for_each(|tally| sum += tally);
        sum
    }
}

/// A count for each topic that has posts, in the order of their numbers. Most authors have few topics.
#[derive(Clone, Debug, Default)]
pub(crate) struct ByTopic<T>(Vec<(usize, T)>);

impl<T: Copy + Default + AddAssign + Sum> ByTopic<T> {
    pub fn add(&mut self, topic: usize, posts: T) {
        match self.find(topic) {
            Ok(at) => self.0[at].1 += posts,
            Err(at) => {
                // A vector would start with room for four and then double, and there may be one for each of
                // millions of authors.
                if self.0.len() == self.0.capacity() {
                    self.0.reserve_exact(1 + self.0.len() / 4);
                }
                self.0.insert(at, (topic, posts));
            }
        }
    }

    pub fn get(&self, topic: usize) -> T {
        self.find(topic).map_or_else(|_| T::default(), |at| self.0[at].1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, T)> {
        self.0.iter().copied()
    }

    pub fn total(&self) -> T {
        self.iter().map(|(_, posts)| posts).sum()
    }

    fn find(&self, topic: usize) -> Result<usize, usize> {
        self.0.binary_search_by_key(&topic, |&(topic, _)| topic)
    }
}
