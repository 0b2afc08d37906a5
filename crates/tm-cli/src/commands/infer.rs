//! `microtopic infer`

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, ensure};
use serde::Serialize;
use tm_corpus::{Cleaner, Post, Scratch};
use tm_models::{Inferencer, Model};
use tm_report::Report;
use tm_sentiment::Contribution;

use crate::cleanup::cleaner_for;
use crate::destination::stdout_is_file;
use crate::input::InputArgs;
use crate::kept::{Header, RowFormat};
use crate::model::WITH_EVIDENCE;
use crate::output::{Output, cell, json_line, note};
use crate::rows::Rows;
use crate::training::{TO_READ_MORE, note_if_all_neutral};

/// About the length of a printed probability.
const NUMBER_BYTES: usize = 12;
/// The most tokens in an explanation.
const REASONS: usize = 5;

/// Give each post a topic and a sentiment
///
/// Prints one row for every post, in order: id, topic, topic_probability and known_tokens, and for a model with
/// sentiment also sentiment and positive, the probability of positive against negative. Both are null for a post in a
/// language that the model cannot read. Files of any size stream through in constant memory.
#[derive(clap::Args)]
pub struct Args {
    /// A file that train or update wrote
    model: PathBuf,
    /// How to print the rows
    #[arg(long, value_name = "NAME", default_value = "json")]
    format: RowFormat,
    /// Add every topic's probability
    #[arg(long)]
    distribution: bool,
    /// Add the tokens that weighed most in the sentiment, with their log-odds of positive against negative
    #[arg(long)]
    explain: bool,
    /// Write each post's whole row in place of its id, and add its topic's name and the three sentiments' probabilities
    #[arg(long)]
    keep_columns: bool,
    #[command(flatten)]
    input: InputArgs,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let model = Model::load(&args.model)?;
    ensure!(!args.explain || model.evidence().is_some(), "--explain needs {WITH_EVIDENCE}");
    note_if_all_neutral(&model);
    let posts = if args.keep_columns { args.input.whole_posts() } else { args.input.posts() };
    let mut posts = if stdout_is_file() { posts.with_progress() } else { posts };
    let mut kept = Header::default();
    if args.keep_columns {
        posts.peek().into_iter().for_each(|post| kept.add(&tm_corpus::Row::of(post)));
        if args.format == RowFormat::Csv {
            args.input.preview().for_each(|post| kept.add(&tm_corpus::Row::of(&post)));
        }
    }
    let has_names = (0..model.topic_count()).any(|topic| model.topic_name(topic).is_some());
    let names = (args.keep_columns || has_names).then(|| Report::new(&model));
    let job = Job {
        args,
        cleaner: cleaner_for(&model, &args.input.read),
        model: &model,
        names,
        kept,
        unreadable: AtomicU64::new(0),
    };
    for name in job.columns().iter().filter(|name| job.kept.has(name)) {
        note(format_args!("the posts have a column {name:?}, so the model's is \"{name}_2\""));
    }

    let rows = Rows::of(posts).header(job.header()?).longer_by(NUMBER_BYTES * job.listed_topics());
    let start = || (job.model.inferencer(), Scratch::default());
    rows.write(out, start, |(inferencer, scratch), posts, rows| {
        if args.format == RowFormat::Json {
            return posts
                .iter()
                .try_for_each(|post| job.write_json(post, &job.row(post, inferencer, scratch), rows));
        }
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(rows);
        for post in posts {
            if args.keep_columns {
                job.kept.write_cells(&tm_corpus::Row::of(post), &mut writer)?;
            }
            job.row(post, inferencer, scratch).write_csv(&mut writer)?;
        }
        writer.flush()
    })?;
    if let unreadable @ 1.. = job.unreadable.into_inner() {
        note(format_args!(
            "posts with no sentiment, since the model cannot read their language: {unreadable}. {TO_READ_MORE}"
        ));
    }
    Ok(())
}

struct Job<'a> {
    args: &'a Args,
    model: &'a Model,
    cleaner: Cleaner,
    /// What names the topics, if the rows do.
    names: Option<Report<'a>>,
    kept: Header,
    unreadable: AtomicU64,
}

impl Job<'_> {
    /// The results' columns in CSV.
    fn columns(&self) -> Vec<String> {
        let (keeps, has_sentiment) = (self.args.keep_columns, self.model.has_sentiment());
        let mut header =
            String::from(if keeps { "" } else { "id," }) + "topic,topic_probability,known_tokens";
        header.extend(has_sentiment.then_some(",sentiment,positive"));
        header.extend(self.args.explain.then_some(",explanation"));
        header.extend((0..self.listed_topics()).map(|topic| format!(",topic_{topic}")));
        header.extend(self.names.as_ref().map(|_| ",topic_name"));
        header.extend(
            (keeps && has_sentiment)
                .then_some(",negative_probability,neutral_probability,positive_probability"),
        );
        header.split(',').map(String::from).collect()
    }

    fn header(&self) -> io::Result<Vec<u8>> {
        let mut header = Vec::new();
        if self.args.format == RowFormat::Csv {
            self.kept.write(&self.columns(), &mut csv::Writer::from_writer(&mut header))?;
        }
        Ok(header)
    }

    fn write_json(&self, post: &Post, results: &Row<'_>, rows: &mut Vec<u8>) -> io::Result<()> {
        if !self.args.keep_columns {
            return json_line(rows, results);
        }
        let mut row = tm_corpus::Row::of(post);
        row.extend(results)?;
        json_line(rows, &row)
    }

    fn listed_topics(&self) -> usize {
        if self.args.distribution { self.model.topic_count() } else { 0 }
    }

    fn row<'a>(
        &'a self,
        post: &'a Post,
        inferencer: &'a mut Inferencer<'_>,
        scratch: &'a mut Scratch,
    ) -> Row<'a> {
        let terms = self.cleaner.clean(&post.text, scratch);
        let inference = inferencer.infer_terms(terms.clone(), post.author.as_deref());
        let evidence = self.model.evidence().filter(|_| self.args.explain);
        let reason = |Contribution { term, negated, weight, .. }| Reason { token: term, negated, weight };
        let sentiment = self.model.has_sentiment().then_some(inference.sentiment);
        if sentiment == Some(None) {
            self.unreadable.fetch_add(1, Ordering::Relaxed);
        }
        let probability = |at: usize| inference.sentiment.map(|sentiment| sentiment.probabilities[at]);
        Row {
            id: (!self.args.keep_columns).then_some(&post.id),
            topic: inference.topic,
            topic_probability: inference.topic_probability,
            known_tokens: inference.known_tokens,
            sentiment: sentiment.map(|read| read.map(|sentiment| sentiment.label.name())),
            positive: sentiment.map(|read| read.map(|sentiment| sentiment.positive)),
            explanation: evidence.map(|of| of.explain(terms).into_iter().take(REASONS).map(reason).collect()),
            distribution: self.args.distribution.then_some(&inference.distribution),
            topic_name: self.names.as_ref().map(|report| report.label(inference.topic)),
            probabilities: (self.args.keep_columns && self.model.has_sentiment()).then(|| Probabilities {
                negative_probability: probability(0),
                neutral_probability: probability(1),
                positive_probability: probability(2),
            }),
        }
    }
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    topic: usize,
    topic_probability: f32,
    known_tokens: usize,
    /// Absent under a model without sentiment, and null where it cannot be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    sentiment: Option<Option<&'static str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    positive: Option<Option<f32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<Vec<Reason<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    distribution: Option<&'a [f32]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    topic_name: Option<&'a str>,
    #[serde(flatten)]
    probabilities: Option<Probabilities>,
}

#[derive(Serialize)]
struct Probabilities {
    negative_probability: Option<f32>,
    neutral_probability: Option<f32>,
    positive_probability: Option<f32>,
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
            (self.id.map(cell).as_slice(), self.topic, self.topic_probability, self.known_tokens),
            self.sentiment.zip(self.positive).as_slice(),
            explanation.as_deref().map(cell).as_slice(),
            self.distribution.unwrap_or_default(),
            self.topic_name.map(cell).as_slice(),
            self.probabilities.as_slice(),
        ))
    }
}
