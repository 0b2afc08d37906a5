//! Every score of one model on held-out posts.

use serde::{Deserialize, Serialize};
use tm_corpus::Corpus;
use tm_models::{Document, Likelihood, Model};

use super::{EvaluationError, LabelScores, Labels, TopicQuality};
use crate::error::at_least;
use crate::{Error, Estimator, Perplexity, Windows};

/// Scores models on posts that they were not trained on.
///
/// ```
/// use tm_corpus::{Corpus, sample};
/// use tm_eval::{Estimator, Evaluator};
///
/// let (train, test) = Corpus::from_texts(sample::generate(2_000, 1))?.split_by_post(0.1, 0)?;
/// let evaluator = Evaluator::new(&test).reference(&train);
/// let one = evaluator.evaluate(&tm_models::Mtm::params(1).fit(&train)?)?;
/// let nine = evaluator.evaluate(&tm_models::Mtm::params(9).fit(&train)?)?;
/// assert!(nine.perplexity < one.perplexity && nine.tokens == one.tokens);
/// assert_eq!((nine.estimator, nine.known_author_posts), (Estimator::Exact, Some(200)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Evaluator<'a> {
    posts: &'a Corpus,
    reference: &'a Corpus,
    labels: Option<Labels>,
    top_words: usize,
    windows: Windows,
    particles: usize,
}

/// How well a model does on some posts. It serialises as the flat object that `microtopic eval --json` prints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The perplexity of the posts. Lower is better.
    pub perplexity: f64,
    /// How their likelihood was found.
    pub estimator: Estimator,
    /// The words and hashtags that were scored.
    pub tokens: usize,
    /// Those left out because the model does not know them.
    pub unknown_tokens: usize,
    /// The posts.
    pub posts: usize,
    /// The posts that started from what the model knows of their named author, which lowers perplexity. It is
    /// `None` if the model's document is not the author.
    pub known_author_posts: Option<usize>,
    /// Coherence and diversity, unless no topic has two words.
    #[serde(flatten, with = "super::fields::optional_quality")]
    pub quality: Option<TopicQuality>,
    /// The match with the labels, if any were given.
    #[serde(flatten)]
    pub labels: Option<LabelScores>,
}

/// The main scores, where there are any. Each suits [`Candidate::spread`](crate::Candidate::spread).
impl Evaluation {
    /// The mean NPMI of the topics.
    pub fn coherence(&self) -> Option<f64> {
        Some(self.quality.as_ref()?.coherence.npmi)
    }

    /// Their mean C_v.
    pub fn c_v(&self) -> Option<f64> {
        Some(self.quality.as_ref()?.window_coherence.c_v)
    }

    /// Their mean NPMI in a sliding window.
    pub fn c_npmi(&self) -> Option<f64> {
        Some(self.quality.as_ref()?.window_coherence.c_npmi)
    }

    /// The diversity of their top words.
    pub fn diversity(&self) -> Option<f64> {
        Some(self.quality.as_ref()?.diversity)
    }

    /// The accuracy of the sentiments, if the labels are sentiments.
    pub fn accuracy(&self) -> Option<f64> {
        let Some(LabelScores::Sentiments { confusion, .. }) = &self.labels else { return None };
        Some(confusion.accuracy())
    }

    /// The NMI of the topics, if the labels are classes.
    pub fn nmi(&self) -> Option<f64> {
        let Some(LabelScores::Classes { clustering, .. }) = &self.labels else { return None };
        Some(clustering.nmi)
    }
}

impl<'a> Evaluator<'a> {
    /// Scores every post of a corpus that was split from the training corpus, or built with
    /// [`Model::corpus_builder`].
    pub fn new(posts: &'a Corpus) -> Self {
        Self {
            posts,
            reference: posts,
            labels: None,
            top_words: 10,
            windows: Windows::default(),
            particles: 32,
        }
    }

    /// The posts in which coherence looks for words that meet; by default, the scored ones. It takes many.
    pub fn reference(mut self, reference: &'a Corpus) -> Self {
        self.reference = reference;
        self
    }

    /// The labels of the scored posts. No model sees them.
    pub fn labels(mut self, labels: Labels) -> Self {
        self.labels = Some(labels);
        self
    }

    /// How many words of each topic coherence and diversity take, from 2 to 1,000. The default is 10.
    pub fn top_words(mut self, n: usize) -> Self {
        self.top_words = n;
        self
    }

    /// The sliding windows of C_v and of NPMI. The defaults are gensim's.
    pub fn windows(mut self, windows: Windows) -> Self {
        self.windows = windows;
        self
    }

    /// The particles where the likelihood is not exact, from 1 to 4,096. The default is 32.
    pub fn particles(mut self, particles: usize) -> Self {
        self.particles = particles;
        self
    }

    /// Scores `model`, on rayon's current pool. The result does not depend on the threads.
    ///
    /// # Errors
    ///
    /// A setting is out of range, there are no posts, they were not cleaned as the model's were, the model knows none of their
    /// tokens, or as for [`Labels::score`].
    pub fn evaluate(&self, model: &Model) -> Result<Evaluation, EvaluationError> {
        self.check()?;
        let posts = self.posts;
        let perplexity = Perplexity::try_from(model.likelihood_with(posts, self.particles, 0)?)?;
        if perplexity.tokens() == 0 {
            return Err(EvaluationError::NothingKnown { posts: posts.len() });
        }
        Ok(Evaluation {
            perplexity: perplexity.value()?,
            estimator: perplexity.estimator().clone(),
            tokens: perplexity.tokens(),
            unknown_tokens: perplexity.unknown_tokens(),
            posts: posts.len(),
            known_author_posts: (model.document() == Document::Author)
                .then(|| known_author_posts(model, posts)),
            quality: TopicQuality::with_windows(model, self.reference, self.top_words, self.windows)?,
            labels: self.labels.as_ref().map(|labels| labels.score(model, posts)).transpose()?,
        })
    }

    /// Refuses what no model could be scored on, so that none is trained in vain.
    pub(super) fn check(&self) -> Result<(), EvaluationError> {
        at_least(1, "posts to score", self.posts.len())?;
        at_least(1, "reference posts", self.reference.len())?;
        self.windows.check()?;
        self.labels.as_ref().map_or(Ok(()), Labels::check)
    }
}

fn known_author_posts(model: &Model, posts: &Corpus) -> usize {
    let is_known = |author: &str| !author.is_empty() && model.authors().id(author).is_some();
    let known: Vec<bool> = posts.authors().iter().map(is_known).collect();
    posts.posts().filter(|post| known[post.author() as usize]).count()
}

/// The perplexity of any [`TopicModel`](tm_models::TopicModel), from its likelihood.
impl TryFrom<Likelihood> for Perplexity {
    type Error = Error;

    fn try_from(likelihood: Likelihood) -> Result<Self, Error> {
        let Likelihood { log_likelihood, tokens, unknown_tokens, particles } = likelihood;
        let mut perplexity =
            Self::new(particles.map_or(Estimator::Exact, |particles| Estimator::LeftToRight { particles }));
        perplexity.add(log_likelihood, tokens as usize, unknown_tokens as usize)?;
        Ok(perplexity)
    }
}
