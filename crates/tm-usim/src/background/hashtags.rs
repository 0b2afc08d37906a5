//! The paper's expansion by hashtags of medium frequency.

use std::collections::BTreeSet;

use tm_corpus::{Corpus, PostView, TokenKind};

use super::Selection;

/// For each hashtag of medium frequency, the posts that have it. Other hashtags list none.
pub(super) struct MediumHashtags(Vec<Vec<usize>>);

impl MediumHashtags {
    pub(super) fn new(corpus: &Corpus, selection: &Selection) -> Self {
        let hours = hours_spanned(corpus);
        let is_medium = |uses: u64| match hours {
            Some(hours) => selection.uses_an_hour.contains(&(uses as f64 / hours)),
            None => selection.uses.contains(&uses),
        };
        let counts = corpus.counts(TokenKind::Hashtag);
        let mut posts = vec![Vec::new(); counts.len()];
        for post in corpus.posts().filter(PostView::is_trained) {
            hashtags(post).filter(|&id| is_medium(counts[id])).for_each(|id| posts[id].push(post.index()));
        }
        Self(posts)
    }

    /// The other posts that share such a hashtag with one of `original`, which is sorted.
    pub(super) fn related(&self, corpus: &Corpus, original: &[usize]) -> Vec<usize> {
        let attested: BTreeSet<_> =
            original.iter().filter_map(|&post| corpus.get(post)).flat_map(hashtags).collect();
        let mut posts: Vec<_> = attested.into_iter().flat_map(|id| &self.0[id]).copied().collect();
        posts.sort_unstable();
        posts.dedup();
        posts.retain(|post| original.binary_search(post).is_err());
        posts
    }
}

fn hashtags(post: PostView) -> impl Iterator<Item = usize> {
    post.tokens().filter(|token| token.kind == TokenKind::Hashtag).map(|token| token.id as usize)
}

/// The hours that the posts span, but at least 1, if most have times. They are scaled up from the middle 98% of
/// the posts, so that a stray date does not make every hashtag rare.
fn hours_spanned(corpus: &Corpus) -> Option<f64> {
    let mut times: Vec<_> = corpus.posts().filter_map(|post| post.time()).collect();
    let count = times.len();
    if count * 2 <= corpus.len() {
        return None;
    }
    let strays = count / 100;
    let [first, last] = [strays, count - 1 - strays].map(|rank| *times.select_nth_unstable(rank).1);
    Some((last.abs_diff(first) as f64 / 3600.0 * count as f64 / (count - 2 * strays) as f64).max(1.0))
}
