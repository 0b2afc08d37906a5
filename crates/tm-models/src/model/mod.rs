//! A trained model.

mod annex;
mod calibration;
mod changes;
mod consensus;
mod distributions;
mod edits;
mod infer;
mod likelihood;
mod matrices;
mod ranking;
mod repeats;
mod saving;
mod split;
mod topics;
mod unreadable;

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tm_corpus::{Cleaner, Corpus, CorpusBuilder, Filter, Lexicon, Post, Vocabulary};
use tm_gibbs::{Context, Counts, Estimates, Spec};
use tm_sentiment::Evidence;

use crate::config::{ModelConfig, SentimentPrior, TrainingConfig};
use crate::dictionary::Dictionary;
use crate::params::Origin;
use crate::train::spec;
use crate::{Definition, Document, Error, Family, Params, Progress, Sentiment};
pub(crate) use annex::{Annex, SentimentSource};
pub(crate) use calibration::{Calibration, margin};
pub use changes::TopicChange;
pub(crate) use consensus::Consensus;
pub use consensus::TooFewPosts;
pub use infer::{Inference, Inferencer, PostSentiment};
pub(crate) use infer::{likeliest, sum_labels};
pub use likelihood::Likelihood;
pub(crate) use repeats::RepeatCounts;
pub use repeats::RepeatTally;
pub use topics::{Entry, Listing, Polarity, Ranking, Topic, TopicSentiment, Wording};
pub(crate) use unreadable::Readability;

/// A trained model of any [`Definition`]. It never changes, is cheap to clone, and serves any number of threads.
#[derive(Clone)]
pub struct Model(Arc<Inner>);

#[derive(Clone)]
struct Inner {
    metadata: Metadata,
    cleaner: Cleaner,
    estimates: Estimates,
    /// The same with the labels merged, where sentiment has no say in topics.
    topics_alone: Option<Estimates>,
}

/// What a model holds as it is saved, besides its cleaner and its counts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Metadata {
    #[serde(alias = "design")]
    pub config: ModelConfig,
    #[serde(alias = "course")]
    pub training: TrainingConfig,
    pub dictionary: Dictionary,
    pub authors: Vocabulary,
    #[serde(rename = "opinions", with = "crate::format1::annex")]
    pub annex: Annex,
    pub trace: Vec<Progress>,
    /// Each training post's component.
    pub placements: Vec<u16>,
}

pub(crate) const NOT_PLACED: u16 = u16::MAX;

/// Where the sampler left a training post.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Placement {
    /// Its topic; the commonest, where its tokens or sentences have several.
    pub topic: usize,
    /// Its sentiment label, likewise. It is 0 in a model without sentiment.
    pub label: usize,
    /// What that label means. A post whose sentiment cannot be read has a label too, and only [`Model::infer`] says
    /// that it has no sentiment.
    pub sentiment: Sentiment,
}

impl Model {
    pub(crate) fn new(
        metadata: Metadata,
        cleaner: Cleaner,
        spec: Spec,
        counts: Counts,
    ) -> Result<Self, Error> {
        let merge_labels = || {
            let merged = spec::without_labels(&spec);
            counts.reshaped(&spec, &merged).and_then(|counts| Estimates::new(merged, counts))
        };
        spec.validate()?;
        let (topics_alone, estimates) = rayon::join(
            || (metadata.config.sentiment == SentimentPrior::AfterTopics).then(merge_labels).transpose(),
            || Estimates::new(spec.clone(), counts.clone()),
        );
        Ok(Self(Arc::new(Inner { metadata, cleaner, estimates: estimates?, topics_alone: topics_alone? })))
    }

    pub(crate) fn with_metadata(mut self, change: impl FnOnce(&mut Metadata)) -> Self {
        change(&mut Arc::make_mut(&mut self.0).metadata);
        self
    }

    /// Which model it is.
    pub fn family(&self) -> Family {
        Family::of(self.definition())
    }

    /// Its structure and its name.
    pub fn definition(&self) -> &Definition {
        &self.config().definition
    }

    /// Whether it gives posts and topics a sentiment.
    pub fn has_sentiment(&self) -> bool {
        self.config().has_sentiment()
    }

    /// What its [`Weighting`](crate::Weighting), if it was trained with one, was last fitted to.
    pub fn weighting_parameters(&self) -> &[f64] {
        &self.annex().weighting
    }

    /// The number of topics. They are numbered from 0, and keep their numbers everywhere.
    pub fn topic_count(&self) -> usize {
        self.config().topics
    }

    /// What each sentiment label means. A model without sentiment has one label, which is neutral.
    pub fn labels(&self) -> Vec<Sentiment> {
        (0..self.config().labels).map(|label| self.config().sentiment_of(label)).collect()
    }

    /// What has its own proportions of topics.
    pub fn document(&self) -> Document {
        self.config().document
    }

    /// Its words. Hashtags are among them unless the family [keeps them apart](Family::keeps_hashtags_apart).
    pub fn words(&self) -> &Vocabulary {
        &self.dictionary().0[0]
    }

    /// Its hashtags, if the family [keeps them apart](Family::keeps_hashtags_apart).
    pub fn hashtags(&self) -> Option<&Vocabulary> {
        self.dictionary().0.get(1)
    }

    /// The authors whose proportions it knows: none, unless the author is its [`document`](Self::document).
    pub fn authors(&self) -> &Vocabulary {
        &self.0.metadata.authors
    }

    /// How it turns text into terms.
    pub fn cleaner(&self) -> &Cleaner {
        &self.0.cleaner
    }

    /// The limits that its corpus was built with, which hold for its updates.
    pub fn filter(&self) -> &Filter {
        &self.annex().filter
    }

    /// A builder of corpora that are cleaned and filtered as this model's was, to be scored or learned from.
    pub fn corpus_builder(&self) -> CorpusBuilder {
        Corpus::builder().cleanup(self.cleaner().clone()).or_filter(self.filter())
    }

    /// The evidence of sentiment that it follows, unless it has no sentiment or the published parameters.
    pub fn evidence(&self) -> Option<&Evidence> {
        if let SentimentSource::Evidence(evidence) = self.sentiment_source() { Some(evidence) } else { None }
    }

    /// Its lexicon, cleaned as its posts were, if it has sentiment.
    pub fn lexicon(&self) -> Option<&Lexicon> {
        match self.sentiment_source() {
            SentimentSource::None => None,
            SentimentSource::Lexicon { lexicon, .. } => Some(lexicon),
            SentimentSource::Evidence(evidence) => Some(evidence.lexicon()),
        }
    }

    /// Whether its lexicon matched any word of its posts. If not, every post and topic is neutral.
    pub fn lexicon_matched(&self) -> bool {
        match self.sentiment_source() {
            SentimentSource::None => false,
            SentimentSource::Lexicon { matched, .. } => *matched,
            SentimentSource::Evidence(evidence) => evidence.lexicon_matched(),
        }
    }

    /// Every sweep of its last training run.
    pub fn trace(&self) -> &[Progress] {
        &self.0.metadata.trace
    }

    /// The part of that trace whose likelihoods can be compared. A run that samples sentiments only once it has found
    /// its topics has a lower likelihood from then on, and this leaves out as many sweeps as that can have taken.
    pub fn search_trace(&self) -> &[Progress] {
        let (trace, training) = (self.trace(), &self.0.metadata.training);
        let adds_labels = matches!(self.config().sentiment, SentimentPrior::Evidence { .. });
        let labelled = if adds_labels {
            crate::train::most_averaging(training, self.annex().consensus.is_some())
        } else {
            0
        };
        &trace[..trace.len().saturating_sub(labelled as usize)]
    }

    /// Where the last sweep left each post of its last training corpus. A duplicate is where its original is, a
    /// repeat where inference puts it, and a post with nothing to train on, or whose topic was split, is nowhere.
    pub fn placements(&self) -> impl ExactSizeIterator<Item = Option<Placement>> {
        let (config, matched) = (self.config(), self.lexicon_matched());
        self.0.metadata.placements.iter().map(move |&component| {
            let (label, topic) = (usize::from(component) / config.topics, self.topic_of(component.into()));
            (component != NOT_PLACED).then(|| Placement {
                topic,
                label,
                sentiment: if matched { config.sentiment_of(label) } else { Sentiment::Neutral },
            })
        })
    }

    /// The engine's view: priors as learned, and counts. Component `label * topics + topic`; words are kind 0
    /// and hashtags kind 1, where they are apart; groups are [`authors`](Self::authors).
    pub fn estimates(&self) -> &Estimates {
        &self.0.estimates
    }

    /// This model without its authors' names and proportions, or any trace of the words too rare for it, for sharing.
    ///
    /// # Errors
    /// If a table of counts would be too large.
    pub fn without_authors(&self) -> Result<Self, Error> {
        let mut counts = self.estimates().counts().clone();
        if self.document() == Document::Author {
            counts.forget_groups();
        }
        let mut metadata = Metadata { authors: Vocabulary::new(), ..self.0.metadata.clone() };
        metadata.annex.repeats.by_author.clear();
        metadata.annex.unlearned = metadata.annex.unlearned.for_sharing();
        Self::new(metadata, self.cleaner().clone(), self.estimates().spec().clone(), counts)
    }

    /// This model with what it learns from new posts, which [`corpus_builder`](Self::corpus_builder) has read.
    ///
    /// # Errors
    /// As [`Params::fit`].
    pub fn update(&self, new_posts: &Corpus) -> Result<Self, Error> {
        self.updating(1.0).fit(new_posts)
    }

    /// Parameters for learning from new posts without the old ones. Vocabularies and authors grow, topics keep
    /// their numbers and priors, and the old counts are multiplied by `keep`, from 0 to 1. Unless that is 0, no topic
    /// fades so far that it would lose its subject.
    pub fn updating(&self, keep: f64) -> Params {
        self.params(Origin::Updating { model: self.clone(), keep })
    }

    /// Parameters for training further, on the same posts or on others that replace them. The run starts from
    /// this model's topics and priors.
    pub fn continuing(&self) -> Params {
        self.params(Origin::Continuing { model: self.clone() })
    }

    fn params(&self, origin: Origin) -> Params {
        let (config, training) = (self.config().clone(), self.0.metadata.training.clone());
        let plain = config.definition.clone().paper(config.topics);
        Params { config, training, origin, ..plain }
    }

    /// What the model knows of a post before reading it.
    pub(crate) fn context(&self, author: Option<&str>) -> Context {
        match self.document() {
            Document::Post | Document::Hashtag => Context::Prior,
            Document::Corpus => Context::Corpus,
            // Posts that happen to have no author say nothing of the next one that has none.
            Document::Author => {
                match author.filter(|name| !name.is_empty()).and_then(|name| self.authors().id(name)) {
                    Some(id) => Context::Group(id as usize),
                    None => Context::Corpus,
                }
            }
        }
    }

    pub(crate) fn check_cleanup(&self, corpus: &Corpus) -> Result<(), Error> {
        if corpus.cleaner() == self.cleaner() { Ok(()) } else { Err(Error::OtherCleanup) }
    }

    pub(crate) fn config(&self) -> &ModelConfig {
        &self.0.metadata.config
    }

    pub(crate) fn dictionary(&self) -> &Dictionary {
        &self.0.metadata.dictionary
    }

    pub(crate) fn sentiment_source(&self) -> &SentimentSource {
        &self.annex().sentiment_source
    }

    pub(crate) fn annex(&self) -> &Annex {
        &self.0.metadata.annex
    }

    /// The estimates that give a post its topic and its likelihood.
    pub(crate) fn topic_estimates(&self) -> &Estimates {
        self.0.topics_alone.as_ref().unwrap_or(&self.0.estimates)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model")
            .field("config", self.config())
            .field("words", &self.words().len())
            .finish_non_exhaustive()
    }
}

/// What a benchmark suite needs of a topic model. [`Model`] has it for every family, and yours can too.
pub trait TopicModel: Send + Sync {
    /// A short name for tables.
    fn name(&self) -> &str;

    /// The `n` most probable tokens of each topic, hashtags among them.
    fn top_words(&self, n: usize) -> Vec<Vec<&str>>;

    /// The probability of each topic for a post.
    fn topic_distribution(&self, post: &Post) -> Vec<f32>;

    /// The likelihood of posts that it was not trained on.
    ///
    /// # Errors
    /// If they were cleaned in another way than its own were.
    fn likelihood(&self, posts: &Corpus) -> Result<Likelihood, Error>;
}

impl TopicModel for Model {
    fn name(&self) -> &str {
        &self.definition().name
    }

    fn top_words(&self, n: usize) -> Vec<Vec<&str>> {
        self.most_probable(n)
    }

    fn topic_distribution(&self, post: &Post) -> Vec<f32> {
        self.infer_post(post).distribution
    }

    fn likelihood(&self, posts: &Corpus) -> Result<Likelihood, Error> {
        Self::likelihood(self, posts)
    }
}
