//! One training run, its scores, and the file that keeps them.

use std::path::Path;
use std::{fmt, fs};

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tm_eval::{Evaluator, LabelScores};
use tm_models::{Family, Model, Params, Ranking};

use crate::split::{Labelled, Split};

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    Paper,
    Default,
}

impl Preset {
    pub const BOTH: [Self; 2] = [Self::Paper, Self::Default];

    pub fn params(self, family: Family, topics: usize) -> Params {
        match self {
            Self::Paper => family.paper(topics),
            Self::Default => family.params(topics),
        }
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["paper", "default"][*self as usize])
    }
}

#[derive(Serialize, Deserialize)]
pub struct Scores {
    pub sweeps: usize,
    pub perplexity: f64,
    pub tokens: usize,
    pub unknown_tokens: usize,
    /// Against the training posts.
    pub npmi: f64,
    /// Against the held-out posts.
    pub held_out_npmi: f64,
    pub diversity: f64,
    /// NPMI against the training posts and diversity, of the words that a model lists by relevance if it does. The
    /// scores above take the most probable words under both presets.
    pub by_relevance: Option<(f64, f64)>,
    /// The topics that are not empty.
    pub topics: usize,
    /// In percent, if the model has sentiment and the split has labels.
    pub accuracy: Option<f64>,
}

impl Scores {
    /// Trains and scores `params`, unless `folder` has the result under this name.
    pub fn of(params: &Params, split: &Split, folder: &Path, name: &str) -> Result<Self> {
        kept(folder, &format!("{} {name}", split.name), || {
            let model = params.fit(&split.train)?;
            let evaluation = Evaluator::new(&split.test).evaluate(&model)?;
            let quality = evaluation.quality.context("no topic has two words")?;
            let labelled = split.labelled.as_ref().filter(|_| model.family().has_sentiment());
            Ok(Self {
                sweeps: model.trace().len(),
                perplexity: evaluation.perplexity,
                tokens: evaluation.tokens,
                unknown_tokens: evaluation.unknown_tokens,
                npmi: tm_eval::corpus_coherence(&quality.top_words, &split.train)?.npmi,
                held_out_npmi: quality.coherence.npmi,
                diversity: quality.diversity,
                by_relevance: (model.listing().ranking == Ranking::Relevance)
                    .then(|| as_listed(&model, split))
                    .transpose()?,
                topics: quality.topics.len(),
                accuracy: labelled.map(|labelled| accuracy(&model, labelled)).transpose()?,
            })
        })
    }
}

fn as_listed(model: &Model, split: &Split) -> Result<(f64, f64)> {
    let topics = model.topics().into_iter().filter(|topic| topic.words.len() >= 2);
    let lists: Vec<Vec<_>> =
        topics.map(|topic| topic.words.iter().map(|word| word.token).collect()).collect();
    Ok((tm_eval::corpus_coherence(&lists, &split.train)?.npmi, tm_eval::diversity(&lists)?))
}

/// The paper scores the label that the last sweep gave each tweet; one with no token has none, and is half right.
/// A model with a neutral label must choose between the other two, so its inference is scored.
fn accuracy(model: &Model, labelled: &Labelled) -> Result<f64> {
    if model.labels().len() > 2
        && let LabelScores::Sentiments { confusion, .. } = labelled.labels().score(model, &labelled.posts)?
    {
        return Ok(100.0 * confusion.accuracy());
    }
    let pairs = model.placements().zip(&labelled.sentiments);
    let right =
        pairs.map(|(placed, &truth)| placed.map_or(0.5, |placed| f64::from(placed.sentiment == truth)));
    Ok(100.0 * right.sum::<f64>() / labelled.sentiments.len() as f64)
}

/// What `folder` keeps under `name`, which `make` makes the first time.
pub fn kept<T: Serialize + DeserializeOwned>(
    folder: &Path,
    name: &str,
    make: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let path = folder.join("runs").join(format!("{name}.json").replace(',', "").replace(' ', "-"));
    if !path.exists() {
        eprintln!("{name}");
        fs::create_dir_all(folder.join("runs"))?;
        let json = serde_json::to_vec(&make().with_context(|| name.to_owned())?)?;
        tm_models::file::atomically(&path, |file| file.write_all(&json))?;
    }
    serde_json::from_slice(&fs::read(&path)?).with_context(|| path.display().to_string())
}
