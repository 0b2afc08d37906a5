//! The constants in which releases have differed.

use serde::{Deserialize, Serialize};

/// They are saved with the evidence, so that a model keeps its predictions when a release chooses better ones.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Constants {
    /// Whether a negator is spent on the first lexicon word that it reaches: `not good, awful`.
    pub(crate) negation_is_spent: bool,
    /// Whether a hashtag is searched for lexicon words.
    pub(crate) splits_hashtags: bool,
    /// The factor on the terms before a post's first contrast word.
    pub(crate) conceded: f32,
    /// The share of the corpus's own log-odds of positive that each of its words takes on.
    pub(crate) mood: f32,
    /// In a post of fewer terms, the other words cannot outweigh those of the lexicon.
    pub(crate) terms_to_overrule: f32,
    /// What each term adds to the standard deviation of the score, which keeps long texts from being too sure.
    pub(crate) doubt_per_term: f32,
    /// What praise gains in the longest texts. It undoes the built-in lexicon's harshness, which suits posts.
    pub(crate) long_praise: f32,
    /// The factor on polarity.
    pub(crate) polarity_scale: f32,
}

impl Constants {
    /// Chosen on Sentiment140, SemEval-2017 and the airline tweets, and those of length on the movie reviews.
    pub(crate) fn new(is_english: bool) -> Self {
        Self {
            negation_is_spent: true,
            splits_hashtags: true,
            conceded: 0.35,
            mood: 0.07,
            terms_to_overrule: 15.0,
            doubt_per_term: 0.065,
            long_praise: if is_english { 0.75 } else { 0.0 },
            polarity_scale: 1.2,
        }
    }

    /// Those of format 1, which did not save them.
    pub(crate) const FORMAT_1: Self = Self {
        negation_is_spent: false,
        splits_hashtags: false,
        conceded: 0.5,
        mood: 0.0,
        terms_to_overrule: 0.0,
        doubt_per_term: 0.0,
        long_praise: 0.0,
        polarity_scale: 1.1,
    };

    pub(crate) fn is_sound(&self) -> bool {
        let sizes =
            [self.mood, self.terms_to_overrule, self.doubt_per_term, self.long_praise, self.polarity_scale];
        sizes.iter().all(|size| (0.0..=100.0).contains(size)) && (0.01..=1.0).contains(&self.conceded)
    }
}
