use crate::{Definition, Learn, Params, SentimentOrder, Site};

/// The aspect and sentiment unification model: one sentiment and topic a sentence.
///
/// A sentence of document d takes sentiment s and topic k with the weight
///
/// ```text
/// (m_ds + γ) · (m_dsk + α) / (m_ds + K α) · DM(sentence | n_sk, β_s)
/// ```
///
/// m counts sentences, and n tokens. As published, β_s is 0.1 for a lexicon word under its own sentiment, 0 under
/// the other, and 0.001 for other words. By default k is drawn as in sentence-LDA, and s is read from the post's
/// [evidence](tm_sentiment::Evidence).
///
/// [`Family`](super::Family) defines DM.
///
/// Source: Jo and Oh, 2011, with the settings of their program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Asum;

impl Asum {
    /// Its structure.
    pub fn definition() -> Definition {
        Definition::new("asum", Site::Sentence)
            .with_sentiment(SentimentOrder::SentimentFirst)
            .with_deciding_lexicon()
    }

    /// The published parameters for so many topics.
    pub fn paper(topics: usize) -> Params {
        // A prior of exactly 0 would leave a sentence with words of both signs no probability. The deciding lexicon
        // holds a sentence to its sentiment instead.
        Self::definition()
            .paper(topics)
            .alpha(0.1)
            .beta(0.001)
            .sentiment_prior(1.0)
            .lexicon_priors(0.1 / 0.001, 1e-7 / 0.001)
    }

    /// The default parameters for so many topics.
    pub fn params(topics: usize) -> Params {
        Self::paper(topics).with_defaults(Learn::Each, Learn::Each)
    }
}
