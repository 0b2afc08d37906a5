use std::ops::Range;

use crate::ends::Ends;

/// A list of strings in one allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Strings {
    text: String,
    ends: Ends,
}

impl Strings {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    /// All strings, end to end.
    #[inline]
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    #[inline]
    pub(crate) fn push(&mut self, string: &str) {
        self.push_with(|text| text.push_str(string));
    }

    /// Adds the string that `append` adds to the text.
    #[inline]
    pub(crate) fn push_with(&mut self, append: impl FnOnce(&mut String)) {
        append(&mut self.text);
        self.ends.push(self.text.len());
    }

    /// The string at `index`, or the empty string past the end.
    #[inline]
    pub(crate) fn get(&self, index: usize) -> &str {
        &self.text[self.span(index)]
    }

    /// Where the string at `index` lies in the text.
    #[inline]
    pub(crate) fn span(&self, index: usize) -> Range<usize> {
        self.ends.span(index)
    }

    /// Sets the string at `index`, which is at or past the end. A list of empty strings takes no memory.
    pub(crate) fn push_at(&mut self, index: usize, string: &str) {
        if !string.is_empty() {
            (self.len()..index).for_each(|_| self.push(""));
            self.push(string);
        }
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.text.shrink_to_fit();
        self.ends.shrink_to_fit();
    }
}
