//! What does an author post about, and who is like them?

use rayon::prelude::*;
use serde::Serialize;
use tm_corpus::Vocabulary;

use crate::signature::highest;
use crate::{Error, Report, TopicShare};

/// An author's topics, and the authors with the most similar ones.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AuthorProfile<'a> {
    /// The name, as the posts spell it.
    pub author: &'a str,
    /// Their topics, the largest share first.
    pub topics: Vec<TopicShare>,
    /// Other authors, the most similar first.
    pub similar: Vec<SimilarAuthor<'a>>,
}

/// An author who is like another.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SimilarAuthor<'a> {
    /// Their name.
    pub author: &'a str,
    /// The Bhattacharyya coefficient of the two authors' shares: 0 for no topic in common, 1 for the same shares.
    pub similarity: f64,
}

impl Report<'_> {
    /// An author's topics, and the `similar` authors most like them.
    ///
    /// Shares are those of the report's posts or, if no post has an author, the model's own. Letter case and a
    /// leading `@` matter only where they tell two authors apart.
    ///
    /// # Errors
    ///
    /// Neither the posts nor the model have authors, or none has that name.
    pub fn author(&self, name: &str, similar: usize) -> Result<AuthorProfile<'_>, Error> {
        let names = self.author_names();
        if names.iter().all(str::is_empty) {
            return Err(Error::NoAuthors);
        }
        let plain = |name: &str| name.trim().trim_start_matches('@').to_lowercase();
        let wanted = plain(name);
        let found = names
            .id(name)
            .or_else(|| (0..).zip(names.iter()).find(|it| plain(it.1) == wanted).map(|it| it.0));
        let id = found.ok_or_else(|| Error::UnknownAuthor(name.into()))?;

        let mut own = vec![0.0; self.model.topic_count()];
        self.author_shares(id).into_iter().for_each(|(topic, share)| own[topic] = share);
        let similarity = |other: u32| -> f64 {
            if other == id || names.name(other).is_empty() {
                return 0.0;
            }
            self.author_shares(other).into_iter().map(|(topic, share)| (share * own[topic]).sqrt()).sum()
        };
        let similarities: Vec<_> = (0..names.len() as u32).into_par_iter().map(similarity).collect();
        let similar = highest(similarities, similar).into_iter().map(|(other, similarity)| SimilarAuthor {
            author: names.name(other as u32),
            similarity: similarity.min(1.0),
        });
        Ok(AuthorProfile {
            author: names.name(id),
            topics: TopicShare::rank(&own),
            similar: similar.collect(),
        })
    }

    /// The posts' authors, or else the model's, whose anonymous author has the empty name.
    pub(crate) fn author_names(&self) -> &Vocabulary {
        if self.survey.authors.rows.is_empty() { self.model.authors() } else { &self.survey.authors.names }
    }

    /// The topics and shares of one of [`author_names`](Self::author_names).
    pub(crate) fn author_shares(&self, id: u32) -> Vec<(usize, f64)> {
        let Some(row) = self.survey.authors.rows.get(id as usize) else {
            return self
                .model
                .theta(self.model.authors().name(id))
                .into_iter()
                .flatten()
                .enumerate()
                .collect();
        };
        let total = row.total();
        row.iter().map(|(topic, tally)| (topic, tally.share_of(&total))).collect()
    }
}
