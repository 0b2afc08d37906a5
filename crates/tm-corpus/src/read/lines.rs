//! Plain text, a post a line.

use super::columns::{Columns, Kind};
use super::text::Text;
use super::{ReadError, ReadOptions, ReadSummary, Record, Records, Skipped, json};
use crate::Post;

pub(super) const FORMAT: &str = "plain text";

/// A blank line between posts is an empty post, so that output rows stay in step with input lines.
pub(super) struct Lines<'a> {
    text: Text<'a>,
    /// Blank lines that were passed on the way to the pending line, and not yet returned.
    blanks: u64,
    /// The number of optional columns, none of which a line has.
    extras: usize,
    whole_rows: bool,
}

impl<'a> Lines<'a> {
    pub fn new(text: Text<'a>, options: &ReadOptions) -> Result<Self, ReadError> {
        if !text.pending().trim().is_empty() {
            // Refuses the columns that a line does not have.
            let nowhere = &mut ReadSummary::default();
            Columns::of_table(&[String::new()], &[Kind::Text], || Ok(Vec::new()), options, nowhere)?;
        }
        Ok(Self {
            text,
            blanks: 0,
            extras: options.extra.len() + options.optional.len(),
            whole_rows: options.whole_rows,
        })
    }
}

impl Records for Lines<'_> {
    fn next(&mut self, summary: &mut ReadSummary) -> Result<Option<Record>, ReadError> {
        let mut post = Post { extra: vec![String::new(); self.extras], ..Post::default() };
        loop {
            let length = self.text.next_line()?;
            let line = self.text.pending()[..length].trim();
            if length == 0 {
                summary.skip(Skipped::Blank, std::mem::take(&mut self.blanks));
                return Ok(None);
            } else if line.is_empty() {
                self.blanks += 1;
                self.text.consume(length);
                continue;
            }
            let number = self.text.line();
            if self.blanks > 0 {
                self.blanks -= 1;
            } else {
                post.text = line.to_owned();
                self.text.consume_line(length);
            }
            post.extra.extend(self.whole_rows.then(|| json::row::object([("text", &post.text)].into_iter())));
            return Ok(Some(Record { post, line: number, ..Record::default() }));
        }
    }
}
