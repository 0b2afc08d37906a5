//! The two matrices that benchmark suites ask of every topic model.

use ndarray::Array2;
use rayon::prelude::*;
use tm_corpus::Corpus;

use super::{Model, ranking};
use crate::Error;

impl Model {
    /// The names of the columns of [`topic_word`](Self::topic_word): the words, and then the hashtags. For a corpus of
    /// token ids, a column is the caller's id.
    pub fn vocabulary(&self) -> impl Iterator<Item = &str> + Clone {
        self.dictionary().0.iter().flat_map(|names| names.iter())
    }

    /// A row for each topic, with the probability there of each token of the [`vocabulary`](Self::vocabulary). Rows
    /// sum to 1. A topic's sentiments are taken together, and a background is left out.
    pub fn topic_word(&self) -> Array2<f64> {
        let rows: Vec<_> =
            (0..self.topic_count()).into_par_iter().map(|topic| self.topic_row(topic)).collect();
        Array2::from_shape_fn((rows.len(), self.vocabulary().count()), |(topic, token)| rows[topic][token])
    }

    /// A row for each post of `corpus`, with the [distribution](crate::Inference::distribution) of its topics.
    ///
    /// # Errors
    /// If the posts were [not cleaned](Error::OtherCleanup) as the model's were.
    pub fn document_topic(&self, corpus: &Corpus) -> Result<Array2<f32>, Error> {
        self.check_cleanup(corpus)?;
        let mut matrix = Array2::zeros((corpus.len(), self.topic_count()));
        let rows = matrix.as_slice_mut().unwrap_or_default().par_chunks_mut(self.topic_count()).enumerate();
        rows.for_each_init(
            || self.inferencer(),
            |inferencer, (index, row)| {
                if let Some(post) = corpus.get(index) {
                    let author = corpus.authors().name(post.author());
                    row.copy_from_slice(&inferencer.infer_terms(post.terms(), Some(author)).distribution);
                }
            },
        );
        Ok(matrix)
    }

    /// The tokens with the `n` highest values in each row of [`topic_word`](Self::topic_word). An empty topic has none.
    pub(super) fn most_probable(&self, n: usize) -> Vec<Vec<&str>> {
        let names: Vec<_> = self.vocabulary().collect();
        let of_topic = |topic| {
            let mut leaders = ranking::Leaders::new(n);
            if self.topic_components(topic).any(|(_, tokens)| tokens > 0.0) {
                self.topic_row(topic).into_iter().zip(0..).for_each(|(value, id)| leaders.offer(value, id));
            }
            leaders.best().map(|id| names[id as usize]).collect()
        };
        (0..self.topic_count()).into_par_iter().map(of_topic).collect()
    }

    fn topic_row(&self, topic: usize) -> Vec<f64> {
        let estimates = self.topic_estimates();
        // An empty topic is the mean of its labels' priors.
        let weights: Vec<_> = self.topic_components(topic).map(|(at, tokens)| (at, tokens + 1e-9)).collect();
        let total: f64 = weights.iter().map(|weight| weight.1).sum();
        let mut row = Vec::new();
        for (kind, names) in self.dictionary().0.iter().enumerate() {
            let first = row.len();
            row.resize(first + names.len(), 0.0);
            for &(component, weight) in &weights {
                let share = weight / total * estimates.kind_share(kind, component);
                let cells = row[first..].iter_mut().zip(0..);
                cells.for_each(|(cell, id)| *cell += share * estimates.probability(kind, id, component));
            }
        }
        // A kind with no tokens at all still has a share, by its prior.
        let sum: f64 = row.iter().sum();
        row.iter_mut().for_each(|cell| *cell /= sum);
        row
    }

    /// A topic's components, each with its number of tokens.
    fn topic_components(&self, topic: usize) -> impl Iterator<Item = (usize, f64)> {
        let (estimates, kinds) = (self.topic_estimates(), self.dictionary().0.len());
        let components = (topic..estimates.spec().mixing.components()).step_by(self.topic_count());
        components.map(move |at| (at, (0..kinds).map(|kind| estimates.token_count(kind, at)).sum()))
    }
}
