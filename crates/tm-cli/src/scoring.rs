//! The flags of `eval` and `compare` that say how models are scored.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, value_parser};
use tm_corpus::{Column, Corpus, Post, ReadOptions};
use tm_eval::{Evaluation, Evaluator, LabelScores};
use tm_models::Family;

use crate::input::{InputArgs, Posts};
use crate::labels::{ADVICE, LabelValues};
use crate::output::note;

/// How models are scored.
#[derive(Args)]
#[command(next_help_heading = "Scoring")]
pub struct ScoringArgs {
    /// A column with labels to score against, never to learn from. Negative, neutral and positive are scored
    /// against a model's sentiment, and any other labels against its topics
    #[arg(long, value_name = "COLUMN")]
    label_column: Option<Column>,
    #[command(flatten)]
    values: LabelValues,
    /// The words of each topic that coherence and diversity take
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u16).range(2..=1000))]
    top_words: u16,
    /// The particles that estimate perplexity where it is not exact
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = value_parser!(u16).range(1..=4096))]
    particles: u16,
}

impl ScoringArgs {
    /// The posts of `input`, each with its label as its first extra column, and with its time only if `with_times`.
    pub fn posts<'a>(
        &self,
        input: &'a InputArgs,
        with_times: bool,
    ) -> impl Iterator<Item = Result<Post>> + use<'a> {
        let extra = self.label_column.iter().cloned().collect();
        unnamed(&input.files, ReadOptions { extra, ignore_time: !with_times, ..input.read.options() })
    }

    /// The evaluator of `posts`, which were made of [`posts`](Self::posts).
    pub fn evaluator<'a>(&self, posts: &'a Corpus) -> Result<Evaluator<'a>> {
        let evaluator =
            Evaluator::new(posts).top_words(self.top_words.into()).particles(self.particles.into());
        Ok(if self.label_column.is_some() { evaluator.labels(self.values.of(posts)?) } else { evaluator })
    }
}

/// The posts of `files` without their ids, which a corpus would keep and no score needs.
pub fn unnamed(files: &[PathBuf], options: ReadOptions) -> impl Iterator<Item = Result<Post>> {
    Posts::new(files, options).with_progress().map(|post| Ok(Post { id: String::new(), ..post? }))
}

/// Says where the labels may not have been read as they were meant.
pub fn note_label_doubts(evaluation: &Evaluation, family: Family) {
    if let Some(LabelScores::Sentiments { unreadable: unreadable @ 1.., .. }) = evaluation.labels {
        note(format_args!("posts left out because their sentiment cannot be read: {unreadable}"));
    }
    match evaluation.labels {
        Some(LabelScores::Sentiments { others: others @ 1.., .. }) => {
            note(format_args!("posts left out for having a label that is not a sentiment: {others}"));
        }
        Some(LabelScores::Classes { .. }) if family.has_sentiment() => {
            note(format_args!("the labels were scored against the topics. If they are sentiments, {ADVICE}"));
        }
        _ => {}
    }
}
