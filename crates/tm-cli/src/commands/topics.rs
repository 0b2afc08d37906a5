//! `microtopic topics`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use tm_models::{Entry, Model, Topic};

use crate::output::{Output, cell, note};
use crate::question::ListingArgs;
use crate::table::{Format, FormatArgs};
use crate::training::note_if_all_neutral;

/// Show a model's topics
///
/// Each has its number, its share of the corpus, its stability from 0 to 1, its words and its hashtags. In a model with sentiment, a line
/// with + and a line with - give its positive and negative shares, and the words that set them apart.
#[derive(clap::Args)]
pub struct Args {
    /// A file that train or update wrote
    model: PathBuf,
    #[command(flatten)]
    format: FormatArgs,
    #[command(flatten)]
    listing: ListingArgs,
    /// Put the largest topics first. They keep their numbers
    #[arg(long)]
    by_size: bool,
    /// Also show the topics that were hidden
    #[arg(long)]
    all: bool,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let model = Model::load(&args.model)?;
    note_if_all_neutral(&model);
    model.too_few_posts().into_iter().for_each(note);
    let mut topics = model.list_topics(args.listing.of(&model));
    topics.retain(|topic| !topic.hidden || args.all && model.topic_of(topic.topic) == topic.topic);
    if args.by_size {
        topics.sort_by(|a, b| b.share.total_cmp(&a.share));
    }
    match args.format.get() {
        Format::Text => print_text(&topics, out),
        Format::Json => Ok(out.json_line(&topics)?),
        Format::Csv => print_csv(&topics, model.has_sentiment(), out),
    }
}

fn print_text(topics: &[Topic<'_>], out: &mut Output) -> Result<()> {
    let (empty, used): (Vec<_>, Vec<_>) =
        topics.iter().partition(|topic| topic.words.is_empty() && topic.hashtags.is_empty());
    if !empty.is_empty() {
        note(format_args!("{} of the {} topics have no words to show", empty.len(), topics.len()));
    }
    Ok(used.into_iter().try_for_each(|topic| writeln!(out, "{topic}"))?)
}

fn print_csv(topics: &[Topic<'_>], has_sentiment: bool, out: &mut Output) -> Result<()> {
    let list = |entries: &[Entry<'_>]| {
        cell(&entries.iter().map(|entry| entry.token).collect::<Vec<_>>().join(" ")).into_owned()
    };
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(out);
    let of_sentiment = has_sentiment.then_some([
        "polarity",
        "negative",
        "neutral",
        "positive",
        "negative_words",
        "positive_words",
    ]);
    writer.serialize((
        ["topic", "share", "words", "hashtags", "hashtag_ratio"],
        of_sentiment.as_slice(),
        ["stability", "name"],
    ))?;
    for Topic { topic, share, words, hashtags, hashtag_ratio, sentiment, stability, name, .. } in topics {
        let of = sentiment.as_ref();
        let sides = [of.map(|of| &of.negative), of.map(|of| &of.neutral), of.map(|of| &of.positive)];
        let [negative, _, positive] = sides.map(|side| side.map(|side| list(&side.words)));
        let shares = sides.map(|side| side.map(|side| side.share));
        let sentiment = has_sentiment.then_some((of.map(|of| of.polarity), shares, negative, positive));
        writer.serialize((
            topic,
            share,
            list(words),
            list(hashtags),
            hashtag_ratio,
            sentiment.as_slice(),
            (stability, name.map(cell)),
        ))?;
    }
    Ok(writer.flush()?)
}
