//! The estimates of the papers' equations, a topic or an author at a time.

use ndarray::{Array1, Array2};
use tm_gibbs::Context;

use super::Model;

/// Each gives `None` for a topic or an author that the model lacks.
impl Model {
    /// Each topic's share of the corpus.
    pub fn topic_shares(&self) -> Array1<f64> {
        self.shares(Context::Corpus).sum_axis(ndarray::Axis(0))
    }

    /// Theta: an author's proportions of topics. The anonymous author has the empty name.
    pub fn theta(&self, author: &str) -> Option<Array1<f64>> {
        Some(self.shares(Context::Group(self.authors().id(author)? as usize)).sum_axis(ndarray::Axis(0)))
    }

    /// Psi: a topic's proportions of the sentiment [`labels`](Self::labels).
    pub fn psi(&self, topic: usize) -> Option<Array1<f64>> {
        let shares =
            (topic < self.topic_count()).then(|| self.shares(Context::Corpus).column(topic).to_owned())?;
        Some(&shares / shares.sum())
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

    /// Labels by topics.
    pub(super) fn shares(&self, context: Context) -> Array2<f64> {
        let (shares, topics) = (self.estimates().shares(context), self.topic_count());
        let sum: f64 = shares.iter().sum();
        Array2::from_shape_fn((self.design().labels, topics), |(label, topic)| {
            shares[label * topics + topic] / sum
        })
    }

    fn by_label(&self, topic: usize, len: usize, value: impl Fn(usize, usize) -> f64) -> Option<Array2<f64>> {
        let topics = self.topic_count();
        let value = |(label, at)| value(label * topics + topic, at);
        (topic < topics).then(|| Array2::from_shape_fn((self.design().labels, len), value))
    }
}
