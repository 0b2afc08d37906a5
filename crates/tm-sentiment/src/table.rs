//! What is known of each term, and the weights that follow from it.

use serde::{Deserialize, Serialize};
use tm_corpus::{Lexicon, RawKind, Vocabulary, tokenize};

use crate::company::Company;
use crate::grammar::Role;
use crate::labels::{Lesson, Shared};
use crate::score::Cue;

/// The weight of a lexicon entry of average strength, and the greatest of any.
const MEAN_PRIOR: f32 = 1.6;
const MAX_PRIOR: f32 = 6.0;
/// The factor on a negated lexicon word.
const NEGATION: f32 = -0.75;
/// The factors on the lean of other words, plain and negated. A negated word also stands for its negator.
const CONTEXT_FACTORS: [f32; 2] = [1.0, 2.0];
/// The share of its prior weight that a lexicon word keeps, whatever company it is found in.
const KEPT_PRIOR: f32 = 0.75;

/// Everything that is saved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Table {
    /// Cleaned as the corpus was.
    pub(crate) lexicon: Lexicon,
    pub(crate) lexicon_matched: bool,
    pub(crate) terms: Vocabulary,
    /// One for each of `terms`.
    pub(crate) entries: Vec<Entry>,
    /// The company of all terms together, those that were too rare to keep included.
    pub(crate) total: Company,
    pub(crate) shared: Shared,
}

/// What has been learned of one term. The pairs are plain, then negated.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) role: Role,
    pub(crate) company: [Company; 2],
    pub(crate) lessons: Option<Box<[Lesson; 2]>>,
}

impl Entry {
    pub(crate) fn new(term: &str) -> Self {
        let is_word = tokenize(term).next().is_none_or(|token| token.kind == RawKind::Word);
        Self { role: if is_word { Role::Word } else { Role::Symbol }, ..Self::default() }
    }
}

impl Table {
    pub(crate) fn new(lexicon: Lexicon, roles: Vec<(String, Role)>) -> Self {
        let mut table = Self {
            lexicon,
            lexicon_matched: false,
            terms: Vocabulary::new(),
            entries: Vec::new(),
            total: Company::default(),
            shared: Shared::default(),
        };
        for (term, role) in roles {
            let id = table.intern(&term);
            table.entries[id as usize].role = role;
        }
        table
    }

    pub(crate) fn intern(&mut self, term: &str) -> u32 {
        let id = self.terms.intern(term);
        if id as usize == self.entries.len() {
            self.entries.push(Entry::new(term));
        }
        id
    }

    /// Names what a saved table holds that learning cannot have put there.
    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let is_sound = |entry: &Entry| {
            let mut lessons = entry.lessons.iter().flat_map(|lessons| lessons.iter());
            entry.company.iter().all(Company::is_sound) && lessons.all(Lesson::is_sound)
        };
        if self.terms.len() != self.entries.len() {
            Err("its terms and their weights differ in number")
        } else if !(self.total.is_sound() && self.shared.is_sound() && self.entries.iter().all(is_sound)) {
            Err("a weight is out of range")
        } else {
            Ok(())
        }
    }

    /// The factor that puts the lexicon's scores on the scale of the weights.
    pub(crate) fn prior_scale(&self) -> f64 {
        let sum: f64 = self.lexicon.iter().map(|(_, score)| f64::from(score.abs())).sum();
        if sum > 0.0 { f64::from(MEAN_PRIOR) * self.lexicon.iter().len() as f64 / sum } else { 0.0 }
    }

    /// The lexicon's weights for a term, plain and negated.
    pub(crate) fn priors(&self, term: &str, scale: f64) -> Option<[f32; 2]> {
        let prior = ((f64::from(self.lexicon.score(term)?) * scale) as f32).clamp(-MAX_PRIOR, MAX_PRIOR);
        // Cleanup that marks negation has turned the word around already.
        Some(if term.starts_with("not_") { [-NEGATION * prior; 2] } else { [prior, NEGATION * prior] })
    }

    /// The cue of every term.
    pub(crate) fn cues(&self) -> Vec<Cue> {
        let scale = self.prior_scale();
        // A negator has no prior: `no` is negative alone, but `no problem` is not.
        let priors = |term, entry: &Entry| self.priors(term, scale).filter(|_| entry.role != Role::Negator);
        self.terms
            .iter()
            .zip(&self.entries)
            .map(|(term, entry)| self.cue(term, entry, priors(term, entry)))
            .collect()
    }

    pub(crate) fn cue(&self, term: &str, entry: &Entry, priors: Option<[f32; 2]>) -> Cue {
        let mut cue = Cue {
            role: entry.role,
            is_exclamation: entry.role == Role::Symbol && term == "!",
            priors: priors.unwrap_or_default(),
            weights: [0.0; 2],
            taught: self.taught(entry),
        };
        cue.weigh(entry.company, self.total);
        cue
    }

    pub(crate) fn taught(&self, entry: &Entry) -> [[f32; 2]; 2] {
        [0, 1].map(|form| self.shared.taught(entry.lessons.as_ref().map(|lessons| &lessons[form])))
    }
}

impl Cue {
    /// Sets its weights from its priors and its term's `company`, which is part of the `total`.
    pub(crate) fn weigh(&mut self, company: [Company; 2], total: Company) {
        self.weights = [0, 1].map(|form| {
            let (prior, lean) = (self.priors[form], company[form].lean(total));
            if prior > 0.0 {
                (prior + lean).max(KEPT_PRIOR * prior)
            } else if prior < 0.0 {
                (prior + lean).min(KEPT_PRIOR * prior)
            } else if self.role == Role::Negator {
                // With a weight of its own, a negator could undo the word that it negates.
                0.0
            } else {
                CONTEXT_FACTORS[form] * lean
            }
        });
    }
}
