use crate::{Definition, Learn, Params, Site};

/// Sentence-LDA: one topic a sentence.
///
/// A sentence of document d takes topic k with the weight
///
/// ```text
/// (m_dk + α) · DM(sentence | n_k, β)
/// ```
///
/// m counts sentences, and n tokens.
///
/// [`Family`](super::Family) defines DM.
///
/// Source: Jo and Oh, 2011.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SentenceLda;

impl SentenceLda {
    /// Its structure.
    pub fn definition() -> Definition {
        Definition::new("slda", Site::Sentence)
    }

    /// The published parameters for so many topics.
    pub fn paper(topics: usize) -> Params {
        Self::definition().paper(topics).alpha(0.1).beta(0.001)
    }

    /// The default parameters for so many topics.
    pub fn params(topics: usize) -> Params {
        Self::paper(topics).with_defaults(Learn::Each, Learn::Each)
    }
}
