//! What the commands that question a model have in common.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use tm_corpus::{Column, ReadOptions};
use tm_models::{Listing, Model, Ranking};
use tm_report::{Error, Period, Report};

use crate::cleanup::cleaner_for;
use crate::input::{Posts, ReadArgs};
use crate::output::note;
use crate::table::{Row, Value, text};
use crate::training::note_if_all_neutral;

/// The posts that a question is about.
#[derive(Args)]
pub struct PostArgs {
    /// Files of posts, or - for standard input, in any format that train reads
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    read: ReadArgs,
}

/// The step of a question about time.
#[derive(Args)]
pub struct PeriodArgs {
    /// minute, hour, day, week, month or year, in UTC [default: whichever suits the posts' span]
    #[arg(long, value_name = "NAME")]
    period: Option<Period>,
}

/// Which words and hashtags of a topic to show.
#[derive(Args)]
pub struct ListingArgs {
    /// The most words to show of each topic, and the most hashtags
    #[arg(long, value_name = "N", default_value_t = Listing::default().tokens)]
    words: usize,
    /// How to choose them [default: relevance, or probability for a model of --preset paper]
    #[arg(long, value_name = "NAME")]
    ranking: Option<Choice>,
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

impl ListingArgs {
    pub fn of(&self, model: &Model) -> Listing {
        let ranking = self.ranking.map_or(model.listing().ranking, |choice| match choice {
            Choice::Probability => Ranking::Probability,
            Choice::Relevance => Ranking::Relevance,
            Choice::Distinctiveness => Ranking::Distinctiveness,
        });
        Listing { tokens: self.words, ranking, ..model.listing() }
    }
}

/// What a question needs of the posts besides their topics and authors.
#[derive(Default)]
pub struct Needs<'a> {
    pub times: Option<&'a PeriodArgs>,
    pub groups: Option<&'a Column>,
    pub examples: usize,
}

impl PostArgs {
    /// The report on the posts, or on the model alone if there are no files.
    pub fn report<'m>(&self, model: &'m Model, needs: &Needs<'_>) -> Result<Report<'m>> {
        note_if_all_neutral(model);
        if self.files.is_empty() {
            return Ok(Report::new(model));
        }
        let mut builder =
            Report::builder(model).cleaner(cleaner_for(model, &self.read)).examples(needs.examples);
        if let Some(period) = needs.times.and_then(|times| times.period) {
            builder = builder.period(period);
        }
        if needs.groups.is_some() {
            builder = builder.groups(0);
        }
        let extra = needs.groups.into_iter().cloned().collect();
        let options = ReadOptions { extra, ignore_time: needs.times.is_none(), ..self.read.options() };
        let report = builder.try_read(Posts::new(&self.files, options).with_progress())?;
        if report.unplaced() > 0 {
            note(format_args!(
                "posts left out for having no word that the model knows: {}",
                report.unplaced()
            ));
        }
        Ok(report)
    }
}

/// Says which flag cures a lack of times.
pub fn with_time_hint<T>(answer: Result<T, Error>) -> Result<T> {
    match answer {
        Err(error @ Error::NoTimes) => bail!("{error}: name their column with --time-column"),
        other => Ok(other?),
    }
}

/// The topic that `--topic` names, or all of them.
pub fn chosen_topics(model: &Model, topic: Option<usize>) -> Result<std::ops::Range<usize>> {
    match (topic, model.topic_count()) {
        (None, count) => Ok(0..count),
        (Some(topic), count) if topic < count => Ok(topic..topic + 1),
        (Some(topic), count) => bail!("there is no topic {topic}: the model's are 0 to {}", count - 1),
    }
}

/// The columns that name a topic, and then `others`.
pub fn topic_row<'a>(
    report: &'a Report<'_>,
    topic: usize,
    others: impl IntoIterator<Item = (&'static str, Value<'a>)>,
) -> Row<'a> {
    [("topic", Value::Count(topic as u64)), ("label", text(report.label(topic)))]
        .into_iter()
        .chain(others)
        .collect()
}
