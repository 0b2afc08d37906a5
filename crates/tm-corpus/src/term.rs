/// A token after cleanup.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term<'a> {
    /// The cleaned text. A hashtag keeps its `#`.
    pub text: &'a str,
    /// What a model does with it.
    pub kind: TermKind,
    /// Whether it is the first term of a sentence.
    pub starts_sentence: bool,
}

/// The part that a [`Term`] plays in a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TermKind {
    /// A word, emoticon, emoji or cashtag.
    Word,
    /// A hashtag.
    Hashtag,
    /// A stop word or a punctuation mark. It says nothing of the topic, but `not` and `!` bear on sentiment.
    Stop,
}

impl TermKind {
    /// The kind of a term that is no stop word. It follows from the text, so no name is both word and hashtag.
    #[inline]
    pub(crate) fn of_counted(text: &str) -> Self {
        if is_hashtag(text) { Self::Hashtag } else { Self::Word }
    }
}

/// Whether the term with this text is a hashtag. A lone `#` and the emoji of that key are words.
#[inline]
pub fn is_hashtag(text: &str) -> bool {
    text.strip_prefix('#').is_some_and(|name| !["", "\u{20E3}"].contains(&name))
}
