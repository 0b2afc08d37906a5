//! The two matrices that benchmark suites ask of every topic model.

use ndarray::Array2;
use rayon::prelude::*;
use tm_corpus::{Corpus, Vocabulary};

use super::{Model, ranking};
use crate::Error;

impl Model {
    /// The names of the columns of [`topic_word`](Self::topic_word): the words, and then the hashtags. For a corpus of
    /// token ids, a column is the caller's id.
    pub fn vocabulary(&self) -> impl Iterator<Item = &str> + Clone {
        self.dictionary().0.iter().flat_map(|names| names.iter())
    }

    /// A row for each topic, with the probability there of each token of the [`vocabulary`](Self::vocabulary). That
    /// is its count plus its prior, over the row's sum. A topic's sentiments are taken together, as are its words and
    /// hashtags, and a background is left out.
    pub fn topic_word(&self) -> Array2<f64> {
        let counts = self.counts_by_topic().into_par_iter().enumerate();
        let rows: Vec<_> = counts.map(|(topic, counts)| self.topic_row(topic, &counts)).collect();
        Array2::from_shape_fn((rows.len(), self.vocabulary().count()), |(topic, token)| rows[topic][token])
    }

    /// A row for each post of `corpus`, with the [distribution](crate::Inference::distribution) of its topics.
    /// A [`Weighting`](crate::Weighting) has no say in it: [`placements`](Self::placements) and
    /// [`infer_weighted`](crate::Inferencer::infer_weighted) follow one.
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

    /// The tokens with the `n` highest values in each row of [`topic_word`](Self::topic_word). A list ends at
    /// the last of them that occurs in its topic, so an empty topic has none.
    pub(super) fn most_probable(&self, n: usize) -> Vec<Vec<&str>> {
        let names: Vec<_> = self.vocabulary().collect();
        let of_topic = |(topic, counts): (usize, Vec<(usize, f64)>)| {
            let mut leaders = ranking::Leaders::new(n);
            self.topic_row(topic, &counts)
                .into_iter()
                .zip(0..)
                .for_each(|(value, id)| leaders.offer(value, id));
            let mut best: Vec<_> = leaders.best().map(|id| id as usize).collect();
            while best.pop_if(|last| counts.binary_search_by_key(last, |count| count.0).is_err()).is_some() {}
            best.into_iter().map(|column| names[column]).collect()
        };
        self.counts_by_topic().into_par_iter().enumerate().map(of_topic).collect()
    }

    /// For each topic, the columns that it has counts in, in order and some more than once.
    fn counts_by_topic(&self) -> Vec<Vec<(usize, f64)>> {
        let (estimates, topics) = (self.topic_estimates(), self.topic_count());
        let ids = |(kind, names): (usize, &Vocabulary)| (0..names.len() as u32).map(move |id| (kind, id));
        let mut by_topic = vec![Vec::new(); topics];
        for (column, (kind, id)) in self.dictionary().0.iter().enumerate().flat_map(ids).enumerate() {
            estimates.occurrences(kind, id, |component, count| {
                if component < estimates.spec().mixing.components() {
                    by_topic[self.topic_of(component)].push((column, count));
                }
            });
        }
        by_topic
    }

    fn topic_row(&self, topic: usize, counts: &[(usize, f64)]) -> Vec<f64> {
        let (spec, mut row) = (self.topic_estimates().spec(), Vec::new());
        for kind in &spec.kinds {
            let first = row.len();
            row.extend(kind.prior.iter().map(|prior| prior * spec.mixing.labels() as f64));
            for leaning in &kind.leanings {
                let factor: f64 = leaning.factors[topic..].iter().step_by(self.topic_count()).sum();
                leaning
                    .tokens
                    .iter()
                    .for_each(|&id| row[first + id as usize] = kind.prior[id as usize] * factor);
            }
        }
        counts.iter().for_each(|&(column, count)| row[column] += count);
        let sum: f64 = row.iter().sum();
        row.iter_mut().for_each(|cell| *cell /= sum);
        row
    }
}
