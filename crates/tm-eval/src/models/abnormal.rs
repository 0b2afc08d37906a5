//! A model's abnormal topics, and who posts in them.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use tm_corpus::Corpus;
use tm_models::{Listing, Model};

use super::{EvaluationError, infer_all};
use crate::{AbnormalTopics, Error, abnormal_topics};

impl AbnormalTopics {
    /// [`abnormal_topics`] for a model of any family. [`topic_authors`] tells who posts in them.
    ///
    /// # Errors
    ///
    /// Fewer than three topics have 100 tokens.
    pub fn of(model: &Model) -> Result<Self, Error> {
        let topics = model.list_topics(Listing { tokens: 0, ..Listing::default() });
        let ratios: Vec<f64> = topics.iter().map(|topic| topic.hashtag_ratio).collect();

        let estimates = model.estimates();
        let repeats = (0..topics.len()).map(|topic| model.topic_repeats(topic));
        let mut tokens: Vec<_> =
            repeats.map(|repeats| (repeats.words + repeats.hashtags).round() as u64).collect();
        for kind in 0..estimates.spec().kinds.len() {
            for component in 0..estimates.spec().mixing.components() {
                tokens[model.topic_of(component)] += estimates.token_count(kind, component).round() as u64;
            }
        }
        abnormal_topics(&ratios, &tokens)
    }
}

/// An author's part in a topic.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TopicAuthor<'a> {
    /// The author's name.
    pub author: &'a str,
    /// The author's posts in the topic.
    pub posts: usize,
    /// Their share of all that author's posts. A spammer's is near 1.
    pub share: f64,
}

/// For each topic, up to `n` authors with the most posts in it, most first.
///
/// A post is in its likeliest topic, or in none if the model knows none of its tokens. Duplicates count, and
/// posts without an author do not.
///
/// # Errors
///
/// The posts were not cleaned as the model's were.
///
/// ```
/// use tm_corpus::{Corpus, Post, sample};
/// use tm_eval::{AbnormalTopics, topic_authors};
///
/// let adverts = (0..100).map(|_| Post::from("Hiring nurses #jobs #nursing #hiring").by("jobs_bot"));
/// let corpus = Corpus::from_texts(sample::generate(2_000, 1).map(Post::from).chain(adverts))?;
/// let model = tm_models::Mtm::params(12).fit(&corpus)?;
///
/// let worst = AbnormalTopics::of(&model)?.topics[0];
/// let spammer = topic_authors(&model, &corpus, 3)?[worst][0];
/// assert_eq!((spammer.author, spammer.posts, spammer.share), ("jobs_bot", 100, 1.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn topic_authors<'a>(
    model: &Model,
    posts: &'a Corpus,
    n: usize,
) -> Result<Vec<Vec<TopicAuthor<'a>>>, EvaluationError> {
    let topics =
        infer_all(model, posts, |inference| (inference.known_tokens > 0).then_some(inference.topic as u32))?;
    let mut totals = vec![0_usize; posts.authors().len()];
    let mut by_topic = vec![Vec::new(); model.topic_count()];
    for (post, topic) in posts.posts().zip(topics) {
        totals[post.author() as usize] += 1;
        if let Some(topic) = topic {
            by_topic[topic as usize].push(post.author());
        }
    }
    let leaders = |mut authors: Vec<u32>| {
        authors.sort_unstable();
        let part = |run: &[u32]| TopicAuthor {
            author: posts.authors().name(run[0]),
            posts: run.len(),
            share: run.len() as f64 / totals[run[0] as usize] as f64,
        };
        let mut parts: Vec<_> =
            authors.chunk_by(u32::eq).map(part).filter(|part| !part.author.is_empty()).collect();
        parts.sort_by_key(|part| Reverse(part.posts));
        parts.truncate(n);
        parts.shrink_to_fit();
        parts
    };
    Ok(by_topic.into_iter().map(leaders).collect())
}
