//! `microtopic topics`

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use tm_models::{Entry, Listing, Model, Ranking, Topic};

use crate::output::{Output, cell, note};
use crate::training::note_if_all_neutral;

/// Show a model's topics
///
/// Each has its number, its share of the corpus, its words and its hashtags. In a model with sentiment, a line
/// with + and a line with - give its positive and negative shares, and the words that set them apart.
#[derive(clap::Args)]
pub struct Args {
    /// A file that train or update wrote
    model: PathBuf,
    /// How to print them
    #[arg(long, value_name = "NAME", default_value = "text")]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// The most words to show of each topic, and the most hashtags
    #[arg(long, value_name = "N", default_value_t = Listing::default().tokens)]
    words: usize,
    /// How to choose them [default: relevance, or probability for a model of --preset paper]
    #[arg(long, value_name = "NAME")]
    ranking: Option<Choice>,
    /// Put the largest topics first. They keep their numbers
    #[arg(long)]
    by_size: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
}

#[derive(Clone, Copy, ValueEnum)]
enum Choice {
    /// The topic's most probable
    Probability,
    /// Those that are probable in the topic, and more so than elsewhere
    Relevance,
    /// Those that most set it apart from the other topics
    Distinctiveness,
}

pub fn run(args: &Args, out: &mut Output) -> Result<()> {
    let model = Model::load(&args.model)?;
    note_if_all_neutral(&model);
    let ranking = args.ranking.map_or(model.listing().ranking, |choice| match choice {
        Choice::Probability => Ranking::Probability,
        Choice::Relevance => Ranking::Relevance,
        Choice::Distinctiveness => Ranking::Distinctiveness,
    });
    let mut topics = model.list_topics(Listing { tokens: args.words, ranking, ..model.listing() });
    if args.by_size {
        topics.sort_by(|a, b| b.share.total_cmp(&a.share));
    }
    match if args.json { Format::Json } else { args.format } {
        Format::Text => print_text(&topics, out),
        Format::Json => Ok(out.json_line(&topics)?),
        Format::Csv => print_csv(&topics, model.family().has_sentiment(), out),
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
    writer.serialize((["topic", "share", "words", "hashtags", "hashtag_ratio"], of_sentiment.as_slice()))?;
    for Topic { topic, share, words, hashtags, hashtag_ratio, sentiment, .. } in topics {
        let sentiment = sentiment.as_ref().map(|of| {
            let shares = [&of.negative, &of.neutral, &of.positive].map(|part| part.share);
            (of.polarity, shares, list(&of.negative.words), list(&of.positive.words))
        });
        writer.serialize((topic, share, list(words), list(hashtags), hashtag_ratio, sentiment.as_slice()))?;
    }
    Ok(writer.flush()?)
}
