//! Parts a word's uses into senses: into too many clusters first, and then those that are alike are merged.
//!
//! Any word's uses fall into topics, but those of one sense share a drift, and the words right beside the target.

use std::cmp::Reverse;

use fearless_simd::{Level, dispatch};
use tm_algebra::{Centroids, add_scaled, bisect, dot, kernel};

use super::classifier::Classifier;
use super::contexts::Contexts;

const MAX_SENSES: usize = 6;
/// A sense has at least this many of the uses, and this share of them.
const SMALLEST: (usize, f64) = (10, 0.05);
const K_MEANS_ROUNDS: usize = 4;
/// Before each further merging.
const CLASSIFIER_ROUNDS: [usize; 2] = [4, 2];

/// Clusters this alike are one sense.
const SAME_SENSE: f64 = 0.25;
/// What the adjacent words count for in that likeness, beside the topics.
const COLLOCATE_WEIGHT: f64 = 0.25;
/// About the noise in the dot product of two uses' vectors.
const NOISE: f64 = 0.1;

/// The sense of each use, from 0, with none left empty.
pub(super) fn senses(contexts: &Contexts<'_>) -> Vec<usize> {
    let (topics, count) = (&contexts.topics, (contexts.posts.len() / (2 * SMALLEST.0)).clamp(2, MAX_SENSES));
    let mut clusters = bisect(topics, count);
    for _ in 0..K_MEANS_ROUNDS {
        let centroids = Centroids::new(topics, clusters.iter().map(|&cluster| Some(cluster.into())), count);
        clusters = centroids.nearest(topics, |_, _| {});
    }
    let mut senses: Vec<usize> = clusters.into_iter().map(usize::from).collect();
    merge(contexts, &mut senses);
    for rounds in CLASSIFIER_ROUNDS {
        for _ in 0..rounds {
            if senses.iter().all(|&sense| sense == 0) {
                return senses;
            }
            senses = Classifier::fit(contexts, &senses).reassign(contexts, &senses);
            renumber(&mut senses);
        }
        merge(contexts, &mut senses);
    }
    senses
}

/// How many uses each sense has.
pub(super) fn sizes(senses: &[usize]) -> Vec<usize> {
    let mut sizes = vec![0; senses.iter().max().map_or(0, |last| last + 1)];
    senses.iter().for_each(|&sense| sizes[sense] += 1);
    sizes
}

/// Numbers the senses from the most frequent. Those of one size keep their order.
pub(super) fn renumber(senses: &mut [usize]) {
    let sizes = sizes(senses);
    let key = |sense: usize| (Reverse(sizes[sense]), sense);
    let rank = |sense| (0..sizes.len()).filter(|&other| key(other) < key(sense)).count();
    let ranks: Vec<_> = (0..sizes.len()).map(rank).collect();
    senses.iter_mut().for_each(|sense| *sense = ranks[*sense]);
}

/// Merges the likest clusters while they are one sense, and each that is too small into its likest.
fn merge(contexts: &Contexts<'_>, senses: &mut [usize]) {
    renumber(senses);
    let smallest = (SMALLEST.0 as f64).max(SMALLEST.1 * senses.len() as f64);
    let mut clusters = Cluster::all(contexts, senses);
    loop {
        let pairs = (0..clusters.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let is_small = |cluster: usize| clusters[cluster].size < smallest;
        let likest = pairs
            .map(|(a, b)| (clusters[a].likeness(&clusters[b]), a, b))
            .filter(|&(likeness, a, b)| likeness >= SAME_SENSE || is_small(a) || is_small(b))
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, gone, kept)) = likest else { return renumber(senses) };
        let absorbed = clusters.remove(gone);
        clusters[kept].absorb(&absorbed);
        for sense in &mut *senses {
            *sense = if *sense == gone { kept } else { *sense - usize::from(*sense > gone) };
        }
    }
}

#[derive(Clone)]
struct Cluster {
    size: f64,
    topics: Sum,
    /// The word before a use and the word after it, side by side.
    collocates: Sum,
}

/// Of some vectors, and of their squared lengths.
#[derive(Clone)]
struct Sum {
    vector: Vec<f32>,
    squares: f64,
}

impl Cluster {
    fn all(contexts: &Contexts<'_>, senses: &[usize]) -> Vec<Self> {
        let stride = contexts.topics.stride();
        let zeros = |length| Sum { vector: vec![0.0; length], squares: 0.0 };
        let empty =
            |&size: &usize| Self { size: size as f64, topics: zeros(stride), collocates: zeros(2 * stride) };
        let mut clusters: Vec<_> = sizes(senses).iter().map(empty).collect();
        dispatch!(Level::new(), simd => {
            for (at, &sense) in senses.iter().enumerate() {
                let (Self { topics, collocates, .. }, topic) = (&mut clusters[sense], contexts.topics.row(at));
                kernel::add_scaled(simd, &mut topics.vector, 1.0, topic);
                topics.squares += f64::from(kernel::dot(simd, topic, topic));
                for &(offset, word) in &contexts.neighbours[at] {
                    if offset.abs() == 1 {
                        let (rarity, vector) = contexts.vectors.row(word);
                        let side = &mut collocates.vector[usize::from(offset > 0) * stride..];
                        kernel::add_scaled(simd, side, rarity, vector);
                        collocates.squares += f64::from(rarity * rarity);
                    }
                }
            }
        });
        clusters
    }

    fn absorb(&mut self, other: &Self) {
        self.size += other.size;
        for (own, other) in [(&mut self.topics, &other.topics), (&mut self.collocates, &other.collocates)] {
            add_scaled(&mut own.vector, 1.0, &other.vector);
            own.squares += other.squares;
        }
    }

    fn likeness(&self, other: &Self) -> f64 {
        // The cosine of the true means. No use is set against itself, which would make small clusters look tight and
        // far apart; and the standard error draws it towards 1, so that noise parts nothing.
        let cosine = |a: &Sum, b: &Sum| {
            let within = |sum: &Sum, size: f64| {
                ((dot(&sum.vector, &sum.vector) - sum.squares) / (size * (size - 1.0)).max(1.0)).max(0.0)
            };
            let pairs = self.size * other.size;
            let (between, error) = (dot(&a.vector, &b.vector) / pairs, NOISE / pairs.sqrt());
            (between + error) / ((within(a, self.size) * within(b, other.size)).sqrt() + error)
        };
        (1.0 - COLLOCATE_WEIGHT) * cosine(&self.topics, &other.topics)
            + COLLOCATE_WEIGHT * cosine(&self.collocates, &other.collocates)
    }
}
