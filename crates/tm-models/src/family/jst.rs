use crate::{Definition, Learn, Learning, Params, PriorLearning, SentimentOrder, Site};

/// The joint sentiment-topic model: one sentiment and topic a token.
///
/// A token w of document d takes sentiment s and topic k with the weight
///
/// ```text
/// (n_ds + γ) · (n_dsk + α_sk) / (n_ds + Σ_k α_sk) · (n_skw + β_sw) / (n_sk + Σ_w β_sw)
/// ```
///
/// As published, β is 0.01, times 0.9 for a lexicon word under its own sentiment and 0.05 under the other. For
/// posts of mean length L, γ is 0.05 L / S, and α starts at 0.05 L / (S K). By default k is drawn as in LDA, and s is
/// read from the post's [evidence](tm_sentiment::Evidence).
///
/// Source: Lin and He, with the settings of their program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Jst;

impl Jst {
    /// Its structure.
    pub fn definition() -> Definition {
        Definition::new("jst", Site::Token).with_sentiment(SentimentOrder::SentimentFirst)
    }

    /// The published parameters for so many topics.
    pub fn paper(topics: usize) -> Params {
        let learning = Learning { alpha: Learn::Each, ..Learning::default() };
        let refits = PriorLearning { learning, after: 40, every: 40 };
        Self::definition().paper(topics).beta(0.01).lexicon_priors(0.9, 0.05).learn_priors(refits)
    }

    /// The default parameters for so many topics.
    pub fn params(topics: usize) -> Params {
        Self::paper(topics).with_defaults(Learn::Each, Learn::Scale)
    }
}
