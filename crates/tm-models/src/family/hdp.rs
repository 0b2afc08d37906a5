use crate::{Definition, Learn, Params, Site};

/// The hierarchical Dirichlet process: [`Lda`](super::Lda) that uses as many topics as it needs, up to the number given.
///
/// In its weak limit a token takes a topic as in LDA, with α = α₀ b. Every 5 sweeps the tables m_k of the Chinese
/// restaurant franchise are drawn, and then
///
/// ```text
/// b ~ Dirichlet(m_k + γ / K)
/// ```
///
/// Source: Teh et al., 2006. It has no one published setting, and α₀ = γ = 1 is a common one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hdp;

impl Hdp {
    /// Its structure.
    pub fn definition() -> Definition {
        Definition::new("hdp", Site::Token).with_hierarchy()
    }

    /// The published parameters for so many topics.
    pub fn paper(topics: usize) -> Params {
        Self::definition().paper(topics).alpha(1.0 / topics.max(1) as f64).beta(0.01).concentration(1.0)
    }

    /// The default parameters for so many topics.
    pub fn params(topics: usize) -> Params {
        // A learned α₀ would keep more topics in use than are needed.
        Self::paper(topics).with_defaults(Learn::Nothing, Learn::Scale)
    }
}
