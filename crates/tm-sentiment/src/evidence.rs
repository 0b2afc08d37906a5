use std::fmt;
use std::sync::OnceLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use tm_corpus::{Corpus, Lexicon, Term};

use crate::grammar::{Grammar, Use};
use crate::score::{Cue, Tally};
use crate::table::{Entry, Table};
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
    cues: OnceLock<Vec<Cue>>,
    prior_scale: f64,
}

/// One term's part in a post's polarity.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contribution<'a> {
    /// The term.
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
        let cleaner = corpus.cleaner();
        let mut evidence = Self::new(Table::new(lexicon.cleaned(cleaner), settings.roles(cleaner)));
        let readings = evidence.update(corpus, labels)?;
        // Labels stand in for a match, but do not excuse a lexicon that the caller chose.
        let matched =
            || evidence.lexicon_matched() && (labels.is_empty() || lexicon.coverage(corpus).tokens > 0.0);
        if lexicon.is_built_in() || matched() {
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
        if !labels.is_empty() && labels.len() != corpus.len() {
            return Err(Error::LabelCount { labels: labels.len(), posts: corpus.len() });
        }
        self.cues.take();
        Ok(learn::learn(&mut self.table, corpus, labels))
    }

    /// Whether the lexicon has any term of the posts learned from, or labels stood in for it. If not, all of them
    /// are neutral: tell the user, whose posts may be in another language.
    pub fn lexicon_matched(&self) -> bool {
        self.table.lexicon_matched
    }

    /// The lexicon, as cleaned.
    pub fn lexicon(&self) -> &Lexicon {
        &self.table.lexicon
    }

    /// Reads a post or a sentence. Only the first call allocates.
    #[inline]
    pub fn read<'a>(&self, terms: impl IntoIterator<Item = Term<'a>>) -> Reading {
        self.uses(terms).map(|(_, one)| one).collect::<Tally>().reading(self.table.shared.gains())
    }

    /// The terms that bear on a post's polarity, the heaviest first. Their weights add up to it.
    pub fn explain<'a>(&self, terms: impl IntoIterator<Item = Term<'a>>) -> Vec<Contribution<'a>> {
        let uses: Vec<_> = self.uses(terms).collect();
        let tally: Tally = uses.iter().map(|&(_, one)| one).collect();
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
        let (cues, mut grammar) = (self.cues.get_or_init(|| self.table.cues()), Grammar::START);
        terms.into_iter().map(move |Term { text, starts_sentence, .. }| match self.table.terms.id(text) {
            Some(id) => (text, grammar.next(&cues[id as usize], starts_sentence)),
            None => (text, grammar.next(&self.unseen_cue(text), starts_sentence)),
        })
    }

    /// The cue of a term that no corpus has had, and that only the lexicon may know.
    fn unseen_cue(&self, term: &str) -> Cue {
        let priors = self.table.priors(term, self.prior_scale);
        priors.map_or_else(Cue::default, |_| self.table.cue(term, &Entry::new(term), priors))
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
        let table = Table::deserialize(deserializer)?;
        table.check().map_err(|fault| {
            de::Error::custom(format!("the saved sentiment evidence is damaged: {fault}"))
        })?;
        Ok(Self::new(table))
    }
}
