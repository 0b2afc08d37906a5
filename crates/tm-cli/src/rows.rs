//! Printing a row for each post of a stream, on all threads and in constant memory.

use std::io::{self, Write};
use std::mem;

use anyhow::Result;
use rayon::prelude::*;
use tm_corpus::Post;

use crate::input::Posts;

/// The most posts and bytes that are held at a time, and the posts that a thread takes of them.
const BATCH_POSTS: usize = 4096;
const BATCH_BYTES: usize = 4 << 20;
const TASK_POSTS: usize = 128;

/// The rows that some posts are to get.
pub struct Rows<'a> {
    posts: Posts<'a>,
    header: Vec<u8>,
    row_bytes: usize,
}

impl<'a> Rows<'a> {
    pub fn of(posts: Posts<'a>) -> Self {
        Self { posts, header: Vec::new(), row_bytes: 0 }
    }

    /// What comes first, unless no post can be read.
    pub fn header(self, header: Vec<u8>) -> Self {
        Self { header, ..self }
    }

    /// About how much longer a row is than its post. Batches of long rows are shorter.
    pub fn longer_by(self, row_bytes: usize) -> Self {
        Self { row_bytes, ..self }
    }

    /// Writes to `out`, in order, what `write` makes of each few posts with a state from `start`. A failure to
    /// read comes after the rows of the posts before it.
    pub fn write<S>(
        mut self,
        out: &mut impl Write,
        start: impl Fn() -> S + Sync,
        write: impl Fn(&mut S, &[Post], &mut Vec<u8>) -> io::Result<()> + Sync,
    ) -> Result<()> {
        let task = |state: &mut S, posts: &[Post]| {
            let mut rows = Vec::with_capacity(128 * posts.len());
            write(state, posts, &mut rows).map(|()| rows)
        };
        let (mut batch, mut next) = (Vec::new(), Vec::new());
        let mut read = self.read_batch(&mut batch);
        let mut rows =
            Vec::from_iter((read.is_ok() || !batch.is_empty()).then(|| mem::take(&mut self.header)));
        // While the threads work on one batch, this one writes the rows of the last and reads the next.
        while !batch.is_empty() || !rows.is_empty() {
            let mut made = Ok(Vec::new());
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| made = batch.par_chunks(TASK_POSTS).map_init(&start, task).collect());
                rows.iter().try_for_each(|rows| out.write_all(rows))?;
                read = mem::replace(&mut read, Ok(())).and(self.read_batch(&mut next));
                io::Result::Ok(())
            })?;
            rows = made?;
            mem::swap(&mut batch, &mut next);
        }
        read
    }

    fn read_batch(&mut self, batch: &mut Vec<Post>) -> Result<()> {
        batch.clear();
        let mut bytes = 0;
        while batch.len() < BATCH_POSTS
            && bytes < BATCH_BYTES
            && let Some(post) = self.posts.next().transpose()?
        {
            bytes += self.row_bytes
                + post.text.len()
                + post.id.len()
                + post.author.as_ref().map_or(0, String::len);
            batch.push(post);
        }
        Ok(())
    }
}
