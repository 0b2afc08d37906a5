//! The estimates of the papers' equations, a topic or an author at a time.

use ndarray::{Array1, Array2};
use tm_gibbs::{Context, Estimates};

use super::Model;

/// Each gives `None` for a topic or an author that the model lacks. Phi, eta and pi are the engine's own, in which
/// [merged](Self::merge_topics) topics stay apart.
impl Model {
    /// Each topic's share of the corpus, its repeats included.
    pub fn topic_shares(&self) -> Array1<f64> {
        self.corpus_shares().sum_axis(ndarray::Axis(0))
    }

    /// Theta: an author's proportions of topics. The anonymous author has the empty name.
    pub fn theta(&self, author: &str) -> Option<Array1<f64>> {
        let (id, estimates) = (self.authors().id(author)?, self.topic_estimates());
        let shares = self.shares(estimates, Context::Group(id as usize));
        let mut size: f64 = estimates.spec().mixing.alpha().iter().sum();
        estimates.group_occurrences(id as usize, |_, count| size += count);
        let mut counts = self.added_up(shares * size).sum_axis(ndarray::Axis(0));
        self.author_repeats(id).for_each(|(topic, repeats)| counts[topic] += repeats.sites);
        Some(&counts / counts.sum())
    }

    /// Visits the topics of one of the [`authors`](Self::authors), some more than once, with the mean number of
    /// their posts there, or of their tokens where those take topics. Repeats count.
    pub fn author_counts(&self, id: u32, mut visit: impl FnMut(usize, f64)) {
        self.estimates().group_occurrences(id as usize, |column, count| visit(self.topic_of(column), count));
        self.author_repeats(id).for_each(|(topic, repeats)| visit(topic, repeats.sites));
    }

    /// Psi: a topic's proportions of the sentiment [`labels`](Self::labels).
    pub fn psi(&self, topic: usize) -> Option<Array1<f64>> {
        let shares = (topic < self.topic_count()).then(|| self.corpus_shares().column(topic).to_owned())?;
        (shares.sum() > 0.0).then(|| &shares / shares.sum())
    }

    /// Pi: a row for each label, with the probabilities that a token of the topic is a word and a hashtag.
    /// Only for a family that keeps hashtags apart.
    pub fn pi(&self, topic: usize) -> Option<Array2<f64>> {
        self.hashtags()?;
        self.by_label(topic, 2, |component, kind| self.estimates().kind_share(kind, component))
    }

    /// Phi: a row for each label, with the probability of each of the [`words`](Self::words) in the topic.
    pub fn phi(&self, topic: usize) -> Option<Array2<f64>> {
        self.by_label(topic, self.words().len(), |component, id| {
            self.estimates().probability(0, id as u32, component)
        })
    }

    /// Eta: a row for each label, with the probability of each of the [`hashtags`](Self::hashtags) in the topic.
    pub fn eta(&self, topic: usize) -> Option<Array2<f64>> {
        let hashtags = self.hashtags()?.len();
        self.by_label(topic, hashtags, |component, id| self.estimates().probability(1, id as u32, component))
    }

    /// Labels by topics, with the repeats.
    pub(super) fn corpus_shares(&self) -> Array2<f64> {
        let (estimates, config) = (self.topic_estimates(), self.config());
        let mixing = &estimates.spec().mixing;
        let sizes = (0..mixing.components()).map(|component| estimates.size(component));
        let mut counts = self.shares(estimates, Context::Corpus)
            * sizes.chain(mixing.alpha().iter().copied()).sum::<f64>();
        if mixing.labels() < config.labels {
            // Labels that were not sampled have no prior. A topic has those of its posts, and an empty one is neutral.
            let size = |label: usize, topic: usize| {
                let is_middle = label.abs_diff(config.labels - 1 - label) <= 1;
                self.estimates().size(label * config.topics + topic) + if is_middle { 1e-9 } else { 0.0 }
            };
            counts = Array2::from_shape_fn((config.labels, config.topics), |(label, topic)| {
                counts[(0, topic)] * size(label, topic)
                    / (0..config.labels).map(|label| size(label, topic)).sum::<f64>()
            });
        }
        for (&label, row) in &self.annex().repeats.by_label {
            row.iter().for_each(|(&topic, repeats)| counts[(label as usize, topic.into())] += repeats.sites);
        }
        self.added_up(&counts / counts.sum())
    }

    /// Labels by topics, with merged topics as one.
    fn added_up(&self, mut values: Array2<f64>) -> Array2<f64> {
        let rows = values.as_slice_mut().unwrap_or_default().chunks_mut(self.topic_count());
        rows.for_each(|row| self.edits().add_up(row, |sum, part| sum + part));
        values
    }

    fn shares(&self, estimates: &Estimates, context: Context) -> Array2<f64> {
        let (shares, topics) = (estimates.shares(context), self.topic_count());
        let sum: f64 = shares.iter().sum();
        Array2::from_shape_fn((shares.len() / topics, topics), |(label, topic)| {
            shares[label * topics + topic] / sum
        })
    }

    fn by_label(&self, topic: usize, len: usize, value: impl Fn(usize, usize) -> f64) -> Option<Array2<f64>> {
        let topics = self.topic_count();
        let value = |(label, at)| value(label * topics + topic, at);
        (topic < topics).then(|| Array2::from_shape_fn((self.config().labels, len), value))
    }
}
