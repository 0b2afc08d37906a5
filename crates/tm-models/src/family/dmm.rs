use crate::{Definition, Document, Learn, Params, Site};

/// The Dirichlet multinomial mixture, also called GSDMM: one topic a post, and one set of proportions.
///
/// A post takes topic k with the weight
///
/// ```text
/// (m_k + α) · DM(post | n_k, β)
/// ```
///
/// m counts posts, and n tokens.
///
/// [`Family`](super::Family) defines DM.
///
/// Source: Yin and Wang, 2014.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dmm;

impl Dmm {
    /// Its structure.
    pub fn definition() -> Definition {
        Definition::new("dmm", Site::Post)
    }

    /// The published parameters for so many topics.
    pub fn paper(topics: usize) -> Params {
        Self::definition().paper(topics).document(Document::Corpus).alpha(0.1).beta(0.1).sweeps(30)
    }

    /// The default parameters for so many topics.
    pub fn params(topics: usize) -> Params {
        // The number of topics is a ceiling, and a learned beta would keep more of them in use than are needed.
        Params {
            topics_are_a_ceiling: true,
            ..Self::paper(topics).with_defaults(Learn::Each, Learn::Nothing)
        }
    }
}
