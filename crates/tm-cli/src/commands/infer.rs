//! `microtopic infer`

use std::io::Write;
use std::mem;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use rayon::prelude::*;
use serde::Serialize;
use tm_corpus::{Cleaner, Post, Scratch};
use tm_models::{Inferencer, Model};
use tm_sentiment::Contribution;

use crate::cleanup::cleaner_for;
use crate::destination::stdout_is_file;
use crate::input::{InputArgs, Posts};
use crate::model::WITH_EVIDENCE;
use crate::output::{Output, cell, json_line};
use crate::training::note_if_all_neutral;

/// A batch ends at so many posts, or when their text and rows come to about so many bytes.
const BATCH_POSTS: usize = 2048;
const BATCH_BYTES: usize = 4 << 20;
const TASK_POSTS: usize = 64;
/// The most tokens in an explanation.
const REASONS: usize = 5;

/// Give each post a topic and a sentiment
///
/// Prints one row for every post, in order: id, topic, topic_probability and known_tokens, and for a model with
/// sentiment also sentiment and positive, the probability of positive against negative. Files of any size stream
/// through in constant memory.
#[derive(clap::Args)]
pub struct Args {
    /// A file that train or update wrote
    model: PathBuf,
    /// How to print the rows
    #[arg(long, value_name = "NAME", default_value = "json")]
    format: Format,
    /// Add every topic's probability
    #[arg(long)]
    distribution: bool,
    /// Add the tokens that weighed most in the sentiment, with their log-odds of positive against negative
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// One object a line
    #[value(alias = "jsonl")]
    Json,
    /// With a header
    Csv,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let model = Model::load(&args.model)?;
    ensure!(!args.explain || model.evidence().is_some(), "--explain needs {WITH_EVIDENCE}");
    note_if_all_neutral(&model);
    let job = Job { args, cleaner: cleaner_for(&model, &args.input.read), model };
    let mut posts = if stdout_is_file() { args.input.posts().with_progress() } else { args.input.posts() };

    // While the threads infer one batch, this one writes the rows of the last and reads the next.
    let (mut batch, mut next) = (Vec::new(), Vec::new());
    let mut read = job.read_batch(&mut posts, &mut batch);
    let mut rows = vec![if batch.is_empty() && read.is_err() { Vec::new() } else { job.header() }];
    while !batch.is_empty() {
        let mut inferred = Ok(Vec::new());
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| inferred = job.infer(&batch));
            rows.iter().try_for_each(|rows| out.write_all(rows))?;
            // A failure ends the posts, and waits until those before it have their rows.
            read = mem::replace(&mut read, Ok(())).and(job.read_batch(&mut posts, &mut next));
            anyhow::Ok(())
        })?;
        rows = inferred?;
        mem::swap(&mut batch, &mut next);
    }
    rows.iter().try_for_each(|rows| out.write_all(rows))?;
    read
}

struct Job<'a> {
    args: &'a Args,
    model: Model,
    cleaner: Cleaner,
}

impl Job<'_> {
    fn header(&self) -> Vec<u8> {
        if self.args.format != Format::Csv {
            return Vec::new();
        }
        let mut header = String::from("id,topic,topic_probability,known_tokens");
        header.extend(self.model.family().has_sentiment().then_some(",sentiment,positive"));
        header.extend(self.args.explain.then_some(",explanation"));
        header.extend((0..self.listed_topics()).map(|topic| format!(",topic_{topic}")));
        (header + "\n").into_bytes()
    }

    fn listed_topics(&self) -> usize {
        if self.args.distribution { self.model.topic_count() } else { 0 }
    }

    fn read_batch(&self, posts: &mut Posts<'_>, batch: &mut Vec<Post>) -> Result<()> {
        const NUMBER_BYTES: usize = 12;
        batch.clear();
        let mut bytes = 0;
        while batch.len() < BATCH_POSTS
            && bytes < BATCH_BYTES
            && let Some(post) = posts.next().transpose()?
        {
            bytes += post.text.len() + post.id.len() + NUMBER_BYTES * self.listed_topics();
            batch.push(post);
        }
        Ok(())
    }

    /// The rows of `batch`, a task's at a time.
    fn infer(&self, batch: &[Post]) -> Result<Vec<Vec<u8>>> {
        let start = || (self.model.inferencer(), Scratch::default());
        let task = |(inferencer, scratch): &mut (Inferencer<'_>, Scratch), posts: &[Post]| {
            let mut bytes = Vec::with_capacity(128 * posts.len());
            if self.args.format == Format::Csv {
                let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(&mut bytes);
                posts
                    .iter()
                    .try_for_each(|post| self.row(post, inferencer, scratch).write_csv(&mut writer))?;
                writer.flush()?;
            } else {
                posts
                    .iter()
                    .try_for_each(|post| json_line(&mut bytes, &self.row(post, inferencer, scratch)))?;
            }
            Ok(bytes)
        };
        batch.par_chunks(TASK_POSTS).map_init(start, task).collect()
    }

    fn row<'a>(
        &self,
        post: &'a Post,
        inferencer: &'a mut Inferencer<'_>,
        scratch: &'a mut Scratch,
    ) -> Row<'a> {
        let terms = self.cleaner.clean(&post.text, scratch);
        let inference = inferencer.infer_terms(terms.clone(), post.author.as_deref());
        let evidence = self.model.evidence().filter(|_| self.args.explain);
        let reason = |Contribution { term, negated, weight, .. }| Reason { token: term, negated, weight };
        Row {
            id: &post.id,
            topic: inference.topic,
            topic_probability: inference.topic_probability,
            known_tokens: inference.known_tokens,
            sentiment: inference.sentiment.map(|sentiment| sentiment.label.name()),
            positive: inference.sentiment.map(|sentiment| sentiment.positive),
            explanation: evidence.map(|of| of.explain(terms).into_iter().take(REASONS).map(reason).collect()),
            distribution: self.args.distribution.then_some(&inference.distribution),
        }
    }
}

#[derive(Serialize)]
struct Row<'a> {
    id: &'a str,
    topic: usize,
    topic_probability: f32,
    known_tokens: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    sentiment: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    positive: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<Vec<Reason<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    distribution: Option<&'a [f32]>,
}

#[derive(Serialize)]
struct Reason<'a> {
    token: &'a str,
    negated: bool,
    weight: f32,
}

impl Row<'_> {
    fn write_csv(&self, writer: &mut csv::Writer<impl Write>) -> csv::Result<()> {
        let spell = |Reason { token, negated, weight }: &Reason<'_>| {
            format!("{}{token} {weight:+.2}", if *negated { "(not) " } else { "" })
        };
        let explanation =
            self.explanation.as_ref().map(|reasons| reasons.iter().map(spell).collect::<Vec<_>>().join(", "));
        // A slice gives a cell for each of its values, so an absent part gives none.
        writer.serialize((
            (cell(self.id), self.topic, self.topic_probability, self.known_tokens),
            self.sentiment.zip(self.positive).as_slice(),
            explanation.as_deref().map(cell).as_slice(),
            self.distribution.unwrap_or_default(),
        ))
    }
}
