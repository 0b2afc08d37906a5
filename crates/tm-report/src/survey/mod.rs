//! One pass over the posts. Threads judge a batch while the next is read; counting then follows the posts' own
//! order, so that nothing depends on the threads.

mod examples;
mod timeline;

use tm_corpus::{Cleaner, Post, Scratch, Vocabulary, pipeline};
use tm_models::{Inferencer, Model, Sentiment};

use crate::page::privacy::Mentions;
use crate::signature::Signatures;
use crate::tally::ByTopic;
use crate::{Error, Period, Tally};
pub use examples::Example;
use examples::{Examples, distinct_terms};
use timeline::Timeline;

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
}

impl Plan {
    pub fn new(model: &Model) -> Self {
        Self { cleaner: model.cleaner().clone(), group: None, period: None, examples: 3 }
    }
}

/// What was kept.
#[derive(Clone, Debug)]
pub(crate) struct Survey {
    pub topics: Vec<Tally>,
    pub unplaced: u64,
    pub authors: Named<u64>,
    pub groups: Named<Tally>,
    pub timeline: Timeline,
    pub examples: Examples,
    pub mentions: Mentions,
}

/// Posts by name, in the order in which the names first came.
#[derive(Clone, Debug, Default)]
pub(crate) struct Named<T> {
    pub names: Vocabulary,
    pub rows: Vec<ByTopic<T>>,
}

impl<T: Default> Named<T> {
    fn row(&mut self, name: &str) -> &mut ByTopic<T> {
        let id = self.names.intern(name) as usize;
        self.rows.resize_with(self.names.len(), ByTopic::default);
        &mut self.rows[id]
    }
}

/// What the model makes of a post.
#[derive(Clone, Copy)]
struct Verdict {
    topic: usize,
    sentiment: Option<Sentiment>,
    typicality: f64,
}

impl Survey {
    pub fn new(topics: usize, plan: &Plan) -> Self {
        Self {
            topics: vec![Tally::default(); topics],
            unplaced: 0,
            authors: Named::default(),
            groups: Named::default(),
            timeline: Timeline::new(plan.period),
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
        )
    }

    fn count(&mut self, plan: &Plan, post: Post, verdict: Option<Verdict>) -> Result<(), Error> {
        // The page must know every name, also those of posts that have no topic.
        self.mentions.count(&post.text);
        let author =
            post.author.as_deref().filter(|name| !name.is_empty()).map(|name| self.authors.row(name));
        let Some(verdict @ Verdict { topic, sentiment, .. }) = verdict else {
            self.unplaced += 1;
            return Ok(());
        };
        let one = Tally::one(sentiment);
        self.topics[topic] += one;
        author.into_iter().for_each(|author| author.add(topic, 1));
        post.time.into_iter().for_each(|time| self.timeline.add(time, topic, one));
        let group = plan.group.and_then(|at| post.extra.get(at)).map_or("", |name| name.trim());
        if !group.is_empty() {
            self.groups.row(group).add(topic, one);
            if self.groups.rows.len() > MAX_GROUPS {
                return Err(Error::TooManyGroups);
            }
        }
        self.examples.offer(post, verdict, &plan.cleaner);
        Ok(())
    }
}

/// A post is typical as far as it has the topic's distinctive tokens and few others, and the model is sure of it.
fn judge(
    post: &Post,
    cleaner: &Cleaner,
    signatures: Option<&Signatures<'_>>,
    (inferencer, scratch): &mut (Inferencer<'_>, Scratch),
) -> Option<Verdict> {
    let terms = cleaner.clean(&post.text, scratch);
    let inference = inferencer.infer_terms(terms.clone(), post.author.as_deref());
    let (topic, sentiment) = (inference.topic, inference.sentiment);
    let sureness = sentiment.map_or(1.0, |it| it.probabilities[it.label as usize]);
    let is_doubtful = sureness < SURE && sentiment.is_some_and(|it| it.label != Sentiment::Neutral);
    let certainty = if is_doubtful { 0.0 } else { inference.topic_probability * sureness };
    let fit = signatures.map_or(0.0, |signatures| signatures.fit(topic, &distinct_terms(terms)));
    let verdict =
        Verdict { topic, sentiment: sentiment.map(|it| it.label), typicality: fit * f64::from(certainty) };
    (inference.known_tokens > 0).then_some(verdict)
}
