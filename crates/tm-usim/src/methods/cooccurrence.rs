//! The paper's baseline: second-order co-occurrence.

use serde::{Deserialize, Serialize};
use tm_corpus::{Corpus, TokenKind, Vocabulary};

use super::Embedding;
use crate::context::{Context, REACH};
use tm_algebra::Meetings;
use tm_algebra::Sparse;

const DIMENSIONS: usize = 10_000;

/// For each frequent word of a target's background, its mutual information with the others.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Cooccurrence {
    words: Vocabulary,
    first_order: Sparse,
}

impl Cooccurrence {
    pub(crate) fn fit(contexts: &Corpus) -> Self {
        let words: Vocabulary = contexts.words().iter().take(DIMENSIONS).collect();
        // Any two words of a context meet once.
        let mut meetings = Meetings::new(words.len(), &[1; 2 * REACH]);
        for post in contexts.posts() {
            let frequent =
                post.tokens().filter(|t| t.kind == TokenKind::Word && (t.id as usize) < DIMENSIONS);
            let mut ids: Vec<_> = frequent.map(|token| Some(token.id)).collect();
            ids.sort_unstable();
            ids.dedup();
            meetings.push_post(ids);
        }
        Self { first_order: meetings.ppmi(1.0), words }
    }
}

impl Embedding for Cooccurrence {
    fn vector(&self, _: usize, context: &Context) -> Vec<f32> {
        let mut sum = vec![0.0; self.words.len()];
        for id in context.content_words().into_iter().filter_map(|word| self.words.id(word)) {
            self.first_order.row(id as usize).iter().for_each(|&(j, value)| sum[j as usize] += value);
        }
        sum
    }

    fn is_sound(&self, _: usize) -> bool {
        self.first_order.is_square(self.words.len())
    }
}
