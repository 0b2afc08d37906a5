//! Cleans a stream of posts on all threads.
//!
//! Posts come in batches. While one batch is read, threads clean the one before it and look its terms up in the
//! names so far, which none of them changes. The few new terms are then added in the order of the posts.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::cache::{Cache, Encoded, PADDING};
use super::names::Names;
use super::stream::MAX_IDS;
use super::{Corpus, CorpusError, Details, Stream};
use crate::strings::Strings;
use crate::{Cleaner, Post, pipeline};

const BATCH_POSTS: usize = 2048;
const BATCH_BYTES: usize = 4 << 20;
const TASK_POSTS: usize = 128;

pub(super) fn take_in(
    mut posts: impl Iterator<Item = Result<Post, CorpusError>>,
    cleaner: &Cleaner,
) -> Result<(Names, Stream, Details), CorpusError> {
    let mut details = Details::default();
    let mut intake = Intake::default();
    pipeline::run(
        || read_batch(&mut posts, cleaner, &mut details),
        |batch| intake.add(&batch, cleaner),
        |added| added,
    )?;
    Ok((intake.names, intake.stream, details))
}

/// The next posts' texts, padded for the [`Cache`]. The rest of each post goes to `details`.
fn read_batch(
    posts: &mut impl Iterator<Item = Result<Post, CorpusError>>,
    cleaner: &Cleaner,
    details: &mut Details,
) -> Result<Option<Strings>, CorpusError> {
    let mut texts = Strings::default();
    while texts.len() < BATCH_POSTS
        && texts.text().len() < BATCH_BYTES
        && let Some(post) = posts.next().transpose()?
    {
        let (number, bytes) = (details.len() + 1, post.text.len());
        if bytes > Corpus::MAX_POST_BYTES {
            return Err(CorpusError::PostTooLong { number, bytes });
        } else if u32::try_from(number).is_err() {
            return Err(CorpusError::TooLarge);
        }
        texts.push_with(|text| {
            cleaner.push_decoded(&post.text, text);
            text.push_str(PADDING);
        });
        details.push(&post);
    }
    Ok((texts.len() > 0).then_some(texts))
}

#[derive(Default)]
struct Intake {
    names: Names,
    stream: Stream,
    /// The caches that no task is using.
    idle_caches: Mutex<Vec<Cache>>,
}

impl Intake {
    fn add(&mut self, texts: &Strings, cleaner: &Cleaner) -> Result<(), CorpusError> {
        let firsts = (0..texts.len()).into_par_iter().step_by(TASK_POSTS);
        let tasks: Vec<Encoded> = firsts.map(|first| self.encode(texts, first, cleaner)).collect();
        tasks.into_iter().try_for_each(|task| self.append(task))
    }

    /// One task: the posts from `first` on.
    fn encode(&self, texts: &Strings, first: usize, cleaner: &Cleaner) -> Encoded {
        let idle_caches = || self.idle_caches.lock().unwrap_or_else(PoisonError::into_inner);
        let mut cache = idle_caches().pop().unwrap_or_default();
        let posts = (first..texts.len()).take(TASK_POSTS).map(|post| texts.span(post));
        let encoded = cache.encode(texts.text(), posts, cleaner, &self.names);
        idle_caches().push(cache);
        encoded
    }

    fn append(&mut self, mut task: Encoded) -> Result<(), CorpusError> {
        if self.names.len() + task.codes.len() > MAX_IDS {
            return Err(CorpusError::TooLarge);
        }
        self.names.add_new(&task.new_terms, &mut task.codes);
        let mut start = 0;
        for end in task.ends {
            self.stream.push_post(&task.codes[start..end]);
            start = end;
        }
        Ok(())
    }
}
