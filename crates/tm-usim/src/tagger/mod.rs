//! Parts of speech.

mod rules;

pub use rules::RuleTagger;
use tm_corpus::PostView;

/// The classes of content words, and the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PartOfSpeech {
    /// A common or proper noun.
    Noun,
    /// A verb that is no auxiliary.
    Verb,
    /// An adjective.
    Adjective,
    /// An adverb.
    Adverb,
    /// A function word, an interjection, an emoji or anything else.
    Other,
}

/// Gives the terms of a post their parts of speech. A closure will do, so tags that you have already can come
/// from a column of the file, or from a table by the post's id.
///
/// ```
/// use tm_corpus::{Corpus, Post, PostView};
/// use tm_usim::{PartOfSpeech, Selection, Target};
///
/// let tagged = |text: &str, tags: &str| Post { extra: vec![tags.into()], ..text.into() };
/// let corpus = Corpus::from_texts([tagged("colours match", "N V"), tagged("tennis match", "N N")])?;
/// let from_column = |post: PostView| {
///     let tags = post.extra(0).unwrap_or("").split(' ');
///     tags.map(|tag| if tag == "N" { PartOfSpeech::Noun } else { PartOfSpeech::Other }).collect()
/// };
/// let selection = Selection::default().nouns_only(true).tagger(from_column);
/// assert_eq!(selection.backgrounds(&corpus, &[Target::new("match")], 0)?[0].original, [1]);
/// # Ok::<(), tm_usim::Error>(())
/// ```
pub trait Tagger: Send + Sync {
    /// One tag for each of [`PostView::terms`]. A term without one counts as [`PartOfSpeech::Other`].
    fn tag(&self, post: PostView) -> Vec<PartOfSpeech>;
}

impl<F: Fn(PostView) -> Vec<PartOfSpeech> + Send + Sync> Tagger for F {
    fn tag(&self, post: PostView) -> Vec<PartOfSpeech> {
        self(post)
    }
}
