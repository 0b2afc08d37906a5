//! Reads the posts of one language.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use tm_corpus::{Language, Term};

use crate::grammar::{Grammar, Use};
use crate::phrases::{Cues, Occurrence, UNKNOWN};
use crate::reach::Reach;
use crate::score::Tally;
use crate::table::Table;
use crate::{Contribution, Reading};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Reader {
    pub(crate) language: Language,
    pub(crate) reach: Reach,
    table: Table,
    /// The table's cues and its prior scale. Made when the first post is read, which spares training their memory.
    #[serde(skip)]
    ready: OnceLock<(Cues, f64)>,
}

impl Reader {
    pub(crate) fn new(language: Language, reach: Reach, table: Table) -> Self {
        Self { language, reach, table, ready: OnceLock::new() }
    }

    pub(crate) fn table(&self) -> &Table {
        &self.table
    }

    pub(crate) fn table_mut(&mut self) -> &mut Table {
        self.ready.take();
        &mut self.table
    }

    #[inline]
    pub(crate) fn read<'a>(&self, terms: impl Iterator<Item = Term<'a>>) -> Reading {
        let tally = Tally::of(self.uses(terms).map(|(_, one)| one), &self.table.constants);
        self.reach.reading(&tally, self.table.shared.gains())
    }

    pub(crate) fn explain<'a>(&self, terms: impl Iterator<Item = Term<'a>>) -> Vec<Contribution<'a>> {
        let (uses, gains): (Vec<_>, _) = (self.uses(terms).collect(), self.table.shared.gains());
        let tally = Tally::of(uses.iter().map(|&(_, one)| one), &self.table.constants);
        let is_readable = self.reach.reading(&tally, gains).is_readable;
        let contribution = |(term, one): (&'a str, Use)| Contribution {
            term,
            negated: one.negated,
            weight: tally.polarity_part(&one, gains),
        };
        let mut parts: Vec<_> =
            uses.into_iter().map(contribution).filter(|part| is_readable && part.weight != 0.0).collect();
        parts.sort_by(|a, b| b.weight.abs().total_cmp(&a.weight.abs()));
        parts
    }

    #[inline]
    fn uses<'a>(&self, terms: impl Iterator<Item = Term<'a>>) -> impl Iterator<Item = (&'a str, Use)> {
        let (cues, prior_scale) = self.ready.get_or_init(|| (self.table.cues(), self.table.prior_scale()));
        let terms = terms.map(|Term { text, starts_sentence, .. }| Occurrence {
            tag: text,
            id: self.table.terms.id(text).unwrap_or(UNKNOWN),
            starts_sentence,
        });
        let mut grammar = Grammar::new(&self.table.constants);
        cues.joined(terms).map(move |Occurrence { tag, id, starts_sentence }| {
            match cues.by_id.get(id as usize) {
                Some(cue) => (tag, grammar.next(cue, starts_sentence)),
                None => (tag, grammar.next(&self.table.unseen_cue(tag, *prior_scale), starts_sentence)),
            }
        })
    }
}

impl PartialEq for Reader {
    fn eq(&self, other: &Self) -> bool {
        (self.language, self.reach, &self.table) == (other.language, other.reach, &other.table)
    }
}
