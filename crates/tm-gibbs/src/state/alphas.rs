//! The shared alpha and the groups' own, in the form that the kernels read.

use crate::simd::{Aligned, filled, padded};
use crate::state::layout::Layout;
use crate::table::Table;
use crate::{GroupPriors, Mixing};

/// Row 0 is the shared alpha, and the rows of the [`GroupPriors`] follow.
#[derive(Clone)]
pub(crate) struct Alphas {
    /// The length of a row, which is padded with zeros.
    stride: usize,
    values: Aligned<f32>,
    /// By row: its sum within each label that it spans.
    label_sums: Vec<Vec<f32>>,
    /// Each group's row, by its number and by its handle in the table of groups. Empty if all have row 0.
    by_group: Vec<u32>,
    by_handle: Vec<u32>,
}

impl Alphas {
    pub fn new(mixing: &Mixing, priors: &GroupPriors, groups: &Table) -> Self {
        let stride = padded(mixing.alpha().len());
        let (mut values, mut label_sums) = (filled(0.0, (1 + priors.alphas.len()) * stride), Vec::new());
        let alphas = [mixing.alpha()].into_iter().chain(priors.alphas.iter().map(Vec::as_slice));
        for (row, alpha) in values.chunks_mut(stride).zip(alphas) {
            row.iter_mut().zip(alpha).for_each(|(cell, &alpha)| *cell = alpha as f32);
            label_sums
                .push(alpha.chunks(mixing.topics()).map(|alpha| alpha.iter().sum::<f64>() as f32).collect());
        }
        let by_group: Vec<_> = priors.rows.iter().map(|row| row.map_or(0, |row| row + 1)).collect();
        let mut by_handle = vec![0; if by_group.is_empty() { 0 } else { groups.handles().1 }];
        for (group, &row) in by_group.iter().enumerate().take(groups.rows()) {
            by_handle[groups.handle(group) as usize] = row;
        }
        Self { stride, values, label_sums, by_group, by_handle }
    }

    /// Whether every group has row 0.
    #[inline(always)]
    pub fn is_shared(&self) -> bool {
        self.by_group.is_empty()
    }

    /// The row of the group of `piece`.
    #[inline(always)]
    pub fn row_of(&self, layout: &Layout, piece: usize) -> usize {
        if self.is_shared() {
            return 0;
        }
        let row = match layout.group_handle(piece) {
            Some(handle) => self.by_handle.get(handle as usize),
            None => self.by_group.get(layout.lone_group(piece)),
        };
        row.map_or(0, |&row| row as usize)
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub fn label_sums(&self, row: usize) -> &[f32] {
        &self.label_sums[row]
    }
}
