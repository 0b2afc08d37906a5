use std::ops::Range;

/// Where each item of a list ends in one long array, in four bytes an item however long the array is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ends {
    /// The low 32 bits of each end.
    low: Vec<u32>,
    /// For each multiple of 2³², the first item that reaches it. Few lists have any.
    carries: Vec<usize>,
}

impl Ends {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.low.len()
    }

    /// Adds an `end`, which is not before the last.
    #[inline]
    pub(crate) fn push(&mut self, end: usize) {
        while (self.carries.len() as u64) < end as u64 >> 32 {
            self.carries.push(self.low.len());
        }
        self.low.push(end as u32);
    }

    /// Where the item at `index` lies, or an empty range past the last.
    #[inline]
    pub(crate) fn span(&self, index: usize) -> Range<usize> {
        let Some(&end) = self.low.get(index) else { return 0..0 };
        let start = self.low.get(index.wrapping_sub(1)).copied().unwrap_or(0);
        if self.carries.is_empty() {
            return start as usize..end as usize;
        }
        let whole = |low: u32, items: usize| {
            ((self.carries.partition_point(|&first| first < items) as u64) << 32 | u64::from(low)) as usize
        };
        whole(start, index)..whole(end, index + 1)
    }

    pub(crate) fn clear(&mut self) {
        self.low.clear();
        self.carries.clear();
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.low.shrink_to_fit();
    }
}

#[cfg(all(test, target_pointer_width = "64"))]
mod tests {
    use super::Ends;

    #[test]
    fn ends_past_32_bits_come_back_whole() {
        let given = [0, 7, 1 << 32, 1 << 32, (1 << 32) + 5, (5 << 32) + 1, (6 << 32) - 1];
        let mut ends = Ends::default();
        given[1..].iter().for_each(|&end| ends.push(end));
        for (index, &[start, end]) in given.array_windows().enumerate() {
            assert_eq!(ends.span(index), start..end);
        }
    }
}
