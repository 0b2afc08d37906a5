//! Negation, intensifiers, contrast and requests: how a term's neighbours change its weight.

use crate::constants::Constants;
use crate::cue::{Cue, Role, Weights};

/// How far a negator reaches. A word takes two steps, a stop word one and an intensifier none.
const NEGATION_REACH: u8 = 4;
const DENIAL_REACH: u8 = 10;
/// The factor on the term after an intensifier.
const INTENSIFIED: f32 = 1.5;

/// One occurrence of a term.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Use {
    pub(crate) negated: bool,
    /// The factor on its weights, before the `scale` of the post's last use.
    pub(crate) emphasis: f32,
    /// A contrast word cannot reach back in one pass, so it raises later terms and scales down the whole post.
    pub(crate) scale: f32,
    pub(crate) grieves: bool,
    pub(crate) weights: Weights,
}

/// Follows one post from term to term.
pub(crate) struct Grammar {
    constants: Constants,
    negated_terms: u8,
    after_negated: bool,
    after_intensifier: bool,
    in_request: bool,
    in_concession: bool,
    scale: f32,
}

impl Grammar {
    pub(crate) fn new(constants: &Constants) -> Self {
        Self {
            constants: *constants,
            negated_terms: 0,
            after_negated: false,
            after_intensifier: false,
            in_request: false,
            in_concession: false,
            scale: 1.0,
        }
    }

    #[inline(always)]
    pub(crate) fn next(&mut self, cue: &Cue, starts_sentence: bool) -> Use {
        use Role::*;
        let role = cue.role;
        let in_sentence = !starts_sentence & !matches!(role, Symbol | Contrast);
        let in_clause = !starts_sentence & matches!(role, Word | Intensifier | Function);
        let reach = if in_clause { self.negated_terms } else { 0 };
        // A stop word has no negated form to learn a weight for: `not this` says nothing.
        let negated = (reach > 0) & (role != Function);
        let weights = cue.form(negated);
        let is_scored = weights.intensity > 0.0;

        self.in_request &= in_sentence;
        self.in_concession &= in_sentence;
        // A table, since a branch on a term's role cannot be predicted.
        let factor = |applies: bool, factor: f32| [1.0, factor][usize::from(applies)];
        let emphasis = factor(self.after_intensifier & in_clause, INTENSIFIED)
            * factor(self.in_request & (weights.lexical > 0.0), 0.0)
            * factor(self.in_concession, self.constants.conceded)
            / self.scale;

        let is_spent = self.constants.negation_is_spent & is_scored & (role == Word);
        let left = if is_spent {
            0
        } else {
            reach.saturating_sub(2 * u8::from(role == Word) + u8::from(role == Function))
        };
        let negates = (role == Negator) | (role == Alternative) & self.after_negated & in_sentence;
        self.negated_terms = match role {
            Denial => DENIAL_REACH,
            _ if negates => NEGATION_REACH,
            _ => left,
        };
        self.after_negated = negated;
        self.after_intensifier = role == Intensifier;
        self.in_request |= role == Request;
        self.in_concession = self.in_concession & !is_scored | (role == Concession);
        self.scale = if role == Contrast { self.constants.conceded } else { self.scale };
        Use { negated, emphasis, scale: self.scale, grieves: role == Grief, weights }
    }
}
