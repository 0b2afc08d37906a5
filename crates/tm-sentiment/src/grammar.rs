//! Negation, intensifiers and contrast: how a term's neighbours change its weight.

use serde::{Deserialize, Serialize};
use tm_corpus::{Cleaner, Scratch};

use crate::score::{Cue, Weights};

/// How many terms a negator reaches, not counting intensifiers.
const NEGATION_REACH: u8 = 2;
/// The factor on the term after an intensifier.
const INTENSIFIED: f32 = 1.5;
/// The factor on the terms before a post's first contrast word.
const CONCEDED: f32 = 0.5;

/// The words that change the weight of their neighbours. The defaults are English.
///
/// ```
/// let words = |list: &str| list.split(' ').map(String::from).collect();
/// let spanish = tm_sentiment::Settings {
///     negators: words("no nunca jamás ni sin"),
///     intensifiers: words("muy tan súper"),
///     contrasts: words("pero sino"),
/// };
/// assert_ne!(spanish, Default::default());
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// Words that turn the next two words of their sentence around, such as `not`.
    pub negators: Vec<String>,
    /// Words that strengthen the next term, such as `very`.
    pub intensifiers: Vec<String>,
    /// Words such as `but`: what comes before the first of them counts half.
    pub contrasts: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        let words = |list: &str| list.split(' ').map(String::from).collect::<Vec<_>>();
        let mut negators = words(
            "no not never none nor neither nothing nobody nowhere without cannot hardly barely rarely seldom",
        );
        for verb in
            "ai are ca could did does do had has have is must need should was were wo would".split(' ')
        {
            negators.extend([format!("{verb}n't"), format!("{verb}nt")]);
        }
        Self {
            negators,
            intensifiers: words(
                "so soo sooo very really too most such super extremely totally absolutely completely incredibly \
                 utterly truly deeply highly especially fucking freaking",
            ),
            contrasts: words("but however"),
        }
    }
}

impl Settings {
    /// Each word as `cleaner` spells it, with its role.
    pub(crate) fn roles(&self, cleaner: &Cleaner) -> Vec<(String, Role)> {
        let mut scratch = Scratch::default();
        let mut roles = Vec::new();
        for (words, role) in [
            (&self.contrasts, Role::Contrast),
            (&self.intensifiers, Role::Intensifier),
            (&self.negators, Role::Negator),
        ] {
            for word in words {
                let mut terms = cleaner.clean(word, &mut scratch);
                roles.extend(terms.next().filter(|_| terms.len() == 0).map(|term| (term.text.into(), role)));
            }
        }
        roles
    }
}

/// What a term does to those after it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    #[default]
    Word,
    /// An emoticon, emoji, hashtag or mark. It stands outside the sentence, so negation ends at it.
    Symbol,
    Negator,
    Intensifier,
    Contrast,
}

/// One occurrence of a term.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Use {
    pub(crate) negated: bool,
    /// The factor on its weights, before the `scale` of the post's last use.
    pub(crate) emphasis: f32,
    /// A contrast word cannot reach back in one pass, so it raises later terms and scales down the whole post.
    pub(crate) scale: f32,
    pub(crate) weights: Weights,
}

/// Follows one post from term to term.
pub(crate) struct Grammar {
    negated_terms: u8,
    after_intensifier: bool,
    scale: f32,
}

impl Grammar {
    pub(crate) const START: Self = Self { negated_terms: 0, after_intensifier: false, scale: 1.0 };

    #[inline]
    pub(crate) fn next(&mut self, cue: &Cue, starts_sentence: bool) -> Use {
        let role = cue.role;
        let continues = !starts_sentence & matches!(role, Role::Word | Role::Intensifier);
        let reach = if continues { self.negated_terms } else { 0 };
        let intensity = if self.after_intensifier & continues { INTENSIFIED } else { 1.0 };
        let emphasis = intensity / self.scale;

        self.negated_terms = if role == Role::Negator {
            NEGATION_REACH
        } else {
            reach.saturating_sub(u8::from(role == Role::Word))
        };
        self.after_intensifier = role == Role::Intensifier;
        if role == Role::Contrast {
            self.scale = CONCEDED;
        }
        Use { negated: reach > 0, emphasis, scale: self.scale, weights: cue.form(reach > 0) }
    }
}
