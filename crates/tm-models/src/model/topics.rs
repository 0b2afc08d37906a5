//! Topics for reading.

use std::fmt;

use serde::{Deserialize, Serialize};
use tm_corpus::is_hashtag;

use super::Model;
use super::ranking::Sets;
use crate::Sentiment;

/// A few posts with emoji do not speak for a topic.
const LEAST_READABLE: f64 = 0.2;

/// A topic, with its leading words and hashtags.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Topic<'a> {
    /// Its number, from 0.
    pub topic: usize,
    /// Its share of the corpus's posts, sentences or tokens: of whichever take topics.
    pub share: f64,
    /// Its words. Only those that occur in it are listed, so an empty topic has none.
    pub words: Vec<Entry<'a>>,
    /// Its hashtags.
    pub hashtags: Vec<Entry<'a>>,
    /// Its hashtags for each of its words.
    pub hashtag_ratio: f64,
    /// Its sentiment, if the model has any and can read that of a fifth of its posts.
    pub sentiment: Option<TopicSentiment<'a>>,
    /// Its [stability](Model::stability), unless it is from a single chain.
    pub stability: Option<f32>,
    /// The name that a person [gave](Model::name_topic) it.
    pub name: Option<&'a str>,
    /// Whether it is [hidden](Model::is_hidden).
    pub hidden: bool,
}

/// A word or a hashtag in a topic.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Entry<'a> {
    /// Its name.
    pub token: &'a str,
    /// Its probability there.
    pub probability: f64,
}

/// How people feel about a topic, and what they say.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TopicSentiment<'a> {
    /// The topic as a whole.
    pub polarity: Polarity,
    /// Its negative part.
    pub negative: Wording<'a>,
    /// Its neutral part, which is empty in a model with two labels.
    pub neutral: Wording<'a>,
    /// Its positive part.
    pub positive: Wording<'a>,
    /// The share of its posts whose sentiment cannot be read. The three parts leave them out.
    pub unreadable: f64,
}

/// The part of a topic that has one sentiment.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Wording<'a> {
    /// Its share of the topic.
    pub share: f64,
    /// Its words.
    pub words: Vec<Entry<'a>>,
    /// Its hashtags.
    pub hashtags: Vec<Entry<'a>>,
}

/// The sentiment of a topic as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Polarity {
    /// Its negative share is at least twice its positive one.
    Negative,
    /// At least two thirds of it is neutral, whatever the rest is.
    Neutral,
    /// None of the others.
    Mixed,
    /// Its positive share is at least twice its negative one.
    Positive,
}

impl Polarity {
    /// The polarity of so many negative, neutral and positive posts, or of such shares.
    pub fn of([negative, neutral, positive]: [f64; 3]) -> Self {
        match () {
            () if neutral >= 2.0 * (negative + positive) => Self::Neutral,
            () if positive >= 2.0 * negative => Self::Positive,
            () if negative >= 2.0 * positive => Self::Negative,
            () => Self::Mixed,
        }
    }
}

impl fmt::Display for Polarity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["negative", "neutral", "mixed", "positive"][*self as usize])
    }
}

/// How tokens are put in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ranking {
    /// By their probability.
    Probability,
    /// Chosen by `p sqrt(p / q)`, where `q` is their probability in the whole corpus, and then ordered by their
    /// probability `p`. Words that are common everywhere give way to the topic's own.
    Relevance,
    /// By `p ln(p / q)`, where `q` is their probability in the rest of the corpus; or, for one sentiment of a
    /// topic, in the rest of that topic. Tokens that are no commoner here than there are left out.
    Distinctiveness,
}

/// What to list of each topic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Listing {
    /// The most words, and the most hashtags. 10 by default.
    pub tokens: usize,
    /// The order of a topic's tokens: by probability, by default.
    pub ranking: Ranking,
    /// The order of the tokens of each of its sentiments: by distinctiveness, by default.
    pub sentiment_ranking: Ranking,
}

impl Default for Listing {
    fn default() -> Self {
        Self { tokens: 10, ranking: Ranking::Probability, sentiment_ranking: Ranking::Distinctiveness }
    }
}

impl Model {
    /// Every topic, in the order of their numbers, with ten words and ten hashtags.
    pub fn topics(&self) -> Vec<Topic<'_>> {
        self.list_topics(self.listing())
    }

    /// How [`topics`](Self::topics) lists them: by relevance, with each sentiment's tokens by distinctiveness.
    /// A model with the published parameters lists all by probability, as the papers do.
    pub fn listing(&self) -> Listing {
        match self.config().published {
            true => Listing { sentiment_ranking: Ranking::Probability, ..Listing::default() },
            false => Listing { ranking: Ranking::Relevance, ..Listing::default() },
        }
    }

    /// Every topic, in the order of their numbers.
    pub fn list_topics(&self, listing: Listing) -> Vec<Topic<'_>> {
        let (config, shares) = (self.config(), self.corpus_shares());
        let topics = config.topics;
        let whole = Sets::new(self, topics, 1, |component| self.topic_of(component));
        let part_of =
            |component| config.sentiment_of(component / topics) as usize * topics + self.topic_of(component);
        let parts = config.has_sentiment().then(|| Sets::new(self, 3 * topics, topics, part_of));
        let [mut words, mut hashtags] = whole.list(listing.tokens, listing.ranking);
        let mut parts = parts.map(|parts| parts.list(listing.tokens, listing.sentiment_ranking));
        let (ratios, readable) = (self.hashtag_ratios(), self.readable_part(&shares));

        let topic = |topic: usize| {
            let share = shares.column(topic).sum();
            let read = readable.column(topic).sum();
            let sentiment =
                parts.as_mut().filter(|_| read >= LEAST_READABLE * share).map(|[words, hashtags]| {
                    let by_label =
                        readable.column(topic).into_iter().map(|part| part / read.max(f64::MIN_POSITIVE));
                    let shares =
                        if self.lexicon_matched() { config.by_sentiment(by_label) } else { [0.0, 1.0, 0.0] };
                    let [negative, neutral, positive] = Sentiment::ALL.map(|sentiment| {
                        let set = sentiment as usize * topics + topic;
                        let (words, hashtags) =
                            (std::mem::take(&mut words[set]), std::mem::take(&mut hashtags[set]));
                        Wording { share: shares[sentiment as usize], words, hashtags }
                    });
                    let unreadable = (share - read) / share.max(f64::MIN_POSITIVE);
                    TopicSentiment { polarity: Polarity::of(shares), negative, neutral, positive, unreadable }
                });
            let (words, hashtags) = (std::mem::take(&mut words[topic]), std::mem::take(&mut hashtags[topic]));
            Topic {
                topic,
                share,
                words,
                hashtags,
                hashtag_ratio: ratios[topic],
                sentiment,
                stability: self.stability(topic),
                name: self.topic_name(topic),
                hidden: self.is_hidden(topic),
            }
        };
        (0..topics).map(topic).collect()
    }

    /// The ratio of equation 5's two values, with a topic's sentiments taken together and its repeats counted.
    fn hashtag_ratios(&self) -> Vec<f64> {
        let (estimates, topics) = (self.estimates(), self.topic_count());
        let components = estimates.spec().mixing.components();
        let prior = estimates.spec().kind_prior.as_ref().map_or([1.0, 0.0], |gamma| [gamma[0], gamma[1]]);
        let mut counts = vec![prior; topics];
        for (kind, component) in
            (0..self.dictionary().0.len()).flat_map(|kind| (0..components).map(move |at| (kind, at)))
        {
            counts[self.topic_of(component)][kind] += estimates.token_count(kind, component);
        }
        for (topic, [words, hashtags]) in counts.iter_mut().enumerate() {
            let repeats = self.topic_repeats(topic);
            (*words, *hashtags) = (*words + repeats.words, *hashtags + repeats.hashtags);
        }
        let among_words = (0..).zip(self.words().iter()).filter(|(_, name)| is_hashtag(name));
        for (id, _) in among_words {
            estimates.occurrences(0, id, |component, count| {
                if component < components {
                    let [words, hashtags] = &mut counts[self.topic_of(component)];
                    (*words, *hashtags) = (*words - count, *hashtags + count);
                }
            });
        }
        counts.iter().map(|[words, hashtags]| hashtags / words).collect()
    }
}

/// One line, and one more for each side of its sentiment.
impl fmt::Display for Topic<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A name or a token cannot steer the terminal.
        let printable = |text: &str| text.replace(char::is_control, "\u{fffd}");
        let tokens = |f: &mut fmt::Formatter<'_>, words: &[Entry<'_>], hashtags: &[Entry<'_>]| {
            for entry in words.iter().chain(hashtags.iter().take(words.len().div_ceil(3).max(3))) {
                write!(f, " {}", printable(entry.token))?;
            }
            Ok(())
        };
        write!(f, "topic {}", self.topic)?;
        self.name.iter().try_for_each(|name| write!(f, " \"{}\"", printable(name)))?;
        write!(f, " ({:.1}%", 100.0 * self.share)?;
        self.sentiment.iter().try_for_each(|sentiment| write!(f, ", {}", sentiment.polarity))?;
        if let Some(sentiment) = self.sentiment.as_ref().filter(|sentiment| sentiment.unreadable >= 0.05) {
            write!(f, " in the {:.0}% that can be read", 100.0 * (1.0 - sentiment.unreadable))?;
        }
        self.stability.iter().try_for_each(|stability| write!(f, ", stability {stability:.2}"))?;
        write!(f, "):")?;
        tokens(f, &self.words, &self.hashtags)?;
        for (sign, part) in self.sentiment.iter().flat_map(|of| [('+', &of.positive), ('-', &of.negative)]) {
            if part.share >= 0.005 && !self.words.is_empty() {
                write!(f, "\n  {sign} {:>3.0}%", 100.0 * part.share)?;
                tokens(f, &part.words, &part.hashtags)?;
            }
        }
        Ok(())
    }
}
