//! What a model knows besides its counts.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tm_corpus::{Filter, Lexicon};
use tm_sentiment::Evidence;

use super::repeats::RepeatCounts;
use crate::train::Unlearned;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Annex {
    pub opinions: Opinions,
    /// The settings of its corpus, which hold for updates too.
    pub filter: Filter,
    pub unlearned: Unlearned,
    pub repeats: RepeatCounts,
}

/// What a model knows of the sentiment of words.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) enum Opinions {
    #[default]
    None,
    Lexicon {
        lexicon: Lexicon,
        matched: bool,
    },
    Evidence(Box<Evidence>),
}

/// Format 1 had only the opinions here. The last variant says that the model is of format 2, even where it lies
/// inside another file and has no header of its own.
#[derive(Deserialize)]
enum Saved {
    None,
    Lexicon { lexicon: Lexicon, matched: bool },
    Evidence(#[serde(deserialize_with = "Evidence::deserialize_format_1")] Evidence),
    Annex(Annex),
}

pub(super) fn serialize<S: Serializer>(annex: &Annex, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_newtype_variant("Saved", 3, "Annex", annex)
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Annex, D::Error> {
    let opinions = match Saved::deserialize(deserializer)? {
        Saved::Annex(annex) => return Ok(annex),
        Saved::None => Opinions::None,
        Saved::Lexicon { lexicon, matched } => Opinions::Lexicon { lexicon, matched },
        Saved::Evidence(evidence) => Opinions::Evidence(Box::new(evidence)),
    };
    Ok(Annex { opinions, ..Annex::default() })
}
