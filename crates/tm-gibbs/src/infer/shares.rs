//! The mixing term for a document's next site: the weight of each component before the site's tokens are seen.

use fearless_simd::prelude::*;

use crate::simd::{Aligned, fill, filled, load, sum, vectors, vectors_mut};
use crate::table::row::CountRow;
use crate::{Context, Estimates, Mixing};

#[derive(Clone)]
pub(super) struct DocumentShares {
    /// What the context gives each column in which a group counts, the prior included.
    columns: Aligned<f32>,
    /// Where labels come first: what it gives each label, and its columns summed.
    labels: Vec<(f32, f32)>,
    total: f32,
}

impl DocumentShares {
    pub fn new(estimates: &Estimates) -> Self {
        Self { columns: filled(0.0, estimates.emission.table.stride()), labels: Vec::new(), total: 0.0 }
    }

    #[inline(always)]
    pub fn begin<S: Simd>(&mut self, simd: S, estimates: &Estimates, context: Context) {
        let mixing = &estimates.spec().mixing;
        let (topics, per_sample) = (mixing.topics(), (estimates.counts.samples as f32).recip());
        let (row, alpha) = match context {
            Context::Prior => (Some(CountRow::Sparse(&[])), mixing.alpha()),
            Context::Corpus => (None, mixing.alpha()),
            Context::Group(group) => {
                let (groups, own_alpha) = (&estimates.groups, estimates.group_priors().alpha(group));
                let row = if group < groups.rows() { groups.row(group) } else { CountRow::Sparse(&[]) };
                let is_known = own_alpha.is_some() || !matches!(row, CountRow::Sparse([]));
                (is_known.then_some(row), own_alpha.unwrap_or(mixing.alpha()))
            }
        };
        fill(simd, &mut self.columns, 0.0);
        if let Some(row) = row {
            row.add_to(simd, &mut self.columns);
            self.columns
                .iter_mut()
                .zip(alpha)
                .for_each(|(count, &alpha)| *count = *count * per_sample + alpha as f32);
        } else {
            self.columns[..alpha.len()].copy_from_slice(&estimates.corpus_shares);
        }
        self.total = sum(simd, &self.columns);

        if let Mixing::LabelThenTopic { gamma, .. } = mixing {
            let concentration = gamma.iter().sum::<f64>() as f32;
            self.labels.clear();
            for (label, &gamma) in gamma.iter().enumerate() {
                let components = label * topics..(label + 1) * topics;
                let columns = sum(simd, &self.columns[components.clone()]);
                let weight = match row {
                    Some(row) => row.sum(components) as f32 * per_sample + gamma as f32,
                    None => concentration * columns / self.total,
                };
                self.labels.push((weight, columns));
            }
            self.total = self.labels.iter().map(|label| label.0).sum();
        }
    }

    /// What the weights sum to before the document has any counts. Each site adds 1.
    pub fn total(&self) -> f64 {
        self.total.into()
    }

    /// Writes the weights, given the document's own `counts` by component.
    #[inline(always)]
    pub fn write<S: Simd>(&self, simd: S, estimates: &Estimates, counts: &[f32], out: &mut [f32]) {
        let mixing = &estimates.spec().mixing;
        let (topics, components) = (mixing.topics(), mixing.components());
        if let Mixing::TopicThenLabel { .. } = mixing {
            fill(simd, out, 0.0);
            let (by_topic, others) = out[..components].split_at_mut(topics);
            by_topic.copy_from_slice(&self.columns[..topics]);
            for counts in counts[..components].chunks_exact(topics) {
                by_topic.iter_mut().zip(counts).for_each(|(weight, count)| *weight += count);
            }
            others.chunks_exact_mut(topics).for_each(|weights| weights.copy_from_slice(by_topic));
            out.iter_mut().zip(&estimates.psi).for_each(|(weight, psi)| *weight *= psi);
            return;
        }
        for ((out, columns), counts) in
            vectors_mut(out).iter_mut().zip(vectors(&self.columns)).zip(vectors(counts))
        {
            (load(simd, columns) + load(simd, counts)).store_array(out);
        }
        for ((weights, counts), (label, columns)) in
            out.chunks_mut(topics).zip(counts.chunks(topics)).zip(&self.labels)
        {
            let size = sum(simd, counts);
            let scale = (label + size) / (columns + size);
            weights.iter_mut().for_each(|weight| *weight *= scale);
        }
    }
}
