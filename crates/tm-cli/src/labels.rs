//! Sentiments that are known for some posts, from a column of their file.

use anyhow::{Context, Result, bail};
use clap::Args;
use tm_corpus::{Column, Corpus, ReadOptions};
use tm_eval::{EvaluationError, Labels};
use tm_models::{Params, Sentiment};

use crate::input::{InputArgs, Posts};
use crate::output::note;

/// What to do about labels that were not taken for sentiments.
pub const ADVICE: &str =
    "say how the column writes negative, neutral and positive, as in --label-values 0,2,4";

/// Where the known sentiments are, and how they are written.
#[derive(Args)]
#[command(next_help_heading = "Sentiment")]
pub struct LabelArgs {
    /// A column with sentiments to learn from: negative, neutral, positive, or empty where it is not known
    #[arg(long, value_name = "COLUMN")]
    pub label_column: Option<Column>,
    #[command(flatten)]
    values: LabelValues,
}

/// How a label column writes the sentiments.
#[derive(Args)]
pub struct LabelValues {
    /// How that column writes negative, neutral and positive, such as 0,2,4; or just negative and positive
    #[arg(
        long,
        value_name = "VALUES",
        value_delimiter = ',',
        allow_hyphen_values = true,
        requires = "label_column"
    )]
    label_values: Vec<String>,
}

impl LabelValues {
    /// The labels in the first extra column of `posts`.
    pub fn of(&self, posts: &Corpus) -> Result<Labels> {
        let labels = Labels::from_column(posts, 0);
        if self.label_values.is_empty() {
            return Ok(labels);
        }
        labels.sentiments(meanings("--label-values", &self.label_values)?).context("--label-values")
    }
}

/// The sentiment that each of a `flag`'s values stands for.
pub fn meanings<'a>(
    flag: &str,
    values: &'a [String],
) -> Result<impl Iterator<Item = (&'a String, Sentiment)>> {
    let sentiments: &[_] = match values.len() {
        2 => &[Sentiment::Negative, Sentiment::Positive],
        0 | 3 => &Sentiment::ALL,
        _ => bail!("{flag} takes two values or three"),
    };
    Ok(values.iter().zip(sentiments.iter().copied()))
}

impl LabelArgs {
    /// The posts of `input`, each with its label as its first extra column.
    pub fn posts<'a>(&self, input: &'a InputArgs) -> Posts<'a> {
        let extra = self.label_column.iter().cloned().collect();
        Posts::new(&input.files, ReadOptions { extra, ..input.read.options() }).with_progress()
    }

    /// `params`, with the labels of a `corpus` that was made of [`posts`](Self::posts).
    pub fn apply(&self, params: Params, corpus: &Corpus) -> Result<Params> {
        let Some(column) = &self.label_column else { return Ok(params) };
        let labels = match self.values.of(corpus)?.known_sentiments() {
            Err(error @ EvaluationError::NotASentiment { post, .. }) => {
                let id = corpus.get(post).map(|post| post.id()).filter(|id| !id.is_empty());
                bail!("post {}: {error}: {ADVICE}", id.map_or_else(|| (post + 1).to_string(), String::from))
            }
            other => other.with_context(|| format!("--label-column {column}"))?,
        };
        note(format_args!("{} posts have a label", labels.iter().flatten().count()));
        Ok(params.known_sentiments(labels))
    }
}
