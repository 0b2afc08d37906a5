use std::fmt;
use std::sync::OnceLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use tm_corpus::{Corpus, Lexicon, Term, TokenKind, Vocabulary};

use crate::constants::Constants;
use crate::grammar::{Grammar, Use};
use crate::phrases::{Cues, Occurrence, UNKNOWN};
use crate::posterior::Shared;
use crate::score::Tally;
use crate::table::{Entry, Table};
use crate::votes::CooccurrenceVotes;
use crate::{Error, Reading, Sentiment, Settings, learn};

/// Signed weights for terms, from a lexicon, a corpus and perhaps labels, by which any post can be read.
///
/// It holds its terms by name, so it needs no corpus once learned. Give it terms from the corpus's
/// [`cleaner`](Corpus::cleaner). See the [crate's page](crate) for an example.
#[derive(Clone)]
pub struct Evidence {
    table: Table,
    // The rest follows from the table, and is not saved.
    /// Made when the first post is read, which spares training their memory.
    cues: OnceLock<Cues>,
    prior_scale: f64,
}

/// One term's part in a post's polarity.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Contribution<'a> {
    /// The term, or the first of a phrase such as `passed away`.
    #[serde(rename = "token")]
    pub term: &'a str,
    /// Whether a negator turned it around.
    pub negated: bool,
    /// What it adds to [`Reading::polarity`].
    pub weight: f32,
}

impl Evidence {
    /// Learns from `corpus`, and reads each of its posts.
    ///
    /// `lexicon` and `settings` are cleaned here as the corpus was. `labels` is empty, or has a place for every
    /// post. A labelled post's reading is its label, all but certain; any other's is what [`read`](Self::read)
    /// gives. Labels teach polarity if both signs are among them, and neutrality if neutral and polar posts are.
    ///
    /// It runs on rayon's current pool, and the result does not depend on the number of threads.
    ///
    /// # Errors
    ///
    /// If `labels` has another length, or if a lexicon other than the built-in one matches no term. For the
    /// built-in one see [`lexicon_matched`](Self::lexicon_matched).
    pub fn learn(
        corpus: &Corpus,
        lexicon: &Lexicon,
        settings: &Settings,
        labels: &[Option<Sentiment>],
    ) -> Result<(Self, Vec<Reading>), Error> {
        let mut evidence = Self::new(Table::new(lexicon, settings, corpus.cleaner()));
        let readings = evidence.update(corpus, labels)?;
        // Neither labels nor emoji excuse a lexicon that the caller chose.
        if lexicon.is_built_in() || lexicon.coverage(corpus).tokens > 0.0 {
            Ok((evidence, readings))
        } else {
            Err(Error::LexiconMatchesNothing)
        }
    }

    fn new(table: Table) -> Self {
        Self { cues: OnceLock::new(), prior_scale: table.prior_scale(), table }
    }

    /// Learns more from a later corpus, cleaned as the first was, and reads each of its posts. What the earlier
    /// posts taught is kept.
    ///
    /// # Errors
    ///
    /// If `labels` is neither empty nor as long as the corpus. Nothing has changed then.
    pub fn update(&mut self, corpus: &Corpus, labels: &[Option<Sentiment>]) -> Result<Vec<Reading>, Error> {
        self.learn_more(corpus, labels, &|_, kind| kind != TokenKind::Rare)
    }

    /// As [`update`](Self::update), for a caller that keeps a vocabulary from one corpus to the next. Weights are
    /// learned for the stop words and for the terms that `is_kept`, not for those within the corpus's own limits.
    ///
    /// # Errors
    ///
    /// As [`update`](Self::update).
    pub fn update_within(
        &mut self,
        corpus: &Corpus,
        labels: &[Option<Sentiment>],
        is_kept: impl Fn(&str) -> bool,
    ) -> Result<Vec<Reading>, Error> {
        self.learn_more(corpus, labels, &|term, kind| kind == TokenKind::Stop || is_kept(term))
    }

    /// Forgets what posts have taught of these terms, and that they had them.
    pub fn forget(&mut self, terms: &Vocabulary) {
        let cues = self.cues.take().unwrap_or_else(|| self.table.cues());
        let entries = self.table.terms.iter().zip(&self.table.entries).zip(&cues.by_id);
        let keep = |((term, entry), cue)| terms.id(term).is_none() || learn::is_grammar(term, entry, cue);
        self.table.retain(&entries.map(keep).collect::<Vec<_>>());
    }

    fn learn_more(
        &mut self,
        corpus: &Corpus,
        labels: &[Option<Sentiment>],
        is_kept: &dyn Fn(&str, TokenKind) -> bool,
    ) -> Result<Vec<Reading>, Error> {
        if !labels.is_empty() && labels.len() != corpus.len() {
            return Err(Error::LabelCount { labels: labels.len(), posts: corpus.len() });
        }
        self.cues.take();
        Ok(learn::learn(&mut self.table, corpus, labels, is_kept))
    }

    /// Whether the lexicon has any term of the posts learned from, or labels stood in for it. If not, all of them
    /// are neutral: tell the user, whose posts may be in another language.
    pub fn lexicon_matched(&self) -> bool {
        self.table.lexicon_matched
    }

    /// The lexicon as it is used: cleaned, with the emoticons and emoji that it lacked, and amended if built in.
    pub fn lexicon(&self) -> &Lexicon {
        &self.table.lexicon
    }

    /// Reads a post or a sentence. Only the first call allocates.
    #[inline]
    pub fn read<'a>(&self, terms: impl IntoIterator<Item = Term<'a>>) -> Reading {
        Tally::of(self.uses(terms).map(|(_, one)| one), &self.table.constants)
            .reading(self.table.shared.gains())
    }

    /// The terms that bear on a post's polarity, the heaviest first. Their weights add up to it.
    pub fn explain<'a>(&self, terms: impl IntoIterator<Item = Term<'a>>) -> Vec<Contribution<'a>> {
        let uses: Vec<_> = self.uses(terms).collect();
        let tally = Tally::of(uses.iter().map(|&(_, one)| one), &self.table.constants);
        let contribution = |(term, one): (&'a str, Use)| Contribution {
            term,
            negated: one.negated,
            weight: tally.polarity_part(&one, self.table.shared.gains()),
        };
        let mut parts: Vec<_> =
            uses.into_iter().map(contribution).filter(|part| part.weight != 0.0).collect();
        parts.sort_by(|a, b| b.weight.abs().total_cmp(&a.weight.abs()));
        parts
    }

    #[inline]
    fn uses<'a>(&self, terms: impl IntoIterator<Item = Term<'a>>) -> impl Iterator<Item = (&'a str, Use)> {
        let cues = self.cues.get_or_init(|| self.table.cues());
        let terms = terms.into_iter().map(|Term { text, starts_sentence, .. }| Occurrence {
            tag: text,
            id: self.table.terms.id(text).unwrap_or(UNKNOWN),
            starts_sentence,
        });
        let mut grammar = Grammar::new(&self.table.constants);
        cues.joined(terms).map(move |Occurrence { tag, id, starts_sentence }| {
            match cues.by_id.get(id as usize) {
                Some(cue) => (tag, grammar.next(cue, starts_sentence)),
                None => (tag, grammar.next(&self.table.unseen_cue(tag, self.prior_scale), starts_sentence)),
            }
        })
    }

    /// Reads evidence as a model file of format 1 holds it. It reads posts as it did when it was saved.
    ///
    /// # Errors
    ///
    /// If it is cut short or damaged.
    pub fn deserialize_format_1<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Format1 {
            lexicon: Lexicon,
            lexicon_matched: bool,
            terms: Vocabulary,
            entries: Vec<Entry>,
            total: CooccurrenceVotes,
            shared: Shared,
        }
        let Format1 { lexicon, lexicon_matched, terms, entries, total, shared } =
            Format1::deserialize(deserializer)?;
        let constants = Constants::FORMAT_1;
        Self::checked(Table {
            lexicon,
            lexicon_matched,
            terms,
            entries,
            total,
            shared,
            negated: None,
            constants,
        })
    }

    fn checked<E: de::Error>(table: Table) -> Result<Self, E> {
        table
            .check()
            .map_err(|fault| E::custom(format!("the saved sentiment evidence is damaged: {fault}")))?;
        Ok(Self::new(table))
    }
}

impl PartialEq for Evidence {
    fn eq(&self, other: &Self) -> bool {
        self.table == other.table
    }
}

impl fmt::Debug for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Evidence")
            .field("terms", &self.table.terms.len())
            .field("lexicon", self.lexicon())
            .finish_non_exhaustive()
    }
}

impl Serialize for Evidence {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.table.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Evidence {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::checked(Table::deserialize(deserializer)?)
    }
}
