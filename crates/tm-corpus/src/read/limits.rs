//! The limits on input. docs/input.md states them for users.

/// The most bytes in one row, line or JSON value.
pub(super) const MAX_RECORD: usize = 32 << 20;
/// The most posts in one JSON value, such as a page of results.
pub(super) const MAX_PAGE: usize = 1_000_000;
/// The most levels of arrays and objects in one JSON value.
pub(super) const MAX_JSON_DEPTH: usize = 128;
/// The most files of posts in a folder or an archive.
pub(super) const MAX_PARTS: usize = 100_000;
/// Any compressed file may expand to this many bytes.
pub(super) const FREE_EXPANSION: u64 = 256 << 20;
/// A larger one may expand this many times. Posts compress 3 to 20 times.
pub(super) const MAX_EXPANSION: u64 = 200;

/// The most bytes that `compressed` bytes may expand to.
pub(super) fn max_expanded(compressed: u64) -> u64 {
    compressed.saturating_mul(MAX_EXPANSION).max(FREE_EXPANSION)
}
