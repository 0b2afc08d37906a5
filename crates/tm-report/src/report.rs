//! A model, and what was counted in some posts under it.

use tm_corpus::{Cleaner, Post};
use tm_models::{Model, Sentiment};

use crate::checks::CheckedColumn;
use crate::label::label;
use crate::signature::Signatures;
use crate::survey::{Plan, Survey};
use crate::{Error, Period, Tally};

/// Answers questions about a model and some posts, which need not be those that it was trained on.
///
/// Each post counts once, for its most probable topic and sentiment. A post with no word or hashtag that the model
/// knows counts for none. A report keeps 24 bytes for each post, and the text of a few.
#[derive(Clone, Debug)]
pub struct Report<'m> {
    pub(crate) model: &'m Model,
    pub(crate) signatures: Signatures<'m>,
    pub(crate) survey: Survey,
    labels: Vec<String>,
}

/// Says what a [`Report`] keeps of its posts, and reads them.
#[derive(Clone, Debug)]
#[must_use]
pub struct ReportBuilder<'m> {
    model: &'m Model,
    plan: Plan,
}

impl<'m> Report<'m> {
    /// A report on the model alone. It has no typical posts, times or groups, and only the model's own authors.
    pub fn new(model: &'m Model) -> Self {
        Self::planned(model, &Plan::new(model))
    }

    /// Starts a report on posts.
    pub fn builder(model: &'m Model) -> ReportBuilder<'m> {
        ReportBuilder { model, plan: Plan::new(model) }
    }

    fn planned(model: &'m Model, plan: &Plan) -> Self {
        let signatures = Signatures::of(model);
        let labels = signatures.topics.iter().map(|topic| label(topic, |_| true)).collect();
        Self { model, signatures, survey: Survey::new(model.topic_count(), plan), labels }
    }

    /// A topic's name, or else three of its most distinctive words. It is empty if there is no such topic.
    pub fn label(&self, topic: usize) -> &str {
        self.labels.get(topic).map_or("", String::as_str)
    }

    /// The posts that have a topic.
    pub fn total(&self) -> Tally {
        self.survey.topics.iter().copied().sum()
    }

    /// How many posts have none, since the model knows none of their words or hashtags.
    pub fn unplaced(&self) -> u64 {
        self.survey.unplaced
    }

    /// How many posts the model gives no sentiment, as where it cannot read their language.
    pub fn without_sentiment(&self) -> u64 {
        self.survey.records.iter().filter(|record| record.sentiment.is_none()).count() as u64
    }

    /// How many posts are still marked [to be checked](crate::TO_CHECK).
    pub fn unchecked(&self) -> u64 {
        self.survey.unchecked
    }
}

impl<'m> ReportBuilder<'m> {
    /// Compares the groups that are named in this item of [`Post::extra`]. A post with an empty one has no group.
    pub fn groups(mut self, extra: usize) -> Self {
        self.plan.group = Some(extra);
        self
    }

    /// Corrects every [`Mood`](crate::Mood) by the sentiments that people gave a [random sample](crate::draw_posts) of
    /// the posts. They are in this item of [`Post::extra`], as `negative`, `neutral` or `positive`; for all other posts
    /// it is empty or [`TO_CHECK`](crate::TO_CHECK).
    pub fn checked(self, extra: usize) -> Self {
        self.checked_as(extra, None::<(String, _)>)
    }

    /// As [`checked`](Self::checked), where the sentiments have other `names`, such as 0, 2 and 4.
    pub fn checked_as(
        mut self,
        extra: usize,
        names: impl IntoIterator<Item = (impl Into<String>, Sentiment)>,
    ) -> Self {
        let names = names.into_iter().map(|(name, sentiment)| (name.into(), sentiment)).collect();
        self.plan.checked = Some(CheckedColumn { extra, names });
        self
    }

    /// Whether intervals take the authors for a sample of others like them, as by default. Otherwise they take each
    /// post as independent, which suits a claim about just these accounts.
    pub fn cluster_by_author(mut self, clusters: bool) -> Self {
        self.plan.clusters = clusters;
        self
    }

    /// The step of trends and bursts. By default it is the shortest that gives up to about 200 periods, or fewer where
    /// posts are few.
    pub fn period(mut self, period: Period) -> Self {
        self.plan.period = Some(period);
        self
    }

    /// How many typical posts to keep for each topic, or for each sentiment of it: 3 by default, and at most 100.
    /// Each topic also keeps twice as many random ones.
    pub fn examples(mut self, count: usize) -> Self {
        self.plan.examples = count.min(100);
        self
    }

    /// Cleans the posts in another way than the model's own were, as text that is tokenized already needs.
    pub fn cleaner(mut self, cleaner: Cleaner) -> Self {
        self.plan.cleaner = cleaner;
        self
    }

    /// Reads posts or texts.
    ///
    /// # Errors
    ///
    /// There are none, the model can place none of them, or they have more than 10,000 groups. Or posts were to be
    /// [`checked`](Self::checked), and the model has no sentiment, no post has a label, or one is no sentiment.
    pub fn read<I>(self, posts: I) -> Result<Report<'m>, Error>
    where
        I: IntoIterator<Item: Into<Post>, IntoIter: Send>,
    {
        self.try_read(posts.into_iter().map(|post| Ok::<_, Error>(post.into())))
    }

    /// Reads posts from a source that can fail, such as a [`Reader`](tm_corpus::Reader).
    ///
    /// # Errors
    ///
    /// [`Error::Read`] with the source's first error, or one of those of [`read`](Self::read).
    pub fn try_read<I, E>(self, posts: I) -> Result<Report<'m>, Error>
    where
        I: IntoIterator<Item = Result<Post, E>, IntoIter: Send>,
        E: Into<Box<dyn std::error::Error + Send + Sync>>,
    {
        if self.plan.checked.is_some() && !self.model.has_sentiment() {
            return Err(Error::NoSentiment);
        }
        let mut report = Report::planned(self.model, &self.plan);
        let posts = posts.into_iter().map(|post| post.map_err(|error| Error::Read(error.into())));
        report.survey.read(self.model, &self.plan, &report.signatures, posts)?;
        match (report.total().posts, report.unplaced()) {
            (0, 0) => Err(Error::NoPosts),
            (0, unplaced) => Err(Error::NothingKnown(unplaced)),
            _ if self.plan.checked.is_none() => Ok(report),
            _ if report.survey.calibration.is_none() => Err(Error::NoChecks),
            _ => crate::checks::check_sample(&report.survey.records).map(|()| report),
        }
    }
}
