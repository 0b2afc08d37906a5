use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::score::EMPTY;

/// The sentiment of a post. As a `usize` it indexes [`Reading::log_probabilities`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sentiment {
    /// It complains, grieves or condemns.
    Negative,
    /// It shows no sentiment.
    Neutral,
    /// It praises, thanks or rejoices.
    Positive,
}

impl Sentiment {
    /// The three, in order.
    pub const ALL: [Self; 3] = [Self::Negative, Self::Neutral, Self::Positive];

    /// `negative`, `neutral` or `positive`.
    pub fn name(self) -> &'static str {
        ["negative", "neutral", "positive"][self as usize]
    }
}

impl fmt::Display for Sentiment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Parses a [`name`](Sentiment::name) or its first three letters, in any letter case.
impl std::str::FromStr for Sentiment {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let is_named =
            |name: &str| [name, &name[..3]].iter().any(|name| name.eq_ignore_ascii_case(text.trim()));
        Self::ALL
            .into_iter()
            .find(|one| is_named(one.name()))
            .ok_or_else(|| Error::UnknownSentiment(text.into()))
    }
}

/// What a post's terms say of its sentiment, were the three sentiments equally common.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reading {
    /// The log-odds of positive against negative. It is 0 for a post with no known term.
    pub polarity: f32,
    /// The log-odds of either of those against neutral.
    pub subjectivity: f32,
    /// False for a post in a language that neither the lexicon nor labels have taught, unless it has an emoticon or
    /// an emoji. Such a post has no sentiment: the other fields are those of an empty post.
    #[serde(default = "yes")]
    pub is_readable: bool,
}

fn yes() -> bool {
    true
}

impl Reading {
    /// The reading of a post that says nothing.
    pub const EMPTY: Self = Self { polarity: EMPTY[0], subjectivity: EMPTY[1], is_readable: true };
    pub(crate) const UNREADABLE: Self = Self { is_readable: false, ..Self::EMPTY };

    /// The reading of a post whose sentiment is given.
    pub(crate) fn given(sentiment: Sentiment) -> Self {
        const CERTAIN: f32 = 20.0;
        let (polarity, subjectivity) = match sentiment {
            Sentiment::Negative => (-CERTAIN, CERTAIN),
            Sentiment::Neutral => (0.0, -CERTAIN),
            Sentiment::Positive => (CERTAIN, CERTAIN),
        };
        Self { polarity, subjectivity, is_readable: true }
    }

    /// The log-probabilities of negative, neutral and positive. All are finite.
    pub fn log_probabilities(&self) -> [f32; 3] {
        let [neutral, polar] = no_and_yes(self.subjectivity);
        let [negative, positive] = no_and_yes(self.polarity);
        [polar + negative, neutral, polar + positive]
    }

    /// The most probable sentiment. A tie is neutral, and so is a post that is not [readable](Self::is_readable).
    pub fn sentiment(&self) -> Sentiment {
        let [negative, neutral, positive] = self.log_probabilities();
        if positive > neutral.max(negative) {
            Sentiment::Positive
        } else if negative > neutral.max(positive) {
            Sentiment::Negative
        } else {
            Sentiment::Neutral
        }
    }
}

/// The log-probabilities of no and of yes.
fn no_and_yes(log_odds: f32) -> [f32; 2] {
    let likelier = -libm::log1pf(libm::expf(-log_odds.abs()));
    [likelier - log_odds.max(0.0), likelier + log_odds.min(0.0)]
}
