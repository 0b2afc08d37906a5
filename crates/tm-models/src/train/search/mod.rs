//! The search that a default run begins with, where a post has one topic.
//!
//! A chain moves one post at a time, so it keeps the topics that its random start happened to give it. Instead:
//!
//! 1. `sample`: a bounded sample of the posts stands for the corpus.
//! 2. `vectors`: its words get vectors, so that posts can be alike without sharing a word. An encoder, if there
//!    is one, has `taught` half of each.
//! 3. `spectral`: its posts are partitioned by their vectors. That is not random, so it breaks ties between equally
//!    good sets of topics in the same way for every seed. It also gives the number of topics.
//! 4. `consensus`: short chains from random starts vote on where each post belongs.
//! 5. `growth`: the topics are refined on ever more of the posts.
//!
//! The run's own sampler starts from the result.

mod consensus;
mod growth;
mod guide;
mod sample;
mod seeds;
mod spectral;
mod spread;
mod taught;
mod vectors;

use tm_gibbs::{Estimates, Learning, Options, Spec};

use super::data::Data;
use crate::Error;
use crate::model::{Calibration, Consensus, likeliest, margin};
use consensus::Chains;
pub(super) use guide::Guide;
use sample::Sample;
use spread::spread;

/// Past so many posts their words say enough, and the run's sampler goes without the vectors, which triple its time.
const MOST_POSTS_WITH_VECTORS: usize = 100_000;

const CALIBRATION_POSTS: f64 = 10_000.0;

/// A search that has its sample.
pub(super) struct Search {
    sample: Sample,
    options: Options,
}

/// What a search found.
pub(super) struct Found {
    /// The topic that each post starts in.
    pub starts: Vec<u16>,
    pub guide: Guide,
    /// Whether the corpus is too large for the guide to have its vectors.
    pub is_large: bool,
    pub consensus: Consensus,
}

impl Search {
    /// `None` if there are too few posts to tell topics apart.
    pub fn new(data: &Data<'_>, options: Options) -> Option<Self> {
        Sample::new(data).map(|sample| Self { sample, options })
    }

    /// The number of topics that fits the corpus, and at least as many as `spec` has.
    pub fn topic_count(&self, spec: &Spec) -> Result<usize, Error> {
        spectral::topic_count(&self.sample, spec, &self.options)
    }

    /// Finds the topics of `spec`, which has no labels.
    pub fn run(self, data: &Data<'_>, spec: &Spec, learning: Option<Learning>) -> Result<Found, Error> {
        let Self { sample, options } = self;
        let (partition, spec) = spectral::partition(&sample, spec, learning, &options)?;
        let chains = Chains::run(&sample, &spec, &options)?;
        let refined = |chains: &Chains, options: &Options| {
            let topics = chains.consensus(&sample, &partition, spec.mixing.topics());
            growth::refine(&sample, spec.clone(), topics, learning, options)
        };
        // Half of the chains, refined with other random numbers, stand in for a run with another seed.
        let other_seed = Options { seed: !options.seed, ..options.clone() };
        let (estimates, replica) =
            rayon::join(|| refined(&chains, &options), || refined(&chains.half(), &other_seed));
        let estimates = estimates?;
        let topics = data.infer(&estimates, &sample.posts, |_, by_topic| likeliest(by_topic))?;
        let stability = chains.stability(&topics, spec.mixing.topics());
        let consensus = Consensus { stability, calibration: calibrate(data, &estimates, &replica?)? };

        let estimates = growth::grow(data, &sample, estimates, learning, &options)?;
        let (all, is_large) = (spread(data, 0.0, 1.0), sample.corpus_posts > MOST_POSTS_WITH_VECTORS);
        let (starts, guide) = (data.starts_under(&estimates, &all)?, sample.guide(data, &all, !is_large));
        Ok(Found { starts, guide, is_large, consensus })
    }
}

/// Compares two sets of the same topics on posts from the whole corpus.
fn calibrate(data: &Data<'_>, estimates: &Estimates, replica: &Estimates) -> Result<Calibration, Error> {
    let posts = spread(data, 0.5, CALIBRATION_POSTS / data.corpus.len() as f64);
    let infer = |estimates| {
        data.infer(estimates, &posts, |encoded, by_topic| {
            let topic = likeliest(by_topic);
            (encoded.known > 0).then(|| (topic, margin(by_topic, topic)))
        })
    };
    let pairs = infer(estimates)?.into_iter().zip(infer(replica)?).filter_map(|(own, other)| own.zip(other));
    Ok(Calibration::fit(&Vec::from_iter(pairs.map(|((own, margin), (other, _))| (margin, own == other)))))
}
