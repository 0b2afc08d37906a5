//! Gives a use its sense, by its topic's cosine with each sense's and by naive Bayes on its very words.

use tm_algebra::Centroids;

use super::contexts::Contexts;
use super::induction::sizes;

/// What a cosine counts for among the logarithms of probabilities. With more, the very noise in short posts' topics
/// would part them into senses.
const CONCENTRATION: f32 = 8.0;
/// The count that every feature has before any use, shared among the senses by their sizes.
const SMOOTHING: f32 = 0.6;

pub(super) struct Classifier {
    centroids: Centroids,
    log_shares: Vec<f32>,
    /// How many uses of each sense have a feature: a row for each feature.
    counts: Vec<u16>,
    /// For each sense, the evidence of a feature that has each count in it.
    evidence: Vec<Vec<f32>>,
}

impl Classifier {
    /// From fewer than 65,536 uses and their senses, of which none is empty.
    pub fn fit(contexts: &Contexts<'_>, senses: &[usize]) -> Self {
        let sizes = sizes(senses);
        let mut counts = vec![0; contexts.feature_count() * sizes.len()];
        for (features, sense) in contexts.features().iter().zip(senses) {
            features.iter().for_each(|&(feature, _)| counts[feature * sizes.len() + sense] += 1);
        }
        let share = |size: usize| size as f32 / senses.len() as f32;
        let evidence = |size| (0..=size).map(|count| (count as f32 / share(size) + SMOOTHING).ln()).collect();
        Self {
            centroids: Centroids::new(&contexts.topics, senses.iter().copied().map(Some), sizes.len()),
            log_shares: sizes.iter().map(|&size| share(size).ln()).collect(),
            counts,
            evidence: sizes.iter().copied().map(evidence).collect(),
        }
    }

    /// The likeliest sense of each use.
    pub fn predict(&self, contexts: &Contexts<'_>) -> Vec<usize> {
        self.reassign(contexts, &[])
    }

    /// The same for the uses that it was fitted to, each left out of the counts of its own sense.
    pub fn reassign(&self, contexts: &Contexts<'_>, senses: &[usize]) -> Vec<usize> {
        let features = contexts.features();
        let score = |at: usize, cosines: &mut [f32]| {
            let (count, own) = (cosines.len(), senses.get(at).copied());
            for (sense, score) in cosines.iter_mut().enumerate() {
                let (evidence, own, mut words) = (&self.evidence[sense], u16::from(own == Some(sense)), 0.0);
                for &(feature, weight) in &features[at] {
                    words += weight * evidence[usize::from(self.counts[feature * count + sense] - own)];
                }
                *score = self.log_shares[sense] + CONCENTRATION * *score + words;
            }
        };
        self.centroids.nearest(&contexts.topics, score).into_iter().map(usize::from).collect()
    }

    /// For each sense, the posts of up to `count` of its uses, from the nearest to its centroid.
    pub fn typical(&self, contexts: &Contexts<'_>, senses: &[usize], count: usize) -> Vec<Vec<usize>> {
        let mut cosines = vec![0.0; self.log_shares.len()];
        let mut members = vec![Vec::new(); cosines.len()];
        for (at, &sense) in senses.iter().enumerate() {
            self.centroids.cosines(contexts.topics.row(at), &mut cosines);
            members[sense].push((cosines[sense], contexts.posts[at]));
        }
        let nearest = |mut members: Vec<(f32, usize)>| {
            members.sort_by(|a, b| b.0.total_cmp(&a.0));
            members.dedup_by(|a, b| a.0 == b.0);
            members.into_iter().take(count).map(|(_, post)| post).collect()
        };
        members.into_iter().map(nearest).collect()
    }
}
