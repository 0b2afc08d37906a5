//! Corpora whose words the caller has numbered already.

use std::borrow::Borrow;
use std::fmt::Display;
use std::iter::repeat_n;
use std::sync::OnceLock;

use super::stream::{Code, MAX_IDS};
use super::{Corpus, CorpusError, Details, Filter, Repeats, Stream, TokenKind};
use crate::{Cleaner, Cleanup, Post, Vocabulary};

/// Corpora from numbers, for comparing models on the very same input.
///
/// Word `i` is the `i`th of `names`; where words have none, give a range such as `0..5000`. Every name is a word,
/// whether it is unused or starts with `#`. No token or document is dropped and none is a
/// [repeat](Self::repeats), also after [`select`](Self::select) or a split. A document's
/// [`id`](crate::PostView::id) is its number, from 1.
impl Corpus {
    /// The most tokens in a document that is given as numbers: 2²¹, as many as the longest text can have.
    pub const MAX_POST_TOKENS: usize = Self::MAX_POST_BYTES / 2;

    /// A corpus of documents that are lists of word ids.
    ///
    /// ```
    /// use tm_corpus::{Corpus, TokenKind};
    ///
    /// let corpus = Corpus::from_ids([vec![2, 0, 2], vec![]], ["rain", "unused", "#storm"])?;
    /// assert_eq!((corpus.len(), corpus.counts(TokenKind::Word)), (2, &[1, 0, 2][..]));
    /// assert_eq!(Corpus::from_ids([[86]], 0..100)?.words().name(86), "86");
    /// # Ok::<(), tm_corpus::CorpusError>(())
    /// ```
    ///
    /// # Errors
    /// If a name repeats, an id has no name, a document has more than [`MAX_POST_TOKENS`](Self::MAX_POST_TOKENS),
    /// or there are more than 2³² − 1 documents or 2²⁸ names.
    pub fn from_ids(
        documents: impl IntoIterator<Item: IntoIterator<Item: Borrow<u32>>>,
        names: impl IntoIterator<Item: Display>,
    ) -> Result<Self, CorpusError> {
        let words = distinct(names)?;
        let (mut stream, mut details, mut codes) = (Stream::default(), Details::default(), Vec::new());
        for (index, ids) in documents.into_iter().enumerate() {
            let number = index + 1;
            u32::try_from(number).map_err(|_| CorpusError::TooLarge)?;
            codes.clear();
            for id in ids.into_iter().map(|id| *id.borrow()) {
                if id as usize >= words.len() {
                    return Err(CorpusError::NoSuchWord { number, id, words: words.len() });
                } else if codes.len() == Self::MAX_POST_TOKENS {
                    return Err(CorpusError::TooManyTokens { number });
                }
                codes.push(Code::new(TokenKind::Word, id).starting_sentence_if(codes.is_empty()));
            }
            stream.push_post(&codes);
            details.push(&Post { id: number.to_string(), ..Post::default() });
        }
        Ok(Self::with_given_ids(words, stream, details, Cleanup::pretokenized().into()))
    }

    /// A corpus of the sparse rows of a document-term matrix: for each document, pairs of a word id and its count.
    ///
    /// ```
    /// let corpus = tm_corpus::Corpus::from_counts([vec![(0, 2), (3, 1)], vec![(1, 4)]], 0..5)?;
    /// assert_eq!(corpus.counts(tm_corpus::TokenKind::Word), [2, 4, 0, 1, 0]);
    /// # Ok::<(), tm_corpus::CorpusError>(())
    /// ```
    ///
    /// # Errors
    /// As [`from_ids`](Self::from_ids).
    pub fn from_counts(
        rows: impl IntoIterator<Item: IntoIterator<Item: Borrow<(u32, u32)>>>,
        names: impl IntoIterator<Item: Display>,
    ) -> Result<Self, CorpusError> {
        let tokens = |&(id, count): &(u32, u32)| repeat_n(id, count as usize);
        let documents = rows.into_iter().map(|row| row.into_iter().flat_map(|pair| tokens(pair.borrow())));
        Self::from_ids(documents, names)
    }

    /// A corpus of so many `documents`, from a document-term matrix's entries in any order. Each is a document's
    /// index, a word id and a count. Entries for the same cell add up.
    ///
    /// # Errors
    /// If an index is not less than `documents`, or as [`from_ids`](Self::from_ids).
    pub fn from_triplets(
        documents: usize,
        entries: impl IntoIterator<Item = (u32, u32, u32)>,
        names: impl IntoIterator<Item: Display>,
    ) -> Result<Self, CorpusError> {
        let end = u32::try_from(documents).map_err(|_| CorpusError::TooLarge)?;
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_unstable();
        if let Some(&(index, ..)) = entries.last().filter(|entry| entry.0 >= end) {
            return Err(CorpusError::NoSuchPost { index: index as usize, posts: documents });
        }
        let mut rows = entries.chunk_by(|a, b| a.0 == b.0).peekable();
        let row = |document| rows.next_if(|row| row[0].0 == document).unwrap_or_default();
        Self::from_counts((0..end).map(row).map(|row| row.iter().map(|&(_, id, count)| (id, count))), names)
    }

    /// Counts the words of `stream`, and leaves their ids alone.
    pub(super) fn with_given_ids(
        words: Vocabulary,
        stream: Stream,
        mut details: Details,
        cleaner: Cleaner,
    ) -> Self {
        details.shrink_to_fit();
        let mut counts = vec![0; words.len()];
        (0..stream.len())
            .flat_map(|post| stream.tokens(post))
            .for_each(|token| counts[token.id as usize] += 1);
        Self {
            cleaner,
            filter: Filter { min_count: Some(1), ..Filter::default() },
            vocabularies: [words, Vocabulary::new(), Vocabulary::new(), Vocabulary::new()],
            counts: [counts, Vec::new(), Vec::new(), Vec::new()],
            stream,
            details,
            has_text: false,
            repeats: OnceLock::from(Repeats::default()),
        }
    }
}

/// Collecting would pass over a repeated name, and so shift every later id.
fn distinct(names: impl IntoIterator<Item: Display>) -> Result<Vocabulary, CorpusError> {
    let (mut words, names) = (Vocabulary::new(), names.into_iter());
    let at_least = names.size_hint().0;
    for (id, name) in names.map(|name| name.to_string()).enumerate() {
        if at_least.max(id + 1) > MAX_IDS {
            return Err(CorpusError::TooLarge);
        }
        let first = words.intern(&name);
        if first as usize != id {
            return Err(CorpusError::RepeatedName { name, ids: [first, id as u32] });
        }
    }
    Ok(words)
}
