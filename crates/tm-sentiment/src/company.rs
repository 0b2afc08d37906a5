//! Learning without labels: a term leans the way of the other terms in its posts.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::learn::Posts;
use crate::score::{Cue, Tally};

/// The company of each sign that every term is taken to have had beforehand.
const SMOOTHING: f64 = 2.0;
/// The score of the rest of a post at which its vote is 0.71.
const VOTE_SCALE: f32 = 3.0;
/// Votes are scaled to a post of this many terms, so that long posts do not have more say.
const USUAL_TERMS: f32 = 12.0;
const FEWEST_TERMS: usize = 4;
/// Votes are added as whole numbers of this size, since the order of adding must not matter.
const VOTE_UNIT: f32 = 1.0 / 65_536.0;
/// Each task has its own counters, and more tasks would cost more memory than they save time.
const MAX_TASKS: usize = 8;

/// How much negative and positive company a term has kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Company([f32; 2]);

impl Company {
    pub(crate) fn size(self) -> f32 {
        self.0[0] + self.0[1]
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.0.iter().all(|votes| (0.0..1e30).contains(votes))
    }

    pub(crate) fn plus(self, votes: [u64; 2]) -> Self {
        Self([0, 1].map(|sign| self.0[sign] + votes[sign] as f32 * VOTE_UNIT))
    }

    /// The log-odds of positive against negative company, were both equally common in the `total`.
    pub(crate) fn lean(self, total: Self) -> f32 {
        if self.size() == 0.0 {
            return 0.0;
        }
        // A few votes of each sign are spread over all terms: a corpus of one sign alone then teaches nothing.
        let spare = USUAL_TERMS as f64 * SMOOTHING;
        let all = f64::from(total.size().max(self.size()));
        let [negative, positive] = [0, 1].map(|sign| {
            let votes = f64::from(self.0[sign]) + spare * f64::from(self.size()) / all;
            libm::log(SMOOTHING + votes / (f64::from(total.0[sign]) + spare) * all / 2.0)
        });
        (positive - negative) as f32
    }
}

/// The negative and positive votes for each term, plain and negated.
///
/// A term's own weight has no part in its votes. That lets the corpus correct the lexicon: `like` is found in
/// negative company, and loses weight.
pub(crate) fn votes(posts: &Posts, cues: &[Cue]) -> Vec<[[u64; 2]; 2]> {
    let tasks = rayon::current_num_threads().min(MAX_TASKS);
    let count = |task: usize| {
        let mut votes = vec![[[0; 2]; 2]; cues.len()];
        let mut uses = Vec::new();
        let part = task * posts.len() / tasks..(task + 1) * posts.len() / tasks;
        for post in part.filter(|&post| posts.is_trained(post)) {
            uses.clear();
            uses.extend(posts.uses(post, cues));
            let tally: Tally = uses.iter().map(|&(_, one)| one).collect();
            let score = tally.score();
            let full_vote = USUAL_TERMS / uses.len().max(FEWEST_TERMS) as f32 / VOTE_UNIT;
            for (id, one) in &uses {
                let rest = (score - tally.part(one)) / VOTE_SCALE;
                let vote = full_vote * rest.abs() / (1.0 + rest * rest).sqrt();
                votes[*id][usize::from(one.negated)][usize::from(rest > 0.0)] += u64::from(vote as u32);
            }
        }
        votes
    };
    let add = |mut sums: Vec<[[u64; 2]; 2]>, more: Vec<[[u64; 2]; 2]>| {
        let pairs =
            sums.as_flattened_mut().as_flattened_mut().iter_mut().zip(more.as_flattened().as_flattened());
        pairs.for_each(|(sum, votes)| *sum += votes);
        sums
    };
    (0..tasks).into_par_iter().map(count).reduce_with(add).unwrap_or_default()
}
