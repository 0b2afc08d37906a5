//! Learning from labels: Bayesian logistic regression on what the unlabelled evidence gets wrong.
//!
//! Each weight has a Gaussian belief that one labelled post at a time narrows. There is no step size to choose,
//! and later labels carry on where earlier ones stopped.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use tm_corpus::PostView;

use crate::Sentiment;
use crate::phrases::Cues;
use crate::posterior::{Gaussian, TERM_VARIANCE, WeightPosterior};
use crate::posts::Posts;
use crate::score::{EMPTY, Tally};
use crate::table::Table;

/// The most that the posts of a rare class are weighted up.
const MAX_CLASS_WEIGHT: f32 = 5.0;
/// So many posts are made ready on all threads, and then teach one by one.
const BATCH_POSTS: usize = 4096;

const POLARITY: usize = 0;
const SUBJECTIVITY: usize = 1;

/// The answer that a label gives on an axis. A neutral post says nothing of polarity.
fn answer(label: Sentiment, axis: usize) -> Option<bool> {
    match (label, axis) {
        (Sentiment::Neutral, POLARITY) => None,
        (_, POLARITY) => Some(label == Sentiment::Positive),
        _ => Some(label != Sentiment::Neutral),
    }
}

/// The weight of a post of each sentiment, by which the sentiments that were given count equally.
fn class_weights(labelled: &[(PostView, Sentiment)]) -> [Option<f32>; 3] {
    let counts = Sentiment::ALL.map(|class| labelled.iter().filter(|&&(_, label)| label == class).count());
    let mean = labelled.len() as f32 / counts.iter().filter(|&&count| count > 0).count() as f32;
    counts.map(|count| (count > 0).then(|| (mean / count as f32).min(MAX_CLASS_WEIGHT)))
}

/// Learns from the `labelled` posts. The terms' `cues` are those of `table`.
pub(crate) fn teach(table: &mut Table, posts: &Posts, cues: &Cues, mut labelled: Vec<(PostView, Sentiment)>) {
    labelled.retain(|(post, _)| !posts.repeats.contains(post.index()));
    // Files are often sorted by label, and the last posts seen would have the last word.
    labelled.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(0));
    let weights = class_weights(&labelled);
    // Labels with one answer on an axis would teach that every post has that answer.
    let has_both_answers = [POLARITY, SUBJECTIVITY].map(|axis| {
        let given = || Sentiment::ALL.into_iter().filter(|&class| weights[class as usize].is_some());
        [false, true].iter().all(|&wanted| given().any(|class| answer(class, axis) == Some(wanted)))
    });

    let known_terms = table.entries.len();
    for batch in labelled.chunks(BATCH_POSTS) {
        let examples: Vec<_> =
            batch.par_iter().map(|&(post, _)| Example::new(posts, post, cues, known_terms)).collect();
        for (example, &(_, label)) in examples.iter().zip(batch) {
            for axis in [POLARITY, SUBJECTIVITY] {
                if let (Some(answer), Some(weight)) = (answer(label, axis), weights[label as usize])
                    && has_both_answers[axis]
                {
                    example.teach(table, axis, answer, weight);
                }
            }
        }
    }
}

/// A post as a regression sees it.
pub(crate) struct Example<'a> {
    pub(crate) tally: Tally<'a>,
    /// Each distinct known term and form, with its value.
    pub(crate) terms: Vec<((usize, usize), f32)>,
}

impl<'a> Example<'a> {
    pub(crate) fn new(posts: &'a Posts, post: PostView, cues: &Cues, known_terms: usize) -> Self {
        let tally = posts.tally(post, cues);
        let mut terms: Vec<_> = (posts.uses(post, cues).filter(|&(id, _)| id < known_terms))
            .map(|(id, one)| ((id, usize::from(one.negated)), one.emphasis * tally.taught_factor()))
            .collect();
        terms.sort_by_key(|&(term, _)| term);
        terms.dedup_by(|again, first| {
            first.1 += if again.0 == first.0 { again.1 } else { 0.0 };
            again.0 == first.0
        });
        Self { tally, terms }
    }

    /// Visits each belief that bears on this post, with the value that it multiplies.
    fn beliefs(&self, table: &mut Table, axis: usize, mut visit: impl FnMut(&mut Gaussian, f32)) {
        visit(&mut table.shared.gain.0[axis], self.tally.untaught()[axis]);
        visit(&mut table.shared.offset.0[axis], self.terms.iter().map(|&(_, value)| value).sum());
        for &((id, form), value) in &self.terms {
            let posteriors = table.entries[id]
                .posteriors
                .get_or_insert_with(|| Box::new([WeightPosterior::new(TERM_VARIANCE); 2]));
            visit(&mut posteriors[form].0[axis], value);
        }
    }

    /// One Newton step from the present beliefs, and the Laplace approximation of what is then known.
    fn teach(&self, table: &mut Table, axis: usize, answer: bool, weight: f32) {
        let (mut log_odds, mut variance) = (EMPTY[axis] + self.tally.untaught()[axis], 0.0);
        self.beliefs(table, axis, |belief, value| {
            log_odds += belief.mean * value;
            variance += belief.variance * value * value;
        });
        let doubt = (1.0 + std::f32::consts::FRAC_PI_8 * variance).sqrt();
        let predicted = 1.0 / (1.0 + libm::expf(-log_odds / doubt));
        let curvature = weight * predicted * (1.0 - predicted) / doubt;
        let damping = doubt + curvature * variance;
        let step = weight * (f32::from(answer) - predicted) / damping;
        self.beliefs(table, axis, |belief, value| {
            belief.mean += belief.variance * value * step;
            belief.variance *= (1.0 - belief.variance * value * value * curvature / damping).max(0.0);
        });
    }
}
