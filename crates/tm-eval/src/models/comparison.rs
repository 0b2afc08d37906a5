//! Models, topic counts and seeds on one split.

use std::fmt;

use serde::{Deserialize, Serialize};
use tm_corpus::Corpus;
use tm_models::Params;

use super::{Evaluation, EvaluationError, Evaluator};
use crate::agreement;
use crate::error::at_least;

/// More topics must lower the perplexity by more than this share to be worth reading.
const WORTHWHILE: f64 = 0.02;

/// Trains models on one corpus and scores them all on the same tokens of another. It keeps scores, not models,
/// and serialises as `microtopic compare --json` prints them.
///
/// ```
/// use tm_corpus::{Corpus, sample};
/// use tm_eval::{Comparison, Evaluator};
///
/// let (train, test) = Corpus::from_texts(sample::generate(2_000, 1))?.split_by_post(0.1, 0)?;
/// let mut comparison = Comparison::new(&train, Evaluator::new(&test).reference(&train));
/// for topics in [1, 3, 12] {
///     comparison.add("mtm", &tm_models::Mtm::params(topics), 0..2)?;
/// }
/// assert_eq!(comparison.recommended("mtm").map(|best| best.topics), Some(12));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Comparison<'a> {
    pub(super) train: &'a Corpus,
    evaluator: Evaluator<'a>,
    candidates: Vec<Candidate>,
}

/// One model at one number of topics.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Candidate {
    /// The name under which it was added.
    #[serde(rename = "model")]
    pub name: String,
    /// Its number of topics.
    pub topics: usize,
    /// The perplexity of its runs.
    #[serde(flatten, with = "super::fields::PerplexitySpread")]
    pub perplexity: Spread,
    /// The mean [`agreement`](agreement()) of each run's top words with the next one's, if there are two to compare.
    pub agreement: Option<f64>,
    /// One for each seed, and at least one.
    pub runs: Vec<Run>,
}

/// One seed of a [`Candidate`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    /// The seed.
    pub seed: u64,
    /// The sweeps that training made.
    pub sweeps: usize,
    /// The scores.
    #[serde(flatten)]
    pub evaluation: Evaluation,
}

/// A score over several seeds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Spread {
    /// The mean.
    pub mean: f64,
    /// The sample standard deviation, unless there is only one value.
    pub deviation: Option<f64>,
}

impl Spread {
    fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let values: Vec<f64> = values.collect();
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        (count > 0.0)
            .then(|| Self { mean, deviation: (count > 1.0).then(|| (squares / (count - 1.0)).sqrt()) })
    }
}

impl Candidate {
    /// Any score, over the runs that have it.
    pub fn spread(&self, score: impl Fn(&Evaluation) -> Option<f64>) -> Option<Spread> {
        Spread::of(self.runs.iter().filter_map(|run| score(&run.evaluation)))
    }
}

impl fmt::Debug for Comparison<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let candidates: Vec<_> =
            self.candidates.iter().map(|it| format!("{} {}", it.name, it.topics)).collect();
        f.debug_struct("Comparison")
            .field("train", self.train)
            .field("candidates", &candidates)
            .finish_non_exhaustive()
    }
}

impl<'a> Comparison<'a> {
    /// Models will learn from `train` alone. The evaluator's posts and labels are only scored.
    pub fn new(train: &'a Corpus, evaluator: Evaluator<'a>) -> Self {
        Self { train, evaluator, candidates: Vec::new() }
    }

    /// Trains and scores `params` with each of the `seeds`. Give one `name` to all topic counts of a model.
    ///
    /// # Errors
    ///
    /// There is no seed, training or scoring fails, or the model scores other tokens than those before it.
    pub fn add(
        &mut self,
        name: &str,
        params: &Params,
        seeds: impl IntoIterator<Item = u64>,
    ) -> Result<&Candidate, EvaluationError> {
        self.evaluator.check()?;
        let (mut runs, mut topics) = (Vec::new(), 0);
        for seed in seeds {
            let model = params.clone().seed(seed).fit(self.train)?;
            let evaluation = self.evaluator.evaluate(&model)?;
            let tokens = evaluation.tokens;
            let expected = self.candidates.first().map_or(tokens, |first| first.runs[0].evaluation.tokens);
            if tokens != expected {
                return Err(EvaluationError::OtherTokens { name: name.into(), tokens, expected });
            }
            topics = model.topic_count();
            runs.push(Run { seed, sweeps: model.trace().len(), evaluation });
        }
        at_least(1, "seeds", runs.len())?;

        let qualities: Vec<_> = runs.iter().filter_map(|run| run.evaluation.quality.as_ref()).collect();
        let agreements =
            qualities.windows(2).filter_map(|pair| agreement(&pair[0].top_words, &pair[1].top_words).ok());
        let agreement = Spread::of(agreements.map(|agreement| agreement.mean)).map(|spread| spread.mean);
        let perplexity = Spread::of(runs.iter().map(|run| run.evaluation.perplexity)).unwrap_or_default();
        self.candidates.push(Candidate { name: name.into(), topics, runs, perplexity, agreement });
        Ok(&self.candidates[self.candidates.len() - 1])
    }

    /// The candidates, in the order added.
    pub fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// Of the candidates with this name, the one with the fewest topics whose mean perplexity is within 2% of the
    /// lowest. Labels have no say. If it has the most topics tried, more may be better still.
    pub fn recommended(&self, name: &str) -> Option<&Candidate> {
        let named = self.candidates.iter().filter(|candidate| candidate.name == name);
        let lowest = named.clone().map(|candidate| candidate.perplexity.mean).reduce(f64::min)?;
        let good = named.filter(|candidate| candidate.perplexity.mean <= (1.0 + WORTHWHILE) * lowest);
        good.min_by_key(|candidate| candidate.topics)
    }
}
