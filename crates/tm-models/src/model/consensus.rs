//! How far a model's topics, and a post's topic, can be relied on.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Model;
use super::calibration::Calibration;

/// Under this, chains disagree about a topic more than they agree.
const LEAST_STABILITY: f32 = 0.5;
/// With fewer posts than this, the likeliest reason for unstable topics is that there are too few.
const FEW_POSTS: f64 = 5_000.0;

/// With more, short posts alone keep stability low, and a topic is taken for noise only under this.
const NOISE: f32 = 0.2;
/// A topic whose [words have changed](super::TopicChange::change) by more is no longer the one that the chains found.
const MOST_CHANGE: f64 = 0.5;

/// What the chains that a model is the consensus of say about it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Consensus {
    /// By topic. Those that were added later have none, nor have those that an update has changed much.
    pub stability: Vec<Option<f32>>,
    pub calibration: Calibration,
}

impl Consensus {
    pub fn is_sound(&self) -> bool {
        self.stability.iter().flatten().all(|stability| (0.0..=1.0).contains(stability))
            && self.calibration.is_sound()
    }
}

/// Why a model's topics should not be relied on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TooFewPosts {
    /// The posts that it learned from.
    pub posts: usize,
    /// Its topics whose [stability](Model::stability) is under 0.5.
    pub unstable_topics: usize,
    /// All of its topics that are not hidden.
    pub topics: usize,
}

impl fmt::Display for TooFewPosts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { posts, unstable_topics, topics } = self;
        write!(
            f,
            "the corpus is too small for these topics to mean much: with {posts} posts, {unstable_topics} of the {topics} \
             topics are unstable (stability under {LEAST_STABILITY})"
        )
    }
}

impl Model {
    /// How well independent chains find `topic` again, from 0 for no better than chance to 1 for the very same posts.
    /// It is Cohen's kappa of the topic and the most alike one in a chain, averaged over the chains. A topic from a
    /// single chain has none, nor has either half of a split one. A merged topic has the mean of its parts, by size.
    pub fn stability(&self, topic: usize) -> Option<f32> {
        let (consensus, estimates) = (self.annex().consensus.as_ref()?, self.topic_estimates());
        let (mut sum, mut weights) = (0.0, 0.0);
        for part in self.parts_of(topic) {
            let stability =
                consensus.stability.get(part)?.as_ref().filter(|_| !self.edits().split.contains(&part))?;
            let components = (part..estimates.spec().mixing.components()).step_by(self.topic_count());
            let weight = 1.0 + components.map(|at| estimates.size(at)).sum::<f64>();
            (sum, weights) = (sum + weight * f64::from(*stability), weights + weight);
        }
        (weights > 0.0).then(|| (sum / weights) as f32)
    }

    /// Whether a topic's [stability](Self::stability) is under 0.5.
    pub fn is_unstable(&self, topic: usize) -> bool {
        self.stability(topic).is_some_and(|stability| stability < LEAST_STABILITY)
    }

    /// This update of `earlier`, without the stability of the topics that it has changed much.
    pub(crate) fn without_stale_stability(self, earlier: &Self) -> Self {
        let changes = self.changes_since(earlier).into_iter().filter(|it| it.change > MOST_CHANGE);
        let stale: Vec<_> = changes.flat_map(|it| self.parts_of(it.topic)).collect();
        self.with_metadata(|metadata| {
            let all = metadata.annex.consensus.iter_mut().flat_map(|it| it.stability.iter_mut().enumerate());
            all.filter(|(topic, _)| stale.contains(topic)).for_each(|(_, stability)| *stability = None);
        })
    }

    /// Whether it learned from under 5,000 posts, and a third of its topics or more are unstable; or from more, and
    /// most have a stability under 0.2.
    pub fn too_few_posts(&self) -> Option<TooFewPosts> {
        let (estimates, shown) = (self.topic_estimates(), self.shown_topics());
        let posts: f64 = (0..estimates.spec().mixing.components()).map(|at| estimates.size(at)).sum();
        let (topics, unstable_topics) =
            (shown.clone().count(), shown.filter(|&it| self.is_unstable(it)).count());
        let noise = self.shown_topics().filter_map(|it| self.stability(it)).filter(|&it| it < NOISE).count();
        (posts < FEW_POSTS && 3 * unstable_topics >= topics || 2 * noise > topics).then_some(TooFewPosts {
            posts: posts.round() as usize,
            unstable_topics,
            topics,
        })
    }
}
