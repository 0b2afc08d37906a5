//! `microtopic describe`

use std::io::Write;

use anyhow::Result;
use tm_models::{Entry, TopicSentiment};
use tm_report::{Report, TopicProfile};

use crate::output::{Output, printable};
use crate::question::{ListingArgs, Needs, PostQuestion, chosen_topics};
use crate::table::{Format, Table, Value};

/// Describe each topic: its label, words, sentiment, nearest topics, and typical and random posts
///
/// Shares and words are the model's. Typical posts and counts of posts need FILE.
#[derive(clap::Args)]
#[command(after_help = "Example: microtopic describe posts.model posts.csv --topic 7")]
pub struct Args {
    /// Only the topic with this number
    #[arg(long, value_name = "N")]
    topic: Option<usize>,
    #[command(flatten)]
    listing: ListingArgs,
    /// The most typical posts to show of each topic, and the most random ones
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(..=100))]
    examples: u8,
    #[command(flatten)]
    about: PostQuestion,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let (model, format) = args.about.question.open()?;
    let chosen = chosen_topics(&model, args.topic)?;
    let examples = args.examples.into();
    let report = args.about.posts.report(&model, &Needs { examples, ..Needs::default() })?;
    let mut topics = report.topics(args.listing.of(&model));
    topics.retain(|profile| chosen.contains(&profile.topic.topic));
    for topic in &mut topics {
        topic.examples.truncate(examples);
        topic.random_examples.truncate(examples);
    }
    match format {
        Format::Text => topics.iter().try_for_each(|topic| print_text(topic, &report, out)),
        Format::Json => Ok(out.json_line(&topics)?),
        Format::Csv => {
            let names = ["topic", "label", "share", "posts", "words", "hashtags", "nearest", "examples"];
            let has_posts = report.total().posts > 0;
            let mut table = Table::new(names, topics.iter().map(|topic| row(topic, has_posts)));
            if model.has_sentiment() {
                let rows = topics.iter().map(|profile| sentiment_row(profile.topic.sentiment.as_ref()));
                table = table.beside(Table::new(["polarity", "negative", "neutral", "positive"], rows));
            }
            table.print(format, out)
        }
    }
}

fn print_text(profile: &TopicProfile<'_>, report: &Report<'_>, out: &mut Output) -> Result<()> {
    writeln!(out, "{}\n{}", printable(profile.label), profile.topic)?;
    for near in profile.nearest.iter().take(3) {
        let label = printable(report.label(near.topic));
        writeln!(out, "  near {} ({:.2}): {label}", near.topic, near.similarity)?;
    }
    for example in &profile.examples {
        writeln!(out, "  > {}", printable(&example.text))?;
    }
    for example in &profile.random_examples {
        writeln!(out, "  at random: {}", printable(&example.text))?;
    }
    Ok(writeln!(out)?)
}

fn row<'a>(profile: &TopicProfile<'a>, has_posts: bool) -> [Value<'a>; 8] {
    let TopicProfile { label, topic, tally, nearest, examples, .. } = profile;
    let list = |entries: &[Entry<'_>]| Vec::from_iter(entries.iter().map(|it| it.token)).join(" ").into();
    [
        topic.topic.into(),
        (*label).into(),
        Value::Share(topic.share),
        if has_posts { Value::Count(tally.posts) } else { Value::Missing },
        list(&topic.words),
        list(&topic.hashtags),
        Vec::from_iter(nearest.iter().map(|near| near.topic.to_string())).join(" ").into(),
        Vec::from_iter(examples.iter().map(|example| &*example.text)).join("\n").into(),
    ]
}

fn sentiment_row<'a>(of: Option<&TopicSentiment<'a>>) -> [Value<'a>; 4] {
    let Some(of) = of else { return [(); 4].map(|()| Value::Missing) };
    let [negative, neutral, positive] =
        [&of.negative, &of.neutral, &of.positive].map(|it| Value::Share(it.share));
    [of.polarity.to_string().into(), negative, neutral, positive]
}
