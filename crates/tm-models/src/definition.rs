//! What a model is, apart from its settings.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use tm_gibbs::Grain;

use crate::Params;

/// The structure of a model: what takes a topic, and what else it draws. It is saved with a trained model, so any
/// program can open one.
///
/// Each of the built-in [families](crate::Family) is a definition and some settings. One of your own gets all that
/// they get:
///
/// ```
/// use tm_corpus::{Corpus, sample};
/// use tm_models::{Definition, Document, Site};
///
/// // One topic for each pair of words, with one set of proportions: the biterm topic model.
/// let biterm = Definition::new("biterm", Site::WordPair).params(9).document(Document::Corpus);
/// let model = biterm.sweeps(30).fit(&Corpus::from_texts(sample::generate(500, 1))?)?;
/// assert_eq!((model.definition().name.as_ref(), model.topics().len()), ("biterm", 9));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[must_use]
pub struct Definition {
    /// What tables and reports call it.
    pub name: Cow<'static, str>,
    /// What takes one topic.
    pub site: Site,
    /// Whether hashtags have a vocabulary of their own. Otherwise they are words.
    pub hashtags_apart: bool,
    /// How a site comes by its sentiment, if it has one.
    pub sentiment: Option<SentimentOrder>,
    /// Whether, under [lexicon priors](Params::lexicon_priors), a site must take the sentiment of most of its
    /// lexicon words.
    pub lexicon_decides: bool,
    /// Whether the number of topics is only a ceiling, with alpha drawn from a Dirichlet process between sweeps.
    pub hierarchical: bool,
}

/// What takes one topic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Site {
    /// A whole post.
    Post,
    /// Each sentence, where the post is the [document](crate::Document). Otherwise a post is one sentence.
    Sentence,
    /// Each token.
    Token,
    /// Each pair of tokens that are fewer than 15 apart, and a post's only token.
    WordPair,
}

/// Which of a site's topic and sentiment is drawn first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SentimentOrder {
    /// A document has proportions of topics, and a topic has proportions of sentiments.
    TopicFirst,
    /// A document has proportions of sentiments, and of topics within each.
    SentimentFirst,
}

impl Definition {
    /// A model with topics alone, in which hashtags are words.
    pub fn new(name: impl Into<Cow<'static, str>>, site: Site) -> Self {
        let name = name.into();
        Self {
            name,
            site,
            hashtags_apart: false,
            sentiment: None,
            lexicon_decides: false,
            hierarchical: false,
        }
    }

    /// Sets [`hashtags_apart`](Self::hashtags_apart). Each topic then also has its own rate of hashtags.
    pub fn with_hashtags_apart(self) -> Self {
        Self { hashtags_apart: true, ..self }
    }

    /// Sets [`sentiment`](Self::sentiment).
    pub fn with_sentiment(self, order: SentimentOrder) -> Self {
        Self { sentiment: Some(order), ..self }
    }

    /// Sets [`lexicon_decides`](Self::lexicon_decides).
    pub fn with_deciding_lexicon(self) -> Self {
        Self { lexicon_decides: true, ..self }
    }

    /// Sets [`hierarchical`](Self::hierarchical).
    pub fn with_hierarchy(self) -> Self {
        Self { hierarchical: true, ..self }
    }

    /// Plain collapsed Gibbs sampling with so many topics, to which a paper's settings can be added: each post is a
    /// document, every post is trained on, alpha follows JST's rule, beta is 0.01, nothing is learned, and the
    /// estimates are those of the 800th sweep.
    pub fn paper(self, topics: usize) -> Params {
        Params::plain(self, topics)
    }

    /// The same with alpha 0.1 and [the defaults](Params::with_defaults), learning alpha and the scale of beta.
    pub fn params(self, topics: usize) -> Params {
        self.paper(topics).alpha(0.1).with_defaults(crate::Learn::Each, crate::Learn::Scale)
    }

    pub(crate) fn grain(&self) -> Grain {
        if self.site == Site::Token { Grain::Token } else { Grain::Bag }
    }
}
