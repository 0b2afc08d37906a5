//! Rows that start on a cache line, so that no vector of them lies across two.

use std::ops::{Deref, DerefMut};

const LINE_BYTES: usize = 64;

#[derive(Debug)]
pub(crate) struct Aligned<T> {
    cells: Vec<T>,
    /// The cells before this only fill up a line.
    start: usize,
}

impl<T: Copy + Default> Aligned<T> {
    pub fn zeros(len: usize) -> Self {
        let most_skipped = LINE_BYTES / size_of::<T>();
        let mut cells = vec![T::default(); most_skipped + len];
        let start = cells.as_ptr().align_offset(LINE_BYTES).min(most_skipped);
        cells.truncate(start + len);
        Self { cells, start }
    }

    /// Changes the length, and leaves the values to be written.
    pub fn resize(&mut self, len: usize) {
        if self.start + len > self.cells.capacity() {
            *self = Self::zeros(len.max(2 * self.len()));
        }
        self.cells.resize(self.start + len, T::default());
    }
}

impl<T: Copy + Default> Clone for Aligned<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::zeros(self.len());
        copy.copy_from_slice(self);
        copy
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.cells[self.start..]
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.cells[self.start..]
    }
}
