//! Learning without labels: a term leans the way of the other terms in its posts.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::phrases::Cues;
use crate::posts::{Posts, TASK_POSTS};
use crate::score::Tally;

/// The votes of each sign that every term is taken to have had beforehand.
const SMOOTHING: f64 = 2.0;
/// The same for the corpus as a whole, and the most that its log-odds can be.
const MOOD_SMOOTHING: f32 = 200.0;
const STRONGEST_MOOD: f32 = 3.0;
/// The score of the rest of a post at which its vote is 0.71.
const VOTE_SCALE: f32 = 3.0;
/// VoteCounts are scaled to a post of this many terms, so that long posts do not have more say.
const USUAL_TERMS: f32 = 12.0;
const FEWEST_TERMS: usize = 4;
/// VoteCounts are added as whole numbers of this size, since the order of adding must not matter.
const VOTE_UNIT: f32 = 1.0 / 65_536.0;
/// Under about two posts' worth, votes move a weight too little to be worth saving.
const LEAST_VOTES: f32 = 1.0;

/// The negative and positive votes for a term, plain and negated, while they are counted.
pub(crate) type VoteCounts = [[u64; 2]; 2];

/// The negative and the positive votes that a term has had from the other terms of its posts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct CooccurrenceVotes([f32; 2]);

impl CooccurrenceVotes {
    pub(crate) fn size(self) -> f32 {
        self.0[0] + self.0[1]
    }

    pub(crate) fn is_sound(&self) -> bool {
        self.0.iter().all(|votes| (0.0..1e30).contains(votes))
    }

    pub(crate) fn plus(self, votes: [u64; 2]) -> Self {
        Self([0, 1].map(|sign| self.0[sign] + votes[sign] as f32 * VOTE_UNIT))
    }

    /// Itself, or no votes at all if they are too few to keep.
    pub(crate) fn unless_slight(self) -> Self {
        if self.size() < LEAST_VOTES { Self::default() } else { self }
    }

    /// The log-odds of positive against negative votes, which a few posts cannot move far.
    pub(crate) fn log_odds(self) -> f32 {
        libm::logf((self.0[1] + MOOD_SMOOTHING) / (self.0[0] + MOOD_SMOOTHING))
            .clamp(-STRONGEST_MOOD, STRONGEST_MOOD)
    }

    /// The log-odds of positive against negative votes, were both equally common in the `total`.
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

/// Sets `votes` to those for each term of `cues`.
///
/// A term's own weight has no part in its votes. That lets the corpus correct the lexicon: `like` is found in
/// negative posts, and loses weight.
pub(crate) fn count_votes(posts: &Posts, cues: &Cues, votes: &mut [VoteCounts]) {
    votes.fill(VoteCounts::default());
    // Tasks list their votes and then add them here, so that memory does not grow with the threads.
    let counters = Mutex::new(votes.as_flattened_mut().as_flattened_mut());
    let count = |(uses, ballots): &mut (Vec<_>, Vec<_>), first: usize| {
        for post in posts.corpus.posts().skip(first).take(TASK_POSTS).filter(|&post| posts.teaches(post)) {
            uses.clear();
            uses.extend(posts.uses(post, cues));
            let tally = Tally::of(uses.iter().map(|&(_, one)| one), &posts.constants);
            let full_vote = USUAL_TERMS / uses.len().max(FEWEST_TERMS) as f32 / VOTE_UNIT;
            ballots.extend(uses.iter().map(|(id, one)| {
                let rest = (tally.score - tally.part(one)) / VOTE_SCALE;
                let vote = full_vote * rest.abs() / (1.0 + rest * rest).sqrt();
                (4 * id + 2 * usize::from(one.negated) + usize::from(rest > 0.0), vote as u32)
            }));
        }
        let mut counters = counters.lock().unwrap_or_else(PoisonError::into_inner);
        ballots.drain(..).for_each(|(counter, vote)| counters[counter] += u64::from(vote));
    };
    (0..posts.corpus.len()).into_par_iter().step_by(TASK_POSTS).for_each_init(Default::default, count);
}
