/// A token after cleanup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
