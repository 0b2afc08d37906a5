//! Word vectors from a sentence encoder: those whose sums come nearest to its vectors of the posts.
//!
//! Encoding each word alone does not work, since a word's vector then says more of its spelling than of its subject.

use std::convert::Infallible;

use tm_algebra::{Dense, Sparse, add_scaled, principal_axes, ridge, set_length};
use tm_gibbs::Unit;

use crate::Vectors;
use crate::train::data::Data;

/// So many principal components of the encoder's vectors are kept.
const COMPONENTS: usize = 64;
/// The regression reads no more posts than this.
const MOST_POSTS: usize = 30_000;
/// The ridge penalty. A post's features have a length of 1.
const PENALTY: f32 = 0.3;

/// A vector for each of so many `words`, unless no post has a vector. `words_of` gives the distinct words of a post.
pub(super) fn word_vectors(
    data: &Data<'_>,
    vectors: &Vectors,
    words: usize,
    mut words_of: impl FnMut(&Unit) -> Vec<u32>,
) -> Option<Dense> {
    let has_vector = |&index: &u32| vectors.get(index as usize).is_some();
    let posts: Vec<_> = super::spread(data, 0.0, MOST_POSTS as f64 / vectors.len() as f64);
    let (mut features, mut targets) = (Vec::new(), Vec::new());
    let Ok(()) =
        data.units_of(&Vec::from_iter(posts.into_iter().filter(has_vector)), &[]).each(|post, unit| {
            let words = words_of(unit);
            let value = (words.len() as f32).sqrt().recip();
            features.push(words.into_iter().map(move |word| (word, value)));
            targets.extend(vectors.get(post.index()));
            Ok::<_, Infallible>(())
        });
    let targets = principal_components(Dense::from_rows(targets.first()?.len(), targets.into_iter()));
    Some(ridge(&Sparse::from_iter(features), words, &targets, PENALTY))
}

/// The directions of `rows`, centred and reduced.
fn principal_components(mut rows: Dense) -> Dense {
    let (count, mut mean) = (rows.rows(), vec![0.0; rows.columns()]);
    for row in 0..count {
        set_length(rows.row_mut(row), 1.0);
        add_scaled(&mut mean, 1.0 / count as f32, rows.row(row));
    }
    (0..count).for_each(|row| add_scaled(rows.row_mut(row), -1.0, &mean));
    let axes = principal_axes(&rows, COMPONENTS.min(rows.columns()), 0);
    Dense::from_rows(axes.rows(), (0..count).map(|row| axes.dots(rows.row(row))))
}
