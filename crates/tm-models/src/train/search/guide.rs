//! What bears on a post's topic besides its words and its author.

use tm_algebra::{Centroids, Dense};
use tm_gibbs::Sampler;

use crate::Error;

/// What a post's cosine with a topic's centroid weighs, in nats, beside the likelihood of its words.
const CONCENTRATION: f32 = 20.0;

/// For the units of one sampler.
#[derive(Default)]
pub(in crate::train) struct Guide {
    /// A row of length 1 for each unit, or of zeros if none of its tokens has a vector.
    pub(super) vectors: Option<Dense>,
    /// The seeded topics, and the one of them that each unit may join. Both are empty without seed words.
    pub(super) seeded: Vec<usize>,
    pub(super) admitted: Vec<Option<u16>>,
}

impl Guide {
    /// Makes a sweep, and returns the share of the posts that moved.
    pub fn sweep(&self, sampler: &mut Sampler) -> Result<f64, Error> {
        sweep(sampler, self.vectors.as_ref(), 1.0, Some(self).filter(|_| !self.seeded.is_empty()))
    }

    /// The seeded topics that `unit` may not join.
    pub(super) fn barred(&self, unit: usize) -> impl Iterator<Item = usize> {
        self.seeded.iter().copied().filter(move |&topic| self.admitted[unit] != Some(topic as u16))
    }
}

pub(super) fn centroids(vectors: &Dense, components: &[u16], topics: usize) -> Centroids {
    Centroids::new(vectors, components.iter().map(|&component| Some(usize::from(component) % topics)), topics)
}

/// A sweep that draws each post to the topics whose posts' `vectors` are like its own, in full at a `trust` of 1, and
/// keeps it out of those that `bars` bar it from.
pub(super) fn sweep(
    sampler: &mut Sampler,
    vectors: Option<&Dense>,
    trust: f32,
    bars: Option<&Guide>,
) -> Result<f64, Error> {
    if vectors.is_none() && bars.is_none() {
        return Ok(sampler.sweep());
    }
    let topics = sampler.spec().mixing.topics();
    let vectors =
        vectors.map(|vectors| (vectors, centroids(vectors, &sampler.assignment().components, topics)));
    Ok(sampler.sweep_with(&|unit: usize, weights: &mut [f32]| {
        let (by_topic, other_labels) = weights.split_at_mut(topics);
        if let Some((vectors, centroids)) = &vectors {
            centroids.densities(vectors.row(unit), trust * CONCENTRATION, by_topic);
        }
        // Not 0, since every topic may be barred.
        bars.iter().flat_map(|guide| guide.barred(unit)).for_each(|topic| by_topic[topic] *= 1e-18);
        other_labels.chunks_exact_mut(topics).for_each(|label| label.copy_from_slice(by_topic));
    })?)
}
