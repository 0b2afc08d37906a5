//! What does an author post about, and who is like them?

use rayon::prelude::*;
use serde::Serialize;
use tm_corpus::Vocabulary;

use crate::ranking::highest;
use crate::tally::ByTopic;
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
    /// Shares are those of the report's posts or, if none has an author, of the model's training posts. Letter case and a
    /// leading `@` matter only where they tell two authors apart.
    ///
    /// # Errors
    ///
    /// Neither the posts nor the model have authors, or none has that name.
    ///
    /// ```
    /// # use tm_corpus::{Corpus, Post, sample};
    /// # let model = tm_models::Mtm::params(9).fit(&Corpus::from_texts(sample::generate(1_000, 1))?)?;
    /// let posts = [("ann", "espresso"), ("bo", "my flight"), ("cy", "an espresso")];
    /// let posts = posts.map(|(author, text)| Post::from(text).by(author));
    /// let report = tm_report::Report::builder(&model).read(posts)?;
    /// assert_eq!(report.author("@Ann", 5)?.similar[0].author, "cy");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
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
        // The model's anonymous author is nobody.
        let id = found
            .filter(|&id| !names.name(id).is_empty())
            .ok_or_else(|| Error::UnknownAuthor(name.into()))?;

        let mut own = vec![0.0; self.model.topic_count()];
        self.author_posts(id).iter().for_each(|(topic, posts)| own[topic] = posts);
        let own_total: f64 = own.iter().sum();
        let similarity = |other: u32| {
            let posts = self.author_posts(other);
            let shared: f64 = posts.iter().map(|(topic, posts)| (posts * own[topic]).sqrt()).sum();
            let is_other = other != id && !names.name(other).is_empty();
            if is_other && shared > 0.0 { shared / (own_total * posts.total()).sqrt() } else { 0.0 }
        };
        let similarities: Vec<_> = (0..names.len() as u32).into_par_iter().map(similarity).collect();
        let similar = highest(similarities, similar).into_iter().map(|(other, similarity)| SimilarAuthor {
            author: names.name(other as u32),
            similarity: similarity.min(1.0),
        });
        Ok(AuthorProfile {
            author: names.name(id),
            topics: TopicShare::rank(&own, self.model),
            similar: similar.collect(),
        })
    }

    /// The posts' authors, or else the model's, whose anonymous author has the empty name.
    pub(crate) fn author_names(&self) -> &Vocabulary {
        if self.survey.authors.rows.is_empty() { self.model.authors() } else { &self.survey.authors.names }
    }

    /// The posts in each topic of one of [`author_names`](Self::author_names). A model's own counts are means over
    /// its samples, and are of tokens where those take topics.
    pub(crate) fn author_posts(&self, id: u32) -> ByTopic<f64> {
        let mut posts = ByTopic::default();
        match self.survey.authors.rows.get(id as usize) {
            Some(row) => row.iter().for_each(|(topic, count)| posts.add(topic, count as f64)),
            None => self.model.author_counts(id, |topic, count| posts.add(topic, count)),
        }
        posts
    }
}
