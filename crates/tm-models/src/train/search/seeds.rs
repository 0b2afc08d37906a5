//! What holds a seeded topic to its seed words.
//!
//! A prior cannot: the counts swamp it, and the topic takes in whichever neighbouring theme has no topic of its own. So
//! only posts that have a seed word, or are as close to those as most of them are to each other, may join it.

use tm_algebra::{Centroids, Dense};
use tm_gibbs::Unit;

/// The share of the posts with a topic's seed words that are further from its centre than any other may be.
const OUTLYING: f32 = 0.25;

pub(super) struct Seeds {
    /// Of the posts that have each topic's seed words.
    centroids: Centroids,
    /// By topic: the least cosine of a post without a seed word, unless the sample has no post with one.
    least_cosines: Vec<Option<f32>>,
}

impl Seeds {
    /// From the topic whose seed word each post has, and its vector. `None` if no post has any.
    pub fn new(units: &[Unit], vectors: &Dense) -> Option<Self> {
        let topics = units.iter().filter_map(|unit| unit.start_topic).max()? + 1;
        let centroids = Centroids::new(vectors, units.iter().map(|unit| unit.start_topic), topics);
        let (mut by_topic, mut cosines) = (vec![Vec::new(); topics], vec![0.0; topics]);
        for (post, topic) in
            units.iter().enumerate().filter_map(|(post, unit)| Some((post, unit.start_topic?)))
        {
            centroids.cosines(vectors.row(post), &mut cosines);
            by_topic[topic].push(cosines[topic]);
        }
        let least = |mut cosines: Vec<f32>| {
            cosines.sort_unstable_by(f32::total_cmp);
            cosines.get((OUTLYING * cosines.len() as f32) as usize).copied()
        };
        Some(Self { centroids, least_cosines: by_topic.into_iter().map(least).collect() })
    }

    /// The seeded topic that a post without a seed word may join, if any.
    pub fn admit(&self, vector: &[f32]) -> Option<usize> {
        let mut cosines = vec![0.0; self.least_cosines.len()];
        self.centroids.cosines(vector, &mut cosines);
        let admits =
            |&topic: &usize| self.least_cosines[topic].is_some_and(|least| cosines[topic] > least.max(0.0));
        (0..cosines.len()).filter(admits).max_by(|&a, &b| cosines[a].total_cmp(&cosines[b]))
    }

    pub fn topics(&self) -> Vec<usize> {
        (0..self.least_cosines.len()).filter(|&topic| self.least_cosines[topic].is_some()).collect()
    }
}
