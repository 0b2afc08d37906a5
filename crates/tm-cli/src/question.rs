//! What the commands that question a model have in common.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};
use tm_corpus::{Column, ReadOptions};
use tm_models::{Listing, Model, Ranking};
use tm_report::{Error, Mood, Period, Report, Tally, TopicShare};

use crate::cleanup::cleaner_for;
use crate::input::{Posts, ReadArgs};
use crate::labels::meanings;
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

/// What the shares' intervals rest on.
#[derive(Args)]
pub struct IntervalArgs {
    /// Correct sentiment by this column: people's labels for a random sample of the posts, and empty elsewhere
    #[arg(long, value_name = "COLUMN", requires = "files")]
    checked_column: Option<Column>,
    /// How that column writes negative, neutral and positive, such as 0,2,4; or just negative and positive
    #[arg(long, value_name = "VALUES", value_delimiter = ',', allow_hyphen_values = true)]
    #[arg(requires = "checked_column", alias = "label-values")]
    checked_values: Vec<String>,
    /// Do not cluster intervals by author: the claim is about just these accounts
    #[arg(long)]
    independent_posts: bool,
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
    pub intervals: Option<&'a IntervalArgs>,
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
        let mut extra = Vec::from_iter(needs.groups.cloned());
        if let Some(IntervalArgs { checked_column, checked_values, independent_posts }) = needs.intervals {
            builder = builder.cluster_by_author(!independent_posts);
            if let Some(column) = checked_column {
                builder = builder.checked_as(extra.len(), meanings("--checked-values", checked_values)?);
                extra.push(column.clone());
            }
        }
        let options = ReadOptions { extra, ignore_time: needs.times.is_none(), ..self.read.options() };
        let report = match builder.try_read(Posts::new(&self.files, options).with_progress()) {
            Err(Error::BadCheck { post, cause }) => bail!(
                "--checked-column, post {post}: {cause}: correct it, or say how the column writes negative, neutral and \
                 positive, as in --checked-values 0,2,4"
            ),
            report => report?,
        };
        if needs.intervals.is_some() && model.has_sentiment() {
            note_sentiment(&report);
        }
        if report.unplaced() > 0 {
            note(format_args!(
                "posts in no topic, for having no word that the model knows: {}",
                report.unplaced()
            ));
        }
        Ok(report)
    }
}

/// Says what the report's sentiment rests on.
fn note_sentiment(report: &Report<'_>) {
    match report.mood().map(|mood| mood.checked) {
        Ok(checked @ 1..) => note(format_args!("sentiment is corrected by {checked} checked posts")),
        uncorrected => {
            if report.without_sentiment() > 0 {
                note(format_args!(
                    "posts left out of sentiment, which cannot be read: {}",
                    report.without_sentiment()
                ));
            }
            if uncorrected.is_ok() {
                note(
                    "sentiment is the model's estimate: sample and --checked-column correct it by people's labels",
                );
            }
        }
    }
    if report.unchecked() > 0 {
        note(format_args!(
            "posts not checked yet, which bias the result if they are the hard ones: {}",
            report.unchecked()
        ));
    }
}

impl TimeQuestion {
    /// The report on the posts, with their times and any other `needs`.
    pub fn report<'m>(&self, model: &'m Model, needs: Needs<'_>) -> Result<Report<'m>> {
        self.posts.report(model, &Needs { times: Some(&self.period), ..needs })
    }
}

/// The answer to a question about time, or its error with advice.
pub fn over_time<T>(answer: Result<T, Error>) -> Result<T> {
    match answer {
        Err(error @ Error::NoTimes) => bail!("{error}: name their column with --time-column"),
        answer => Ok(answer?),
    }
}

/// The topic that `--topic` names, or all that are not hidden.
pub fn chosen_topics(model: &Model, topic: Option<usize>) -> Result<Vec<usize>> {
    let count = model.topic_count();
    let Some(topic) = topic else { return Ok(model.shown_topics().collect()) };
    ensure!(topic < count, "there is no topic {topic}: the model's are 0 to {}", count - 1);
    ensure!(model.topic_of(topic) == topic, "topic {topic} was merged into topic {}", model.topic_of(topic));
    ensure!(!model.is_hidden(topic), "topic {topic} is hidden: edit --show {topic} brings it back");
    Ok(vec![topic])
}

/// Topics with their labels and shares.
pub fn share_table<'a>(report: &'a Report<'_>, shares: &'a [TopicShare]) -> Table<'a> {
    let row = |it: &TopicShare| [it.topic.into(), report.label(it.topic).into(), Value::Share(it.share)];
    Table::new(["topic", "label", "share"], shares.iter().map(row))
}

/// The columns of each row's sentiments, and those of their interval. A model without sentiment has none.
pub fn sentiment_tables<'a>(
    rows: impl Iterator<Item = (Tally, Option<Mood>)> + Clone + 'a,
    model: &Model,
) -> [Table<'a>; 2] {
    if !model.has_sentiment() {
        return [(); 2].map(|()| Table::new([], rows.clone().map(|_| [])));
    }
    let counts = rows.clone().map(|(tally, mood)| {
        let [negative, neutral, positive] = [tally.negative, tally.neutral, tally.positive].map(Value::Count);
        let [net, ..] = net_sentiment(mood);
        [negative, neutral, positive, net]
    });
    let ends = rows.map(|(_, mood)| {
        let [_, ends @ ..] = net_sentiment(mood);
        ends
    });
    [
        Table::new(["negative", "neutral", "positive", "net_sentiment"], counts),
        Table::new(["net_sentiment_low", "net_sentiment_high"], ends),
    ]
}

/// The figure, and the ends of its interval.
pub fn net_sentiment(mood: Option<Mood>) -> [Value<'static>; 3] {
    let net = mood.map(|mood| mood.net_sentiment);
    [net.map(|net| net.value), net.map(|net| net.low), net.map(|net| net.high)].map(Value::from)
}
