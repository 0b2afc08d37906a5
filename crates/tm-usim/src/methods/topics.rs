//! The paper's method: a use is the topics of its context words.

use tm_models::{Hdp, Lda, Learn, Learning, Model, Params, PriorLearning};

use super::Embedding;
use crate::context::Context;

const SWEEPS: u64 = 800;

/// The paper's schedule: priors are refitted every 20 sweeps after the first 200.
pub(crate) fn lda(topics: usize) -> Params {
    let learning = Learning { alpha: Learn::Each, tokens: Learn::Scale, ..Learning::default() };
    Lda::paper(topics).sweeps(SWEEPS).learn_priors(PriorLearning { learning, after: 200, every: 20 })
}

pub(crate) fn hdp(max_topics: usize) -> Params {
    Hdp::paper(max_topics).sweeps(SWEEPS)
}

impl Embedding for Model {
    fn vector(&self, _: usize, context: &Context) -> Vec<f32> {
        let mut inference = self.infer(&context.content_words().join(" "));
        if inference.known_tokens == 0 {
            inference.distribution.fill(0.0);
        }
        inference.distribution
    }
}
