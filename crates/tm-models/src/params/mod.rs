//! The builder from which every model is trained.

mod check;
mod flags;

use std::fmt;
use std::sync::Arc;

use tm_corpus::{Corpus, Lexicon};
use tm_gibbs::{Grain, Learn, Learning, Schedule, SimdLevel};

use crate::config::{ModelConfig, Priors, SentimentPrior, TrainingConfig};
use crate::{
    Checkpoint, Definition, Document, Error, Model, Prior, PriorLearning, Sentiment, Site, Trainer, Weighting,
};

/// Twitter-LDA's prior on the choice between the background and the topic.
const BACKGROUND_PRIOR: f64 = 20.0;
/// Priors fitted to a handful of posts grow until all the posts look alike.
const LEAST_TOKENS_TO_LEARN: u64 = 3_000;

/// A model's parameters, checked when training starts.
///
/// They come from a family ([`Mstm::params`](crate::Mstm::params), [`Mstm::paper`](crate::Mstm::paper)), from a
/// [`Definition`] of your own, or from a trained model ([`Model::updating`], [`Model::continuing`]). Where priors are learned, the ones given here
/// are where learning starts.
///
/// ```
/// use tm_corpus::{Corpus, sample};
/// use tm_models::{Document, Lda};
///
/// let corpus = Corpus::from_texts(sample::generate(500, 1))?;
/// let params = Lda::params(9).document(Document::Author).alpha(0.5).fixed_priors().sweeps(20).seed(3);
/// assert_eq!(params.fit(&corpus)?.trace().len(), 20);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Params {
    pub(crate) config: ModelConfig,
    pub(crate) training: TrainingConfig,
    pub(crate) priors: Priors,
    pub(crate) origin: Origin,
    pub(crate) lexicon: Option<Lexicon>,
    pub(crate) grammar: tm_sentiment::Settings,
    pub(crate) known_sentiments: Vec<Option<Sentiment>>,
    /// Whether the number of topics is only the fewest that the run may choose.
    pub(crate) chooses_topics: bool,
    /// Whether the run is to leave empty the topics that it does not need, which a search would fill.
    pub(crate) topics_are_a_ceiling: bool,
    /// The most topics that an update adds.
    pub(crate) new_topics: usize,
    /// Whether the caller chose to learn priors, which an update otherwise keeps.
    pub(crate) asks_to_learn: bool,
    /// Whether the run is one that a checkpoint of format 1 holds.
    pub(crate) is_format_1: bool,
    pub(crate) weighting: Option<Arc<dyn Weighting>>,
    pub(crate) vectors: Option<crate::Vectors>,
    pub(crate) threads: Option<usize>,
    pub(crate) simd: SimdLevel,
}

/// What training starts from.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    Nothing,
    /// A model whose counts stay, times `keep`, under those of the new posts.
    Updating {
        model: Model,
        keep: f64,
    },
    /// A model that only says where the posts start.
    Continuing {
        model: Model,
    },
}

impl Origin {
    pub fn model(&self) -> Option<&Model> {
        match self {
            Self::Nothing => None,
            Self::Updating { model, .. } | Self::Continuing { model } => Some(model),
        }
    }
}

impl Params {
    /// See [`Definition::paper`].
    pub(crate) fn plain(definition: Definition, topics: usize) -> Self {
        let (labels, sentiment) = match definition.sentiment {
            Some(_) => (2, SentimentPrior::Lexicon { own: 0.9, other: 0.05 }),
            None => (1, SentimentPrior::None),
        };
        let (document, topics_are_a_ceiling) = (Document::Post, definition.hierarchical);
        let config = ModelConfig {
            definition,
            topics,
            labels,
            published: true,
            document,
            sentiment,
            background: None,
        };
        let training = TrainingConfig {
            seed: 0,
            sweeps: Some(800),
            samples: 1,
            explores: false,
            schedule: Schedule::Auto,
            priors: None,
            least_tokens_to_learn: 0,
            concentration: 1.0,
        };
        let priors = Priors {
            alpha: None,
            beta: 0.01.into(),
            epsilon: None,
            kinds: 5.0.into(),
            labels: None,
            seed_words: Vec::new(),
        };
        Self {
            config,
            training,
            priors,
            origin: Origin::Nothing,
            lexicon: None,
            grammar: tm_sentiment::Settings::default(),
            known_sentiments: Vec::new(),
            chooses_topics: false,
            topics_are_a_ceiling,
            new_topics: 0,
            asks_to_learn: false,
            is_format_1: false,
            weighting: None,
            vectors: None,
            threads: None,
            simd: SimdLevel::default(),
        }
    }

    /// Turns published settings into this library's defaults, which learn so much of `alpha` and of the priors on
    /// `tokens`, and all of the other priors. Training stops when it has converged, estimates average over the last
    /// states, and repeats teach once. Topics are found without regard to sentiment, which is read from the evidence
    /// of a lexicon adapted to the corpus.
    pub fn with_defaults(mut self, alpha: Learn, tokens: Learn) -> Self {
        let Self { config, training, .. } = &mut self;
        let learning = Learning { alpha, labels: Learn::Each, tokens, kinds: Learn::Each };
        training.priors = Some(PriorLearning { learning, after: 10, every: 10 });
        training.least_tokens_to_learn = LEAST_TOKENS_TO_LEARN;
        (training.sweeps, training.samples) = (None, 10);
        (training.explores, config.published) = (config.definition.grain() == Grain::Bag, false);
        if config.has_sentiment() {
            (config.labels, config.sentiment) = (3, SentimentPrior::AfterTopics);
        }
        self
    }

    /// As many topics as `corpus` has posts to fill, and no more than a person will read: a third of the square
    /// root of the posts that are trained on, from 2 to 50. Where the number is only a ceiling, three times that.
    pub fn suggested_topics(&self, corpus: &Corpus) -> usize {
        let repeats = if self.config.published { 0 } else { corpus.repeats().iter().count() };
        let posts = corpus.posts().filter(|post| post.is_trained()).count() - repeats;
        (posts.isqrt() / 3).clamp(2, 50) * if self.config.definition.hierarchical { 3 } else { 1 }
    }

    /// Lets the run choose the number of topics, and takes the number given as the fewest. Where a post has one topic,
    /// it is the number that fits the corpus best, up to 100, and does not depend on the seed. Elsewhere it is the
    /// [suggested](Self::suggested_topics) one.
    ///
    /// ```
    /// let corpus = tm_corpus::Corpus::from_texts(tm_corpus::sample::generate(3_000, 1))?;
    /// let [one, other] = [1, 2].map(|seed| tm_models::Mtm::params(2).choose_topics().seed(seed).fit(&corpus));
    /// assert_eq!(one?.topic_count(), other?.topic_count());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn choose_topics(mut self) -> Self {
        self.chooses_topics = true;
        self
    }

    pub(crate) fn has_one_topic_a_post(&self) -> bool {
        self.config.site() == Site::Post && !self.is_format_1
    }

    /// Whether the run starts from a consensus of chains. Their topics must have no roles but those of seed words.
    pub(crate) fn searches(&self) -> bool {
        self.has_one_topic_a_post()
            && self.training.explores
            && self.training.sweeps.is_none()
            && self.origin.model().is_none()
            && self.weighting.is_none()
            && self.priors.alpha.as_ref().is_none_or(Prior::is_symmetric)
            && !self.topics_are_a_ceiling
            && !matches!(self.config.sentiment, SentimentPrior::Lexicon { .. })
    }

    /// What these parameters meant when checkpoints had format 1: repeats were trained on, updates learned their
    /// priors, and the defaults sampled topics and sentiments together.
    pub(crate) fn as_in_format_1(&self) -> Self {
        let params = Self { is_format_1: true, asks_to_learn: true, ..self.clone() };
        if self.config.sentiment == SentimentPrior::AfterTopics {
            params.evidence_strength(16.0)
        } else {
            params
        }
    }

    /// Trains a model to the end.
    ///
    /// # Errors
    /// If a parameter is out of range or does not suit the model or the corpus, if the corpus has no token to
    /// learn from, or if it passes a limit of the engine.
    pub fn fit(&self, corpus: &Corpus) -> Result<Model, Error> {
        let mut trainer = self.start(corpus)?;
        while trainer.step()?.is_some() {}
        trainer.finish()
    }

    /// Starts a run that can be stepped, watched, saved and stopped.
    ///
    /// # Errors
    /// As [`fit`](Self::fit).
    pub fn start<'a>(&self, corpus: &'a Corpus) -> Result<Trainer<'a>, Error> {
        self.check()?;
        Trainer::new(self, corpus, None)
    }

    /// Takes up a run of these parameters on this corpus. It ends in the same model, byte for byte, as if it
    /// had not stopped.
    ///
    /// # Errors
    /// As [`fit`](Self::fit), or if the checkpoint is of [another run](Error::OtherRun).
    pub fn resume<'a>(&self, corpus: &'a Corpus, checkpoint: Checkpoint) -> Result<Trainer<'a>, Error> {
        self.check()?;
        Trainer::new(self, corpus, Some(checkpoint))
    }

    /// The seed, 0 by default. With the corpus and the other parameters it fixes the model.
    pub fn seed(mut self, seed: u64) -> Self {
        self.training.seed = seed;
        self
    }

    /// Makes exactly so many sweeps, instead of stopping when training has converged.
    pub fn sweeps(mut self, sweeps: u64) -> Self {
        self.training.sweeps = Some(sweeps);
        self
    }

    /// Averages the estimates over up to so many of the last states.
    pub fn samples(mut self, samples: u64) -> Self {
        self.training.samples = samples;
        self
    }

    /// Uses so many threads of its own instead of rayon's current pool. The model does not depend on it.
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = Some(threads);
        self
    }

    /// When a sweep applies its moves.
    pub fn schedule(mut self, schedule: Schedule) -> Self {
        self.training.schedule = schedule;
        self
    }

    /// The instructions that training uses. The model does not depend on it.
    pub fn simd(mut self, level: SimdLevel) -> Self {
        self.simd = level;
        self
    }

    /// What has its own proportions of topics.
    pub fn document(mut self, document: Document) -> Self {
        self.config.document = document;
        self
    }

    /// Whether common words may come from a background instead of a topic. Not for LDA, JST or HDP.
    pub fn background(mut self, background: bool) -> Self {
        self.config.background = background.then_some(BACKGROUND_PRIOR);
        self
    }

    /// The prior on a document's topics: a value for each topic, or for each label and topic in JST and ASUM.
    pub fn alpha(mut self, alpha: impl Into<Prior>) -> Self {
        self.priors.alpha = Some(alpha.into());
        self
    }

    /// The prior on a topic's words: a value for each of [`Corpus::words`].
    pub fn beta(mut self, beta: impl Into<Prior>) -> Self {
        self.priors.beta = beta.into();
        self
    }

    /// The prior on a topic's hashtags: a value for each of [`Corpus::hashtags`]. By default, the mean of beta.
    pub fn epsilon(mut self, epsilon: impl Into<Prior>) -> Self {
        self.priors.epsilon = Some(epsilon.into());
        self
    }

    /// In MTM and MSTM, gamma: the prior on a topic's proportions of words and of hashtags, in that order.
    pub fn kind_prior(mut self, gamma: impl Into<Prior>) -> Self {
        self.priors.kinds = gamma.into();
        self
    }

    /// The prior on sentiments, a value for each label: lambda in MSTM, gamma in JST and ASUM. It has a
    /// say only where sentiments are sampled, which by default they are not.
    pub fn sentiment_prior(mut self, prior: impl Into<Prior>) -> Self {
        self.priors.labels = Some(prior.into());
        self
    }

    /// In HDP, gamma: how readily it uses more topics. 1 by default.
    pub fn concentration(mut self, gamma: f64) -> Self {
        self.training.concentration = gamma;
        self
    }

    /// Which priors are learned, and when, however small the corpus. Without this an update learns none.
    pub fn learn_priors(mut self, learning: PriorLearning) -> Self {
        (self.training.priors, self.training.least_tokens_to_learn) = (Some(learning), 0);
        self.asks_to_learn = true;
        self
    }

    /// Which priors are learned and when, as it stands.
    pub fn prior_learning(&self) -> Option<PriorLearning> {
        self.training.priors
    }

    /// Learns no prior.
    pub fn fixed_priors(mut self) -> Self {
        self.training.priors = None;
        self
    }

    /// Multiplies each topic's probability for each post by a weight of your own. Topics then have fixed roles, so
    /// the run does not start with more of them, and repeats are trained on.
    pub fn weighting(mut self, weighting: impl Weighting) -> Self {
        self.weighting = Some(Arc::new(weighting));
        self
    }

    /// Lets an [update](Model::updating) add up to so many topics, for themes whose words the model has seldom seen.
    /// They are numbered after the old ones.
    pub fn new_topics(mut self, most: usize) -> Self {
        self.new_topics = most;
        self
    }

    /// Steers `topic` towards these words or hashtags. At least one must be in the corpus.
    pub fn seed_words(mut self, topic: usize, words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.priors.seed_words.extend(words.into_iter().map(|word| (topic, word.into())));
        self
    }

    /// The number of sentiment labels. The first is negative, the last positive, and any others neutral.
    pub fn sentiments(mut self, labels: usize) -> Self {
        self.config.labels = labels;
        self
    }

    /// A sentiment lexicon, instead of the built-in English one.
    pub fn lexicon(mut self, lexicon: Lexicon) -> Self {
        self.lexicon = Some(lexicon);
        self
    }

    /// Ties sentiment to the lexicon as the papers do: a lexicon word's prior is multiplied by `own` under its
    /// sentiment, and by `other` under the rest.
    pub fn lexicon_priors(mut self, own: f64, other: f64) -> Self {
        self.config.sentiment = SentimentPrior::Lexicon { own, other };
        self
    }

    /// The negators, intensifiers and contrast words of the lexicon's language.
    pub fn grammar(mut self, grammar: tm_sentiment::Settings) -> Self {
        self.grammar = grammar;
        self
    }

    /// The sentiment of those posts of the corpus for which it is known, one entry for each post.
    pub fn known_sentiments(mut self, sentiments: impl IntoIterator<Item = Option<Sentiment>>) -> Self {
        self.known_sentiments = sentiments.into_iter().collect();
        self
    }

    /// A sentence encoder's vectors of the corpus's posts, which teach the model what its words mean.
    pub fn vectors(mut self, vectors: crate::Vectors) -> Self {
        self.vectors = Some(vectors);
        self
    }

    /// Samples topics and sentiments together, with the evidence of a post's sentiment weighing so much against the
    /// topics' words. A topic's sides can then drift to different subjects, which by default they cannot. With the
    /// published parameters, evidence takes the place of the lexicon's priors.
    pub fn evidence_strength(mut self, strength: f32) -> Self {
        self.config.sentiment = SentimentPrior::Evidence { strength };
        self
    }
}

impl fmt::Debug for Params {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { config, training, origin, .. } = self;
        let mut params = f.debug_struct("Params");
        params
            .field("config", config)
            .field("training", training)
            .field("origin", origin)
            .finish_non_exhaustive()
    }
}
