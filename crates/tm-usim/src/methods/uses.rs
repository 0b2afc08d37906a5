//! A target's background, whose contexts are made as a method reads them and never all held.

use std::collections::HashSet;

use tm_corpus::Corpus;

use crate::context::Context;
use crate::{Background, Method, Selection, Target};

/// The fewest posts from which a model of a target's own is fitted.
const MIN_POSTS: usize = 10;

pub(crate) struct Uses<'a> {
    pub target: Target,
    pub background: Background,
    pub corpus: &'a Corpus,
    pub selection: &'a Selection,
}

impl Uses<'_> {
    pub fn are_enough_for(&self, method: Method) -> bool {
        let (original, mut seen) = (self.background.original.len(), HashSet::new());
        let mut words = self.contexts(usize::MAX).take(original).flat_map(|context| context.content_words());
        match method {
            Method::Best => original > 0,
            _ => original >= MIN_POSTS && words.any(|word| !seen.insert(word)),
        }
    }

    /// The contexts of the original posts and then of the added ones; of an even spread, if they are over `most`.
    pub fn contexts(&self, most: usize) -> impl Iterator<Item = Context<'_>> + Send {
        let Background { original, added } = &self.background;
        let all = original.len() + added.len();
        let count = all.min(most);
        let post = |at: usize| *original.get(at).unwrap_or_else(|| &added[at - original.len()]);
        let posts = (0..count).filter_map(move |nth| self.corpus.get(post(nth * all / count)));
        posts.map(|post| self.selection.context(&self.target, post))
    }
}
