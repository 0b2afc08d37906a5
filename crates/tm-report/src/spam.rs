//! Which topics and accounts look like spam?

use rayon::prelude::*;
use serde::Serialize;
use tm_eval::AbnormalTopics;
use tm_models::RepeatTally;

use crate::{Error, Report};

/// An account is listed if at least this share of its posts are in abnormal topics, and at least so many.
const MIN_SHARE: f64 = 0.5;
const MIN_POSTS: u64 = 5;

/// The topics with abnormally many hashtags, and the accounts that post mostly in them.
///
/// These are things to read, not verdicts: a hashtag game stands out just as an advert does.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Spam<'a> {
    /// The hashtags per word of a typical topic.
    pub median: f64,
    /// The hashtags per word above which a topic is abnormal.
    pub threshold: f64,
    /// The abnormal topics that are not hidden, the highest ratio first.
    pub topics: Vec<SpamTopic>,
    /// The accounts with at least half of their posts in them, and at least five; the largest share first. A topic
    /// is also abnormal for an account that mostly repeats, in it, posts with so many hashtags.
    pub accounts: Vec<SpamAccount<'a>>,
}

/// A topic with abnormally many hashtags.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SpamTopic {
    /// Its number.
    pub topic: usize,
    /// Its hashtags per word.
    pub hashtag_ratio: f64,
}

/// An account that posts mostly in abnormal topics.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SpamAccount<'a> {
    /// Its name.
    pub author: &'a str,
    /// The abnormal topic that it posts most in.
    pub topic: usize,
    /// The share of its posts that are in any of them.
    pub share: f64,
    /// How many those are, unless the shares are the model's own.
    pub posts: Option<u64>,
}

impl Report<'_> {
    /// The model's [abnormal topics](tm_eval::abnormal_topics), and the accounts behind them. Shares are those of
    /// [`author`](Self::author).
    ///
    /// # Errors
    ///
    /// Fewer than three topics have 100 tokens, so that there is no telling what is normal.
    pub fn spam(&self) -> Result<Spam<'_>, Error> {
        let AbnormalTopics { topics, median, threshold, .. } =
            AbnormalTopics::of(self.model).map_err(Error::Spam)?;
        let mut is_abnormal = vec![false; self.model.topic_count()];
        topics.iter().for_each(|&topic| is_abnormal[topic] = true);

        let names = self.author_names();
        let account = |id: u32| {
            let posts = self.author_posts(id);
            let adverts = self.repeated_adverts(names.name(id), threshold);
            let abnormal =
                || posts.iter().filter(|(topic, _)| is_abnormal[*topic] || adverts.contains(topic));
            let (topic, _) = abnormal().max_by(|a, b| a.1.total_cmp(&b.1))?;
            let there: f64 = abnormal().map(|(_, posts)| posts).sum();
            let (author, share, there) = (names.name(id), there / posts.total(), there.round() as u64);
            let is_listed = share >= MIN_SHARE && there >= MIN_POSTS && !author.is_empty();
            let posts = (!self.survey.authors.rows.is_empty()).then_some(there);
            is_listed.then_some(SpamAccount { author, topic, share, posts })
        };
        let mut accounts: Vec<_> = (0..names.len() as u32).into_par_iter().filter_map(account).collect();
        accounts.sort_by(|a, b| b.share.total_cmp(&a.share).then(b.posts.cmp(&a.posts)));

        let with_ratio =
            |topic: usize| SpamTopic { topic, hashtag_ratio: self.signatures.topics[topic].hashtag_ratio };
        let shown = topics.into_iter().filter(|&topic| !self.model.is_hidden(topic));
        Ok(Spam { median, threshold, topics: shown.map(with_ratio).collect(), accounts })
    }

    /// The topics in which most of an author's training posts are repeats with a ratio above `threshold`. An advert
    /// teaches the model once, and so gets no topic of its own that could stand out.
    fn repeated_adverts(&self, author: &str, threshold: f64) -> Vec<usize> {
        let Some(id) = self.model.authors().id(author) else { return Vec::new() };
        let is_advert = |&(topic, repeats): &(usize, RepeatTally)| {
            let mut posts = 0.0;
            self.model.author_counts(id, |other, count| posts += if other == topic { count } else { 0.0 });
            repeats.hashtags > threshold * repeats.words
                && repeats.sites >= MIN_POSTS as f64
                && repeats.sites > MIN_SHARE * posts
        };
        self.model.author_repeats(id).filter(is_advert).map(|(topic, _)| topic).collect()
    }
}
