//! The default method as files of format 1 hold it, with a floor under each target's similarities.

use serde::{Deserialize, Serialize};

use super::Profile;
use crate::context::Context;
use crate::methods::Embedding;
use crate::word_vectors::WordVectors;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Floored {
    words: WordVectors,
    /// Each with the share of every vector that all uses have in common.
    profiles: Vec<(Profile, f32)>,
}

impl Embedding for Floored {
    fn vector(&self, target: usize, context: &Context) -> Vec<f32> {
        let (profile, floor) = &self.profiles[target];
        let mut vector = profile.vector(&self.words, context, (1.0 - floor).sqrt());
        vector.push(floor.sqrt());
        vector
    }

    fn is_sound(&self, targets: usize) -> bool {
        let is_sound =
            |(profile, floor): &(Profile, f32)| profile.fits(&self.words) && (0.0..=1.0).contains(floor);
        self.words.is_sound() && self.profiles.len() == targets && self.profiles.iter().all(is_sound)
    }
}
