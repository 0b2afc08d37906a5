use tm_corpus::{Corpus, Token, TokenKind};

/// A value for each distinct token of a corpus, so that a pass over the posts need not look at names.
pub(crate) struct TokenTable<T>([Vec<T>; 4]);

impl<T> TokenTable<T> {
    /// `value` is given each token's name and count.
    pub(crate) fn new(corpus: &Corpus, mut value: impl FnMut(&str, u64) -> T) -> Self {
        let mut table: [Vec<T>; 4] = Default::default();
        for kind in [TokenKind::Word, TokenKind::Hashtag, TokenKind::Rare, TokenKind::Stop] {
            let tokens = corpus.vocabulary(kind).iter().zip(corpus.counts(kind));
            table[kind as usize] = tokens.map(|(name, &count)| value(name, count)).collect();
        }
        Self(table)
    }

    pub(crate) fn get(&self, token: Token) -> &T {
        &self.0[token.kind as usize][token.id as usize]
    }
}
