//! What the commands that question a model have in common.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use tm_corpus::{Column, ReadOptions};
use tm_models::{Listing, Model, Ranking};
use tm_report::{Error, Period, Report, Tally, TopicShare, Trends};

use crate::cleanup::cleaner_for;
use crate::input::{Posts, ReadArgs};
use crate::output::note;
use crate::table::{Format, FormatArgs, Table, Value};
use crate::training::note_if_all_neutral;

/// The model that a command reads.
#[derive(Args)]
pub struct ModelFile {
    /// A file that train or update wrote
    pub model: PathBuf,
}

impl ModelFile {
    pub fn load(&self) -> Result<Model> {
        Ok(Model::load(&self.model)?)
    }
}

/// A question to a model.
#[derive(Args)]
pub struct Question {
    #[command(flatten)]
    model: ModelFile,
    #[command(flatten)]
    format: FormatArgs,
}

impl Question {
    /// The model, and the format of the answer.
    pub fn open(&self) -> Result<(Model, Format)> {
        Ok((self.model.load()?, self.format.get()))
    }
}

/// A question to a model about posts.
#[derive(Args)]
pub struct PostQuestion {
    #[command(flatten)]
    pub question: Question,
    #[command(flatten)]
    pub posts: PostArgs,
}

/// A question to a model about posts over time.
#[derive(Args)]
#[command(mut_arg("files", |files| files.required(true)))]
pub struct TimeQuestion {
    #[command(flatten)]
    pub question: Question,
    #[command(flatten)]
    period: PeriodArgs,
    #[command(flatten)]
    posts: PostArgs,
}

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

impl TimeQuestion {
    /// The report on the posts, and its trends.
    pub fn trends<'m>(&self, model: &'m Model) -> Result<(Report<'m>, Trends)> {
        let report = self.posts.report(model, &Needs { times: Some(&self.period), ..Needs::default() })?;
        match report.trends() {
            Err(error @ Error::NoTimes) => bail!("{error}: name their column with --time-column"),
            trends => Ok((report, trends?)),
        }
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

/// Topics with their labels and shares.
pub fn share_table<'a>(report: &'a Report<'_>, shares: &'a [TopicShare]) -> Table<'a> {
    let row = |it: &TopicShare| [it.topic.into(), report.label(it.topic).into(), Value::Share(it.share)];
    Table::new(["topic", "label", "share"], shares.iter().map(row))
}

/// `table` with the sentiments of each row's tally, if the model has any.
pub fn with_sentiments<'a>(
    table: Table<'a>,
    tallies: impl Iterator<Item = Tally> + 'a,
    model: &Model,
) -> Table<'a> {
    let rows = tallies.map(|tally| {
        let [negative, neutral, positive] = [tally.negative, tally.neutral, tally.positive].map(Value::Count);
        [negative, neutral, positive, tally.net_sentiment().into()]
    });
    let sentiments = Table::new(["negative", "neutral", "positive", "net_sentiment"], rows);
    if model.has_sentiment() { table.beside(sentiments) } else { table }
}
