//! Learning from an encoder: ridge regression of how its readings differ from the evidence's, on the posts' terms.
//!
//! The terms keep what it knew of the corpus, so reading a post needs no encoder.

use tm_algebra::{Dense, Sparse, ridge};
use tm_corpus::PostView;

use crate::Reading;
use crate::labels::Example;
use crate::phrases::Cues;
use crate::posterior::{TERM_VARIANCE, WeightPosterior};
use crate::posts::Posts;
use crate::reach::Reach;
use crate::table::Table;

/// The ridge penalty. A post's features have a length of about 1.
const PENALTY: f32 = 0.1;
/// The encoder's share in a post that the evidence can read too. The two are about as good, and err on different posts.
const SHARED_TRUST: f32 = 0.5;

/// Gives the terms of a `table` that has seen no label the weights that bring its readings to the `teacher`'s.
pub(crate) fn distil(
    table: &mut Table,
    posts: &Posts,
    cues: &Cues,
    reach: Reach,
    teacher: &[(PostView, Reading)],
) {
    // A column for each form of each term, and then one for the weight that all share.
    let (terms, mut targets) = (table.entries.len(), Vec::new());
    let row = |&(post, taught): &(PostView, Reading)| {
        let Example { tally, terms: values } = Example::new(posts, post, cues, terms);
        let trust = if reach.reading(&tally, [0.0; 2]).is_readable { SHARED_TRUST } else { 1.0 };
        let own = tally.reading([0.0; 2]);
        targets.push(
            [taught.polarity - own.polarity, taught.subjectivity - own.subjectivity].map(|gap| trust * gap),
        );
        let shared = (2 * terms as u32, values.iter().map(|&(_, value)| value).sum());
        values.into_iter().map(|((id, form), value)| ((2 * id + form) as u32, value)).chain([shared])
    };
    let features: Sparse = teacher.iter().map(row).collect();
    let weights = ridge(&features, 2 * terms + 1, &Dense::from_rows(2, targets.into_iter()), PENALTY);

    let set = |posterior: &mut WeightPosterior, column: usize| {
        posterior.0.iter_mut().zip(weights.row(column)).for_each(|(belief, &weight)| belief.mean = weight);
    };
    set(&mut table.shared.offset, 2 * terms);
    for column in (0..2 * terms).filter(|&column| weights.row(column)[..2] != [0.0; 2]) {
        let posteriors = &mut table.entries[column / 2].posteriors;
        set(
            &mut posteriors.get_or_insert_with(|| Box::new([WeightPosterior::new(TERM_VARIANCE); 2]))
                [column % 2],
            column,
        );
    }
}
