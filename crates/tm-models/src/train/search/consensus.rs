//! Independent chains, their vote on each post's topic, and how far they agree with a model.

use std::collections::BTreeMap;

use rayon::prelude::*;
use tm_algebra::{Dense, add_scaled, set_length};
use tm_gibbs::{Options, Sampler, Spec};

use super::guide::{self, centroids};
use super::sample::Sample;
use super::spectral;
use crate::Error;
use crate::train::{plan, spec};

const CHAINS: u64 = 4;
/// A chain's sweeps with twice the topics, and after merging them.
const EXPLORING_SWEEPS: usize = 5;
const SWEEPS: usize = 5;
/// In a small sample the vectors only memorise the posts, and chains that shared them would agree on noise. They have
/// half their weight at so many posts.
const HALF_TRUST_POSTS: f32 = 5_000.0;

/// More than two cosines and two shares of the votes can differ by.
const BAR: f32 = 4.0;

/// Where each chain left each post of the sample.
pub(super) struct Chains {
    topics: Vec<Vec<u16>>,
}

impl Chains {
    /// The chains start at random and explore by the words alone, so what they agree on is in the posts.
    pub fn run(sample: &Sample, spec: &Spec, options: &Options) -> Result<Self, Error> {
        let topics = spec.mixing.topics();
        let explored = plan::explored_topics(topics).min(2 * topics);
        let trust = sample.units.len() as f32 / (sample.units.len() as f32 + HALF_TRUST_POSTS);
        let chain = |chain: u64| {
            let mut options = Options {
                seed: options.seed ^ (chain + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15),
                ..options.clone()
            };
            let mut sampler = Sampler::new(spec::unseeded(spec, explored), &sample.units, options.clone())?;
            (0..EXPLORING_SWEEPS).for_each(|_| _ = sampler.sweep());
            let merged = spectral::merged(sample, &sampler, topics, &options)?;
            options.seed = !options.seed;
            sampler = sample.sampler(spec.clone(), merged, &options)?;
            for _ in 0..SWEEPS {
                guide::sweep(&mut sampler, Some(&sample.vectors), trust, Some(&sample.bars))?;
            }
            Ok(sampler.assignment().components)
        };
        let topics = (0..CHAINS).into_par_iter().map(chain).collect::<Result<_, Error>>()?;
        Ok(Self { topics })
    }

    /// The first half of the chains.
    pub fn half(&self) -> Self {
        Self { topics: self.topics[..self.topics.len() / 2].to_vec() }
    }

    /// A round of spherical k-means from `partition`, where a post is its vector and, with the same weight, its topic in
    /// each chain. Over more rounds the chains' chance differences add up, and seeds agree less.
    pub fn consensus(&self, sample: &Sample, partition: &[u16], count: usize) -> Vec<u16> {
        let mut votes = Dense::zeros(count, self.topics.len() * count);
        for (post, &topic) in partition.iter().enumerate() {
            self.ballots(post, count).for_each(|ballot| votes.row_mut(topic.into())[ballot] += 1.0);
        }
        (0..count).for_each(|topic| set_length(votes.row_mut(topic), 1.0));
        let (votes, weight) = (votes.transposed(), (self.topics.len() as f32).sqrt().recip());
        let add_votes = |post: usize, cosines: &mut [f32]| {
            self.ballots(post, count).for_each(|ballot| add_scaled(cosines, weight, votes.row(ballot)));
            sample.bars.barred(post).for_each(|topic| cosines[topic] -= BAR);
        };
        centroids(&sample.vectors, partition, count).nearest(&sample.vectors, add_votes)
    }

    /// A post's topic in each chain, with the topics of all chains numbered together.
    fn ballots(&self, post: usize, count: usize) -> impl Iterator<Item = usize> {
        self.topics.iter().enumerate().map(move |(chain, topics)| chain * count + usize::from(topics[post]))
    }

    /// The [stability](crate::Model::stability) of each of so many topics, given which of them the posts are in.
    pub fn stability(&self, topics: &[usize], count: usize) -> Vec<f32> {
        let mut means = vec![0.0; count];
        for chain in &self.topics {
            let (mut shared, mut sizes) = (BTreeMap::new(), [vec![0.0; count], vec![0.0; count]]);
            for (&own, &theirs) in topics.iter().zip(chain) {
                let pair = [own, usize::from(theirs)];
                *shared.entry(pair).or_insert(0.0) += 1.0;
                sizes.iter_mut().zip(pair).for_each(|(sizes, topic)| sizes[topic] += 1.0);
            }
            let mut best = vec![0.0_f32; count];
            for ([own, theirs], shared) in shared {
                let (own_size, their_size) = (sizes[0][own], sizes[1][theirs]);
                let by_chance = own_size * their_size / topics.len() as f32;
                // Two topics that each have every post give 0 / 0, which `max` passes over.
                best[own] = best[own].max((shared - by_chance) / ((own_size + their_size) / 2.0 - by_chance));
            }
            add_scaled(&mut means, 1.0, &best);
        }
        means.into_iter().map(|sum| (sum / self.topics.len() as f32).min(1.0)).collect()
    }
}
