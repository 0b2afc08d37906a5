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
        let attested: BTreeSet<usize> =
            original.iter().flat_map(|&post| hashtags(corpus.post(post))).collect();
        let posts: BTreeSet<usize> = attested.into_iter().flat_map(|id| &self.0[id]).copied().collect();
        posts.into_iter().filter(|post| original.binary_search(post).is_err()).collect()
    }
}

fn hashtags(post: PostView) -> impl Iterator<Item = usize> {
    post.tokens().filter(|token| token.kind == TokenKind::Hashtag).map(|token| token.id as usize)
}

/// From the first post to the last, but at least 1, if most posts have times.
fn hours_spanned(corpus: &Corpus) -> Option<f64> {
    let times = corpus.posts().filter_map(|post| post.time());
    let seconds = times.clone().max()?.abs_diff(times.clone().min()?);
    (times.count() * 2 > corpus.len()).then_some((seconds as f64 / 3600.0).max(1.0))
}
