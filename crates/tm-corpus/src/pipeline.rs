//! Work on a stream in bounded memory: one batch is read while rayon's current pool works on the last.

use rayon::prelude::*;

use crate::Post;

const BATCH_POSTS: usize = 8_192;
const BATCH_BYTES: usize = 8 << 20;
/// A thread takes at least so many posts, to pay for its working memory.
const TASK_POSTS: usize = 256;

/// Passes each batch from `read` through `work` to `finish`, in order, until `read` gives `None`.
///
/// `work` runs on the pool. Meanwhile the calling thread finishes the batch before and reads the one after.
///
/// # Errors
/// The first error of `finish`, or else that of `read` once all earlier batches are finished.
pub fn run<Batch: Send, Done: Send, E>(
    mut read: impl FnMut() -> Result<Option<Batch>, E>,
    mut work: impl FnMut(Batch) -> Done + Send,
    mut finish: impl FnMut(Done) -> Result<(), E>,
) -> Result<(), E> {
    let (mut next, mut done) = (read(), None);
    while let Ok(Some(batch)) = next {
        let earlier = done.take();
        next = rayon::in_place_scope(|scope| {
            scope.spawn(|_| done = Some(work(batch)));
            earlier.map_or(Ok(()), &mut finish).map(|()| read())
        })?;
    }
    done.map_or(Ok(()), finish)?;
    next.map(drop)
}

/// Applies `map` to posts on all threads, each with working memory from `init`, and hands every post with its result
/// to `finish` in the order of the input.
///
/// ```
/// use tm_corpus::{Cleaner, Post, Scratch, pipeline};
///
/// let (cleaner, mut lengths) = (Cleaner::default(), Vec::new());
/// pipeline::map_posts(
///     ["rain again", "sun"].map(|text| Ok(Post::from(text))),
///     Scratch::default,
///     |scratch, post| cleaner.clean(&post.text, scratch).len(),
///     |_, length| Ok::<_, std::io::Error>(lengths.push(length)),
/// )?;
/// assert_eq!(lengths, [2, 1]);
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// # Errors
/// The first error of `finish`, or else that of `posts` once all earlier posts are finished.
pub fn map_posts<Memory, T: Send, E>(
    posts: impl IntoIterator<Item = Result<Post, E>>,
    init: impl Fn() -> Memory + Sync,
    map: impl Fn(&mut Memory, &Post) -> T + Sync,
    mut finish: impl FnMut(Post, T) -> Result<(), E>,
) -> Result<(), E> {
    let mut failure = Ok(());
    let mut posts =
        posts.into_iter().map_while(|post| post.map_err(|error| failure = Err(error)).ok()).fuse();
    let read = || {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while batch.len() < BATCH_POSTS
            && bytes < BATCH_BYTES
            && let Some(post) = posts.next()
        {
            bytes += post.text.len();
            batch.push(post);
        }
        Ok((!batch.is_empty()).then_some(batch))
    };
    let work = |batch: Vec<Post>| {
        let results: Vec<T> = batch.par_iter().with_min_len(TASK_POSTS).map_init(&init, &map).collect();
        batch.into_iter().zip(results)
    };
    run(read, work, |mut done| done.try_for_each(|(post, result)| finish(post, result)))?;
    drop(posts);
    failure
}
