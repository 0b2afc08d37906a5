//! A model's sentiments or topics against known labels.

use tm_corpus::{Corpus, Vocabulary};
use tm_models::{Model, PostSentiment, Sentiment};

use super::{EvaluationError, infer_all};
use crate::error::same_length;
use crate::{Clustering, Confusion, clustering};

/// A label for each post: its sentiment, or its class.
///
/// ```
/// use tm_corpus::{Corpus, sample};
/// use tm_eval::{LabelScores, Labels};
///
/// let model = tm_models::Mstm::params(9).fit(&Corpus::from_texts(sample::generate(1_000, 1))?)?;
/// let posts = model.corpus_builder().build(["I love this coffee", "awful flight", "rain at five"])?;
/// let labels = Labels::new(["4", "0", ""]).sentiments([("0", "neg".parse()?), ("4", "pos".parse()?)]);
/// let LabelScores::Sentiments { posts, confusion, .. } = labels.score(&model, &posts)? else { panic!() };
/// assert_eq!((posts, confusion.accuracy()), (2, 1.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Labels {
    names: Vocabulary,
    /// Each post's label among the names.
    ids: Vec<Option<u32>>,
    /// What each name means, if the labels are sentiments.
    meanings: Option<Vec<Option<Sentiment>>>,
}

/// How well a model matches [`Labels`].
#[derive(Clone, Debug, PartialEq)]
pub enum LabelScores {
    /// The labels are sentiments, and the model has sentiment.
    #[non_exhaustive]
    Sentiments {
        /// The posts whose label is a sentiment.
        posts: usize,
        /// Their labels against the model's. If none is labelled neutral, the model must choose between positive
        /// and negative, and a tie is positive.
        confusion: Confusion<Sentiment>,
        /// If some posts are labelled neutral and some are not: that choice, on the others.
        polar: Option<Confusion<Sentiment>>,
    },
    /// Otherwise the labels are classes, for the topics to match.
    #[non_exhaustive]
    Classes {
        /// The posts with a label.
        posts: usize,
        /// Their likeliest topics against their labels.
        clustering: Clustering,
    },
}

impl Labels {
    /// One label for each post, in order, and a blank for a post with none. Letter case and surrounding space do
    /// not matter. They are sentiments if most are `negative`, `neutral` or `positive`, or the first three letters
    /// of those; the rest are then left out.
    pub fn new(labels: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut names = Vocabulary::new();
        let folded = labels.into_iter().map(|label| fold(label.as_ref()));
        let ids: Vec<_> = folded.map(|label| (!label.is_empty()).then(|| names.intern(&label))).collect();
        let meanings: Vec<_> = names.iter().map(|name| name.parse().ok()).collect();
        let sentiments = ids.iter().flatten().filter(|&&id| meanings[id as usize].is_some()).count();
        let meanings = (2 * sentiments > ids.iter().flatten().count()).then_some(meanings);
        Self { names, ids, meanings }
    }

    /// The labels in a column of the posts' [`extra`](tm_corpus::Post::extra).
    pub fn from_column(posts: &Corpus, column: usize) -> Self {
        Self::new(posts.posts().map(|post| post.extra(column).unwrap_or_default()))
    }

    /// Says that the labels are sentiments under other names, such as numbers. Any other label is left out.
    pub fn sentiments(mut self, names: impl IntoIterator<Item = (impl AsRef<str>, Sentiment)>) -> Self {
        let mut meanings = vec![None; self.names.len()];
        for (name, sentiment) in names {
            if let Some(id) = self.names.id(&fold(name.as_ref())) {
                meanings[id as usize] = Some(sentiment);
            }
        }
        self.meanings = Some(meanings);
        self
    }

    /// Scores what `model` infers for `posts`.
    ///
    /// # Errors
    ///
    /// There are more or fewer labels than posts, no post has one, the posts were not cleaned as the model's
    /// were, or as for [`clustering`].
    pub fn score(&self, model: &Model, posts: &Corpus) -> Result<LabelScores, EvaluationError> {
        same_length(posts.len(), self.ids.len())?;
        if self.names.is_empty() {
            return Err(EvaluationError::NoLabels("a label"));
        }
        let guesses = infer_all(model, posts, |inference| (inference.topic, inference.sentiment))?;
        let labelled = self.ids.iter().zip(guesses).filter_map(|(&id, guess)| Some((id? as usize, guess)));
        if let Some(meanings) = self.meanings.as_ref().filter(|_| model.family().has_sentiment()) {
            let pairs: Vec<_> = labelled.filter_map(|(id, (_, guess))| meanings[id].zip(guess)).collect();
            score_sentiments(&pairs)
        } else {
            let (classes, topics): (Vec<_>, Vec<_>) = labelled.map(|(id, (topic, _))| (id, topic)).unzip();
            Ok(LabelScores::Classes { posts: classes.len(), clustering: clustering(&classes, &topics)? })
        }
    }
}

fn fold(label: &str) -> String {
    // A column with gaps comes out of pandas as 4.0 for 4.
    let label = label.trim();
    label.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(label).to_lowercase()
}

fn score_sentiments(pairs: &[(Sentiment, PostSentiment)]) -> Result<LabelScores, EvaluationError> {
    if pairs.is_empty() {
        return Err(EvaluationError::NoLabels("one of the labels given for the sentiments"));
    }
    let side =
        |guess: PostSentiment| if guess.positive < 0.5 { Sentiment::Negative } else { Sentiment::Positive };
    let polar = pairs.iter().filter(|(truth, _)| *truth != Sentiment::Neutral);
    let (truth, sides): (Vec<_>, Vec<_>) = polar.map(|&(truth, guess)| (truth, side(guess))).unzip();
    let posts = pairs.len();
    let polar = Confusion::new(&truth, &sides);
    if truth.len() == posts {
        return Ok(LabelScores::Sentiments { posts, confusion: polar?, polar: None });
    }
    let (truth, guesses): (Vec<_>, Vec<_>) = pairs.iter().map(|&(truth, guess)| (truth, guess.label)).unzip();
    Ok(LabelScores::Sentiments { posts, confusion: Confusion::new(&truth, &guesses)?, polar: polar.ok() })
}
