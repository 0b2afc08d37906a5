//! `microtopic infer`

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use serde::Serialize;
use tm_corpus::{Cleaner, Post, Scratch};
use tm_models::{Inferencer, Model};
use tm_sentiment::Contribution;

use crate::cleanup::cleaner_for;
use crate::destination::stdout_is_file;
use crate::input::InputArgs;
use crate::model::WITH_EVIDENCE;
use crate::output::{Output, cell, json_line};
use crate::rows::Rows;
use crate::training::note_if_all_neutral;

/// About the length of a printed probability.
const NUMBER_BYTES: usize = 12;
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
    let posts = if stdout_is_file() { args.input.posts().with_progress() } else { args.input.posts() };
    let rows = Rows::of(posts).header(job.header()).longer_by(NUMBER_BYTES * job.listed_topics());
    let start = || (job.model.inferencer(), Scratch::default());
    rows.write(out, start, |(inferencer, scratch), posts, rows| {
        if args.format == Format::Json {
            return posts.iter().try_for_each(|post| json_line(rows, &job.row(post, inferencer, scratch)));
        }
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(rows);
        posts.iter().try_for_each(|post| job.row(post, inferencer, scratch).write_csv(&mut writer))?;
        writer.flush()
    })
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
        header.extend(self.model.has_sentiment().then_some(",sentiment,positive"));
        header.extend(self.args.explain.then_some(",explanation"));
        header.extend((0..self.listed_topics()).map(|topic| format!(",topic_{topic}")));
        (header + "\n").into_bytes()
    }

    fn listed_topics(&self) -> usize {
        if self.args.distribution { self.model.topic_count() } else { 0 }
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
