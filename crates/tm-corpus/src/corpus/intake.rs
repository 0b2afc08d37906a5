//! Cleans a stream of posts on all threads.
//!
//! Posts come in batches. While one batch is read, threads clean the one before it and look its terms up in the
//! names so far, which none of them changes. The few new terms are then added in the order of the posts.

use rayon::prelude::*;

use super::details::Row;
use super::draft::Names;
use super::stream::MAX_IDS;
use super::{Corpus, CorpusError, Draft, Token, TokenKind};
use crate::strings::Strings;
use crate::{Cleaner, Post, Scratch, Term, TermKind};

const BATCH_POSTS: usize = 4096;
const BATCH_BYTES: usize = 4 << 20;
const TASKS_PER_BATCH: usize = 32;

/// Says whether a post's terms are in a language that is not wanted.
pub(super) type IsForeign<'a> = &'a (dyn Fn(crate::Terms) -> bool + Sync);

pub(super) fn take_in(
    mut posts: impl Iterator<Item = Result<Post, CorpusError>>,
    cleaner: &Cleaner,
    is_foreign: IsForeign,
) -> Result<Draft, CorpusError> {
    let mut draft = Draft::default();
    let mut batch = read_batch(&mut posts, 0)?;
    while !batch.is_empty() {
        let posts_read = draft.stream.len() + batch.len();
        let mut added = Ok(());
        let next = rayon::in_place_scope(|scope| {
            scope.spawn(|_| added = add_batch(&mut draft, &batch, cleaner, is_foreign));
            read_batch(&mut posts, posts_read)
        });
        batch = added.and(next)?;
    }
    Ok(draft)
}

fn read_batch(
    posts: &mut impl Iterator<Item = Result<Post, CorpusError>>,
    posts_read: usize,
) -> Result<Vec<Post>, CorpusError> {
    let mut batch = Vec::new();
    let mut batch_bytes = 0;
    while batch.len() < BATCH_POSTS
        && batch_bytes < BATCH_BYTES
        && let Some(post) = posts.next().transpose()?
    {
        let bytes = post.text.len();
        if bytes > Corpus::MAX_POST_BYTES {
            return Err(CorpusError::PostTooLong { number: posts_read + batch.len() + 1, bytes });
        }
        batch_bytes += bytes;
        batch.push(post);
    }
    Ok(batch)
}

fn add_batch(
    draft: &mut Draft,
    batch: &[Post],
    cleaner: &Cleaner,
    is_foreign: IsForeign,
) -> Result<(), CorpusError> {
    let tasks: Vec<Cleaned> = batch
        .par_chunks(batch.len().div_ceil(TASKS_PER_BATCH))
        .map(|posts| Cleaned::new(posts, cleaner, is_foreign, &draft.names))
        .collect();
    for task in tasks {
        if draft.names.len() + task.new_terms.len() > MAX_IDS
            || draft.stream.len() + batch.len() > u32::MAX as usize
        {
            return Err(CorpusError::TooLarge);
        }
        task.add_to(draft);
    }
    Ok(())
}

/// What one task made of its posts.
struct Cleaned<'a> {
    /// Each post, with its number of tokens and whether it is foreign.
    posts: Vec<(&'a Post, usize, bool)>,
    tokens: Vec<Token>,
    /// The places in `tokens` of the terms that have no id yet, with their kinds and names.
    new_terms: Vec<(usize, TermKind)>,
    new_names: Strings,
}

impl<'a> Cleaned<'a> {
    fn new(posts: &'a [Post], cleaner: &Cleaner, is_foreign: IsForeign, names: &Names) -> Self {
        let mut scratch = Scratch::default();
        let mut tokens = Vec::with_capacity(posts.iter().map(|post| post.text.len() / 4).sum());
        let (mut new_terms, mut new_names) = (Vec::new(), Strings::default());
        let clean = |post: &'a Post| {
            let terms = cleaner.clean(&post.text, &mut scratch);
            for term in terms.clone() {
                tokens.push(names.find(term).unwrap_or_else(|| {
                    new_terms.push((tokens.len(), term.kind));
                    new_names.push(term.text);
                    Token { kind: TokenKind::Rare, id: 0, starts_sentence: term.starts_sentence }
                }));
            }
            (post, terms.len(), is_foreign(terms))
        };
        Self { posts: posts.iter().map(clean).collect(), tokens, new_terms, new_names }
    }

    fn add_to(mut self, draft: &mut Draft) {
        for (&(place, kind), text) in self.new_terms.iter().zip(self.new_names.iter()) {
            let token = &mut self.tokens[place];
            *token = draft.names.intern(Term { text, kind, starts_sentence: token.starts_sentence });
        }
        let mut tokens = self.tokens.into_iter();
        for (post, length, is_foreign) in self.posts {
            draft.stream.push_post(tokens.by_ref().take(length));
            draft.details.push(Row {
                id: &post.id,
                author: post.author.as_deref().unwrap_or_default(),
                time: post.time,
                extras: post.extra.iter().map(String::as_str),
                is_foreign,
            });
        }
    }
}
