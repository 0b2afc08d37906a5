use crate::{Definition, Learn, Params, Site};

/// Latent Dirichlet allocation: one topic a token.
///
/// A token w of document d takes topic k with the weight
///
/// ```text
/// (n_dk + α_k) · (n_kw + β) / (n_k + V β)
/// ```
///
/// Source: Blei, Ng and Jordan. It has no one published setting, and these are common ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Lda;

impl Lda {
    /// Its structure.
    pub fn definition() -> Definition {
        Definition::new("lda", Site::Token)
    }

    /// The published parameters for so many topics.
    pub fn paper(topics: usize) -> Params {
        Self::definition().paper(topics).alpha(0.1).beta(0.01)
    }

    /// The default parameters for so many topics.
    pub fn params(topics: usize) -> Params {
        Self::paper(topics).with_defaults(Learn::Each, Learn::Scale)
    }
}
