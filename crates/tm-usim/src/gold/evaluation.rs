use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::ser::{Serialize, SerializeStruct, Serializer};
use tm_corpus::Corpus;
use tm_eval::Correlation;

use super::Pairs;
use crate::{Error, Target, UsageModel, UsimParams, target};

/// How well some pairs' cosines agree with their mean ratings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// How many pairs have both.
    pub pairs: usize,
    /// Spearman's rho and its significance. `None` under three pairs, or if either side never varies.
    pub spearman: Option<Correlation>,
}

/// As `pairs`, `spearman` and `p_value`.
impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Score", 3)?;
        fields.serialize_field("pairs", &self.pairs)?;
        fields.serialize_field("spearman", &self.spearman.map(|rho| rho.coefficient))?;
        fields.serialize_field("p_value", &self.spearman.map(|rho| rho.p_value))?;
        fields.end()
    }
}

/// What [`Pairs::evaluate`] finds.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// Over the pairs of all lemmas together.
    #[serde(flatten)]
    pub overall: Score,
    /// Over each lemma's own pairs.
    pub lemmas: BTreeMap<String, Score>,
    /// Rated pairs that the model could not compare. They count in no score.
    pub skipped: usize,
}

/// One method evaluated at several values of a setting.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sweep<T> {
    /// Each value and its result, in the order given.
    pub runs: Vec<(T, Evaluation)>,
}

impl<T> Sweep<T> {
    /// The value that does best over all pairs. It is chosen on the ratings, so its score is an upper bound.
    pub fn best(&self) -> Option<(&T, Correlation)> {
        self.best_by(|evaluation| evaluation.overall.spearman)
    }

    /// The value that does best for one lemma.
    pub fn best_for(&self, lemma: &str) -> Option<(&T, Correlation)> {
        self.best_by(|evaluation| evaluation.lemmas.get(&target::key(lemma))?.spearman)
    }

    fn best_by(&self, score: impl Fn(&Evaluation) -> Option<Correlation>) -> Option<(&T, Correlation)> {
        let scored = self.runs.iter().filter_map(|(value, evaluation)| Some((value, score(evaluation)?)));
        scored.min_by(|a, b| b.1.coefficient.total_cmp(&a.1.coefficient))
    }
}

impl Pairs {
    /// Sets a model's cosines against the mean ratings.
    ///
    /// ```
    /// use tm_usim::{Pair, Pairs, Usim};
    ///
    /// let mut pairs = Pairs::default();
    /// for (other, rating) in [("beer at the bar", 5.0), ("a bar with nuts", 1.0), ("chocolate bar", 1.0)] {
    ///     pairs.rate(Pair::new("bar", "wine at the bar", other), rating)?;
    /// }
    /// let posts = ["cold beer and wine at the bar", "a bar of dark chocolate with nuts"];
    /// let model = Usim::params().fit(&tm_corpus::Corpus::from_texts(posts.repeat(10))?, &pairs.targets())?;
    /// assert!(pairs.evaluate(&model).overall.spearman.is_some_and(|rho| rho.coefficient > 0.8));
    /// # Ok::<(), tm_usim::Error>(())
    /// ```
    pub fn evaluate(&self, model: &(impl UsageModel + ?Sized)) -> Evaluation {
        let (mut by_lemma, mut skipped) = (BTreeMap::<String, Vec<(f64, f64)>>::new(), 0);
        let results = model.compare_pairs(&self.pairs);
        for ((pair, rating), result) in self.pairs.iter().zip(self.mean_ratings()).zip(results) {
            let points = by_lemma.entry(target::key(&pair.lemma)).or_default();
            match (rating, result) {
                (Some(rating), Ok(similarity)) => points.push((similarity.cosine, rating)),
                (Some(_), Err(_)) => skipped += 1,
                (None, _) => {}
            }
        }
        Evaluation {
            overall: score(by_lemma.values().flatten()),
            lemmas: by_lemma.into_iter().map(|(lemma, points)| (lemma, score(points.iter()))).collect(),
            skipped,
        }
    }

    /// Fits and evaluates a model for each of `values`, in parallel: the paper's sweep over the number of
    /// topics, or over WTMF's missing weight.
    ///
    /// # Errors
    /// As [`UsimParams::fit`].
    pub fn sweep<T: Copy + Send + Sync>(
        &self,
        corpus: &Corpus,
        targets: &[Target],
        values: &[T],
        params: impl Fn(T) -> UsimParams + Sync,
    ) -> Result<Sweep<T>, Error> {
        let run = |&value: &T| Ok((value, self.evaluate(&params(value).fit(corpus, targets)?)));
        Ok(Sweep { runs: values.par_iter().with_max_len(1).map(run).collect::<Result<_, Error>>()? })
    }
}

fn score<'a>(points: impl Iterator<Item = &'a (f64, f64)>) -> Score {
    let (cosines, ratings): (Vec<f64>, Vec<f64>) = points.copied().unzip();
    Score { pairs: cosines.len(), spearman: tm_eval::spearman(&cosines, &ratings).ok() }
}
