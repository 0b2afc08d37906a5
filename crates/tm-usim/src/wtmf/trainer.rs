use std::fmt;

use tm_corpus::{Cleaner, Corpus, PostView, TokenKind, Vocabulary};

use super::Wtmf;
use super::solver::Solver;
use super::space::{Parts, Space, Weights, tf_idf};
use crate::Error;
use crate::error::require;
use tm_algebra::MAX_DIMENSIONS;
use tm_algebra::{Dense, Sparse, dot};

/// The settings of [`Wtmf`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct WtmfParams {
    dimensions: usize,
    weights: Weights,
    iterations: usize,
    seed: u64,
}

impl Default for WtmfParams {
    fn default() -> Self {
        Self {
            dimensions: 100,
            weights: Weights { missing: 0.01, regularisation: 20.0 },
            iterations: 20,
            seed: 0,
        }
    }
}

impl WtmfParams {
    /// The length of a vector, from 1 to 1,000. The default is 100.
    pub fn dimensions(self, dimensions: usize) -> Self {
        Self { dimensions, ..self }
    }

    /// How much a word that a text lacks counts, from 0.00001 to 0.99. The default is 0.01; the usage
    /// similarity paper tried 0.05, 0.01, 0.005 and 0.0005, and took the last.
    pub fn missing_weight(self, missing: f32) -> Self {
        Self { weights: Weights { missing, ..self.weights }, ..self }
    }

    /// The penalty on the vectors' squared lengths, from 0.01 to 1,000,000. The default is 20, which
    /// suits thousands of texts; of a few hundred it leaves only the strongest directions.
    pub fn regularisation(self, regularisation: f32) -> Self {
        Self { weights: Weights { regularisation, ..self.weights }, ..self }
    }

    /// How many times [`fit`](Self::fit) solves for both sides. The default is 20.
    pub fn iterations(self, iterations: usize) -> Self {
        Self { iterations, ..self }
    }

    /// Decides the starting vectors. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Learns vectors for the corpus's words and hashtags, on rayon's current pool.
    ///
    /// # Errors
    /// As [`trainer`](Self::trainer).
    pub fn fit(&self, corpus: &Corpus) -> Result<Wtmf, Error> {
        let mut trainer = self.trainer(corpus)?;
        (0..self.iterations).for_each(|_| trainer.step());
        Ok(trainer.finish())
    }

    /// A fit that you take one iteration at a time.
    ///
    /// # Errors
    /// If a setting is out of range, or the corpus has no words.
    pub fn trainer(&self, corpus: &Corpus) -> Result<WtmfTrainer, Error> {
        self.check()?;
        let words: Vocabulary = corpus.words().iter().chain(corpus.hashtags().iter()).collect();
        if words.is_empty() {
            return Err(Error::TooFewWords);
        }
        let posts = corpus.posts().filter(PostView::is_trained).map(|post| {
            let ids = post.tokens().filter_map(|token| match token.kind {
                TokenKind::Word => Some(token.id),
                TokenKind::Hashtag => words.id(corpus.hashtags().name(token.id)),
                TokenKind::Rare | TokenKind::Stop => None,
            });
            ids.collect()
        });
        let ones = vec![1.0; words.len()];
        let mut by_post: Sparse = posts.map(|ids| tf_idf(ids, &ones)).collect();
        let mut with_word = vec![0_usize; words.len()];
        by_post.entries().for_each(|(_, word, _)| with_word[word] += 1);
        // One post more than there are, so that a word in every post still has an entry.
        let idf = |posts: usize| ((by_post.rows() + 1) as f32 / posts.max(1) as f32).ln();
        let idf: Vec<f32> = with_word.into_iter().map(idf).collect();
        by_post.filter_map(|_, word, count| Some(count * idf[word]));
        Ok(WtmfTrainer {
            cleaner: corpus.cleaner().clone(),
            weights: self.weights,
            solver: Solver::new(&Dense::zeros(0, self.dimensions), self.weights),
            word_vectors: Dense::random(words.len(), self.dimensions, 0.3, self.seed),
            post_vectors: Dense::zeros(by_post.rows(), self.dimensions),
            by_word: by_post.transposed(words.len()),
            by_post,
            words,
            idf,
        })
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let dimensions = self.dimensions;
        require((1..=MAX_DIMENSIONS).contains(&dimensions), "the dimensions", "from 1 to 1,000", dimensions)?;
        self.weights.check()
    }
}

/// [`Wtmf`] in training, by exact alternating least squares.
///
/// ```
/// let corpus = tm_corpus::Corpus::from_texts(["rain wind", "rain storm", "goal league"].repeat(50))?;
/// let mut trainer = tm_usim::Wtmf::params().dimensions(3).trainer(&corpus)?;
/// let before = trainer.objective();
/// trainer.step();
/// assert!(trainer.objective() < before);
/// # Ok::<(), tm_usim::Error>(())
/// ```
#[derive(Clone)]
pub struct WtmfTrainer {
    cleaner: Cleaner,
    words: Vocabulary,
    idf: Vec<f32>,
    weights: Weights,
    by_post: Sparse,
    by_word: Sparse,
    word_vectors: Dense,
    post_vectors: Dense,
    solver: Solver,
}

impl fmt::Debug for WtmfTrainer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WtmfTrainer")
            .field("posts", &self.post_vectors.rows())
            .field("words", &self.words.len())
            .field("dimensions", &self.word_vectors.columns())
            .field("weights", &self.weights)
            .finish_non_exhaustive()
    }
}

impl WtmfTrainer {
    /// Solves for every post's vector, and then for every word's.
    pub fn step(&mut self) {
        self.solver.fix(&self.word_vectors);
        self.solver.solve(&self.by_post, &mut self.post_vectors);
        self.solver.fix(&self.post_vectors);
        self.solver.solve(&self.by_word, &mut self.word_vectors);
    }

    /// The weighted squared error plus the penalty. No step raises it, beyond rounding in single precision.
    pub fn objective(&self) -> f64 {
        let (missing, lambda) = (f64::from(self.weights.missing), f64::from(self.weights.regularisation));
        let (words, posts) = (&self.word_vectors, &self.post_vectors);
        // Score every cell as missing, which takes only the two Gram matrices, and then correct the entries.
        let (word_gram, post_gram) = (words.gram(), posts.gram());
        let all_cells = (0..words.columns()).map(|i| {
            let (a, b) = (&word_gram.row(i)[..=i], &post_gram.row(i)[..=i]);
            2.0 * dot(a, b) - dot(&a[i..], &b[i..])
        });
        let corrections = self.entries().map(|(post, word, value)| {
            let predicted = dot(posts.row(post), words.row(word));
            (predicted - f64::from(value)).powi(2) - missing * predicted.powi(2)
        });
        let lengths = dot(words.values(), words.values()) + dot(posts.values(), posts.values());
        missing * all_cells.sum::<f64>() + corrections.sum::<f64>() + lambda * lengths
    }

    /// The matrix that is factorised, as `(post, word, TF-IDF)`.
    pub fn entries(&self) -> impl Iterator<Item = (usize, usize, f32)> {
        self.by_post.entries()
    }

    /// The model as it stands.
    pub fn finish(self) -> Wtmf {
        let Self { cleaner, words, idf, weights, word_vectors: vectors, .. } = self;
        Wtmf { cleaner, space: Space::new(Parts { words, idf, vectors, weights }) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_objective_is_the_sum_over_every_cell() {
        let corpus = Corpus::from_texts(tm_corpus::sample::generate(200, 1)).unwrap();
        let mut trainer = Wtmf::params().dimensions(20).regularisation(2.0).trainer(&corpus).unwrap();
        trainer.step();
        let (words, posts) = (&trainer.word_vectors, &trainer.post_vectors);
        let mut sum = 2.0 * (dot(words.values(), words.values()) + dot(posts.values(), posts.values()));
        for (post, word) in (0..posts.rows()).flat_map(|post| (0..words.rows()).map(move |word| (post, word)))
        {
            let entry = trainer.by_post.row(post).iter().find(|entry| entry.0 as usize == word);
            let (weight, value) = entry.map_or((0.01, 0.0), |entry| (1.0, f64::from(entry.1)));
            sum += weight * (dot(posts.row(post), words.row(word)) - value).powi(2);
        }
        assert!((trainer.objective() / sum - 1.0).abs() < 1e-6);
    }
}
