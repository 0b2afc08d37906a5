//! The topic and sentiment of new posts.

use std::convert::Infallible;

use serde::{Deserialize, Serialize};
use tm_corpus::{Post, Scratch, Term, pipeline};
use tm_sentiment::Reading;

use super::Model;
use crate::config::SentimentPrior;
use crate::dictionary::Encoded;
use crate::{Error, Sentiment};

const FITS: &str = "a model's dictionary and its estimates are checked to have the same vocabularies";

/// What a model makes of a post. It is a pure function of the two. It is serialised with the fields that
/// `microtopic infer` prints, and then the rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "InferenceRow", into = "InferenceRow")]
#[non_exhaustive]
pub struct Inference {
    /// The most probable topic.
    pub topic: usize,
    /// Its probability. In a model that has [stability](Model::stability) it is calibrated: the chance that a run with
    /// another seed gives the post the matching topic.
    pub topic_probability: f32,
    /// Every topic's probability. Where tokens or sentences take topics, it is the mean over them. A post with
    /// no known token has its author's or the corpus's shares.
    pub distribution: Vec<f32>,
    /// Its words and hashtags that the model knows.
    pub known_tokens: usize,
    /// Those that it does not.
    pub unknown_tokens: usize,
    /// Its sentiment, if the model has any and [reads](Model::reads) its language or its emoji.
    pub sentiment: Option<PostSentiment>,
}

/// The sentiment of a post.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PostSentiment {
    /// The most probable of the three.
    pub label: Sentiment,
    /// The probability of positive against negative.
    pub positive: f32,
    /// The probabilities of negative, neutral and positive.
    pub probabilities: [f32; 3],
}

#[derive(Serialize, Deserialize)]
struct InferenceRow {
    topic: usize,
    topic_probability: f32,
    known_tokens: usize,
    sentiment: Option<Sentiment>,
    positive: Option<f32>,
    #[serde(default)]
    distribution: Vec<f32>,
    #[serde(default)]
    unknown_tokens: usize,
    sentiment_probabilities: Option<[f32; 3]>,
}

impl From<Inference> for InferenceRow {
    fn from(inference: Inference) -> Self {
        let Inference { topic, topic_probability, distribution, known_tokens, unknown_tokens, sentiment } =
            inference;
        let (positive, sentiment_probabilities) = sentiment.map(|it| (it.positive, it.probabilities)).unzip();
        let sentiment = sentiment.map(|it| it.label);
        Self {
            topic,
            topic_probability,
            known_tokens,
            sentiment,
            positive,
            distribution,
            unknown_tokens,
            sentiment_probabilities,
        }
    }
}

impl From<InferenceRow> for Inference {
    fn from(row: InferenceRow) -> Self {
        let InferenceRow { topic, topic_probability, known_tokens, distribution, unknown_tokens, .. } = row;
        let sentiment = row.sentiment.zip(row.positive).map(|(label, positive)| {
            let certain = Sentiment::ALL.map(|one| f32::from(one == label));
            PostSentiment { label, positive, probabilities: row.sentiment_probabilities.unwrap_or(certain) }
        });
        Self { topic, topic_probability, distribution, known_tokens, unknown_tokens, sentiment }
    }
}

impl Model {
    /// The topic and sentiment of a text with no author. For many, an [`inferencer`](Self::inferencer) is quicker.
    pub fn infer(&self, text: &str) -> Inference {
        self.inferencer().infer(text, None).clone()
    }

    /// The topic and sentiment of a post, given what the model knows of its author.
    pub fn infer_post(&self, post: &Post) -> Inference {
        self.inferencer().infer(&post.text, post.author.as_deref()).clone()
    }

    /// The topic and sentiment of each of some texts or [`Post`]s, in order, on rayon's current pool.
    pub fn infer_all(&self, posts: impl IntoIterator<Item = impl Into<Post>>) -> Vec<Inference> {
        let (posts, mut all) = (posts.into_iter().map(|post| Ok::<_, Infallible>(post.into())), Vec::new());
        let Ok(()) = self.infer_stream(posts, |_, inference| {
            all.push(inference);
            Ok(())
        });
        all
    }

    /// The same for a stream of any length, such as a [`Reader`](tm_corpus::Reader), in constant memory. `visit` gets
    /// each post with its inference, in order.
    ///
    /// # Errors
    /// The first error of `visit`, or that of `posts` once the posts before it have been visited.
    pub fn infer_stream<E>(
        &self,
        posts: impl IntoIterator<Item = Result<Post, E>>,
        visit: impl FnMut(Post, Inference) -> Result<(), E>,
    ) -> Result<(), E> {
        let infer = |inferencer: &mut Inferencer<'_>, post: &Post| {
            inferencer.infer(&post.text, post.author.as_deref()).clone()
        };
        pipeline::map_posts(posts, || self.inferencer(), infer, visit)
    }

    /// Working memory for inference, which then allocates nothing. Make one for each thread.
    pub fn inferencer(&self) -> Inferencer<'_> {
        Inferencer {
            model: self,
            engine: self.topic_estimates().inferencer(),
            scratch: Scratch::default(),
            encoded: Encoded::new(self.config()),
            inference: Inference::default(),
        }
    }
}

/// Infers one post after another.
///
/// ```
/// # use tm_corpus::{Corpus, sample};
/// use rayon::prelude::*;
///
/// # let model = tm_models::Mtm::params(9).fit(&Corpus::from_texts(sample::generate(2_000, 1))?)?;
/// let texts = ["my flight was delayed", "rain all day", "another flight, another airport"];
/// let topics: Vec<_> =
///     texts.par_iter().map_init(|| model.inferencer(), |reader, text| reader.infer(text, None).topic).collect();
/// assert!(topics[0] == topics[2] && topics[0] != topics[1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Inferencer<'a> {
    model: &'a Model,
    engine: tm_gibbs::Inferencer<'a>,
    scratch: Scratch,
    encoded: Encoded,
    inference: Inference,
}

impl std::fmt::Debug for Inferencer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Inferencer").field("model", self.model).finish_non_exhaustive()
    }
}

impl Inferencer<'_> {
    /// The topic and sentiment of a raw text. An author whom the model has not seen gets the corpus's shares.
    pub fn infer(&mut self, text: &str, author: Option<&str>) -> &Inference {
        let mut scratch = std::mem::take(&mut self.scratch);
        self.infer_terms(self.model.cleaner().clean(text, &mut scratch), author);
        self.scratch = scratch;
        &self.inference
    }

    /// The same for terms that the model's cleaner has made, such as those of a post in a corpus.
    pub fn infer_terms<'t>(
        &mut self,
        terms: impl Iterator<Item = Term<'t>> + Clone,
        author: Option<&str>,
    ) -> &Inference {
        self.infer_weighing(terms, author, None).expect(FITS)
    }

    /// As [`infer`](Self::infer), with each topic's probability multiplied by its place in `weights`, as a
    /// [`Weighting`](crate::Weighting) does in training. A weight of 0 rules a topic out.
    ///
    /// # Errors
    /// Unless there is a weight for each topic, none negative or infinite, and one above 0.
    pub fn infer_weighted(
        &mut self,
        text: &str,
        author: Option<&str>,
        weights: &[f32],
    ) -> Result<&Inference, Error> {
        let (mut scratch, labels) = (Scratch::default(), self.model.topic_estimates().spec().mixing.labels());
        self.infer_weighing(
            self.model.cleaner().clean(text, &mut scratch),
            author,
            Some(&weights.repeat(labels)),
        )
    }

    fn infer_weighing<'t>(
        &mut self,
        terms: impl Iterator<Item = Term<'t>> + Clone,
        author: Option<&str>,
        weights: Option<&[f32]>,
    ) -> Result<&Inference, Error> {
        let (model, topics) = (self.model, self.model.topic_count());
        let reading = self.encode(terms.clone());
        let is_readable = reading.is_none_or(|reading| reading.is_readable)
            && !model.sentiment_source().lacks_language(|| model.cleaner().languages(), terms);
        let log_probabilities = reading.as_ref().map(Reading::log_probabilities);
        let (context, units) = (model.context(author), self.encoded.units());
        let by_component = match weights {
            Some(weights) => self.engine.distribution_with(context, units, weights)?,
            None => self.engine.distribution(context, units)?,
        };

        let Inference { topic, topic_probability, distribution, known_tokens, unknown_tokens, sentiment } =
            &mut self.inference;
        sum_labels(by_component, topics, distribution);
        model.edits().add_up(distribution, |sum, part| (sum + part).min(1.0));
        *topic = likeliest(distribution);
        if let Some(consensus) =
            model.annex().consensus.as_ref().filter(|_| weights.is_none() && self.encoded.known > 0)
        {
            consensus.calibration.apply(distribution, *topic);
            model.edits().rule_out_merged(distribution);
        }
        *topic_probability = distribution[*topic];
        (*known_tokens, *unknown_tokens) = (self.encoded.known, self.encoded.unknown);
        *sentiment = (model.has_sentiment() && is_readable).then(|| {
            let by_label = by_component.chunks(topics).map(|label| sum(label).into());
            model.post_sentiment(model.config().by_sentiment(by_label), log_probabilities, *known_tokens)
        });
        Ok(&self.inference)
    }

    /// Theta for a document that is these terms, after `author`'s training posts where the author is the
    /// document: the posterior mean of its proportions of topics, which unlike a distribution includes the prior.
    pub fn theta<'t>(
        &mut self,
        terms: impl Iterator<Item = Term<'t>> + Clone,
        author: Option<&str>,
    ) -> &[f32] {
        self.encode(terms);
        let by_component =
            self.engine.proportions(self.model.context(author), self.encoded.units()).expect(FITS);
        sum_labels(by_component, self.model.topic_count(), &mut self.inference.distribution);
        self.model.edits().add_up(&mut self.inference.distribution, |sum, part| (sum + part).min(1.0));
        &self.inference.distribution
    }

    /// Returns the evidence's reading, in a model that follows evidence.
    fn encode<'t>(&mut self, terms: impl Iterator<Item = Term<'t>> + Clone) -> Option<Reading> {
        let dictionary = self.model.dictionary();
        self.encoded.fill(terms.clone().map(|term| dictionary.code(term)));
        let evidence = self.model.evidence()?;
        let mut reading = evidence.read(terms);
        // Stop words only colour other words.
        if self.encoded.known + self.encoded.unknown == 0 && reading.is_readable {
            reading = Reading::EMPTY;
        }
        if matches!(self.model.config().sentiment, SentimentPrior::Evidence { .. }) {
            self.encoded.tilt(reading.log_probabilities());
        }
        Some(reading)
    }
}

/// The place of the first of the highest `probabilities`.
pub(crate) fn likeliest(probabilities: &[f32]) -> usize {
    let top = highest(probabilities);
    probabilities.iter().position(|&probability| probability == top).unwrap_or(0)
}

pub(super) fn highest(probabilities: &[f32]) -> f32 {
    // Probabilities are ordered as their bits are, and those are compared a vector at a time.
    f32::from_bits(probabilities.iter().map(|p| p.to_bits() as i32).fold(0, i32::max) as u32)
}

/// Eight sums go side by side, so that no addition waits for the last.
fn sum(values: &[f32]) -> f32 {
    let (whole, rest) = values.as_chunks::<8>();
    let add = |sums: [f32; 8], values: &[f32; 8]| std::array::from_fn(|lane| sums[lane] + values[lane]);
    whole.iter().fold([0.0; 8], add).iter().chain(rest).sum()
}

pub(crate) fn sum_labels(by_component: &[f32], topics: usize, by_topic: &mut Vec<f32>) {
    let (first, others) = by_component.split_at(topics);
    first.clone_into(by_topic);
    for label in others.chunks(topics) {
        by_topic.iter_mut().zip(label).for_each(|(sum, probability)| *sum = (*sum + probability).min(1.0));
    }
}

impl Model {
    /// A post's sentiment, from its evidence or from the probabilities of its sites' labels.
    fn post_sentiment(
        &self,
        weights: [f64; 3],
        log_probabilities: Option<[f32; 3]>,
        known_tokens: usize,
    ) -> PostSentiment {
        let mut logs = weights.map(|weight| libm::log(weight) as f32);
        let present = Sentiment::ALL.map(|sentiment| self.config().label_of(sentiment).is_some());
        if !self.lexicon_matched() {
            logs = [f32::NEG_INFINITY, 0.0, f32::NEG_INFINITY];
        } else if let (Some(evidence), SentimentPrior::AfterTopics) =
            (log_probabilities, self.config().sentiment)
        {
            logs = [0, 1, 2].map(|at| if present[at] { evidence[at] } else { f32::NEG_INFINITY });
        } else if let (Some(log_probabilities), SentimentPrior::Evidence { strength }) =
            (log_probabilities, self.config().sentiment)
        {
            // The evidence weighed `strength` times over, so taking that root calibrates the result again. A label
            // that it ruled out keeps the evidence's own probability.
            let top =
                (0..3).filter(|&at| present[at]).map(|at| log_probabilities[at]).fold(f32::MIN, f32::max);
            for at in (0..3).filter(|&at| present[at]) {
                let tilt = strength * (log_probabilities[at] - top);
                let has_weight = known_tokens > 0 && tilt > libm::logf(2.0 * tm_gibbs::WEAKEST_TILT);
                let from_topics = if has_weight { logs[at].max(-80.0) - tilt } else { 0.0 };
                logs[at] = log_probabilities[at] + from_topics / strength;
            }
        }
        let top = logs.into_iter().fold(f32::MIN, f32::max);
        let weights = logs.map(|log| libm::expf(log - top));
        let probabilities @ [negative, neutral, positive] =
            weights.map(|weight| weight / weights.iter().sum::<f32>());
        let label = match () {
            () if known_tokens == 0 && log_probabilities.is_none() => Sentiment::Neutral,
            () if positive > negative.max(neutral) => Sentiment::Positive,
            () if negative > positive.max(neutral) => Sentiment::Negative,
            () => Sentiment::Neutral,
        };
        let positive = if logs[0] == logs[2] { 0.5 } else { 1.0 / (1.0 + libm::expf(logs[0] - logs[2])) };
        PostSentiment { label, positive, probabilities }
    }
}
