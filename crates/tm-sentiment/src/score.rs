//! From the uses of a post's terms to its reading.

use crate::Reading;
use crate::constants::Constants;
use crate::grammar::Use;

/// The most that one word outside the lexicon can add to a score.
const CONTEXT_SCALE: f32 = 2.0;
/// The factor on the praise in a post that grieves.
const MOURNED: f32 = 0.1;
/// A text of more terms is no post, and one word of grief does not colour all of it.
const LONGEST_POST: f32 = 80.0;

// Fitted to Sentiment140 and SemEval-2017 with the three classes weighted equally, and rounded so that one
// lexicon word of average strength makes a post polar.
/// The polarity and subjectivity of an empty post.
pub(crate) const EMPTY: [f32; 2] = [0.0, -1.1];
const SUBJECTIVITY_PER_SCORE: f32 = 0.35;
const SUBJECTIVITY_PER_INTENSITY: f32 = 0.95;
const SUBJECTIVITY_PER_EXCITEMENT: f32 = 0.85;

/// Sums over a post's uses.
#[derive(Clone, Copy, Debug, Default)]
struct Sums {
    lexical: f32,
    /// The positive part of `lexical`.
    praise: f32,
    intensity: f32,
    context: f32,
    context_squares: f32,
    excitement: f32,
    taught: [f32; 2],
    terms: f32,
    scale: f32,
    grieves: bool,
}

/// A post's uses, added up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tally<'a> {
    sums: Sums,
    constants: &'a Constants,
    /// The factors on the positive lexicon words, and on the words outside the lexicon.
    praise_factor: f32,
    context_factor: f32,
    /// The signed evidence of the whole post.
    pub(crate) score: f32,
}

impl<'a> Tally<'a> {
    #[inline]
    pub(crate) fn of(uses: impl Iterator<Item = Use>, constants: &'a Constants) -> Self {
        let mut sums = Sums::default();
        for Use { emphasis, scale, grieves, weights, .. } in uses {
            let (lexical, context) = (emphasis * weights.lexical, emphasis * weights.context);
            sums.lexical += lexical;
            sums.praise += lexical.max(0.0);
            sums.intensity += emphasis * weights.intensity;
            sums.context += context;
            sums.context_squares += context * context;
            sums.excitement += weights.excitement;
            sums.taught[0] += emphasis * weights.taught[0];
            sums.taught[1] += emphasis * weights.taught[1];
            sums.terms += 1.0;
            sums.scale = scale;
            sums.grieves |= grieves;
        }
        let praise_factor = match sums.grieves {
            _ if sums.terms > LONGEST_POST => 1.0 + constants.long_praise * (1.0 - LONGEST_POST / sums.terms),
            true => MOURNED,
            false => 1.0,
        };
        let lexical = sums.lexical - (1.0 - praise_factor) * sums.praise;
        // The words of one topic say the same thing many times over, so together they count by their mean in
        // units of their spread, not by their sum.
        let mut context_factor =
            CONTEXT_SCALE / (1.0 + sums.scale * sums.scale * sums.context_squares).sqrt();
        if lexical * sums.context < 0.0 && sums.terms < constants.terms_to_overrule {
            // A short post means what it says, whatever its subject.
            let most = lexical.abs() * sums.terms / constants.terms_to_overrule;
            context_factor = context_factor.min(most / sums.context.abs());
        }
        let score = sums.scale * (lexical + context_factor * sums.context);
        Self { sums, constants, praise_factor, context_factor, score }
    }

    #[inline]
    pub(crate) fn has_scored_term(&self) -> bool {
        self.sums.intensity > 0.0
    }

    /// One use's part of the score.
    #[inline]
    pub(crate) fn part(&self, Use { emphasis, weights, .. }: &Use) -> f32 {
        let lexical = weights.lexical.min(0.0) + self.praise_factor * weights.lexical.max(0.0);
        self.sums.scale * emphasis * (lexical + self.context_factor * weights.context)
    }

    /// The factor on the taught weights, which keeps long posts from outweighing short ones.
    #[inline]
    pub(crate) fn taught_factor(&self) -> f32 {
        self.sums.scale / self.sums.terms.max(1.0).sqrt()
    }

    #[inline]
    fn polarity_factor(&self) -> f32 {
        let doubt = self.constants.doubt_per_term * self.sums.terms;
        self.constants.polarity_scale / (1.0 + self.score.abs() + doubt * doubt).sqrt()
    }

    /// What the terms add to an empty post's polarity and subjectivity before any label is seen.
    #[inline]
    pub(crate) fn untaught(&self) -> [f32; 2] {
        let subjectivity = SUBJECTIVITY_PER_SCORE * self.score.abs().sqrt()
            + SUBJECTIVITY_PER_INTENSITY * (self.sums.scale * self.sums.intensity).sqrt()
            + SUBJECTIVITY_PER_EXCITEMENT * self.sums.excitement.min(1.0);
        [self.polarity_factor() * self.score, subjectivity]
    }

    /// `gains` are what labels have added to the factor of 1 on [`untaught`](Self::untaught).
    #[inline]
    pub(crate) fn reading(&self, gains: [f32; 2]) -> Reading {
        let untaught = self.untaught();
        let [polarity, subjectivity] = [0, 1]
            .map(|axis| (1.0 + gains[axis]) * untaught[axis] + self.taught_factor() * self.sums.taught[axis]);
        Reading { polarity, subjectivity: EMPTY[1] + subjectivity, is_readable: true }
    }

    /// One use's part of the polarity.
    pub(crate) fn polarity_part(&self, one: &Use, gains: [f32; 2]) -> f32 {
        (1.0 + gains[0]) * self.polarity_factor() * self.part(one)
            + self.taught_factor() * one.emphasis * one.weights.taught[0]
    }
}
