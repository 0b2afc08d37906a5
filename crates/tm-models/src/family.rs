//! The nine models, their published settings, and the defaults that replace them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tm_gibbs::{Grain, Learn, Learning, Schedule};

use crate::settings::{Course, Design, Guidance, Priors};
use crate::{Document, Error, Params, PriorLearning};

macro_rules! families {
    ($($(#[$doc:meta])* $family:ident = $name:literal,)*) => {
        /// Which model, as a value. Each also has a type of the same name, for `Mstm::params(50)`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Family {
            $($(#[$doc])* $family,)*
        }

        impl Family {
            /// Every model.
            pub const ALL: &[Self] = &[$(Self::$family),*];

            /// Its name on the command line.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$family => $name,)*
                }
            }
        }

        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct $family;

            impl $family {
                /// The default parameters for so many topics.
                pub fn params(topics: usize) -> Params {
                    Family::$family.params(topics)
                }

                /// The published parameters for so many topics.
                pub fn paper(topics: usize) -> Params {
                    Family::$family.paper(topics)
                }
            }
        )*
    };
}

// A saved model names its family by its place in this list: add to the end.
families! {
    /// The microblog topic model: one topic a post, proportions by author, and hashtags apart from words.
    Mtm = "mtm",
    /// The microblog sentiment topic model: [`Mtm`] with one sentiment a post.
    Mstm = "mstm",
    /// Latent Dirichlet allocation: one topic a token.
    Lda = "lda",
    /// Sentence-LDA: one topic a sentence.
    SentenceLda = "slda",
    /// The joint sentiment-topic model: one sentiment and topic a token.
    Jst = "jst",
    /// The aspect and sentiment unification model: one sentiment and topic a sentence.
    Asum = "asum",
    /// The Dirichlet multinomial mixture, also called GSDMM: one topic a post, and one set of proportions.
    Dmm = "dmm",
    /// Twitter-LDA: one topic a post, proportions by author, and a background for common words.
    TwitterLda = "twitter-lda",
    /// The hierarchical Dirichlet process: [`Lda`] that uses as many topics as it needs, up to the number given.
    Hdp = "hdp",
}

/// Twitter-LDA's prior on the choice between the background and the topic.
pub(crate) const BACKGROUND_PRIOR: f64 = 20.0;
/// Priors fitted to a handful of posts grow until all the posts look alike.
const LEAST_TOKENS_TO_LEARN: u64 = 3_000;

impl Family {
    /// The default parameters: priors are learned, training stops when it has converged, estimates average
    /// over the last states, and repeats teach once. Topics are found without regard to sentiment, which is read from
    /// the evidence of a lexicon adapted to the corpus.
    pub fn params(self, topics: usize) -> Params {
        let mut params = self.paper(topics);
        let (alpha, tokens) = match self {
            // Where the number of topics is a ceiling, these two would keep more of them in use than are needed.
            Self::Hdp => (Learn::Nothing, Learn::Scale),
            Self::Dmm => (Learn::Each, Learn::Nothing),
            Self::Lda | Self::Jst => (Learn::Each, Learn::Scale),
            // A learned alpha predicts tweets a little better, but turns topics into circles of authors.
            Self::Mtm | Self::Mstm => (Learn::Nothing, Learn::Each),
            _ => (Learn::Each, Learn::Each),
        };
        let learning = Learning { alpha, labels: Learn::Each, tokens, kinds: Learn::Each };
        params.course.priors = Some(PriorLearning { learning, after: 10, every: 10 });
        params.course.least_tokens_to_learn = LEAST_TOKENS_TO_LEARN;
        (params.course.sweeps, params.course.samples) = (None, 10);
        (params.course.explores, params.design.published) = (self.grain() == Grain::Bag, false);
        if self.has_sentiment() {
            params.design.labels = 3;
            params.design.guidance = Guidance::AfterTopics;
        }
        params
    }

    /// The parameters that the model's authors published, or released with their program.
    pub fn paper(self, topics: usize) -> Params {
        use Document::{Author, Corpus, Post};
        let lexicon = |own, other| Guidance::Lexicon { own, other };
        let (document, alpha, beta, labels, guidance) = match self {
            Self::Mtm => (Author, Some(1.0), 0.05, None, Guidance::None),
            Self::Mstm => (Author, Some(1.0), 0.05, Some(5.0), lexicon(0.09 / 0.05, 0.01 / 0.05)),
            Self::Lda => (Post, Some(0.1), 0.01, None, Guidance::None),
            Self::SentenceLda => (Post, Some(0.1), 0.001, None, Guidance::None),
            Self::Jst => (Post, None, 0.01, None, lexicon(0.9, 0.05)),
            // The published prior under the opposite label is 0. Training has another way to hold a sentence to
            // its label, and a new sentence with words of both signs must still have a probability.
            Self::Asum => (Post, Some(0.1), 0.001, Some(1.0), lexicon(0.1 / 0.001, 1e-7 / 0.001)),
            Self::Dmm => (Corpus, Some(0.1), 0.1, None, Guidance::None),
            Self::TwitterLda => (Author, Some(0.5), 0.01, None, Guidance::None),
            Self::Hdp => (Post, Some(1.0 / topics.max(1) as f64), 0.01, None, Guidance::None),
        };
        let refitted_alpha = Learning { alpha: Learn::Each, ..Learning::default() };
        let design = Design {
            family: self,
            published: true,
            topics,
            labels: if self.has_sentiment() { 2 } else { 1 },
            document,
            guidance,
            background: (self == Self::TwitterLda).then_some(BACKGROUND_PRIOR),
        };
        let course = Course {
            seed: 0,
            sweeps: Some(if self == Self::Dmm { 30 } else { 800 }),
            samples: 1,
            explores: false,
            schedule: Schedule::Auto,
            priors: (self == Self::Jst).then_some(PriorLearning {
                learning: refitted_alpha,
                after: 40,
                every: 40,
            }),
            least_tokens_to_learn: 0,
            concentration: 1.0,
        };
        let priors = Priors {
            alpha: alpha.map(Into::into),
            beta: beta.into(),
            epsilon: None,
            kinds: 5.0.into(),
            labels: labels.map(Into::into),
            seed_words: Vec::new(),
        };
        Params::new(design, course, priors)
    }

    /// Whether it gives posts and topics a sentiment.
    pub fn has_sentiment(self) -> bool {
        matches!(self, Self::Mstm | Self::Jst | Self::Asum)
    }

    /// Whether hashtags have a vocabulary of their own. In the other models they are words.
    pub fn keeps_hashtags_apart(self) -> bool {
        matches!(self, Self::Mtm | Self::Mstm)
    }

    pub(crate) fn grain(self) -> Grain {
        if matches!(self, Self::Lda | Self::Jst | Self::Hdp) { Grain::Token } else { Grain::Bag }
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Parses a [`name`](Family::name), in any letter case.
impl FromStr for Family {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.iter().copied().find(|family| family.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<_> = Self::ALL.iter().map(|family| family.name()).collect();
            Error::Parameter(format!("there is no model {name:?}: choose from {}", names.join(", ")))
        })
    }
}
