//! Sentiments that are known for some posts, from a column of their file.

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use tm_corpus::{Column, Corpus, ReadOptions};
use tm_models::{Params, Sentiment};

use crate::input::{InputArgs, Posts};
use crate::output::note;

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
    /// Each value with its sentiment. There are none if the flag was not given.
    pub fn pairs(&self) -> Result<Vec<(&str, Sentiment)>> {
        let sentiments: &[_] = match self.label_values.len() {
            0 | 3 => &Sentiment::ALL,
            2 => &[Sentiment::Negative, Sentiment::Positive],
            _ => bail!("--label-values takes two values or three"),
        };
        Ok(self.label_values.iter().map(String::as_str).zip(sentiments.iter().copied()).collect())
    }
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
        let values = &self.values.pairs()?;
        let mut labels = Vec::with_capacity(corpus.len());
        for post in corpus.posts() {
            let label = post.extra(0).map(str::trim).filter(|label| !label.is_empty());
            let parse = |label| {
                parse(label, values).with_context(|| {
                    format!(
                        "post {} has the label {label:?}: say with --label-values how the column {column} writes \
                         negative, neutral and positive, as in --label-values 0,2,4",
                        post.id()
                    )
                })
            };
            labels.push(label.map(parse).transpose()?);
        }
        let known = labels.iter().flatten().count();
        ensure!(known > 0, "the --label-column {column} is empty");
        note(format_args!("{known} posts have a label"));
        Ok(params.known_sentiments(labels))
    }
}

/// The sentiment that `label` names, in the user's `values` if there are any.
fn parse(label: &str, values: &[(&str, Sentiment)]) -> Option<Sentiment> {
    // A column with gaps comes out of pandas as 4.0 for 4.
    let is_label = |value: &str| {
        value.eq_ignore_ascii_case(label)
            || value.parse::<f64>().is_ok_and(|number| label.parse() == Ok(number))
    };
    values.iter().find(|(value, _)| is_label(value.trim())).map(|pair| pair.1).or_else(|| label.parse().ok())
}
