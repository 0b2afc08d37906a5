//! All that reading needs to know of a term.

use serde::{Deserialize, Serialize};

/// What a term does to its neighbours. Saved files name a role by its place in this list: add to the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    #[default]
    Word,
    /// An emoticon, emoji, hashtag or mark. It stands outside the sentence, so negation ends at it.
    Symbol,
    /// `not`
    Negator,
    /// `very`
    Intensifier,
    /// `but`: what came before it is conceded.
    Contrast,
    /// A stop word with no other role. Negation passes over it.
    Function,
    /// `and`: it begins a clause, so negation ends at it.
    Conjunction,
    /// `or`: it carries a negation on to the next word.
    Alternative,
    /// `although`: the next lexicon word is conceded.
    Concession,
    /// `please`, `should`: what is good in the rest of the sentence is wanted, not had.
    Request,
    /// `condolences`: the post's praise is for what has been lost.
    Grief,
    /// `don't think`, `neither`: a negator that reaches the verdict of a whole clause.
    Denial,
}

impl Role {
    #[inline]
    pub(crate) fn negates(self) -> bool {
        matches!(self, Self::Negator | Self::Denial)
    }
}

/// A term's role and weights. The pairs are plain, then negated.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cue {
    pub(crate) role: Role,
    pub(crate) is_exclamation: bool,
    pub(crate) is_in_phrase: bool,
    /// Its weights in the lexicon, or zeros if it has none.
    pub(crate) priors: [f32; 2],
    /// Its priors plus what the corpus has taught.
    pub(crate) weights: [f32; 2],
    /// What labels have added to its polarity and its subjectivity.
    pub(crate) taught: [[f32; 2]; 2],
}

impl Cue {
    #[inline]
    pub(crate) fn is_in_lexicon(&self) -> bool {
        self.priors != [0.0; 2]
    }

    #[inline(always)]
    pub(crate) fn form(&self, negated: bool) -> Weights {
        let form = usize::from(negated);
        // Products, since branches on a term's kind cannot be predicted.
        let lexical = f32::from(self.priors[form] != 0.0) * self.weights[form];
        let modifies = self.role.negates() | (self.role == Role::Intensifier);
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
