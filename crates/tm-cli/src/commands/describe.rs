//! `microtopic describe`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use tm_models::{Entry, Model};
use tm_report::{Report, TopicProfile};

use crate::output::{Output, printable};
use crate::question::{ListingArgs, Needs, PostArgs, chosen_topics, topic_row};
use crate::table::{self, Format, FormatArgs, Row, Value, text};

/// Describe each topic: its label, words, sentiment, nearest topics and typical posts
///
/// Shares and words are the model's. Typical posts and counts of posts need FILE.
#[derive(clap::Args)]
pub struct Args {
    /// A file that train or update wrote
    model: PathBuf,
    /// Only the topic with this number
    #[arg(long, value_name = "N")]
    topic: Option<usize>,
    #[command(flatten)]
    listing: ListingArgs,
    /// The most typical posts to show of each topic
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(..=100))]
    examples: u8,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    posts: PostArgs,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let model = Model::load(&args.model)?;
    let chosen = chosen_topics(&model, args.topic)?;
    let examples = args.examples.into();
    let report = args.posts.report(&model, &Needs { examples, ..Needs::default() })?;
    let topics = &mut report.topics(args.listing.of(&model))[chosen];
    topics.iter_mut().for_each(|topic| topic.examples.truncate(examples));
    match args.format.get() {
        Format::Text => topics.iter().try_for_each(|topic| print_text(topic, &report, out)),
        Format::Json => Ok(out.json_line(&topics)?),
        Format::Csv => table::print(topics.iter().map(|topic| row(topic, &report)), Format::Csv, out),
    }
}

fn print_text(profile: &TopicProfile<'_>, report: &Report<'_>, out: &mut Output) -> Result<()> {
    writeln!(out, "{}\n{}", printable(profile.label), profile.topic)?;
    for near in profile.nearest.iter().take(3) {
        writeln!(
            out,
            "  near {} ({:.2}): {}",
            near.topic,
            near.similarity,
            printable(report.label(near.topic))
        )?;
    }
    for example in &profile.examples {
        writeln!(out, "  > {}", printable(&example.text))?;
    }
    Ok(writeln!(out)?)
}

fn row<'a>(profile: &TopicProfile<'a>, report: &'a Report<'_>) -> Row<'a> {
    let TopicProfile { topic, tally, nearest, examples, .. } = profile;
    let list = |entries: &[Entry<'_>]| text(entries.iter().map(|it| it.token).collect::<Vec<_>>().join(" "));
    let mut columns = vec![
        ("share", Value::Share(topic.share)),
        ("posts", if report.total().posts > 0 { Value::Count(tally.posts) } else { Value::Missing }),
        ("words", list(&topic.words)),
        ("hashtags", list(&topic.hashtags)),
        ("nearest", text(nearest.iter().map(|near| near.topic.to_string()).collect::<Vec<_>>().join(" "))),
        ("examples", text(examples.iter().map(|example| &*example.text).collect::<Vec<_>>().join("\n"))),
    ];
    if let Some(sentiment) = &topic.sentiment {
        columns.push(("polarity", text(sentiment.polarity.to_string())));
        let parts = [&sentiment.negative, &sentiment.neutral, &sentiment.positive];
        columns.extend(
            ["negative", "neutral", "positive"].into_iter().zip(parts.map(|it| Value::Share(it.share))),
        );
    }
    topic_row(report, topic.topic, columns)
}
