//! How much of some posts does each topic have, and in what mood?

use std::collections::BTreeMap;

use serde::Serialize;

use crate::estimate::{ALPHA, Sizes, Sums};
use crate::survey::{Record, by_author};
use crate::tally::ByTopic;
use crate::{Estimate, Mood, Report, Tally};

/// The topics and the sentiment of some posts, with intervals.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Shares {
    /// All the posts, those of hidden topics among them.
    pub total: Tally,
    /// Their sentiment, if any has one.
    pub mood: Option<Mood>,
    /// Those that have posts and are not hidden, in the order of their numbers.
    topics: Vec<TopicEstimate>,
    /// The share of a topic that has none.
    pub(crate) absent: Estimate,
}

/// One topic's part of some posts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TopicEstimate {
    /// The topic's number.
    pub topic: usize,
    /// Its posts, as the model reads them.
    pub tally: Tally,
    /// Their share of all the posts.
    pub share: Estimate,
    /// Their sentiment, if any has one.
    pub mood: Option<Mood>,
}

impl Shares {
    /// A topic's part. A hidden one counts as having no posts.
    pub fn topic(&self, topic: usize) -> TopicEstimate {
        let empty = TopicEstimate { topic, tally: Tally::default(), share: self.absent, mood: None };
        self.topics.binary_search_by_key(&topic, |part| part.topic).map_or(empty, |at| self.topics[at])
    }

    /// The topics that have posts and are not hidden, in the order of their numbers.
    pub fn topics(&self) -> &[TopicEstimate] {
        &self.topics
    }
}

impl Report<'_> {
    /// Each topic's share of the posts that have one, and its sentiment.
    ///
    /// ```
    /// # use tm_corpus::{Corpus, sample};
    /// # let model = tm_models::Mtm::params(9).fit(&Corpus::from_texts(sample::generate(1_000, 1))?)?;
    /// let shares = tm_report::Report::builder(&model).read(sample::generate(1_000, 2))?.shares();
    /// let coffee = shares.topic(model.infer("espresso").topic).share;
    /// assert!(0.0 < coffee.low && coffee.low < coffee.value && coffee.high < 0.5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn shares(&self) -> Shares {
        self.shares_of(&Vec::from_iter(self.survey.placed()))
    }

    /// The shares of `posts`, which have topics and are in the order of their authors.
    pub(crate) fn shares_of(&self, posts: &[&Record]) -> Shares {
        let (clusters, mut by_topic) = (Clusters::of(posts), BTreeMap::<_, Vec<_>>::new());
        for (topic, post) in posts.iter().filter_map(|&post| Some((post.topic()?, post))) {
            by_topic.entry(topic).or_default().push(post);
        }
        let sample = clusters.sizes.sample(ALPHA);
        let tally = |posts: &[&Record]| posts.iter().map(|post| Tally::one(post.sentiment)).sum();
        let part = |(topic, posts): (usize, Vec<_>)| TopicEstimate {
            topic,
            tally: tally(&posts),
            share: sample.estimate(clusters.sums(topic)),
            mood: self.mood_of(&posts),
        };
        let topics =
            by_topic.into_iter().filter(|(topic, _)| !self.model.is_hidden(*topic)).map(part).collect();
        Shares {
            total: tally(posts),
            mood: self.mood_of(posts),
            topics,
            absent: sample.estimate(Sums::default()),
        }
    }
}

/// What the variance of every topic's share of some posts follows from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Clusters {
    pub sizes: Sizes,
    topics: BTreeMap<usize, Sums>,
}

impl Clusters {
    pub fn of(posts: &[&Record]) -> Self {
        let mut clusters = Self::default();
        by_author(posts).for_each(|author| clusters.add(&topic_counts(author), 1.0));
        clusters
    }

    /// Adds an author so many `times`, which is -1 to take one out.
    pub fn add(&mut self, author: &ByTopic<f64>, times: f64) {
        let size = author.total();
        self.sizes.add(size, times);
        author
            .iter()
            .for_each(|(topic, posts)| self.topics.entry(topic).or_default().add(posts, size, times));
    }

    pub fn sums(&self, topic: usize) -> Sums {
        self.topics.get(&topic).copied().unwrap_or_default()
    }
}

pub(crate) fn topic_counts(posts: &[&Record]) -> ByTopic<f64> {
    let mut counts = ByTopic::default();
    posts.iter().filter_map(|post| post.topic()).for_each(|topic| counts.add(topic, 1.0));
    counts
}
