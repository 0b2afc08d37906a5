//! A corpus as the evidence reads it.

use tm_corpus::{Corpus, PostView, Repeats};

use crate::constants::Constants;
use crate::grammar::{Grammar, Use};
use crate::phrases::{Cues, Occurrence};
use crate::score::Tally;

/// The posts that a thread takes at a time.
pub(crate) const TASK_POSTS: usize = 512;

/// A corpus whose tokens can be looked up among a table's [`Cues`].
pub(crate) struct Posts<'a> {
    pub(crate) corpus: &'a Corpus,
    /// Whether a post is in the table's language.
    pub(crate) is_own: &'a (dyn Fn(usize) -> bool + Sync),
    pub(crate) repeats: Repeats,
    pub(crate) constants: Constants,
    /// For each kind of token, the index among the cues of each of the corpus's ids.
    pub(crate) ids: [Vec<u32>; 4],
}

impl Posts<'_> {
    /// Whether the evidence learns from `post`.
    #[inline]
    pub(crate) fn teaches(&self, post: PostView) -> bool {
        post.is_trained() && (self.is_own)(post.index()) && !self.repeats.contains(post.index())
    }

    /// The uses of a post's terms, each with its index among `cues`.
    #[inline]
    pub(crate) fn uses(&self, post: PostView, cues: &Cues) -> impl Iterator<Item = (usize, Use)> {
        let terms = post.tokens().map(|token| {
            let id = self.ids[token.kind as usize][token.id as usize];
            Occurrence { tag: (), id, starts_sentence: token.starts_sentence }
        });
        let mut grammar = Grammar::new(&self.constants);
        cues.joined(terms).map(move |term| {
            (term.id as usize, grammar.next(&cues.by_id[term.id as usize], term.starts_sentence))
        })
    }

    #[inline]
    pub(crate) fn tally(&self, post: PostView, cues: &Cues) -> Tally<'_> {
        Tally::of(self.uses(post, cues).map(|(_, one)| one), &self.constants)
    }
}
