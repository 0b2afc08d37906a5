//! One pass over the posts. Threads judge a batch while the next is read; counting then follows the posts' own
//! order, so that nothing depends on the threads.

mod examples;
mod record;

use rayon::prelude::*;
use tm_corpus::{Cleaner, Post, Scratch, Vocabulary, pipeline};
use tm_models::{Inferencer, Model, Sentiment};

use crate::checks::{Calibration, CheckedColumn, TO_CHECK};
use crate::page::privacy::Mentions;
use crate::signature::Signatures;
use crate::tally::ByTopic;
use crate::{Error, Period, Tally};
pub use examples::Example;
use examples::{Examples, distinct_terms};
use record::ALONE;
pub(crate) use record::{Record, by_author};

/// The most groups that a report compares.
pub(crate) const MAX_GROUPS: usize = 10_000;

/// Only a post that is at least this likely to be positive, or negative, is shown as typical of that side. Faint
/// praise in a topic of complaints is mostly sarcasm or courtesy.
const SURE: f32 = 0.85;

/// How to read, and what to keep.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub cleaner: Cleaner,
    pub group: Option<usize>,
    pub period: Option<Period>,
    pub examples: usize,
    pub checked: Option<CheckedColumn>,
    pub clusters: bool,
}

impl Plan {
    pub fn new(model: &Model) -> Self {
        Self {
            cleaner: model.cleaner().clone(),
            group: None,
            period: None,
            examples: 3,
            checked: None,
            clusters: true,
        }
    }
}

/// What was kept.
#[derive(Clone, Debug)]
pub(crate) struct Survey {
    pub topics: Vec<Tally>,
    pub unplaced: u64,
    /// The posts that are marked to be checked, and have not been.
    pub unchecked: u64,
    /// Every post, in the order of their authors once all are read.
    pub records: Vec<Record>,
    pub calibration: Option<Calibration>,
    pub authors: Authors,
    pub groups: Vocabulary,
    pub period: Option<Period>,
    pub examples: Examples,
    pub mentions: Mentions,
}

/// Each author's posts, in the order in which their names first came.
#[derive(Clone, Debug, Default)]
pub(crate) struct Authors {
    pub names: Vocabulary,
    pub rows: Vec<ByTopic<u64>>,
}

impl Authors {
    fn count(&mut self, name: &str, topic: Option<usize>) -> u32 {
        let id = self.names.intern(name);
        self.rows.resize_with(self.names.len(), ByTopic::default);
        topic.into_iter().for_each(|topic| self.rows[id as usize].add(topic, 1));
        id
    }
}

/// What the model makes of a post.
#[derive(Clone, Copy)]
struct Verdict {
    topic: usize,
    sentiment: Option<Sentiment>,
    is_confident: bool,
    typicality: f64,
    /// Whether the model knows any of its tokens, without which it has no topic.
    is_placed: bool,
}

impl Survey {
    pub fn new(topics: usize, plan: &Plan) -> Self {
        Self {
            topics: vec![Tally::default(); topics],
            unplaced: 0,
            unchecked: 0,
            records: Vec::new(),
            calibration: None,
            authors: Authors::default(),
            groups: Vocabulary::new(),
            period: plan.period,
            examples: Examples::new(topics, plan.examples),
            mentions: Mentions::default(),
        }
    }

    pub fn read(
        &mut self,
        model: &Model,
        plan: &Plan,
        signatures: &Signatures<'_>,
        posts: impl Iterator<Item = Result<Post, Error>> + Send,
    ) -> Result<(), Error> {
        let signatures = (plan.examples > 0).then_some(signatures);
        pipeline::map_posts(
            posts,
            || (model.inferencer(), Scratch::default()),
            |memory, post| judge(post, &plan.cleaner, signatures, memory),
            |post, verdict| self.count(plan, post, verdict),
        )?;
        // The posts of one account can only be a sample of that account's.
        if !plan.clusters || self.authors.rows.len() == 1 {
            self.records.iter_mut().for_each(|record| record.author = ALONE);
        }
        self.records.par_sort_unstable_by_key(|record| record.author);
        self.calibration = Calibration::fit(&self.records);
        Ok(())
    }

    /// The posts that have a topic.
    pub fn placed(&self) -> impl Iterator<Item = &Record> {
        self.records.iter().filter(|record| record.topic.is_some())
    }

    fn count(&mut self, plan: &Plan, post: Post, verdict: Verdict) -> Result<(), Error> {
        let Verdict { sentiment, is_confident, is_placed, .. } = verdict;
        let topic = is_placed.then_some(verdict.topic);
        // The page must know every name, also those of posts that have no topic.
        self.mentions.count(&post.text);
        let author = post.author.as_deref().filter(|name| !name.is_empty());
        let group = plan.group.and_then(|at| post.extra.get(at)).map(|name| name.trim());
        let group = group.filter(|name| is_placed && !name.is_empty()).map(|name| self.groups.intern(name));
        if self.groups.len() > MAX_GROUPS {
            return Err(Error::TooManyGroups);
        }
        self.unchecked +=
            u64::from(plan.checked.as_ref().is_some_and(|column| column.cell(&post) == TO_CHECK));
        self.records.push(Record {
            time: post.time.unwrap_or(i64::MIN),
            author: author.map_or(ALONE, |name| self.authors.count(name, topic)),
            topic: topic.map(|topic| topic as u16),
            group: group.map(|id| id as u16),
            sentiment,
            is_confident,
            checked: plan.checked.as_ref().map_or(Ok(None), |column| column.read(&post))?,
        });
        if let Some(topic) = topic {
            self.topics[topic] += Tally::one(sentiment);
            self.examples.offer(&post, verdict, &plan.cleaner);
        } else {
            self.unplaced += 1;
        }
        Ok(())
    }
}

/// A post is typical as far as it has the topic's distinctive tokens and few others, and the model is sure of it.
fn judge(
    post: &Post,
    cleaner: &Cleaner,
    signatures: Option<&Signatures<'_>>,
    (inferencer, scratch): &mut (Inferencer<'_>, Scratch),
) -> Verdict {
    let terms = cleaner.clean(&post.text, scratch);
    let inference = inferencer.infer_terms(terms.clone(), post.author.as_deref());
    let (topic, sentiment) = (inference.topic, inference.sentiment);
    let sureness = sentiment.map_or(1.0, |it| it.probabilities[it.label as usize]);
    let is_doubtful = sureness < SURE && sentiment.is_some_and(|it| it.label != Sentiment::Neutral);
    let certainty = if is_doubtful { 0.0 } else { inference.topic_probability * sureness };
    let fit = signatures.map_or(0.0, |signatures| signatures.fit(topic, &distinct_terms(terms)));
    Verdict {
        topic,
        sentiment: sentiment.map(|it| it.label),
        is_confident: sureness >= 2.0 / 3.0,
        typicality: fit * f64::from(certainty),
        is_placed: inference.known_tokens > 0,
    }
}
