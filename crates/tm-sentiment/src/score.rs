//! From the uses of a post's terms to its reading.

use crate::Reading;
use crate::grammar::{Role, Use};

/// The most that one word outside the lexicon can add to a score.
const CONTEXT_SCALE: f32 = 2.0;

// Fitted to Sentiment140 and SemEval-2017 with the three classes weighted equally, and rounded so that one
// lexicon word of average strength makes a post polar.
const POLARITY_SCALE: f32 = 1.1;
/// The polarity and subjectivity of an empty post.
pub(crate) const EMPTY: [f32; 2] = [0.0, -1.1];
const SUBJECTIVITY_PER_SCORE: f32 = 0.35;
const SUBJECTIVITY_PER_INTENSITY: f32 = 0.95;
const SUBJECTIVITY_PER_EXCITEMENT: f32 = 0.85;

/// All that reading needs to know of a term. The pairs are plain, then negated.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cue {
    pub(crate) role: Role,
    pub(crate) is_exclamation: bool,
    /// Its weights in the lexicon, or zeros if it has none.
    pub(crate) priors: [f32; 2],
    /// Its weights once its company has had its say.
    pub(crate) weights: [f32; 2],
    /// What labels have added to its polarity and its subjectivity.
    pub(crate) taught: [[f32; 2]; 2],
}

impl Cue {
    #[inline]
    pub(crate) fn is_in_lexicon(&self) -> bool {
        self.priors[0] != 0.0
    }

    #[inline]
    pub(crate) fn form(&self, negated: bool) -> Weights {
        let form = usize::from(negated);
        // Products, since branches on a term's kind cannot be predicted.
        let lexical = f32::from(self.is_in_lexicon()) * self.weights[form];
        let modifies = matches!(self.role, Role::Negator | Role::Intensifier);
        Weights {
            lexical,
            context: self.weights[form] - lexical,
            intensity: self.priors[form].abs(),
            excitement: 0.5 * f32::from(2 * u8::from(self.is_exclamation) + u8::from(modifies)),
            taught: self.taught[form],
        }
    }
}

/// The weights of a term, plain or negated.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Weights {
    /// Its signed weight if it is in the lexicon, else 0.
    pub(crate) lexical: f32,
    /// Its signed weight if it is not, else 0.
    pub(crate) context: f32,
    /// The size of its score in the lexicon.
    pub(crate) intensity: f32,
    /// How far it shows feeling of either sign, as `!` does.
    pub(crate) excitement: f32,
    /// What labels have added to its polarity and its subjectivity.
    pub(crate) taught: [f32; 2],
}

/// Sums over a post's uses.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    lexical: f32,
    intensity: f32,
    context: f32,
    context_squares: f32,
    excitement: f32,
    taught: [f32; 2],
    terms: f32,
    scale: f32,
}

impl FromIterator<Use> for Tally {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Use>>(uses: I) -> Self {
        let mut tally = Self::default();
        for Use { emphasis, scale, weights, .. } in uses {
            let context = emphasis * weights.context;
            tally.lexical += emphasis * weights.lexical;
            tally.intensity += emphasis * weights.intensity;
            tally.context += context;
            tally.context_squares += context * context;
            tally.excitement += weights.excitement;
            tally.taught[0] += emphasis * weights.taught[0];
            tally.taught[1] += emphasis * weights.taught[1];
            tally.terms += 1.0;
            tally.scale = scale;
        }
        tally
    }
}

impl Tally {
    /// The words of one topic say the same thing many times over, so together they count by their mean in
    /// units of their spread, not by their sum.
    #[inline]
    fn context_factor(&self) -> f32 {
        CONTEXT_SCALE / (1.0 + self.scale * self.scale * self.context_squares).sqrt()
    }

    /// The signed evidence of the whole post.
    #[inline]
    pub(crate) fn score(&self) -> f32 {
        self.scale * (self.lexical + self.context_factor() * self.context)
    }

    /// One use's part of the score.
    #[inline]
    pub(crate) fn part(&self, one: &Use) -> f32 {
        self.scale * one.emphasis * (one.weights.lexical + self.context_factor() * one.weights.context)
    }

    /// The factor on the taught weights, which keeps long posts from outweighing short ones.
    #[inline]
    pub(crate) fn taught_factor(&self) -> f32 {
        self.scale / self.terms.max(1.0).sqrt()
    }

    #[inline]
    fn polarity_factor(&self) -> f32 {
        POLARITY_SCALE / (1.0 + self.score().abs()).sqrt()
    }

    /// What the terms add to an empty post's polarity and subjectivity before any label is seen.
    #[inline]
    pub(crate) fn untaught(&self) -> [f32; 2] {
        let subjectivity = SUBJECTIVITY_PER_SCORE * self.score().abs().sqrt()
            + SUBJECTIVITY_PER_INTENSITY * (self.scale * self.intensity).sqrt()
            + SUBJECTIVITY_PER_EXCITEMENT * self.excitement.min(1.0);
        [self.polarity_factor() * self.score(), subjectivity]
    }

    /// `gains` are what labels have added to the factor of 1 on [`untaught`](Self::untaught).
    #[inline]
    pub(crate) fn reading(&self, gains: [f32; 2]) -> Reading {
        let untaught = self.untaught();
        let [polarity, subjectivity] = [0, 1]
            .map(|axis| (1.0 + gains[axis]) * untaught[axis] + self.taught_factor() * self.taught[axis]);
        Reading { polarity, subjectivity: EMPTY[1] + subjectivity }
    }

    /// One use's part of the polarity.
    pub(crate) fn polarity_part(&self, one: &Use, gains: [f32; 2]) -> f32 {
        (1.0 + gains[0]) * self.polarity_factor() * self.part(one)
            + self.taught_factor() * one.emphasis * one.weights.taught[0]
    }
}
