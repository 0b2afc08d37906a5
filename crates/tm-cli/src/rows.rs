//! Printing a row for each post of a stream: on all threads, in constant memory, and promptly if the stream is slow.
//!
//! While the pool works on one batch, the main thread prints the rows of the last and reads the next. A read may
//! block for any time, so a watcher takes over the posts of a batch that is slow to fill.

use std::io::{self, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{mem, thread};

use anyhow::Result;
use rayon::prelude::*;
use tm_corpus::Post;

use crate::input::Posts;
use crate::interrupt;
use crate::output::Output;

/// The most posts and bytes that are held at a time, and the posts that a thread takes of them.
const BATCH_POSTS: usize = 4096;
const BATCH_BYTES: usize = 4 << 20;
const TASK_POSTS: usize = 128;
/// How often the watcher looks. A file fills a batch in less.
const TICK: Duration = Duration::from_millis(20);
/// How long the rows may take after Ctrl-C, since whoever reads them may have stopped.
const LAST_ROWS: Duration = Duration::from_secs(3);

/// The rows that some posts are to get.
pub struct Rows<'a> {
    posts: Posts<'a>,
    header: Vec<u8>,
    row_bytes: usize,
}

/// The two ends of the stream. The main thread lets go of them only to read.
struct Ends<'a> {
    /// The posts that have been read since the last batch began.
    arrived: Vec<Post>,
    batches: u64,
    /// Empty once it has been printed.
    header: Vec<u8>,
    out: &'a mut Output,
}

/// Some posts, and their rows once those are made.
#[derive(Default)]
struct Batch {
    posts: Vec<Post>,
    rows: Option<Printed>,
}

/// The text of each task.
type Printed = io::Result<Vec<Vec<u8>>>;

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
    /// read, or Ctrl-C, comes after the rows of the posts before it.
    pub fn write<S>(
        mut self,
        out: &mut Output,
        start: impl Fn() -> S + Sync,
        write: impl Fn(&mut S, &[Post], &mut Vec<u8>) -> io::Result<()> + Sync,
    ) -> Result<()> {
        let task = |state: &mut S, posts: &[Post]| {
            let mut rows = Vec::with_capacity(128 * posts.len());
            write(state, posts, &mut rows).map(|()| rows)
        };
        let on_pool = |posts: &[Post]| posts.par_chunks(TASK_POSTS).map_init(&start, task).collect();
        // The watcher cannot use the pool, whose only thread may be the one that is waiting to read.
        let alone = |posts: &[Post]| posts.chunks(BATCH_POSTS).map(|all| task(&mut start(), all)).collect();

        let ends =
            Mutex::new(Ends { arrived: Vec::new(), batches: 0, header: mem::take(&mut self.header), out });
        let (ends, batch) = (&ends, &Mutex::default());
        interrupt::hold(Some(LAST_ROWS))?;
        thread::scope(|scope| {
            let (_running, ended) = mpsc::channel();
            thread::Builder::new().spawn_scoped(scope, move || watch(ends, batch, alone, &ended))?;
            self.stream(ends, batch, on_pool)
        })
    }

    fn stream(
        &mut self,
        ends: &Mutex<Ends<'_>>,
        batch: &Mutex<Batch>,
        make: impl Fn(&[Post]) -> Printed + Sync,
    ) -> Result<()> {
        let mut has_more = Ok(true);
        while let Ok(true) = has_more {
            let mut held = lock(ends);
            held.batches += 1;
            let rows = lock(batch).exchange(&mut held.arrived, &make)?;
            has_more = rayon::in_place_scope(|scope| {
                scope.spawn(|_| lock(batch).make_rows(&make));
                held.print(&rows)?;
                drop(held);
                io::Result::Ok(self.read_batch(ends))
            })?;
        }
        let mut ends = lock(ends);
        ends.drain(&mut lock(batch), make)?;
        has_more?;
        Ok(ends.print_header()?)
    }

    /// Says whether there may be more to read.
    fn read_batch(&mut self, ends: &Mutex<Ends<'_>>) -> Result<bool> {
        let (mut posts, mut bytes) = (0, 0);
        while posts < BATCH_POSTS && bytes < BATCH_BYTES {
            if interrupt::is_pending() {
                return Ok(false);
            }
            let Some(post) = self.posts.next().transpose()? else { return Ok(false) };
            posts += 1;
            bytes += self.row_bytes
                + post.text.len()
                + post.id.len()
                + post.extra.iter().map(String::len).sum::<usize>()
                + post.author.as_ref().map_or(0, String::len);
            lock(ends).arrived.push(post);
        }
        Ok(true)
    }
}

/// Prints all that has been read whenever the pool has been idle, and the batch unfilled, for a whole tick.
fn watch(
    ends: &Mutex<Ends<'_>>,
    batch: &Mutex<Batch>,
    make: impl Fn(&[Post]) -> Printed,
    ended: &mpsc::Receiver<()>,
) {
    let mut idle_at = None;
    while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        let mut ends = lock(ends);
        let Ok(mut batch) = batch.try_lock() else { continue };
        if idle_at.replace(ends.batches) == Some(ends.batches) {
            let printed = ends.drain(&mut batch, &make);
            // The main thread's read may never return, so the end cannot be left to it.
            if printed.is_err() || interrupt::is_pending() {
                ends.out.exit(printed.map_err(Into::into));
            }
        }
    }
}

impl Ends<'_> {
    /// Prints the rows of the batch, and then those of the posts that have arrived since.
    fn drain(&mut self, batch: &mut Batch, make: impl Fn(&[Post]) -> Printed) -> io::Result<()> {
        while !batch.posts.is_empty() || !self.arrived.is_empty() {
            let rows = batch.exchange(&mut self.arrived, &make)?;
            self.print(&rows)?;
        }
        self.out.flush()
    }

    fn print(&mut self, rows: &[Vec<u8>]) -> io::Result<()> {
        rows.iter().try_for_each(|rows| self.print_header().and_then(|()| self.out.write_all(rows)))
    }

    fn print_header(&mut self) -> io::Result<()> {
        self.out.write_all(&mem::take(&mut self.header))
    }
}

impl Batch {
    fn make_rows(&mut self, make: impl Fn(&[Post]) -> Printed) {
        self.rows.get_or_insert_with(|| make(&self.posts));
    }

    /// Gives up its rows, and takes the `next` posts.
    fn exchange(&mut self, next: &mut Vec<Post>, make: impl Fn(&[Post]) -> Printed) -> Printed {
        let rows = self.rows.take().unwrap_or_else(|| make(&self.posts));
        self.posts.clear();
        mem::swap(&mut self.posts, next);
        rows
    }
}

/// A thread's panic is passed on when its scope ends.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
