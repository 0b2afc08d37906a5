use std::collections::HashSet;
use std::fmt;

use tm_corpus::PostView;

use crate::{PartOfSpeech, Tagger};

/// The paper's test of whether a post says enough to be understood.
///
/// ```
/// use tm_usim::{PostFilter, RuleTagger};
///
/// let filter = PostFilter::new("the old paper prints terrible news".split(' '));
/// let corpus = tm_corpus::Corpus::from_texts(["The old paper prints terrible news", "the paper"])?;
/// let accepted: Vec<bool> = corpus.posts().map(|post| filter.accepts(post, &RuleTagger::new())).collect();
/// assert_eq!(accepted, [true, false]);
/// # Ok::<(), tm_corpus::CorpusError>(())
/// ```
#[derive(Clone, PartialEq)]
#[must_use]
pub struct PostFilter {
    content_words: usize,
    dictionary_share: f64,
    dictionary: HashSet<String>,
}

impl fmt::Debug for PostFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PostFilter")
            .field("content_words", &self.content_words)
            .field("dictionary_share", &self.dictionary_share)
            .field("dictionary", &self.dictionary.len())
            .finish()
    }
}

impl PostFilter {
    /// The paper's thresholds with your list of words, in any letter case.
    pub fn new(dictionary: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let dictionary = dictionary.into_iter().map(|word| crate::target::key(word.as_ref())).collect();
        Self { content_words: 4, dictionary_share: 0.7, dictionary }
    }

    /// The fewest nouns, verbs, adjectives and adverbs. The default is 4.
    pub fn content_words(self, content_words: usize) -> Self {
        Self { content_words, ..self }
    }

    /// The least share of the post's words that the dictionary has. The default is 0.7.
    pub fn dictionary_share(self, dictionary_share: f64) -> Self {
        Self { dictionary_share, ..self }
    }

    /// Whether the post passes. Hashtags, emoji and punctuation do not count towards the dictionary share.
    pub fn accepts(&self, post: PostView, tagger: &dyn Tagger) -> bool {
        let words = post.terms().filter(|term| term.text.starts_with(char::is_alphabetic));
        let known = words.clone().filter(|term| self.dictionary.contains(&term.text.to_lowercase())).count();
        let content = tagger.tag(post).into_iter().filter(|&tag| tag != PartOfSpeech::Other).count();
        known as f64 / words.count().max(1) as f64 >= self.dictionary_share && content >= self.content_words
    }
}
