use std::iter::FusedIterator;
use std::ops::Range;

use super::{Corpus, Token, TokenKind, Tokens};
use crate::{Term, TermKind};

/// One post of a [`Corpus`].
#[derive(Clone, Copy, Debug)]
pub struct PostView<'a> {
    pub(super) corpus: &'a Corpus,
    pub(super) index: usize,
}

impl<'a> PostView<'a> {
    /// Its place in the corpus, from 0.
    #[inline]
    pub fn index(&self) -> usize {
        self.index
    }

    /// The id that it came with, which is empty for a bare text.
    #[inline]
    pub fn id(&self) -> &'a str {
        self.corpus.details.ids.get(self.index)
    }

    /// Its author's id in [`Corpus::authors`].
    #[inline]
    pub fn author(&self) -> u32 {
        self.corpus.details.authors.ids[self.index]
    }

    /// Seconds since the Unix epoch.
    #[inline]
    pub fn time(&self) -> Option<i64> {
        self.corpus.details.time(self.index)
    }

    /// Its value in a column of [`Post::extra`](crate::Post::extra), or `None` if no post had that column.
    pub fn extra(&self, column: usize) -> Option<&'a str> {
        self.corpus.details.extras.get(column).map(|values| values.get(self.index))
    }

    /// Its tokens of every kind, in order.
    #[inline]
    pub fn tokens(&self) -> Tokens<'a> {
        self.corpus.stream.tokens(self.index)
    }

    /// Its tokens by name: what [`Corpus::cleaner`] makes of its text.
    #[inline]
    pub fn terms(&self) -> impl Iterator<Item = Term<'a>> + Clone + use<'a> {
        let corpus = self.corpus;
        self.tokens().map(move |token| corpus.term(token))
    }

    /// Whether models learn from it: it is no duplicate, and the language filter did not turn it away.
    #[inline]
    pub fn is_trained(&self) -> bool {
        self.corpus.details.is_trained(self.index)
    }

    /// With de-duplication on, the index of the earlier post that has the same terms.
    #[inline]
    pub fn duplicate_of(&self) -> Option<usize> {
        self.corpus.details.duplicate_of(self.index)
    }
}

/// The iterator that [`Corpus::posts`] returns.
#[derive(Clone, Debug)]
pub struct Posts<'a> {
    pub(super) corpus: &'a Corpus,
    pub(super) indices: Range<usize>,
}

impl<'a> Iterator for Posts<'a> {
    type Item = PostView<'a>;

    #[inline]
    fn next(&mut self) -> Option<PostView<'a>> {
        self.corpus.get(self.indices.next()?)
    }

    #[inline]
    fn nth(&mut self, skipped: usize) -> Option<PostView<'a>> {
        self.corpus.get(self.indices.nth(skipped)?)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }
}

impl DoubleEndedIterator for Posts<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.corpus.get(self.indices.next_back()?)
    }
}

impl ExactSizeIterator for Posts<'_> {}

impl FusedIterator for Posts<'_> {}

impl Corpus {
    #[inline]
    pub(super) fn term(&self, token: Token) -> Term<'_> {
        let text = self.vocabulary(token.kind).name(token.id);
        let kind = match token.kind {
            TokenKind::Stop => TermKind::Stop,
            TokenKind::Word => TermKind::Word,
            TokenKind::Hashtag => TermKind::Hashtag,
            TokenKind::Rare => TermKind::of_counted(text),
        };
        Term { text, kind, starts_sentence: token.starts_sentence }
    }
}
