//! Where format 2 differs from format 1.
//!
//! In a model both places were enums there, and have gained a variant. So a model says itself which format it has, even where
//! it lies inside another file and has no header of its own.

/// A checkpoint of format 1 ends before its last field. Its checksum has shown that nothing was lost.
pub(crate) fn true_if_absent<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    Ok(serde::Deserialize::deserialize(deserializer).unwrap_or(true))
}

/// Format 1 named a family, where there is now a whole definition.
pub(crate) mod definition {
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::{Definition, Family};

    #[derive(Deserialize)]
    enum Saved {
        Mtm,
        Mstm,
        Lda,
        SentenceLda,
        Jst,
        Asum,
        Dmm,
        TwitterLda,
        Hdp,
        Definition(Definition),
    }

    pub fn serialize<S: Serializer>(definition: &Definition, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_variant("Saved", 9, "Definition", definition)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Definition, D::Error> {
        let family = match Saved::deserialize(deserializer)? {
            Saved::Definition(definition) => return Ok(definition),
            Saved::Mtm => Family::Mtm,
            Saved::Mstm => Family::Mstm,
            Saved::Lda => Family::Lda,
            Saved::SentenceLda => Family::SentenceLda,
            Saved::Jst => Family::Jst,
            Saved::Asum => Family::Asum,
            Saved::Dmm => Family::Dmm,
            Saved::TwitterLda => Family::TwitterLda,
            Saved::Hdp => Family::Hdp,
        };
        Ok(family.definition())
    }
}

/// Format 1 had only the source of sentiment, where there is now the whole annex.
pub(crate) mod annex {
    use serde::{Deserialize, Deserializer, Serializer};
    use tm_corpus::Lexicon;
    use tm_sentiment::Evidence;

    use crate::model::{Annex, SentimentSource};

    #[derive(Deserialize)]
    enum Saved {
        None,
        Lexicon { lexicon: Lexicon, matched: bool },
        Evidence(#[serde(deserialize_with = "Evidence::deserialize_format_1")] Evidence),
        Annex(Box<Annex>),
    }

    pub fn serialize<S: Serializer>(annex: &Annex, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_variant("Saved", 3, "Annex", annex)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Annex, D::Error> {
        let sentiment_source = match Saved::deserialize(deserializer)? {
            Saved::Annex(annex) => return Ok(*annex),
            Saved::None => SentimentSource::None,
            Saved::Lexicon { lexicon, matched } => SentimentSource::Lexicon { lexicon, matched },
            Saved::Evidence(evidence) => SentimentSource::Evidence(Box::new(evidence)),
        };
        Ok(Annex { sentiment_source, ..Annex::default() })
    }
}
