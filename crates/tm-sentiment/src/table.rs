//! What is known of each term, and the weights that follow from it.

use serde::{Deserialize, Serialize};
use tm_corpus::{Cleaner, Language, Lexicon, RawKind, Scratch, Vocabulary, tokenize};

use crate::constants::Constants;
use crate::cue::{Cue, Role};
use crate::phrases::Cues;
use crate::posterior::{Shared, WeightPosterior};
use crate::votes::CooccurrenceVotes;
use crate::{Settings, english, hashtag};

/// The weight of a lexicon entry of average strength, and the greatest of any.
const MEAN_PRIOR: f32 = 1.6;
const MAX_PRIOR: f32 = 6.0;
/// The factor on a negated lexicon word.
const NEGATION: f32 = -0.75;
/// The factors on the lean of other words, plain and negated. A negated word also stands for its negator.
const CONTEXT_FACTORS: [f32; 2] = [1.0, 2.0];
/// The share of its prior weight that a lexicon word keeps, whatever its votes are.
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
    /// The votes for all terms together, those that were too rare to keep included.
    pub(crate) total: CooccurrenceVotes,
    pub(crate) shared: Shared,
    /// The scores of words after a negator, where those are not the opposite of their own.
    pub(crate) negated: Option<Lexicon>,
    pub(crate) constants: Constants,
}

/// What has been learned of one term. The pairs are plain, then negated.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) role: Role,
    #[serde(alias = "company")]
    pub(crate) votes: [CooccurrenceVotes; 2],
    #[serde(alias = "lessons")]
    pub(crate) posteriors: Option<Box<[WeightPosterior; 2]>>,
}

impl Entry {
    pub(crate) fn new(term: &str) -> Self {
        let is_word = tokenize(term).next().is_none_or(|token| token.kind == RawKind::Word);
        Self { role: if is_word { Role::Word } else { Role::Symbol }, ..Self::default() }
    }
}

impl Table {
    /// What is known before any post of `language` is read. `lexicon` and `settings` are spelled as `cleaner` spells a text.
    pub(crate) fn new(lexicon: &Lexicon, settings: &Settings, cleaner: &Cleaner, language: Language) -> Self {
        let (mut scratch, languages) = (Scratch::default(), cleaner.languages());
        let mut spell = |text: &str| {
            let terms: Vec<_> = cleaner.clean(text, &mut scratch).map(|term| term.text).collect();
            Some(terms.join(" ")).filter(|_| terms.len() == text.split_whitespace().count())
        };
        let is_english = lexicon.is_built_in() && lexicon.score("good").is_some();
        let amendments = if is_english { english::amendments() } else { Vec::new() };
        let amendments: Vec<_> =
            amendments.into_iter().filter_map(|(text, meaning)| Some((spell(&text)?, meaning))).collect();
        let negated = amendments.iter().filter_map(|(term, meaning)| Some((term, meaning.negated_score?)));
        let scores = amendments.iter().map(|(term, meaning)| (term, meaning.score));
        let mut table = Self {
            lexicon: with_symbols(lexicon.cleaned(cleaner), cleaner).amended(scores),
            lexicon_matched: false,
            terms: Vocabulary::new(),
            entries: Vec::new(),
            total: CooccurrenceVotes::default(),
            shared: Shared::default(),
            negated: Lexicon::from_pairs(negated).ok(),
            constants: Constants::new(is_english),
        };
        let stop_words = cleaner.options().stop_words.iter().filter_map(|word| spell(word));
        for word in stop_words.chain(languages.function_words(language).map(String::from)) {
            if table.priors(&word, 1.0) == [0.0; 2] && Entry::new(&word).role == Role::Word {
                table.give_role(&word, Role::Function);
            }
        }
        for (word, role) in settings.in_language(language).roles() {
            spell(&word).into_iter().for_each(|word| table.give_role(&word, role));
        }
        table.negate_before(&Vec::from_iter(
            settings.trailing_negators(language).iter().filter_map(|word| spell(word)),
        ));
        // The caller's own grammar words are not added to.
        let is_wanted = |role| {
            *settings == Settings::default()
                || !matches!(role, Role::Negator | Role::Denial | Role::Intensifier | Role::Contrast)
        };
        for (term, meaning) in &amendments {
            let role = meaning.role.filter(|&role| is_wanted(role));
            role.or(term.contains(' ').then_some(Role::Word))
                .into_iter()
                .for_each(|role| table.give_role(term, role));
        }
        table.complete_phrases();
        table
    }

    fn give_role(&mut self, term: &str, role: Role) {
        let id = self.intern(term);
        self.entries[id as usize].role = role;
    }

    /// Makes a phrase of each word of the lexicon with each of the `negators` that follow their word: `iyi değil`.
    fn negate_before(&mut self, negators: &[String]) {
        let words = self
            .lexicon
            .iter()
            .filter(|(word, _)| !negators.is_empty() && Entry::new(word).role == Role::Word);
        let negated = |(word, score): (&str, f32)| {
            negators.iter().map(|negator| (format!("{word} {negator}"), NEGATION * score)).collect::<Vec<_>>()
        };
        let phrases: Vec<_> = words.flat_map(negated).collect();
        if !phrases.is_empty() {
            phrases.iter().for_each(|(phrase, _)| self.give_role(phrase, Role::Word));
            self.lexicon = self.lexicon.amended(phrases);
        }
    }

    /// Adds the words and the beginnings of every phrase. A beginning that is no phrase itself reads as its first word.
    fn complete_phrases(&mut self) {
        let mut scores = Vec::new();
        for phrase in self.terms.clone().iter().filter(|term| term.contains(' ')) {
            let ids: Vec<_> = phrase.split(' ').map(|word| self.intern(word)).collect();
            for (end, _) in phrase.match_indices(' ').skip(1) {
                if self.terms.id(&phrase[..end]).is_none() {
                    self.give_role(&phrase[..end], self.entries[ids[0] as usize].role);
                    let score = self.lexicon.score(self.terms.name(ids[0]));
                    scores.extend(score.map(|score| (phrase[..end].to_owned(), score)));
                }
            }
        }
        self.lexicon = self.lexicon.amended(scores);
    }

    pub(crate) fn intern(&mut self, term: &str) -> u32 {
        let id = self.terms.intern(term);
        if id as usize == self.entries.len() {
            self.entries.push(Entry::new(term));
        }
        id
    }

    /// Keeps the terms whose ids `keep` accepts.
    pub(crate) fn retain(&mut self, keep: &[bool]) {
        self.terms.retain(|id| keep[id as usize]);
        let mut keep = keep.iter();
        self.entries.retain(|_| keep.next() == Some(&true));
        self.entries.shrink_to_fit();
    }

    /// Names what a saved table holds that learning cannot have put there.
    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let is_sound = |entry: &Entry| {
            let mut posteriors = entry.posteriors.iter().flat_map(|posteriors| posteriors.iter());
            entry.votes.iter().all(CooccurrenceVotes::is_sound) && posteriors.all(WeightPosterior::is_sound)
        };
        let shared_is_sound = self.total.is_sound() && self.shared.is_sound() && self.constants.is_sound();
        if self.terms.len() != self.entries.len() {
            Err("its terms and their weights differ in number")
        } else if !(shared_is_sound && self.entries.iter().all(is_sound)) {
            Err("a weight is out of range")
        } else {
            Ok(())
        }
    }

    /// The factor that puts the lexicon's scores on the scale of the weights.
    pub(crate) fn prior_scale(&self) -> f64 {
        mean_size(&self.lexicon).map_or(0.0, |mean| f64::from(MEAN_PRIOR) / mean)
    }

    /// The lexicon's weights for a term, plain and negated.
    fn priors(&self, term: &str, scale: f64) -> [f32; 2] {
        self.priors_of(term, self.lexicon.score(term), scale)
    }

    fn priors_of(&self, term: &str, score: Option<f32>, scale: f64) -> [f32; 2] {
        let weight = |score: f32| ((f64::from(score) * scale) as f32).clamp(-MAX_PRIOR, MAX_PRIOR);
        let prior = score.map_or(0.0, weight);
        // Cleanup that marks negation has turned the word around already.
        if term.starts_with("not_") {
            return [-NEGATION * prior; 2];
        }
        let negated = self.negated.as_ref().and_then(|negated| negated.entry(term));
        [prior, negated.map_or(NEGATION * prior, weight)]
    }

    /// The weight of a hashtag that the lexicon has only a part of.
    fn compound_prior(&self, term: &str, scale: f64) -> Option<f32> {
        let tag = term.strip_prefix('#').filter(|_| self.constants.splits_hashtags)?;
        let role = |letters: &str| self.terms.id(letters).map(|id| self.entries[id as usize].role);
        let prior = |letters: &str, negated: bool| {
            let score = self.lexicon.entry(letters);
            let priors = (negated || score.is_some()).then(|| self.priors_of(letters, score, scale))?;
            Some(priors[usize::from(negated)]).filter(|&prior| prior != 0.0)
        };
        hashtag::weight(tag, role, prior)
    }

    /// The cue of every term.
    pub(crate) fn cues(&self) -> Cues {
        let scale = self.prior_scale();
        let cue = |(id, entry)| self.cue(self.terms.name(id as u32), entry, scale);
        Cues::new(self.entries.iter().enumerate().map(cue).collect(), &self.terms)
    }

    fn cue(&self, term: &str, entry: &Entry, scale: f64) -> Cue {
        let mut cue = Cue {
            role: entry.role,
            is_exclamation: entry.role == Role::Symbol && term == "!",
            // A negator has no prior: `no` is negative alone, but `no problem` is not.
            priors: if entry.role.negates() { [0.0; 2] } else { self.term_priors(term, scale) },
            taught: self.taught(entry),
            ..Cue::default()
        };
        cue.weights = weights(&cue, entry.votes, self.total, &self.constants);
        cue
    }

    /// The cue of a term that the table lacks, and that only the lexicon may know.
    pub(crate) fn unseen_cue(&self, term: &str, scale: f64) -> Cue {
        match self.term_priors(term, scale) {
            [0.0, 0.0] => Cue::default(),
            _ => self.cue(term, &Entry::new(term), scale),
        }
    }

    fn term_priors(&self, term: &str, scale: f64) -> [f32; 2] {
        match self.priors(term, scale) {
            [0.0, _] if let Some(prior) = self.compound_prior(term, scale) => [prior; 2],
            priors => priors,
        }
    }

    fn taught(&self, entry: &Entry) -> [[f32; 2]; 2] {
        [0, 1].map(|form| self.shared.taught(entry.posteriors.as_ref().map(|posteriors| &posteriors[form])))
    }
}

/// A term's weights, from its priors and its `votes`, which are part of the `total`.
pub(crate) fn weights(
    cue: &Cue,
    votes: [CooccurrenceVotes; 2],
    total: CooccurrenceVotes,
    constants: &Constants,
) -> [f32; 2] {
    [0, 1].map(|form| {
        // Leans are centred on the corpus, which alone would turn half of a one-sided one to the other side.
        let mood = if votes[form].size() > 0.0 { constants.mood * total.log_odds() } else { 0.0 };
        let (prior, lean) = (cue.priors[form], votes[form].lean(total) + mood);
        if prior > 0.0 {
            (prior + lean).max(KEPT_PRIOR * prior)
        } else if prior < 0.0 {
            (prior + lean).min(KEPT_PRIOR * prior)
        } else if cue.role.negates() {
            // With a weight of its own, a negator could undo the word that it negates.
            0.0
        } else {
            CONTEXT_FACTORS[form] * lean
        }
    })
}

fn mean_size(lexicon: &Lexicon) -> Option<f64> {
    let sum: f64 = lexicon.iter().map(|(_, score)| f64::from(score.abs())).sum();
    (sum > 0.0).then(|| sum / lexicon.iter().len() as f64)
}

/// `lexicon` with the emoticons and emoji that it lacks, on its own scale.
fn with_symbols(lexicon: Lexicon, cleaner: &Cleaner) -> Lexicon {
    if lexicon.is_built_in() {
        return lexicon;
    }
    let symbols = Lexicon::symbols().cleaned(cleaner);
    let scale = mean_size(&lexicon).zip(mean_size(&symbols)).map_or(1.0, |(own, theirs)| own / theirs);
    let lacking = symbols.iter().filter(|(symbol, _)| lexicon.score(symbol).is_none());
    lexicon.amended(lacking.map(|(symbol, score)| (symbol, (f64::from(score) * scale) as f32)))
}
