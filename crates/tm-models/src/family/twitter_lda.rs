use crate::{Definition, Document, Learn, Params, Site};

/// Twitter-LDA: one topic a post, proportions by author, and a background for common words.
///
/// A post of author u takes topic k with the weight
///
/// ```text
/// (m_uk + α) · DM(its topic tokens | n_k, β)
/// ```
///
/// Each token then chooses the topic or the background y, by (N_y + 20) times its probability there.
///
/// [`Family`](super::Family) defines DM.
///
/// Source: Zhao et al., with the settings of a later release of their program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TwitterLda;

impl TwitterLda {
    /// Its structure.
    pub fn definition() -> Definition {
        Definition::new("twitter-lda", Site::Post)
    }

    /// The published parameters for so many topics.
    pub fn paper(topics: usize) -> Params {
        Self::definition().paper(topics).document(Document::Author).alpha(0.5).beta(0.01).background(true)
    }

    /// The default parameters for so many topics.
    pub fn params(topics: usize) -> Params {
        Self::paper(topics).with_defaults(Learn::Each, Learn::Each)
    }
}
