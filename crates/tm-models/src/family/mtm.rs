use crate::{Definition, Document, Learn, Params, Site};

/// The microblog topic model: one topic a post, proportions by author, and hashtags apart from words.
///
/// A post of author u takes topic k with the weight
///
/// ```text
/// (N_uk + α) · DM(words | M_k, β) · DM(hashtags | H_k, ε) · DM(kinds | C_k, γ)
/// ```
///
/// N counts posts; M and H count the topic's words and hashtags, and C how many it has of each kind.
///
/// [`Family`](super::Family) defines DM.
///
/// Source: Ahuja, Wei and Carley, *Microblog Sentiment Topic Model*.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mtm;

impl Mtm {
    /// Its structure.
    pub fn definition() -> Definition {
        Definition::new("mtm", Site::Post).with_hashtags_apart()
    }

    /// The published parameters for so many topics.
    pub fn paper(topics: usize) -> Params {
        Self::definition().paper(topics).document(Document::Author).alpha(1.0).beta(0.05).kind_prior(5.0)
    }

    /// The default parameters for so many topics.
    pub fn params(topics: usize) -> Params {
        // A learned alpha predicts tweets a little better, but turns topics into circles of authors.
        Self::paper(topics).with_defaults(Learn::Nothing, Learn::Each)
    }
}
